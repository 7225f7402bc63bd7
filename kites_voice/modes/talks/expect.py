"""What a conversation can wait for, and the kinds of question that several of them ask."""

import re
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from kites_voice.language import Command, Form, Scope
from kites_voice.modes.stage.host import Host
from kites_voice.rules import Colour
from kites_voice.storage import CHOICES, LONGEST_NAME, plain_text

YES, NO, SKIP = Command(Form.YES), Command(Form.NO), Command(Form.SKIP)
START, AGAIN = Command(Form.START), Command(Form.AGAIN)


@dataclass(frozen=True)
class Expect:
    """What the conversation waits for: a command, dictated words, or None when `until` comes true."""

    prompt: str = ""
    accepts: Callable[[Command], bool] = lambda _: False
    scopes: tuple[Scope, ...] = (Scope.MENU,)
    keys: Mapping[int, Command] = field(default_factory=dict)
    """What the digit keys stand for."""
    also: Sequence[Command] = ()
    """Answers that have no key."""
    default: Command | None = None
    """What Enter stands for."""
    key_help: str = ""
    explanation: str = ""
    """What "help" says of the choice."""
    sound: str | None = None
    dictation: bool = False
    typing: bool = False
    """Any typed line is an answer, though any speech is not."""
    reports_misses: bool = False
    """Speech that is not understood ends the wait, with None."""
    until: Callable[[float], bool] | None = None
    """Gets the seconds since the game last spoke."""


T = TypeVar("T")
Talk = Generator[Expect, Command | str | None, T]


def option(name: str) -> Command:
    return Command(Form.OPTION, (name,))


class StockQuestions:
    host: Host

    def tell(self, key: str, /, sound: str | None = None, **slots: object) -> None:
        self.host.speech(self.host.text(key, **slots), sound=sound)

    def explain(self, key: str, options: Sequence[str] = ()) -> str:
        """A question is explained by its `_help` sentence, by its options' `about_` sentences, or by both."""
        keys = (f"{key}_help", *(f"about_{each.replace(' ', '_')}" for each in options))
        text = self.host.text
        return text.joined(*(text(each) for each in keys if each in self.host.language.says))

    def either(self, options: Sequence[str]) -> str:
        return self.host.text.either(self.host.text.name("options", each) for each in options)

    def choose(
        self,
        key: str,
        options: Sequence[str],
        default: str = "",
        *,
        more: Sequence[str] = (),
        also: Sequence[str] = (),
        **slots: object,
    ) -> Talk[str]:
        """The `options` are read out. `more` have only a key and help, and `also` are only heard."""
        text, keyed = self.host.text, [*options, *more]
        numbered = dict(zip(range(1, 10), keyed, strict=False))
        commands = [*map(option, (*keyed, *also))]
        answer = yield Expect(
            text(key, options=self.either(options), **slots),
            commands.__contains__,
            keys={digit: option(each) for digit, each in numbered.items()},
            also=commands,
            default=option(default if default in keyed else keyed[0]),
            key_help=text(
                "keys_options",
                keys=[text.joined(digit, text.name("options", each)) for digit, each in numbered.items()],
            ),
            explanation=self.explain(key, keyed),
        )
        return str(answer)

    def count(self, key: str, low: int, high: int, default: int, prompt: str = "") -> Talk[int]:
        commands = [Command(Form.NUMBER, (number,)) for number in range(low, high + 1)]
        answer = yield Expect(
            prompt or self.host.text(key, low=low, high=high),
            commands.__contains__,
            keys=dict(enumerate(commands, low)),
            default=Command(Form.NUMBER, (min(max(default, low), high),)),
            key_help=self.host.text("keys_number"),
            explanation=self.explain(key),
        )
        return int(str(answer))

    def yes_or_no(self, key: str, default: bool, **slots: object) -> Expect:
        return Expect(
            self.host.text(key, **slots),
            (YES, NO).__contains__,
            keys={1: YES, 2: NO},
            default=YES if default else NO,
            key_help=self.host.text("keys_yes_no"),
            explanation=self.explain(key),
        )

    def agree(self, key: str, default: bool, **slots: object) -> Talk[bool]:
        return (yield self.yes_or_no(key, default, **slots)) == YES

    def ask_setting(self, setting: str, key: str) -> Talk[None]:
        """Ask about a switch, or a setting with a few choices, and remember the answer."""
        now = getattr(self.host.settings, setting)
        asking = self.choose(key, CHOICES[setting], now) if setting in CHOICES else self.agree(key, now)
        self.host.remember(**{setting: (yield from asking)})

    def name(self, number: int) -> Talk[str]:
        """Empty if it is skipped."""
        answer = yield Expect(
            self.host.text("ask_name", number=number),
            SKIP.__eq__,
            (Scope.SKIPPING,),
            also=(SKIP,),
            default=SKIP,
            key_help=self.host.text("keys_name"),
            explanation=self.explain("ask_name"),
            dictation=True,
        )
        return self._name_in(answer)

    def check_name(self, name: str) -> Talk[str]:
        """The name if it is right, or one that was typed in its place. Empty after a no."""
        answer = yield replace(self.yes_or_no("ask_name_right", True, name=name), scopes=(), typing=True)
        return name if answer == YES else self._name_in(answer)

    def _name_in(self, answer: Command | str | None) -> str:
        openers = "|".join(map(re.escape, self.host.language.words["my_name_is"]))
        words = plain_text(answer) if isinstance(answer, str) else ""
        name = re.sub(rf"^({openers})\b", "", words, flags=re.IGNORECASE).strip(" .,!?")[:LONGEST_NAME]
        return name[:1].upper() + name[1:]

    def call(self, key: str, wanted: Command, **slots: object) -> Talk[bool]:
        """Have the player make a call from the game. False if they skip it."""
        answer = yield Expect(
            self.host.text(key, **slots),
            (wanted, SKIP).__contains__,
            (Scope.CALLS, Scope.FLIPS, Scope.GAME, Scope.SKIPPING),
            key_help=self.host.text("keys_call"),
            explanation=self.explain(key),
        )
        return answer == wanted

    def name_tone(self, colour: Colour, level: int) -> Talk[bool]:
        answer = yield Expect(
            self.host.text("which_tone"),
            lambda command: command.form in (Form.COLOUR, Form.SKIP),
            (Scope.COLOURS, Scope.SKIPPING),
            key_help=self.host.text("keys_colour"),
            explanation=self.explain("which_tone"),
            sound=f"{colour}:{level}",
        )
        right = answer == Command(Form.COLOUR, (colour,))
        self.host.cue("right" if right else "wrong")
        self.tell("tone_right" if right else "tone_wrong", colour=colour)
        return right
