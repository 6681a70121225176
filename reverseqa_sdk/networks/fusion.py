"""UCINet's head: Eq. 4 to 14, and a classifier for the shape of the whole answer."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from reverseqa_sdk.decoding import Shape
from reverseqa_sdk.networks.likeness import LIKENESS_FEATURES, Likeness
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.text.features import LINK, OPTION_FEATURES, PAIR_FEATURES, TurnInputs

ATTENTION_WIDTH = 128
REWARD_REPEATS = 15
LINK_WIDTH = 3 * REWARD_REPEATS + PAIR_FEATURES + 1


class Scores(NamedTuple):
    labels: Tensor  # [R, K, 3]
    shapes: Tensor  # [R, len(Shape)]
    indifferent: Tensor  # [R]
    representation: Tensor  # [R, width], Eq. 17


def mentioned(pairs: Tensor, replies: Tensor) -> Tensor:
    """For each option, the mean state of the reply tokens that mention it, or about zero."""
    links = pairs[..., LINK].square()
    return links / (links.sum(2, keepdim=True) + 0.05) @ replies


class RewardVector(nn.Module):
    """How relevant each reply token is to each option (Eq. 8)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.topic = nn.Linear(width, ATTENTION_WIDTH)
        self.from_topic = nn.Linear(ATTENTION_WIDTH, 2 * ATTENTION_WIDTH)
        self.from_token = nn.Linear(width, 2 * ATTENTION_WIDTH)
        self.gates = nn.Parameter(torch.randn(2, ATTENTION_WIDTH) * 0.05)

    def forward(self, options: Tensor, replies: Tensor) -> Tensor:
        topics = self.from_topic(self.topic(options).tanh())
        hidden = (topics.unsqueeze(2) + self.from_token(replies).unsqueeze(1)).tanh()
        first, second = (hidden.unflatten(3, (2, -1)) * self.gates).sum(4).sigmoid().split(1, 3)
        reward = torch.cat([first, (1 - first) * second, (1 - first) * (1 - second)], 3)
        return reward.repeat(1, 1, 1, REWARD_REPEATS)


class Hop(nn.Module):
    """One round of attention from each option over the reply (Eq. 10 to 13)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_token = nn.Linear(width, ATTENTION_WIDTH)
        self.from_link = nn.Linear(LINK_WIDTH, ATTENTION_WIDTH)
        self.from_option = nn.Linear(width, ATTENTION_WIDTH)
        self.score = nn.Linear(ATTENTION_WIDTH, 1, bias=False)
        self.read = nn.Linear(width + LINK_WIDTH, width)
        self.carry = nn.Linear(width, width, bias=False)
        nn.init.eye_(self.carry.weight)

    def forward(self, fused: Tensor, replies: Tensor, links: Tensor, mask: Tensor) -> Tensor:
        hidden = self.from_token(replies).unsqueeze(1) + self.from_option(fused).unsqueeze(2)
        scores = self.score((hidden + self.from_link(links)).tanh()).squeeze(3)
        weights = (scores + mask.unsqueeze(1)).softmax(2)
        summary = torch.cat([weights @ replies, (weights.unsqueeze(2) @ links).squeeze(2)], 2)
        result: Tensor = self.read(summary).tanh() + self.carry(fused)
        return result


class Fusion(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        encoder_width, width = architecture.width, architecture.head_width
        self.rewards = architecture.reward_vector
        self.question = nn.Linear(encoder_width, width)
        self.option = nn.Linear(encoder_width, width)
        self.reply = nn.Linear(encoder_width, width)
        self.option_query = nn.Linear(width, width)
        self.evidence = nn.Linear(width + OPTION_FEATURES + LIKENESS_FEATURES, width)
        self.reward = RewardVector(width)
        self.hops = nn.ModuleList(Hop(width) for _ in range(architecture.hops))
        self.norm = nn.LayerNorm(width)
        self.label = _classifier(3 * width, width, 3)
        self.shape = _classifier(4 * width, width, len(Shape) + 1)
        self.trust = nn.Linear(width, 2)
        nn.init.zeros_(self.trust.weight)
        nn.init.constant_(self.trust.bias, 0.7)

    def forward(
        self,
        question: Tensor,
        options: Tensor,
        replies: Tensor,
        likeness: Likeness,
        turn: TurnInputs,
    ) -> Scores:
        """Score options [R, K, d] from replies [R, N, d]; `question` is already projected."""
        options, replies = self.option(options), self.reply(replies)
        reward = self.reward(options, replies)
        links = torch.cat(
            [reward if self.rewards else 0 * reward, turn.pairs, likeness.tokens.unsqueeze(3)], 3
        )
        # Eq. 4 to 6: each option reads the question.
        attention = (self.option_query(options) @ question.T * question.shape[1] ** -0.5).softmax(2)
        evidence = [mentioned(turn.pairs, replies), turn.options, likeness.features]
        fused = options + attention @ question + self.evidence(torch.cat(evidence, 2))
        for hop in self.hops:
            fused = hop(fused, replies, links, turn.reply_mask)
        fused = self.norm(fused)
        mean, highest = fused.mean(1, keepdim=True), fused.amax(1, keepdim=True)
        labels = self.label(torch.cat([fused, fused - mean, fused - highest], 2))
        # Where no option is named, likeness counts directly, for or against as the reply has it.
        unnamed = 1 - turn.options[..., LINK : LINK + 1].amax(1, keepdim=True)
        vote = (unnamed * self.trust(mean) * likeness.lead).sum(2, keepdim=True)
        labels = labels + functional.pad(vote, (1, 1))
        gist = turn.reply_mask.softmax(1).unsqueeze(1) @ replies
        whole = self.shape(torch.cat([mean, highest, fused.amin(1, keepdim=True), gist], 2))
        return Scores(labels, whole[:, 0, :-1], whole[:, 0, -1], mean.squeeze(1))


def _classifier(inputs: int, width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.GELU(), nn.Linear(width, outputs))
