"""Every wording as one graph of words. It is far too large to list, so it is worked out as it is walked."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property, lru_cache

from .commands import WEIGHED, Command
from .gist import Gist, apply
from .network import END, Network, Place, Source, Words

TALK = ""
# For all grammars together. A state holds all that it needs, so it outlives what was worked out about it.
STATES_KEPT = 2000

State = frozenset[tuple[Words, Gist]]
"""Each way to read the words so far, as what may follow. So words with the same future share a state."""
_NOTHING_MORE = Words({})


class Grammar:
    """A deterministic automaton over words, as hearing wants it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._network = Network(source)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and self._source == other._source

    def __hash__(self) -> int:
        return hash(self._source)

    def __reduce__(self) -> tuple[object, tuple[Source]]:
        return grammar_of, (self._source,)

    @cached_property
    def start(self) -> Hashable:
        return _spread(self._network, self._network.first, Gist())

    def after(self, state: Hashable, /) -> Mapping[str, Hashable]:
        return _steps(self._network, self._source.fillers, state)

    def meaning(self, state: Hashable, /) -> str | None:
        return _steps(self._network, self._source.fillers, state).meaning

    def command(self, state: Hashable, /) -> Command | None:
        whole = _steps(self._network, self._source.fillers, state).whole
        return whole.command if whole else None


@lru_cache(maxsize=24)
def grammar_of(source: Source) -> Grammar:
    """One object for equal sources, so that what was worked out is kept, in the recogniser's process too."""
    return Grammar(source)


class _Steps(Mapping[str, Hashable]):
    """The words that may follow a state. Where one leads is only worked out when it is looked up."""

    def __init__(self, network: Network, fillers: tuple[str, ...], state: Hashable) -> None:
        assert isinstance(state, frozenset)
        self._network, self._fillers = network, fillers
        self._state: State = state
        self._known: dict[str, State] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def __contains__(self, word: object) -> bool:
        return word in self._fillers or any(word in words.onward for words, _ in self._state)

    def __getitem__(self, word: str) -> State:
        if word not in self._known:
            parts = [
                _spread(self._network, place, gist)
                for words, gist in self._state
                for place in words.onward.get(word, ())
            ]
            parts += [self._state] * (word in self._fillers)
            if not parts:
                raise KeyError(word)
            self._known[word] = _joined(parts)
        return self._known[word]

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._fillers).union(*(words.onward for words, _ in self._state))))

    @cached_property
    def whole(self) -> Gist | None:
        """What the words amount to if no more follow."""
        wholes = (gist for words, gist in self._state if words is _NOTHING_MORE)
        return min(wholes, key=lambda gist: (gist.talk, gist.rank, str(gist.command)), default=None)

    @cached_property
    def meaning(self) -> str | None:
        if self.whole is None or (command := self.whole.command) is None:
            return None if self.whole is None else TALK
        # "I meant blue" must not pass for "play blue" with a recogniser that cannot tell which it heard.
        return f"{command.scope}: {command}" if command.scope in WEIGHED else str(command)


_steps = lru_cache(STATES_KEPT)(_Steps)


def _joined(parts: list[State]) -> State:
    """The largest part itself if it holds the others, as it mostly does. That saves a copy."""
    largest = max(parts, key=len)
    return largest if all(part <= largest for part in parts) else largest.union(*parts)


@lru_cache(2 * STATES_KEPT)
def _spread(network: Network, place: Place, gist: Gist) -> State:
    """The readings that open up at a place."""
    readings: set[tuple[Words, Gist]] = set()
    waiting, seen = [(place, gist)], {(place, gist)}
    for place, gist in waiting:
        if place is END:
            readings.add((_NOTHING_MORE, gist))
            continue
        fan = network.fan(place)
        readings.update((words, changed) for acts, words in fan.words if (changed := apply(acts, gist)))
        for acts, link in fan.links:
            if (changed := apply(acts, gist)) and (link, changed) not in seen:
                seen.add((link, changed))
                waiting.append((link, changed))
    return frozenset(readings)
