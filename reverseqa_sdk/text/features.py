"""Turn a question and its replies into the arrays that UCINet reads."""

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reverseqa_sdk.text.layout import additive, lay_out
from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.mentions import MentionFinder, sharers
from reverseqa_sdk.text.names import split_units
from reverseqa_sdk.text.tokenizer import END, START, UNKNOWN, Tokenizer, Tokens

Array = NDArray[Any]

QUESTION_HEAD, QUESTION_TAIL = 24, 56  # tokens that the network reads of a longer question
OPTION_TOKENS = 24
_PART_TOKENS = 128

# Columns of the features that link an option to a reply token. The first ones are the `Kind`.
INEXACT, SHARE, UNIQUE, OVERLAP, LATEST, LINK = range(len(Kind), len(Kind) + 6)
PAIR_FEATURES = LINK + 1
CONTEXT_FEATURES = 3
TOKEN_FEATURES = PAIR_FEATURES + 3
OPTION_FEATURES = PAIR_FEATURES + 10


class ContextInputs(NamedTuple):
    """A question of Q tokens and its K options, of O tokens in all, pooled into S slots."""

    ids: Any  # [Q + O]
    positions: Any  # [Q + O]
    features: Any  # [Q + O, CONTEXT_FEATURES]
    mask: Any  # [Q + O, Q + O]
    question_index: Any  # [Q]
    pooling: Any  # [S, Q + O]


class TurnInputs(NamedTuple):
    """R replies to one question, of A tokens in all and at most N each."""

    ids: Any  # [A]
    positions: Any  # [A]
    features: Any  # [A, TOKEN_FEATURES]
    lower_mask: Any  # [A, V + A], where V is `Featuriser.visible_tokens`
    upper_mask: Any  # [A + R * S, Q + A + R * S]
    reply_index: Any  # [R, N]
    reply_mask: Any  # [R, N]
    pairs: Any  # [R, K, N, PAIR_FEATURES]
    options: Any  # [R, K, OPTION_FEATURES]
    membership: Any  # [K, S]

    @property
    def visible_tokens(self) -> int:
        return int(self.lower_mask.shape[1] - self.lower_mask.shape[0])


class Reply(NamedTuple):
    text: str
    tokens: Tokens
    mentions: list[Mention]


