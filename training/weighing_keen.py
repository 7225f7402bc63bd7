"""Fits the scales of keen hearing's verdict to the benchmark's tune half, and prints them."""

import argparse
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from benchmarks.hearing.material import Clip, commands, remarks, vocabulary, wordings
from benchmarks.hearing.scoring import find_model
from benchmarks.hearing.trials import Trial, Trials
from kites_voice.hearing.engines.parakeet.engine import judged, needs_judging
from kites_voice.hearing.engines.parakeet.judge import ParakeetJudge
from kites_voice.hearing.engines.whisper.engine import spelt
from kites_voice.hearing.engines.whisper.speller import load_speller
from kites_voice.hearing.engines.whisper.tensors import open_weights
from training.weighing import CLIPS, Example, example, fit, stretches

CAUTION = 1.3


def scenes(language: str, folder: Path) -> Iterator[Trial]:
    """Fewer than for the small engine, as Parakeet is slow."""
    trials, plain = Trials(language, "tune", folder), commands(language, "tune", CLIPS)
    talk = trials.long_talk(0)
    return chain(
        *(trials.stock_words(), trials.cut_words(), trials.own_phrases()),
        islice(trials.table_talk(), 0, None, 2),
        *(trials.alone(plain[: CLIPS // 2], "room"), trials.alone(plain[CLIPS // 2 :], "loud")),
        trials.calls(CLIPS // 2, trials.over_remark),
        *(trials.alone(kind(language, "tune", CLIPS)[: CLIPS // 2]) for kind in (wordings, remarks)),
        [Trial(Clip("", None, "", "real", talk), talk, vocabulary(language))],
    )


def examples(language: str, folder: Path) -> Iterator[Example]:
    model = find_model(language, "parakeet")
    speller, judge = load_speller(open_weights(model.path), language), ParakeetJudge(model.judge, language)
    for trial in scenes(language, folder):
        for stretch in stretches(trial.recording):
            matches = spelt(chances := speller.spell(stretch.samples), trial.words)
            if needs_judging(matches, trial.words, is_alone=True):
                matches = judged(judge, stretch.samples, chances, matches, trial.words)
                yield from example(matches, trial)
                # Without its own phrase, a real person's short sentence is talk.
                if matches and matches[0].meaning == trial.clip.text and trial.clip.style != "real":
                    yield from example(matches[1:], trial)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="as for training.weighing")
    folder = parser.parse_args().speech
    found = [each for code in ("en", "nl") for each in examples(code, folder)]
    print("WITH_JUDGE", fit(found, CAUTION, "surprise", "margin"))


if __name__ == "__main__":
    main()
