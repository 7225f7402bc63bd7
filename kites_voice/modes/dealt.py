"""`play`: the game deals, reads out the cards and moves for the bots."""

from functools import partial

from kites_voice.bots import card_to_give, choices, should_wait
from kites_voice.language import SWAP_CALLS, Command, Form, Press, Scope
from kites_voice.rules import (
    Card,
    Colour,
    Event,
    EventCard,
    Game,
    Kite,
    Play,
    Side,
    Step,
    View,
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
from .teammates import Teammates

Gifts = dict[Side, Kite | None]
"""For each side, the card to give, or None to let the game choose."""


class DealtGame(GameMode):
    def __init__(self, host: Host, dealer: Dealer, setup: Setup | None = None) -> None:
        super().__init__(host, dealer, setup)
        self._teammates = Teammates(host, self.match, self.setup)
        self._offered: list[Play] = []
        self._drawn: dict[int, Card] = {}
        self._asked_which: Game | None = None
        self._prompt_again: tuple[Game, float] | None = None
        self._tells_gifts = False
        self._swap_explained = False

    @property
    def scopes(self) -> tuple[Scope, ...]:
        if self.swapping:
            return (Scope.SWAP, Scope.CALLS, Scope.GAME, Scope.PAUSED, Scope.DEALT)
        return (*super().scopes, Scope.DEALT, *[Scope.BARE] * (self._asked_which is self.game))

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
                self._give(dict.fromkeys(self._sides_owed()), due)
            elif play := self._teammates.choose(due):
                self.play(play, due, by_person=False)
        if (
            self._prompt_again
            and self._prompt_again[0] is self.game
            and self.host.now >= self._prompt_again[1]
        ):
            self._prompt_again = None
            if self.match.running:
                self.prompt_turn(told_to_wait=True)
        super().tick(beat)

    def went_low(self, colour: Colour) -> None:
        self._teammates.offer_help(colour)

    # A person's move

    def handle(self, heard: Heard) -> None:
        match heard.command:
            case Command(form) if form in SWAP_CALLS:
                if self.ready_for_move():
                    self._answer_swap(heard)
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
            self._give({self._sides_owed()[0]: play.card}, heard.start)
        elif play:
            self.play(play, heard.start)
        else:
            self._asked_which = self.game
            singles = [self.host.language.card(each.card) for each in self._plays_for_white()]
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

    # Crossed lines

    def _sides_owed(self) -> list[Side]:
        return [side for seat, side in self.game.owed if seat == self.game.to_act]

    def _answer_swap(self, heard: Heard) -> None:
        if not self.swapping:
            self.host.refuse("not_allowed", "not_here")
        elif self._is_persons_turn():
            kites = [value for value in heard.command.values if isinstance(value, Kite)]
            sides = [Side.RIGHT] if heard.command.form is Form.GIVE_RIGHT else list(Side)
            named: Gifts = dict(zip(sides, kites, strict=False))
            self._give(named or dict.fromkeys(self._sides_owed()), heard.start)

    def _give(self, gifts: Gifts, began: float) -> None:
        """Both cards move or neither does."""
        giver, held = self.game.to_act, self.game.kites(self.game.to_act)

        def give(game: Game, now: float) -> Step:
            happened: list[Event] = []
            for side, card in gifts.items():
                if game.to_act == giver:
                    game, more = turns.give(game, side, card or card_to_give(game.kites(giver)))
                    happened += more
            return game, happened

        named = [card for card in gifts.values() if card]
        missing = next((card for card in named if named.count(card) > held.count(card)), None)
        self._tells_gifts = not named or self.game.is_silent
        self.change(give, began, undoable=not self.setup.is_bot(giver), card=missing)

    # Prompts

    def prompt_turn(self, *, told_to_wait: bool = False) -> None:
        self._prompt_again = None
        seat, text = self.game.to_act, self.host.text
        name, verbosity = (
            self.setup.names[seat],
            "coaching" if self.setup.coached else self.host.settings.verbosity,
        )
        if self.setup.is_bot(seat):
            return
        if self.swapping:
            sides = self._sides_owed()
            key = "swap_both" if len(sides) > 1 else f"swap_{sides[0]}"
            self.ask(text(key, name=name, cards=self.game.kites(seat)))
            return
        turn_seconds = self.match.turn_seconds()
        view = self.match.view(self.host.now, ahead=turn_seconds)
        self._offered = choices(view, turn_seconds)
        forced = isinstance(self._offered[0].card, EventCard)
        if self.microphone_closed:
            self.ask(text("turn", name=name))
        elif verbosity == "terse" and not forced:
            self.ask(
                text("turn_drew" if seat in self._drawn else "turn", name=name, card=self._drawn.get(seat))
            )
        elif self._too_soon(view):
            if not told_to_wait:
                self.ask(text("turn_wait", name=name))
            self._prompt_again = (self.game, self.host.now + turn_seconds / 2)
        elif verbosity == "coaching" and not self.game.is_silent:
            self.ask(text("turn_coached", name=name, advice=self.questions.hint()))
        else:
            plays = self.host.language.either(map(self.host.language.play, self._offered))
            self.ask(text("turn_choices", name=name, choices=plays))

    def _too_soon(self, view: View) -> bool:
        """A sighted player would see that every good card flips a nearly full timer, and hold back."""
        may_wait = not (self.match.pace.untimed or self.game.is_silent)
        return may_wait and all(should_wait(view, play, self.match.turn_seconds()) for play in self._offered)

    def switch_choices(self) -> list[Choice]:
        language, now = self.host.language, self.host.now
        if self._teammates.on_turn:
            return []
        if self.swapping:
            side = self._sides_owed()[0]
            gifts = {language.card(kite): {side: kite} for kite in self.game.kites(self.game.to_act)}
            labelled: dict[str, Gifts] = {
                self.host.text("choice_you_choose"): dict.fromkeys(self._sides_owed())
            }
            labelled |= {
                self.host.text(f"choice_{side}", card=card): {**gift} for card, gift in gifts.items()
            }
            return [Choice(label, partial(self._give, gift, now)) for label, gift in labelled.items()]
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
                    host.say(Say(host.text("choice", choice=play), "reply", Urgency.NEXT))
            case events.SwapDue() if (
                not (self._swap_explained or self.microphone_closed) and self.setup.people
            ):
                self._swap_explained = True
                host.speech(host.text("swap_how"))
            case events.Drew(seat, EventCard.STORM):
                host.cue("storm")
                host.say(Say(host.text("storm_drawn", name=names[seat]), "reply"))
            case events.Drew(seat, card):
                self._drawn[seat] = card
            case events.Gave(seat, to, card) if self._tells_gifts and {seat, to} & set(self.setup.people):
                host.say(Say(host.text("gave", name=names[seat], to=names[to], card=card), "reply"))
        super().narrate(event)
        if isinstance(event, events.Started) and self.match.pace.name == "classic":
            self._read_hands()
