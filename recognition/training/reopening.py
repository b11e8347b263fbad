"""A served network back in torch, so that training can go on. Its file holds only the ONNX graph."""

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from recognition.faces.frontal import SIZE
from recognition.model_file import ModelFile
from recognition.training.expression_network import ExpressionNetwork


def reopen(file: ModelFile) -> ExpressionNetwork:
    """In evaluation mode. Where the export folded a normalisation into a convolution, only its bias is left."""
    graph = onnx.load_model_from_string(file.arrays["onnx"].tobytes()).graph
    stored = {tensor.name: _as_tensor(tensor) for tensor in graph.initializer}
    constants = [_as_tensor(node.attribute[0].t) for node in graph.node if node.op_type == "Constant"]

    def constant(*shape: int) -> Tensor:
        return next(each for each in constants if each.shape == shape and each.is_floating_point())

    def inputs_of(operation: str) -> list[list[Tensor]]:
        """The stored inputs of each such node. The mirrored half of the graph repeats them, and comes second."""
        return [
            [stored[name] for name in node.input if name in stored] for node in graph.node if node.op_type == operation
        ]

    network = ExpressionNetwork(constant(SIZE, SIZE).numpy())
    network.temperatures = constant(2, 1)[:, 0]
    state = {name: stored.get(name, fresh) for name, fresh in network.state_dict().items()}
    convolutions = [index for index, layer in enumerate(network.body) if isinstance(layer, nn.Conv2d)]
    for index, (weight, *folded) in zip(convolutions, inputs_of("Conv"), strict=False):
        state[f"body.{index}.weight"] = weight
        if folded:
            state[f"body.{index + 1}.bias"] = folded[0]
    state["head.2.weight"] = inputs_of("MatMul")[0][0].T
    network.load_state_dict(state)
    return network.eval()


def _as_tensor(tensor: onnx.TensorProto) -> Tensor:
    return torch.from_numpy(to_array(tensor).copy())
