"""Other ways to read a choice. Each gives a function from a row to its labels, on one thread."""

from functools import cache

import numpy as np

from reverseqa_sdk.runtime.onnx_backend import open_session

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


def picked(places, row):
    """The labels of picking these options. Finding none says nothing about any."""
    return tuple(int(place in places) if places else 2 for place in range(len(row.options)))


def export_embedder(folder):
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    class Encoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = AutoModel.from_pretrained(EMBEDDER)

        def forward(self, ids):
            return self.model(input_ids=ids).last_hidden_state

    folder.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        Encoder().eval(),
        (torch.tensor([[0, 10, 11, 12, 2]]),),
        folder / "fp32.onnx",
        input_names=["ids"],
        dynamic_axes={"ids": {1: "tokens"}},
        dynamo=False,
    )
    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", op_types_to_quantize=["MatMul"])


def nearest_embedding(folder, precision):
    """The option nearest to the reply, with the options' vectors cached."""
    from transformers import AutoTokenizer

    if not (folder / "int8.onnx").exists():
        export_embedder(folder)
    pieces = AutoTokenizer.from_pretrained(EMBEDDER).backend_tokenizer
    session = open_session(folder / f"{precision}.onnx")

    def embed(text):
        vector = session.run(None, {"ids": np.array([pieces.encode(text).ids])})[0][0].mean(0)
        return vector / np.linalg.norm(vector)

    vectors = cache(lambda options: np.stack([embed(str(option)) for option in options]))
    return lambda row: picked([(vectors(row.options) @ embed(row.answer)).argmax()], row)


def zero_shot_entailment():
    """The option whose choice the exchange entails most."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(ENTAILER)
    model = AutoModelForSequenceClassification.from_pretrained(ENTAILER, dtype=torch.float32)

    @torch.inference_mode()
    def read(row):
        premises = [f"{row.question} {row.answer}"] * len(row.options)
        claims = [f"I choose {option}." for option in row.options]
        logits = model(**tokenizer(premises, claims, padding=True, return_tensors="pt")).logits
        return picked([logits.softmax(1)[:, model.config.label2id["entailment"]].argmax()], row)

    return read


def bot_framework():
    """What a ChoicePrompt does: names, then ordinals, then numbers."""
    from botbuilder.dialogs.choices import ChoiceRecognizers, FindChoicesOptions

    from reverseqa_sdk.text.normalise import has_han

    def read(row):
        settings = FindChoicesOptions(locale="zh-cn" if has_han(row.question) else "en-us")
        found = ChoiceRecognizers.recognize_choices(row.answer, [*map(str, row.options)], settings)
        return picked([each.resolution.index for each in found], row)

    return read


def fuzzy_matching():
    from rapidfuzz import fuzz, process

    def read(row):
        best = process.extractOne(
            row.answer,
            list(map(str, row.options)),
            scorer=fuzz.partial_ratio,
            processor=str.lower,
            score_cutoff=60,
        )
        return picked(best[2:] if best else (), row)

    return read
