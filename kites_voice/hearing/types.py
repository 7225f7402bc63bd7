"""The plain data that goes in and out of hearing. Times are seconds on the caller's clock."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from kites_voice.base.samples import Samples as Samples
from kites_voice.hearing.grammar import TALK, Either, Grammar, Listed, walk

RATE = 16000
FRAME = 512
"""Samples that are judged together; the voice detector takes no other size."""
FRAME_SECONDS = FRAME / RATE
SAME_SENTENCE = 0.6
"""Seconds of pause within which one voice is still in its sentence. Longer loses more real calls."""
BENT = 6.0
"""Nats of misfit that more words may add. Less overlooks a soft "don't"; more loses calls to remarks."""

Verdict = Literal["phrase", "unclear", "ambiguous", "talk"]
EngineName = Literal["vosk", "whisper", "parakeet"]
LIBRARIES: dict[EngineName, tuple[str, ...]] = {
    "vosk": ("onnxruntime", "onnx", "vosk"),
    "whisper": ("onnxruntime", "onnx", "tokenizers"),
    "parakeet": ("onnxruntime", "onnx", "tokenizers"),
}
"""What each engine needs that an installation may lack."""
ModelProblem = Literal[
    "no_network",
    "refused",
    "corrupt",
    "disk",
    "not_found",
    "not_a_model",
    "no_room",
    "no_memory",
    "too_slow",
    "no_library",
]


@dataclass(frozen=True)
class Vocabulary:
    language: str
    phrases: Mapping[str, str]
    """Lower-case spoken text to its meaning. Synonyms share a meaning."""
    call_words: tuple[str, ...] = ()
    """Words that open a card call."""
    decoys: tuple[str, ...] = ()
    """Common words of table talk."""
    lookalikes: tuple[str, ...] = ()
    """Whole sentences of talk that sound almost like a phrase, and so have to compete with it."""
    dictation: bool = False
    """Speech that is no phrase comes back as free text."""
    answers: tuple[str, ...] = ()
    """Phrases that answer the question just asked. Being likelier than talk, they may be less clear."""
    openers: tuple[str, ...] = ()
    """Beginnings of talk, such as "don't". An engine names one that it hears, though the verdict is talk."""
    grammar: Grammar | None = None
    """More wordings than could be listed as phrases."""
    fillers: tuple[str, ...] = ()
    """Sounds of hesitation, which the grammar allows anywhere."""

    @cached_property
    def wordings(self) -> Grammar:
        talk = Listed(dict.fromkeys([*self.lookalikes, *self.openers], TALK))
        return Either(Listed(self.phrases), Either(self.grammar, talk) if self.grammar else talk)

    @cached_property
    def listed(self) -> Grammar:
        """The plain phrases, and the talk that competes with them."""
        talk = {words: self.meaning(words) or TALK for words in (*self.lookalikes, *self.openers)}
        return Listed({**talk, **self.phrases})

    def meaning(self, words: str) -> str | None:
        """None for all that is no command."""
        state = walk(self.wordings, words.split())
        return None if state is None else self.wordings.meaning(state) or None

    def has_call_word(self, words: str) -> bool:
        """Anywhere, and in any form that begins alike: "I'm playing"."""
        return any(f" {call_word}" in f" {words}" for call_word in self.call_words)

    def is_loose(self, words: str) -> bool:
        """One word, or neither a plain phrase nor a card call. It may be part of a remark: "start nog"."""
        return " " not in words or not (words in self.phrases or self.has_call_word(words))

    def is_half_call(self, words: str) -> bool:
        """Whether they lack only a call's last word, as "play red and" does and "shall I play" does not."""
        if not self.has_call_word(words) or (state := walk(self.wordings, words.split())) is None:
            return False
        steps = self.wordings.after(state)
        return any(word in steps and self.wordings.meaning(steps[word]) for word in self._call_endings)

    @cached_property
    def _call_endings(self) -> list[str]:
        return list(dict.fromkeys(words.split()[-1] for words in self.phrases if self.opens_call(words)))

    def opens_call(self, words: str) -> bool:
        return any(f"{words} ".startswith(f"{call_word} ") for call_word in self.call_words)


@dataclass(frozen=True)
class Reading:
    """What an engine makes of one stretch of speech."""

    words: str
    verdict: Verdict
    guessed: bool = False
    """The phrase fits best, but was not heard to the letter."""
    known_talk: bool = field(default=False, compare=False)
    """It is clearly a sentence that the grammar knows for talk, such as "don't play red"."""
    misfit: float = field(default=0.0, compare=False)
    """The nats by which the words lie behind what was heard, if the engine can tell."""

    @property
    def is_slight(self) -> bool:
        """Too little to act on if the speaker goes straight on."""
        return self.guessed or " " not in self.words

    def is_bent(self, part: "Reading") -> bool:
        """Whether the words that it has beyond `part` were hardly heard: some wording fits any remark."""
        return self.misfit > part.misfit + BENT

    def is_talk_round(self, part: "Reading") -> bool:
        return self.known_talk and not self.is_bent(part)


NO_CALL = Reading("", "talk")


@dataclass(frozen=True)
class Search:
    """Speech to look for calls in. Times are seconds into the samples."""

    samples: Samples
    since: float = 0.0
    """Calls that end earlier have been looked for before."""
    until: float = math.inf
    """Calls that end later may not be over."""
    headless: bool = False
    """The samples begin in the middle of speech."""


@dataclass(frozen=True)
class Turn:
    """What one person said without a break. Times are seconds into the samples that held it."""

    start: float
    end: float
    reading: Reading


@dataclass(frozen=True)
class Utterance:
    start: float
    end: float
    words: str
    """A wording of the vocabulary if the verdict is "phrase"; otherwise a guess at one, or empty."""
    verdict: Verdict
    """Unclear speech seems meant as a call, ambiguous speech fits two meanings, and talk is to be ignored."""


@dataclass(frozen=True)
class Hesitation:
    """A phrase was heard that may yet go on. Its `Utterance` follows."""

    start: float
    end: float
    words: str


@dataclass(frozen=True)
class Slip:
    """Someone spoke while the gate was closed."""

    start: float


@dataclass(frozen=True)
class DoubleClap:
    at: float


@dataclass(frozen=True)
class RecogniserLost:
    """The recogniser died or hung, and is being restarted."""


@dataclass(frozen=True)
class RecogniserBack:
    """The recogniser works again."""


Event = Utterance | Hesitation | Slip | DoubleClap | RecogniserLost | RecogniserBack


@dataclass(frozen=True)
class Model:
    engine: EngineName
    language: str
    path: Path
    judge: Path | None = None
    """Parakeet's folder. It judges beside the speller, so `path` is then Whisper's."""


class ModelError(Exception):
    def __init__(self, reason: ModelProblem, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason: ModelProblem = reason
        self.detail = detail
        """The path, model name or words at fault."""
