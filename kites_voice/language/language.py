"""A language file, checked and ready for use."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any

from kites_voice.rules import Card, Colour, EventCard, Play

from .commands import SLOT, Form, Scope

FORMAT = 1
BUILT_IN = ("en", "nl")
MOST_PHRASES = 50
"""For one command or word. Far above real use, and it keeps the vocabulary small enough to build."""
MAY_BE_EMPTY = ("lookalikes", "openers")

Data = Mapping[str, Any]


class LanguageError(Exception):
    """`cause` is the key of a sentence; `key` is the entry of the file to look at."""

    def __init__(self, cause: str, key: str, value: str = "", guess: str = "") -> None:
        super().__init__(cause, key, value)
        self.cause, self.key, self.value, self.guess = cause, key, value, guess


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    words: Mapping[str, list[str]]
    names: Mapping[str, Mapping[str, list[str]]]
    """What colours, levels, topics and options are called. The game says the first name of each."""
    commands: Mapping[Scope, Mapping[Form, list[str]]]
    says: Mapping[str, str]

    def say(self, key: str, /, **slots: object) -> str:
        """A sentence. `{call}` is the call word, and a `count` of 1 picks the key's `_one` form."""
        template = self.says.get(f"{key}_one") if slots.get("count") == 1 else None
        filled = {name: self._word_for(value) for name, value in slots.items()}
        text = (template or self.says[key]).format_map({"call": self.words["play"][0], **filled})
        return re.sub(r"(^|[.?!] )\w", lambda start: start[0].upper(), text)

    def name(self, group: str, name: str) -> str:
        return self.names[group][name][0]

    def card(self, card: Card) -> str:
        if isinstance(card, EventCard):
            return self.says[card.replace(" ", "_")]
        return f" {self.words['with'][0]} ".join(self.name("colours", colour) for colour in card.colours)

    def play(self, play: Play) -> str:
        if not play.for_white:
            return self.card(play.card)
        single = self.card(play.card)
        return self.says["for_white"].format(card=single) if single else self.name("colours", Colour.WHITE)

    def either(self, items: Iterable[str]) -> str:
        *first, last = items
        return ", ".join([*first, f"{self.says['or']} {last}"]) if first else last

    def _word_for(self, value: object) -> object:
        match value:
            case Colour():
                return self.name("colours", value)
            case Play():
                return self.play(value)
            case list():
                return ", ".join(str(self._word_for(each)) for each in value)
            case float():
                return f"{value:g}".replace(".", self.says["decimal_mark"])
        return self.card(value) if isinstance(value, Card) else value


def fragments(text: str) -> tuple[str, ...]:
    """Cut a line at its punctuation. The same clauses keep coming back, so they can be rendered ahead."""
    return tuple(part.lower() for part in re.split(r"(?<=[.,:;!?])\s+", text) if part)


def load_language(code: str, own: Data | None = None) -> Language:
    """A built-in language, with a player's own file laid over it. A new language lies over English."""
    english = _built_in("en")
    data = _built_in(code) if code in BUILT_IN else english
    if own:
        data = _overlay(data, own, english)
    commands = {
        Scope(scope): {Form(form): phrases for form, phrases in forms.items()}
        for scope, forms in data["commands"].items()
    }
    return Language(code, data["words"], data["names"], commands, data["says"])


@cache
def _built_in(code: str) -> Data:
    return tomllib.loads(files(__package__).joinpath(f"{code}.toml").read_text(encoding="utf-8"))


def _overlay(base: Data, own: Data, model: Data) -> Data:
    """English is the model: every entry must have a counterpart there, of the same shape."""
    merged = dict(base)
    for written, value in own.items():
        key = written.casefold()
        if key not in model:
            raise LanguageError(
                "unknown_entry", written, guess="".join(get_close_matches(key[:100], model, 1))
            )
        if isinstance(model[key], dict) and isinstance(value, dict):
            merged[key] = _overlay(base.get(key, {}), value, model[key])
        else:
            merged[key] = _checked(written, value, model[key])
    return merged


def _checked(key: str, value: object, model: object) -> object:
    if isinstance(model, int):
        if str(value) != str(FORMAT):
            raise LanguageError("newer_format", key)
    elif isinstance(model, str) and isinstance(value, str) and value.strip():
        _check_slots(key, value, needed=set(), allowed={"call", *SLOT.findall(model)})
    elif isinstance(model, list) and isinstance(value, list) and all(map(_is_phrase, value)):
        fewest = len(model) if key.casefold() == "numbers" else int(key.casefold() not in MAY_BE_EMPTY)
        if not fewest <= len(value) <= max(MOST_PHRASES, 3 * len(model)):
            raise LanguageError("wrong_shape", key)
        needed = set(SLOT.findall(key.casefold()))
        for phrase in value:
            _check_slots(key, phrase, needed, allowed=needed | {"play", "flip", "white"})
            if len(SLOT.findall(phrase)) != len(set(SLOT.findall(phrase))):
                raise LanguageError("wrong_slots", key, phrase)
    else:
        raise LanguageError("wrong_shape", key)
    return value


def _is_phrase(value: object) -> bool:
    return isinstance(value, str) and re.search(r"\w", value) is not None


def _check_slots(key: str, text: str, needed: set[str], allowed: set[str]) -> None:
    stray_brace = set("{}") & set(SLOT.sub("", text))
    if stray_brace or not needed <= set(SLOT.findall(text)) <= allowed:
        raise LanguageError("wrong_slots", key, text)
