"""A crash, a dead microphone and a quiet moment all sound the same, so every fault is told."""

from kites_voice.modes import Evening

NOTICED_AFTER = 1.5
"""A fault is about this old when it is noticed. The sand that fell meanwhile is given back."""


class Faults:
    def __init__(self, evening: Evening) -> None:
        self._evening = evening
        self._current: list[str] = []
        self._mended: list[str] = []

    def update(self, faults: list[str]) -> None:
        """Each fault is the key of its sentence, and lasts for as long as it is passed in."""
        host, mode = self._evening.host, self._evening.mode
        before, self._current = self._current, faults
        for fault in faults:
            if fault not in before:
                host.log("fault", cause=fault)
                host.problem(host.text(fault))
                mode.interrupt(host.now if fault == "stalled" else host.now - NOTICED_AFTER)
        self._mended += [fault for fault in before if fault not in (*faults, *self._mended)]
        if self._mended and not faults:
            host.log("recovered")
            for fault in self._mended:
                host.remark(f"{fault}_over")
            self._mended = []
            mode.recover()
