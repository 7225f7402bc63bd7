"""Conversations in which a speaker goes on, is followed by another, or talks over one."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import soxr

from kites_voice.hearing import RATE
from training.acoustics import Acoustics, Seat
from training.scenes import RING, Voices

LENGTH = 10 * RATE
LONGEST_TURN = int(1.5 * RATE)
PEOPLE = 3
# Two in three pairs of turns are a change, and a false one can make a call of talk.
CHANGE_WEIGHT = 0.35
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


@dataclass(frozen=True)
class _Person:
    speaker: str
    seat: Seat
    decibels: float


@dataclass(frozen=True)
class _Turn:
    person: int
    start: int
    end: int


class Turns:
    def __init__(self, voices: list[Voices], acoustics: Acoustics, rng: np.random.Generator) -> None:
        self._voices, self._acoustics, self._rng = voices, acoustics, rng

    def scene(self) -> tuple[np.ndarray, list[Join]]:
        rng, voices = self._rng, self._voices[self._rng.integers(len(self._voices))]
        people, heard = self._people(voices), np.zeros(2 * LENGTH, np.float32)
        turns: list[_Turn] = []
        joins: list[Join] = []

        def add(person: int, voice: np.ndarray, at: int) -> _Turn:
            heard[at : at + len(voice)] += voice
            return _Turn(person, at, at + len(voice) - TAIL)

        at = int(rng.uniform(0.05, 0.3) * RATE)
        while at < LENGTH - RATE:
            person, other = rng.permutation(PEOPLE)[:2]
            voice, under = self._say(voices, people[person]), None
            if rng.random() < 0.3:
                softer = 10 ** ((people[person].decibels - people[other].decibels - rng.uniform(3, 13)) / 20)
                under = add(other, self._say(voices, people[other], 2 * LONGEST_TURN) * softer, at)
                at += int(rng.uniform(0, 0.7) * (under.end - at))
            turns.append(turn := add(person, voice, at))
            joins += self._within(turn) + (self._over(turn, under) if under else [])
            gap = rng.uniform(0.1, 0.5) if rng.random() < 0.75 else rng.uniform(0, 0.1)
            at = max(turn.end, (under or turn).end) + int(gap * RATE)
        joins = [join for join in joins + _between(turns) if max(join.end, join.start + BLUR) < LENGTH]
        return self._acoustics.with_noise(heard[:LENGTH]) if rng.random() < 0.85 else heard[:LENGTH], joins

    def _people(self, voices: Voices) -> list[_Person]:
        """They mostly come from one corpus and share a microphone, or those would tell them apart."""
        rng, rings, group = self._rng, self._rng.random() < 0.75, voices.group()
        usual, people = self._acoustics.seat(rings), dict[str, _Person]()
        while len(people) < PEOPLE:
            speaker = voices.draw(group=group if rng.random() < 0.75 else None).speaker
            # Many synthetic voices are twins. With no seat to tell them by, they must differ in throat.
            alike = ("colour", "clipping", "throat") if rings else ("colour", "clipping")
            shared = {name: getattr(usual, name) for name in alike if rng.random() < 0.75}
            people[speaker] = _Person(
                speaker, replace(self._acoustics.seat(rings), **shared), rng.normal(0, 2)
            )
        return list(people.values())

    def _say(self, voices: Voices, person: _Person, longest: int = LONGEST_TURN) -> np.ndarray:
        """Nobody sits quite still, or speaks twice at one pitch."""
        rng, seat, samples = self._rng, person.seat, voices.draw(person.speaker).samples
        ring = (
            soxr.resample(seat.ring, RATE * rng.normal(1, 0.01), RATE, "LQ")
            if seat.ring[1:].size
            else seat.ring
        )
        seat = replace(seat, ring=ring, throat=seat.throat * rng.normal(1, 0.015))
        part = samples[:longest] if rng.random() < 0.5 else samples[-longest:]
        return self._acoustics.voice(part, seat, RING) * 10 ** (rng.normal(person.decibels, 2) / 20)

    def _within(self, turn: _Turn) -> list[Join]:
        count = (turn.end - turn.start) // (3 * BLUR)
        places = [int(self._rng.uniform(turn.start + BLUR, turn.end - BLUR)) for _ in range(count)]
        halves = (self._rng.uniform(0.01, 0.08, count) * RATE).astype(int)
        return [Join(at - half, at + half, False, 0.7) for at, half in zip(places, halves, strict=True)]

    def _over(self, call: _Turn, remark: _Turn) -> list[Join]:
        """The voice changes where the call stands out from the remark, but not in the rest of that."""
        near, far = int(0.03 * RATE), int(self._rng.uniform(0.03, 0.25) * RATE)
        joins = []
        if remark.start < call.start - far - BLUR:
            joins.append(Join(call.start - far, call.start + near, True, 4))
        if remark.end > call.end + far + BLUR:
            joins.append(Join(call.end - near, call.end + far, True, 4))
        for start, end in ((remark.start, call.start), (call.end, remark.end)):
            joins += self._within(replace(remark, start=start, end=max(start, end)))
        return joins


def _between(turns: list[_Turn]) -> list[Join]:
    """Each turn's end is set against every other's start, which teaches far more for the same work."""
    joins = []
    for (first, one), (second, other) in permutations(enumerate(turns), 2):
        changes = one.person != other.person
        weight = (2 if second == first + 1 else 0.7) * (CHANGE_WEIGHT if changes else 1)
        joins.append(Join(one.end, other.start, changes, weight))
    return joins
