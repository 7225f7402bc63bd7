"""The Vosk engine: a grammar of the phrases, with table-talk words as decoys."""

import contextlib
import json

import numpy as np
import vosk

from kites_voice.hearing.types import RATE, Model, Reading, Samples, Vocabulary

# Higher refuses more calls in noise; lower obeys more of the talk that the grammar bends into a phrase.
MIN_CONFIDENCE = 0.7


class VoskEngine:
    def __init__(self, model: Model) -> None:
        vosk.SetLogLevel(-1)
        with contextlib.chdir(model.path):  # On Windows Vosk cannot open a path with accents.
            self._model = vosk.Model(".")
        self._unknown_marks = {"[unk]", "<UNK>", "<unk>"}
        self._unknown_marks -= self.unknown_words(self._unknown_marks)

    def unknown_words(self, words: set[str]) -> set[str]:
        return {word for word in words if self._model.vosk_model_find_word(word) < 0}

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        lines = [*vocabulary.phrases, *vocabulary.call_words, *vocabulary.decoys, *vocabulary.openers]
        known = [line for line in lines if not self.unknown_words(set(line.split()))]
        self._grammar = json.dumps(known + sorted(self._unknown_marks), ensure_ascii=False) if known else None

    def read(self, samples: Samples) -> Reading:
        words, confidence = self._transcribe(samples, self._grammar)
        sure = confidence >= MIN_CONFIDENCE
        if words in self._vocabulary.phrases and sure and not self._vocabulary.dictation:
            return Reading(words, "phrase")
        if self._vocabulary.dictation:
            # A grammar would bend any name into a phrase, so the free reading has to agree.
            free, _ = self._transcribe(samples, None)
            return Reading(free, "phrase" if free in self._vocabulary.phrases else "talk")
        if self._vocabulary.opens_call(words) and self._begins_a_phrase(words):
            return Reading(words, "unclear")
        return Reading(words if words in self._vocabulary.openers else "", "talk")

    def _begins_a_phrase(self, words: str) -> bool:
        known = " ".join(word for word in words.split() if word not in self._unknown_marks)
        return any(f"{phrase} ".startswith(f"{known} ") for phrase in self._vocabulary.phrases)

    def _transcribe(self, samples: Samples, grammar: str | None) -> tuple[str, float]:
        """The words, and the confidence of the weakest."""
        # A new recogniser is cheap, whereas changing an old one's grammar can kill the process.
        recogniser = vosk.KaldiRecognizer(self._model, RATE, *([grammar] if grammar else []))
        recogniser.SetWords(True)
        scaled = samples * (0.5 / max(float(np.abs(samples).max()), 1e-6))
        recogniser.AcceptWaveform((np.pad(scaled, RATE // 10) * 32767).astype(np.int16).tobytes())
        words = json.loads(recogniser.FinalResult()).get("result", [])
        return " ".join(word["word"] for word in words), min((word["conf"] for word in words), default=0.0)
