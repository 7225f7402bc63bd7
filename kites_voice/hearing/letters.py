"""Words as the speller writes them."""

import re
import unicodedata
from functools import lru_cache

ALPHABET = "_abcdefghijklmnopqrstuvwxyz "
BLANK, SPACE = 0, len(ALPHABET) - 1


@lru_cache(4096)  # A judge compares what it wrote with every phrase.
def letters(text: str) -> str:
    """What is left of a text when spelling habits are set aside: "Speel, rood!" gives "spelrod"."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())
    return re.sub(r"(.)\1+", r"\1", plain)


def words_of(text: str) -> list[str]:
    return re.findall(r"[\w']+", text)


def labels(text: str) -> list[int]:
    spelt = " ".join(filter(None, map(letters, text.split())))
    return [ALPHABET.index(letter) for letter in spelt if letter in ALPHABET]


def can_spell(text: str) -> bool:
    return bool(letters(text)) and set(letters(text)) <= set(ALPHABET)
