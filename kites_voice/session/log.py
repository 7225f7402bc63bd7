"""The log: one JSON object a line."""

import json
from collections.abc import Mapping
from typing import TextIO


class Log:
    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream

    def write(self, now: float, event: str, fields: Mapping[str, object]) -> bool:
        """False the first time that it cannot be written. After that the game goes on without it."""
        if self._stream is None:
            return True
        entry = {"t": now, "event": event, **fields}
        rounded = {
            name: round(value, 3) if isinstance(value, float) else value for name, value in entry.items()
        }
        try:
            self._stream.write(json.dumps(rounded) + "\n")
            self._stream.flush()
        except OSError:
            self._stream = None
            return False
        return True
