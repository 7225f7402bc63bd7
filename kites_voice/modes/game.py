"""What every game has in common, whether the cards are dealt or physical."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace

from kites_voice.language import CARD_CALLS, SWAP_CALLS, VERB_CALLS, WEIGHED, Command, Form, Press, Scope
from kites_voice.rules import (
    Card,
    Colour,
    Event,
    Game,
    NotAllowedError,
    Play,
    Reason,
    Step,
    events,
    turns,
)

from .alarms import Alarms
from .calls import is_legal, play_called
from .context import Context
from .host import Host
from .log import log_event
from .match import Hold, Match
from .mode import Beat, Gauge, Heard, Mode
from .narrator import Narrator
from .outputs import StopTalking
from .pausing import Pausing
from .questions import Questions
from .setup import Dealer, Setup
from .silence import Silence
from .stalls import Stalls
from .switch import Choice, Switch

Rule = Callable[[Game, float], Step]
SOMEONE_TO_ACT = (events.TurnBegan, events.SwapDue, events.Gave)


class GameMode(Mode):
    def __init__(self, host: Host, dealer: Dealer, setup: Setup | None = None) -> None:
        super().__init__(host)
        self.setup = setup or dealer()
        self.match = Match(self.setup.game, self.setup.pace)
        self.questions = Questions(host, self.match, self.setup)
        self.switch = Switch(host)
        self._dealer = dealer
        self.warnings = Alarms(host, self.match)
        self._silence = Silence(host, self.match)
        self.pausing = Pausing(host, self.match)
        self.narrator = Narrator(host, self.match, self.setup, self._silence)
        self.context = Context(self.match, self.would_accept)
        self._stalls = Stalls()
        self._clicked_for: Game | None = None

    @abstractmethod
    def opening(self) -> str: ...

    @abstractmethod
    def call_card(self, heard: Heard) -> None: ...

    @abstractmethod
    def prompt_turn(self) -> None: ...

    @abstractmethod
    def switch_choices(self) -> list[Choice]:
        """The cards to step through now; none if it is not a person's move."""

    @abstractmethod
    def would_accept(self, command: Command) -> bool: ...

    @abstractmethod
    def reminder(self) -> str:
        """What the game is waiting for, with a wording that works."""

    # What the evening asks

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def scopes(self) -> tuple[Scope, ...]:
        moment = {
            Scope.READY: not self.game.started,
            Scope.BREAK: self.match.paused,
            Scope.OVER: self.game.outcome,
        }
        bare = [Scope.BARE] * self.takes_bare_colours
        return (*VERB_CALLS, Scope.GAME, Scope.PAUSED, *filter(moment.get, moment), *bare, *WEIGHED)

    @property
    def takes_bare_colours(self) -> bool:
        bare = self.host.settings.bare
        return len(self.setup.people) == 1 if bare is None else bare

    @property
    def waits_for_call(self) -> bool:
        game = self.game
        return self.in_play and not (self.match.paused or game.is_silent or self.setup.is_bot(game.to_act))

    @property
    def in_play(self) -> bool:
        return self.game.is_under_way

    @property
    def at_rest(self) -> bool:
        falling = self.match.running and not self.match.pace.untimed
        return not (falling or self.pausing.counting_down or self.switch.stepping)

    @property
    def microphone_closed(self) -> bool:
        return self._silence.microphone_closed

    def heeds(self, command: Command) -> bool:
        if command.scope is Scope.PAUSED:
            return self.match.paused
        if command.scope is Scope.BARE:
            return self.match.running and not self.setup.is_bot(self.game.to_act)
        return super().heeds(command)

    def weigh(self, heard: Heard) -> Heard | None:
        return self.context.weigh(heard)

    def worth_asking(self, heard: Heard) -> bool:
        command, match = heard.command, self.match
        if not (self.heeds(command) and self._silence.allows(command)):
            return False
        if heard.replaces:
            before = match.before_last_play
            return match.running and before is not None and is_legal(before, command)
        if command.form in CARD_CALLS:
            return match.running and self.would_accept(command)
        now_or_never = {
            Form.START: not self.game.started,
            Form.PAUSE: self.in_play and not match.paused,
            Form.RESUME: match.paused,
            Form.UNDO: match.last_move_at > 0,
            Form.AGAIN: not self.in_play,
            Form.SAME_DEAL: not self.in_play,
            **dict.fromkeys(SWAP_CALLS, self.swapping and not match.paused),
        }
        return now_or_never.get(command.form, self.in_play)

    def overhear(self, words: str) -> None:
        self.context.overhear()
        self._stalls.overhear()

    def not_understood(self) -> None:
        self._stalls.overhear()
        super().not_understood()

    def forbids_speech(self, start: float, command: Command | None) -> bool:
        return self._silence.forbids(start, command)

    def alarms(self) -> list[tuple[Colour, int]]:
        return self.warnings.sounding()

    def gauges(self) -> list[Gauge]:
        return self.questions.gauges(self.warnings.levels)

    def status(self) -> tuple[str, ...]:
        return self.questions.status()

    def begin(self) -> None:
        self.host.seat(self.setup.names)
        self.narrator.say_pace()
        self.host.speech(self.setup.opening or self.opening())

    def prompt(self) -> None:
        if self.game.outcome:
            self.host.speech(self.host.text("what_next_keys" if self.host.by_keys else "what_next"))
        elif not self.game.started:
            key = "press_start" if self.host.by_keys else "say_start"
            self.host.speech(self.host.text(key, name=self.setup.names[self.game.turn]))
        elif self.match.paused and not self.pausing.counting_down:
            self.narrator.withdraw_prompt()
            self.host.reply(self.host.text(self._paused_key()))
        else:
            self.prompt_turn()
            self._step_through_choices()

    def tick(self, beat: Beat) -> None:
        # The countdown waits until the players have heard what happened.
        if self.pausing.fault_mended and not beat.game_is_talking:
            self.resume()
        self.pausing.tick()
        self.tell(self.match.let_sand_fall(self.host.now, beat.utterance_since), self.host.now)
        for colour in self.warnings.update():
            self.went_low(colour)
        self.switch.tick(beat)
        self._let_sand_wait(self.host.now)
        if self._stalls.is_due(self.host.now, beat, waiting=self.waits_for_call):
            self.narrator.ask(self.reminder())

    def handle(self, heard: Heard) -> None:
        command, at = heard.command, self.match.effective(heard.start)
        actions: dict[Form, Callable[[], None]] = {
            Form.START: lambda: self.start(at),
            Form.PAUSE: lambda: self.pause(at),
            Form.RESUME: self.resume,
            Form.UNDO: self.undo,
            Form.AGAIN: lambda: self._restart(None),
            Form.SAME_DEAL: lambda: self._restart(self.setup),
        }
        if command.form in CARD_CALLS:
            if self.ready_for_move():
                (self._replace_last_play if heard.replaces else self.call_card)(heard)
        elif command.form in actions:
            actions[command.form]()
        elif answer := self.questions.answer(command):
            game = self.game
            self.host.reply(answer, still_true=lambda: self.game is game)
        else:
            self.host.refuse("not_allowed", "not_here")

    def press(self, key: Press, at: float) -> None:
        if not self.game.started:
            self.start(at)
        elif self.game.outcome:
            self.prompt()
        elif self.match.paused and not self.pausing.counting_down:
            self.resume()
        elif key is Press.SWITCH and self.switch.stepping:
            self.switch.take(at)
        elif key is Press.SWITCH and self.microphone_closed:
            self._step_through_choices()
        elif key is Press.SWITCH:
            self.pause(self.host.now)
        else:
            self.prompt()

    def clap(self, at: float) -> None:
        if self.microphone_closed:
            self.press(Press.SWITCH, at)

    def foresee(self, command: Command) -> None:
        if self.match.running and self._clicked_for is not self.game and self.would_accept(command):
            self.click()
            self._clicked_for = self.game

    def interrupt(self, since: float) -> None:
        if self.game.is_under_way and (not self.match.paused or self.pausing.counting_down):
            self.pausing.pause(self.match.effective(since), by_fault=True)
            self.switch.stop()
            self.narrator.withdraw_prompt()
            self.host.remark("paused_by_fault")
        self.pausing.fault_mended = False

    def recover(self) -> None:
        self.pausing.fault_mended = self.pausing.by_fault

    # Start, pause, undo

    def start(self, at: float) -> None:
        if self.game.started:
            self.resume()
        else:
            self.change(turns.start, at)

    def pause(self, at: float) -> None:
        if self.ready_for_move(while_paused=True):
            self.pausing.pause(at)
            self.switch.stop()
            self.host.cue("paused")
            self.prompt()

    def resume(self) -> None:
        if not self.ready_for_move(while_paused=True):
            return
        if self.match.paused and not self.pausing.counting_down:
            self.pausing.count_down()
        self.prompt()

    def undo(self) -> None:
        was_silent, was_paused, turns_before = self.game.is_silent, self.match.paused, list(self.match.turns)
        if not self.match.undo(self.host.now):
            self.host.refuse("not_allowed", "nothing_to_undo")
            return
        self.host.emit(StopTalking())
        self.host.log("undone")
        self.host.cue("undone")
        if self.match.paused:
            self.pausing.pause(self.host.now)
            if not was_paused:
                self.host.log("paused")
        for colour in Colour:
            self.warnings.forget(colour)
        undone = turns_before[len(self.match.turns) :]
        self.host.remark("undone_play" if undone else "undone", play=undone[0].play if undone else "")
        silence: list[Event] = [events.Silence(self.game.is_silent)] * (was_silent != self.game.is_silent)
        self.tell([*silence, events.TurnBegan(self.game.turn)], self.host.now)

    def _paused_key(self) -> str:
        if self.host.by_keys:
            return "paused_keys"
        return "paused_in_silence" if self.microphone_closed else "paused"

    def _restart(self, setup: Setup | None) -> None:
        def restart() -> None:
            self.successor = type(self)(self.host, self._dealer, setup)

        if self.in_play:
            self.host.confirm(self.host.text("confirm_restart"), restart)
        else:
            restart()

    # Moves

    def ready_for_move(self, *, while_paused: bool = False) -> bool:
        """If not, the player is told why. A move during the countdown ends it."""
        if not self.game.is_under_way:
            self.host.refuse("not_allowed", Reason.GAME_OVER if self.game.started else Reason.NOT_STARTED)
            return False
        if self.pausing.counting_down and not while_paused:
            self.pausing.resume()
        if self.match.paused and not while_paused:
            self.host.refuse("not_allowed", self._paused_key())
            return False
        return True

    def _replace_last_play(self, heard: Heard) -> None:
        before, play = self.match.before_last_play, play_called(heard.command)
        if before is None:
            self.host.refuse("not_allowed", "nothing_to_undo")
        elif not is_legal(before, heard.command) and (reason := turns.objection(before, play)):
            self.narrator.explain_refusal(reason, play.card, before)
        else:
            was_silent, at = self.game.is_silent, self.match.take_back(self.host.now)
            self.host.emit(StopTalking())
            self.host.log("undone")
            self.tell([events.Silence(self.game.is_silent)] * (was_silent != self.game.is_silent), at)
            self.call_card(replace(heard, start=at))

    def play(self, play: Play, began: float, *, by_person: bool = True) -> None:
        self.change(lambda game, now: turns.play(game, play, now), began, undoable=by_person, card=play.card)

    def change(self, rule: Rule, began: float, *, undoable: bool = False, card: Card | None = None) -> None:
        """Apply a rule and tell what happened, or tell why not."""
        at, before = self.match.effective(began), self.game
        try:
            happened = self.match.change(rule, at, undoable=undoable)
        except NotAllowedError as error:
            self.narrator.explain_refusal(error.reason, card, before)
            return
        clicked, self._clicked_for = self._clicked_for is before, None
        if undoable and not clicked and not isinstance(self.game.outcome, events.Lost):
            self.click()
        self.tell(happened, at)

    def click(self) -> None:
        self.host.cue("accepted")

    # Telling

    def tell(self, happened: list[Event], at: float) -> None:
        if not happened:
            return
        self.switch.stop()
        for event in happened:
            self.follow(event)
            log_event(self.host, self.match, event, at)
            self.narrate(event)
        # With the microphone closed, the prompt is what sets the switch stepping again.
        if self.in_play and (isinstance(happened[-1], SOMEONE_TO_ACT) or self.microphone_closed):
            self.prompt()
        self._let_sand_wait(at)

    def follow(self, event: Event) -> None:
        """Keep our own books in step with the game."""
        if isinstance(event, events.Flipped | events.SandTold):
            self.warnings.forget(event.colour)
        elif isinstance(event, SOMEONE_TO_ACT):
            self.context.new_turn()
            if not self.setup.is_bot(self.game.to_act):
                self._stalls.new_turn()

    def narrate(self, event: Event) -> None:
        self.narrator.narrate(event)
        if isinstance(event, events.Won | events.Lost):
            self.pausing.forget()
            self.match.holds.clear()
            self.narrator.finish(self.verdict(event))
            self.prompt()

    def went_low(self, colour: Colour) -> None:
        """A timer has entered its first warning level."""

    def verdict(self, outcome: events.Won | events.Lost) -> str:
        if isinstance(outcome, events.Won):
            return self.host.text("won")
        return self.host.text("lost", colour=outcome.colour, count=outcome.cards_left)

    # One switch

    def offer(self, cards: list[Choice]) -> None:
        pause = Choice(self.host.text("choice_pause"), lambda: self.pause(self.host.now))
        self.switch.offer([*cards, pause, Choice(self.host.text("choice_undo"), self.undo)])

    def _step_through_choices(self) -> None:
        if self.microphone_closed and (cards := self.switch_choices()):
            self.offer(cards)

    def _let_sand_wait(self, at: float) -> None:
        """Our own sand waits for a swap, and while the switch steps."""
        waited = bool(self.match.holds - {Hold.PAUSE})
        for hold, needed in ((Hold.SWAP, self.swapping), (Hold.SWITCH, self.switch.stepping)):
            if needed != (hold in self.match.holds):
                (self.match.hold if needed else self.match.release)(hold, self.match.effective(at))
        if waited != bool(self.match.holds - {Hold.PAUSE}):
            self.host.log("waiting", on=not waited)

    @property
    def swapping(self) -> bool:
        return bool(self.game.owed) and self.in_play
