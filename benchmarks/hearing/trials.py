"""The recordings that are measured on, each with what should come of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.hearing import real
from benchmarks.hearing.material import Clip, commands, table_talk, vocabulary
from benchmarks.hearing.rooms import SCENES, crowd, place, rms
from kites_voice.hearing import RATE, Vocabulary

GAP = 0.25
# Seconds for which a lone talker is heard before a call, and after it.
TALKER_LEAD, TALKER_TAIL = 2.5, 1.5


@dataclass(frozen=True)
class Trial:
    clip: Clip
    recording: np.ndarray
    words: Vocabulary


Voices = list[tuple[float, np.ndarray, float]]
Company = Callable[[Clip, int, np.random.Generator], Voices]
"""Puts other voices round a call."""


@dataclass(frozen=True)
class Trials:
    language: str
    split: str
    folder: Path | None

    def alone(
        self, clips: list[Clip], scene: str = "room", words: Vocabulary | None = None
    ) -> Iterator[Trial]:
        rng = np.random.default_rng(SCENES[scene] or 0)
        for clip in clips:
            recording = place(clip.samples, SCENES[scene], self.language, self.split, rng)
            yield Trial(clip, recording, words or vocabulary(self.language))

    def own_phrases(self, company: Company | None = None) -> Iterator[Trial]:
        """All of a corpus's phrases are listened for at once, beside the stock vocabulary."""
        stock = vocabulary(self.language)
        for corpus, clips in real.own_phrases(self.folder, self.language, self.split).items():
            words = replace(stock, phrases={**stock.phrases, **{clip.text: clip.meaning for clip in clips}})
            clips = [replace(clip, style=corpus) for clip in clips]
            yield from self.among(clips[::3], company, words) if company else self.alone(clips, words=words)

    def stock_words(self) -> Iterator[Trial]:
        clips = real.single_clips(self.folder, self.language, "word", self.split)
        return self.alone(clips * (1 if len(clips) > 30 else 3), words=vocabulary(self.language, bare=True))

    def cut_words(self) -> Iterator[Trial]:
        clips = real.cut_words(self.folder, self.language, self.split)
        return self.alone(clips * 2, words=vocabulary(self.language, bare=True))

    def calls(self, count: int, company: Company) -> Iterator[Trial]:
        """Card calls, as every other command is one."""
        clips = commands(self.language, self.split, 2 * count)[::2]
        return self.among(clips, company)

    def among(self, clips: list[Clip], company: Company, words: Vocabulary | None = None) -> Iterator[Trial]:
        rng, words = np.random.default_rng(7), words or vocabulary(self.language)
        for number, clip in enumerate(clips):
            yield Trial(clip, crowd(company(clip, number, rng), self.language, self.split, rng), words)

    def table_talk(self) -> Iterator[Trial]:
        """Each sentence once in each scene, by another voice."""
        clips = table_talk(self.language, self.split, takes=len(SCENES))
        size = len(clips) // len(SCENES)
        for take, scene in enumerate(SCENES):
            yield from self.alone(clips[take * size :][:size], scene)

    def long_talk(self, seed: int) -> np.ndarray:
        """All the real talk, shuffled, with pauses of 0.2 to 1.5 s and a new seat every few sentences."""
        rng, parts = np.random.default_rng(seed), []
        clips = real.talk(self.folder, self.language, self.split)
        for numbers in np.array_split(rng.permutation(len(clips)), len(clips) // 8):
            voices, start = [], 0.0
            for number in numbers[:8]:
                voices.append((start, clips[number].samples, rng.normal(0, 2)))
                start += len(clips[number].samples) / RATE + rng.uniform(0.2, 1.5)
            part = crowd(voices, self.language, self.split, rng)
            parts.append(part * 0.03 / rms(part))
        return np.concatenate(parts)

    # Company

    @property
    def companies(self) -> dict[str, Company]:
        talker = {"over one real talker 10 dB down": self.over_talker} if self.folder else {}
        return {
            "0.25 s before or after another voice": self.beside,
            "over a remark 6 dB down": self.over_remark,
            **talker,
        }

    def _remark(self, call: Clip, number: int, rng: np.random.Generator) -> np.ndarray:
        """By someone else: table talk and real people's sentences in turn, or for a real caller those."""
        is_real = self.folder and (number % 4 > 1 or call.style in real.SHORT)
        clips = (partial(real.talk, self.folder) if is_real else table_talk)(self.language, self.split)
        # A short sentence of a real person's may be among the own phrases that are listened for.
        clips = [clip for clip in clips if not 0 < len(clip.text.split()) <= real.SHORT.get(clip.style, 0)]
        others = [
            clip for clip in clips if clip.voice != call.voice and 0.6 * RATE < len(clip.samples) < 4 * RATE
        ]
        return others[rng.integers(len(others))].samples

    def beside(self, call: Clip, number: int, rng: np.random.Generator) -> Voices:
        first, second = (self._remark(call, number, rng), call.samples)[:: 1 if number % 2 else -1]
        return [(0, first, 0), (len(first) / RATE + GAP, second, 0)]

    def over_remark(self, call: Clip, number: int, rng: np.random.Generator) -> Voices:
        remark = self._remark(call, number, rng)
        return [(0, remark, -6), (rng.uniform(0, 0.6) * len(remark) / RATE, call.samples, 0)]

    def over_talker(self, call: Clip, number: int, rng: np.random.Generator) -> Voices:
        clips = [
            clip for clip in real.talk(self.folder, self.language, self.split) if clip.voice != call.voice
        ]
        clips = [clip for clip in clips if clip.style in ("librispeech", "fillets-big", "nathalie")]
        speaker = clips[rng.integers(len(clips))].voice
        theirs = [clip.samples / rms(clip.samples) for clip in clips if clip.voice == speaker]
        talk = np.concatenate([theirs[n] for n in rng.integers(len(theirs), size=8)])
        length = len(call.samples) + round((TALKER_LEAD + TALKER_TAIL) * RATE)
        return [(0, np.resize(talk, length), -10), (TALKER_LEAD, call.samples, 0)]
