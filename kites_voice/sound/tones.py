"""Each timer's own tone, and when it pulses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from kites_voice.base.samples import Samples

from .notes import Timbre, note, placed, sequence
from .samples import frames_in

PULSE_SECONDS = 0.135
"""Shorter sounds more like a clap; longer runs into the other timer's pulse."""
PERIOD_SECONDS = {1: 1.2, 2: 0.6, 3: 0.3}
SEMITONES_PER_LEVEL = 2
STAGGER = frames_in(PERIOD_SECONDS[3] / 2)
SOUNDING_AT_ONCE = 2
LAST_LEVEL = max(PERIOD_SECONDS)
LOOK_AGAIN = frames_in(0.02)


@dataclass(frozen=True)
class Tone:
    hertz: float
    position: float
    level: float
    """Lower for the high tones, to which the ear is keener."""
    timbre: Timbre


# A fourth apart, so that one colour's highest level stays under the next colour's lowest. Never
# wholly to one side, for those who hear with one ear or wear one earphone.
TONES = {
    "red": Tone(494, -0.8, 0.085, Timbre(((1, 1), (4, 0.3)), decay=3.5)),
    "orange": Tone(659, -0.5, 0.075, Timbre(decay=0.3, flutter_hertz=33)),
    "yellow": Tone(880, -0.2, 0.065, Timbre(((1, 1), (3, 0.35), (5, 0.15)), decay=0)),
    "white": Tone(1175, 0.2, 0.06, Timbre(((1, 1), (2.76, 0.45), (5.4, 0.15)), decay=0.6)),
    "blue": Tone(1568, 0.5, 0.05, Timbre(decay=0, glide=3)),
    "purple": Tone(2093, 0.8, 0.045, Timbre(((1, 1), (1.5, 0.4)), decay=0.2, glide=-4)),
}


@cache
def pulse(colour: str, level: int) -> Samples:
    tone = TONES[colour]
    hertz = tone.hertz * 2 ** (SEMITONES_PER_LEVEL * (level - 1) / 12)
    return placed(note(hertz, PULSE_SECONDS, tone.timbre, tone.level), tone.position)


def example(colour: str, level: int) -> Samples:
    """A little over a second of the tone, at its true rate."""
    return sequence((n * PERIOD_SECONDS[level], pulse(colour, level)) for n in range(level + 1))


@dataclass(frozen=True)
class Pulse:
    samples: Samples
    silence: int
    """Frames for which the voice keeps quiet."""


class Alarm:
    """Keeps the pulses of the most urgent timers apart, and out of sentences. All times are frames."""

    def __init__(self) -> None:
        self._due: dict[tuple[str, int], int] = {}
        self._news: set[tuple[str, int]] = set()
        self._not_before = 0

    def set(self, urgent: Sequence[tuple[str, int]], now: int) -> None:
        sounding = urgent[:SOUNDING_AT_ONCE]
        new = [timer for timer in sounding if timer not in self._due]
        self._due = {timer: self._due[timer] for timer in sounding if timer in self._due}
        if new:  # News doesn't wait for its place in the pattern; the other timer makes way.
            self._due = dict.fromkeys(new, now) | {timer: max(due, now) for timer, due in self._due.items()}
            self._news.update(new)
            self._not_before = now

    @property
    def next_at(self) -> int | None:
        return max(min(self._due.values()), self._not_before) if self._due else None

    def take(self, now: int, mid_sentence: bool, mid_clause: bool) -> Pulse | None:
        """At `next_at`. News stops the voice. The last level lets a clause end, the others a sentence."""
        due = [timer for timer in sorted(self._due, key=self._due.__getitem__) if self._due[timer] <= now]
        for timer in due:
            if timer in self._news or not (mid_clause if timer[1] == LAST_LEVEL else mid_sentence):
                self._news.discard(timer)
                self._not_before = now + STAGGER
                self._due[timer] = now + frames_in(PERIOD_SECONDS[timer[1]])
                samples = pulse(*timer)
                return Pulse(samples, STAGGER + len(samples) if self._news & {*due} else len(samples))
        self._not_before = now + LOOK_AGAIN
        return None
