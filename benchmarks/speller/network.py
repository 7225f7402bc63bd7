"""The speller in PyTorch, for training. kites_voice/hearing/whisper/speller.py runs the same in NumPy."""

import torch
from torch import nn
from torch.nn import functional

from kites_voice.hearing.whisper.layers import HEAD
from kites_voice.hearing.whisper.speller import ALPHABET
from kites_voice.hearing.whisper.speller_network import LAYERS
from kites_voice.hearing.whisper.weights import Weights

ENCODING = 384
RANK = 32
WIDTH, BLOCKS, REACH = 192, 4, 5


def _frozen(weights: Weights, name: str) -> torch.Tensor:
    return torch.from_numpy(weights.get(f"encoder/{name}")).bfloat16()


class Adapted(nn.Module):
    """One of Whisper's linear layers, plus a correction of low rank. Only the correction is stored."""

    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self._weight, self._bias = (_frozen(weights, f"{name}/{part}") for part in ("weight", "bias"))
        outputs, inputs = self._weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return _Product.apply(x, self._weight, self._bias, self.down.bfloat16(), self.up.bfloat16())


class _Product(torch.autograd.Function):
    """Written out to spare the gradient of the whole matrix, which is a third of the work."""

    @staticmethod
    def forward(context, x, weight, bias, down, up):
        merged = torch.addmm(weight, up, down)
        context.save_for_backward(x, merged, down, up)
        return functional.linear(x, merged, bias)

    @staticmethod
    def backward(context, slope):
        x, merged, down, up = context.saved_tensors
        inputs, slopes = x.flatten(0, 1), slope.flatten(0, 1)
        return slope @ merged, None, None, (slopes @ up).T @ inputs, slopes.T @ (inputs @ down.T)


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.self_attention, self.ffn = (
            nn.ModuleList(Adapted(weights, f"{name}/{block}/linear_{n}") for n in range(2))
            for block in ("self_attention", "ffn")
        )
        self._norms = [
            [_frozen(weights, f"{name}/{block}/layer_norm/{part}") for part in ("gamma", "beta")]
            for block in ("self_attention", "ffn")
        ]

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        projected = self.self_attention[0](functional.layer_norm(x, [ENCODING], *self._norms[0]))
        queries, keys, values = projected.view(*x.shape[:2], 3, -1, HEAD).permute(2, 0, 3, 1, 4).contiguous()
        mixed = (queries * HEAD**-0.5 @ keys.mT).softmax(-1) @ values  # PyTorch's own is slow on a CPU.
        x = x + self.self_attention[1](mixed.transpose(1, 2).flatten(2))
        wide = self.ffn[0](functional.layer_norm(x, [ENCODING], *self._norms[1]))
        return x + self.ffn[1](functional.gelu(wide))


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
    def __init__(self, weights: Weights, languages: list[str]) -> None:
        super().__init__()
        self._convolutions = [[_frozen(weights, f"conv{n}/{p}") for p in ("weight", "bias")] for n in (1, 2)]
        self._positions = _frozen(weights, "position_encodings/encodings")
        self._norm = [_frozen(weights, f"layer_norm/{part}") for part in ("gamma", "beta")]
        self.language = nn.ParameterDict({code: torch.zeros(ENCODING) for code in languages})
        self.layers = nn.Sequential(*(Layer(weights, f"layer_{n}") for n in range(LAYERS)))
        self.entry = nn.Linear(2 * ENCODING, WIDTH)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.letters = nn.ModuleDict({code: nn.Linear(WIDTH, 2 * (len(ALPHABET) + 1)) for code in languages})

    def forward(self, spectra: torch.Tensor, language: str) -> torch.Tensor:
        x = spectra.bfloat16()
        for stride, convolution in enumerate(self._convolutions, 1):
            x = functional.gelu(functional.conv1d(x, *convolution, stride, padding=1))
        clips, _, rows = x.shape
        x = x.mT.contiguous() + (self._positions[:rows] + self.language[language].bfloat16())
        x = functional.layer_norm(self.layers(x), [ENCODING], *self._norm)
        if self.training:  # Dropping whole channels keeps it from leaning on what marks a synthetic voice.
            x = x * ((torch.rand(clips, 1, ENCODING) > 0.1) / 0.9).bfloat16()
        with torch.autocast("cpu", torch.bfloat16):
            x = self.blocks(self.entry(x.reshape(clips, rows // 2, -1)))
            logits = self.letters[language](functional.layer_norm(x, [WIDTH]))
        return logits.reshape(clips, rows, -1).float().log_softmax(-1)
