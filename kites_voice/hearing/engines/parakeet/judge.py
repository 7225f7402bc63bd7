"""Weighs phrases by the transducer's forward sum: the chance of a text, over every way to time it."""

import math
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kites_voice.hearing.engines.engine import Opinion
from kites_voice.hearing.engines.parakeet.network import BLANK, STATE, STRIDE, Network
from kites_voice.hearing.letters import words_of
from kites_voice.hearing.types import Samples

Text = tuple[int, ...]
Chances = NDArray[np.float64]

# Tokens of a free reading, for each frame. Speech has far fewer; this only ends a stutter.
MOST_TOKENS = 2
# The share that it keeps of its wish to write nothing, which is what it does with a voice that it doubts.
RETICENCE = 0.2


class ParakeetJudge:
    def __init__(self, folder: Path, language: str, reticence: float = RETICENCE) -> None:
        self._network, self._reticence = Network(folder), reticence
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        pieces = [self._tokenizer.id_to_token(token) or "" for token in range(BLANK)]
        self._silent = [
            BLANK,
            *(n for n, piece in enumerate(pieces) if re.fullmatch(r"▁?[-.,!?:¿¡]+", piece)),
        ]
        # Without figures it has to spell numbers out, as the phrases do.
        barred = [bool(re.search(r"[\d<$€£%]", piece)) for piece in pieces]
        self._barred = np.array([*barred, False], np.float32) * -100
        # It cannot be told the language, and on a short clip it guesses badly unless that follows some.
        # The Dutch is "Dat is natuurlijk goed", by espeak-ng. English is heard better without.
        lead_in = Path(__file__).with_name(f"lead-in-{language}.flac")
        self._lead_in = soundfile.read(lead_in, dtype="float32")[0] if lead_in.is_file() else np.zeros(0)
        self._samples: Samples | None = None

    def weigh(self, samples: Samples, phrases: list[str]) -> Opinion:
        if self._samples is None or not np.array_equal(samples, self._samples):
            self._samples, self._frames = samples.copy(), self._encode(samples)
        spellings = {phrase: self._spellings(phrase) for phrase in phrases}
        free, chances = self._follow(self._frames, set().union(*spellings.values()))
        margins = {
            phrase: _nats(sum(chances[text] for text in texts)) - _nats(chances[free])
            for phrase, texts in spellings.items()
        }
        return Opinion(self._tokenizer.decode(list(free)).strip(), margins)

    def _spellings(self, phrase: str) -> set[Text]:
        written = re.sub(r"\bi\b", "I", " ".join(words_of(phrase)))
        return {
            tuple(self._tokenizer.encode(text).ids) for text in (written, written[:1].upper() + written[1:])
        }

    def _encode(self, samples: Samples) -> Samples:
        samples = np.pad(samples, (0, max(STRIDE - len(samples), 0)))
        level = np.float32(0.05 / max(float(samples.std()), 1e-6))
        sound = np.concatenate([self._lead_in, samples * level], dtype=np.float32)
        return self._network.encode(sound)[len(self._lead_in) // STRIDE :]

    def _follow(self, frames: Samples, wanted: set[Text]) -> tuple[Text, dict[Text, float]]:
        """The greedy reading, and the chance of it and of each wanted text.

        All grow together, a token at a time, so that those which begin alike share the work.
        """
        onward: dict[Text, set[int]] = defaultdict(set)
        for text in wanted:
            for length, token in enumerate(text):
                onward[text[:length]].add(token)
        chances: dict[Text, float] = {}
        free: Text = ()
        free_frame = 0
        texts: list[Text] = [()]
        states = np.zeros((1, 4 * STATE), np.float32)
        arrivals = np.eye(1, len(frames) + 1)
        while texts:
            outputs, states = self._network.predict([text[-1] if text else BLANK for text in texts], states)
            tokens, durations = self._network.join(frames, outputs, self._barred)
            tokens[:, :, BLANK] *= self._reticence
            tokens /= tokens.sum(axis=2, keepdims=True)
            silence = tokens[:, :, self._silent].sum(axis=2)
            tokens[:, :, self._silent] = 0
            waiting = _wait(arrivals, silence, durations)
            chances.update(zip(texts, waiting[:, -1], strict=True))
            if free in texts and len(free) < MOST_TOKENS * len(frames):
                row = texts.index(free)
                if step := _greedy_step(free_frame, tokens[row], silence[row], durations[row]):
                    onward[free].add(step[0])
                    free, free_frame = (*free, step[0]), step[1]
            rows = [row for row, text in enumerate(texts) for _ in onward[text]]
            texts = [(*text, token) for text in texts for token in onward[text]]
            written = waiting[rows, :-1] * tokens[rows, :, [text[-1] for text in texts]]
            arrivals, states = _move(written, durations[rows]), states[rows]
        return free, chances


def _greedy_step(frame: int, tokens: Samples, silence: Samples, durations: Samples) -> tuple[int, int] | None:
    """The next token from this frame on, and the frame after it."""
    while frame < len(tokens):
        token, duration = int(tokens[frame].argmax()), int(durations[frame].argmax())
        if tokens[frame, token] > silence[frame]:
            return token, frame + duration
        frame += max(duration, 1)
    return None


def _wait(arrivals: Chances, silence: Samples, durations: Samples) -> Chances:
    """The chance that each text is at each frame, with nothing more written. The last is the end."""
    count, longest = silence.shape[1], durations.shape[2] - 1
    steps = silence[:, :, None] * durations[:, :, 1:]
    steps[:, :, 0] += silence * durations[:, :, 0]  # Silence always takes time.
    at = np.pad(arrivals, ((0, 0), (0, longest)))
    for frame in range(count):
        at[:, frame + 1 : frame + 1 + longest] += at[:, frame, None] * steps[:, frame]
    return np.column_stack([at[:, :count], at[:, count:].sum(axis=1)])


def _move(written: Chances, durations: Samples) -> Chances:
    """From the chance that a token starts at each frame to the chance that it ends there."""
    _, count, kinds = durations.shape
    at = np.zeros((len(written), count + kinds))
    for duration in range(kinds):
        at[:, duration : duration + count] += written * durations[:, :, duration]
    return np.column_stack([at[:, :count], at[:, count:].sum(axis=1)])


def _nats(chance: float) -> float:
    return math.log(max(chance, 1e-300))
