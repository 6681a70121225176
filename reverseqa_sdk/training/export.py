"""Export a run as a model folder: int8 graphs, calibration, checksums and a card."""

import copy
from itertools import chain
from pathlib import Path

from safetensors.torch import save_file
from torch import Tensor, nn

from reverseqa_sdk.confidence import Calibration
from reverseqa_sdk.networks.quantised import quantise_linears
from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.rows import Row, read_rows
from reverseqa_sdk.runtime import folder
from reverseqa_sdk.runtime.backend import Logits, Memory
from reverseqa_sdk.runtime.onnx_backend import OnnxBackend
from reverseqa_sdk.runtime.torch_backend import TorchBackend, to_tensors
from reverseqa_sdk.text.features import ContextInputs, TurnInputs
from reverseqa_sdk.training.batches import featurise
from reverseqa_sdk.training.calibration import fit_calibration, measure_readings, read_all
from reverseqa_sdk.training.card import write_card
from reverseqa_sdk.training.checkpoints import Checkpoint, load_checkpoint
from reverseqa_sdk.training.folders import staged
from reverseqa_sdk.training.graphs import write_graph

_CONTEXT_AXES = dict.fromkeys(ContextInputs._fields, (0,)) | {"mask": (0, 1), "pooling": (0, 1)}
# The graph reads one reply, so R is fixed.
_TURN_AXES = dict.fromkeys(TurnInputs._fields, (0, 1)) | {
    **dict.fromkeys(("ids", "positions", "features", "question", "slots"), (0,)),
    **dict.fromkeys(("reply_index", "reply_mask", "options"), (1,)),
    "pairs": (1, 2),
}
_EXAMPLE = Row(
    "Which drink?", ("green tea", "black coffee", "milk"), "not milk, give me a tea please"
)


class _ContextGraph(nn.Module):
    def __init__(self, network: UCINet) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        [memory] = self.network.remember([ContextInputs(*inputs)])
        return memory.question, memory.slots, *memory.prefixes


class _TurnGraph(_ContextGraph):
    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        split = len(TurnInputs._fields)
        question, slots, *prefixes = inputs[split:]
        [scores] = self.network([Memory(question, slots, prefixes)], [TurnInputs(*inputs[:split])])
        return tuple(scores)


def export(run: Path, out: Path) -> None:
    """Write the run's latest checkpoint to `out`, calibrated on the run's dev files."""
    checkpoint = load_checkpoint(run)
    architecture = checkpoint.network.architecture
    dev = {Path(path).stem: read_rows(path) for path in checkpoint.settings.dev}
    with staged(out) as path:
        write_network(checkpoint, path)
        folder.write_ucinet_manifest(path, architecture, Calibration())
        backends = OnnxBackend(folder.open_ucinet(path)), TorchBackend(checkpoint.network, "cpu")
        int8, floats = (
            {name: read_all(backend, checkpoint, rows) for name, rows in dev.items()}
            for backend in backends
        )
        del backends  # they hold the staged files open
        calibration = fit_calibration(zip(chain(*dev.values()), chain(*int8.values()), strict=True))
        folder.write_ucinet_manifest(path, architecture, calibration)
        figures = {
            name: [measure_readings(rows, each[name], calibration) for each in (int8, floats)]
            for name, rows in dev.items()
        }
        write_card(path / folder.CARD, checkpoint, figures)


def write_network(checkpoint: Checkpoint, path: Path) -> None:
    context, turn = featurise(
        [_EXAMPLE], checkpoint.tokenizer, checkpoint.network.architecture.option_slots
    )
    # The example sees its whole question, since an axis of length 1 would stay fixed.
    tokens = len(turn.ids)
    seen = turn.upper_mask[:tokens, : len(context.question_index) + tokens]
    turn = turn._replace(lower_mask=seen.copy())
    context, turn = to_tensors(context, "cpu"), to_tensors(turn, "cpu")
    network = copy.deepcopy(checkpoint.network).requires_grad_(False)
    names = ["question", "slots", *(f"prefix_{depth}" for depth in range(len(network.layers)))]
    memory = dict(zip(names, _ContextGraph(network)(*context), strict=True))
    quantise_linears(network)
    weights = path / folder.WEIGHTS
    save_file(network.state_dict(), weights)
    (path / folder.TOKENIZER).write_bytes(checkpoint.tokenizer.definition.encode())
    write_graph(
        _ContextGraph(network),
        context._asdict(),
        _CONTEXT_AXES,
        names,
        path / folder.CONTEXT_GRAPH,
        weights,
    )
    write_graph(
        _TurnGraph(network),
        turn._asdict() | memory,
        dict.fromkeys(names, (2,)) | _TURN_AXES,
        Logits._fields,
        path / folder.TURN_GRAPH,
        weights,
    )
