"""Write torch modules as ONNX graphs that read their weights from one safetensors file."""

import json
import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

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
) -> None:
    """`module.network` is the network whose state was saved to `weights`."""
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
            verbose=False,
        )
    model = program.model_proto
    model.ir_version = _IR_VERSION
    graph = model.graph
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    del graph.value_info[:]
    places = _byte_ranges(weights)
    for tensor in graph.initializer:
        place = places.get(tensor.name.removeprefix("network."))
        if place and len(tensor.raw_data) >= _SMALLEST_SHARED:
            set_external_data(tensor, weights.name, place.start, len(place))
            tensor.ClearField("raw_data")
    path.write_bytes(onnx.ModelProto.SerializeToString(model))


def _byte_ranges(weights: Path) -> dict[str, range]:
    with weights.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    return {
        name: range(*(start + offset for offset in entry["data_offsets"]))
        for name, entry in header.items()
    }
