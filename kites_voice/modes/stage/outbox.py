"""A way to speak, to everyone or to some, with a look at the time and the settings that changes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from kites_voice.base.lines import always
from kites_voice.language import Phrasebook
from kites_voice.language.text import Writer
from kites_voice.storage import Settings

from .audience import Audience, Confirmation
from .outputs import Cue, Kind, Output, Record, Say, Urgency

Refusal = Literal["not_understood", "not_allowed", "ambiguous"]
Hearing = Literal["loading", "ready", "none"]
CONFIRM_WITHIN = 15.0


@dataclass
class Context:
    audiences: list[Audience]
    """The table first."""
    asker: Audience | None = None
    """Whose words or keys are being dealt with."""
    now: float = 0.0
    seconds_queued: float = 0.0
    hearing: Hearing = "ready"


class Outbox:
    def __init__(self, context: Context, to: Sequence[Audience] | None = None) -> None:
        self._context = context
        self.audiences = context.audiences if to is None else to

    @property
    def now(self) -> float:
        return self._context.now

    @property
    def seconds_queued(self) -> float:
        """A sound that is started now is heard this much later."""
        return self._context.seconds_queued

    @property
    def table(self) -> Audience:
        return self._context.audiences[0]

    @property
    def settings(self) -> Settings:
        return self.table.settings

    @property
    def phrasebook(self) -> Phrasebook:
        return self.table.phrasebook

    @property
    def text(self) -> Writer:
        return Writer(self.phrasebook)

    @property
    def by_keys(self) -> bool:
        """Nobody can be heard, so prompts name keys."""
        return self._context.hearing == "none"

    # Who is spoken to

    @property
    def asker(self) -> Audience:
        return self._context.asker or self.table

    def earpiece(self, seat: int) -> Audience | None:
        """That seat's own station, even while it is cut off."""
        return next((each for each in self._context.audiences if each.own_seat == seat), None)

    @property
    def private_seats(self) -> list[int]:
        return [seat for each in self._context.audiences if (seat := each.own_seat) is not None]

    def serving(self, seat: int) -> Audience:
        earpiece = self.earpiece(seat)
        return earpiece if earpiece and not earpiece.cut_off else self.table

    def to(self, *audiences: Audience) -> "Outbox":
        return Outbox(self._context, list(dict.fromkeys(audiences)))

    def to_all_but(self, audience: Audience) -> "Outbox":
        return self.to(*(each for each in self._context.audiences if each is not audience))

    def to_seat(self, seat: int) -> "Outbox":
        return self.to(self.serving(seat))

    @property
    def to_asker(self) -> "Outbox":
        """Unless it is addressed already."""
        return self.to(self.asker) if self.audiences is self._context.audiences else self

    # What is said

    def emit(self, output: Output) -> None:
        for audience in [self.table] if isinstance(output, Record) else self.audiences:
            audience.put(output)

    def say(self, line: Say) -> None:
        """Say a line that "repeat" should bring back."""
        for audience in self.audiences:
            audience.keep_for_repeat(line, self.now)
        self.emit(line)

    def reply(self, text: str, still_true: Callable[[], bool] = always) -> None:
        self.say(Say(text, "reply", Urgency.NEXT, still_true, firm=1))

    def remark(self, key: str, /, **slots: object) -> None:
        """A few words that are not worth repeating."""
        self.emit(Say(self.text(key, **slots), "reply", Urgency.NEXT))

    def speech(self, text: str, kind: Kind = "prompt", sound: str | None = None) -> None:
        """Something long, which gives way to the next command."""
        for audience in self.audiences:
            goes_on = partial(_goes_on, audience, audience.speeches)
            self.to(audience).say(Say(text, kind, still_true=goes_on, firm=1, sound=sound))

    def end_speeches(self) -> None:
        for audience in self.audiences:
            audience.speeches += 1

    def say_again(self, lines: list[Say] | None = None) -> None:
        for line in lines or self.asker.last_said:
            self.to_asker.speech(line.text, line.kind, line.sound)

    def problem(self, text: str) -> None:
        self.emit(Say(text, "problem", Urgency.CUT_IN, sound="fault"))

    def cue(self, name: str) -> None:
        self.emit(Cue(name))

    def log(self, event: str, **fields: object) -> None:
        self.emit(Record(event, fields))

    def refuse(self, reason: Refusal, key: str, /, **slots: object) -> None:
        self.log("refused", reason=reason)
        self.to(self.asker).cue("refused")
        line, outbox = Say(self.text(key, **slots), "reply", Urgency.NEXT), self.to_asker
        # After "Sorry?", what a player wants repeated is the prompt.
        (outbox.emit if reason == "not_understood" else outbox.say)(line)

    def confirm(self, question: str, action: Callable[[], None]) -> None:
        self.asker.confirmation = Confirmation(action, self.now + CONFIRM_WITHIN)
        self.to_asker.reply(question)


def _goes_on(audience: Audience, began_at: int) -> bool:
    return audience.speeches == began_at
