"""A BERT-style encoder that runs many short sequences without padding."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from reverseqa_sdk.text.tags import ENTITY_TYPES, PARTS_OF_SPEECH

DROPOUT = 0.1
TAG_WIDTH = 20


def dropout(states: Tensor, noise: torch.Generator | None) -> Tensor:
    """Dropout from the caller's generator, so that training threads stay reproducible."""
    if noise is None:
        return states
    kept = torch.rand(states.shape, generator=noise, device=states.device).ge_(DROPOUT)
    return states * kept.div_(1 - DROPOUT)


class Embeddings(nn.Module):
    """Frozen embeddings. The word table is int8 from the start, so export loses nothing."""

    words: Tensor
    scales: Tensor
    positions: Tensor

    def __init__(self, vocabulary: int, positions: int, width: int) -> None:
        super().__init__()
        self.register_buffer("words", torch.zeros(vocabulary, width, dtype=torch.int8))
        self.register_buffer("scales", torch.zeros(vocabulary, 1))
        self.register_buffer("positions", torch.zeros(positions, width))
        self.norm = nn.LayerNorm(width).requires_grad_(False)

    def forward(self, ids: Tensor, positions: Tensor) -> Tensor:
        states: Tensor = self.norm(self.look_up(ids) + self.positions.index_select(0, positions))
        return states

    def look_up(self, ids: Tensor) -> Tensor:
        return self.words.index_select(0, ids).float() * self.scales.index_select(0, ids)


class TaggedEmbeddings(Embeddings):
    """A word's frozen vector, then learnt ones for its part of speech and its entity type."""

    tags: Tensor

    def __init__(self, vocabulary: int, positions: int, width: int) -> None:
        super().__init__(vocabulary, positions, width)
        self.words = torch.zeros(vocabulary, width - 2 * TAG_WIDTH, dtype=torch.int8)
        self.register_buffer("tags", torch.zeros(vocabulary, 2, dtype=torch.int64))
        self.parts_of_speech = nn.Embedding(PARTS_OF_SPEECH, TAG_WIDTH)
        self.entities = nn.Embedding(ENTITY_TYPES, TAG_WIDTH)

    def look_up(self, ids: Tensor) -> Tensor:
        part, entity = self.tags.index_select(0, ids).unbind(1)
        return torch.cat(
            [super().look_up(ids), self.parts_of_speech(part), self.entities(entity)], 1
        )


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, feed_forward: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, feed_forward)
        self.contract = nn.Linear(feed_forward, width)
        self.output_norm = nn.LayerNorm(width)

    def forward(
        self,
        states: Tensor,
        masks: Sequence[Tensor],
        prefixes: Sequence[Tensor] | None,
        noise: torch.Generator | None,
    ) -> tuple[Tensor, list[Tensor]]:
        """Run sequences laid end to end in `states`, one for each mask.

        A sequence also attends to its prefix: keys and values [2, heads, tokens, head width]
        from an earlier call. Returns the new states, and each sequence's own keys and values.
        """
        projected = self.query_key_value(states).unflatten(1, (3, self.heads, -1))
        attended, memories = [], []
        for index, sequence in enumerate(unpack(projected, masks)):
            query, memory = sequence.permute(1, 2, 0, 3).split([1, 2])
            memories.append(memory)
            if prefixes is not None:
                memory = torch.cat([prefixes[index], memory], 2)
            keys, values = memory.split(1)
            scores = query @ keys.transpose(2, 3) * query.shape[3] ** -0.5 + masks[index]
            attended.append((scores.softmax(3) @ values).transpose(1, 2).flatten(2).squeeze(0))
        states = self.attention_norm(states + dropout(self.merge(pack(attended)), noise))
        update = self.contract(functional.gelu(self.expand(states)))
        return self.output_norm(states + dropout(update, noise)), memories


def pack(sequences: Sequence[Tensor]) -> Tensor:
    return sequences[0] if len(sequences) == 1 else torch.cat(list(sequences))


def unpack(states: Tensor, like: Sequence[Tensor]) -> Sequence[Tensor]:
    """Undo `pack`, into pieces as long as the tensors in `like`."""
    return [states] if len(like) == 1 else states.split([len(tensor) for tensor in like])
