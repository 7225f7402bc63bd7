"""The one owner of the voice: decides what is being said at every frame."""

from collections import deque
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kites_voice.base.lines import Priority
from kites_voice.base.samples import Samples

from .cues import named_sound
from .line import Line
from .samples import frames_in
from .voices.voice import Voice

SHORT_GAP = frames_in(0.04)
LONG_GAP = frames_in(0.12)
DUCKED_GAIN = 0.1
FADE = frames_in(0.005)
"""Cutting and ducking take this long, or they would click."""
PATIENCE = frames_in(1.5)
"""How long a line yields to one stretch of talk. Longer, and a noisy table never hears its cards."""
MAX_WAITING = 100


@dataclass
class _Progress:
    line: Line
    sound_due: bool
    fragment: int = 0
    """The one being spoken, or else the next."""
    started: bool = False
    yielded: int = 0
    waited: int = 0
    """Frames of silence for want of the finer voice."""
    is_late: bool = False


@dataclass
class _Piece:
    """What is left of one stretch of output."""

    kind: Literal["speech", "sound", "gap"]
    samples: Samples
    in_sentence: bool = False


_SILENCE = np.zeros(LONG_GAP, np.float32)


def _faded(samples: Samples) -> Samples:
    tail = samples[:FADE]
    return (tail.T * np.linspace(1, 0, len(tail), dtype=np.float32)).T


