"""The sizes of a UCINet, as a model folder stores them."""

from collections.abc import Iterable

import attrs


def _sizes(sizes: Iterable[int]) -> tuple[int, ...]:
    return tuple(sizes)


@attrs.frozen
class Architecture:
    layers: int = 12
    lower_layers: int = 6  # layers before the options meet the reply
    frozen_layers: int = 0  # untrained layers at the bottom; features enter above them
    option_slots: int = 2  # an option's tokens are pooled into this many for the upper layers
    feed_forward: tuple[int, ...] = attrs.field(default=(), converter=_sizes)  # once pruned
    head_width: int = 192
    hops: int = 2
    option_encoding: bool = True  # without it, an option is the mean of its word vectors
    reward_vector: bool = True
    hints: bool = True  # our features of mentions and likeness, which the paper does not have
    jieba_words: bool = False  # with their tags, under untrained layers
    separate_encoders: bool = False  # replies have their own, and meet the question in the head
    # The rest must match the pretrained encoder.
    width: int = 384
    heads: int = 12
    positions: int = 288

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.frozen_layers <= self.lower_layers <= self.layers:
            raise ValueError("frozen_layers <= lower_layers <= layers must hold")
        if self.separate_encoders != (self.lower_layers == self.layers):
            raise ValueError("lower_layers must equal layers with separate_encoders, and only then")
        if self.separate_encoders and not self.jieba_words:
            raise ValueError("separate_encoders needs jieba_words")
