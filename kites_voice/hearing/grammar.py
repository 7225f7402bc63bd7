"""What may be said, as a graph of words. It can be far too large to list."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Protocol

TALK = ""
"""The meaning of words that sound like a command and are none, such as "I'll play red"."""


class Grammar(Protocol):
    """It must pickle, since the recogniser is another process."""

    @property
    def start(self) -> Hashable: ...

    def after(self, state: Hashable, /) -> Mapping[str, Hashable]:
        """The lower-case words that may come next, each with the state that it leads to.

        Listing the words is cheap. Looking one up may not be.
        """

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


class _Both(Mapping[str, Hashable]):
    """The steps of two grammars. Neither is asked where a word leads until it is looked up."""

    def __init__(self, first: Mapping[str, Hashable], second: Mapping[str, Hashable]) -> None:
        self._first, self._second = first, second

    @cached_property
    def _words(self) -> Collection[str]:
        if self._first and self._second:
            return dict.fromkeys((*self._first, *self._second))
        return self._first or self._second

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def __contains__(self, word: object) -> bool:
        return word in self._first or word in self._second

    def __getitem__(self, word: str) -> Hashable:
        state = self._first.get(word), self._second.get(word)
        if state == (None, None):
            raise KeyError(word)
        return state


class Either:
    """The wordings of two grammars. Where both have one, the first gives its meaning."""

    def __init__(self, first: Grammar, second: Grammar) -> None:
        self._grammars = first, second

    @property
    def start(self) -> Hashable:
        # Not kept: a state means nothing in another process.
        return tuple(grammar.start for grammar in self._grammars)

    def after(self, state: Hashable, /) -> Mapping[str, Hashable]:
        first, second = ({} if part is None else grammar.after(part) for grammar, part in self._parts(state))
        return _Both(first, second)

    def meaning(self, state: Hashable, /) -> str | None:
        meanings = (grammar.meaning(part) for grammar, part in self._parts(state) if part is not None)
        return next((meaning for meaning in meanings if meaning is not None), None)

    def _parts(self, state: Hashable) -> Iterable[tuple[Grammar, Hashable]]:
        assert isinstance(state, tuple)
        return zip(self._grammars, state, strict=True)


def walk(grammar: Grammar, words: Iterable[str]) -> Hashable | None:
    """The state after these words, or None if nothing begins with them."""
    state = grammar.start
    for word in words:
        if word not in (steps := grammar.after(state)):
            return None
        state = steps[word]
    return state
