"""The recogniser's child process: pickled requests on standard input, answers on standard output."""

import contextlib
import ctypes
import os
import pickle
import sys
from typing import Protocol

from kites_voice.hearing.types import Model, Reading, Samples, Vocabulary


class Engine(Protocol):
    def listen_for(self, vocabulary: Vocabulary) -> None: ...

    def read(self, samples: Samples) -> Reading: ...

    def unknown_words(self, words: set[str]) -> set[str]: ...


def load_engine(model: Model) -> Engine:
    if model.engine == "vosk":
        from kites_voice.hearing.vosk_engine import VoskEngine

        return VoskEngine(model)
    from kites_voice.hearing.whisper.engine import WhisperEngine

    return WhisperEngine(model)


def _return_free_memory() -> None:
    """Loading needs some 80 MB for a moment, which glibc would otherwise keep."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # Another C library.
            ctypes.CDLL(None).malloc_trim(0)


def serve() -> None:
    """Answer until the parent closes the pipe, which its death does too."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must stay out of the answers.

    def answer(message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    engine = load_engine(pickle.load(sys.stdin.buffer))
    _return_free_memory()
    answer("ready")
    listening_for = None
    while True:
        match pickle.load(sys.stdin.buffer):
            case None:
                answer("alive")
            case set() as words:
                answer(engine.unknown_words(words))
            case (vocabulary, samples):
                if vocabulary != listening_for:
                    engine.listen_for(vocabulary)
                    listening_for = vocabulary
                answer(engine.read(samples))


if __name__ == "__main__":
    with contextlib.suppress(EOFError):
        serve()
