"""Plays recordings to a listener, and scores whole commands."""

from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.hearing.voices import CACHE
from kites_voice.hearing import RATE, Event, Listener, Model, Recogniser, Utterance, Vocabulary, choose_model

MODEL_FOLDER = CACHE.parent / "models"


def find_model(language: str, engine: str, folders: tuple[Path, ...] = ()) -> Model:
    """Whisper is downloaded if need be; Vosk is used only where it is present."""
    return choose_model(
        Vocabulary(language, {}),
        engine=engine,
        path=None,
        folders=[MODEL_FOLDER, *folders],
        self_test=dict,
        progress=lambda _: None,
        download=engine == "whisper",
    )


def new_listener(recogniser: Recogniser, words: Vocabulary, blocking: bool = True) -> Listener:
    listener = Listener(recogniser, words, blocking=blocking)
    halves = {" ".join(phrase.split()[:2]) for phrase in words.phrases if len(phrase.split()) > 2}
    listener.may_go_on = {
        words.phrases[half] for half in halves if half in words.phrases and words.opens_call(half)
    }
    return listener


def listen(
    listener: Listener, microphone: np.ndarray, played: np.ndarray | None = None
) -> list[tuple[float, Event]]:
    """Each event, with the time at which it came."""
    played = np.zeros_like(microphone) if played is None else played
    events = []
    for start in range(0, len(microphone), 512):
        part, now = slice(start, start + 512), min(start + 512, len(microphone)) / RATE
        events += [(now, event) for event in listener.feed(microphone[part], played[part], now)]
    return events + [(now, event) for event in listener.finish()]


def obeyed(events: list[tuple[float, Event]]) -> list[Utterance]:
    return [event for _, event in events if isinstance(event, Utterance) and event.verdict == "phrase"]


def outcome(heard: list[str], meaning: str | None) -> str:
    """Right is exactly the one command; any other command, even beside the right one, is wrong."""
    return "refused" if not heard else "right" if heard == [meaning] else "wrong"


def shares(outcomes: list[str]) -> str:
    counts = Counter(outcomes)
    figures = " / ".join(
        f"{100 * counts[kind] / len(outcomes):.1f}" for kind in ("right", "refused", "wrong")
    )
    return f"{figures} of {len(outcomes)}"
