"""Plays recordings to a listener, and scores whole commands."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.hearing.material import needs_confirming
from benchmarks.hearing.voices import CACHE
from kites_voice.hearing import RATE, Event, Listener, Model, Recogniser, Utterance, Vocabulary, choose_model
from kites_voice.hearing.types import FRAME
from kites_voice.language.commands import ONE_COLOUR_CALLS

MODEL_FOLDER = CACHE.parent / "models"
OUTCOMES = ("right", "asked", "missed", "wrong")

Row = tuple[str, str]
Events = list[tuple[float, Event]]
"""Each with the time at which it came."""


def find_model(language: str, engine: str, folders: tuple[Path, ...] = ()) -> Model:
    """It is downloaded if need be."""
    return choose_model(
        Vocabulary(language, {}),
        engine=engine,
        path=None,
        folders=[MODEL_FOLDER, *folders],
        self_test=dict,
        progress=lambda _: None,
    )


def new_listener(recogniser: Recogniser, words: Vocabulary, blocking: bool = True) -> Listener:
    listener = Listener(recogniser, words, blocking=blocking)
    listener.may_go_on = set(map(str, ONE_COLOUR_CALLS))
    return listener


def feeding(
    listener: Listener, microphone: np.ndarray, played: np.ndarray | None = None
) -> Iterator[tuple[float, list[Event]]]:
    """A frame at a time: when it ends, and what it brings."""
    played = np.zeros_like(microphone) if played is None else played
    for start in range(0, len(microphone), FRAME):
        part, now = slice(start, start + FRAME), min(start + FRAME, len(microphone)) / RATE
        yield now, listener.feed(microphone[part], played[part], now)


def listen(listener: Listener, microphone: np.ndarray, played: np.ndarray | None = None) -> Events:
    events = [(now, event) for now, found in feeding(listener, microphone, played) for event in found]
    return events + [(len(microphone) / RATE, event) for event in listener.finish()]


def _for_the_game(events: Events) -> list[Utterance]:
    return [event for _, event in events if isinstance(event, Utterance) and event.verdict != "talk"]


def obeyed(events: Events, words: Vocabulary) -> list[Utterance]:
    return [
        each
        for each in _for_the_game(events)
        if each.verdict == "phrase" and not needs_confirming(each.words, words)
    ]


def asked(events: Events, words: Vocabulary) -> list[Utterance]:
    """All that the game may ask about. It lets go of a guess that makes no sense just then."""
    return [each for each in _for_the_game(events) if each not in obeyed(events, words)]


def outcome(heard: list[str], meaning: str | None) -> str:
    """Right is exactly the one command; any other command, even beside the right one, is wrong."""
    return "missed" if not heard else "right" if heard == [meaning] else "wrong"


def judge(events: Events, words: Vocabulary, meaning: str | None) -> str:
    found = outcome([words.meaning(each.words) for each in obeyed(events, words)], meaning)
    return "asked" if found == "missed" and asked(events, words) else found


def shares(outcomes: list[str]) -> str:
    counts = Counter(outcomes)
    figures = (f"{100 * counts[kind] / len(outcomes):.1f}" for kind in OUTCOMES)
    return f"{' / '.join(figures)} of {len(outcomes)}"
