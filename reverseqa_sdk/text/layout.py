"""Where the replies' tokens and the options' slots lie in a turn, and what each may attend to."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

_BLOCKED = np.float32(-1e4)
_SMALL = 48  # tokens and slots, up to which a layout is remembered


class Layout(NamedTuple):
    places: Any  # [A]: each token's place in its reply
    mask: Any  # [A + R * S, A + R * S]
    reply_index: Any  # [R, N]
    reply_mask: Any  # [R, N]
    membership: Any  # [K, S]


def lay_out(lengths: tuple[int, ...], slot_counts: tuple[int, ...]) -> Layout:
    """For replies of `lengths` tokens, and options of `slot_counts` slots."""
    small = len(lengths) == 1 and lengths[0] + sum(slot_counts) <= _SMALL
    return (_remembered if small else _lay_out)(lengths, slot_counts)


def _lay_out(lengths: tuple[int, ...], slot_counts: tuple[int, ...]) -> Layout:
    sizes, count = np.array(lengths), len(slot_counts)
    steps = np.arange(max(lengths), dtype=np.int64)
    present = steps < sizes[:, None]
    owners, places = np.nonzero(present)
    slot_owners = np.repeat(range(count), slot_counts)
    # A reply sees its options. An option sees its reply, and itself.
    reply = np.concatenate([owners, np.repeat(range(len(lengths)), len(slot_owners))])
    option = np.concatenate([np.full(len(owners), -1), *[slot_owners] * len(lengths)])
    is_text = option < 0
    linked = is_text | is_text[:, None] | (option == option[:, None])
    mask = additive((reply == reply[:, None]) & linked)
    # A long list must not draw more of the reply's attention than a short one.
    mask[: len(owners), len(owners) :] -= np.log(max(1, count / 3))
    return Layout(
        places.astype(np.int64),
        mask,
        (np.cumsum(sizes) - sizes)[:, None] + steps * present,
        additive(present),
        (slot_owners == np.arange(count)[:, None]).astype(np.float32),
    )


_remembered = lru_cache(maxsize=512)(_lay_out)


def additive(allowed: Any) -> Any:
    """A mask to add to attention scores."""
    return np.where(allowed, np.float32(0), _BLOCKED)
