"""Plan a run's steps. Replies to one question travel together and share its encoding."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.rows import Row, read_rows
from reverseqa_sdk.text.features import ContextInputs, Featuriser, TurnInputs
from reverseqa_sdk.text.normalise import normalise
from reverseqa_sdk.text.tokenizer import Tokenizer
from reverseqa_sdk.text.windows import READ_TOKENS
from reverseqa_sdk.training.settings import Settings

_BLOCK_TOKENS = 260


class Block(NamedTuple):
    """Rows with the same question and options, and about how many tokens they cost."""

    rows: list[Row]
    tokens: float


def plan_steps(settings: Settings, tokenizer: Tokenizer) -> list[list[Block]]:
    """Every step of the run, from the seed alone, so that a run can resume at any of them."""
    generator = random.Random(settings.seed)
    timeline: list[tuple[float, Block]] = []
    for source in settings.train:
        grouper = Grouper(read_rows(source.path), tokenizer, settings.replies_per_question)
        for epoch in range(math.ceil(source.epochs)):
            for block in grouper.blocks(generator):
                # Each source's epochs are spread evenly over the whole run.
                time = (epoch + generator.random()) / source.epochs
                if time < 1:
                    timeline.append((time, block))
    steps: list[list[Block]] = []
    room = 0.0
    for _, block in sorted(timeline, key=lambda entry: entry[0]):
        if room < block.tokens / 2:
            steps.append([])
            room = settings.step_tokens
        steps[-1].append(block)
        room -= block.tokens
    return steps


class Grouper:
    def __init__(self, rows: Sequence[Row], tokenizer: Tokenizer, replies: int) -> None:
        self._replies = replies
        self._length = cache(lambda text: len(tokenizer(normalise(text).text).ids))
        self._groups: dict[object, list[Row]] = defaultdict(list)
        for row in rows:
            self._groups[row.question, row.options].append(row)

    def blocks(self, generator: random.Random) -> Iterator[Block]:
        for group in self._groups.values():
            question, options = group[0].question, group[0].options
            # Options pass through only some of the layers.
            shared = self._length(question) + 2 + sum(self._length(str(o)) for o in options) / 2
            costs = [self._length(row.answer) + 1.5 + len(options) * 0.7 for row in group]
            parts = max(len(group) / self._replies, sum(costs) / _BLOCK_TOKENS)
            order = generator.sample(range(len(group)), len(group))
            stride = min(math.ceil(parts), len(group))
            for members in (order[start::stride] for start in range(stride)):
                yield Block([group[i] for i in members], shared + sum(costs[i] for i in members))


def featurise(
    rows: Sequence[Row], tokenizer: Tokenizer, slots: int
) -> tuple[ContextInputs, TurnInputs]:
    featuriser = Featuriser(tokenizer, *parse_question(rows[0].question, rows[0].options), slots)
    replies = []
    for row in rows:
        reply = featuriser.reply(normalise(row.answer).text)
        while len(reply.tokens.ids) > READ_TOKENS:  # the end holds the last decision
            reply = featuriser.reply(reply.text[reply.tokens.spans[-READ_TOKENS + 1][0] or 1 :])
        replies.append(reply)
    return featuriser.context(), featuriser.turn(replies)


def share_out(blocks: Sequence[Block], workers: int) -> list[list[Block]]:
    """Split a step into shares of about equal cost."""
    shares: list[list[Block]] = [[] for _ in range(min(workers, len(blocks)))]
    for block in sorted(blocks, key=lambda block: -block.tokens):
        min(shares, key=lambda share: sum(each.tokens for each in share)).append(block)
    return shares
