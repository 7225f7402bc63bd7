"""Fits the scales of the second look at blurred speech to the benchmark's tune half, and prints them."""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.hearing import real
from benchmarks.hearing.scoring import find_model
from benchmarks.hearing.trials import Trials
from kites_voice.hearing.engines.whisper import blurred
from kites_voice.hearing.engines.whisper.engine import first_reading, needs_second_look, spelt
from kites_voice.hearing.engines.whisper.judge import WhisperJudge
from kites_voice.hearing.engines.whisper.speller import load_speller
from kites_voice.hearing.engines.whisper.tensors import open_weights
from training.weighing import Example, fit, labelled, scenes, stretches

CAUTION = 1.0


def examples(language: str, folder: Path) -> Iterator[Example]:
    model, trials = find_model(language, "whisper").path, Trials(language, "tune", folder)
    speller, judge = load_speller(open_weights(model), language), WhisperJudge(model, language)
    # Talk in a loud room is as blurred as a strange voice, so there must be plenty of it.
    talk = trials.alone(real.talk(folder, language, "tune"), "loud")
    for trial in chain(scenes(language, folder), trials.own_phrases(trials.over_talker), talk):
        for stretch in stretches(trial.recording):
            samples, words = stretch.samples, trial.words
            chances = speller.spell(samples)
            guesses = blurred.guesses(judge, samples, chances, words)
            if guesses and needs_second_look(first_reading(judge, samples, spelt(chances, words), words)):
                for guess in guesses:
                    yield from labelled(guess.words, guess.evidence, blurred.OBEY, trial)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="as for training.weighing")
    folder = parser.parse_args().speech
    print("BLURRED", fit([each for code in ("en", "nl") for each in examples(code, folder)], CAUTION))


if __name__ == "__main__":
    main()
