"""Cuts recordings into speech as the game does, and labels what an engine takes it for."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.hearing.material import Clip, vocabulary
from benchmarks.hearing.trials import Trial, Trials
from kites_voice.hearing import RATE
from kites_voice.hearing.engines.whisper import verdict
from kites_voice.hearing.engines.whisper.matching import Match
from kites_voice.hearing.engines.whisper.speller import load_speller
from kites_voice.hearing.engines.whisper.tensors import open_weights
from kites_voice.hearing.letters import words_of
from kites_voice.hearing.signal.frames import Framer
from kites_voice.hearing.signal.stretches import StretchFinder
from kites_voice.hearing.types import Samples
from training.weighing.regression import Example, Scales

# A wrong card costs more than a wrong question, and the scenes have few natural wordings.
FALSE_CALL, NATURAL = 3.0, 3.0
CLIPS = 100

Examples = Iterator[tuple[str, Iterable[Example]]]
"""With the name of the scales that they are for."""


def real_talk(trials: Trials, seconds: int | None = None) -> Trial:
    talk = trials.long_talk(0)[: seconds and seconds * RATE]
    return Trial(Clip("", None, "", "real", talk), talk, vocabulary(trials.language))


def speech_in(
    scenes: Iterable[Trial], whisper: Path, language: str
) -> Iterator[tuple[Trial, Samples, Samples]]:
    """Each stretch: its trial, its samples, and the speller's chances."""
    speller = load_speller(open_weights(whisper), language)
    for trial in scenes:
        sound, finder = trial.recording, StretchFinder()
        frames = Framer().frames(sound, np.zeros_like(sound), len(sound) / RATE)
        for stretch in filter(None, map(finder.add, frames)):
            yield trial, stretch.samples, speller.spell(stretch.samples)


def example(matches: list[Match], trial: Trial) -> Iterator[Example]:
    if matches and (best := matches[0]).meaning:
        evidence = verdict.evidence(best, verdict.lead_over_unlike(matches), trial.words)
        yield from labelled(best.words, evidence, verdict.odds_needed(best), trial)


def labelled(heard: str, evidence: Scales, odds_needed: float, trial: Trial) -> Iterator[Example]:
    clip, words = trial.clip, trial.words
    was_said = words.meaning(heard) == clip.meaning
    # Words that were really spoken are no mishearing, even where they meant something else.
    if not was_said and f" {heard} " in f" {' '.join(words_of(clip.text.lower()))} ":
        return
    # A lone word in running talk has mostly been said too, and is left to the phrasing.
    if not clip.text and " " not in heard:
        return
    if was_said:
        weight = 1 if heard in words.phrases else NATURAL
    else:
        weight = FALSE_CALL if words.has_call_word(heard) else 1
    yield Example(evidence, odds_needed, was_said, weight)
