"""`table`: the cards are physical, so the game counts calls and lets the players put it right."""

from kites_voice.language import WEIGHED, Command, Press, Scope, card_call
from kites_voice.rules import (
    KITE_COLOURS,
    UNSEEN,
    Colour,
    Event,
    EventCard,
    Game,
    Play,
    Side,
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
from .table_corrections import CORRECTIONS, correct
from .table_switch import first_choices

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

    def reminder(self) -> str:
        lowest = next((each for each in self.match.left(self.host.now) if each in KITE_COLOURS), Colour.RED)
        words = self.host.phrasebook.wording(card_call([lowest]))
        return self.host.text("waiting_card", name=self.setup.names[self.game.turn], words=words)

    def weigh(self, heard: Heard) -> Heard | None:
        if heard.command.scope in WEIGHED:
            self._play_waiting_half()
        return super().weigh(heard)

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
        if heard.command.form in CORRECTIONS:
            correct(self, heard.command, heard.start)
        else:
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
        elif isinstance(event, events.SandTold):
            self.host.remark("sand_set", colour=event.colour, count=round(event.left))
        super().narrate(event)

    def cross_lines(self) -> None:
        self.pausing.pause(self.match.changed_at)
        self.host.say(Say(self.host.text("swap_by_hand"), "prompt", Urgency.NEXT))

    def _read_back(self, called: Play | Colour) -> None:
        # Under an airplane the bare colours would sound like the switch's next step.
        key = "played" if self.microphone_closed and called != Play(EventCard.AIRPLANE) else "choice"
        self.host.say(Say(self.host.text(key, choice=called), "reply", Urgency.NEXT))

    def switch_choices(self) -> list[Choice]:
        return first_choices(self)
