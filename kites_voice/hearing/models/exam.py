"""Tries a Vosk model out before `auto` trusts it."""

from collections.abc import Callable, Mapping
from typing import Literal

from kites_voice.hearing.models.notes import Notes
from kites_voice.hearing.recogniser import Recogniser
from kites_voice.hearing.types import Model, Samples, Vocabulary

# The share of synthesised calls that Vosk must get right. Higher rejects it for the synthesiser's faults.
SELF_TEST_PASS = 0.6
# The share of meanings other than card calls that Vosk must have words for; names and rare commands may lack.
KNOWN_MEANINGS = 0.8

SelfTest = Callable[[], Mapping[str, Samples]]


def examine(
    model: Model, vocabulary: Vocabulary, self_test: SelfTest, notes: Notes, *, afresh: bool
) -> Literal["passed", "failed", "unusable"]:
    """A model that failed can still be played with. An unusable one cannot."""
    subject = f"self-test {model.language} {model.path.resolve()}"
    outcome = None if afresh else notes.get(subject)
    if outcome is None:
        notes.set(subject, outcome := _try_out(model, vocabulary, self_test))
    return "passed" if outcome == "passed" else "failed" if outcome.startswith("heard") else "unusable"


def _try_out(model: Model, vocabulary: Vocabulary, self_test: SelfTest) -> str:
    with Recogniser(model) as recogniser:
        words = {word for phrase in vocabulary.phrases for word in phrase.split()}
        unknown = recogniser.unknown_words(words).result()
        if unknown is None:
            return "does not load"
        if _lacks_words(vocabulary, unknown):
            return f"lacks {' '.join(sorted(unknown))}"
        calls = {text: samples for text, samples in self_test().items() if unknown.isdisjoint(text.split())}
        right = 0
        for text, samples in calls.items():
            reading = recogniser.read(samples, vocabulary, live=False).result()
            if reading and reading.verdict == "phrase":
                right += vocabulary.phrases[reading.words] == vocabulary.phrases.get(text)
    return "passed" if right >= SELF_TEST_PASS * len(calls) else f"heard {right} of {len(calls)}"


def _lacks_words(vocabulary: Vocabulary, unknown: set[str]) -> bool:
    phrases = vocabulary.phrases.items()
    meanings = set(vocabulary.phrases.values())
    sayable = {meaning for phrase, meaning in phrases if unknown.isdisjoint(phrase.split())}
    calls = {meaning for phrase, meaning in phrases if vocabulary.opens_call(phrase)}
    return not calls <= sayable or len(sayable - calls) < KNOWN_MEANINGS * len(meanings - calls)
