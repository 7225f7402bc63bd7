"""What can be set. It is one flat class, since programs rely on the order of its arguments."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args, get_origin

from kites_voice.rules import BOX_SECONDS, ESTIMATED_DECK, Colour


@dataclass(frozen=True)
class Settings:
    """docs/settings.md explains each of these. An empty text means "not chosen yet"."""

    language: str = ""
    mode: Literal["", "play", "table", "practice", "ladder"] = ""
    players: tuple[str, ...] = ()
    """Every seat, bots last. An empty name gets a default one."""
    bots: int = 0
    bot_skill: Literal["beginner", "expert"] = "expert"
    pace: str = "voice"
    table_pace: str = "classic"
    easy: bool = False
    storms: int = 0
    lines: int = 0
    airplanes: int = 0
    airplane: Literal["closed", "calls"] = "closed"
    timers: Literal["app", "real"] = "app"
    bare: bool | None = None
    call_word: str = ""
    engine: Literal["auto", "vosk", "whisper", "parakeet", "keys"] = "auto"
    model: str = ""
    microphone: str = ""
    microphone_checked: bool = False
    loudspeaker: str = ""
    speech: Literal["", "game voice", "screen reader"] = ""
    display: Literal["bars", "plain"] = "plain"
    voice: str = ""
    speech_rate: int = 220
    voice_volume: float = 1.0
    tone_volume: float = 1.0
    verbosity: Literal["terse", "normal", "coaching"] = "normal"
    warnings: tuple[float, ...] = (12.0, 7.0, 3.0)
    timer_lengths: Mapping[Colour, float] = field(default_factory=lambda: BOX_SECONDS)
    deck: Mapping[str, int] = field(default_factory=lambda: ESTIMATED_DECK)
    synonyms: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    parakeet_offered: bool = False
    assist: Literal["none", "hand", "guided"] = "guided"
    events_met: tuple[str, ...] = ()
    """Who has had which card explained, each like "Anna: storm"."""
    table_talk: Literal["referee", "warnings", "names", "full"] = "full"
    mono: bool = False
    listen: str = "0.0.0.0:8400"
    public_address: str = ""
    certificate: str = ""
    certificate_key: str = ""
    ice_servers: tuple[str, ...] = ()


CHOICES: dict[str, tuple[str, ...]] = {
    each.name: tuple(filter(None, get_args(each.type)))
    for each in fields(Settings)
    if get_origin(each.type) is Literal
}

OF_THE_GAME = (
    *("players", "bots", "bot_skill", "pace", "table_pace", "easy", "storms", "lines", "airplanes"),
    *("airplane", "timers", "bare", "verbosity", "assist", "timer_lengths", "deck"),
)
"""The settings that go with the game. The others are the computer's."""


def game_settings(settings: Settings) -> dict[str, Any]:
    return {name: value for name in OF_THE_GAME if (value := getattr(settings, name)) is not None}
