"""What is wrong with a file, as data that a language can turn into one sentence."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class FileProblemError(Exception):
    """`cause` is the key of a sentence, and `details` fill its slots."""

    def __init__(self, path: Path, cause: str, line: int | None = None, **details: object) -> None:
        super().__init__(path, cause, line, details)
        self.path, self.cause, self.line, self.details = path, cause, line, details


def closest(word: str, known: Iterable[str]) -> str:
    """What a misspelt word probably meant, or "" if nothing is near."""
    return "".join(difflib.get_close_matches(word.casefold()[:100], list(known), n=1))
