"""`table`: the cards are physical, so the game counts calls and lets the players put it right."""

from functools import partial

from kites_voice.language import LEVELS, Command, Form, Scope, card_call
from kites_voice.rules import (
    KITE_COLOURS,
    Colour,
    Event,
    EventCard,
    Game,
    Kite,
    Play,
    Step,
    corrections,
    events,
    turns,
)

from .calls import play_called
from .game import GameMode
from .host import Host
from .mode import Heard
from .outputs import Say, Urgency
from .setup import Dealer, Setup
from .switch import Choice

SAME_CALL = 1.5
"""Seconds within which the same call is an echo by an eager table, not another card."""
SAME_CARD = 1.0
"""Seconds within which a second "flip" names the other colour of one card."""


class TableGame(GameMode):
    def __init__(self, host: Host, dealer: Dealer, setup: Setup | None = None) -> None:
        super().__init__(host, dealer, setup)
        self._last_call: tuple[Heard, Game] | None = None

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (*super().scopes, Scope.TABLE)

    def begin(self) -> None:
        super().begin()
        self.prompt()

    def opening(self) -> str:
        return self.host.text("table_opening", names=list(self.setup.names))

    def help(self) -> None:
        self.host.speech(self.host.text("help_table"), "reply")

    def prompt_turn(self) -> None:
        self.narrator.ask(self.host.text("turn", name=self.setup.names[self.game.turn]))

    def would_accept(self, command: Command) -> bool:
        return turns.objection(self.game, play_called(command)) is None

    def may_go_on(self) -> set[Command]:
        return {card_call([colour]) for colour in KITE_COLOURS}

    # Calls

    def handle(self, heard: Heard) -> None:
        if self._repeats_last_call(heard) or self._correct(heard.command, heard.start):
            return
        super().handle(heard)

    def call_card(self, heard: Heard) -> None:
        before, play = self.game, play_called(heard.command)
        if other := self._completes_last_flip(heard):
            self._fix(other, heard.start, undoable=False)
            self._last_call = None
            return
        self.play(play, heard.start)
        if self.game is not before:
            self._last_call = (heard, self.game)

    def _recent_call(self, heard: Heard, within: float) -> Heard | None:
        if self._last_call is None or not heard.spoken:
            return None
        last, game = self._last_call
        return last if game is self.game and last.spoken and heard.start - last.end <= within else None

    def _repeats_last_call(self, heard: Heard) -> bool:
        last = self._recent_call(heard, SAME_CALL)
        return last is not None and last.command == heard.command

    def _completes_last_flip(self, heard: Heard) -> Colour | None:
        last = self._recent_call(heard, SAME_CARD)
        commands = (last.command, heard.command) if last else ()
        singles = [
            each.values[0] for each in commands if each.scope is Scope.FLIPS and each.form is Form.PLAY
        ]
        colours = [each.colours[0] for each in singles if isinstance(each, Kite) and each.is_single]
        return colours[1] if len(colours) == 2 else None

    def narrate(self, event: Event) -> None:
        if isinstance(event, events.Played):
            self._read_back(Colour.WHITE if event.play.for_white else event.play)
            if event.play.card is EventCard.CROSSED_LINES and self.in_play:
                self.cross_lines()
        super().narrate(event)

    def cross_lines(self) -> None:
        self.pausing.pause(self.match.changed_at)
        self.host.say(Say(self.host.text("swap_by_hand"), "prompt", Urgency.NEXT))

    def _read_back(self, called: Play | Colour) -> None:
        self.host.say(Say(self.host.text("choice", choice=called), "reply", Urgency.NEXT))

    # Putting it right

    def _correct(self, command: Command, at: float) -> bool:
        """Returns whether the command was a correction."""
        match command:
            case Command(Form.TURN_IS, (str(name),)):
                self._set_turn(self.setup.names.index(name), at)
            case Command(form) if form not in CORRECTIONS:
                return False
            case _ if not self.ready_for_move(while_paused=True):
                pass
            case Command(_, (Colour() as colour, *_)) if colour not in self.game.sand.colours:
                self.host.refuse("not_allowed", "no_such_timer")
            case Command(Form.FIX, (Colour() as colour,)):
                self._fix(colour, at, undoable=True)
            case Command(Form.SAND_IS, (Colour() as colour, str(level))):
                self.set_sand(colour, LEVELS[level], at)
            case Command(Form.PILE_HAS, (int(cards),)):
                self._set_pile(cards, at)
            case Command(Form.PILE_EMPTY):
                self._set_pile(0, at)
            case Command(Form.WE_WON):
                self.change(lambda game, _: turns.end(game, events.Won()), at, undoable=True)
            case Command(Form.RAN_OUT, (Colour() as colour,)):
                self.host.confirm(self.host.text("confirm_loss", colour=colour), lambda: self._lose(colour))
        return True

    def _fix(self, colour: Colour, at: float, *, undoable: bool) -> None:
        if colour in self.game.sand.colours:
            self._read_back(colour)
            self.change(lambda game, now: turns.flip(game, [colour], now), at, undoable=undoable)
        else:
            self.host.refuse("not_allowed", "no_such_timer")

    def set_sand(self, colour: Colour, share: float, at: float) -> None:
        self.change(lambda game, now: corrections.set_sand(game, colour, share, now), at, undoable=True)
        self.warnings.forget(colour)
        self.host.remark("sand_set", colour=colour, count=round(share * self.game.sand[colour].length))

    def _set_pile(self, cards: int, at: float) -> None:
        announced = bool(self.game.pile) and not cards
        self.change(lambda game, _: corrections.set_pile(game, cards), at, undoable=True)
        if not announced:
            self.host.remark("cards_left", count=self.game.cards_left, pile=cards)

    def _set_turn(self, seat: int, at: float) -> None:
        def set_turn(game: Game, now: float) -> Step:
            game, happened = corrections.set_turn(game, seat)
            return game, happened if game.started else []

        if not self.game.started or self.ready_for_move(while_paused=True):
            self.change(set_turn, at, undoable=self.game.started)
            if not self.match.running:
                self.host.remark("whose_turn", name=self.setup.names[seat])

    def _lose(self, colour: Colour) -> None:
        if self.in_play:
            loss = events.Lost(colour, self.game.cards_left)
            self.change(lambda game, _: turns.end(game, loss), self.host.now, undoable=True)

    # One switch

    def switch_choices(self) -> list[Choice]:
        language, settings = self.host.language, self.host.settings
        colours = [
            Choice(language.name("colours", each), partial(self._first_colour, each))
            for each in self.game.sand.colours
        ]
        # An airplane is on the table, so there are event cards whatever the settings say.
        counts = (settings.storms, settings.lines, settings.airplanes)
        in_deck = [card for card, count in zip(EventCard, counts, strict=True) if count or not any(counts)]
        return colours + [Choice(language.card(card), partial(self._take, Play(card))) for card in in_deck]

    def _first_colour(self, first: Colour) -> None:
        if first is Colour.WHITE:
            self._take(play_called(card_call([first])))
            return
        self.click()
        seconds = [each for each in self.game.sand.colours if each not in (first, Colour.WHITE)]
        labelled = {self.host.text("choice_only", colour=first): Kite.of(first)}
        labelled |= {self.host.text("choice_with", colour=each): Kite.of(first, each) for each in seconds}
        cards = [Choice(label, partial(self._take, Play(kite))) for label, kite in labelled.items()]
        self.switch.offer([*cards, Choice(self.host.text("choice_back"), self.prompt)])

    def _take(self, play: Play) -> None:
        self.play(play, self.host.now)


CORRECTIONS = (Form.FIX, Form.SAND_IS, Form.PILE_HAS, Form.PILE_EMPTY, Form.WE_WON, Form.RAN_OUT)
