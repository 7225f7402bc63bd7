"""Commands that should be heard, and talk that should not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from benchmarks.hearing.material import commands, hesitant_pairs, vocabulary, wordings
from benchmarks.hearing.replies import half_a_card, replies
from benchmarks.hearing.rooms import SCENES
from benchmarks.hearing.scoring import Events, Row, asked, judge, listen, new_listener, obeyed, shares
from benchmarks.hearing.trials import Trial, Trials
from kites_voice.hearing import RATE, Recogniser

# Seconds after a call within which a reply is of use.
PATIENCE = 8


class Accuracy:
    def __init__(self, recogniser: Recogniser, trials: Trials, count: int) -> None:
        self._recogniser, self._trials, self._count = recogniser, trials, count
        self._missed_calls: list[Events] = []

    def _run(self, trials: Iterable[Trial]) -> Iterator[tuple[Trial, str]]:
        for trial in trials:
            events = listen(new_listener(self._recogniser, trial.words), trial.recording)
            result = judge(events, trial.words, trial.clip.meaning)
            if (
                result in ("asked", "missed")
                and trial.clip.meaning
                and trial.words.opens_call(trial.clip.text)
            ):
                self._missed_calls.append(events)
            if result == "asked" and not trial.clip.meaning and not replies(events, self._trials.language, 1):
                result = "missed"  # A guess at talk that makes no sense is let go.
            yield trial, result

    def _row(self, label: str, trials: Iterable[Trial]) -> Iterator[Row]:
        if results := [result for _, result in self._run(trials)]:
            yield label, shares(results)

    def real(self) -> Iterator[Row]:
        trials, by_corpus = self._trials, defaultdict(list)
        for trial, result in self._run(trials.own_phrases()):
            by_corpus[trial.clip.style].append(result)
        yield (
            "Real people's short phrases, as own phrases",
            shares([r for each in by_corpus.values() for r in each]),
        )
        yield from ((f"  {corpus}", shares(results)) for corpus, results in by_corpus.items())
        yield from self._row(
            "  0.25 s before or after another real person", trials.own_phrases(trials.beside)
        )
        yield from self._row("  over one real talker 10 dB down", trials.own_phrases(trials.over_talker))
        yield from self._row("Real people's stock words", trials.stock_words())
        yield from self._row("Real stock words, cut from sentences", trials.cut_words())

    def crowded(self) -> Iterator[Row]:
        for label, company in self._trials.companies.items():
            yield from self._row(f"Calls {label}", self._trials.calls(self._count // 3, company))

    def hesitant_pairs(self) -> Iterator[Row]:
        """Each in the loud room and in every company."""
        trials, clips = self._trials, hesitant_pairs(self._trials.language, self._trials.split)
        crowded = (trials.among(clips, company) for company in trials.companies.values())
        outcomes, halves = [], Counter()
        for trial in chain(trials.alone(clips, "loud"), *crowded):
            events = listen(new_listener(self._recogniser, trial.words), trial.recording)
            outcomes.append(judge(events, trial.words, trial.clip.meaning))
            if outcomes[-1] == "wrong":
                halves[half_a_card(events, trials.language)] += 1
        yield "Pairs with a pause before the second colour", shares(outcomes)
        yield "  played by half: then asked about; left so", f"{halves['asked']}; {halves['left']}"

    def synthetic(self) -> Iterator[Row]:
        clips = commands(self._trials.language, self._trials.split, self._count)
        for scene in SCENES:
            yield from self._row(f"Commands, {scene}", self._trials.alone(clips, scene))

    def wordings(self) -> Iterator[Row]:
        clips = wordings(self._trials.language, self._trials.split, self._count // 3)
        yield from self._row("Natural wordings, room", self._trials.alone(clips))

    def missed_calls(self) -> Iterator[Row]:
        """Of the card calls in the parts that have run."""
        count = sum(replies(events, self._trials.language, PATIENCE) for events in self._missed_calls)
        yield (
            f"Missed calls with a question or a hint within {PATIENCE} s",
            f"{count} of {len(self._missed_calls)}",
        )

    def table_talk(self) -> Iterator[Row]:
        results = list(self._run(self._trials.table_talk()))
        culprits = [trial.clip.text for trial, result in results if result == "wrong"]
        questions = sum(result == "asked" for _, result in results)
        yield "Table talk obeyed; asked about", f"{len(culprits)}; {questions} of {len(results)} {culprits}"

    def real_talk(self, rounds: int) -> Iterator[Row]:
        words, found, questions, seconds = vocabulary(self._trials.language), [], 0, 0.0
        for seed in range(rounds):
            recording = self._trials.long_talk(seed)
            events = listen(new_listener(self._recogniser, words), recording)
            found += [each.words for each in obeyed(events, words)]
            questions, seconds = questions + len(asked(events, words)), seconds + len(recording) / RATE
        yield (
            f"Commands; doubtful calls from {seconds / 60:.0f} min of real talk",
            f"{len(found)}; {questions} {found}",
        )
