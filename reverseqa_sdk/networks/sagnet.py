"""SAGNet (Eq. 20 to 28), and SAGNet_T, which has a Transformer in place of the LSTMs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from reverseqa_sdk.generation.folder import Design, Lexicon
from reverseqa_sdk.generation.prompts import FACT_COLUMNS, TOKEN_COLUMNS

PIECE_LEVELS = 32  # int8 steps in one standard deviation
_POSITIONS = 48
_HEADS = 4
_ATTENTION_WIDTH = 64


class Columns(nn.Module):
    """The sum of one embedding for each column of categories."""

    offsets: Tensor

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(sum(sizes), width)
        nn.init.normal_(self.table.weight, std=0.3)
        self.register_buffer("offsets", torch.tensor([0, *accumulate(sizes[:-1])]))

    def forward(self, columns: Tensor) -> Tensor:
        vectors: Tensor = self.table(columns + self.offsets)
        return vectors.sum(-2)


class SAGNet(nn.Module, ABC):
    pieces: Tensor

    def __init__(self, design: Design, lexicon: Lexicon, pieces: int) -> None:
        super().__init__()
        width = design.width
        self.register_buffer("pieces", torch.zeros(pieces, design.word_width, dtype=torch.int8))
        self.from_piece = nn.Linear(design.word_width, width)
        self.features = Columns(TOKEN_COLUMNS, width)
        self.facts = Columns(FACT_COLUMNS, width)
        self.styles = nn.Embedding(len(lexicon.styles), width)
        nn.init.uniform_(self.styles.weight, -0.5, 0.5)
        self.words = nn.Embedding(len(lexicon.words), width)  # also the output layer's weights
        nn.init.normal_(self.words.weight, std=width**-0.5)
        self.word_bias = nn.Parameter(torch.zeros(len(lexicon.words)))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.15)

    def begin(
        self, ids: Tensor, features: Tensor, facts: Tensor, style: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The encoder's memory, the cue that every step reads, and the decoder's first state."""
        tokens = self.from_piece(self.pieces[ids].float() / PIECE_LEVELS) + self.features(features)
        cue = self.facts(facts) + self.styles(style)
        memory, state = self._encode(self.dropout(tokens), cue)
        return memory, cue, state

    def step(
        self, word: Tensor, memory: Tensor, cue: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor]:
        outputs, state = self._decode(self._embed(word.unsqueeze(1), cue), memory, state)
        return self._logits(outputs[:, -1]), state

    def forward(self, prompt: Sequence[Tensor], style: Tensor, words: Tensor) -> Tensor:
        """Teacher forcing: the logits after each of `words` [B, T] that is not padding (-1)."""
        ids, features, facts = prompt
        memory, cue, state = self.begin(ids, features, facts, style)
        outputs, _ = self._decode(self._embed(words.clamp(min=0), cue), memory, state)
        return self._logits(outputs[:, -words.shape[1] :][words >= 0])

    def _embed(self, words: Tensor, cue: Tensor) -> Tensor:
        vectors: Tensor = self.words(words) * self.words.embedding_dim**0.5 + cue.unsqueeze(1)
        return vectors

    def _logits(self, outputs: Tensor) -> Tensor:
        return functional.linear(
            self.dropout(self.norm(outputs)), self.words.weight, self.word_bias
        )

    @abstractmethod
    def _encode(self, tokens: Tensor, cue: Tensor) -> tuple[Tensor, Tensor]: ...

    @abstractmethod
    def _decode(self, inputs: Tensor, memory: Tensor, state: Tensor) -> tuple[Tensor, Tensor]: ...


