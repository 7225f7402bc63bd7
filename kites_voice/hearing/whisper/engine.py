"""The Whisper engine: the speller names the likeliest phrases, and the decoder gives a second opinion."""

import numpy as np
from tokenizers import Tokenizer

from kites_voice.hearing.types import RATE, Model, Reading, Samples, Vocabulary
from kites_voice.hearing.whisper import verdict
from kites_voice.hearing.whisper.decoder import ROOT, Decoder
from kites_voice.hearing.whisper.encoder import FULL_WINDOW, SHORTEST_WINDOW, Encoder
from kites_voice.hearing.whisper.search import search
from kites_voice.hearing.whisper.speller import Speller, can_spell
from kites_voice.hearing.whisper.speller_network import SpellerNetwork, load_trained
from kites_voice.hearing.whisper.spelling import Spelling, letters
from kites_voice.hearing.whisper.verdict import Opinion
from kites_voice.hearing.whisper.weights import Weights

# One row in this many of the silence after the speech is attended to. More is quicker but coarser.
SILENCE_STRIDE = 8
# With these Whisper writes "[Music]" for speech that it finds hard.
_NOT_SPEECH = frozenset('[(*♪"')


class WhisperEngine:
    def __init__(self, model: Model) -> None:
        self._tokenizer = Tokenizer.from_buffer((model.path / "tokenizer.json").read_bytes())
        marks = {t.content.strip("<|>"): n for n, t in self._tokenizer.get_added_tokens_decoder().items()}
        texts = self._tokenizer.decode_batch([[token] for token in range(marks["endoftext"])])
        self._tokens = [token for token, text in enumerate(texts) if _NOT_SPEECH.isdisjoint(text)]
        self._spelling = Spelling([texts[token] for token in self._tokens])
        self._end = len(self._tokens)
        needed = ("endoftext", "startoftranscript", model.language, "transcribe", "notimestamps")
        self._tokens += [marks[mark] for mark in needed if mark in marks]
        self._opening = range(self._end + 1, len(self._tokens))

        self._encoder = Encoder(model.path)
        hiss = np.random.default_rng(0).standard_normal(RATE).astype(np.float32)
        window = self._encoder.encode(hiss, FULL_WINDOW)
        silence = window[len(window) * SHORTEST_WINDOW // FULL_WINDOW :: SILENCE_STRIDE]
        weights = Weights(model.path / "model.bin")
        self._decoder = Decoder(weights, self._tokens, silence, SILENCE_STRIDE)
        trained = load_trained(weights, model.language)
        self._speller = Speller(SpellerNetwork(weights, trained, model.language)) if trained else None

    def unknown_words(self, words: set[str]) -> set[str]:
        return set()

    def listen_for(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        # The beginnings of calls compete too, so that "play red and" is not bent into a whole one.
        calls = [phrase.split() for phrase in vocabulary.phrases if vocabulary.opens_call(phrase)]
        beginnings = [" ".join(words[:count]) for words in calls for count in range(1, len(words))]
        talk = [*vocabulary.lookalikes, *vocabulary.openers]
        self._candidates = list(dict.fromkeys([*vocabulary.phrases, *beginnings, *talk]))
        self._unspellable = [phrase for phrase in self._candidates if not can_spell(phrase)]
        if self._speller:
            self._speller.listen_for(self._candidates)

    def read(self, samples: Samples) -> Reading:
        vocabulary = self._vocabulary
        if self._speller is None:
            return verdict.judge(None, self._decode(samples, self._candidates), vocabulary)
        spelt = verdict.shortlist(self._speller.weigh(samples))
        if verdict.is_settled(spelt, vocabulary) and not vocabulary.dictation and not self._unspellable:
            return verdict.judge(spelt, None, vocabulary)
        return verdict.judge(spelt, self._decode(samples, [*spelt.margins, *self._unspellable]), vocabulary)

    def _decode(self, samples: Samples, phrases: list[str]) -> Opinion:
        self._spelling.listen_for(phrases)
        self._decoder.hear(self._encoder.encode(samples))
        states = self._decoder.grow(range(ROOT, ROOT + len(self._opening)), self._opening)
        found = search(self._decoder, self._spelling, states[-1:], self._end)
        text = self._tokenizer.decode([self._tokens[token] for token in found.free_tokens])
        scores = {phrase: found.scores.get(letters(phrase)) for phrase in phrases}
        margins = {phrase: score - found.free_score for phrase, score in scores.items() if score is not None}
        return Opinion(text.strip(" .,!?"), margins)
