"""What may be said, as a graph of words. It can be far too large to list."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Protocol

TALK = ""
"""The meaning of words that sound like a command and are none, such as "I'll play red"."""


class Grammar(Protocol):
    """It must pickle, since the recogniser is another process."""

    @property
    def start(self) -> Hashable: ...

    def after(self, state: Hashable, /) -> Mapping[str, Hashable]:
        """The lower-case words that may come next, each with the state that it leads to."""

    def meaning(self, state: Hashable, /) -> str | None:
        """Of the words that led here: None if they are not yet whole."""


class Listed:
    """The grammar of a list of phrases. A state is the words so far."""

    start = ""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._meanings = meanings
        self._steps: dict[Hashable, dict[str, Hashable]] = {}
        for words in map(str.split, meanings):
            for count, word in enumerate(words):
                self._steps.setdefault(" ".join(words[:count]), {})[word] = " ".join(words[: count + 1])

    def after(self, state: Hashable, /) -> Mapping[str, Hashable]:
        return self._steps.get(state, {})

    def meaning(self, state: Hashable, /) -> str | None:
        return self._meanings.get(str(state))


def walk(grammar: Grammar, words: Iterable[str]) -> Hashable | None:
    """The state after these words, or None if nothing begins with them."""
    state = grammar.start
    for word in words:
        if word not in (steps := grammar.after(state)):
            return None
        state = steps[word]
    return state
