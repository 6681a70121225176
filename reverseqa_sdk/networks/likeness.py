"""How alike a reply and each option are in meaning, before either has seen the question.

A pretrained encoder already knows that "my money back" is like "refund". Text that has attended
to a question which lists every option is like all of them, so the likeness is taken before that.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from reverseqa_sdk.text.features import TurnInputs

LIKENESS_FEATURES = 6


class Likeness(NamedTuple):
    tokens: Tensor  # [R, K, N]: how much more each token is like this option than like the rest
    lead: Tensor  # [R, K, 2]: the same for the reply's best tokens, and for its mean
    features: Tensor  # [R, K, LIKENESS_FEATURES]


def slot_means(turn: TurnInputs) -> Tensor:
    """The matrix [K, S] that averages each option's slots."""
    means: Tensor = turn.membership / turn.membership.sum(1, keepdim=True)
    return means


def compare(slots: Tensor, replies: Tensor, turn: TurnInputs) -> Likeness:
    """Compare option slots [S, d] with reply tokens [R, N, d]."""
    means = slot_means(turn)
    cosines = _cosines(replies, slots)
    best = (cosines + turn.reply_mask.unsqueeze(2)).amax(1, keepdim=True) @ means.T
    whole = _cosines(turn.reply_mask.softmax(1).unsqueeze(1) @ replies, means @ slots)
    scores = torch.cat([best, whole], 1).mT
    lead = _above_the_rest(scores)
    features = torch.cat([2 * scores - 1, lead, lead.softmax(1)], 2)
    return Likeness(_above_the_rest(means @ cosines.mT), lead, features)


def _cosines(first: Tensor, second: Tensor) -> Tensor:
    return functional.normalize(first, dim=2) @ functional.normalize(second, dim=1).T


def _above_the_rest(cosines: Tensor) -> Tensor:
    """Options' cosines differ by about a tenth."""
    return 10 * (cosines - cosines.mean(1, keepdim=True))
