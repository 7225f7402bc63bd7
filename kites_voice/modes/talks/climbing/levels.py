"""The levels of levels.toml, and the game that each one is."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from kites_voice.language.text import Writer
from kites_voice.modes.game.setup import Setup, dealt_game, people
from kites_voice.modes.stage.host import Host
from kites_voice.rules import BOX_SECONDS, ESTIMATED_DECK, NAMED_PACES, Colour, Sand, fits, parse_card
from kites_voice.storage import Settings, checked

LADDER = "ladder"


@dataclass(frozen=True)
class Level:
    number: int
    name: str
    adds: tuple[str, ...]
    """Which of the rest differ from the level before."""
    timers: list[Colour]
    pace: float
    coached: bool
    assist: str
    storms: int
    lines: int
    airplanes: int

    @property
    def activity(self) -> str:
        return f"level {self.name}"

    @property
    def is_lesson(self) -> bool:
        return self.name == "lesson"

    def title(self, text: Writer) -> str:
        return text.part(f"level_{self._words}", seconds=self._red_seconds)

    def explanation(self, text: Writer) -> str:
        return text(f"level_{self._words}_new", seconds=self._red_seconds)

    @property
    def _words(self) -> str:
        return self.name.rstrip("_0123456789")

    @property
    def _red_seconds(self) -> int:
        return round(BOX_SECONDS[Colour.RED] * self.pace)


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("levels.toml").read_text(encoding="utf-8"))


@cache
def levels() -> tuple[Level, ...]:
    rules, found = _data()["start"], []
    for number, (name, change) in enumerate(_data()["levels"].items(), 1):
        rules = rules | change
        found.append(
            Level(number, name, tuple(change), **rules | {"timers": [*map(Colour, rules["timers"])]})
        )
    return tuple(found)


def level_of(activity: str) -> Level | None:
    retired = {f"level {old}": f"level {new}" for old, new in _data()["retired"].items()}
    return next((level for level in levels() if level.activity == retired.get(activity, activity)), None)


def climbers(settings: Settings) -> tuple[str, ...]:
    return people(settings) or ("",)


def box_settings(settings: Settings, **changes: Any) -> Settings:
    """The box's cards and timers, whatever the group's own are. One player alone always has a bot."""
    names = climbers(settings)
    bots = int(len(names) == 1)
    box = replace(settings, easy=False, timer_lengths=BOX_SECONDS, deck=ESTIMATED_DECK, bot_skill="expert")
    seats = {"players": (*names, *[""] * bots), "bots": bots}
    return replace(box, **seats, **{name: checked(name, value) for name, value in changes.items()})  # type: ignore[arg-type]


def deal_level(host: Host, level: Level) -> Setup:
    named = {stretch: name for name, stretch in NAMED_PACES.items() if name != "untimed"}
    settings = box_settings(
        host.settings,
        pace=named.get(level.pace, level.pace),
        storms=level.storms,
        lines=level.lines,
        airplanes=level.airplanes,
        deck={name: count for name, count in ESTIMATED_DECK.items() if fits(parse_card(name), level.timers)},
    )
    setup = dealt_game(host, LADDER, settings, draw_first=False)
    sand = Sand(tuple(timer for timer in setup.game.sand.timers if timer.colour in level.timers))
    return as_level(replace(setup, game=replace(setup.game, sand=sand)), level)


def as_level(setup: Setup, level: Level) -> Setup:
    hints = level.assist != "none"
    return replace(setup, activity=level.activity, coached=level.coached, assist=level.assist, hints=hints)
