"""Start a UCINet from a pretrained encoder, with its vocabulary cut down to our languages."""

import json
import unicodedata
from collections.abc import Iterable

import tokenizers
import torch
from transformers import AutoModel, AutoTokenizer

from reverseqa_sdk.networks.quantised import quantise_rows
from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.text.normalise import fold_character, has_han
from reverseqa_sdk.text.tokenizer import SPECIAL_PIECES, UNKNOWN, WORD_START, Tokenizer

_LAYER_PARTS = {
    "query_key_value": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "merge": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}


def load_pretrained(
    encoder: str, english_words: str, architecture: Architecture
) -> tuple[UCINet, Tokenizer]:
    """`encoder` has XLM-R's vocabulary. The vocabulary of `english_words` lists English."""
    definition = json.loads(AutoTokenizer.from_pretrained(encoder).backend_tokenizer.to_str())
    words = AutoTokenizer.from_pretrained(english_words).get_vocab()
    tokenizer, rows = prune_vocabulary(definition["model"]["vocab"], words)
    source = AutoModel.from_pretrained(encoder)
    weights = source.state_dict()
    first = 2 if "roberta" in source.config.model_type else 0  # RoBERTa counts positions from 2
    positions = weights["embeddings.position_embeddings.weight"][first:][: architecture.positions]
    table, scales = quantise_rows(weights["embeddings.word_embeddings.weight"][rows], 127)
    state = {
        "embeddings.words": table,
        "embeddings.scales": scales,
        "embeddings.positions": positions + weights["embeddings.token_type_embeddings.weight"][0],
    }
    for tensor in ("weight", "bias"):
        state[f"embeddings.norm.{tensor}"] = weights[f"embeddings.LayerNorm.{tensor}"]
        for depth in range(architecture.layers):
            for ours, theirs in _LAYER_PARTS.items():
                state[f"layers.{depth}.{ours}.{tensor}"] = torch.cat(
                    [weights[f"encoder.layer.{depth}.{part}.{tensor}"] for part in theirs]
                )
    network = UCINet(architecture, len(rows))
    network.load_state_dict(state, strict=False)
    return network, tokenizer


def prune_vocabulary(
    pieces: list[tuple[str, float]], english: Iterable[str]
) -> tuple[Tokenizer, list[int]]:
    """Keep Chinese, the pieces of English words, small numbers, emoji and single characters.

    Returns the new tokenizer, and the row of the old embedding table for each of its pieces.
    """
    folded: dict[str, tuple[float, int]] = {}
    for row, (piece, score) in list(enumerate(pieces))[len(SPECIAL_PIECES) :]:
        key = "".join(c if c == WORD_START else fold_character(c) for c in piece)
        if key not in (piece, piece.lower()):
            continue
        # Text is lower-cased, so "china" takes the vector of "China" if that is far commoner.
        # The common "i" is not the English one.
        merit = 0 if piece == WORD_START + "I" else score - 2 * (key != piece)
        if key not in folded or merit > folded[key][0]:
            folded[key] = (merit, row)
    scores = {key: pieces[row][1] for key, (_, row) in folded.items()}
    everything = _unigram(scores)
    used = {
        piece
        for word in english
        if word.isascii() and word.isalpha()
        for piece in everything.encode(word).tokens
    }
    kept = {key: score for key, score in scores.items() if key in used or _is_basic(key)}
    rows = [*range(len(SPECIAL_PIECES)), *(folded[key][1] for key in kept)]
    return Tokenizer(_unigram(kept).to_str()), rows


def _is_basic(piece: str) -> bool:
    text = piece.removeprefix(WORD_START)
    if has_han(text):
        return all(map(has_han, text))
    if text.isascii():
        return len(text) <= (3 if text.isdigit() else 2) or text == "..."
    return len(text) == 1 and unicodedata.category(text)[0] in "PS"


def _unigram(scores: dict[str, float]) -> tokenizers.Tokenizer:
    vocabulary = [(piece, 0.0) for piece in SPECIAL_PIECES]
    vocabulary += [(piece, round(score, 3)) for piece, score in scores.items()]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram(vocabulary, UNKNOWN))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    return tokenizer
