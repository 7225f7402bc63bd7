"""Whisper as it was published: slower than the speller, but it knows words, names and a hundred languages."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from kites_voice.hearing.engines.engine import Opinion
from kites_voice.hearing.engines.whisper.matching import Proof
from kites_voice.hearing.engines.whisper.spectrum import HOP, spectrum
from kites_voice.hearing.engines.whisper.tensors import open_weights
from kites_voice.hearing.engines.whisper.transformer import EMBEDDINGS, Transformer
from kites_voice.hearing.types import RATE, Samples

Text = tuple[int, ...]
Sound = dict[str, Samples]

# Windows, in rows of 20 ms. A short one is far quicker than the 30 s that Whisper was trained on.
SHORTEST_WINDOW, FULL_WINDOW = 150, 1500
# It stutters, though, unless it also gets the silence that would have followed. One row in this many does.
SILENCE_STRIDE = 8
MOST_TOKENS = 16
TOKENS_KEPT, PRIORS_KEPT = 1000, 2000


class WhisperJudge:
    def __init__(self, folder: Path, language: str) -> None:
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        marks = {t.content.strip("<|>"): n for n, t in self._tokenizer.get_added_tokens_decoder().items()}
        opening = ("startoftranscript", language, "transcribe", "notimestamps")
        self._opening, self._end = tuple(marks[m] for m in opening if m in marks), marks["endoftext"]
        pieces = self._tokenizer.decode_batch([[token] for token in range(self._end)])
        barred = np.array([*map(_is_unspoken, pieces), False], np.float32) * -100

        weights = open_weights(folder)
        self._bands = weights("encoder.conv1.weight").shape[1]
        self._encoder = Transformer(weights, "encoder", spectrum=np.float32, places=np.int64).encoder()
        floats = dict.fromkeys(("tokens", "unseen", "sound", "emphasis"), np.float32)
        self._decoder = Transformer(weights, "decoder", places=np.int64, **floats).decoder(barred)
        # A table uses few of the tokens, and all of them would take 20 MB even in 8 bits.
        self._embedding = lru_cache(TOKENS_KEPT)(
            lambda token: weights(EMBEDDINGS, slice(token, token + 1))[0]
        )
        hiss = np.random.default_rng(0).standard_normal(RATE).astype(np.float32)
        self._silence = self._encode(hiss, FULL_WINDOW)[:, :, SHORTEST_WINDOW::SILENCE_STRIDE].copy()
        self._prior = lru_cache(PRIORS_KEPT)(self._unheard)
        self._samples: Samples | None = None
        self._free: Text | None = None

    def weigh(self, samples: Samples, phrases: list[str]) -> Opinion:
        sound = self._sound(samples)
        self._free = self._write(sound) if self._free is None else self._free
        text = self._tokenizer.decode(list(self._free)).strip()
        if not phrases:
            return Opinion(text, {})
        choices = [{self._free, *self._spellings(text)}, *map(self._spellings, phrases)]
        chances = self._chances(set().union(*choices), sound)
        free, *scores = (_any_of([self._steps(each, chances) for each in texts]) for texts in choices)
        return Opinion(text, {phrase: score - free for phrase, score in zip(phrases, scores, strict=True)})

    def proofread(self, samples: Samples, phrases: list[str]) -> list[Proof]:
        """Far quicker than `weigh`, since nothing is written freely."""
        if not phrases:
            return []
        choices = [self._spellings(phrase) for phrase in phrases]
        chances, proofs = self._chances(set().union(*choices), self._sound(samples)), []
        for phrase, spellings in zip(phrases, choices, strict=True):
            steps = [self._steps(text, chances) for text in spellings]
            proofs.append(Proof(_any_of(steps), len(max(steps, key=sum)), self._prior(phrase)))
        return proofs

    def _unheard(self, phrase: str) -> float:
        """Each in a pass of its own, or the 8 bits would make it depend on what was said before."""
        texts = self._spellings(phrase)
        deaf = {"sound": np.zeros_like(self._silence[:, :, :1]), "emphasis": np.zeros(1, np.float32)}
        chances = self._chances(texts, deaf)
        return _any_of([self._steps(text, chances)[:-1] for text in texts])

    def _sound(self, samples: Samples) -> Sound:
        """The last is kept, as it is often asked about twice."""
        if self._samples is None or not np.array_equal(samples, self._samples):
            rows = min(max((len(samples) + RATE // 2) // (2 * HOP), SHORTEST_WINDOW), FULL_WINDOW)
            sound = np.concatenate([self._encode(np.pad(samples, (0, 1)), rows), self._silence], axis=2)
            emphasis = np.where(np.arange(sound.shape[2]) < rows, 0, np.log(SILENCE_STRIDE))
            self._samples, self._free = samples.copy(), None
            self._heard = {"sound": sound, "emphasis": emphasis.astype(np.float32)}
        return self._heard

    def _encode(self, samples: Samples, rows: int) -> Samples:
        places = np.arange(rows, dtype=np.int64)
        inputs = {"spectrum": spectrum(samples, 2 * rows, self._bands)[None], "places": places}
        encoded: Samples = self._encoder.run(None, inputs)[0]
        return encoded

    def _write(self, sound: Sound) -> Text:
        text: Text = ()
        while len(text) < MOST_TOKENS:
            if (token := int(self._chances([text], sound)[text].argmax())) == self._end:
                break
            text += (token,)
        return text

    def _steps(self, text: Text, chances: dict[Text, Samples]) -> list[float]:
        """The log chance of each of its tokens, and of its ending there."""
        return [float(chances[text[:place]][token]) for place, token in enumerate((*text, self._end))]

    def _chances(self, texts: Collection[Text], sound: Sound) -> dict[Text, Samples]:
        """The log chance of each token after each beginning of the texts. Shared ones are worked out once."""
        wholes = [self._opening + text for text in texts]
        starts = sorted({whole[:length] for whole in wholes for length in range(1, len(whole) + 1)})
        inputs = {
            "tokens": np.array([[self._embedding(start[-1]) for start in starts]]),
            "places": np.array([len(start) - 1 for start in starts], np.int64),
            "unseen": np.array([[-1e9 * (a[: len(b)] != b) for b in starts] for a in starts], np.float32),
        }
        chances = self._decoder.run(None, inputs | sound)[0][0]
        # The opening's own beginnings sort first, and are overwritten by the whole of it.
        return {start[len(self._opening) :]: row for start, row in zip(starts, chances, strict=True)}

    def _spellings(self, phrase: str) -> set[Text]:
        words = "".join(" " if _is_unspoken(sign) else sign for sign in phrase).lower().split()
        plain = " ".join(words)
        cased = {plain, plain.capitalize(), " ".join(map(str.capitalize, words))}
        encode = partial(self._tokenizer.encode, add_special_tokens=False)
        return {tuple(encode(f" {text}").ids[: 4 * MOST_TOKENS]) for text in cased}


def _any_of(spellings: list[list[float]]) -> float:
    return float(np.logaddexp.reduce([sum(steps) for steps in spellings]))


def _is_unspoken(piece: str) -> bool:
    """Without punctuation and figures it writes as the phrases do, and never "[Music]"."""
    # The second sign stands for part of a letter, which other alphabets need.
    return any(unicodedata.category(sign)[0] in "CNPS" and sign not in "'\ufffd" for sign in piece)
