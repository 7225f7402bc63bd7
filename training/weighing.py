"""Fits the scales of the small engine's verdict to the benchmark's tune half, and prints them."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.hearing.material import Clip, commands, remarks, vocabulary, wordings
from benchmarks.hearing.scoring import find_model
from benchmarks.hearing.trials import Trial, Trials
from kites_voice.hearing import RATE
from kites_voice.hearing.engines.whisper import blurred, verdict
from kites_voice.hearing.engines.whisper.engine import proofread, spelt
from kites_voice.hearing.engines.whisper.judge import WhisperJudge
from kites_voice.hearing.engines.whisper.matching import Match
from kites_voice.hearing.engines.whisper.speller import load_speller
from kites_voice.hearing.engines.whisper.tensors import open_weights
from kites_voice.hearing.letters import words_of
from kites_voice.hearing.signal.frames import Framer
from kites_voice.hearing.signal.stretches import Stretch, StretchFinder
from kites_voice.hearing.types import Samples

# A wrong card costs more than a wrong question, and the scenes have few natural wordings.
FALSE_CALL, NATURAL = 3.0, 3.0
# The log odds at which a wording is obeyed. Above nothing, since not obeying talk comes first.
CAUTION, PROOFREAD_CAUTION = 1.0, 1.3
# Keeps the scales small where the examples say little.
RESTRAINT = 0.1
CLIPS, TALK_SECONDS = 100, 600


Scales = verdict.Scales | blurred.Scales


@dataclass(frozen=True)
class Example:
    evidence: Scales
    odds_needed: float
    was_said: bool
    weight: float


def scenes(language: str, folder: Path) -> Iterator[Trial]:
    trials, plain = Trials(language, "tune", folder), commands(language, "tune", CLIPS)
    talk = trials.long_talk(0)[: TALK_SECONDS * RATE]
    return chain(
        *(trials.stock_words(), trials.cut_words(), trials.own_phrases(), trials.table_talk()),
        *(trials.alone(plain, scene) for scene in ("room", "loud")),
        trials.calls(CLIPS // 2, trials.over_remark),
        trials.alone(wordings(language, "tune", CLIPS)),
        trials.alone(remarks(language, "tune", CLIPS)),
        [Trial(Clip("", None, "", "real", talk), talk, vocabulary(language))],
    )


def stretches(recording: Samples) -> list[Stretch]:
    finder = StretchFinder()
    frames = Framer().frames(recording, np.zeros_like(recording), len(recording) / RATE)
    return list(filter(None, map(finder.add, frames)))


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


def fit(found: list[Example], caution: float, *left_out: str) -> Scales:
    """Logistic regression, by Newton's method in short steps, as whole ones can overshoot."""
    columns = zip(*(vars(example).values() for example in found), strict=True)
    evidence, needed, was_said, weights = (np.array(column, float) for column in columns)
    kind = type(found[0].evidence)
    evidence *= [name not in left_out for name in kind._fields]
    scales = np.zeros(evidence.shape[1])
    for _ in range(60):
        chances = (1 + np.tanh((evidence @ scales - needed + caution) / 2)) / 2
        slope = evidence.T @ (weights * (was_said - chances)) - RESTRAINT * scales
        curvature = evidence.T * weights * chances * (1 - chances) @ evidence
        scales += np.linalg.solve(curvature + RESTRAINT * np.eye(len(scales)), slope) / 3
    return kind(*scales.round(2).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "speech", type=Path, help="the recordings that benchmarks/hearing/people.py describes"
    )
    folder, by_speller, by_both = parser.parse_args().speech, [], []
    for language in ("en", "nl"):
        model = find_model(language, "whisper").path
        speller, judge = load_speller(open_weights(model), language), WhisperJudge(model, language)
        for trial in scenes(language, folder):
            for stretch in stretches(trial.recording):
                matches = spelt(speller.spell(stretch.samples), trial.words)
                by_speller += example(matches, trial)
                if verdict.is_open(matches, trial.words, math.inf):
                    by_both += example(proofread(judge, stretch.samples, matches, trial.words), trial)
    # The natural wordings are long, so surprise would come to favour the far-fetched.
    print("SPELLER", fit(by_speller, CAUTION, "surprise", "margin_a_letter"))
    print("PROOFREAD", fit(by_both, PROOFREAD_CAUTION, "surprise", "margin_a_letter"))


if __name__ == "__main__":
    main()
