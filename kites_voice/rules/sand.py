"""The sand timers.

A running timer is stored as the moment at which it will be empty. Nothing is counted down, so
results cannot depend on how often anyone looks.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from .cards import Colour

BOX_SECONDS: Mapping[Colour, float] = {
    Colour.RED: 30,
    Colour.ORANGE: 45,
    Colour.YELLOW: 60,
    Colour.WHITE: 60,
    Colour.BLUE: 75,
    Colour.PURPLE: 90,
}

# Sums of floats must not turn a flip at the very last instant into a loss.
INSTANT = 1e-6


@dataclass(frozen=True)
class Timer:
    colour: Colour
    length: float
    empty_at: float | None = None
    """None while it lies on its side."""

    def left(self, now: float) -> float | None:
        return None if self.empty_at is None else min(max(self.empty_at - now, 0.0), self.length)

    def left_after_flip(self, now: float) -> float:
        """A flip is not a reset: the sand that has fallen is the sand that is left."""
        return self.length - (self.left(now) or 0.0)


@dataclass(frozen=True)
class Sand:
    timers: tuple[Timer, ...]

    @classmethod
    def lying(cls, lengths: Mapping[Colour, float]) -> "Sand":
        return cls(tuple(Timer(colour, lengths[colour]) for colour in Colour if colour in lengths))

    @property
    def colours(self) -> tuple[Colour, ...]:
        return tuple(timer.colour for timer in self.timers)

    def __getitem__(self, colour: Colour) -> Timer:
        return self.timers[self.colours.index(colour)]

    def with_left(self, colour: Colour, left: float, now: float) -> "Sand":
        return Sand(
            tuple(
                replace(each, empty_at=now + left) if each.colour is colour else each for each in self.timers
            )
        )

    def flipped(self, colours: Iterable[Colour], now: float) -> "Sand":
        sand = self
        for colour in colours:
            sand = sand.with_left(colour, sand[colour].left_after_flip(now), now)
        return sand

    def running(self, now: float) -> dict[Colour, float]:
        """The seconds left on each standing timer, lowest first."""
        standing = sorted((timer for timer in self.timers if timer.empty_at is not None), key=_empty_at)
        return {timer.colour: timer.left(now) or 0.0 for timer in standing}

    def run_out(self, now: float) -> Timer | None:
        """The first timer to have emptied before `now`."""
        first = min(self.timers, key=_empty_at)
        return first if _empty_at(first) < now - INSTANT else None


def _empty_at(timer: Timer) -> float:
    return float("inf") if timer.empty_at is None else timer.empty_at
