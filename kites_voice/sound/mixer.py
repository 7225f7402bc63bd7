"""Adds voice, tones and cues into one stream. Its only clock is the count of frames rendered."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kites_voice.base.samples import Samples

from .announcer import Announcer
from .cues import named_sound
from .samples import limited
from .tones import Alarm


@dataclass(frozen=True)
class Volumes:
    voice: float = 1.0
    tones: float = 1.0
    """Also scales the cues."""


class Mixer:
    def __init__(self, announcer: Announcer) -> None:
        self.announcer = announcer
        self.volumes = Volumes()
        self.mono = False
        """Both ears get the same, for one deaf ear or one earpiece."""
        self._now = 0
        self._alarm = Alarm()
        self._sounds: list[tuple[int, Samples]] = []
        """Each with the frame at which it starts."""
        self._cues_end = 0

    @property
    def busy(self) -> bool:
        """A line or a cue is still sounding. Alarms don't count: they can go on for ever."""
        return self.announcer.busy or self._now < self._cues_end

    def cue(self, name: str) -> None:
        sound = named_sound(name)
        self._sounds.append((self._now, sound))
        self._cues_end = max(self._cues_end, self._now + len(sound))

    def alarm(self, urgent: Sequence[tuple[str, int]]) -> None:
        """The colour and level of each timer that is low now, most urgent first."""
        self._alarm.set(urgent, self._now)

    def render(self, frames: int) -> Samples:
        out = np.zeros((frames, 2), np.float32)
        begin, end = self._now, self._now + frames
        self._now = end
        speaking = self.announcer.busy
        self._take_turns(out, begin)
        if not (speaking or self._sounds):
            return out
        for start, sound in self._sounds:
            part = sound[max(begin - start, 0) : max(end - start, 0)]
            offset = max(start - begin, 0)
            out[offset : offset + len(part)] += part * np.float32(self.volumes.tones)
        self._sounds = [(start, sound) for start, sound in self._sounds if start + len(sound) > end]
        if self.mono:
            out[:] = out.mean(axis=1, keepdims=True)
        return limited(out)

    def _take_turns(self, out: Samples, begin: int) -> None:
        """Adds the voice, and stops at each pulse that is due to see which of the two goes first."""
        announcer, volumes, done = self.announcer, self.volumes, 0
        while (due := self._alarm.next_at) is not None and due < begin + len(out):
            if due > begin + done:
                announcer.add_to(out[done : due - begin], volumes.voice, volumes.tones)
                done = due - begin
            pulse = self._alarm.take(begin + done, announcer.mid_sentence, announcer.mid_clause)
            if pulse and volumes.tones:
                self._sounds.append((begin + done + announcer.make_way(pulse.silence), pulse.samples))
        announcer.add_to(out[done:], volumes.voice, volumes.tones)
