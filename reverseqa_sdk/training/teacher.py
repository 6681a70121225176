"""Soft labels for yes/no rows, from an entailment model that is too slow to ship."""

import math
import random
from collections.abc import Sequence
from typing import Any

import attrs
import torch
from torch.nn import functional
from tqdm import tqdm
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.rows import Row

_EPOCHS, _BATCH, _RATE, _WARMUP = 2, 32, 5e-5, 20
_FROZEN_LAYERS = 5
_TOKENS = 48


def teach(rows: Sequence[Row], name: str, device: str = "cpu", seed: int = 0) -> list[Row]:
    """Fine-tune the DeBERTa entailment model `name`, and give each row its chances.

    A row's chances are taken in the last epoch, just before the teacher learns from it again.
    That costs no extra pass, and they are not yet a copy of the row's label.
    """
    if any(row.options for row in rows):
        raise InvalidInputError("The teacher reads yes/no rows only: those with no options.")
    torch.manual_seed(seed)
    generator = random.Random(seed)
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = _load(name).to(device)
    columns = [model.config.label2id[each] for each in ("contradiction", "entailment", "neutral")]
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, _RATE, fused=True)
    steps = _EPOCHS * math.ceil(len(rows) / _BATCH)
    schedule = get_linear_schedule_with_warmup(optimiser, _WARMUP, steps)
    lengths = [len(tokenizer(row.answer, row.question).input_ids) for row in rows]
    batches = [batch for _ in range(_EPOCHS) for batch in _similar_lengths(lengths, generator)]
    taught = list(rows)
    for batch in tqdm(batches, unit="step"):
        inputs = tokenizer(
            [rows[index].answer for index in batch],
            [rows[index].question for index in batch],
            padding=True,
            truncation=True,
            max_length=_TOKENS,
            return_tensors="pt",
        )
        logits = model(**inputs.to(device)).logits[:, columns]
        for index, chances in zip(batch, logits.softmax(1).tolist(), strict=True):
            taught[index] = attrs.evolve(rows[index], teacher=tuple(chances))
        labels = torch.tensor([rows[index].labels[0] for index in batch], device=device)
        functional.cross_entropy(logits, labels).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return taught


def _load(name: str) -> Any:
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)
    if model.config.model_type != "deberta-v2":
        raise InvalidInputError(f"{name} is not a DeBERTa-v3 entailment model.")
    encoder = model.deberta.encoder
    for part in (model.deberta.embeddings, encoder.LayerNorm, *encoder.layer[:_FROZEN_LAYERS]):
        part.requires_grad_(False)
    # Every layer projects the whole table of relative positions, and short rows use a sliver.
    table = encoder.rel_embeddings.weight
    near = table[len(table) // 2 - _TOKENS : len(table) // 2 + _TOKENS]
    encoder.rel_embeddings = torch.nn.Embedding.from_pretrained(near.clone())
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = _TOKENS
    return model


def _similar_lengths(lengths: Sequence[int], generator: random.Random) -> list[list[int]]:
    order = sorted(range(len(lengths)), key=lambda index: lengths[index] + generator.random())
    batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
    generator.shuffle(batches)
    return batches
