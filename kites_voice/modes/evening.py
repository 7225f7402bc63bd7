"""A whole evening: turns words and keys into commands, keeps the ones that work anywhere, and
passes the rest to the menu, lesson or game of the moment."""

from kites_voice.language import Command, Form, KeyReader, Press, Scope, UnknownKeyError

from .host import Host
from .menu import Menu
from .mode import Beat, Heard, Mode
from .outputs import StopTalking
from .preferences import change_preference


class Evening:
    def __init__(self, host: Host, first: Mode) -> None:
        self.host, self.mode = host, first
        self.over = False
        self.last_words = ""
        """The latest command, in the players' language."""
        self._keys = KeyReader()

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (*self.mode.scopes, Scope.ALWAYS)

    def begin(self) -> None:
        self.mode.begin()
        self._hand_over()

    def tick(self, beat: Beat) -> None:
        self.mode.tick(beat)
        self._hand_over()

    # Input

    def speech(self, words: str, start: float, end: float) -> None:
        """Words said aloud. Whatever is no command is table talk, and gets no reply."""
        command = self._parse(words)
        if self.mode.forbids_speech(start, command):
            return
        if command:
            self._obey(Heard(command, start, end, spoken=True))
        elif self.host.phrasebook.seems_a_call(words, self.scopes):
            self.mode.not_understood()
        else:
            self.mode.overhear(words)
        self._hand_over()

    def talk(self, words: str, start: float) -> None:
        """Speech that the recogniser is sure is no command, whatever its guess at the words."""
        if not self.mode.forbids_speech(start, None):
            self.mode.overhear(words)
            self._hand_over()

    def unclear(self, start: float, *, ambiguous: bool) -> None:
        """Speech that seems meant as a call, but cannot be trusted."""
        if self.mode.microphone_closed:
            self.mode.forbids_speech(start, None)
        elif ambiguous:
            self.host.refuse("ambiguous", "ambiguous")
        else:
            self.mode.not_understood()
            self._hand_over()

    def hesitation(self, words: str) -> None:
        if (command := self._parse(words)) and self.mode.heeds(command):
            self.mode.foresee(command)

    def typed(self, line: str) -> None:
        now = self.host.now
        if command := self._parse(line):
            self._obey(Heard(command, now, now, spoken=False))
        elif self.mode.takes_dictation:
            self.mode.overhear(line)
        else:
            self.mode.not_understood()
        self._hand_over()

    def key(self, key: str) -> None:
        now = self.host.now
        try:
            lone_colour = Scope.COLOURS in self.scopes
            result = self._yes_or_no(key) or self._keys.press(
                key, self.host.phrasebook, lone_colour=lone_colour
            )
        except UnknownKeyError:
            self.host.refuse("not_understood", "unknown_key")
            return
        if result is None:
            self.host.cue("step")
        elif result is Press.ESCAPE:
            self.host.emit(StopTalking())
        elif isinstance(result, Press):
            self.mode.press(result, now)
        else:
            self._obey(Heard(result, now, now, spoken=False))
        self._hand_over()

    def _parse(self, words: str) -> Command | None:
        return self.host.phrasebook.parse(words, self.scopes)

    def _confirming(self) -> bool:
        return self.host.confirmation is not None and self.host.now < self.host.confirmation.lapses_at

    def _yes_or_no(self, key: str) -> Command | None:
        """While such a question is open, the first letters of yes and no answer it."""
        phrases = self.host.language.commands[Scope.ALWAYS]
        keys = {phrases[form][0][:1]: form for form in (Form.YES, Form.NO)}
        if key in keys and (self._confirming() or Command(Form.YES) in self.mode.answers):
            return Command(keys[key])
        # Any other key means that the player has moved on, and the next Y is yellow again.
        self.host.confirmation = None
        return None

    # Commands

    def _obey(self, heard: Heard) -> None:
        host, command = self.host, heard.command
        confirmation = (
            host.confirmation if self._confirming() and command.form in (Form.YES, Form.NO) else None
        )
        if not (confirmation or self.mode.heeds(command)):
            return
        self.last_words = host.phrasebook.wording(command)
        host.log("heard", command=str(command))
        if change_preference(host, command.form):
            return
        host.confirmation = None
        host.end_speeches()
        if confirmation and command.form is Form.YES:
            confirmation.action()
        elif confirmation:
            host.remark("carrying_on")
        elif not self._obey_anywhere(heard):
            self.mode.handle(heard)
        if host.confirmation and not heard.spoken:
            host.remark("keys_yes_no")

    def _obey_anywhere(self, heard: Heard) -> bool:
        host, command = self.host, heard.command
        match command.form:
            case Form.REPEAT:
                host.say_again()
            case Form.HELP:
                self.mode.help()
                if not heard.spoken and Scope.GAME in self.scopes:
                    host.speech(host.text("topic_keys"), "reply")
            case Form.EXPLAIN:
                host.speech(host.text("topic_" + str(command.values[0]).replace(" ", "_")), "reply")
            case Form.QUIET:
                host.emit(StopTalking())
            case Form.MENU if self.mode.in_play:
                host.confirm(host.text("confirm_menu"), self._open_menu)
            case Form.MENU:
                self._open_menu()
            case Form.QUIT:
                host.confirm(host.text("confirm_quit"), self._quit)
            case _:
                return False
        return True

    def _open_menu(self) -> None:
        self.mode.successor = Menu(self.host)

    def _quit(self) -> None:
        self.host.emit(StopTalking())
        self.host.remark("goodbye")
        self.over = True

    def _hand_over(self) -> None:
        while self.mode.successor:
            if self.mode.in_play:
                self.host.emit(StopTalking())
            self.mode = self.mode.successor
            self.mode.begin()
