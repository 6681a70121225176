"""UCINet on a pretrained encoder, split so that a question is encoded only once.

In the lower layers the question, each option and each reply are read apart; only a reply to a
yes/no question sees its question there. All three meet in the upper layers. Nothing computed by
`remember` depends on a reply, so serving caches it and training shares it between replies.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from reverseqa_sdk.networks.encoder import Embeddings, Layer, pack, unpack
from reverseqa_sdk.networks.fusion import Fusion, Scores, mentioned
from reverseqa_sdk.networks.likeness import LIKENESS_FEATURES, Likeness, compare, slot_means
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.text.features import (
    CONTEXT_FEATURES,
    OPTION_FEATURES,
    TOKEN_FEATURES,
    ContextInputs,
    TurnInputs,
)


class Memory(NamedTuple):
    question: Tensor  # [Q, head width]
    slots: Tensor  # [S, width]
    prefixes: Sequence[Tensor]  # the question's keys and values in each layer


class UCINet(nn.Module):
    def __init__(self, architecture: Architecture, vocabulary: int) -> None:
        super().__init__()
        self.architecture = architecture
        width = architecture.width
        self.embeddings = Embeddings(vocabulary, architecture.positions, width)
        sizes = architecture.feed_forward or [4 * width] * architecture.layers
        self.layers = nn.ModuleList(Layer(width, architecture.heads, size) for size in sizes)
        self.layers[: architecture.frozen_layers].requires_grad_(False)
        self.context_features = _silent(CONTEXT_FEATURES, width)
        self.token_features = _silent(TOKEN_FEATURES, width)
        self.option_features = _silent(OPTION_FEATURES, width)
        self.option_mentions = _silent(width, width)
        self.option_likeness = _silent(LIKENESS_FEATURES + width, width)
        self.fusion = Fusion(width, architecture.head_width, architecture.hops)

    def run(
        self,
        batch: Sequence[tuple[ContextInputs, TurnInputs]],
        noise: torch.Generator | None = None,
        trace: list[Tensor] | None = None,
    ) -> list[Scores]:
        """Score the replies to each question. `trace` collects their states after each layer."""
        contexts, turns = zip(*batch, strict=True)
        return self.forward(self.remember(contexts, noise), turns, noise, trace)

    def remember(
        self, contexts: Sequence[ContextInputs], noise: torch.Generator | None = None
    ) -> list[Memory]:
        """Encode questions and their options (Eq. 3)."""
        states = self._embed(contexts)
        masks = [context.mask for context in contexts]
        prefixes: list[list[Tensor]] = [[] for _ in contexts]
        for depth, layer in enumerate(self.layers):
            if depth == self.architecture.frozen_layers:
                states = states + self.context_features(pack([c.features for c in contexts]))
            if depth == self.architecture.lower_layers:
                pieces = list(zip(contexts, unpack(states, masks), strict=True))
                slots = [context.pooling @ piece for context, piece in pieces]
                states = pack([piece[context.question_index] for context, piece in pieces])
                masks = [c.mask[c.question_index][:, c.question_index] for c in contexts]
            states, memories = layer(states, masks, None, noise)
            for kept, context, memory in zip(prefixes, contexts, memories, strict=True):
                kept.append(memory.index_select(2, context.question_index))
        questions = unpack(self.fusion.question(states), masks)
        return [Memory(*parts) for parts in zip(questions, slots, prefixes, strict=True)]

    def forward(
        self,
        memories: Sequence[Memory],
        turns: Sequence[TurnInputs],
        noise: torch.Generator | None = None,
        trace: list[Tensor] | None = None,
    ) -> list[Scores]:
        """Score all options of each question, for each of its replies, in one pass."""
        states = self._embed(turns)
        masks = [turn.lower_mask for turn in turns]
        for depth, layer in enumerate(self.layers):
            if depth == self.architecture.frozen_layers:
                states = states + self.token_features(pack([turn.features for turn in turns]))
            if depth == self.architecture.lower_layers:
                joined = map(self._join, memories, turns, unpack(states, masks))
                sequences, likenesses = zip(*joined, strict=True)
                states = pack(sequences)
                masks = [turn.upper_mask for turn in turns]
            states, _ = layer(states, masks, [memory.prefixes[depth] for memory in memories], noise)
            if trace is not None:
                trace.append(states)
        return list(map(self._score, memories, turns, likenesses, unpack(states, masks)))

    def _embed(self, inputs: Sequence[ContextInputs] | Sequence[TurnInputs]) -> Tensor:
        states: Tensor = self.embeddings(
            pack([each.ids for each in inputs]), pack([each.positions for each in inputs])
        )
        return states

    def _join(self, memory: Memory, turn: TurnInputs, tokens: Tensor) -> tuple[Tensor, Likeness]:
        """Append a copy of the option slots for each reply, told what in it refers to them."""
        replies = tokens[turn.reply_index]
        likeness = compare(memory.slots, replies, turn)
        alike = (2 * likeness.tokens + turn.reply_mask.unsqueeze(1)).softmax(2) @ replies
        hints = (
            self.option_features(turn.options)
            + self.option_mentions(mentioned(turn.pairs, replies))
            + self.option_likeness(torch.cat([likeness.features, alike], 2))
        )
        slots = memory.slots + turn.membership.T @ hints
        return torch.cat([tokens, slots.flatten(0, 1)]), likeness

    def _score(
        self, memory: Memory, turn: TurnInputs, likeness: Likeness, states: Tensor
    ) -> Scores:
        replies, slots = turn.reply_index.shape[0], turn.membership.shape[1]
        places = torch.arange(replies * slots, device=states.device).view(replies, slots)
        options = slot_means(turn) @ states[turn.ids.shape[0] + places]
        scores: Scores = self.fusion(
            memory.question, options, states[turn.reply_index], likeness, turn
        )
        return scores


def _silent(inputs: int, outputs: int) -> nn.Linear:
    """A projection that starts at zero, so that the pretrained encoder starts undisturbed."""
    projection = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(projection.weight)
    return projection
