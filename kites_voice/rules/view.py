"""What a listener at the table can know. Bots and hints get this, never the game itself."""

from dataclasses import dataclass

from .events import Play
from .game import Game, Hand
from .sand import Sand
from .turns import legal_plays


@dataclass(frozen=True)
class View:
    seat: int
    now: float
    sand: Sand
    hands: tuple[Hand, ...]
    """Only the cards that are known."""
    hand_sizes: tuple[int, ...]
    pile_size: int
    plays: tuple[Play, ...]

    @classmethod
    def of(cls, game: Game, now: float) -> "View":
        """The view of the seat whose answer is due."""
        sizes = tuple(game.holds(seat) for seat in range(game.seats))
        return cls(game.to_act, now, game.sand, game.hands, sizes, len(game.pile), tuple(legal_plays(game)))
