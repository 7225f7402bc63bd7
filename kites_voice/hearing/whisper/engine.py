"""The Whisper engine: the speller names the likeliest phrases, and the decoder gives a second opinion."""

import numpy as np
from tokenizers import Tokenizer

from kites_voice.hearing.types import RATE, Model, Reading, Samples, Vocabulary
from kites_voice.hearing.whisper.decoder import Decoder
from kites_voice.hearing.whisper.encoder import FULL_WINDOW, Encoder, rows_in
from kites_voice.hearing.whisper.search import Findings, search
from kites_voice.hearing.whisper.speller import Speller
from kites_voice.hearing.whisper.spelling import Spelling
from kites_voice.hearing.whisper.verdict import judge
from kites_voice.hearing.whisper.weights import Weights

# One row in this many of the silence after the speech is attended to. More is quicker but coarser.
SILENCE_STRIDE = 8
SHORTLIST = 5


class WhisperEngine:
    def __init__(self, model: Model) -> None:
        self._tokenizer = Tokenizer.from_buffer((model.path / "tokenizer.json").read_bytes())
        marks = {t.content.strip("<|>"): n for n, t in self._tokenizer.get_added_tokens_decoder().items()}
        opening = ("startoftranscript", model.language, "transcribe", "notimestamps")
        self._opening = [marks[mark] for mark in opening if mark in marks]
        self._end = marks["endoftext"]
        self._spelling = Spelling(self._tokenizer.decode_batch([[token] for token in range(self._end)]))
        self._encoder = Encoder(model.path)
        hiss = np.random.default_rng(0).standard_normal(RATE).astype(np.float32)
        silence = self._encoder.encode(hiss, FULL_WINDOW)[150::SILENCE_STRIDE]
        tokens = range(marks["notimestamps"] + 1)
        self._decoder = Decoder(Weights(model.path / "model.bin"), tokens, silence, SILENCE_STRIDE)
        self._speller = Speller(model.language)

    def unknown_words(self, words: set[str]) -> set[str]:
        return set()

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._speller.listen_for([*vocabulary.call_words, *vocabulary.phrases])

    def read(self, samples: Samples) -> Reading:
        sound = self._encoder.encode(samples)
        m = self._speller.margins(sound[: rows_in(samples)])
        top = sorted(m, key=m.__getitem__, reverse=True)[:SHORTLIST]
        found = self.find(sound, top)
        free = self._tokenizer.decode(found.free_tokens).strip()
        return judge(Findings({p: m[p] / 3 for p in top}), free, self._vocabulary)

    def find(self, sound: Samples, phrases: list[str]) -> Findings:
        self._spelling.listen_for(phrases)
        self._decoder.nodes = 0
        self._decoder.hear(sound)
        states = self._decoder.grow(range(-1, len(self._opening) - 1), self._opening)
        return search(self._decoder, self._spelling, states[-1:], self._end)
