"""Run the int8 graphs with ONNX Runtime."""

from pathlib import Path
from typing import Any

import onnxruntime

from reverseqa_sdk.runtime.backend import Logits
from reverseqa_sdk.runtime.folder import CONTEXT_GRAPH, TURN_GRAPH, UCINetFolder
from reverseqa_sdk.text.features import Array, ContextInputs, TurnInputs


def open_session(graph: Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Shapes change with every call, so a memory plan for each would only pile up.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


class OnnxBackend:
    def __init__(self, folder: UCINetFolder, threads: int) -> None:
        self._context = open_session(folder.path / CONTEXT_GRAPH, threads)
        self._turn = open_session(folder.path / TURN_GRAPH, threads)
        self._memory_names = [output.name for output in self._context.get_outputs()]

    def remember(self, context: ContextInputs) -> dict[str, Array]:
        outputs = self._context.run(None, context._asdict())
        return dict(zip(self._memory_names, outputs, strict=True))

    def score(self, memory: dict[str, Array], turn: TurnInputs) -> Logits:
        return Logits(*self._turn.run(None, memory | turn._asdict()))
