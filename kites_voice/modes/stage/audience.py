"""Whoever listens at one station: the table, or one player with an earpiece."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from kites_voice.language import Language, Phrasebook
from kites_voice.language.text import worded
from kites_voice.storage import Settings

from .outputs import Output, Say


@dataclass(frozen=True)
class Guest:
    """A player who comes with a station of their own."""

    name: str
    language: Language
    preferences: Mapping[str, Any] = field(default_factory=dict)
    """Settings in which they differ from the table, such as `speech_rate`."""
    remote: bool = False
    """They cannot hear the table's loudspeaker."""
    room: int = 0
    """Remote guests with the same number sit together."""


@dataclass(frozen=True)
class Confirmation:
    action: Callable[[], None]
    lapses_at: float


class Audience:
    """Its station only ever gets what was put here, which is what keeps a hand private."""

    def __init__(self, language: Language, settings: Settings, guest: Guest | None = None) -> None:
        self.language, self.guest = language, guest
        self.cut_off = False
        """Its guest hears nothing for now."""
        self.confirmation: Confirmation | None = None
        self.speeches = 0
        """How often long speeches were ended. One that began at a lower count is over."""
        self.last_said: list[Say] = []
        self.debrief: list[Say] = []
        self._said_at = -1.0
        self._outputs: list[Output] = []
        self._preferences = dict(guest.preferences) if guest else {}
        self.follow(settings)
        self.seat(())

    def follow(self, settings: Settings) -> None:
        self.settings = replace(settings, **self._preferences) if self._preferences else settings

    def prefer(self, **changes: Any) -> None:
        self._preferences |= changes
        self.follow(self.settings)

    def seat(self, players: tuple[str, ...]) -> None:
        synonyms = self.settings.synonyms.get(self.language.code)
        self.phrasebook = Phrasebook(self.language, players, synonyms, self.settings.call_word)

    @property
    def own_seat(self) -> int | None:
        players = self.phrasebook.players
        return players.index(self.guest.name) if self.guest and self.guest.name in players else None

    def put(self, output: Output) -> None:
        if isinstance(output, Say):
            output = replace(output, text=worded(output.text, self.phrasebook))
        self._outputs.append(output)

    def keep_for_repeat(self, line: Say, now: float) -> None:
        """All the lines of one moment are repeated together."""
        self.last_said = [*(self.last_said if now == self._said_at else []), line]
        self._said_at = now
        if line.kind == "result":
            self.debrief = [each for each in self.last_said if each.kind == "result"]

    @property
    def has_more_to_hear(self) -> bool:
        return any(isinstance(output, Say) for output in self._outputs)

    def take_outputs(self) -> list[Output]:
        outputs, self._outputs = self._outputs, []
        return outputs
