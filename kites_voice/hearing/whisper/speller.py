"""Scores phrases by how well their letters fit the sound.

Whisper's decoder expects sentences, and in noise prefers "clay bread" to "play red". The speller has
no such taste, and scores every phrase at once.
"""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.speller_network import SpellerNetwork
from kites_voice.hearing.whisper.spelling import letters
from kites_voice.hearing.whisper.verdict import Opinion

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
BLANK = 0


def labels(spelt: str) -> list[int]:
    return [ALPHABET.index(letter) + 1 for letter in spelt if letter in ALPHABET]


def can_spell(phrase: str) -> bool:
    return bool(letters(phrase)) and set(letters(phrase)) <= set(ALPHABET)


class Speller:
    def __init__(self, network: SpellerNetwork) -> None:
        self._network = network

    def listen_for(self, phrases: Iterable[str]) -> None:
        self._phrases = [phrase for phrase in phrases if can_spell(phrase)]
        self._spellings = [labels(letters(phrase)) for phrase in self._phrases]

    def weigh(self, samples: Samples) -> Opinion:
        chances = self._network.chances(samples)
        own = [int(label) for label, _ in groupby(chances.argmax(axis=1)) if label != BLANK]
        text = letters("".join(ALPHABET[label - 1] for label in own))
        margins = _scores(chances, self._spellings) - _scores(chances, [labels(text)])
        return Opinion(text, dict(zip(self._phrases, margins.tolist(), strict=True)))


def _scores(chances: Samples, spellings: list[list[int]]) -> Samples:
    """Each spelling's log chance over all timings: CTC's forward pass, for letters that never double."""
    lengths = np.array([len(spelling) for spelling in spellings], np.intp)
    table = np.zeros((lengths.max(initial=0) + 1, len(spellings)), np.intp)
    for column, spelling in enumerate(spellings):
        table[1 : len(spelling) + 1, column] = spelling
    # Row n holds the chance of being on the nth letter, or in the blank after it.
    on, after = np.zeros((2, *table.shape))
    after[0] = 1
    for row in chances.astype(np.float64):
        reached = on + after
        on[1:] = (on[1:] + reached[:-1]) * row[table[1:]]
        after = reached * row[BLANK]
    scores: Samples = np.log((on + after)[lengths, np.arange(len(spellings))] + 1e-300)
    return scores
