"""Keeps the computer awake: to the system, people who only talk look idle."""

import threading
from contextlib import suppress


def stay_awake() -> threading.Event:
    """Until the returned event is set. In a thread, since asking the desktop can take seconds."""
    done = threading.Event()

    def hold() -> None:
        with suppress(Exception):
            from wakepy import keep

            # Not just `keep.running`: a locked screen would take the keyboard away.
            with keep.presenting(on_fail="pass"):
                done.wait()

    threading.Thread(target=hold, name="awake", daemon=True).start()
    return done
