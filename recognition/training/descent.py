"""Gradient descent and export, for the networks that ONNX Runtime serves."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from recognition.progress import track
from recognition.runtime import Onnx


def convolutions(channels: int, *layers: tuple[int, int]) -> nn.Sequential:
    """A 3x3 convolution, batch normalisation and ReLU for each (width, stride)."""
    stack = nn.Sequential()
    for width, stride in layers:
        stack.extend([nn.Conv2d(channels, width, 3, stride, 1, bias=False), nn.BatchNorm2d(width), nn.ReLU(True)])
        channels = width
    return stack


def descend(
    network: nn.Module,
    next_loss: Callable[[], Tensor],
    steps: int,
    description: str,
    *,
    rate: float = 4e-3,
    from_scratch: bool = True,
) -> None:
    """Minimise the loss of `steps` batches, by AdamW under a one-cycle schedule.

    A network that is not trained `from_scratch` keeps the statistics of its normalisations, and has no dropout.
    """
    network.to(memory_format=torch.channels_last).train(from_scratch)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.15)
    # Where the processor has bfloat16 it halves the time; elsewhere it is emulated, and far slower.
    in_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    for _ in track(range(steps), description):
        with torch.autocast("cpu", enabled=in_bfloat16):
            loss = next_loss()
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    network.eval()


def to_onnx(network: nn.Module, example: Tensor) -> Onnx:
    file: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        warnings.filterwarnings("ignore", "Constant folding")  # It cannot fold a flip, and leaves it to run.
        # The newer exporter writes the source's paths into the model.
        torch.onnx.export(
            network, (example,), file, input_names=["input"], dynamic_axes={"input": {0: "batch"}}, dynamo=False
        )
    return np.frombuffer(file.getvalue(), np.uint8)
