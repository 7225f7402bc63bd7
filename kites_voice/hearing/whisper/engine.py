"""The Whisper engine: weighs every phrase against what the model would write if left free."""

import numpy as np
from tokenizers import Tokenizer

from kites_voice.hearing.types import RATE, Model, Reading, Samples, Vocabulary
from kites_voice.hearing.whisper.decoder import ROOT, Decoder
from kites_voice.hearing.whisper.encoder import FULL_WINDOW, Encoder
from kites_voice.hearing.whisper.search import Findings, search
from kites_voice.hearing.whisper.spelling import Spelling
from kites_voice.hearing.whisper.verdict import judge
from kites_voice.hearing.whisper.weights import Weights

# Every how manieth row of the silence after the speech is attended to. More is quicker but coarser.
SILENCE_STRIDE = 8
# Tokens of example phrases that the model is shown as "what was said before".
PROMPT_TOKENS = 120


class WhisperEngine:
    def __init__(self, model: Model) -> None:
        self._tokenizer = Tokenizer.from_buffer((model.path / "tokenizer.json").read_bytes())
        self._marks = {
            t.content.strip("<|>"): n for n, t in self._tokenizer.get_added_tokens_decoder().items()
        }
        self._end = self._marks["endoftext"]
        self._texts = self._tokenizer.decode_batch([[token] for token in range(self._end)])
        self._spelling = Spelling(self._texts)
        self._encoder = Encoder(model.path)
        hiss = np.random.default_rng(0).standard_normal(RATE).astype(np.float32)
        silence = self._encoder.encode(hiss, FULL_WINDOW)[150::SILENCE_STRIDE]
        tokens = range(self._marks["notimestamps"] + 1)
        self._decoder = Decoder(Weights(model.path / "model.bin"), tokens, silence, SILENCE_STRIDE)
        self._hiss = self._encoder.encode(hiss)

    def unknown_words(self, words: set[str]) -> set[str]:
        return set()

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._spelling.listen_for([*vocabulary.call_words, *vocabulary.phrases])
        self._decoder.nodes = 0
        self._decoder.hear(self._hiss)
        if prompt := self._prompt():
            self._chain([self._marks["startofprev"], *prompt])
        self._prompt_nodes = self._decoder.nodes
        marks = ("startoftranscript", vocabulary.language, "transcribe", "notimestamps")
        self._opening = [self._marks[mark] for mark in marks if mark in self._marks]

    def read(self, samples: Samples) -> Reading:
        found = self.find(self._encoder.encode(samples))
        return judge(found, self._tokenizer.decode(found.free_tokens).strip(), self._vocabulary)

    def find(self, sound: Samples) -> Findings:
        self._decoder.nodes = self._prompt_nodes
        self._decoder.hear(sound)
        return search(self._decoder, self._spelling, self._chain(self._opening)[-1:], self._end)

    def _chain(self, tokens: list[int]) -> Samples:
        first = self._decoder.nodes
        return self._decoder.grow(range(first + ROOT, first + ROOT + len(tokens)), tokens)

    def _prompt(self) -> list[int]:
        """Phrases that between them use the commonest words of the vocabulary."""
        phrases = list(self._vocabulary.phrases)
        seen: set[str] = set()
        chosen = []
        for phrase in sorted(phrases, key=lambda p: not self._vocabulary.opens_call(p)):
            if not seen.issuperset(phrase.split()):
                seen.update(phrase.split())
                chosen.append(f" {phrase.capitalize()}.")
        ids: list[int] = []
        for text in chosen:
            more = self._tokenizer.encode(text, add_special_tokens=False).ids
            if len(ids) + len(more) <= PROMPT_TOKENS:
                ids = more + ids
        return ids
