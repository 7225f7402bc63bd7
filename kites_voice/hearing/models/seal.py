"""Checksums of an installed model. A damaged one may still load, and then hears nothing."""

import json
import zlib
from pathlib import Path

FORMAT = 1
NAME = "seal.json"


def seal(folder: Path) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / NAME)
    sums = {path.relative_to(folder).as_posix(): _checksum(path) for path in files}
    (folder / NAME).write_text(json.dumps({"format": FORMAT, "crc32": sums}, indent=1), encoding="utf-8")


def is_damaged(folder: Path) -> bool:
    """A model without a seal was put there by the player, and is trusted. So is a later format's."""
    try:
        if not (folder / NAME).exists():
            return False
        stored = json.loads((folder / NAME).read_bytes())
        sums = stored["crc32"] if stored["format"] == FORMAT else {}
        return any(_checksum(folder / name) != value for name, value in sums.items())
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return True


def _checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            value = zlib.crc32(block, value)
    return value
