"""Keeps a speech engine running in a child process, since Vosk can kill its host."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from kites_voice.hearing.types import Model, Reading, Samples, Search, Turn, Vocabulary

# Shorter notices a hang sooner but gives up on a busy computer. It doubles after each hang in a row.
LIVE_PATIENCE = 1.8
# For a question that takes no work.
PING_PATIENCE = 1.5
# For taking in a new vocabulary, whose grammar can take a slow computer seconds to work out.
VOCABULARY_PATIENCE = 20.0
# For loading, and for callers that wait: their results must not depend on the computer's speed.
LONG_PATIENCE = 120.0
RESTART_PAUSE = 0.5


@dataclass(frozen=True)
class _Question:
    content: object
    live: bool
    samples: int = 0
    vocabulary: Vocabulary | None = None
    answer: Future[Any] = field(default_factory=Future)


class Recogniser:
    """Loads in the background and restarts by itself. A question that the child fails on gets None."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.ready = False
        self.losses = 0
        """How often the child has died or hung."""
        self.late_answers = 0
        self.expected: Vocabulary | None = None
        """What the next speech will be searched for. A ping hands it over, so that no call waits for that."""
        self.samples_received = 0
        self._questions: queue.Queue[_Question] = queue.Queue()
        self._listening_for: Vocabulary | None = None
        self._patience = LIVE_PATIENCE
        self._closed = threading.Event()
        self._spawning = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._supervise, name="recogniser", daemon=True)
        self._thread.start()

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def read(self, samples: Samples, vocabulary: Vocabulary, *, live: bool) -> Future[Reading | None]:
        """Cancelling the future keeps the samples from the child, unless it has them already."""
        return self._ask(_Question(samples, live, len(samples), vocabulary))

    def turns(self, search: Search, vocabulary: Vocabulary, *, live: bool) -> Future[list[Turn] | None]:
        return self._ask(_Question(search, live, len(search.samples), vocabulary))

    def is_break(self, samples: Samples, join: tuple[float, float], *, live: bool) -> Future[bool | None]:
        """Whether the voice after the pause between those two times is another person's."""
        return self._ask(_Question((samples, join), live, len(samples)))

    def unknown_words(self, words: set[str]) -> Future[set[str] | None]:
        return self._ask(_Question(words, live=False))

    def ping(self) -> None:
        """Finds a hung child while nobody speaks, so that no call is lost to it."""
        if self.ready and self._questions.empty():
            self._ask(_Question(None, live=True, vocabulary=self.expected))

    def close(self) -> None:
        with self._spawning:
            self._closed.set()
            if self._child:
                self._child.kill()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, question: _Question) -> Future[Any]:
        self._questions.put(question)
        if self._closed.is_set():
            self._drop_questions()
        return question.answer

    def _supervise(self) -> None:
        pause = RESTART_PAUSE
        while not self._closed.is_set():
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                self._run_child()
            # A model that never loads must not keep a core busy.
            pause = RESTART_PAUSE if self.ready else min(2 * pause, 10.0)
            self._note_loss()
            self._drop_questions()
            self._closed.wait(pause)
        self._drop_questions()

    def _note_loss(self) -> None:
        self.ready = False
        if not self._closed.is_set():
            self.losses += 1

    def _run_child(self) -> None:
        with self._spawning:
            if self._closed.is_set():
                return
            child = self._child = _spawn()
        with child:
            try:
                _exchange(child, self.model, LONG_PATIENCE)
                self.ready, self._listening_for = True, None
                while child.poll() is None:
                    with contextlib.suppress(queue.Empty):
                        self._answer(child, self._questions.get(timeout=0.05))
            finally:
                child.kill()

    def _answer(self, child: subprocess.Popen[bytes], question: _Question) -> None:
        if not question.answer.set_running_or_notify_cancel():
            return
        self.samples_received += question.samples
        result = None
        try:
            if question.vocabulary and question.vocabulary != self._listening_for:
                self._listening_for = replace(question.vocabulary, phrases=dict(question.vocabulary.phrases))
                _exchange(child, self._listening_for, VOCABULARY_PATIENCE if question.live else LONG_PATIENCE)
            if question.content is None:
                _exchange(child, None, PING_PATIENCE)
            elif question.live:
                result = self._exchange_live(child, question.content)
            else:
                result = _exchange(child, question.content, LONG_PATIENCE)
        finally:
            question.answer.set_result(result)

    def _exchange_live(self, child: subprocess.Popen[bytes], question: object) -> object:
        asked = time.monotonic()
        try:
            return _exchange(child, question, self._patience)
        finally:
            slow = time.monotonic() - asked > LIVE_PATIENCE / 2
            self.late_answers += slow
            self._patience = min(2 * self._patience, 8 * LIVE_PATIENCE) if slow else LIVE_PATIENCE

    def _drop_questions(self) -> None:
        with contextlib.suppress(queue.Empty):
            while True:
                answer = self._questions.get_nowait().answer
                if answer.set_running_or_notify_cancel():
                    answer.set_result(None)


def _exchange(child: subprocess.Popen[bytes], question: object, patience: float) -> object:
    assert child.stdin and child.stdout
    watchdog = threading.Timer(patience, child.kill)
    watchdog.daemon = True
    watchdog.start()
    try:
        pickle.dump(question, child.stdin)
        child.stdin.flush()
        return pickle.load(child.stdout)
    finally:
        watchdog.cancel()


def _spawn() -> subprocess.Popen[bytes]:
    search_path = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "kites_voice.hearing.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | one_thread | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        # Out of reach of the terminal's Ctrl-C, on POSIX and on Windows.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
