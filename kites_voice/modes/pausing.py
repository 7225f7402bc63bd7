"""Stopping the sand, and starting it again after a countdown."""

from .host import Host
from .match import Hold, Match

COUNTS = 3
COUNT_SECONDS = 0.6


class Pausing:
    def __init__(self, host: Host, match: Match) -> None:
        self._host, self._match = host, match
        self.by_fault = False
        """Such a pause ends by itself when the fault does. One that a player asked for never does."""
        self.fault_mended = False
        self._counts: list[float] = []

    @property
    def counting_down(self) -> bool:
        return bool(self._counts)

    def pause(self, at: float, *, by_fault: bool = False) -> None:
        if not self._match.paused:
            self._match.hold(Hold.PAUSE, at)
            self._host.log("paused")
        self.forget()
        self.by_fault = by_fault

    def forget(self) -> None:
        """Nothing is going to resume by itself."""
        self.by_fault, self.fault_mended, self._counts = False, False, []

    def count_down(self) -> None:
        self.forget()
        self._counts = [self._host.now + step * COUNT_SECONDS for step in range(COUNTS + 1)]

    def tick(self) -> None:
        if self._counts and self._host.now >= self._counts[0]:
            del self._counts[0]
            if self._counts:
                self._host.cue("countdown")
            else:
                self.resume()

    def resume(self) -> None:
        self.forget()
        self._match.release(Hold.PAUSE, self._host.now)
        self._host.log("resumed")
        self._host.cue("start")
