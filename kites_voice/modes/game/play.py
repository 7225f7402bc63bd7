"""A game as the evening sees it: its parts put together, how it stands, and what it listens for."""

from collections.abc import Sequence

from kites_voice.language import VERB_CALLS, WEIGHED, Command, Form, Press, Scope
from kites_voice.language.commands import with_bare_colours
from kites_voice.modes.stage.audience import Audience
from kites_voice.modes.stage.host import Host
from kites_voice.modes.stage.mode import Beat, Ending, Heard, Mode
from kites_voice.modes.stage.snapshot import Snapshot
from kites_voice.rules import NAMED_PACES, Card, Colour
from kites_voice.storage.unfinished import Unfinished

from .cards.cards import Cards
from .cards.dealt import DealtCards
from .cards.juggling import NoCards
from .cards.physical import PhysicalCards
from .context import Context
from .controls import Controls
from .pausing import Pausing
from .prompter import Prompter
from .referee import Referee
from .sand.estimated import EstimatedSand
from .sand.own import OwnSand
from .scene import Scene
from .score import Score
from .setup import Dealer, Setup, dealt_game, table_game
from .silence.airplane import Silence
from .telling.introductions import Introductions
from .telling.low_sand import LowSand
from .telling.narrator import Narrator
from .telling.questions import Questions
from .telling.snapshot import snapshot
from .timeline import Timeline, Turn

CARDS: dict[str, type[Cards]] = {"dealt": DealtCards, "physical": PhysicalCards, "none": NoCards}


def new_game(host: Host, mode: str, deck: Sequence[Card] | None = None, *, draw_first: bool = True) -> "Play":
    """Raises SettingError if the settings do not make a game."""
    if mode == "table":
        return Play(host, lambda: table_game(host, deck))
    return Play(host, lambda: dealt_game(host, mode, host.settings, deck, draw_first=draw_first))


