"""UCINet on a pretrained encoder, split so that a question is encoded only once.

In the lower layers the question, each option and each reply are read apart; only a reply to a
yes/no question sees its question there. All three meet in the upper layers. Nothing computed by
`remember` depends on a reply, so serving caches it and training shares it between replies.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from reverseqa_sdk.networks.encoder import Embeddings, Layer, TaggedEmbeddings, pack, unpack
from reverseqa_sdk.networks.fusion import Fusion, Scores, mentioned
from reverseqa_sdk.networks.likeness import LIKENESS_FEATURES, Likeness, compare, slot_means
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.runtime.backend import Memory
from reverseqa_sdk.text.features import (
    CONTEXT_FEATURES,
    OPTION_FEATURES,
    TOKEN_FEATURES,
    ContextInputs,
    TurnInputs,
)


class UCINet(nn.Module):
    def __init__(self, architecture: Architecture, vocabulary: int) -> None:
        super().__init__()
        self.architecture = architecture
        width = architecture.width
        embeddings = TaggedEmbeddings if architecture.jieba_words else Embeddings
        self.embeddings = embeddings(vocabulary, architecture.positions, width)
        sizes = architecture.feed_forward or [4 * width] * architecture.layers
        self.layers, self.reply_layers = (
            nn.ModuleList(Layer(width, architecture.heads, size) for size in own)
            for own in (sizes, sizes if architecture.separate_encoders else [])
        )
        self.layers[: architecture.frozen_layers].requires_grad_(False)
        self.context_features = _silent(CONTEXT_FEATURES, width)
        self.token_features = _silent(TOKEN_FEATURES, width)
        self.option_features = _silent(OPTION_FEATURES, width)
        self.option_mentions = _silent(width, width)
        self.option_likeness = _silent(LIKENESS_FEATURES + width, width)
        self.fusion = Fusion(architecture)

    def run(
        self,
        batch: Sequence[tuple[ContextInputs, TurnInputs]],
        noise: torch.Generator | None = None,
        trace: list[Tensor] | None = None,
    ) -> list[Scores]:
        """Score the replies to each question. `trace` collects their states after each layer."""
        contexts, turns = zip(*batch, strict=True)
        memories = [
            memory.trimmed(self.architecture.lower_layers, turn.visible_tokens)
            for memory, turn in zip(self.remember(contexts, noise), turns, strict=True)
        ]
        return self.forward(memories, turns, noise, trace)

    def remember(
        self, contexts: Sequence[ContextInputs], noise: torch.Generator | None = None
    ) -> list[Memory]:
        """Encode questions and their options (Eq. 3)."""
        architecture = self.architecture
        states = words = self._embed(contexts)
        masks = [context.mask for context in contexts]
        prefixes: list[list[Tensor]] = [[] for _ in contexts]
        for depth, layer in enumerate(self.layers):
            if depth == architecture.frozen_layers:
                states = states + self.context_features(pack([c.features for c in contexts]))
            states, memories = layer(states, masks, None, noise)
            for kept, context, memory in zip(prefixes, contexts, memories, strict=True):
                kept.append(memory.index_select(2, context.question_index))
            if depth + 1 == architecture.lower_layers:
                options = unpack(states if architecture.option_encoding else words, masks)
                slots = [c.pooling @ piece for c, piece in zip(contexts, options, strict=True)]
                pieces = zip(contexts, unpack(states, masks), strict=True)
                states = pack([piece[context.question_index] for context, piece in pieces])
                masks = [c.mask[c.question_index][:, c.question_index] for c in contexts]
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
        architecture = self.architecture
        if not architecture.hints:
            turns = list(map(_without_hints, turns))
        states = self._embed(turns)
        masks = [turn.lower_mask for turn in turns]
        if architecture.separate_encoders:
            masks = [mask[:, -mask.shape[0] :] for mask in masks]
        for depth, layer in enumerate(self.reply_layers or self.layers):
            if depth == architecture.frozen_layers:
                states = states + self.token_features(pack([turn.features for turn in turns]))
            prefixes = None if self.reply_layers else [each.prefixes[depth] for each in memories]
            states, _ = layer(states, masks, prefixes, noise)
            if depth + 1 == architecture.lower_layers:
                joined = map(self._join, memories, turns, unpack(states, masks))
                sequences, likenesses = zip(*joined, strict=True)
                states = pack(sequences)
                masks = [turn.upper_mask for turn in turns]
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
        if not self.architecture.hints:
            slots = memory.slots.repeat(replies.shape[0], 1)
            return torch.cat([tokens, slots]), Likeness(*map(torch.zeros_like, likeness))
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


def _without_hints(turn: TurnInputs) -> TurnInputs:
    names = ("features", "pairs", "options")
    return turn._replace(**{name: torch.zeros_like(getattr(turn, name)) for name in names})


def _silent(inputs: int, outputs: int) -> nn.Linear:
    """A projection that starts at zero, so that the pretrained encoder starts undisturbed."""
    projection = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(projection.weight)
    return projection
