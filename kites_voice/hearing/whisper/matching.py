"""Searches a grammar for the wordings whose letters fit the speller's chances best."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from kites_voice.hearing.engine import Word
from kites_voice.hearing.grammar import Grammar
from kites_voice.hearing.letters import ALPHABET, BLANK, SPACE, can_spell, labels
from kites_voice.hearing.types import Samples
from kites_voice.hearing.whisper.speller import ROW_SECONDS

# How many beginnings are followed at once, and how many nats they may lie behind the best of them.
# More costs computing; fewer loses calls that begin unclearly.
BEAM, BEHIND = 160, 18.0
# Nats behind the free spelling at which nothing can be saved.
LOST = 60.0
STATES_KEPT = 2000
WARINESS = 0.6


@dataclass(frozen=True)
class Match:
    words: str
    meaning: str | None
    """None if the words are only a beginning."""
    margin: float
    """The nats by which they are likelier than the free spelling; never above 0."""
    surprise: float = 0.0
    """The nats that it takes to pick them, if at each step every word that may come is as likely."""


@dataclass
class _Branch:
    """A place in the spelling of the words that may come next."""

    onward: dict[int, "_Branch"] = field(default_factory=dict)
    ends: list[tuple[str, Hashable]] = field(default_factory=list)
    surprise: float = 0.0


class Matcher:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._tree = lru_cache(STATES_KEPT)(self._grow)

    def _grow(self, state: Hashable) -> _Branch:
        steps = self._grammar.after(state)
        root = _Branch(surprise=math.log(len(steps) + 1))
        for word, following in steps.items():
            if spelt := _spelling(word):
                branch = root
                for label in spelt:
                    branch = branch.onward.setdefault(label, _Branch())
                branch.ends.append((word, following))
        return root

    def matches(self, chances: Samples) -> list[Match]:
        """Best first. All beginnings grow by one letter at a time, each with its best score at every moment."""
        sums = _running_sums(chances)
        root = self._tree(self._grammar.start)
        beam = [(root, "", root.surprise, 0)]
        reached, found = sums[BLANK][None], []
        while steps := [
            (row, label, cost, branch, said)
            for at, said, cost, row in beam
            for label, branch in at.onward.items()
        ]:
            rows, signs, costs, *_ = map(list, zip(*steps, strict=True))
            reached = _extended(reached[rows], sums[signs], sums[BLANK])
            hopes = reached.max(axis=1) - WARINESS * np.array(costs)
            best = np.argsort(-hopes)[:BEAM]
            beam = []
            for row in best[hopes[best] > max(hopes.max() - BEHIND, -LOST)].tolist():
                *_, cost, branch, said = steps[row]
                beam.append((branch, said, cost, row))
                for word, state in branch.ends:
                    tree = self._tree(state)
                    beam.append((tree, f"{said}{word} ", cost + tree.surprise, row))
                    if (margin := float(reached[row, -1])) > -LOST:
                        found.append(
                            Match(said + word, self._grammar.meaning(state), margin, cost + tree.surprise)
                        )
        return sorted(found, key=lambda match: -match.margin)


def free_words(chances: Samples) -> list[Word]:
    """What the speller writes when no grammar holds it."""
    best = chances.argmax(axis=1)
    words = []
    for is_space, run in groupby(np.flatnonzero(best != BLANK).tolist(), lambda row: best[row] == SPACE):
        if not is_space:
            rows = list(run)
            text = "".join(ALPHABET[label] for label, _ in groupby(best[rows]))
            words.append(Word(text, rows[0] * ROW_SECONDS, (rows[-1] + 1) * ROW_SECONDS))
    return words


@lru_cache(4 * STATES_KEPT)
def _spelling(word: str) -> list[int]:
    return labels(word) if can_spell(word) else []


def _running_sums(chances: Samples) -> NDArray[np.float64]:
    """For each sign, what it would have cost to hold it up to each row. A space counts as a blank."""
    costs = chances.astype(np.float64)
    costs[:, BLANK] = np.logaddexp(costs[:, BLANK], costs[:, SPACE])
    return np.pad((costs - costs.max(axis=1, keepdims=True)).cumsum(axis=0), ((1, 0), (0, 0))).T.copy()


def _extended(
    reached: NDArray[np.float64], letters: NDArray[np.float64], blank: NDArray[np.float64]
) -> NDArray[np.float64]:
    """CTC's best path, one letter further: it is held for a row or more, and then come any blanks."""
    held = np.full_like(reached, -np.inf)
    held[:, 1:] = letters[:, 1:] + np.maximum.accumulate(reached - letters, axis=1)[:, :-1]
    return blank + np.maximum.accumulate(held - blank, axis=1)
