"""The game that was left unfinished, as one JSON file."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from math import inf
from pathlib import Path
from typing import Any

from kites_voice.base.files import write_whole
from kites_voice.base.text import plain_text
from kites_voice.rules import HAND_SIZE, UNSEEN, Card, Colour, Game, Pace, Play, Sand, Side, Timer, parse_card

from .history import Variant
from .problems import FileProblemError
from .setting_checks import SettingError, checked
from .settings import OF_THE_GAME
from .text_files import read_text

FORMAT = 1
RECENT_TURNS = 100
"""Keeps the file small with any deck."""


@dataclass(frozen=True)
class Unfinished:
    language: str
    settings: Mapping[str, Any]
    names: tuple[str, ...]
    bots: int
    pace: Pace
    variant: Variant
    house_rules: str
    """On the ladder: which level, or which day's deal."""
    deal: Game
    game: Game
    turns: tuple[tuple[Game, Play, float], ...]
    """The game before each, the play, and the sand's time."""
    sand_time: float
    doubt: Mapping[Colour, float]
    was_running: bool


def save_unfinished(path: Path, saved: Unfinished | None) -> None:
    """None takes it away."""
    try:
        if saved is None:
            path.unlink(missing_ok=True)
            return
        entry = {field.name: getattr(saved, field.name) for field in fields(saved)} | {
            "pace": saved.pace.name,
            "variant": asdict(saved.variant),
            "deal": _written(saved.deal),
            "game": _written(saved.game),
            "turns": [
                [_written(game), str(play.card), play.for_white, at]
                for game, play, at in saved.turns[-RECENT_TURNS:]
            ],
            "doubt": {colour: None if doubt == inf else doubt for colour, doubt in saved.doubt.items()},
        }
        write_whole(path, json.dumps({"format": FORMAT, **entry}))
    except OSError:
        raise FileProblemError(path, "cannot_write") from None


def read_unfinished(path: Path) -> Unfinished | None:
    try:
        entry = json.loads(read_text(path))
        if entry["format"] != FORMAT:
            raise FileProblemError(path, "newer_format")
        saved = Unfinished(
            str(checked("language", entry["language"])),
            {
                name: checked(name, entry["settings"][name])
                for name in OF_THE_GAME
                if name in entry["settings"]
            },
            tuple(map(plain_text, entry["names"])),
            int(entry["bots"]),
            Pace.parse(entry["pace"]),
            Variant(**entry["variant"]),
            str(entry["house_rules"]),
            _game(entry["deal"]),
            _game(entry["game"]),
            tuple(
                (_game(game), Play(_card(card), bool(white)), float(at))
                for game, card, white, at in entry["turns"]
            ),
            float(entry["sand_time"]),
            {
                Colour(colour): inf if doubt is None else float(doubt)
                for colour, doubt in entry["doubt"].items()
            },
            bool(entry["was_running"]),
        )
        if len(saved.names) != saved.game.seats or not saved.game.holds(saved.game.to_act):
            raise ValueError
    except FileProblemError as error:
        if error.cause == "file_missing":
            return None
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, SettingError):
        raise FileProblemError(path, "unfinished_damaged") from None
    return saved


def _written(game: Game) -> dict[str, object]:
    return {
        "sand": {timer.colour: [timer.length, timer.empty_at] for timer in game.sand.timers},
        "hands": [list(map(str, hand)) for hand in game.hands],
        "secret": [list(map(str, hand)) for hand in game.unknown],
        "pile": list(map(str, game.pile)),
        "turn": game.turn,
        "airplanes": sorted(game.airplanes),
        "owed": game.owed,
        **{name: getattr(game, name) for name in ("started", "keeps_secrets", "box_timers", "pile_is_guess")},
    }


def _game(entry: Mapping[str, Any]) -> Game:
    seats = range(len(entry["hands"]))
    if len(seats) not in HAND_SIZE or len(entry["secret"]) != len(seats):
        raise ValueError
    timers = (
        Timer(Colour(colour), float(length), None if empty_at is None else float(empty_at))
        for colour, (length, empty_at) in entry["sand"].items()
    )
    return Game(
        Sand(tuple(timers)),
        tuple(tuple(map(_card, hand)) for hand in entry["hands"]),
        tuple(tuple(map(_card, hand)) for hand in entry["secret"]),
        tuple(map(_card, entry["pile"])),
        seats[entry["turn"]],
        airplanes=frozenset(seats[seat] for seat in entry["airplanes"]),
        owed=tuple((seats[seat], Side(side)) for seat, side in entry["owed"]),
        started=bool(entry["started"]),
        keeps_secrets=bool(entry["keeps_secrets"]),
        box_timers=bool(entry["box_timers"]),
        pile_is_guess=bool(entry["pile_is_guess"]),
    )


def _card(name: str) -> Card:
    return parse_card(name) if name else UNSEEN
