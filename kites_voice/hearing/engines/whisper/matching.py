"""Searches a grammar for the wordings whose letters fit the speller's chances best."""

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, groupby, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kites_voice.hearing.engines.engine import Word
from kites_voice.hearing.engines.whisper.speller import ROW_SECONDS
from kites_voice.hearing.grammar import Grammar
from kites_voice.hearing.letters import ALPHABET, BLANK, SPACE, can_spell, labels
from kites_voice.hearing.types import Samples

# How many beginnings are followed at once, and how many nats they may lie behind the best of them.
# More costs computing; fewer loses calls that begin unclearly.
BEAM, BEHIND = 64, 16.0
# The same for those that end a word, which cost far more since the grammar has to be asked what follows.
WORD_BEAM, WORD_BEHIND = 5, 12.0
# Nats behind the free spelling at which nothing can be saved: at once, more for each letter, and at most.
LOST, LOST_PER_LETTER, ALL_LOST = 15.0, 1.2, 42.0
# How much a beginning is held back by the choices that it took. With none, fillers crowd out the calls.
WARINESS = 0.6
TREES_KEPT, TABLES_KEPT = 400, 8
# A letter after so many rows, with less than this log chance, begins a word: a quieter voice gets no space.
WORD_GAP, FAINT = 10, math.log(0.5)
# Words that sound like commoner ones, and how the speller writes them.
AS_HEARD = {"won": ("one", "on"), "two": ("to",), "four": ("for",), "eight": ("ate",)}


class Proof(NamedTuple):
    """What Whisper's own decoder makes of a wording."""

    chance: float = 0.0
    """The log chance that it was said, and nothing after it."""
    tokens: int = 0
    prior: float = 0.0
    """The log chance of its words if the decoder hears nothing, which is only its taste in wordings."""

    @property
    def gain(self) -> float:
        """The nats a token by which the sound makes it likelier."""
        return (self.chance - self.prior) / self.tokens


@dataclass(frozen=True)
class Match:
    words: str
    meaning: str | None
    """None if the words are only a beginning."""
    margin: float
    """The nats by which they are likelier than the free spelling; never above 0."""
    surprise: float = 0.0
    """The nats that it takes to pick them, if at each step every word that may come is as likely."""
    blur: float = 0.0
    """The nats by which the free spelling is itself unlikely."""
    judged: float = 0.0
    """A judge's margin."""
    proof: Proof = Proof()  # noqa: RUF009


@dataclass
class _Branch:
    """A place in the spelling of the words that may come next."""

    onward: dict[int, "_Branch"] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)


class _Said(NamedTuple):
    """Whole words, and the grammar's state after them."""

    words: str
    state: Hashable
    surprise: float


def search(grammar: Grammar, chances: Samples, *, wary: bool) -> list[Match]:
    """All beginnings grow by a letter at a time, each with its best score at every moment.

    A `wary` search counts surprise, as a large grammar needs.
    """

    def enter(words: str, state: Hashable, surprise: float, row: int) -> tuple[_Branch, _Said, int]:
        onward = tuple(grammar.after(state))
        return _tree(onward), _Said(words, state, surprise + wary * math.log(len(onward) + 1)), row

    sums, blur = _running_sums(chances), blur_of(chances)
    beam, reached, found = [enter("", grammar.start, 0, 0)], sums[BLANK][None], []
    for length in count(1):
        steps = [(row, *step, said) for at, said, row in beam for step in at.onward.items()]
        if not steps:
            break
        rows, signs, branches, saids = zip(*steps, strict=True)
        reached = _extended(reached[list(rows)], sums[list(signs)], sums[BLANK])
        hopes = reached.max(axis=1) - WARINESS * np.array([said.surprise for said in saids])
        lost = max(hopes.max() - BEHIND, -LOST - LOST_PER_LETTER * length, -ALL_LOST)
        best = np.argsort(-hopes)[:BEAM]
        kept = best[hopes[best] > lost].tolist()
        beam = [(branches[row], saids[row], row) for row in kept]
        ends = [row for row in kept if branches[row].words]
        # A word may be worth going on from, or be the best last word.
        last = sorted(ends, key=lambda row: -reached[row, -1])[:2]
        for row in {*last, *(row for row in ends[:WORD_BEAM] if hopes[row] > hopes[kept[0]] - WORD_BEHIND)}:
            before = saids[row]
            for word in branches[row].words:
                words, state = f"{before.words} {word}".lstrip(), grammar.after(before.state)[word]
                beam.append(entered := enter(words, state, before.surprise, row))
                if (margin := float(reached[row, -1])) > -ALL_LOST:
                    found.append(Match(words, grammar.meaning(state), margin, entered[1].surprise, blur))
    return found


def margins_of(phrases: tuple[str, ...], chances: Samples, forgiven: float = 0.0) -> dict[str, float]:
    """Of every one that can be spelt, however badly it fits, with so many nats `forgiven` for each letter."""
    sums, (spellable, signs, lengths) = _running_sums(chances), _letter_table(phrases)
    reached = np.tile(sums[BLANK], (len(spellable), 1))
    for place, column in enumerate(signs.T):
        rows = lengths > place
        reached[rows] = _extended(reached[rows], sums[column[rows]], sums[BLANK])
    return dict(zip(spellable, (reached[:, -1] + forgiven * lengths).tolist(), strict=True))


def blur_of(chances: Samples) -> float:
    return -float(chances.max(axis=1).sum())


def free_words(chances: Samples) -> list[Word]:
    """What the speller writes when no grammar holds it."""
    best = chances.argmax(axis=1)
    words = []
    for is_space, run in groupby(np.flatnonzero(best != BLANK).tolist(), lambda row: best[row] == SPACE):
        if not is_space:
            joined = np.array(list(run))
            gaps = (np.diff(joined) > WORD_GAP) & (chances[joined[1:]].max(axis=1) < FAINT)
            for rows in np.split(joined, np.flatnonzero(gaps) + 1):
                text = "".join(ALPHABET[label] for label, _ in groupby(best[rows]))
                words.append(Word(text, int(rows[0]) * ROW_SECONDS, int(rows[-1] + 1) * ROW_SECONDS))
    return words


@lru_cache(TABLES_KEPT)
def _letter_table(phrases: tuple[str, ...]) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """Those that can be spelt, a row of signs for each, and how many it has."""
    spellable = list(filter(can_spell, phrases))
    spelt = [[label for word in words.split() for label in labels(word)] for words in spellable]
    table = np.array(list(zip_longest(*spelt, fillvalue=BLANK)), np.int64).T
    return spellable, table, np.array(list(map(len, spelt)))


@lru_cache(TREES_KEPT)
def _tree(words: tuple[str, ...]) -> _Branch:
    root = _Branch()
    for word in words:
        for spelt in _spellings(word):
            branch = root
            for label in spelt:
                branch = branch.onward.get(label) or branch.onward.setdefault(label, _Branch())
            branch.words.append(word)
    return root


@lru_cache(8000)
def _spellings(word: str) -> list[list[int]]:
    """Also without the silent h of "uh", "yeah" and "ehm", which the speller seldom writes."""
    ways = sorted({word, *AS_HEARD.get(word, ()), re.sub(r"(?<=[aeiou])h(?![aeiou])", "", word)})
    return [labels(way) for way in ways if can_spell(way)]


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