class RecurrentSAGNet(SAGNet):
    """The state holds each layer's hidden and cell vectors: [layers, 2, B, width]."""

    def __init__(self, design: Design, lexicon: Lexicon, pieces: int) -> None:
        super().__init__(design, lexicon, pieces)
        width = design.width
        self.encoder = nn.LSTM(
            width, width // 2, design.encoder_layers, batch_first=True, bidirectional=True
        )
        self.from_style = nn.Linear(width, width)
        self.start = nn.Linear(width, width)
        self.keys = nn.Linear(width, _ATTENTION_WIDTH)
        self.query = nn.Linear(width, _ATTENTION_WIDTH)
        self.score = nn.Linear(_ATTENTION_WIDTH, 1, bias=False)
        self.gates = nn.ModuleList(
            nn.Linear(2 * width, 4 * width) for _ in range(design.decoder_layers)
        )

    def _encode(self, tokens: Tensor, cue: Tensor) -> tuple[Tensor, Tensor]:
        states, (last, _) = self.encoder(tokens)
        summary = torch.cat([last[-2], last[-1]], 1)
        first = self.start(summary + self.from_style(cue)).tanh()  # Eq. 22 and 23
        return torch.cat([states, self.keys(states)], 2), first.repeat(len(self.gates), 2, 1, 1)

    def _decode(self, inputs: Tensor, memory: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        values, keys = memory.split([inputs.shape[2], _ATTENTION_WIDTH], 2)
        layers = [layer.unbind() for layer in state.unbind()]
        outputs = []
        for word in inputs.unbind(1):
            # Eq. 25 to 27
            weights = self.score((keys + self.query(layers[-1][0]).unsqueeze(1)).tanh()).softmax(1)
            signal, total = word + (weights.mT @ values).squeeze(1), []
            for depth, gates in enumerate(self.gates):
                hidden, cell = layers[depth]
                keep, take, show, new = gates(torch.cat([signal, hidden], 1)).chunk(4, 1)
                cell = (keep + 1).sigmoid() * cell + take.sigmoid() * new.tanh()
                signal = show.sigmoid() * cell.tanh()
                layers[depth] = signal, cell
                total.append(signal)
            outputs.append(sum(total[1:], total[0]))
        return torch.stack(outputs, 1), torch.stack([torch.stack(layer) for layer in layers])


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.merge = nn.Linear(width, width)

    def forward(self, states: Tensor, memory: Tensor, mask: Tensor | None = None) -> Tensor:
        """`memory` holds keys, then values."""
        query, keys, values = (
            part.unflatten(2, (_HEADS, -1)).transpose(1, 2)
            for part in (self.query(states), *memory.chunk(2, 2))
        )
        scores = query @ keys.mT * query.shape[3] ** -0.5
        weights = (scores if mask is None else scores + mask).softmax(3)
        merged: Tensor = self.merge((weights @ values).transpose(1, 2).flatten(2))
        return merged


class Block(nn.Module):
    """A pre-norm Transformer block, whose attention also covers a prefix of keys and values."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.keys_values = nn.Linear(width, 2 * width)
        self.attention = Attention(width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, states: Tensor, prefix: Tensor | None = None) -> Tensor:
        """With a prefix, a position sees that and no later position."""
        normed = self.norm(states)
        memory, mask = self.keys_values(normed), None
        if prefix is not None:
            memory = torch.cat([prefix, memory], 1)
            places = torch.arange(memory.shape[1], device=states.device)
            mask = -1e4 * (places > places[prefix.shape[1] :].unsqueeze(1))
        states = states + self.attention(normed, memory, mask)
        result: Tensor = states + self.feed_forward(states)
        return result


class TransformerSAGNet(SAGNet):
    """The state holds the decoder's inputs so far, after the cue: [B, steps, width]."""

    def __init__(self, design: Design, lexicon: Lexicon, pieces: int) -> None:
        super().__init__(design, lexicon, pieces)
        width = design.width
        self.positions = nn.Embedding(_POSITIONS, width)
        nn.init.normal_(self.positions.weight, std=0.5)
        self.encoder = nn.Sequential(
            *(Block(width) for _ in range(design.encoder_layers)),
            nn.LayerNorm(width),
            nn.Linear(width, 2 * width),
        )
        self.decoder = nn.ModuleList(Block(width) for _ in range(design.decoder_layers))

    def _placed(self, states: Tensor) -> Tensor:
        placed: Tensor = self.positions(torch.arange(states.shape[1], device=states.device))
        return states + placed

    def _encode(self, tokens: Tensor, cue: Tensor) -> tuple[Tensor, Tensor]:
        return self.encoder(self._placed(tokens)), cue.unsqueeze(1)

    def _decode(self, inputs: Tensor, memory: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        state = torch.cat([state, inputs], 1)
        states = self._placed(state)
        for block in self.decoder:
            states = block(states, memory)
        return states, state


def build_sagnet(design: Design, lexicon: Lexicon, pieces: int) -> SAGNet:
    variant = RecurrentSAGNet if design.variant == "bilstm" else TransformerSAGNet
    return variant(design, lexicon, pieces)
