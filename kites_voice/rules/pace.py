"""How fast the sand falls, and the clock that it falls by."""

from dataclasses import dataclass, replace

NAMED_PACES = {"classic": 1.0, "voice": 2.0, "relaxed": 3.0, "untimed": 1.0}
STRETCH_LIMITS = (0.1, 100.0)

BOX_TURN = 2.0
"""Seconds that a sighted player takes for a turn. An untimed card costs this much sand."""


@dataclass(frozen=True)
class Pace:
    name: str
    stretch: float
    """How many times longer the sand lasts than in the box."""

    @classmethod
    def parse(cls, text: str) -> "Pace":
        """Read "voice", "1.5" or "1,5". Raises ValueError for anything else."""
        name = text.strip().casefold()
        if name in NAMED_PACES:
            return cls(name, NAMED_PACES[name])
        stretch = float(name.replace(",", "."))
        if not STRETCH_LIMITS[0] <= stretch <= STRETCH_LIMITS[1]:
            raise ValueError(text)
        return cls(f"{stretch:g}", stretch)

    @property
    def untimed(self) -> bool:
        return self.name == "untimed"


@dataclass(frozen=True)
class SandClock:
    """Turns the time on the wall into seconds of falling sand, which is all that the rules see."""

    fallen: float = 0.0
    running_since: float | None = None

    def read(self, wall: float) -> float:
        if self.running_since is None:
            return self.fallen
        return self.fallen + max(wall - self.running_since, 0.0)

    def stopped(self, wall: float) -> "SandClock":
        return SandClock(self.read(wall))

    def running(self, wall: float) -> "SandClock":
        return SandClock(self.read(wall), wall)

    def after_untimed_card(self) -> "SandClock":
        return replace(self, fallen=self.fallen + BOX_TURN)
