"""Moments in which a speaker goes on, is followed by another, or is talked over."""

from dataclasses import dataclass, replace

import numpy as np

from kites_voice.hearing import RATE
from training.acoustics import Acoustics
from training.scenes import RING, Voices

LENGTH = int(2.4 * RATE)
# Nearer than this to a change of voice, a place is neither one nor none.
BLUR = int(0.14 * RATE)
TAIL = round(RING * RATE)


@dataclass(frozen=True)
class Join:
    """Between the sample at which one word ends and that at which the next starts."""

    end: int
    start: int
    changes: bool
    weight: float


class Turns:
    def __init__(self, voices: list[Voices], acoustics: Acoustics, rng: np.random.Generator) -> None:
        self._voices, self._acoustics, self._rng = voices, acoustics, rng

    def scene(self, count: int) -> tuple[np.ndarray, list[Join]]:
        rng, lot = self._rng, self._rng.random()
        changes = lot < 0.62
        first, second = self._pair(changes)
        if lot < 0.27:
            placed, joins = self._overlapping(first, second)
        else:
            gap = int(RATE * (rng.uniform(0.1, 0.5) if rng.random() < 0.75 else rng.uniform(0, 0.1)))
            end = (LENGTH - gap) // 2
            second *= 10 ** (rng.normal(0, 3.5 if changes else 2.5) / 20)
            placed, joins = (
                [(end - len(first) + TAIL, first), (end + gap, second)],
                [Join(end, end + gap, changes, 3)],
            )
        heard = np.zeros(LENGTH, np.float32)
        for at, voice in placed:
            part = voice[max(-at, 0) : max(LENGTH - at, 0)]
            heard[max(at, 0) :][: len(part)] += part
        edges = np.array([edge for at, voice in placed for edge in (at, at + len(voice) - TAIL)])
        while len(joins) < count:
            at, voice = placed[rng.integers(2)]
            place = int(rng.uniform(*np.clip([at, at + len(voice) - TAIL], 0, LENGTH)))
            near_change = any(
                join.changes and abs(np.array([join.end, join.start]) - place).min() < BLUR for join in joins
            )
            counts = not near_change and abs(edges - place).min() > BLUR / 2
            joins.append(Join(place - int(0.02 * RATE), place + int(0.02 * RATE), False, 0.7 * counts))
        return self._acoustics.with_noise(heard) if rng.random() < 0.8 else heard, joins

    def _pair(self, changes: bool) -> tuple[np.ndarray, np.ndarray]:
        """Two people mostly come from one corpus and share a microphone, or those would tell them apart."""
        rng, acoustics = self._rng, self._acoustics
        voices, rings = self._voices[rng.integers(len(self._voices))], rng.random() < 0.7
        group = voices.group()
        clip, seat = voices.draw(group=group), acoustics.seat(rings)
        other, other_seat = voices.draw(clip.speaker), seat
        if changes:
            while other.speaker == clip.speaker:
                other = voices.draw(group=group if rng.random() < 0.7 else None)
            other_seat = acoustics.seat(rings)
            shared = {
                name: getattr(seat, name) for name in ("colour", "clipping", "throat") if rng.random() < 0.75
            }
            other_seat = replace(other_seat, **shared)
        return acoustics.voice(clip.samples, seat, RING), acoustics.voice(other.samples, other_seat, RING)

    def _overlapping(
        self, remark: np.ndarray, call: np.ndarray
    ) -> tuple[list[tuple[int, np.ndarray]], list[Join]]:
        rng = self._rng
        remark = np.append(np.resize(remark[:-TAIL], int(rng.uniform(0.6, 2.6) * RATE)), remark[-TAIL:])
        start = max((LENGTH - len(call)) // 2, int(0.6 * RATE))
        end = start + len(call) - TAIL
        at = int(rng.uniform(start - len(remark) + TAIL, min(start, end - len(remark) + TAIL) + 0.5 * RATE))
        at = at if rng.random() < 0.7 else int(rng.uniform(start, end))
        remark_end = at + len(remark) - TAIL
        edges = [start] * (at < start - BLUR) + [end] * (end + BLUR < min(remark_end, LENGTH))
        joins = [Join(edge - int(0.03 * RATE), edge + int(0.03 * RATE), True, 3) for edge in edges]
        return [(at, remark * 10 ** (-rng.uniform(3, 13) / 20)), (start, call)], joins
