"""Examples for keen hearing."""

from collections.abc import Iterator
from itertools import chain, islice

from benchmarks.hearing.material import commands, remarks, wordings
from benchmarks.hearing.scoring import find_model
from benchmarks.hearing.trials import Trial, Trials
from kites_voice.hearing.engines.parakeet.engine import judged, needs_judging
from kites_voice.hearing.engines.parakeet.judge import ParakeetJudge
from kites_voice.hearing.engines.whisper.engine import proofread, spelt
from kites_voice.hearing.engines.whisper.judge import WhisperJudge
from training.weighing.examples import CLIPS, Examples, example, real_talk, speech_in


def _scenes(trials: Trials) -> Iterator[Trial]:
    """Fewer than for the small engine, as Parakeet is slow."""
    clips = trials.language, trials.split, CLIPS
    plain = commands(*clips)
    return chain(
        *(trials.stock_words(), trials.cut_words(), trials.own_phrases()),
        islice(trials.table_talk(), 0, None, 2),
        *(trials.alone(plain[: CLIPS // 2], "room"), trials.alone(plain[CLIPS // 2 :], "loud")),
        trials.calls(CLIPS // 2, trials.over_remark),
        *(trials.alone(kind(*clips)[: CLIPS // 2]) for kind in (wordings, remarks)),
        [real_talk(trials)],
    )


def with_judge(trials: Trials) -> Examples:
    model = find_model(trials.language, "parakeet")
    judge = ParakeetJudge(model.judge, trials.language)
    decoder = WhisperJudge(model.path, trials.language)
    for trial, samples, chances in speech_in(_scenes(trials), model.path, trials.language):
        matches = spelt(chances, trial.words)
        if needs_judging(matches, trial.words, is_alone=True):
            matches = judged(judge, samples, chances, matches, trial.words)
            matches = proofread(decoder, samples, matches, trial.words)
            yield "WITH_JUDGE", example(matches, trial)
            # Without its own phrase, a real person's short sentence is talk.
            if matches and matches[0].meaning == trial.clip.text and trial.clip.style != "real":
                yield "WITH_JUDGE", example(matches[1:], trial)
