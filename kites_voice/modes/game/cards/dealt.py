"""`play`: the game deals, reads out the cards and moves for the bots."""

from kites_voice.language import SWAP_CALLS, Command, Form, Scope
from kites_voice.language.commands import with_bare_colours
from kites_voice.modes.game.calls import call_for, play_called
from kites_voice.modes.game.moves import SOMEONE_TO_ACT, Move, Moves, playing
from kites_voice.modes.game.scene import Scene
from kites_voice.modes.game.telling.questions import Questions
from kites_voice.modes.stage.mode import Beat, Heard
from kites_voice.modes.stage.outputs import Say
from kites_voice.rules import Colour, Event, EventCard, Kite, Play, events, turns

from .advice import Adviser
from .cards import Cards, Offer, Prompt
from .earpieces import Earpieces
from .relay import Relay
from .swaps import Swaps
from .teammates import Teammates


class DealtCards(Cards):
    forms = (
        *(*Cards.forms, *SWAP_CALLS, Form.NUMBER),
        *(Form.GLANCE, Form.WHAT_IF, Form.NEXT_CARDS, Form.WHY_OFFER, Form.WHY_PLAY),
    )

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._questions = Questions(scene)
        self._earpieces = Earpieces(scene)
        self._adviser = Adviser(scene, self._earpieces)
        self._relay = Relay(scene)
        self._teammates = Teammates(scene)
        self._swaps = Swaps(scene)
        self._asked_which = False
        """A call for white could have meant several singles, so a colour alone says which."""

    # Hearing

    def scopes(self, usual: tuple[Scope, ...]) -> tuple[Scope, ...]:
        if self._timeline.swapping:
            paused = [Scope.BREAK] * self._timeline.paused
            return (Scope.SWAP, Scope.CALLS, Scope.GAME, Scope.PAUSED, *paused, Scope.DEALT)
        return (*(with_bare_colours(usual) if self._asked_which else usual), Scope.DEALT)

    def weigh(self, heard: Heard) -> Heard | None:
        """After a person's card, "why did you do that" is for that person."""
        by_bot = any(self._setup.is_bot(turn.before.turn) for turn in self._timeline.turns[-1:])
        return None if heard.command.form is Form.WHY_PLAY and not by_bot else heard

    def may_go_on(self) -> set[Command]:
        pairs = [kite for kite in self._game.kites(self._game.turn) if not kite.is_single]
        starts = {Kite.of(colour) for kite in pairs for colour in kite.colours}
        starts |= {
            play.card for play in self._adviser.plays if play.for_white and isinstance(play.card, Kite)
        }
        return {Command(Form.PLAY, (single,)) for single in starts}

    def may_move(self, heard: Heard) -> bool:
        before = self._timeline.before_last_play
        return heard.seat in (None, before.turn if heard.replaces and before else self._game.to_act)

    def would_accept(self, command: Command) -> bool:
        return not self._bots_turn and self._play_meant(command) in turns.legal_plays(self._game)

    # Moves

    def is_move(self, command: Command) -> bool:
        if self._timeline.swapping:
            return super().is_move(command) or command.form in SWAP_CALLS
        numbers = [Command(Form.NUMBER, (number + 1,)) for number in range(len(self._adviser.plays))]
        return super().is_move(command) or command in numbers

    def move(self, heard: Heard) -> Moves:
        outbox, command, seat = self._outbox, heard.command, self._game.to_act
        if self._bots_turn or heard.seat not in (None, seat):
            outbox.refuse("not_allowed", "whose_turn", name=self._setup.names[seat])
        elif command.form in SWAP_CALLS:
            yield self._swaps.answer(heard)
        elif (play := self._play_meant(command)) is None:
            self._asked_which = True
            singles = outbox.text.either(self._plays_for_white())
            outbox.to_seat(seat).refuse("ambiguous", "which_for_white", cards=singles)
        elif self._timeline.swapping and not heard.spoken and isinstance(play.card, Kite):
            yield self._swaps.give_next(play.card, heard.start)
        else:
            if heard.replaces:
                outbox.remark("played", choice=play)
            yield playing(play, heard.start, known=heard.spoken or heard.replaces)

    def tick(self, beat: Beat) -> Moves:
        yield from self._bots_move(beat)
        self._earpieces.tick()
        self._relay.tick()
        self._adviser.review(beat)
        self._adviser.explain_fixed_assist()

    def _bots_move(self, beat: Beat) -> Moves:
        if (due := self._teammates.due(beat)) is None:
            return
        if self._timeline.swapping:
            yield self._swaps.let_game_choose(due)
        elif play := self._teammates.choose(due):
            yield playing(play, due, by_person=False)

    def follow(self, event: Event) -> None:
        self._asked_which = False
        self._adviser.follow(event)
        self._earpieces.follow(event)
        self._swaps.follow(event)
        if isinstance(event, SOMEONE_TO_ACT):
            self.offer = Offer()

    def went_low(self, colour: Colour) -> None:
        self._teammates.offer_help(colour)

    @property
    def forced(self) -> Command | None:
        plays = [] if self._bots_turn else turns.legal_plays(self._game)
        return call_for(plays[0]) if plays and isinstance(plays[0].card, EventCard) else None

    @property
    def busy(self) -> bool:
        return self._teammates.on_turn

    @property
    def _bots_turn(self) -> bool:
        return self._setup.is_bot(self._game.to_act)

    def _plays_for_white(self) -> list[Play]:
        return [play for play in turns.legal_plays(self._game) if play.for_white]

    def _play_meant(self, command: Command) -> Play | None:
        """None if "play white" could mean several singles."""
        if command.form is Form.NUMBER:
            return self._adviser.plays[int(str(command)) - 1]
        play, singles = play_called(command), self._plays_for_white()
        if command.form is Form.WHITE and singles:
            return singles[0] if len(singles) == 1 else None
        answers_which = self._asked_which and command.scope in (Scope.BARE, Scope.KEYS)
        return Play(play.card, for_white=True) if answers_which and command.form is Form.PLAY else play

    # Words

    def opening(self) -> str:
        return self._outbox.text("seats", names=list(self._setup.names))

    def introduce(self) -> None:
        for seat in self._setup.people if self._questions.hands_are_open else ():
            audience = self._outbox.serving(seat)
            # Once the sand runs, a hand that is about to be read anyway is not read twice.
            if not self._game.started or self._scene.assist_for(seat) != "hand":
                self._outbox.to(audience).speech(self._questions.hand(seat, audience))

    def help(self, *, brief: bool) -> str:
        text = self._outbox.text
        if self._timeline.swapping:
            return text("help_swap")
        keys = {"guided": ["help_play"], "hand": ["help_own_choice", "help_play"], "none": ["help_by_heart"]}
        assist = self._scene.assist_at(self._outbox.asker)
        reading = text("help_reading") if assist == "hand" else ""
        return text.joined(reading, *map(text, ["help_running"] if brief else keys[assist]))

    def prompt(self) -> Prompt | None:
        if self._bots_turn:
            return None
        earpiece = self._outbox.earpiece(self._game.to_act)
        if earpiece and earpiece.cut_off and earpiece.guest and earpiece.guest.remote:
            return None  # The table cannot stand in for them, so it need not hear their cards.
        if self._timeline.swapping:
            return self._swaps.prompt()
        prompt, adviser = self._adviser.prompt(), self._adviser
        self.offer = Offer(held_back=True) if adviser.holds_back else Offer(adviser.plays, self._outbox.now)
        return prompt

    @property
    def prompt_is_due(self) -> bool:
        return self._adviser.prompt_is_due

    @property
    def waits_for_call(self) -> bool:
        return not (self._bots_turn or self._adviser.holds_back)

    def reminder(self) -> str:
        name = self._setup.names[self._game.to_act]
        if self._timeline.swapping:
            return self._outbox.text("waiting_swap", name=name, words=self._swaps.example())
        return self._outbox.text("waiting_card", name=name, words=call_for(self._adviser.example()))

    def narrate(self, event: Event, move: Move | None) -> None:
        match event:
            case events.Played(seat, play):
                self._relay.tell(seat, play, aloud=move is not None and move.known)
                self._earpieces.tell_draw(seat)
                self._adviser.warn_of_finale()
            case events.Drew(seat, EventCard.STORM):
                self._outbox.cue("storm")
                self._outbox.say(Say(self._outbox.text("storm_drawn", name=self._setup.names[seat]), "reply"))
            case events.Started() if self._timeline.pace.name == "classic":
                self.introduce()
        self._swaps.narrate(event, known=move is not None and move.known)
