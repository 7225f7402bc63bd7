"""`play`: the game deals, reads out the cards and moves for the bots."""

from functools import partial
from math import inf

from kites_voice.bots import advise, choices, should_wait
from kites_voice.language import SWAP_CALLS, Command, Form, Press, Scope
from kites_voice.rules import (
    Card,
    Colour,
    Event,
    EventCard,
    Game,
    Kite,
    Play,
    View,
    events,
    turns,
)

from .calls import call_for, play_called
from .game import GameMode
from .host import Host
from .mode import Beat, Heard
from .outputs import Say, Urgency
from .setup import Dealer, Setup
from .swaps import Swaps
from .switch import Choice
from .teammates import Teammates


class DealtGame(GameMode):
    def __init__(self, host: Host, dealer: Dealer, setup: Setup | None = None) -> None:
        super().__init__(host, dealer, setup)
        self._teammates = Teammates(host, self.match, self.setup)
        self._offered: list[Play] = []
        self._drawn: dict[int, Card] = {}
        self._asked_which: Game | None = None
        self._prompt_again_at = inf
        self._swaps = Swaps(self)

    @property
    def scopes(self) -> tuple[Scope, ...]:
        if self.swapping:
            paused = [Scope.BREAK] * self.match.paused
            return (Scope.SWAP, Scope.CALLS, Scope.GAME, Scope.PAUSED, *paused, Scope.DEALT)
        return (*super().scopes, Scope.DEALT)

    @property
    def takes_bare_colours(self) -> bool:
        return super().takes_bare_colours or self._asked_which is self.game

    @property
    def waits_for_call(self) -> bool:
        return super().waits_for_call and self._prompt_again_at == inf

    @property
    def at_rest(self) -> bool:
        return super().at_rest and not self._teammates.on_turn

    def begin(self) -> None:
        super().begin()
        if not self.setup.people:
            self.start(self.host.now)
            return
        if self.questions.hands_are_open:
            self._read_hands()
        self.prompt()

    def _read_hands(self) -> None:
        for seat in self.setup.people:
            self.host.speech(self.questions.hand(seat))

    def opening(self) -> str:
        return self.host.text("seats", names=list(self.setup.names))

    def help(self) -> None:
        self.host.speech(self.host.text("help_swap" if self.swapping else "help_play"), "reply")

    def tick(self, beat: Beat) -> None:
        if (due := self._teammates.due(beat)) is not None:
            if self.swapping:
                self._swaps.let_game_choose(due)
            elif play := self._teammates.choose(due):
                self.play(play, due, by_person=False)
        if self.match.running and self.host.now >= self._prompt_again_at:
            self.prompt_turn(told_to_wait=True)
        super().tick(beat)

    def went_low(self, colour: Colour) -> None:
        self._teammates.offer_help(colour)

    # A person's move

    def handle(self, heard: Heard) -> None:
        match heard.command:
            case Command(form) if form in SWAP_CALLS and self.swapping:
                if self.ready_for_move() and self._is_persons_turn():
                    self._swaps.answer(heard)
            case Command(Form.NUMBER, (int(number),)) if (
                1 <= number <= len(self._offered) and not self.swapping
            ):
                if self.ready_for_move() and self._is_persons_turn():
                    self.play(self._offered[number - 1], heard.start)
            case _:
                super().handle(heard)

    def press(self, key: Press, at: float) -> None:
        plays = turns.legal_plays(self.game)
        forced = plays and isinstance(plays[0].card, EventCard) and not self._teammates.on_turn
        if key is Press.ENTER and forced and not self.match.paused:
            self.play(plays[0], at)
        else:
            super().press(key, at)

    def call_card(self, heard: Heard) -> None:
        if not self._is_persons_turn():
            return
        play = self._play_meant(heard.command)
        if self.swapping and not heard.spoken and play and isinstance(play.card, Kite):
            self._swaps.give_next(play.card, heard.start)
        elif play:
            if heard.replaces:
                self.host.remark("played", choice=play)
            self.play(play, heard.start)
        else:
            self._asked_which = self.game
            singles = [self.host.language.play(each) for each in self._plays_for_white()]
            self.host.refuse("ambiguous", "which_for_white", cards=self.host.language.either(singles))

    def would_accept(self, command: Command) -> bool:
        return not self._teammates.on_turn and self._play_meant(command) in turns.legal_plays(self.game)

    def may_go_on(self) -> set[Command]:
        pairs = [kite for kite in self.game.kites(self.game.turn) if not kite.is_single]
        starts = {Kite.of(colour) for kite in pairs for colour in kite.colours}
        starts |= {play.card for play in self._offered if play.for_white and isinstance(play.card, Kite)}
        return {Command(Form.PLAY, (single,)) for single in starts}

    def _is_persons_turn(self) -> bool:
        if self._teammates.on_turn:
            self.host.refuse("not_allowed", "whose_turn", name=self.setup.names[self.game.to_act])
        return not self._teammates.on_turn

    def _plays_for_white(self) -> list[Play]:
        return [play for play in turns.legal_plays(self.game) if play.for_white]

    def _play_meant(self, command: Command) -> Play | None:
        """None if "play white" could mean several singles."""
        play, singles = play_called(command), self._plays_for_white()
        if command.form is Form.WHITE and singles:
            return singles[0] if len(singles) == 1 else None
        answers_which = self._asked_which is self.game and command.scope in (Scope.BARE, Scope.KEYS)
        return Play(play.card, for_white=True) if answers_which and command.form is Form.PLAY else play

    # Prompts

    def prompt_turn(self, *, told_to_wait: bool = False) -> None:
        self._prompt_again_at = inf
        if self.setup.is_bot(self.game.to_act):
            return
        if self.swapping:
            self.narrator.ask(self._swaps.prompt())
            return
        turn_seconds = self.match.turn_seconds()
        view = self.match.view(self.host.now, ahead=turn_seconds)
        self._offered = choices(view, turn_seconds)
        if not self._too_soon(view):
            self.context.offer(self._offered, self.host.now)
            self.narrator.ask(self._turn_text())
            return
        self._prompt_again_at = self.host.now + turn_seconds / 2
        if not told_to_wait:
            self.narrator.ask(self.host.text("turn_wait", name=self.setup.names[self.game.turn]))

    def reminder(self) -> str:
        host, name = self.host, self.setup.names[self.game.to_act]
        if self.swapping:
            return host.text("waiting_swap", name=name, words=host.phrasebook.wording(self._swaps.example()))
        # The sand has fallen since the prompt, so its first choice may no longer be a good one.
        turn_seconds = self.match.turn_seconds()
        play = advise(self.match.view(host.now, ahead=turn_seconds), turn_seconds).play
        return host.text("waiting_card", name=name, words=host.phrasebook.wording(call_for(play)))

    def _turn_text(self) -> str:
        host, seat = self.host, self.game.turn
        name = self.setup.names[seat]
        verbosity = "coaching" if self.setup.coached else host.settings.verbosity
        if self.microphone_closed:
            return host.text("turn", name=name)
        if verbosity == "terse" and not isinstance(self._offered[0].card, EventCard):
            return host.text(
                "turn_drew" if seat in self._drawn else "turn", name=name, card=self._drawn.get(seat)
            )
        if verbosity == "coaching" and not self.game.is_silent:
            return host.text("turn_coached", name=name, advice=self.questions.hint())
        return host.text(
            "turn_choices", name=name, choices=host.language.either(map(host.language.play, self._offered))
        )

    def _too_soon(self, view: View) -> bool:
        """A sighted player would see that every good card flips a nearly full timer, and hold back."""
        may_wait = not (
            self.match.pace.untimed or self.game.is_silent or self.host.settings.verbosity == "terse"
        )
        return may_wait and all(should_wait(view, play, self.match.turn_seconds()) for play in self._offered)

    def switch_choices(self) -> list[Choice]:
        language, now = self.host.language, self.host.now
        if self._teammates.on_turn:
            return []
        if self.swapping:
            return self._swaps.choices()
        plays = {
            play: Choice(language.play(play), partial(self.play, play, now))
            for play in turns.legal_plays(self.game)
        }
        others = [choice for play, choice in plays.items() if play not in self._offered]
        more = [Choice(self.host.text("choice_other_cards"), lambda: self.offer(others))] if others else []
        return [plays[play] for play in self._offered] + more

    def narrate(self, event: Event) -> None:
        host, names = self.host, self.setup.names
        match event:
            case events.Played(seat, play):
                self._drawn.pop(seat, None)
                if self.setup.is_bot(seat):
                    host.say(Say(host.text("bot_plays", name=names[seat], play=play), "reply", Urgency.NEXT))
                elif self.match.turns[-1].before.is_silent:
                    host.say(Say(host.text("played", choice=play), "reply", Urgency.NEXT))
            case events.Drew(seat, EventCard.STORM):
                host.cue("storm")
                host.say(Say(host.text("storm_drawn", name=names[seat]), "reply"))
            case events.Drew(seat, card):
                self._drawn[seat] = card
        self._swaps.narrate(event)
        super().narrate(event)
        if isinstance(event, events.Started) and self.match.pace.name == "classic":
            self._read_hands()
