"""`table`: the cards are physical, so the game counts calls and lets the players put it right."""

from functools import partial

from kites_voice.language import LEVELS, Command, Form, Press, Scope, card_call
from kites_voice.rules import (
    KITE_COLOURS,
    UNSEEN,
    Colour,
    Event,
    EventCard,
    Game,
    Kite,
    Play,
    Side,
    Step,
    corrections,
    events,
    turns,
)

from .calls import play_called
from .game import GameMode
from .host import Host
from .mode import Beat, Heard
from .outputs import Say, Urgency
from .setup import Dealer, Setup
from .switch import Choice
from .table_calls import TableCalls, flipped_colour

CORRECTIONS = (Form.FIX, Form.SAND_IS, Form.PILE_HAS, Form.PILE_EMPTY, Form.WE_WON, Form.RAN_OUT)
LAST_CARD_GRACE = 6.0
"""Seconds to wait for one more call when the number of cards was only an estimate."""


class TableGame(GameMode):
    def __init__(self, host: Host, dealer: Dealer, setup: Setup | None = None) -> None:
        super().__init__(host, dealer, setup)
        self._calls = TableCalls()
        self._counted_out: Game | None = None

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

    @property
    def at_rest(self) -> bool:
        return super().at_rest and self._calls.half is None and self._counted_out is not self.game

    def tick(self, beat: Beat) -> None:
        now = self.host.now
        ran_out = self.game.sand.run_out(self.match.sand_time(now)) is not None and not self.game.box_timers
        if ran_out or self._calls.is_due(now, beat.utterance_since):
            self._play_waiting_half()
        if self._counted_out is self.game and (ran_out or now > self.match.changed_at + LAST_CARD_GRACE):
            self.change(lambda game, _: turns.end(game, events.Won()), now)
        super().tick(beat)

    def press(self, key: Press, at: float) -> None:
        self._play_waiting_half()
        super().press(key, at)

    def interrupt(self, since: float) -> None:
        self._play_waiting_half()
        super().interrupt(since)

    # Calls

    def handle(self, heard: Heard) -> None:
        if self._calls.is_echo(heard):
            return
        pair = self._calls.pair_with(heard)
        if pair and self.would_accept(pair.command):
            self._calls.half = pair
            self.host.remark("choice", choice=self.host.text("choice_with", colour=flipped_colour(heard)))
            self._play_waiting_half()
            return
        self._play_waiting_half()
        before = self.game
        if not self._correct(heard.command, heard.start):
            super().handle(heard)
        if self.game is before and self._calls.half is None:
            self._calls.forget()

    def call_card(self, heard: Heard) -> None:
        if (colour := flipped_colour(heard)) and self.would_accept(heard.command):
            self._calls.half = heard
            self.foresee(heard.command)
            self._read_back(colour)
        else:
            self.play(play_called(heard.command), heard.start)

    def _play_waiting_half(self) -> None:
        if half := self._calls.half:
            self.play(play_called(half.command), half.start)
            self._calls.half = None

    def play(self, play: Play, began: float, *, by_person: bool = True) -> None:
        if not (self.game.pile_is_guess and self.game.cards_left == 1):
            super().play(play, began)
            return
        # There may be more cards than we think, so the next player is given the benefit of the doubt.
        before, following = self.game, self.game.neighbour(self.game.turn, Side.LEFT)
        self.change(
            lambda game, now: turns.play(game.with_card(following, UNSEEN), play, now), began, undoable=True
        )
        if self.game is not before and self.in_play:
            self._counted_out = self.game
            self.narrator.withdraw_prompt()
            self.host.remark("last_by_my_count")

    def narrate(self, event: Event) -> None:
        if isinstance(event, events.Played):
            if self._calls.half is None:
                self._read_back(Colour.WHITE if event.play.for_white else event.play)
            if event.play.card is EventCard.CROSSED_LINES and self.in_play:
                self.cross_lines()
        super().narrate(event)

    def cross_lines(self) -> None:
        self.pausing.pause(self.match.changed_at)
        self.host.say(Say(self.host.text("swap_by_hand"), "prompt", Urgency.NEXT))

    def _read_back(self, called: Play | Colour) -> None:
        # Under an airplane the bare colours would sound like the switch's next step.
        key = "played" if self.microphone_closed and called != Play(EventCard.AIRPLANE) else "choice"
        self.host.say(Say(self.host.text(key, choice=called), "reply", Urgency.NEXT))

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
                self._fix(colour, at)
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

    def _fix(self, colour: Colour, at: float) -> None:
        self._read_back(colour)
        self.change(lambda game, now: turns.flip(game, [colour], now), at, undoable=True)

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
