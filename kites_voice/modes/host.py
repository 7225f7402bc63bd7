"""What every mode shares: the time, the settings, the words, and a way to speak."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, Literal

from kites_voice.language import Language, Phrasebook
from kites_voice.storage import FileProblemError, Settings, save_settings

from .outputs import Cue, Kind, Output, Record, Say, Urgency, always
from .problems import describe_file_problem

Refusal = Literal["not_understood", "not_allowed", "ambiguous"]
CONFIRM_WITHIN = 15.0
HEARD_BADLY = 5
"""Calls in one evening that had to be asked about."""


@dataclass(frozen=True)
class Confirmation:
    action: Callable[[], None]
    lapses_at: float


class Host:
    def __init__(
        self,
        language: Language,
        settings: Settings,
        dice: Random,
        *,
        settings_file: Path | None = None,
        history_file: Path | None = None,
    ) -> None:
        self.language, self.settings, self.dice = language, settings, dice
        self.history_file = history_file
        self.now = 0.0
        self.seconds_queued = 0.0
        """A sound that is started now is heard this much later."""
        self.hearing: Literal["loading", "ready", "none"] = "ready"
        self.engine = ""
        self.offers_parakeet = False
        """Set by whoever loads the engine: keen hearing would help, and is neither there nor on its way."""
        self.voices: Callable[[], Sequence[str]] = tuple
        self.confirmation: Confirmation | None = None
        self.last_said: list[Say] = []
        self._settings_file = settings_file
        self._outputs: list[Output] = []
        self._repeatable: list[Say] = []
        self._speeches = 0
        self._unclear_calls = 0
        self.seat(())

    def seat(self, players: Sequence[str]) -> None:
        """Make these names part of the commands."""
        synonyms = self.settings.synonyms.get(self.language.code)
        self.phrasebook = Phrasebook(self.language, players, synonyms, self.settings.call_word)

    def text(self, key: str, /, **slots: object) -> str:
        return self.language.say(key, **{"call": self.phrasebook.call_words[0], **slots})

    def emit(self, output: Output) -> None:
        self._outputs.append(output)

    def say(self, line: Say) -> None:
        """Say a line that "repeat" should bring back."""
        self._repeatable.append(line)
        self.emit(line)

    def reply(self, text: str, still_true: Callable[[], bool] = always) -> None:
        self.say(Say(text, "reply", Urgency.NEXT, still_true, firm=1))

    def remark(self, key: str, /, **slots: object) -> None:
        """A few words that are not worth repeating."""
        self.emit(Say(self.text(key, **slots), "reply", Urgency.NEXT))

    def speech(self, text: str, kind: Kind = "prompt", sound: str | None = None) -> None:
        """Something long, which gives way to the next command."""
        mine = self._speeches
        self.say(Say(text, kind, still_true=lambda: self._speeches == mine, firm=1, sound=sound))

    def end_speeches(self) -> None:
        self._speeches += 1

    def say_again(self) -> None:
        for line in self.last_said:
            self.speech(line.text, line.kind, line.sound)

    def problem(self, text: str) -> None:
        self.emit(Say(text, "problem", Urgency.CUT_IN, sound="fault"))

    def cue(self, name: str) -> None:
        self.emit(Cue(name))

    def log(self, event: str, **fields: object) -> None:
        self.emit(Record(event, fields))

    def refuse(self, reason: Refusal, key: str, /, **slots: object) -> None:
        self.log("refused", reason=reason)
        self.cue("refused")
        line = Say(self.text(key, **slots), "reply", Urgency.NEXT)
        # After "Sorry?", what a player wants repeated is the prompt.
        (self.emit if reason == "not_understood" else self.say)(line)

    def confirm(self, question: str, action: Callable[[], None]) -> None:
        self.confirmation = Confirmation(action, self.now + CONFIRM_WITHIN)
        self.reply(question)

    def remember(self, **changes: Any) -> None:
        """Change settings for good. If they cannot be saved, say so once and keep them for tonight."""
        self.settings = replace(self.settings, **changes)
        try:
            if self._settings_file:
                save_settings(self._settings_file, changes)
        except FileProblemError as error:
            self._settings_file = None
            self.problem(describe_file_problem(error, self.language, aloud=True))

    def change_engine(self, engine: str) -> None:
        """The loop sees the new setting at its next step, and loads it."""
        self.remember(engine=engine)
        self.hearing = "none" if engine == "keys" else "loading"

    def note_unclear_call(self) -> None:
        """After several, the menu offers keen hearing again."""
        self._unclear_calls += 1
        if self._unclear_calls == HEARD_BADLY and self.offers_parakeet:
            self.remember(parakeet_offered=False)

    @property
    def by_keys(self) -> bool:
        """Nobody can be heard, so prompts name keys."""
        return self.hearing == "none"

    @property
    def has_more_to_say(self) -> bool:
        return any(isinstance(output, Say) for output in self._outputs)

    def take_outputs(self) -> list[Output]:
        outputs, self._outputs = self._outputs, []
        self.last_said, self._repeatable = self._repeatable or self.last_said, []
        return outputs