class Featuriser:
    """Holds what can be worked out from a question alone. All text is normalised."""

    def __init__(
        self, tokenizer: Tokenizer, question: str, names: Sequence[Sequence[str]], slots: int
    ) -> None:
        """`names` holds each option's text and aliases, and is empty for a yes/no question."""
        self._tokenizer = tokenizer
        self.finder = MentionFinder(names)
        self._yes_no = not names
        self.count = len(names) or 1
        # For a yes/no question the question itself is the only option.
        self._units = [
            {unit.text for name in spellings for unit in split_units(name)}
            for spellings in names or [[question]]
        ]
        self._holders: dict[str, list[int]] = {}
        for option, units in enumerate(self._units):
            for unit in units:
                self._holders.setdefault(unit, []).append(option)
        options = [tokenizer(name[0]).ids[:OPTION_TOKENS] or [START] for name in names] or [[START]]
        self._options, self._slots = options, slots
        self.slot_counts = tuple(min(len(ids), slots) for ids in options)
        self._question_ids, self._named = self._read_question(question)
        self.question_tokens = len(self._question_ids)
        # How many of them a reply sees in the lower layers: all, or only the start token.
        self.visible_tokens = self.question_tokens if self._yes_no else 1

    def _read_question(self, question: str) -> tuple[list[int], list[bool]]:
        tokens = self._tokenizer(question)
        kept = list(range(len(tokens.ids)))
        del kept[QUESTION_HEAD:-QUESTION_TAIL]
        # The option indicator of Eq. 3. It marks every option, whatever the labels are.
        named = np.zeros(len(question), bool)
        for mention in self.finder.names.find(split_units(question)):
            named[mention.start : mention.end] |= mention.kind == Kind.NAME
        ids = [START, *(tokens.ids[index] for index in kept), END]
        return ids, [bool(named[slice(*tokens.spans[index])].any()) for index in kept]

    def parts(self) -> list[list[int]]:
        """The options' places, in groups small enough to encode together.

        Attention costs the square of a group. The groups are the same in any order of the options.
        """
        if sum(map(len, self._options)) <= _PART_TOKENS:
            return [list(range(self.count))]
        order = sorted(range(self.count), key=self._options.__getitem__)
        ends = accumulate(len(self._options[place]) for place in order)
        grouped = groupby(zip(ends, order, strict=True), lambda pair: pair[0] // _PART_TOKENS)
        return [[place for _, place in group] for _, group in grouped]

    def context(self, places: Sequence[int] | None = None) -> ContextInputs:
        """The question, with all of its options or those at `places`."""
        options = self._options if places is None else [self._options[place] for place in places]
        ids, length, slots = list(self._question_ids), self.question_tokens, self._slots
        owners = np.repeat(range(-1, len(options)), [length, *map(len, options)])
        features = np.zeros((len(owners), CONTEXT_FEATURES), np.float32)
        features[1 : length - 1, 0] = self._named
        features[length:, 1] = 1
        features[:, 2] = self._yes_no
        pooling = np.zeros(
            (sum(min(len(each), slots) for each in options), len(owners)), np.float32
        )
        positions, slot = list(range(length)), 0
        for option in options:
            # Every option starts at the same position, so that their order cannot matter.
            positions += range(length, length + len(option))
            for chunk in np.array_split(np.arange(len(option)), min(len(option), slots)):
                pooling[slot, len(ids) + chunk] = 1 / len(chunk)
                slot += 1
            ids += option
        seen = owners[:, None] == owners
        if self._yes_no:
            seen[:, :length] = True
        else:  # options see only the start token, which sees nothing else
            seen[0], seen[:, 0] = False, True
        return ContextInputs(
            np.array(ids, np.int64),
            np.array(positions, np.int64),
            features,
            additive(seen),
            np.arange(length, dtype=np.int64),
            pooling,
        )

    def reply(self, text: str) -> Reply:
        mentions, tokens = self.finder.find(text), Tokens([], [])
        for piece, (start, end) in zip(*self._tokenizer(text), strict=True):
            # To the network an unknown piece means an unknown language, which an emoji is not.
            if (
                piece != UNKNOWN
                or any(map(str.isalnum, text[start:end]))
                or any(mention.start < end and start < mention.end for mention in mentions)
            ):
                tokens.ids.append(piece)
                tokens.spans.append((start, end))
        return Reply(text, tokens, mentions)

    def turn(self, replies: Sequence[Reply]) -> TurnInputs:
        lengths = tuple(len(reply.tokens.ids) + 1 for reply in replies)
        layout = lay_out(lengths, self.slot_counts)
        pairs = np.zeros((len(replies), self.count, max(lengths), PAIR_FEATURES), np.float32)
        options = np.zeros((len(replies), self.count, OPTION_FEATURES), np.float32)
        features = np.zeros((sum(lengths), TOKEN_FEATURES), np.float32)
        features[:, PAIR_FEATURES:] = 1, self._yes_no, self.count == 2
        start = 0
        for row, (reply, length) in enumerate(zip(replies, lengths, strict=True)):
            self._describe(reply, pairs[row], options[row])
            features[start : start + length, :PAIR_FEATURES] = pairs[row, :, :length].max(0)
            start += length
        return TurnInputs(
            np.array([id_ for reply in replies for id_ in (*reply.tokens.ids, END)], np.int64),
            layout.places + self.question_tokens,
            features,
            _after_prefix(layout.mask[:start, :start], self.visible_tokens),
            _after_prefix(layout.mask, self.question_tokens),
            layout.reply_index,
            layout.reply_mask,
            pairs,
            options,
            layout.membership,
        )

    def _describe(self, reply: Reply, pairs: Array, options: Array) -> None:
        """Fill in one reply's pair and option features."""
        starts = [start for start, _ in reply.tokens.spans]

        def tokens(start: int, end: int) -> slice:
            return slice(max(bisect(starts, start) - 1, 0), max(bisect(starts, end - 1), 1))

        said, evidence = set(), [0.0] * self.count
        for unit in split_units(reply.text):
            if holders := self._holders.get(unit.text):
                rows = holders if len(holders) > 1 else holders[0]
                pairs[rows, tokens(unit.start, unit.end), OVERLAP] = 1 / len(holders)
                said.add(unit.text)
        counts = sharers(reply.mentions)
        for mention in reply.mentions:
            unique = 1 / counts[mention.start, mention.end]
            weight = unique * (0.2 + 0.6 * mention.share if mention.kind == Kind.PART else 1)
            values = [0.0] * PAIR_FEATURES
            values[mention.kind], values[INEXACT] = 1, mention.inexact
            values[SHARE], values[UNIQUE], values[LINK] = mention.share, unique, weight
            values[LATEST] = mention.end >= reply.mentions[-1].end
            linked = pairs[mention.option, tokens(mention.start, mention.end)]
            np.maximum(linked, np.array(values, np.float32), out=linked)
            evidence[mention.option] += weight
        strongest = options[:, :PAIR_FEATURES] = pairs.max(1)
        shared = [len(units & said) for units in self._units]
        covered = [n / (len(units) or 1) for n, units in zip(shared, self._units, strict=True)]
        unmentioned = sum(link < 0.25 for link in strongest[:, LINK].tolist())
        whole = (
            self._yes_no,
            self.count == 2,
            math.log(self.count) / 3,
            unmentioned == 0,
            unmentioned == 1,
            min(self.count - unmentioned, 3) / 3,
        )
        columns = zip(covered, _leads(covered), _leads(shared), _leads(evidence), strict=True)
        options[:, PAIR_FEATURES:] = [own + whole for own in columns]


def _leads(scores: Sequence[float]) -> list[float]:
    """One point, shared between the options with the highest positive score."""
    bar = max(max(scores) - 1e-6, 1e-9)
    point = 1 / max(1, sum(score >= bar for score in scores))
    return [point * (score >= bar) for score in scores]


def _after_prefix(mask: Array, tokens: int) -> Array:
    widened = np.zeros((len(mask), tokens + len(mask)), np.float32)
    widened[:, tokens:] = mask
    return widened