class Announcer:
    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        self.finer_voice: Voice | None = None
        """It may be slow, so it only gets the lines that it has ready in time."""
        self.someone_speaks = False
        self.talking = False
        """Whether the last render held any of the voice's samples."""
        self._waiting: dict[Priority, deque[_Progress]] = {p: deque() for p in reversed(Priority)}
        self._current: _Progress | None = None
        self._piece: _Piece | None = None
        self._ducked = 0
        """From 0 to FADE."""
        self._way = 0
        """Frames before which no fragment may begin."""
        self._started: deque[Line] = deque(maxlen=MAX_WAITING)

    @property
    def busy(self) -> bool:
        return bool(self._current or self._piece or any(self._waiting.values()))

    @property
    def audible(self) -> bool:
        return self.voice.audible or self.finer_voice is not None

    @property
    def mid_sentence(self) -> bool:
        return self.audible and self._piece is not None and self._piece.in_sentence

    @property
    def mid_clause(self) -> bool:
        return self.audible and self._piece is not None and self._piece.kind == "speech"

    def make_way(self, frames: int) -> int:
        """Returns the frames until a tone may begin. A clause under way goes on from where it stopped."""
        fade = FADE * self.mid_clause
        self._way = (fade + frames) * self.audible
        if self._piece and fade:
            rest, fading = self._piece.samples, _faded(self._piece.samples)
            parts = (fading, np.zeros(self._way - len(fading), np.float32), rest[:FADE] - fading, rest[FADE:])
            self._piece.samples = np.concatenate(parts)
        return fade

    def say(self, line: Line) -> None:
        """When too many lines wait, the oldest of the least urgent is dropped."""
        if line.sound:
            named_sound(line.sound)  # An unknown name fails here, where the caller can be seen.
        self._waiting[line.priority].append(_Progress(line, sound_due=bool(line.sound)))
        if sum(map(len, self._waiting.values())) > MAX_WAITING:
            next(lines for lines in reversed(self._waiting.values()) if lines).popleft()

    def silence(self) -> None:
        for lines in self._waiting.values():
            lines.clear()
        self._cut()

    def take_started(self) -> list[Line]:
        started = list(self._started)
        self._started.clear()
        return started

    def add_to(self, out: Samples, voice_volume: float, sound_volume: float) -> None:
        """Let `len(out)` stereo frames pass, adding what is said in them."""
        self.talking = False
        if self._current and self._current.line.in_sentences and not self._current.line.still_true():
            self._cut()
        self._let_urgent_cut_in()
        while len(out) and self.busy:
            if self._piece is None:
                self._start_piece()
            count = self._frames_until_change(len(out))
            yielding = self._yields()
            if self._piece:
                count = min(count, len(self._piece.samples))
                self._play(self._piece, out[:count], voice_volume, sound_volume, yielding)
            elif self._current and not yielding:
                self._current.waited += count
            if self._current and (yielding or not self.someone_speaks):
                self._current.yielded = self._current.yielded + count if yielding else 0
            out, self._way = out[count:], max(self._way - count, 0)
        self._way = max(self._way - len(out), 0)

    def _let_urgent_cut_in(self) -> None:
        current, urgent = self._current, self._waiting[Priority.CUT_IN]
        if current is None or current.line.priority is Priority.CUT_IN:
            return
        while urgent and not urgent[0].line.still_true():
            urgent.popleft()
        if urgent:
            self._waiting[Priority.NEXT].appendleft(current)
            self._cut()

    def _cut(self) -> None:
        self._current = None
        if self._piece:
            self._piece.samples = _faded(self._piece.samples)

    def _yields(self) -> bool:
        current = self._current
        if not self.someone_speaks or current is None or current.line.firm is None:
            return False
        return current.fragment >= current.line.firm and current.yielded < PATIENCE

    def _frames_until_change(self, most: int) -> int:
        return min(most, PATIENCE - self._current.yielded) if self._current and self._yields() else most

    def _start_piece(self) -> None:
        """Leaves no piece when there is nothing to say, the line yields, or its fragment isn't ready."""
        if (current := self._line_to_go_on()) is None:
            return
        line = current.line
        if line.sound and current.sound_due:
            self._piece = _Piece("sound", named_sound(line.sound))
        elif not line.fragments:
            self._piece = _Piece("gap", _SILENCE[:0])
        elif self._yields() or (speech := self._speech(current)) is None:
            return
        elif self._way:
            self._piece = _Piece("gap", np.zeros(self._way, np.float32), in_sentence=True)
        else:
            self._piece = _Piece("speech", speech, in_sentence=True)
            self._ducked = 0
        if not current.started:
            current.started = True
            self._started.append(line)

    def _speech(self, current: _Progress) -> Samples | None:
        fragment = current.line.fragments[current.fragment]
        if self.finer_voice and not current.is_late:
            speech = self.finer_voice.samples(fragment)
            may_wait = current.waited < frames_in(current.line.patience) or not self.voice.audible
            if speech is not None or may_wait:
                return speech
            current.is_late = True
        speech = self.voice.samples(fragment)
        # Nothing can cut in on this line, so it must not keep a warning waiting.
        is_stuck = speech is None and current.line.priority is Priority.CUT_IN and self.voice.failed
        return _SILENCE[:0] if is_stuck else speech

    def _line_to_go_on(self) -> _Progress | None:
        while True:
            if current := self._current:
                more = current.sound_due or not current.started
                if (more or current.fragment < len(current.line.fragments)) and current.line.still_true():
                    break
            self._current = next((lines.popleft() for lines in self._waiting.values() if lines), None)
            if self._current is None:
                return None
        if not current.started:
            for fragment in current.line.fragments:  # Asking early has the later ones ready in time.
                for voice in filter(None, (self.finer_voice, self.voice)):
                    voice.samples(fragment)
        return current

    def _play(self, piece: _Piece, out: Samples, voice_volume: float, volume: float, yielding: bool) -> None:
        samples, piece.samples = piece.samples[: len(out)], piece.samples[len(out) :]
        if piece.kind == "sound":
            out += samples * np.float32(volume)
        elif piece.kind == "speech" and len(out):
            self.talking = True
            if self.audible:
                out += (self._duck(samples, yielding) * np.float32(voice_volume))[:, None]
        if not len(piece.samples):
            self._piece = self._gap_after(piece)

    def _duck(self, speech: Samples, yielding: bool) -> Samples:
        if not yielding and not self._ducked:
            return speech
        steps = np.arange(1, len(speech) + 1)
        depth = np.clip(self._ducked + (steps if yielding else -steps), 0, FADE)
        self._ducked = int(depth[-1])
        gain: Samples = (1 - (1 - DUCKED_GAIN) * depth / FADE).astype(np.float32)
        return speech * gain

    def _gap_after(self, piece: _Piece) -> _Piece | None:
        current = self._current
        if current is None or piece.kind == "gap":
            return None
        if piece.kind == "sound":
            current.sound_due = False
            return _Piece("gap", _SILENCE[:SHORT_GAP])
        long = current.line.fragments[current.fragment].rstrip().endswith((".", "?", "!", ":"))
        current.fragment += 1
        return _Piece("gap", _SILENCE[: LONG_GAP if long else SHORT_GAP], in_sentence=not long)
