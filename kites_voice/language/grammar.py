"""Every wording as one graph of words. It is far too large to list, so it is worked out as it is walked.

Round the wordings go the habits of speech that they all share: fillers, politeness, repeats and corrections.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from kites_voice.rules import Kite

from .commands import ANY, VERB_CALLS, WEIGHED, WORD_LISTS, Command, Form, Scope, Value
from .templates import SPACE, Either, Part, Row, Rule, Slot, parse_template

TALK = ""
SHOUTED = (Scope.BARE, Scope.LONE, Scope.JOINED, Scope.INSTEAD)
"""Said over and over, these are a warning and no call."""
REQUESTS = (Scope.GAME, Scope.ALWAYS, Scope.DEALT, Scope.PAUSED, Scope.BREAK, Scope.READY, Scope.OVER)
"""These may have more words round them than a call: "yeah, play red" is advice."""


class Entry(NamedTuple):
    """Ways to give one command."""

    form: Form
    scope: Scope
    templates: tuple[str, ...]
    values: tuple[Value, ...] = ()
    """Given if the templates have no slots to fill."""

    @property
    def is_request(self) -> bool:
        return self.scope in REQUESTS and self.form not in (Form.YES, Form.NO)


class Source(NamedTuple):
    """All that makes a grammar."""

    entries: tuple[Entry, ...]
    """Where words fit two, the earlier wins."""
    cards: tuple[Entry, ...]
    """A card with no call word, as it is named in a correction."""
    talk: tuple[str, ...]
    rules: tuple[tuple[str, tuple[str, ...]], ...]
    lists: tuple[tuple[str, tuple[tuple[str, Value | None], ...]], ...]
    fillers: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Place:
    """What is still to be said. With no item, that is nothing."""

    item: "_Item | None" = None
    then: "_Place | None" = None


@dataclass(frozen=True)
class _Loop:
    """Any number of times, or not at all."""

    items: tuple["_Item", ...]


@dataclass(frozen=True)
class _Maybe:
    items: tuple["_Item", ...]


@dataclass(frozen=True)
class _Opening:
    """Any command, or talk. After a correction, a command of the `scope` that it takes back."""

    scope: Scope | None = None


@dataclass(frozen=True)
class _Request:
    """Any command that is a request."""


@dataclass(frozen=True)
class _Sequels:
    """The end, the same command again, or a correction."""

    form: Form
    scope: Scope


@dataclass(frozen=True)
class _Name:
    """One name from a list. A `Slot` also lets it be corrected."""

    names: str
    fills: str = ""


@dataclass(frozen=True)
class _Fill:
    slot: str
    value: Value | None
    """None empties the slot."""


@dataclass(frozen=True)
class _Finish:
    rank: int
    form: Form
    scope: Scope


@dataclass(frozen=True)
class _Forget:
    talk: bool = False


_Act = _Fill | _Finish | _Forget
_Item = Part | _Loop | _Maybe | _Opening | _Request | _Sequels | _Name | _Act
_Step = tuple[str, tuple[_Act, ...], _Place]


class _Gist(NamedTuple):
    """What the words so far amount to."""

    slots: frozenset[tuple[str, Value]] = frozenset()
    command: Command | None = None
    """Once there is one, all that follows has to agree with it."""
    rank: int = 0
    talk: bool = False


_Readings = frozenset[tuple[_Place, _Gist]]


class Grammar:
    """A deterministic automaton over words, as hearing wants it. States are numbers."""

    start = 0

    def __init__(self, source: Source) -> None:
        self._source = source
        self._rules, self._lists = dict(source.rules), dict(source.lists)
        self._end = _Place()
        self._places: dict[tuple[_Item, _Place], _Place] = {}
        self._steps: dict[_Place, list[_Step]] = {}
        first = self._row([_Loop((Rule("before"),)), _Opening()], self._end)
        self._states: list[_Readings] = [frozenset([(first, _Gist())])]
        self._numbers = {self._states[0]: 0}
        self._known: dict[Hashable, tuple[dict[str, int], _Gist | None]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and self._source == other._source

    def __hash__(self) -> int:
        return hash(self._source)

    def __reduce__(self) -> tuple[object, tuple[Source]]:
        return grammar_of, (self._source,)

    def after(self, state: Hashable, /) -> Mapping[str, int]:
        return self._explore(state)[0]

    def meaning(self, state: Hashable, /) -> str | None:
        gist = self._explore(state)[1]
        if gist is None or gist.command is None:
            return None if gist is None else TALK
        # "I meant blue" must not pass for "play blue" with a recogniser that cannot tell which it heard.
        scope = gist.command.scope
        return f"{scope}: {gist.command}" if scope in WEIGHED else str(gist.command)

    def command(self, state: Hashable, /) -> Command | None:
        gist = self._explore(state)[1]
        return gist.command if gist else None

    def _explore(self, state: Hashable) -> tuple[dict[str, int], _Gist | None]:
        if state not in self._known:
            assert isinstance(state, int)
            readings = self._states[state]
            following: dict[str, set[tuple[_Place, _Gist]]] = defaultdict(set)
            for place, gist in readings:
                for word, acts, then in self._steps_from(place):
                    if (changed := _apply(acts, gist)) is not None:
                        following[word].add((then, changed))
            whole = [gist for _, gist in following.pop("", ())]
            for filler in self._source.fillers:
                following[filler] |= readings
            self._known[state] = (
                {word: self._number(frozenset(following[word])) for word in sorted(following)},
                min(whole, key=lambda gist: (gist.talk, gist.rank, str(gist.command)), default=None),
            )
        return self._known[state]

    def _number(self, readings: _Readings) -> int:
        if readings not in self._numbers:
            self._numbers[readings] = len(self._states)
            self._states.append(readings)
        return self._numbers[readings]

    def _steps_from(self, first: _Place) -> list[_Step]:
        """Each word that can come next, with what it does and where it leads. The end is an empty word."""
        if first not in self._steps:
            steps: list[_Step] = []
            seen: set[_Step] = set()
            waiting: list[_Step] = [("", (), first)]
            while waiting:
                word, acts, place = step = waiting.pop()
                item, then = place.item, place.then
                if step in seen:
                    continue
                seen.add(step)
                if item is None or then is None:
                    steps.append(step)
                elif item == SPACE and word:
                    steps.append((word, acts, then))
                elif isinstance(item, _Request) and place is not first:
                    # Every lead-in ends here, and what follows is too much to work out for each.
                    steps += self._steps_from(place)
                elif isinstance(item, str):
                    waiting.append((word + item.strip(), acts, then))
                elif isinstance(item, _Act):
                    waiting.append((word, (*acts, item), then))
                else:
                    waiting += [(word, acts, each) for each in self._ways(item, place, then)]
            self._steps[first] = steps
        return self._steps[first]

    def _ways(self, item: _Item, here: _Place, then: _Place) -> Iterable[_Place]:
        match item:
            case Row(parts):
                return [self._row(parts, then)]
            case Either(parts):
                return [self._row([part], then) for part in parts]
            case _Loop(items):
                return [then, self._row([*items, SPACE], here)]
            case _Maybe(items):
                return [then, self._row(items, then)]
            case _Opening(scope):
                return self._instead(scope) if scope else self._anything()
            case _Request():
                return self._commands(lambda entry: entry.is_request)
            case Rule(name):
                return self._each(self._rules.get(name, ()), then)
            case _Sequels(form, scope):
                return self._sequels(form, scope)
            case Slot():
                return self._slot(item, then)
            case _Name(names, fills):
                return self._name(names, fills, then)
        raise TypeError(item)

    def _row(self, items: Iterable[_Item], then: _Place) -> _Place:
        for item in reversed(list(items)):
            if (item, then) not in self._places:
                self._places[item, then] = _Place(item, then)
            then = self._places[item, then]
        return then

    def _each(self, templates: Iterable[str], then: _Place) -> list[_Place]:
        return [self._row([parse_template(template)], then) for template in templates]

    def _slot(self, slot: Slot, then: _Place) -> list[_Place]:
        if slot.names == "padding":
            return [self._row([_Loop((Rule("padding"),))], then)]
        name, fills = _Name(slot.names, slot.fills), slot.fills not in (*WORD_LISTS, ANY)
        corrected = _Maybe((SPACE, Rule("correction"), SPACE, _Fill(slot.fills, None), slot))
        return [self._row([name, corrected] if fills else [name], then)]

    def _name(self, names: str, fills: str, then: _Place) -> Iterator[_Place]:
        if names == "card":
            single = _Name("single", fills)
            yield self._row([single, _Maybe((SPACE, _Maybe((_Name("with"), SPACE)), single))], then)
        for template, value in self._lists.get(names, ()):
            fill = [] if value is None or fills == ANY else [_Fill(fills, value)]
            yield self._row([*fill, parse_template(template)], then)

    def _anything(self) -> Iterator[_Place]:
        yield from self._commands(lambda _: True)
        yield from self._talk()
        lead_in: list[_Item] = [Rule("lead_in"), SPACE, _Loop((Either((Rule("lead_in"), Rule("before"))),))]
        yield self._row([*lead_in, _Request()], self._end)

    def _commands(self, wanted: Callable[[Entry], bool]) -> Iterator[_Place]:
        for rank, entry in enumerate(self._source.entries):
            if wanted(entry):
                yield from self._entry(entry, rank)

    def _entry(self, entry: Entry, rank: int) -> Iterator[_Place]:
        tails = [_Loop((Rule("after"),)), _Loop((Rule("aside"),))] if entry.is_request else []
        ending: list[_Item] = [SPACE, _Finish(rank, entry.form, entry.scope), *tails, _Loop((Rule("after"),))]
        then = self._row([*ending, _Sequels(entry.form, entry.scope)], self._end)
        given = [_Fill(*each) for each in zip(entry.form.slots, entry.values, strict=False)]
        return (self._row(given, place) for place in self._each(entry.templates, then))

    def _talk(self) -> Iterator[_Place]:
        then = self._row([SPACE, _Loop((Rule("after"),))], self._end)
        return (self._row([_Forget(talk=True)], place) for place in self._each(self._source.talk, then))

    def _sequels(self, form: Form, scope: Scope) -> Iterator[_Place]:
        yield self._end
        # A swap has so many wordings that listening for each of them twice would be slow.
        if scope not in (*SHOUTED, Scope.SWAP):
            yield from self._commands(lambda entry: entry.form is form and entry.scope not in SHOUTED)
        yield self._row([Rule("correction"), SPACE, _Forget(), _Opening(scope)], self._end)

    def _instead(self, scope: Scope) -> Iterator[_Place]:
        scopes = VERB_CALLS if scope in VERB_CALLS else (scope,)
        yield from self._commands(lambda entry: entry.scope in scopes)
        for entry in self._source.cards if scope in VERB_CALLS else ():
            yield from self._entry(entry._replace(scope=scope), len(self._source.entries))


@lru_cache(maxsize=6)
def grammar_of(source: Source) -> Grammar:
    """One object for equal sources, so that what was worked out is kept, in the recogniser's process too."""
    return Grammar(source)


