"""Gets a recogniser going, in the background while the game already talks."""

import time
from concurrent.futures import Future
from threading import Thread

from kites_voice.hearing import Model, ModelError, Recogniser
from kites_voice.modes import Host, Say

from .models import ModelFinder

PROGRESS_EVERY = 15.0
"""Seconds between reports on a download: enough to know that it lives, too few to nag."""


def started_recogniser(model: Model) -> Recogniser:
    """Waits until it has loaded. Raises ModelError if it cannot."""
    recogniser = Recogniser(model)
    while not recogniser.ready:
        if recogniser.losses:
            recogniser.close()
            raise ModelError("not_a_model", str(model.path))
        time.sleep(0.01)
    return recogniser


class Loading:
    def __init__(self, host: Host, finder: ModelFinder) -> None:
        self._host = host
        self._share: float | None = None
        self._told_at: float | None = None
        self._result: Future[Recogniser] = Future()
        # Not a pool's thread, which would keep a quitting game waiting for its download.
        Thread(target=self._load, args=(finder,), name="model", daemon=True).start()

    def poll(self) -> Recogniser | None:
        """None while it is under way. Raises ModelError."""
        if self._result.done():
            return self._result.result()
        now, share = self._host.now, self._share
        if share is not None and (self._told_at is None or now >= self._told_at + PROGRESS_EVERY):
            key = "download_begins" if self._told_at is None else "download_progress"
            text = self._host.text(key, percent=round(100 * share))
            self._host.emit(Say(text, "reply", still_true=lambda: not self._result.done()))
            self._told_at = now
        return None

    def abandon(self) -> None:
        self._result.add_done_callback(lambda result: None if result.exception() else result.result().close())

    def _load(self, finder: ModelFinder) -> None:
        try:
            self._result.set_result(started_recogniser(finder.find(self._host, self._note_progress)))
        except Exception as error:
            self._result.set_exception(error)

    def _note_progress(self, share: float) -> None:
        self._share = share
