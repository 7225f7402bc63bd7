"""The recogniser's child process, which answers each message with one."""

import contextlib
import ctypes
import sys

import numpy as np

from kites_voice.base.parent import Parent, run_as_child
from kites_voice.hearing.engines.engine import Engine
from kites_voice.hearing.spotting import Spotter
from kites_voice.hearing.types import RATE, Model, Search, Vocabulary
from kites_voice.hearing.voices import VoiceMatcher

HISS = np.random.default_rng(0).normal(0, 0.0002, RATE // 10).astype(np.float32)
"""Read with each new vocabulary, so that what is worked out on first use delays no speech."""


def load_engine(model: Model) -> Engine:
    if model.engine == "vosk":
        from kites_voice.hearing.engines.vosk.engine import VoskEngine

        return VoskEngine(model)
    if model.judge:
        from kites_voice.hearing.engines.parakeet.engine import keen_engine

        return keen_engine(model, model.judge)
    from kites_voice.hearing.engines.whisper.engine import whisper_engine

    return whisper_engine(model)


def _return_free_memory() -> None:
    """Loading needs some 80 MB for a moment, which glibc would otherwise keep."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # Another C library.
            ctypes.CDLL(None).malloc_trim(0)


def serve(parent: Parent) -> None:
    """The first message is the model, and the answer is whether it has loaded."""
    messages, answer = parent.messages(), parent.send
    try:
        engine = load_engine(next(messages))
    except Exception:
        answer(False)
        return
    spotter = Spotter(engine, VoiceMatcher())
    _return_free_memory()
    answer(True)
    for message in messages:
        match message:
            case None:
                answer("alive")
            case set() as words:
                answer(engine.unknown_words(words))
            case Vocabulary() as vocabulary:
                spotter.listen_for(vocabulary)
                spotter.read(HISS)
                answer("listening")
            case Search() as search:
                answer(spotter.turns(search))
            case (samples, join):
                answer(spotter.voice_change(samples, join))
            case samples:
                answer(spotter.read(samples))


if __name__ == "__main__":
    run_as_child(serve)
