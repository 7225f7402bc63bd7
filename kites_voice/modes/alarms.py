"""Low sand: a spoken warning as each level is entered, and tones for as long as it lasts."""

from kites_voice.rules import Colour

from .host import Host
from .match import Match
from .outputs import Say, Urgency

LAST_LEVEL = 3


class Alarms:
    def __init__(self, host: Host, match: Match) -> None:
        self._host, self._match = host, match
        self.levels: dict[Colour, int] = {}
        self._warnings: dict[Colour, object] = {}

    def forget(self, colour: Colour) -> None:
        """Its sand was changed, so what was true of it no longer is."""
        self.levels.pop(colour, None)
        self._warnings.pop(colour, None)

    def update(self) -> list[Colour]:
        """Returns the timers that have just become low."""
        if not self._match.game.is_under_way or self._match.paused:
            return []
        newly_low = []
        left = self._match.left(self._host.now)
        for colour in self._match.game.sand.colours:
            if colour not in left:
                self.forget(colour)
        for colour, seconds in left.items():
            level, before = self._level(colour, seconds), self.levels.get(colour, 0)
            self.levels[colour] = level
            if level > before:
                self._warn(colour, level, seconds)
                newly_low += [colour] * (not before)
        return newly_low

    def sounding(self) -> list[tuple[Colour, int]]:
        """Untimed sand hurries nobody, so its tones come only with the warning."""
        if not self._match.running or self._match.pace.untimed:
            return []
        left_when_heard = self._match.left(self._host.now + self._host.seconds_queued)
        levels = [(colour, self._level(colour, seconds)) for colour, seconds in left_when_heard.items()]
        return [(colour, level) for colour, level in levels if level]

    def _level(self, colour: Colour, seconds: float) -> int:
        at_worst = seconds - self._match.doubt.get(colour, 0)
        return sum(
            at_worst <= limit * self._match.pace.stretch + 1e-6 for limit in self._host.settings.warnings
        )

    def _warn(self, colour: Colour, level: int, seconds: float) -> None:
        match = self._match
        mine = self._warnings[colour] = object()
        self._host.log("low", timer=str(colour), level=level, left=seconds)
        self._host.emit(
            Say(
                self._host.text(f"low_{level}", colour=colour),
                "warning",
                Urgency.CUT_IN if level == LAST_LEVEL else Urgency.NEXT,
                lambda: self._warnings.get(colour) is mine and match.game.is_under_way and not match.paused,
                sound=f"{colour}:{level}" if match.pace.untimed else None,
            )
        )
