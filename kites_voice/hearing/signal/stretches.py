"""Finds where speech starts and ends, by its own level rather than by silence."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate, compress
from math import inf

import numpy as np

from kites_voice.hearing.signal.frames import SILENCE, Frame
from kites_voice.hearing.types import FRAME_SECONDS, Samples

# Quiet frames that end a stretch. Fewer answer sooner, but cut sentences at commas into would-be commands.
END_FRAMES = 9
# Frames kept on either side, for soft first and last sounds. More also takes in more babble.
MARGIN_FRAMES = 6
# Decibels over the background under which speech loses its soft ends, so that its pauses seem longer.
IN_NOISE = 22.0
# Decibels over the lulls under which it may lose a whole first word, and the frames then kept before it.
# One talker leaves deep lulls, and more of that only makes talk sound like a command.
IN_BABBLE, LEAD_FRAMES = 20.0, 12
# Seconds of margin kept on either side of a pause when two stretches are joined.
JOINT = 0.15
# About 4.8 s. Of longer speech only the end is kept.
MAX_FRAMES = 150
# Decibels under its peak at which speech counts as over. More waits out the room's ring.
DEPTH = 27.0
# In noise the end is instead this share of the way from the background to the peak.
# Less lets babble hold a stretch open; more cuts it at a weak syllable.
ABOVE_BACKGROUND = 0.38
# Decibels by which a stretch must top the background's lulls. Less sends babble to the recogniser.
PROMINENCE = 12.0
BACKGROUND_FRAMES = 100
# Speech has two frames with this chance of being voice. Higher misses short words in noise.
VOICE = 0.3
# It also has three loud frames that leftover echo raises by less than these decibels.
# More hears a quieter player over the game, and lets the game hear itself while the filter learns.
ECHO_AROUND = 4.0
# They make up this share of it. What is left of one of the game's lines only stands out now and then.
CLEAR_SHARE = 0.2
# Frames by which the voice detector may be early or late.
REACH = 5
# Decibels over the voice at which a voiceless sound is a bang, such as a card slapped down.
BANG = 6.0
# Decibels under the peak within which earlier speech is a turn of its own. More takes babble for one.
RIVAL = 6.0
# Seconds after a stretch in which its last words may lie, too soft to have been told from the babble.
TAIL = 1.05
# The share of those that the game's sound may cover. Its tick covers less, and a spoken colour more.
TAIL_ECHO = 0.25


@dataclass(frozen=True)
class Stretch:
    """Speech without a pause in it."""

    start: float
    end: float
    peak: float
    frames: tuple[Frame, ...] = field(compare=False)
    """With a little on either side."""
    headless: bool = False
    """It began earlier than its frames."""

    @property
    def samples(self) -> Samples:
        return np.concatenate([frame.samples for frame in self.frames])

    def part(self, start: float, end: float) -> "Stretch":
        frames = tuple(
            frame for frame in self.frames if start - JOINT < frame.end and frame.start < end + JOINT
        )
        if not frames:  # Sound that came in bursts holds more than its times say, and a dropout less.
            nearest = min(self.frames, key=lambda frame: abs(frame.start - start))
            return self.part(nearest.start, nearest.end)
        peak = _peak(frame.level for frame in frames)
        return Stretch(start, end, peak, frames, self.headless and start == self.start)

    def opening(self, seconds: float) -> "Stretch":
        """The same whenever it is asked for, however far the sound has gone on."""
        return self.part(self.start, self.start + seconds)

    def after(self, moment: float) -> "Stretch":
        return Stretch(
            moment, self.end, self.peak, tuple(frame for frame in self.frames if frame.end > moment)
        )

    def joined(self, later: "Stretch") -> tuple["Stretch", tuple[float, float]]:
        """Both as one, without most of the pause between; and where in its samples that pause lies."""
        head = tuple(frame for frame in self.frames if frame.start < self.end + JOINT)
        tail = tuple(
            frame for frame in later.frames if frame.start > max(later.start - JOINT, head[-1].start)
        )
        headless = self.headless or len(head + tail) > MAX_FRAMES + 2 * MARGIN_FRAMES
        head = head[-MAX_FRAMES:]
        joint = len(head) * FRAME_SECONDS
        pause = joint - (head[-1].end - self.end), joint + later.start - (tail or head)[0].start
        return Stretch(self.start, later.end, max(self.peak, later.peak), head + tail, headless), pause


class StretchFinder:
    def __init__(self) -> None:
        self.sound: Stretch | None = None
        """The sound under way, as far as it goes. The voice detector may take a moment to call it speech."""
        self.speech: Stretch | None = None
        """The same, once it is known to be speech."""
        self.ending: Stretch | None = None
        """The same, once its last margin is in: unless more follows, this is what will end."""
        self._frames: deque[Frame] = deque(maxlen=MAX_FRAMES + 3 * END_FRAMES)
        self._totals: deque[float] = deque(maxlen=BACKGROUND_FRAMES)
        self._background = SILENCE
        self._fresh = 0
        """How many frames have come since the last end."""

    def forget(self) -> None:
        self._frames.clear()
        self._fresh = 0
        self.sound = self.speech = self.ending = None

    def add(self, frame: Frame) -> Stretch | None:
        """Returns the speech that this frame ends, if any.

        The stretch is found afresh each time, from the peak so far, so a call displaces the babble before it.
        """
        self._frames.append(frame)
        self._totals.append(frame.total)
        frames = list(self._frames)
        self._fresh = min(self._fresh + 1, len(frames))
        levels = _levels(frames[-self._fresh :])
        peak = _peak(levels)
        totals = sorted(self._totals)
        lull, self._background = totals[len(totals) // 10], totals[len(totals) // 4]
        threshold = max(peak - DEPTH, self._background + ABOVE_BACKGROUND * (peak - self._background))
        # As the peak or the background rises, a pause can come to light. What lies before it has ended.
        runs = _runs(levels, min(threshold, peak))
        loud = runs[-1]
        if self.speech:
            loud = next(run for run in runs if any(levels[n] >= peak - RIVAL for n in run))
        peak = _peak(levels[n] for n in loud) if loud is not runs[-1] else peak
        loud = [n + len(frames) - self._fresh for n in loud]
        first, last = loud[0], loud[-1]

        self.sound = self.speech = None
        if last - first >= 2 and peak >= lull + PROMINENCE:
            lead = LEAD_FRAMES if peak < lull + IN_BABBLE else MARGIN_FRAMES
            kept = frames[max(first - lead, 0) : last + 1 + MARGIN_FRAMES]
            headless = last - first >= MAX_FRAMES
            self.sound = Stretch(frames[first].start, frames[last].end, peak, tuple(kept), headless)
            voiced = sum(frame.voice > VOICE for frame in frames[first : last + 1 + REACH])
            clear = sum(_is_clear(frames[n]) for n in loud)
            if voiced >= 2 and clear >= max(3, CLEAR_SHARE * (last - first)):
                self.speech = self.sound
        quiet = len(frames) - 1 - last
        self.ending = self.speech if MARGIN_FRAMES <= quiet < END_FRAMES else None
        if quiet < END_FRAMES:
            return None
        ended, self.sound, self.speech = self.speech, None, None
        self._fresh = quiet - END_FRAMES if len(runs) > 1 else 0
        return ended

    def is_in_noise(self, peak: float) -> bool:
        return peak < self._background + IN_NOISE

    def with_tail(self, stretch: Stretch) -> Stretch | None:
        """With the sound after it, unless that may be the game's or a louder person's."""
        since, until = stretch.frames[-1].start, stretch.end + TAIL
        tail = tuple(frame for frame in self._frames if since < frame.start < until)
        if not tail or _peak(frame.level for frame in tail) > stretch.peak:
            return None
        if sum(not _is_clear(frame) for frame in tail) > TAIL_ECHO * len(tail):
            return None
        return replace(stretch, end=until, frames=stretch.frames + tail)


def _is_clear(frame: Frame) -> bool:
    return frame.level > frame.total - ECHO_AROUND


def _peak(levels: Iterable[float]) -> float:
    """Not the very loudest, which may be a click."""
    return sorted(levels)[-3:][0]


def _runs(levels: list[float], least: float) -> list[list[int]]:
    """The numbers of those that reach it, split at each pause."""
    runs: list[list[int]] = []
    for number, level in enumerate(levels):
        if level >= least:
            if not runs or number - runs[-1][-1] > END_FRAMES:
                runs.append([])
            runs[-1].append(number)
    return runs


def _levels(frames: list[Frame]) -> list[float]:
    """Their levels, but silence for what has no voice near it and is a bang or may be the game's tone."""
    voices = [frame.voice > VOICE / 2 for frame in frames]
    counts = list(accumulate([0] * (REACH + 1) + [*voices] + [0] * REACH))
    voiced = [after > before for before, after in zip(counts, counts[2 * REACH + 1 :], strict=False)]
    bang = max((frame.level for frame in compress(frames, voiced)), default=inf) + BANG
    return [
        frame.level if near or frame.total <= frame.level <= bang else SILENCE
        for frame, near in zip(frames, voiced, strict=True)
    ]
