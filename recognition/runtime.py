"""Runs the networks that model files hold as ONNX bytes."""

import os
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from recognition.arrays import Floats

# ONNX Runtime reports its use to its maker unless this is set before it loads. Nothing may leave a home.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Onnx = NDArray[np.uint8]


class Network:
    """A network with one input and one output. It keeps to one thread: workers are parallel as processes."""

    keeps_memory: ClassVar[bool] = True
    """Whether those made from now on keep the room of their largest batch, which makes large batches quicker."""

    def __init__(self, onnx_bytes: Onnx) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every batch size that it meets.
        options.enable_cpu_mem_arena = self.keeps_memory
        self._session = onnxruntime.InferenceSession(onnx_bytes.tobytes(), options, ["CPUExecutionProvider"])

    def __call__(self, batch: NDArray[Any]) -> Floats:
        output: Floats = self._session.run(None, {"input": batch})[0]
        return output
