"""Moments at a table: one voice, two in turn, or one over another."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from kites_voice.hearing import RATE
from training.acoustics import Acoustics, Seat
from training.clips import Clip

LONGEST = 6 * RATE
RING = 0.3


class Voices:
    """Draws clips from groups of them, each with its share."""

    def __init__(self, groups: list[tuple[float, list[Clip]]], rng: np.random.Generator) -> None:
        self._rng = rng
        self._groups = [
            [clip for clip in clips if clip.cuts or len(clip.samples) < LONGEST] for _, clips in groups
        ]
        self._shares = np.array([share for share, _ in groups]) / sum(share for share, _ in groups)
        self._by_speaker = defaultdict(list)
        for clip in (clip for clips in self._groups for clip in clips):
            self._by_speaker[clip.speaker].append(clip)

    def group(self) -> list[Clip]:
        return self._groups[self._rng.choice(len(self._groups), p=self._shares)]

    def draw(self, speaker: str | None = None, group: list[Clip] | None = None) -> Clip:
        clips = self._by_speaker[speaker] if speaker else group or self.group()
        clip = clips[self._rng.integers(len(clips))]
        return self._some_words(clip) if clip.cuts else clip

    def _some_words(self, clip: Clip) -> Clip:
        """Calls are short, so real people must be heard saying little too."""
        count = min(self._rng.choice([1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 10]), len(clip.cuts))
        first = np.clip(self._rng.integers(-1, len(clip.cuts) - count + 2), 0, len(clip.cuts) - count)
        samples = clip.samples[clip.cuts[first][0] : clip.cuts[first + count - 1][1]].astype(np.float32)
        if not 0.22 * RATE < len(samples) < LONGEST:
            return self.draw(clip.speaker)
        samples *= np.minimum(np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1]) / 160, 1)
        return replace(
            clip, text=" ".join(clip.text.split()[first : first + count]), samples=samples, cuts=()
        )


@dataclass(frozen=True)
class Scene:
    text: str
    samples: np.ndarray
    judged: tuple[float, float] = (0, 1)
    """The part that the text covers. What the speller makes of the rest is its own affair."""


class Table:
    def __init__(self, voices: Voices, acoustics: Acoustics, rng: np.random.Generator) -> None:
        self._voices, self._acoustics, self._rng = voices, acoustics, rng

    def scene(self) -> Scene:
        rng, acoustics = self._rng, self._acoustics
        rings, clip = rng.random() < 0.78, self._voices.draw()
        seat = acoustics.seat(rings)
        text, heard = clip.text, acoustics.voice(clip.samples, seat, RING)
        lot, short = rng.random(), len(heard) < 2.2 * RATE
        if short and lot < 0.22:
            text, heard = self._in_turn(clip, heard, seat, rings)
        lead, tail = int(rng.uniform(0.04, 0.3) * RATE), int(rng.uniform(0, RING - 0.04) * RATE)
        heard = np.pad(heard[: len(heard) - tail], (lead, 0))
        if short and lot > 0.76:
            return self._over_a_remark(text, heard, rings)
        return Scene(text, acoustics.with_noise(heard))

    def _in_turn(self, clip: Clip, heard: np.ndarray, seat: Seat, rings: bool) -> tuple[str, np.ndarray]:
        rng, goes_on = self._rng, self._rng.random() < 0.4
        second = self._voices.draw(clip.speaker if goes_on else None)
        more = self._acoustics.voice(second.samples, seat if goes_on else self._acoustics.seat(rings), RING)
        at = len(heard) + int((rng.uniform(0, 0.5) - RING) * RATE)
        both = np.pad(heard, (0, at + len(more) - len(heard)))
        both[at:] += more * 10 ** (rng.normal(0, 3) / 20)
        return f"{clip.text} {second.text}", both

    def _over_a_remark(self, text: str, heard: np.ndarray, rings: bool) -> Scene:
        rng = self._rng
        before, after = (int(rng.uniform(0, most) * RATE) * (rng.random() < 0.5) for most in (0.6, 0.3))
        both = np.pad(heard, (before, after))
        remark = self._acoustics.voice(self._voices.draw().samples, self._acoustics.seat(rings))
        covered = np.resize(remark, int(len(both) * rng.uniform(0.7, 1)))
        at = 0 if before else len(both) - len(covered)
        both[at : at + len(covered)] += covered * 10 ** (-rng.uniform(4, 9) / 20)
        judged = (before / len(both), 1 - after / len(both))
        return Scene(text, self._acoustics.with_noise(both, television=False), judged)
