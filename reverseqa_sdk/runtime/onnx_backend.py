"""Run the int8 graphs with ONNX Runtime."""

from pathlib import Path
from typing import Any

import onnxruntime

from reverseqa_sdk.runtime.backend import Logits, Memory
from reverseqa_sdk.runtime.folder import CONTEXT_GRAPH, TURN_GRAPH, UCINetFolder
from reverseqa_sdk.text.features import ContextInputs, TurnInputs


def open_session(graph: Path) -> Any:
    options = onnxruntime.SessionOptions()
    # A reply is too small to share out. A session without threads also survives a fork.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Shapes change with every call, so a memory plan for each would only pile up.
    options.enable_mem_pattern = False
    # Threads would queue for the arena, which also never gives memory back.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


class OnnxBackend:
    # One reply a run: int8 scales activations per tensor, so neighbours would sway a result.
    pass_tokens = 0

    def __init__(self, folder: UCINetFolder) -> None:
        self._context = open_session(folder.path / CONTEXT_GRAPH)
        self._turn = open_session(folder.path / TURN_GRAPH)
        self._names = [*TurnInputs._fields, *(each.name for each in self._context.get_outputs())]

    def remember(self, context: ContextInputs) -> Memory:
        question, slots, *prefixes = self._context.run(None, context._asdict())
        return Memory(question, slots, prefixes)

    def score(self, memory: Memory, turn: TurnInputs) -> Logits:
        inputs = (*turn, memory.question, memory.slots, *memory.prefixes)
        return Logits(*self._turn.run(Logits._fields, dict(zip(self._names, inputs, strict=True))))
