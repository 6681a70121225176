"""Write torch modules as ONNX graphs that read their weights from one safetensors file."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx.external_data_helper import set_external_data
from onnx.helper import make_node
from torch import Tensor, nn

from reverseqa_sdk.runtime.weights import read_layout

# The oldest ONNX Runtime that we support reads these.
_OPSET, _IR_VERSION = 20, 9
_SMALLEST_SHARED = 1024


def write_graph(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    free_axes: Mapping[str, Sequence[int]],
    outputs: Sequence[str],
    path: Path,
    weights: Path,
    fold: bool = True,
) -> None:
    """`module.network` is the network whose state was saved to `weights`.

    Folding constants copies float matrices into the graph, so it suits only an int8 network.
    """
    shapes = tuple(
        dict.fromkeys(free_axes.get(name, ()), torch.export.Dim.DYNAMIC) for name in inputs
    )
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        program: Any = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=(shapes,),
            opset_version=_OPSET,
            dynamo=True,
            optimize=fold,
            verbose=False,
        )
    model = program.model_proto
    model.ir_version = _IR_VERSION
    graph = model.graph
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    del graph.value_info[:]
    layout = read_layout(weights)
    for tensor in graph.initializer:
        stored = layout.get(tensor.name.removeprefix("network."))
        if stored and len(tensor.raw_data) >= _SMALLEST_SHARED:
            set_external_data(tensor, weights.name, stored.start, stored.size)
            tensor.ClearField("raw_data")
            if stored.dtype is np.float16:  # the runtime widens it once, on loading
                name, tensor.data_type = tensor.name, onnx.TensorProto.FLOAT16
                tensor.name += ".half"
                widen = make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
                graph.node.insert(0, widen)
    path.write_bytes(onnx.ModelProto.SerializeToString(model))
