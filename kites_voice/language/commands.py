"""Everything a player can ask for, named the same in every language."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from kites_voice.rules import KITE_COLOURS, Kite

SLOT = re.compile(r"\{(\w+)\}")
WORD_LISTS = ("play", "flip", "with", "white", "padding")
"""In braces, these stand for words and fill no slot."""
ANY = "any"
"""The slot for a name that makes no difference: "is it {player:any}'s turn"."""


class Scope(StrEnum):
    """When a phrase is listened for. Each is a table of `[commands]` or `[wordings]` in a language file."""

    ALWAYS = "always"
    GAME = "game"
    CALLS = "calls"
    FLIPS = "flips"
    BARE = "bare"
    PAUSED = "paused"
    DEALT = "dealt"
    TABLE = "table"
    SWAP = "swap"
    PHONES = "phones"
    MENU = "menu"
    COLOURS = "colours"
    SKIPPING = "skipping"
    KEYS = "keys"

    # Everyday words, which are only a command at one moment
    READY = "ready"
    BREAK = "break"
    REST = "rest"
    OVER = "over"
    ANSWER = "answer"
    RECALL = "recall"
    # Words that the game weighs against what has just happened
    LONE = "lone"
    CHOICE = "choice"
    MEANT = "meant"
    INSTEAD = "instead"
    JOINED = "joined"
    UNSURE = "unsure"


VERB_CALLS = (Scope.CALLS, Scope.FLIPS)
WEIGHED = (Scope.JOINED, Scope.LONE, Scope.CHOICE, Scope.MEANT, Scope.INSTEAD, Scope.UNSURE)
"""Where words fit two, the earlier wins: "and blue" is the rest of a card.

`LONE` also has the phrases of `BARE`, for a table at which a colour alone is not yet a call.
"""


def with_bare_colours(scopes: tuple[Scope, ...]) -> tuple[Scope, ...]:
    """Wherever a colour alone would be weighed, it is a call."""
    if Scope.LONE not in scopes or Scope.BARE in scopes:
        return scopes
    place = scopes.index(WEIGHED[0])
    return (*scopes[:place], Scope.BARE, *scopes[place:])


class Form(StrEnum):
    """With its slots filled in, each of these is itself a valid English call."""

    PLAY = "play {card}"
    WHITE = "play white"
    FOR_WHITE = "play {single} for white"
    STORM = "play storm"
    CROSSED_LINES = "crossed lines"
    AIRPLANE = "airplane"

    START = "start"
    PAUSE = "pause"
    RESUME = "resume"
    UNDO = "undo"
    AGAIN = "again"
    SAME_DEAL = "same deal"

    TIMERS = "timers"
    LOWEST = "lowest timer"
    CHECK = "check {colour}"
    MY_CARDS = "my cards"
    THEIR_CARDS = "{player}'s cards"
    WHO_HAS = "who has {colour}"
    WHOSE_TURN = "whose turn"
    CARDS_LEFT = "cards left"
    LAST_PLAYS = "last plays"
    HINT = "hint"
    GLANCE = "check sand"
    WHAT_IF = "what if {card}"
    NEXT_CARDS = "next hand"
    WHY_OFFER = "why those cards"
    WHY_PLAY = "why did you play that"

    SWAP = "left {left} right {right}"
    GIVE_LEFT = "left {card}"
    GIVE_RIGHT = "right {card}"
    YOU_CHOOSE = "you choose"

    MISSED = "missed {card}"
    MISSED_WHITE = "missed white"
    MISSED_STORM = "missed storm"
    MISSED_LINES = "missed crossed lines"
    MISSED_AIRPLANE = "missed airplane"
    MISSED_NOTHING = "missed nothing"
    MISSED_SOMETHING = "missed a card"
    FIX = "fix {colour}"
    SAND_IS = "{colour} is {level}"
    PILE_EMPTY = "the pile is empty"
    PILE_HAS = "the pile has {number}"
    TURN_IS = "it's {player}'s turn"
    WE_WON = "we won"
    RAN_OUT = "{colour} ran out"

    REPEAT = "repeat"
    HELP = "help"
    EXPLAIN = "explain {topic}"
    QUIET = "stop talking"
    FASTER = "talk faster"
    SLOWER = "talk slower"
    LESS = "talk less"
    MORE = "talk more"
    LOUDER = "talk louder"
    SOFTER = "talk softer"
    TONES_LOUDER = "louder tones"
    TONES_SOFTER = "softer tones"
    NEXT_VOICE = "change voice"
    WARN_EARLIER = "warn earlier"
    WARN_LATER = "warn later"
    ASSIST_GUIDED = "assist guided"
    ASSIST_HAND = "assist hand"
    ASSIST_NONE = "assist none"
    MENU = "main menu"
    QUIT = "quit game"
    YES = "yes"
    NO = "no"

    PHONE_CODE = "phone code"
    REMOVE_PHONE = "remove phone {number}"

    OPTION = "{option}"
    NUMBER = "{number}"
    LEVEL = "level {number}"
    COLOUR = "{colour}"
    SKIP = "skip"

    @cached_property
    def slots(self) -> list[str]:
        return SLOT.findall(self.value)


class Press(StrEnum):
    """Keys whose meaning depends on the moment. A double clap is a `SWITCH` too."""

    ENTER = "enter"
    SWITCH = "space"
    ESCAPE = "escape"


CARD_CALLS = (Form.PLAY, Form.WHITE, Form.FOR_WHITE, Form.STORM, Form.CROSSED_LINES, Form.AIRPLANE)
MISSED_CALLS = {
    Form.MISSED: Form.PLAY,
    Form.MISSED_WHITE: Form.WHITE,
    Form.MISSED_STORM: Form.STORM,
    Form.MISSED_LINES: Form.CROSSED_LINES,
    Form.MISSED_AIRPLANE: Form.AIRPLANE,
}
"""Each with the call that went unheard."""
AS_MISSED = {call: form for form, call in MISSED_CALLS.items()}
SWAP_CALLS = (Form.SWAP, Form.GIVE_LEFT, Form.GIVE_RIGHT, Form.YOU_CHOOSE)

LEVELS = {"full": 1.0, "three quarters": 0.75, "half": 0.5, "a quarter": 0.25}

Value = Kite | str | int


@dataclass(frozen=True)
class Command:
    form: Form
    values: tuple[Value, ...] = ()
    """One for each of the form's slots."""
    scope: Scope = field(default=Scope.KEYS, compare=False)
    """Where its phrase came from: "flip red", "play red" and a bare "red" are one command."""

    def __str__(self) -> str:
        return self.form.value.format_map(dict(zip(self.form.slots, self.values, strict=True)))


ONE_COLOUR_CALLS = [
    Command(form, (Kite.of(each),)) for form in (Form.PLAY, Form.MISSED) for each in KITE_COLOURS
]
"""Each may be the first half of a longer call."""
