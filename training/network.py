"""The speller in PyTorch. kites_voice/hearing/engines/whisper/speller.py builds the same for ONNX Runtime."""

import torch
from torch import nn
from torch.nn import functional

from kites_voice.hearing.engines.whisper.tensors import Weights
from kites_voice.hearing.letters import ALPHABET
from training.sounds import SOUNDS

LANGUAGES = ("en", "nl")
ENCODING, LAYERS, HEAD = 384, 4, 64
RANK = 64
WIDTH, BLOCKS, REACH = 256, 5, 5
# The blocks before this one serve both languages alike, and are taught phonemes.
SHARED_BLOCKS = 2


def _frozen(weights: Weights, name: str) -> list[torch.Tensor]:
    matrix = torch.from_numpy(weights(f"encoder.{name}.weight"))
    no_bias = name.endswith("k_proj")
    return [
        matrix,
        torch.zeros(len(matrix)) if no_bias else torch.from_numpy(weights(f"encoder.{name}.bias")),
    ]


class Corrected(nn.Module):
    """Linear layers of Whisper's, stacked, plus a correction of low rank. Only the correction is stored."""

    def __init__(self, weights: Weights, *names: str) -> None:
        super().__init__()
        self._weight, self._bias = map(
            torch.cat, zip(*(_frozen(weights, name) for name in names), strict=True)
        )
        outputs, inputs = self._weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return _Product.apply(x, self._weight, self._bias, self.down, self.up)


class _Product(torch.autograd.Function):
    """Written out to spare the gradient of the whole matrix, which is a third of the work."""

    @staticmethod
    @torch.amp.custom_fwd(device_type="cpu")
    def forward(context, x, weight, bias, down, up):
        merged = torch.addmm(weight, up, down)
        x = x.to(merged.dtype)
        context.save_for_backward(x, merged, down, up)
        return functional.linear(x, merged, bias)

    @staticmethod
    @torch.amp.custom_bwd(device_type="cpu")
    def backward(context, slope):
        x, merged, down, up = context.saved_tensors
        inputs, slopes = x.flatten(0, 1), slope.flatten(0, 1)
        onward = slope @ merged if context.needs_input_grad[0] else None
        return onward, None, None, (slopes @ up).T @ inputs, slopes.T @ (inputs @ down.T)


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.qkv = Corrected(weights, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        self.out = Corrected(weights, f"{name}.self_attn.out_proj")
        self.fc1, self.fc2 = (Corrected(weights, f"{name}.fc{n}") for n in (1, 2))
        self._norms = [_frozen(weights, f"{name}.{block}_layer_norm") for block in ("self_attn", "final")]

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        projected = self.qkv(functional.layer_norm(x, [ENCODING], *self._norms[0]))
        queries, keys, values = projected.view(*x.shape[:2], 3, -1, HEAD).permute(2, 0, 3, 1, 4)
        mixed = (queries / HEAD**0.5 @ keys.mT).softmax(-1) @ values
        x = x + self.out(mixed.transpose(1, 2).flatten(2))
        return x + self.fc2(functional.gelu(self.fc1(functional.layer_norm(x, [ENCODING], *self._norms[1]))))


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.taps = nn.Parameter(0.2 * torch.randn(REACH, width) + torch.eye(REACH)[REACH // 2, :, None])
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(2 * width, width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        padded = functional.pad(functional.layer_norm(x, x.shape[-1:]), (0, 0, REACH // 2, REACH // 2))
        mixed = sum(padded[:, n : n + x.shape[1]] * tap for n, tap in enumerate(self.taps))
        return x + self.narrow(self.widen(mixed).relu())


class Speller(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._convolutions = [_frozen(weights, f"conv{n}") for n in (1, 2)]
        self._positions = torch.from_numpy(weights("encoder.embed_positions.weight"))
        self._norm = _frozen(weights, "layer_norm")
        self.layers = nn.Sequential(*(Layer(weights, f"layers.{n}") for n in range(LAYERS)))
        self.entry = nn.Linear(2 * ENCODING, WIDTH)
        self.blocks = nn.Sequential(*(Block(WIDTH) for _ in range(BLOCKS)))
        self.language = nn.ParameterDict({code: 0.3 * torch.randn(WIDTH) for code in LANGUAGES})
        self.letters = nn.ModuleDict({code: nn.Linear(WIDTH, 2 * len(ALPHABET)) for code in LANGUAGES})
        self.sounds = nn.Linear(WIDTH, 2 * (len(SOUNDS) + 1))

    def forward(self, spectra: torch.Tensor, *languages: str) -> list[torch.Tensor]:
        """The log chances of each language's letters, and then of phonemes, every 20 ms."""
        x = spectra
        for stride, convolution in enumerate(self._convolutions, 1):
            x = functional.gelu(functional.conv1d(x, *convolution, stride, padding=1))
        clips, _, rows = x.shape
        x = functional.layer_norm(
            self.layers(x.mT.contiguous() + self._positions[:rows]), [ENCODING], *self._norm
        )
        if self.training:  # Dropping whole channels keeps it from leaning on what marks one voice.
            x = x * ((torch.rand(clips, 1, ENCODING) > 0.1) / 0.9)
        shared = self.blocks[:SHARED_BLOCKS](self.entry(x.reshape(clips, rows // 2, -1)).float())
        ends = [
            (self.letters[code], self.blocks[SHARED_BLOCKS:](shared + self.language[code]))
            for code in languages
        ]
        return [
            signs(functional.layer_norm(x, [WIDTH])).float().reshape(clips, rows, -1).log_softmax(-1)
            for signs, x in (*ends, (self.sounds, shared))
        ]
