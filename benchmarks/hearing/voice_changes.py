"""How well the voice matcher tells whether one person goes on after a pause, or another."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.hearing.people import sentences
from benchmarks.hearing.rooms import SCENES, babble, reverberate, rms
from benchmarks.hearing.scoring import Row
from benchmarks.hearing.trials import Trials
from benchmarks.hearing.voices import trim
from kites_voice.hearing import RATE
from kites_voice.hearing.voices import VoiceMatcher

PAIRS, MARGIN = 600, 3000
# Only these have many speakers.
CORPORA = ("speechocean", "librispeech")


def _some_words(recordings: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """0.5 to 1.6 s that are not mostly a pause."""
    while True:
        whole, length = recordings[rng.integers(len(recordings))], int(rng.uniform(0.5, 1.6) * RATE)
        part = trim(whole[rng.integers(max(len(whole) - length, 1)) :][:length])
        if rms(part) > 0.6 * rms(whole) and len(part) > RATE / 3:
            return part / rms(part)


def _pair(
    people: list[list[np.ndarray]], changes: bool, split: str, rng: np.random.Generator
) -> tuple[np.ndarray, tuple[float, float]]:
    """In the room, each person in a seat of their own; and where the pause lies."""
    who, seats = rng.permutation(len(people)), rng.permutation(8) + 8 * (split == "report")
    first, second = (_some_words(people[who[n]], rng) for n in (0, int(changes)))
    end = MARGIN + len(first)
    start = end + int(rng.uniform(0.15, 0.45) * RATE)
    length = start + len(second) + MARGIN
    heard = babble(length, "en", split, rng) * 10 ** (-SCENES["room"] / 20)
    for at, speech, seat in ((MARGIN, first, seats[0]), (start, second, seats[int(changes)])):
        heard = heard + np.pad(reverberate(speech, int(seat)), (at, length))[:length]
    return heard.astype(np.float32), (end / RATE, start / RATE)


def errors(trials: Trials) -> Iterator[Row]:
    matcher, rng = VoiceMatcher(), np.random.default_rng(5)
    for corpus in CORPORA if trials.language == "en" else ():
        people = defaultdict(list)
        for row in sentences(trials.folder):
            if (row.corpus, row.split) == (corpus, trials.split):
                people[row.speaker].append(trim(row.samples()))
        changes = np.arange(PAIRS) % 2 == 1
        pairs = (_pair(list(people.values()), each, trials.split, rng) for each in changes)
        odds = np.array([matcher.changes(heard, [pause])[0] for heard, pause in pairs])
        error = min(max((odds[changes] <= bar).mean(), (odds[~changes] > bar).mean()) for bar in odds)
        yield f"Changes of voice, {corpus}: equal error rate", f"{error:.1%} of {PAIRS}, {len(people)} people"
