"""What the words so far amount to, and how each further word changes that."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kites_voice.rules import Kite

from .commands import Command, Form, Scope, Value

Slots = frozenset[tuple[str, Value]]


@dataclass(frozen=True)
class Fill:
    slot: str
    value: Value | None
    """None empties the slot."""


@dataclass(frozen=True)
class Begin:
    rank: int
    """Where words fit two commands, the lower wins."""


@dataclass(frozen=True)
class Finish:
    form: Form
    scope: Scope


@dataclass(frozen=True)
class Forget:
    talk: bool = False


Act = Fill | Begin | Finish | Forget


class Gist(NamedTuple):
    """Made of parts that are quick to hash, since every state of a grammar holds many."""

    slots: Slots = frozenset()
    talk: bool = False
    form: Form | None = None
    """Of a command that is whole. All that follows has to agree with it."""
    settled: Slots = frozenset()
    scope: Scope = Scope.KEYS
    rank: int = 0

    @property
    def command(self) -> Command | None:
        if self.form is None:
            return None
        values = dict(self.settled)
        return Command(self.form, tuple(values[slot] for slot in self.form.slots), self.scope)


def apply(acts: Iterable[Act], gist: Gist) -> Gist | None:
    """None if the words contradict themselves."""
    for act in acts:
        if isinstance(act, Forget):
            gist = Gist(talk=act.talk)
        elif isinstance(act, Begin):
            gist = gist._replace(rank=act.rank)
        elif not gist.talk:
            changed = _filled(gist, act) if isinstance(act, Fill) else _finished(gist, act)
            if changed is None:
                return None
            gist = changed
    return gist


def _filled(gist: Gist, fill: Fill) -> Gist | None:
    slots, value = dict(gist.slots), fill.value
    before = slots.pop(fill.slot, None)
    if value is not None:
        if gist.form and not any(_is_part(value, each) for _, each in gist.settled):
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


def _finished(gist: Gist, finish: Finish) -> Gist | None:
    if {slot for slot, _ in gist.slots} != set(finish.form.slots):
        return None
    if gist.form and (gist.form, gist.settled) != (finish.form, gist.slots):
        return None
    return Gist(form=finish.form, settled=gist.slots, scope=finish.scope, rank=gist.rank)
