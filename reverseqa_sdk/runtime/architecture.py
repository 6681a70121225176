"""The sizes of a UCINet, as a model folder stores them."""

import attrs


@attrs.frozen
class Architecture:
    layers: int = 12
    lower_layers: int = 6  # layers before the options meet the reply
    frozen_layers: int = 0  # untrained layers at the bottom; features enter above them
    option_slots: int = 2  # an option's tokens are pooled into this many for the upper layers
    feed_forward: tuple[int, ...] = attrs.field(default=(), converter=tuple)  # once pruned
    head_width: int = 192
    hops: int = 2
    # The rest must match the pretrained encoder.
    width: int = 384
    heads: int = 12
    positions: int = 288

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.frozen_layers <= self.lower_layers < self.layers:
            raise ValueError("frozen_layers <= lower_layers < layers must hold")
