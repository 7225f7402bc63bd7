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
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from kites_voice.hearing.types import Model, Reading, Samples, Vocabulary

# Shorter notices a hang sooner but gives up on a busy computer. It doubles after each hang in a row.
LIVE_PATIENCE = 1.8
# For a question that takes no work.
PING_PATIENCE = 1.5
# For loading, and for callers that wait: their results must not depend on the computer's speed.
LONG_PATIENCE = 120.0
RESTART_PAUSE = 0.5


class Recogniser:
    """Loads in the background and restarts by itself. A question that the child fails on gets None."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.ready = False
        self.losses = 0
        """How often the child has died or hung."""
        self.late_answers = 0
        self.samples_received = 0
        self._questions: queue.Queue[tuple[object, bool, Future[Any]]] = queue.Queue()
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
        return self._ask((replace(vocabulary, phrases=dict(vocabulary.phrases)), samples), live)

    def unknown_words(self, words: set[str]) -> Future[set[str] | None]:
        return self._ask(words, live=False)

    def ping(self) -> None:
        """Finds a hung child while nobody speaks, so that no call is lost to it."""
        if self.ready and self._questions.empty():
            self._ask(None, live=True)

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

    def _ask(self, question: object, live: bool) -> Future[Any]:
        answer: Future[Any] = Future()
        self._questions.put((question, live, answer))
        if self._closed.is_set():
            self._drop_questions()
        return answer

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
                self.ready = True
                while child.poll() is None:
                    with contextlib.suppress(queue.Empty):
                        self._answer(child, *self._questions.get(timeout=0.05))
            finally:
                child.kill()

    def _answer(
        self, child: subprocess.Popen[bytes], question: object, live: bool, answer: Future[Any]
    ) -> None:
        if not answer.set_running_or_notify_cancel():
            return
        if question is None:
            _exchange(child, None, PING_PATIENCE)
            return
        if isinstance(question, tuple):
            self.samples_received += len(question[1])
        asked, result = time.monotonic(), None
        try:
            result = _exchange(child, question, self._patience if live else LONG_PATIENCE)
        finally:
            slow = time.monotonic() - asked > LIVE_PATIENCE / 2
            self.late_answers += slow
            self._patience = min(2 * self._patience, 8 * LIVE_PATIENCE) if slow else LIVE_PATIENCE
            answer.set_result(result)

    def _drop_questions(self) -> None:
        with contextlib.suppress(queue.Empty):
            while True:
                *_, answer = self._questions.get_nowait()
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
    # On Intel, CTranslate2 would keep a repacked copy of the weights: 40 MB that make nothing quicker here.
    frugal = one_thread | {"CT2_PACKED_GEMM": "0"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "kites_voice.hearing.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | frugal | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        # Out of reach of the terminal's Ctrl-C, on POSIX and on Windows.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
