"""A small network on Whisper tiny's encoder that gives the chance of each letter every 20 ms.

Whisper's decoder expects sentences, and in noise prefers "clay bread" to "play red". The speller has
no such taste, and scores every phrase at once. `python -m benchmarks.speller` trains it.
"""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np

from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.spelling import letters
from kites_voice.hearing.whisper.verdict import Opinion

WEIGHTS = Path(__file__).with_name("speller.npz")
ALPHABET = "abcdefghijklmnopqrstuvwxyz"
BLANK = 0


def labels(spelt: str) -> list[int]:
    return [ALPHABET.index(letter) + 1 for letter in spelt if letter in ALPHABET]


def can_spell(phrase: str) -> bool:
    return bool(letters(phrase)) and set(letters(phrase)) <= set(ALPHABET)


class Speller:
    def __init__(self, language: str) -> None:
        with np.load(WEIGHTS) as stored:
            self._weights: dict[str, Samples] = {name: stored[name].astype(np.float32) for name in stored}
        self._output = f"letters.{language}"

    def suits(self, width: int) -> bool:
        """Whether it was trained for this language, and for an encoder of this width."""
        return f"{self._output}.bias" in self._weights and self._weights["entry.weight"].shape[1] == 2 * width

    def listen_for(self, phrases: Iterable[str]) -> None:
        self._phrases = [phrase for phrase in phrases if can_spell(phrase)]
        self._spellings = [labels(letters(phrase)) for phrase in self._phrases]

    def weigh(self, sound: Samples) -> Opinion:
        chances = self._chances(sound)
        own = [int(label) for label, _ in groupby(chances.argmax(axis=1)) if label != BLANK]
        text = letters("".join(ALPHABET[label - 1] for label in own))
        margins = _scores(chances, self._spellings) - _scores(chances, [labels(text)])
        return Opinion(text, dict(zip(self._phrases, margins.tolist(), strict=True)))

    def _chances(self, sound: Samples) -> Samples:
        """Per row, each label's chance beside the likeliest one's."""
        x = self._linear("entry", sound.reshape(len(sound) // 2, -1))
        for block in (name.removesuffix(".taps") for name in self._weights if name.endswith(".taps")):
            taps = self._weights[f"{block}.taps"]
            padded = np.pad(_normed(x), ((len(taps) // 2,) * 2, (0, 0)))
            mixed = np.sum([tap * padded[n : n + len(x)] for n, tap in enumerate(taps)], axis=0)
            x = x + self._linear(f"{block}.narrow", np.maximum(self._linear(f"{block}.widen", mixed), 0))
        logits = self._linear(self._output, _normed(x)).reshape(len(sound), -1)
        chances: Samples = np.exp(logits - logits.max(axis=1, keepdims=True))
        return chances

    def _linear(self, name: str, x: Samples) -> Samples:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


def _normed(x: Samples) -> Samples:
    normed: Samples = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
    return normed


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
