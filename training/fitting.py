"""A training loop that can be cut short and taken up again."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import nn

from training.clips import WORK

SAVE_EVERY = 100
WARM_UP = 40


def quick_arithmetic() -> torch.autocast:
    """bfloat16, on a processor that has it."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


class Muon(torch.optim.Optimizer):
    """PyTorch's own works in bfloat16, which most processors only emulate."""

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                step = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.07), 0.93).flatten(1)
                tall = step.shape[0] > step.shape[1]
                step = (step.T if tall else step) / (step.norm() + 1e-9)
                with quick_arithmetic():
                    for _ in range(4):
                        square = step @ step.T
                        step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
                matrix.mul_(1 - 0.05 * group["lr"])
                size = 0.2 * group["lr"] * max(step.shape) ** 0.5
                matrix.sub_((step.T if tall else step).reshape(matrix.shape), alpha=size)


def fit(
    name: str,
    network: nn.Module,
    losses: Callable[[np.random.Generator], Iterator[torch.Tensor]],
    *,
    steps: int,
    rate: Callable[[str], float],
    cooling: int,
    batches: int = 1,
) -> None:
    """`rate` gives a parameter's learning rate, which falls to nothing over the last `cooling` steps.

    A step's `batches` each have a thread, which uses the cores far better than PyTorch's own threads do.
    """
    matrices, others = [], []
    for key, tensor in network.named_parameters():
        hidden = tensor.ndim > 1 and not key.startswith(("letters", "sounds")) and min(tensor.shape[:2]) >= 64
        (matrices if hidden else others).append({"params": [tensor], "lr": rate(key), "full": rate(key)})
    parts = [network, Muon(matrices, {}), torch.optim.AdamW(others, betas=(0.9, 0.98))]
    path, done, recent = WORK / f"{name}.pt", 0, []
    if path.exists():
        done, *states = torch.load(path)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    network.train()
    sources, threads = [losses(np.random.default_rng(done + n)) for n in range(batches)], ThreadPoolExecutor()

    def learn(source: Iterator[torch.Tensor]) -> float:
        (loss := next(source) / batches).backward()
        return loss.item()

    for step in range(done + 1, steps + 1):
        network.zero_grad()
        recent.append(sum(threads.map(learn, sources)))
        nn.utils.clip_grad_norm_(network.parameters(), 20)
        cooled = max(step - (steps - cooling), 0) / (cooling + 1)
        for optimiser in parts[1:]:
            for group in optimiser.param_groups:
                group["lr"] = group["full"] * min(step / WARM_UP, 1 - cooled**0.5)
            optimiser.step()
        if step % SAVE_EVERY == 0 or step == steps:
            torch.save([step, *(part.state_dict() for part in parts)], path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
            print(f"{name}, step {step}: loss {np.mean(recent[-SAVE_EVERY:]):.3f}", flush=True)
    network.eval()
