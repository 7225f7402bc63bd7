"""Keeps the commands that work anywhere, and passes the rest to the menu, lesson or game of the moment."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from kites_voice.language import Command, Form, Scope
from kites_voice.modes.game.play import Play
from kites_voice.modes.stage.audience import Audience, Guest
from kites_voice.modes.stage.host import Host
from kites_voice.modes.stage.mode import Beat, Ending, Heard, Mode
from kites_voice.modes.stage.outputs import Say, StopTalking
from kites_voice.modes.talks.climbing.ladder import Ladder
from kites_voice.modes.talks.lessons import sound_the_tones
from kites_voice.modes.talks.menu import Menu
from kites_voice.storage import Variant

from .interpreter import YES_OR_NO, Interpreter
from .preferences import change_preference
from .records import keep_record

ABOUT_PHONES = (Form.PHONE_CODE, Form.REMOVE_PHONE)


class Evening:
    def __init__(self, host: Host, first: Mode) -> None:
        self.host, self.mode = host, first
        self.over = False
        self.table = Interpreter(host, host.table, self)
        self._interpreters = [self.table]
        self._ending: Ending | None = None

    def begin(self) -> None:
        self.mode.begin()
        self._hand_over()

    def tick(self, beat: Beat) -> None:
        for interpreter in self._interpreters:
            interpreter.tick()
            if first_try := interpreter.asking.about:
                # The sand and the bots wait for an answer as they do for a call under way.
                beat = replace(beat, utterance_since=first_try.start)
        self.mode.tick(beat)
        self._hand_over()

    def join(self, guest: Guest) -> Interpreter:
        self._interpreters.append(Interpreter(self.host, self.host.welcome(guest), self))
        return self._interpreters[-1]

    def leave(self, interpreter: Interpreter) -> None:
        self._interpreters.remove(interpreter)
        self.host.dismiss(interpreter.audience)

    # The table's input. `Interpreter` explains these.

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return self.table.scopes

    @property
    def last_words(self) -> str:
        return self.table.last_words

    def speech(self, words: str, start: float, end: float) -> None:
        self.table.speech(words, start, end)

    def talk(self, words: str, start: float) -> None:
        self.table.talk(words, start)

    def unclear(self, start: float, *, ambiguous: bool, words: str = "", end: float | None = None) -> None:
        self.table.unclear(start, ambiguous=ambiguous, words=words, end=end)

    def hesitation(self, words: str) -> None:
        self.table.hesitation(words)

    def typed(self, line: str) -> None:
        self.table.typed(line)

    def key(self, key: str) -> None:
        self.table.key(key)

    # Commands

    @contextmanager
    def attending(self, audience: Audience) -> Iterator[None]:
        with self.host.asked_by(audience):
            yield
        self._hand_over()

    def obey(self, heard: Heard) -> None:
        host, asker, command = self.host, self.host.asker, heard.command
        host.log("heard", command=str(command), **({} if heard.seat is None else {"seat": heard.seat + 1}))
        if change_preference(host, command.form, at_table=Scope.TABLE in self.mode.scopes):
            if command.form in (Form.FASTER, Form.SLOWER) and command.scope in (Scope.GAME, Scope.REST):
                self._tell_of_pace()
            return
        confirmation, asker.confirmation = asker.confirmation, None
        host.to_asker.end_speeches()
        if confirmation and command.form is Form.YES:
            confirmation.action()
        elif confirmation and command.form in YES_OR_NO:
            host.to_asker.remark("carrying_on")
        elif asker.guest and command.form in (*ABOUT_PHONES, Form.QUIT):
            host.refuse("not_allowed", "only_at_computer")
        elif command.form in ABOUT_PHONES:
            self._obey_about_phones(command)
        elif self._obey_anywhere(command, spoken=heard.spoken):
            pass
        elif self.mode.allows(command.form):
            self.mode.handle(heard)
        else:
            host.refuse("not_allowed", "not_here")
        if asker.confirmation and not (heard.spoken or asker.guest):
            host.to_asker.remark("keys_yes_no")

    def _obey_anywhere(self, command: Command, *, spoken: bool) -> bool:
        host, asker = self.host, self.host.to_asker
        match command.form:
            case Form.REPEAT if host.asker.last_said:
                host.say_again(host.asker.debrief if command.scope is Scope.OVER else None)
            case Form.HELP | Form.REPEAT:
                self.mode.help()
                if not (spoken or host.asker.guest) and Scope.GAME in self.mode.scopes:
                    asker.speech(host.text("topic_keys"), "reply")
            case Form.EXPLAIN:
                name = str(command.values[0]).replace(" ", "_")
                key = f"topic_{name}" if f"topic_{name}" in host.language.says else f"about_{name}"
                asker.speech(host.text(key), "reply")
                # While sand falls, they would be taken for warnings.
                if command.values == ("tones",) and self.mode.at_rest:
                    sound_the_tones(asker)
            case Form.OPTION if isinstance(self.mode, Play) and not self.mode.in_play:
                self._change(str(command), self.mode.setup.variant)
            case Form.QUIET:
                asker.emit(StopTalking())
                asker.cue("step")
            case Form.MENU if self.mode.in_play:
                host.confirm(host.text("confirm_menu"), self._open_menu)
            case Form.MENU:
                self._open_menu()
            case Form.QUIT:
                host.confirm(host.text("confirm_quit"), self._quit)
            case _:
                return False
        return True

    def _obey_about_phones(self, command: Command) -> None:
        if not ((phones := self.host.phones) and phones.state == "serving"):
            self.host.refuse("not_allowed", "no_phones")
        elif command.form is Form.PHONE_CODE:
            phones.invite()
        else:
            phones.remove(int(str(command.values[0])))

    def _tell_of_pace(self) -> None:
        """Words such as "slow down" change the voice, and may have been about the sand."""
        mode = self.mode
        if not (isinstance(mode, Play) and mode.setup.game.box_timers):
            key = "sand_by_level" if isinstance(mode.caller or mode, Ladder) else "sand_by_pace"
            self.host.to_asker.emit(Say(self.host.text(key), "reply", firm=0))

    def _open_menu(self) -> None:
        self.mode.successor = Menu(self.host)

    def _change(self, what: str, variant: Variant | None) -> None:
        """The game may have come from the command line, and the menu is to offer another like it."""
        host = self.host
        if host.asker.guest:
            host.refuse("not_allowed", "only_at_computer")
            return
        mode = variant.mode if variant else host.settings.mode
        if not host.settings.mode:  # Whoever has been dealt a game needs none of a first start's questions.
            host.remember(microphone_checked=True, parakeet_offered=True)
        host.for_tonight(mode=mode or "play")
        host.cue("accepted")
        self.mode.successor = Menu(host, what)

    def _quit(self) -> None:
        self.host.emit(StopTalking())
        self.host.remark("goodbye")
        self.over = True

    def _hand_over(self) -> None:
        if (ending := self.mode.ending) != self._ending:
            keep_record(self.host, self._ending, ending)
            self._ending = ending
            if ending and self.mode.caller:
                self.mode.successor = self.mode.caller
            elif ending:
                self.mode.prompt()
        while self.mode.successor:
            if self.mode.in_play:
                self.host.emit(StopTalking())
            for interpreter in self._interpreters:
                interpreter.asking.drop()
                interpreter.audience.confirmation = None
            before, self.mode, self._ending = self.mode, self.mode.successor, None
            before.successor = None
            if before.caller is self.mode:
                self.mode.go_on_after(before)
            else:
                self.mode.begin()
