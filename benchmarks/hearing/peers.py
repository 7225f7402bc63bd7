"""Stock recognisers on the same recordings, with their free transcripts taken for commands."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.hearing.material import needs_confirming
from benchmarks.hearing.scoring import Row, find_model, outcome, shares
from benchmarks.hearing.trials import Trial, Trials
from benchmarks.hearing.voices import CACHE
from kites_voice.hearing import RATE
from kites_voice.hearing.engines.parakeet.judge import ParakeetJudge
from kites_voice.hearing.letters import letters, words_of

Transcriber = Callable[[np.ndarray], str]
# They are spared most of the babble round the speech, in which they would invent words.
CUT = slice(round(0.7 * RATE), -round(0.8 * RATE))


def faster_whisper(language: str) -> Transcriber:
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    if not (folder := CACHE / "faster-whisper-tiny").exists():
        TransformersConverter("openai/whisper-tiny", copy_files=["tokenizer.json"]).convert(str(folder))
    model = WhisperModel(str(folder), compute_type="int8", cpu_threads=1)
    return lambda samples: " ".join(part.text for part in model.transcribe(samples, language=language)[0])


def parakeet(language: str) -> Transcriber:
    judge = ParakeetJudge(find_model(language, "parakeet").judge, language, reticence=1)
    return lambda samples: judge.weigh(samples, []).text


def score(transcribe: Transcriber, trials: Trials, count: int, every: int) -> Iterator[Row]:
    groups = {"Calls 0.25 s before or after another voice": trials.calls(count // 3, trials.beside)}
    if trials.folder:
        groups["Real people's short phrases, as own phrases"] = trials.own_phrases()
        groups["Real people's stock words"] = trials.stock_words()
        groups["Real stock words, cut from sentences"] = trials.cut_words()
    for label, group in groups.items():
        if outcomes := [
            _outcome(transcribe(trial.recording[CUT]).lower(), trial) for trial in list(group)[::every]
        ]:
            yield label, shares(outcomes)


def _outcome(transcript: str, trial: Trial) -> str:
    """Any of its sentences may be the command, however that is spelt."""
    listed = {letters(phrase): meaning for phrase, meaning in trial.words.phrases.items()}

    def meaning(text: str) -> str | None:
        words = " ".join(words_of(text))
        return listed.get(letters(text)) or (
            not needs_confirming(words, trial.words) and trial.words.meaning(words)
        )

    found = [meaning(transcript)] if meaning(transcript) else map(meaning, re.split("[.!?]", transcript))
    return outcome(list(filter(None, found)), trial.clip.meaning)
