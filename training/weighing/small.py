"""Examples for the small engine's first and second look."""

import math
from collections.abc import Iterator
from itertools import chain

from benchmarks.hearing import real
from benchmarks.hearing.material import commands, remarks, wordings
from benchmarks.hearing.scoring import find_model
from benchmarks.hearing.trials import Trial, Trials
from kites_voice.hearing.engines.whisper import blurred, verdict
from kites_voice.hearing.engines.whisper.engine import first_reading, needs_second_look, proofread, spelt
from kites_voice.hearing.engines.whisper.judge import WhisperJudge
from training.weighing.examples import CLIPS, Examples, example, labelled, real_talk, speech_in

TALK_SECONDS = 600


def _scenes(trials: Trials) -> Iterator[Trial]:
    plain = commands(trials.language, trials.split, CLIPS)
    return chain(
        *(trials.stock_words(), trials.cut_words(), trials.own_phrases(), trials.table_talk()),
        *(trials.alone(plain, scene) for scene in ("room", "loud")),
        trials.calls(CLIPS // 2, trials.over_remark),
        *(trials.alone(kind(trials.language, trials.split, CLIPS)) for kind in (wordings, remarks)),
        [real_talk(trials, TALK_SECONDS)],
    )


def first_look(trials: Trials) -> Examples:
    model = find_model(trials.language, "whisper").path
    judge = WhisperJudge(model, trials.language)
    for trial, samples, chances in speech_in(_scenes(trials), model, trials.language):
        matches = spelt(chances, trial.words)
        yield "SPELLER", example(matches, trial)
        if verdict.is_open(matches, trial.words, math.inf):
            yield "PROOFREAD", example(proofread(judge, samples, matches, trial.words), trial)


def second_look(trials: Trials) -> Examples:
    model = find_model(trials.language, "whisper").path
    judge = WhisperJudge(model, trials.language)
    # Talk in a loud room is as blurred as a strange voice, so there must be plenty of it.
    talk = trials.alone(real.talk(trials.folder, trials.language, trials.split), "loud")
    scenes = chain(_scenes(trials), trials.own_phrases(trials.over_talker), talk)
    for trial, samples, chances in speech_in(scenes, model, trials.language):
        words = trial.words
        guesses = blurred.guesses(judge, samples, chances, words)
        if guesses and needs_second_look(first_reading(judge, samples, spelt(chances, words), words)):
            for guess in guesses:
                yield "BLURRED", labelled(guess.words, guess.evidence, blurred.OBEY, trial)
