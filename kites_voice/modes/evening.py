"""A whole evening: turns words and keys into commands, keeps the ones that work anywhere, and
passes the rest to the menu, lesson or game of the moment."""

from dataclasses import replace

from kites_voice.language import VERB_CALLS, WEIGHED, Command, Form, KeyReader, Press, Scope, UnknownKeyError

from .asking import Asking
from .host import Host
from .menu import Menu
from .mode import Beat, Heard, Mode
from .outputs import StopTalking
from .preferences import change_preference

YES_OR_NO = (Form.YES, Form.NO)
ASK_ANYWAY = (Form.QUIT, Form.RAN_OUT)
"""These ask for a yes of their own, and one question is enough."""


class Evening:
    def __init__(self, host: Host, first: Mode) -> None:
        self.host, self.mode = host, first
        self.over = False
        self.last_words = ""
        """The latest command, in the players' language."""
        self._keys = KeyReader()
        self._asking = Asking(host)

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (*[Scope.ANSWER] * self._wants_yes_or_no(), *self.mode.scopes, Scope.ALWAYS)

    @property
    def answers(self) -> tuple[Command, ...]:
        """To the question just asked, by the mode or by the evening."""
        return (*self.mode.answers, *map(Command, YES_OR_NO * self._wants_yes_or_no()))

    def begin(self) -> None:
        self.mode.begin()
        self._hand_over()

    def tick(self, beat: Beat) -> None:
        if first_try := self._asking.about:
            # The sand and the bots wait for an answer as they do for a call under way.
            beat = replace(beat, utterance_since=first_try.start)
        self.mode.tick(beat)
        self._hand_over()

    # Input

    def speech(self, words: str, start: float, end: float) -> None:
        """Words said aloud. Whatever is no command is table talk, and gets no reply."""
        command = self._parse(words)
        if command and self._asking.is_shouted_again(command):
            return
        heard = self._weigh(Heard(command, start, end, spoken=True)) if command else None
        if self.mode.forbids_speech(
            start, heard.command if heard and (heard.sure or heard.replaces) else None
        ):
            return
        if heard:
            self._take(heard)
        elif command is None and self.host.phrasebook.seems_a_call(words, self.scopes):
            self._asking.drop()
            self.mode.not_understood()
        else:
            self._overhear(words, start)
        self._hand_over()

    def talk(self, words: str, start: float) -> None:
        """Speech that the recogniser is sure is no command, whatever its guess at the words."""
        if not self.mode.forbids_speech(start, None):
            self._overhear(words, start)
            self._hand_over()

    def unclear(self, start: float, *, ambiguous: bool, words: str = "", end: float | None = None) -> None:
        """Speech that seems meant for the game, but cannot be trusted. `words` is the best guess at it."""
        if self.mode.microphone_closed:
            self.mode.forbids_speech(start, None)
            return
        command, end = self._parse(words), self.host.now if end is None else end
        if command and self._asking.is_shouted_again(command):
            return
        answers = command is not None and command.form in YES_OR_NO
        guess = Heard(command, start, end, spoken=True, sure=False) if command and not answers else None
        if heard := guess and self._weigh(guess):
            self._take(heard)
        elif command and not self._needs_reply(command):
            self._overhear("", start)
        elif ambiguous:
            self.host.refuse("ambiguous", "ambiguous")
        else:
            self.mode.not_understood()
        self._hand_over()

    def hesitation(self, words: str) -> None:
        if (command := self._parse(words)) and command.scope not in WEIGHED and self.mode.heeds(command):
            self.mode.foresee(command)

    def typed(self, line: str) -> None:
        now, command = self.host.now, self._parse(line)
        if heard := command and self._weigh(Heard(command, now, now, spoken=False)):
            self._take(heard)
        elif self.mode.takes_dictation:
            self.mode.overhear(line)
        elif not (command and command.form in YES_OR_NO):
            self.mode.not_understood()
        self._hand_over()

    def key(self, key: str) -> None:
        now = self.host.now
        self._asking.drop()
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
        return self.host.phrasebook.parse(words, self.scopes, self.answers)

    def _weigh(self, heard: Heard) -> Heard | None:
        """What to obey or to ask about, if anything."""
        if settled := self._asking.settled_by(heard):
            if settled.command.scope in VERB_CALLS:
                self.host.note_unclear_call()
            return settled
        if heard.command.form in YES_OR_NO and self._wants_yes_or_no():
            return heard
        weighed = self.mode.weigh(heard)
        if weighed is None or not self.mode.heeds(weighed.command):
            return None
        return weighed if weighed.sure or self.mode.worth_asking(weighed) else None

    def _take(self, heard: Heard) -> None:
        if heard.command.form is Form.NO and self._asking.about:
            self._asking.drop()
            self.mode.overhear("")
            self.host.remark("carrying_on")
        elif heard.sure or heard.command.form in ASK_ANYWAY:
            self._obey(heard)
        else:
            self.host.confirmation = None
            self._asking.ask(heard)

    def _overhear(self, words: str, start: float) -> None:
        self._asking.talked_over(start)
        self.mode.overhear(words)

    def _needs_reply(self, guess: Command) -> bool:
        """A poor guess that makes no sense now was most likely talk, unless it is a call or an answer."""
        if guess.form in YES_OR_NO:
            return self._wants_yes_or_no() or guess in self.mode.answers
        return guess.scope in VERB_CALLS

    def _wants_yes_or_no(self) -> bool:
        return self._confirming() or self._asking.about is not None

    def _confirming(self) -> bool:
        return self.host.confirmation is not None and self.host.now < self.host.confirmation.lapses_at

    def _yes_or_no(self, key: str) -> Command | None:
        """While such a question is open, the first letters of yes and no answer it."""
        phrases = self.host.language.commands[Scope.ALWAYS]
        keys = {phrases[form][0][:1]: form for form in YES_OR_NO}
        if key in keys and (self._confirming() or Command(Form.YES) in self.mode.answers):
            return Command(keys[key])
        # Any other key means that the player has moved on, and the next Y is yellow again.
        self.host.confirmation = None
        return None

    # Commands

    def _obey(self, heard: Heard) -> None:
        host, command = self.host, heard.command
        self._asking.drop()
        confirmation = host.confirmation if self._confirming() and command.form in YES_OR_NO else None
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
            self._asking.drop()
            self.mode = self.mode.successor
            self.mode.begin()
