"""Templates in hassil's syntax, as the small parts that a grammar is made of."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations

import hassil
from hassil.parser import ParseError

SPACE = " "
MOST_PERMUTED = 4


@dataclass(frozen=True, eq=False)
class Row:
    parts: tuple["Part", ...]


@dataclass(frozen=True, eq=False)
class Either:
    parts: tuple["Part", ...]


@dataclass(frozen=True)
class Rule:
    name: str


@dataclass(frozen=True)
class Slot:
    names: str
    """The list that the words come from."""
    fills: str


Part = str | Row | Either | Rule | Slot
"""Text is a space or has none in it. Texts with no space between them are one word."""


def tidy(text: str) -> str:
    """Lower-case words with single spaces and no punctuation but apostrophes."""
    return _plain(text).strip()


def literal(phrase: str) -> str:
    """The template for a plain phrase, in which only braces are special."""
    pieces = re.split(r"(\{\w+\})", phrase)
    return "".join(piece if index % 2 else _plain(piece) for index, piece in enumerate(pieces))


@cache
def parse_template(template: str) -> Part:
    """Raises ValueError if the brackets are wrong."""
    try:
        return _part(hassil.parse_sentence(template).expression) if template.strip() else SPACE
    except (ParseError, AssertionError, RecursionError):
        raise ValueError(template) from None


def references(part: Part) -> Iterator[Rule | Slot]:
    if isinstance(part, Row | Either):
        for each in part.parts:
            yield from references(each)
    elif not isinstance(part, str):
        yield part


@lru_cache(4096)
def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    return re.sub(r"[^\w']+", SPACE, text)


@cache
def _shared(kind: type[Row] | type[Either], parts: tuple[Part, ...]) -> Part:
    """Equal parts are one object, so that wordings which end alike lead to the same state."""
    return parts[0] if len(parts) == 1 else kind(parts)


def _part(expression: hassil.Expression) -> Part:
    match expression:
        case hassil.TextChunk(text=text) if not set(text) & set(")]}>"):
            return _shared(Row, tuple(re.findall(r" |[^ ]+", _plain(text))))
        case hassil.RuleReference(rule_name=name):
            return Rule(name.casefold())
        case hassil.ListReference(list_name=names):
            return Slot(names, expression.slot_name)
        case hassil.Alternative(items=items):
            return _shared(Either, tuple(map(_part, items)))
        case hassil.Sequence(items=items):
            return _shared(Row, tuple(map(_part, items)))
        case hassil.Permutation(items=items) if len(items) <= MOST_PERMUTED:
            return _shared(Either, tuple(_shared(Row, order) for order in permutations(map(_part, items))))
    raise ParseError
