"""Crossed lines with dealt cards: each seat answers once, and cards move as they are named."""

from functools import partial

from kites_voice.bots import card_to_give
from kites_voice.language import Command, Form
from kites_voice.rules import Event, Game, Kite, Side, Step, events, turns

from .game import GameMode
from .mode import Heard
from .outputs import Say
from .switch import Choice

Gifts = dict[Side, Kite | None]
"""For each side, the card to give, or None to let the game choose."""


class Swaps:
    def __init__(self, mode: GameMode) -> None:
        self._mode, self._host = mode, mode.host
        self._explained = False
        self._received: set[tuple[int, Kite]] = set()
        self._tell_gifts = False

    def prompt(self) -> str:
        game, sides = self._mode.game, self._sides_owed()
        key = "swap_both" if len(sides) > 1 else f"swap_{sides[0]}"
        return self._host.text(key, name=self._mode.setup.names[game.to_act], cards=game.kites(game.to_act))

    def example(self) -> Command:
        form = Form.GIVE_LEFT if self._sides_owed()[0] is Side.LEFT else Form.GIVE_RIGHT
        return Command(form, (self._spare_card(self._mode.game),))

    def answer(self, heard: Heard) -> None:
        kites = [value for value in heard.command.values if isinstance(value, Kite)]
        sides = [Side.RIGHT] if heard.command.form is Form.GIVE_RIGHT else list(Side)
        if kites:
            self._give(dict(zip(sides, kites, strict=False)), heard.start)
        else:
            self.let_game_choose(heard.start)

    def give_next(self, card: Kite, began: float) -> None:
        """By key or switch, cards are given one at a time: left first."""
        self._give({self._sides_owed()[0]: card}, began)

    def let_game_choose(self, began: float) -> None:
        self._give(dict.fromkeys(self._sides_owed()), began)

    def choices(self) -> list[Choice]:
        game, text, now = self._mode.game, self._host.text, self._host.now
        key = f"choice_{self._sides_owed()[0]}"
        kites = dict.fromkeys(game.kites(game.to_act))
        cards = [Choice(text(key, card=kite), partial(self.give_next, kite, now)) for kite in kites]
        return [Choice(text("choice_you_choose"), partial(self.let_game_choose, now)), *cards]

    def narrate(self, event: Event) -> None:
        host, setup = self._host, self._mode.setup
        match event:
            case events.SwapDue() if setup.people and not (self._explained or self._mode.microphone_closed):
                self._explained = True
                host.speech(host.text("swap_how"))
            case events.Played():
                self._received.clear()
            case events.Gave(seat, to, card):
                self._received.add((to, card))
                if not (self._tell_gifts and {seat, to} & set(setup.people)):
                    return
                host.say(
                    Say(host.text("gave", name=setup.names[seat], to=setup.names[to], card=card), "reply")
                )

    def _spare_card(self, game: Game) -> Kite:
        """Handing back what was just received would be no swap at all."""
        kites = game.kites(game.to_act)
        return card_to_give([kite for kite in kites if (game.to_act, kite) not in self._received] or kites)

    def _sides_owed(self) -> list[Side]:
        game = self._mode.game
        return [side for seat, side in game.owed if seat == game.to_act]

    def _give(self, gifts: Gifts, began: float) -> None:
        """Both cards move or neither does."""
        giver = self._mode.game.to_act
        held = self._mode.game.kites(giver)

        def give(game: Game, now: float) -> Step:
            happened: list[Event] = []
            for side, card in gifts.items():
                if game.to_act == giver:
                    game, more = turns.give(game, side, card or self._spare_card(game))
                    happened += more
            return game, happened

        named = [card for card in gifts.values() if card]
        missing = next((card for card in named if named.count(card) > held.count(card)), None)
        # Everyone has heard a card that was named aloud.
        self._tell_gifts = not named or self._mode.game.is_silent
        self._mode.change(give, began, undoable=not self._mode.setup.is_bot(giver), card=missing)
