"""The speller in PyTorch, for training. kites_voice/hearing/whisper/speller.py runs the same in NumPy."""

import torch
from torch import nn
from torch.nn import functional

from kites_voice.hearing.whisper.speller import ALPHABET

ENCODING, WIDTH, BLOCKS, REACH = 384, 192, 5, 5


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.taps = nn.Parameter(0.2 * torch.randn(REACH, WIDTH) + torch.eye(REACH)[REACH // 2, :, None])
        self.widen = nn.Linear(WIDTH, 2 * WIDTH)
        self.narrow = nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        padded = functional.pad(functional.layer_norm(x, [WIDTH]), (0, 0, REACH // 2, REACH // 2))
        mixed = functional.conv2d(padded.mT[:, :, None], self.taps.T[:, None, None], groups=WIDTH)[:, :, 0].mT
        return x + self.narrow(self.widen(mixed).relu())


class Network(nn.Module):
    def __init__(self, languages: list[str]) -> None:
        super().__init__()
        self.entry = nn.Linear(2 * ENCODING, WIDTH)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.letters = nn.ModuleDict({code: nn.Linear(WIDTH, 2 * (len(ALPHABET) + 1)) for code in languages})

    def forward(self, encoded: torch.Tensor, language: str) -> torch.Tensor:
        clips, rows, _ = encoded.shape
        x = self.blocks(self.entry(encoded.reshape(clips, rows // 2, -1)))
        logits = self.letters[language](functional.layer_norm(x, [WIDTH]))
        return logits.reshape(clips, rows, -1).float().log_softmax(-1)
