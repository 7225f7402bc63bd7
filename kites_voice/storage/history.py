"""Past results, one JSON object a line. Lines are only ever added, so a kill can tear just the newest."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from .problems import FileProblemError

FORMAT = 1


@dataclass(frozen=True)
class Variant:
    """Results are compared only within one of these."""

    mode: str
    pace: str
    easy: bool
    event_cards: int


@dataclass(frozen=True)
class Result:
    game: str
    """Names the game. One that goes on after an undone loss ends twice, and the later result stands."""
    date: str
    mode: str
    pace: str
    easy: bool
    event_cards: int
    seats: int
    cards_left: int
    seconds: float

    @property
    def variant(self) -> Variant:
        return Variant(self.mode, self.pace, self.easy, self.event_cards)


def read_history(path: Path) -> list[Result]:
    results = {}
    try:
        with path.open("rb") as file:
            for line in file:
                if result := _parse(line):
                    results[result.game] = result
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError:
        raise FileProblemError(path, "file_unreadable") from None
    return list(results.values())


def _parse(line: bytes) -> Result | None:
    """A torn or foreign line stays in the file, and is passed over."""
    try:
        entry = json.loads(line)
        values = {field.name: entry[field.name] for field in fields(Result)}
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    kinds = {field.name: (int, float) if field.type is float else (field.type,) for field in fields(Result)}
    return Result(**values) if all(type(values[name]) in kinds[name] for name in values) else None


def add_result(path: Path, result: Result) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + json.dumps({"format": FORMAT, **asdict(result)}).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        raise FileProblemError(path, "cannot_write") from None


def bests(results: Iterable[Result]) -> dict[Variant, Result]:
    """The fewest cards left for each variant; among equals, the quickest."""
    ranked = sorted(results, key=lambda result: (result.cards_left, result.seconds), reverse=True)
    return {result.variant: result for result in ranked}
