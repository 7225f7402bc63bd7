"""What the loop offers to those who look or read."""

from dataclasses import dataclass
from typing import Literal, Protocol

CaptionKind = Literal["prompt", "reply", "result", "warning", "chatter", "heard", "problem"]


@dataclass(frozen=True)
class Bar:
    """One sand timer. All text is in the players' language."""

    colour: str
    """The English name, which picks the ink."""
    name: str
    fill: float
    """The share of the sand that is still to fall, from 0 to 1."""
    reading: str
    """The seconds left, or why there are none to show."""
    level: int
    """0, or the warning level from 1 to 3."""


@dataclass(frozen=True)
class Picture:
    title: str
    bars: tuple[Bar, ...]
    status: tuple[str, ...]
    """At most two lines: whose turn it is, their cards, the pile."""
    keys: str
    """A one-line reminder of the main keys."""


class Screen(Protocol):
    def show(self, picture: Picture) -> None:
        """Called many times a second, so a screen must skip what has not changed."""

    def caption(self, kind: CaptionKind, text: str, *, voiced: bool) -> None:
        """Something was said or heard. `voiced` is whether the game's own voice is saying it."""
