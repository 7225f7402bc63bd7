"""Reads tensors out of CTranslate2's model file."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from kites_voice.hearing.types import Samples

_TYPES = ("float32", "int8", "int16", "int32", "float16")


class Weights:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[str, tuple[int, str, list[int]]] = {}
        with path.open("rb") as file:
            _number(file, "I"), _text(file), _number(file, "I")  # Format, kind of model, revision.
            for _ in range(_number(file, "I")):
                name = _text(file)
                shape = [_number(file, "I") for _ in range(_number(file, "B"))]
                kind, size = _TYPES[_number(file, "B")], _number(file, "I")
                self._places[name] = (file.tell(), kind, shape)
                file.seek(size, 1)
            for _ in range(_number(file, "I")):
                alias, name = _text(file), _text(file)
                self._places[alias] = self._places[name]

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def get(self, name: str, rows: Any = ...) -> Samples:
        """The tensor, or some of its rows, as 32-bit floats."""
        offset, kind, shape = self._places[name]
        stored = np.fromfile(self._path, kind, int(np.prod(shape)), offset=offset).reshape(shape)
        values: Samples = stored[rows].astype(np.float32)
        if f"{name}_scale" in self:
            values /= self.get(f"{name}_scale", rows).reshape(-1, *[1] * (values.ndim - 1))
        return values


def _number(file: BinaryIO, kind: str) -> int:
    return int(struct.unpack(kind, file.read(struct.calcsize(kind)))[0])


def _text(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()
