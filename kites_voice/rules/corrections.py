"""Putting the count right when a physical table has drifted from it."""

from dataclasses import replace

from .cards import UNSEEN, Colour
from .events import Event, Finale, SandTold, Silence, TurnBegan
from .game import HAND_SIZE, Game, Side
from .turns import Step, begin_turn


def set_sand(game: Game, colour: Colour, share: float, now: float) -> Step:
    left = share * game.sand[colour].length
    return replace(game, sand=game.sand.with_left(colour, left, now)), [SandTold(colour, left)]


def set_pile(game: Game, cards: int) -> Step:
    """Someone counted the pile. While it holds cards, every hand is full."""
    events: list[Event] = [Finale()] if game.pile and not cards else []
    hands = ((UNSEEN,) * HAND_SIZE[game.seats],) * game.seats if cards else game.hands
    return replace(game, pile=(UNSEEN,) * cards, hands=hands, pile_is_guess=False), events


def set_turn(game: Game, seat: int) -> Step:
    if not game.holds(seat):
        game = game.with_card(seat, UNSEEN)
    return begin_turn(game, seat)


def end_unheard_silence(game: Game) -> Step:
    """An airplane is covered after one round, which nobody called."""
    had_pile = bool(game.pile)
    # The last card is never assumed: a win has to be heard.
    for _ in range(min(game.seats, game.cards_left - 1)):
        game = replace(game, pile=game.pile[1:]) if game.pile else game.without_card(game.turn, UNSEEN)
        game, _ = begin_turn(game, game.neighbour(game.turn, Side.LEFT))
    finale: list[Event] = [Finale()] if had_pile and game.is_finale else []
    return replace(game, airplanes=frozenset()), [Silence(on=False), *finale, TurnBegan(game.turn)]
