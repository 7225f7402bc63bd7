"""A family that missed a call puts it right in a few words."""

from kites_voice.language import LEVELS, Command, Form
from kites_voice.rules import Colour, Game, Step, corrections, events, turns

from .game import GameMode

CORRECTIONS = (
    Form.FIX,
    Form.SAND_IS,
    Form.PILE_HAS,
    Form.PILE_EMPTY,
    Form.TURN_IS,
    Form.WE_WON,
    Form.RAN_OUT,
)


def correct(mode: GameMode, command: Command, at: float) -> None:
    host = mode.host
    chooses_who_begins = command.form is Form.TURN_IS and not mode.game.started
    if not (chooses_who_begins or mode.ready_for_move(while_paused=True)):
        return
    match command:
        case Command(Form.TURN_IS, (str(name),)):
            _set_turn(mode, mode.setup.names.index(name), at)
        case Command(_, (Colour() as colour, *_)) if colour not in mode.game.sand.colours:
            host.refuse("not_allowed", "no_such_timer")
        case Command(Form.FIX, (Colour() as colour,)):
            host.remark("choice", choice=colour)
            mode.change(lambda game, now: turns.flip(game, [colour], now), at, undoable=True)
        case Command(Form.SAND_IS, (Colour() as colour, str(level))):
            mode.change(
                lambda game, now: corrections.set_sand(game, colour, LEVELS[level], now), at, undoable=True
            )
        case Command(Form.PILE_HAS, (int(cards),)):
            _set_pile(mode, cards, at)
        case Command(Form.PILE_EMPTY):
            _set_pile(mode, 0, at)
        case Command(Form.WE_WON):
            mode.change(lambda game, _: turns.end(game, events.Won()), at, undoable=True)
        case Command(Form.RAN_OUT, (Colour() as colour,)):
            host.confirm(host.text("confirm_loss", colour=colour), lambda: _lose(mode, colour))


def _set_pile(mode: GameMode, cards: int, at: float) -> None:
    finale_will_be_told = bool(mode.game.pile) and not cards
    mode.change(lambda game, _: corrections.set_pile(game, cards), at, undoable=True)
    if not finale_will_be_told:
        mode.host.remark("cards_left", count=mode.game.cards_left, pile=cards)


def _set_turn(mode: GameMode, seat: int, at: float) -> None:
    def set_turn(game: Game, now: float) -> Step:
        game, happened = corrections.set_turn(game, seat)
        return game, happened if game.started else []

    mode.change(set_turn, at, undoable=mode.game.started)
    if not mode.match.running:
        mode.host.remark("whose_turn", name=mode.setup.names[seat])


def _lose(mode: GameMode, colour: Colour) -> None:
    if mode.in_play:
        loss = events.Lost(colour, mode.game.cards_left)
        mode.change(lambda game, _: turns.end(game, loss), mode.host.now, undoable=True)
