"""Start a UCINet as the paper does: untrained layers over pretrained vectors of jieba's words."""

import json
from typing import cast

import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from reverseqa_sdk.networks.encoder import TAG_WIDTH, TaggedEmbeddings
from reverseqa_sdk.networks.quantised import quantise_rows
from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.text.tags import dictionary, tag
from reverseqa_sdk.text.tokenizer import SPECIAL_PIECES, Tokenizer

_WORDS = 60_000
_OTHERS = "abcdefghijklmnopqrstuvwxyz0123456789,.?!:;()/~-%、。"


def load_word_vectors(encoder: str, architecture: Architecture) -> tuple[UCINet, Tokenizer]:
    """In place of GloVe, a word's vector is the mean of its pieces' in `encoder`, reduced."""
    counts = dictionary()
    common = sorted(counts, key=counts.__getitem__, reverse=True)
    known = [*common[:_WORDS], *(word for word in common if len(word) == 1), *_OTHERS]
    words = list(dict.fromkeys(known))
    pieces = AutoTokenizer.from_pretrained(encoder)
    table = AutoModel.from_pretrained(encoder).get_input_embeddings().weight.detach()
    bare_space = pieces.convert_tokens_to_ids("▁")
    spelt = [
        [id_ for id_ in ids if id_ != bare_space]
        for ids in pieces(words, add_special_tokens=False).input_ids
    ]
    offsets = torch.tensor([0, *map(len, spelt[:-1])]).cumsum(0)
    means = functional.embedding_bag(
        torch.tensor([n for ids in spelt for n in ids]), table, offsets
    )
    means -= means.mean(0)
    width = architecture.width - 2 * TAG_WIDTH
    vectors = means @ torch.linalg.eigh(means.T @ means)[1][:, -width:]
    vectors = torch.cat([torch.randn(len(SPECIAL_PIECES), width), vectors])
    network = UCINet(architecture, len(vectors))
    embeddings = cast(TaggedEmbeddings, network.embeddings)
    embeddings.words, embeddings.scales = quantise_rows(
        functional.normalize(vectors) * width**0.5, 127
    )
    embeddings.tags[len(SPECIAL_PIECES) :] = torch.tensor([tag(word)[0][1:] for word in words])
    periods = 1000 ** torch.linspace(0, 1, architecture.width // 2)
    angles = torch.arange(architecture.positions).unsqueeze(1) / periods
    embeddings.positions = 0.5 * torch.cat([angles.sin(), angles.cos()], 1)
    return network, Tokenizer(json.dumps({"words": [*SPECIAL_PIECES, *words]}, ensure_ascii=False))
