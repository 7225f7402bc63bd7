"""Finds where speech starts and ends, by its own level rather than by silence."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from kites_voice.hearing.frames import SILENCE, Frame
from kites_voice.hearing.types import Samples

# Quiet frames that end a stretch. Fewer answer sooner, but cut sentences at commas into would-be commands.
END_FRAMES = 9
# Quiet frames after which recognition starts on the chance that this is the end. Fewer waste computing.
GUESS_FRAMES = 5
# Frames kept before the start, for soft first sounds.
LEAD_FRAMES = 6
# About 3.5 s. Longer speech is no command and is not recognised.
MAX_FRAMES = 110
# Decibels under its peak at which speech counts as over. More waits out the room's ring.
DEPTH = 27.0
# In noise the end is instead this share of the way from the background to the peak.
# Less lets babble hold a stretch open; more cuts it at a weak syllable.
ABOVE_BACKGROUND = 0.38
# Decibels by which a stretch must top the background's lulls. Less sends babble to the recogniser.
PROMINENCE = 10.0
BACKGROUND_FRAMES = 100
# A stretch needs two frames with this chance of being voice, and its loud frames must lie within REACH
# frames of one with half that chance. Higher misses short words in noise; lower takes knocks for speech.
VOICE = 0.4
REACH = 5


@dataclass(frozen=True)
class Stretch:
    """Speech without a pause in it."""

    start: float
    end: float
    peak: float
    frames: tuple[Frame, ...] = field(compare=False)
    """With a little on either side; empty if the speech was too long to be a command."""

    @property
    def samples(self) -> Samples:
        return np.concatenate([frame.samples for frame in self.frames])

    def joined(self, later: "Stretch") -> "Stretch":
        """Both as one, without most of the pause between."""
        frames = self.frames + tuple(
            f for f in later.frames if self.frames and f.start > self.frames[-1].start
        )
        fits = self.frames and later.frames and len(frames) <= MAX_FRAMES + LEAD_FRAMES + GUESS_FRAMES
        return Stretch(self.start, later.end, max(self.peak, later.peak), frames if fits else ())


class StretchFinder:
    def __init__(self) -> None:
        self.current: Stretch | None = None
        """The speech under way, as far as it goes."""
        self.quiet_frames = 0
        """How long ago that speech was last loud."""
        self._frames: deque[Frame] = deque(maxlen=MAX_FRAMES + 3 * END_FRAMES)
        self._levels: deque[float] = deque(maxlen=BACKGROUND_FRAMES)
        self._fresh = 0

    def forget(self) -> None:
        self._frames.clear()
        self._fresh = 0
        self.current = None

    def add(self, frame: Frame) -> Stretch | None:
        """Returns the stretch that this frame ends, if any."""
        self._frames.append(frame)
        self._levels.append(frame.total)
        self._fresh = min(self._fresh + 1, len(self._frames))
        self.current = self._find()
        if self.quiet_frames < END_FRAMES:
            return None
        ended, self.current, self._fresh = self.current, None, 0
        return ended

    def _find(self) -> Stretch | None:
        """The speech round the loudest frame since the last end. Louder speech thus displaces babble."""
        frames = list(self._frames)
        used = len(frames) - self._fresh
        levels = np.array([frame.level for frame in frames[used:]])
        # A knock or a tone is loud too, but has no voice near it.
        voices = np.array([frame.voice > VOICE / 2 for frame in frames[used:]])
        levels[np.convolve(voices, np.ones(2 * REACH + 1))[REACH:-REACH] == 0] = SILENCE
        peak = float(np.sort(levels)[-3:][0])  # Not the very loudest, which may be a click.
        lull, background = np.percentile(self._levels, [10, 25]).tolist()
        threshold = max(peak - DEPTH, background + ABOVE_BACKGROUND * (peak - background))
        loud = used + np.flatnonzero(levels >= min(threshold, peak))
        breaks = np.flatnonzero(np.diff(loud) > END_FRAMES)
        first, last = loud[breaks[-1] + 1 if len(breaks) else 0], loud[-1]
        self.quiet_frames = len(frames) - 1 - int(last)
        kept = tuple(frames[max(first - LEAD_FRAMES, 0) : last + 1 + GUESS_FRAMES])
        voiced = sum(frame.voice > VOICE for frame in frames[first : last + 1 + GUESS_FRAMES])
        if voiced < 2 or last - first < 2 or peak < lull + PROMINENCE:
            return None
        if last - first >= MAX_FRAMES:
            kept = ()
        return Stretch(frames[first].start, frames[last].end, peak, kept)