def _apply(acts: Iterable[_Act], gist: _Gist) -> _Gist | None:
    """None if the words contradict themselves."""
    for act in acts:
        if isinstance(act, _Forget):
            gist = _Gist(talk=act.talk)
        elif not gist.talk:
            changed = _filled(gist, act) if isinstance(act, _Fill) else _finished(gist, act)
            if changed is None:
                return None
            gist = changed
    return gist


def _filled(gist: _Gist, fill: _Fill) -> _Gist | None:
    slots, value = dict(gist.slots), fill.value
    before = slots.pop(fill.slot, None)
    if value is not None:
        if gist.command and not any(_is_part(value, each) for each in gist.command.values):
            return None
        if before is not None:
            # Only a card is named twice, once for each of its two colours.
            if (
                not (isinstance(before, Kite) and isinstance(value, Kite) and before.is_single)
                or before == value
            ):
                return None
            value = Kite.of(*before.colours, *value.colours)
        slots[fill.slot] = value
    return gist._replace(slots=frozenset(slots.items()))


def _is_part(value: Value, whole: Value) -> bool:
    if isinstance(value, Kite) and isinstance(whole, Kite):
        return set(value.colours) <= set(whole.colours)
    return value == whole


def _finished(gist: _Gist, finish: _Finish) -> _Gist | None:
    slots, wanted = dict(gist.slots), finish.form.slots
    if slots.keys() != set(wanted):
        return None
    command = Command(finish.form, tuple(slots[slot] for slot in wanted), finish.scope)
    return _Gist(command=command, rank=finish.rank) if gist.command in (None, command) else None