class Play(Mode):
    def __init__(self, host: Host, dealer: Dealer, setup: Setup | None = None) -> None:
        super().__init__(host)
        self._dealer = dealer
        self.setup = setup = setup or dealer()
        self.timeline = Timeline(setup.game, setup.pace, setup.options.airplane == "closed")
        self._scene = scene = Scene(host, self.timeline, setup)
        self._pausing = pausing = Pausing(scene)
        self.cards = cards = CARDS[setup.cards](scene)
        self._sand = sand = (EstimatedSand if setup.game.box_timers else OwnSand)(scene, pausing)
        self._silence = Silence(scene)
        self._low_sand = LowSand(scene)
        self._introductions = Introductions(scene, host.remember)
        self._context = Context(scene, cards)
        self._score = Score(scene)
        self.prompter = prompter = Prompter(scene, cards, sand, pausing)
        self._narrator = Narrator(scene, cards, sand, self._silence, self._introductions)
        followers = (cards, sand, pausing, self._silence, self._low_sand, self._context, self._score)
        self._referee = Referee(scene, pausing, prompter, self._narrator, (*followers, prompter))
        self._controls = Controls(scene, self._referee, prompter, cards, sand, pausing, self._restart)

    # How things stand

    @property
    def in_play(self) -> bool:
        return self.timeline.game.is_under_way

    @property
    def at_rest(self) -> bool:
        moving = self._pausing.counting_down or self.prompter.switch.stepping
        return not (self._sand.is_falling or self.cards.busy or moving)

    @property
    def microphone_closed(self) -> bool:
        return self.timeline.microphone_closed

    @property
    def people(self) -> Sequence[int]:
        return self.setup.people

    @property
    def waits_for(self) -> int | None:
        return self.timeline.game.to_act if self.in_play else None

    @property
    def ending(self) -> Ending | None:
        return self._score.ending

    def alarms(self) -> list[tuple[Colour, int]]:
        return self._low_sand.sounding()

    def snapshot(self, audience: Audience) -> Snapshot:
        return snapshot(self._scene, self._low_sand.levels, audience)

    # Hearing

    @property
    def scopes(self) -> tuple[Scope, ...]:
        game, bare = self.timeline.game, self.setup.options.bare
        moment = {Scope.READY: not game.started, Scope.BREAK: self.timeline.paused, Scope.OVER: game.outcome}
        usual = (*VERB_CALLS, Scope.GAME, Scope.PAUSED, *filter(moment.get, moment), *WEIGHED)
        return self.cards.scopes(
            with_bare_colours(usual) if bare or (bare is None and len(self.setup.people) == 1) else usual
        )

    def allows(self, form: Form) -> bool:
        return form in self.cards.forms or (form is Form.CARDS_LEFT and self.ending is not None)

    def heeds(self, command: Command) -> bool:
        if command.scope is Scope.PAUSED:
            return self.timeline.paused
        if command.scope is Scope.BARE:
            return self.timeline.running and not self.setup.is_bot(self.timeline.game.to_act)
        return super().heeds(command)

    def weigh(self, heard: Heard) -> Heard | None:
        if heard.command.scope in WEIGHED:
            self._referee.make(self.cards.settle())
        meant = self.cards.weigh(heard)
        weighed = meant and self._context.weigh(meant)
        if weighed and not weighed.sure:
            self.cards.overhear()
        return weighed

    def worth_asking(self, heard: Heard) -> bool:
        return (
            self.heeds(heard.command)
            and self.allows(heard.command.form)
            and self._silence.allows(heard.command)
            and self._context.makes_sense(heard)
        )

    def may_go_on(self) -> set[Command]:
        return self.cards.may_go_on()

    def foresee(self, command: Command) -> None:
        if self.timeline.running and self.cards.would_accept(command):
            self._referee.click()

    def forbids_speech(self, start: float, command: Command | None) -> bool:
        return self._silence.forbids(start, command)

    def overhear(self, words: str) -> None:
        self._context.overhear()
        self.cards.overhear()
        self.prompter.stalls.overhear()

    def not_understood(self) -> None:
        self.cards.overhear()
        self.prompter.stalls.overhear()
        super().not_understood()

    # Time

    def begin(self) -> None:
        self.host.seat(self.setup.names)
        self._narrator.open()
        if self.setup.people:
            self._introductions.before_start()
            self.cards.introduce()
            if self.in_play:
                self.host.log("paused")
                self.host.speech(Questions(self._scene).where_we_were())
                self._sand.tell_way_back()
            self.prompt()
        else:
            self._controls.start(self.host.now)

    def take_up(self, saved: Unfinished) -> "Play":
        """As it stood, paused."""
        turns = [Turn(*turn) for turn in saved.turns]
        self.timeline.take_up(saved.game, turns, saved.sand_time, saved.doubt, self.setup.people)
        self._sand.take_up(was_running=saved.was_running)
        return self

    def tick(self, beat: Beat) -> None:
        self._referee.make(self.cards.tick(beat))
        self._sand.tick(beat)
        # The countdown waits until the players have heard what happened.
        if self._pausing.fault_mended and not beat.game_is_talking:
            self._controls.resume()
        self._pausing.tick()
        self._referee.let_sand_fall(beat.utterance_since, beat.late)
        for colour in self._low_sand.update(in_words=not self.prompter.switch.brisk):
            self.cards.went_low(colour)
        self.prompter.tick(beat)
        self._introductions.tick(beat)
        self._referee.let_sand_wait(self.host.now)

    def interrupt(self, since: float) -> None:
        self._referee.make(self.cards.settle())
        self._sand.interrupt(since)
        self._pausing.fault_mended = False
        if self._pausing.by_fault:
            self.prompter.withdraw()

    def recover(self) -> None:
        self._pausing.fault_mended = self._pausing.by_fault

    # Commands

    def prompt(self) -> None:
        self.prompter.prompt()

    def help(self) -> None:
        text, game, pace = self.host.text, self.timeline.game, self.setup.pace.name
        about_pace = text(f"about_{pace}") if pace in NAMED_PACES and not game.started else ""
        if game.outcome:
            line = text("help_over")
        else:
            line = text.joined(self.cards.help(brief=self._sand.is_falling), about_pace)
        self.host.to_asker.speech(line, "reply")

    def handle(self, heard: Heard) -> None:
        self._controls.handle(heard)

    def press(self, key: Press, at: float) -> None:
        self._controls.press(key, at)

    def clap(self, at: float) -> None:
        if self.microphone_closed:
            self.press(Press.SWITCH, at)

    def _restart(self, setup: Setup | None) -> None:
        def restart() -> None:
            self.successor = Play(self.host, self._dealer, setup)
            self.successor.caller = self.caller

        if self.in_play:
            self.host.confirm(self.host.text("confirm_restart"), restart)
        else:
            restart()
