"""Turn a question and its replies into the arrays that UCINet reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.mentions import MentionFinder, sharers
from reverseqa_sdk.text.names import split_units
from reverseqa_sdk.text.tokenizer import END, START, UNKNOWN, Tokenizer, Tokens

Array = NDArray[Any]

QUESTION_HEAD, QUESTION_TAIL = 24, 56  # tokens that the network reads of a longer question
OPTION_TOKENS = 24
BLOCKED = -1e4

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
    lower_mask: Any  # [A, Q + A]
    upper_mask: Any  # [A + R * S, Q + A + R * S]
    reply_index: Any  # [R, N]
    reply_mask: Any  # [R, N]
    pairs: Any  # [R, K, N, PAIR_FEATURES]
    options: Any  # [R, K, OPTION_FEATURES]
    membership: Any  # [K, S]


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
        self._finder = MentionFinder(names)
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
        self._slot_owners = np.repeat(range(self.count), [min(len(ids), slots) for ids in options])
        self._membership = (self._slot_owners == np.arange(self.count)[:, None]).astype(np.float32)
        self.context = self._context(question, options, slots)

    def _context(self, question: str, options: list[list[int]], slots: int) -> ContextInputs:
        tokens = self._tokenizer(question)
        kept = list(range(len(tokens.ids)))
        del kept[QUESTION_HEAD:-QUESTION_TAIL]
        # The option indicator of Eq. 3. It marks every option, whatever the labels are.
        named = np.zeros(len(question), bool)
        for mention in self._finder.names.find(split_units(question)):
            named[mention.start : mention.end] |= mention.kind == Kind.NAME
        ids = [START, *(tokens.ids[index] for index in kept), END]
        length = len(ids)
        owners = np.repeat(range(-1, self.count), [length, *map(len, options)])
        features = np.zeros((len(owners), CONTEXT_FEATURES), np.float32)
        features[1 : length - 1, 0] = [named[slice(*tokens.spans[index])].any() for index in kept]
        features[length:, 1] = 1
        features[:, 2] = self._yes_no
        pooling = np.zeros((len(self._slot_owners), len(owners)), np.float32)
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
            _additive(seen),
            np.arange(length, dtype=np.int64),
            pooling,
        )

    def reply(self, text: str) -> Reply:
        mentions, tokens = self._finder.find(text), Tokens([], [])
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
        offset = len(self.context.question_index)
        lengths = np.array([len(reply.tokens.ids) + 1 for reply in replies])
        steps = np.arange(lengths.max(), dtype=np.int64)
        present = steps < lengths[:, None]
        pairs = np.zeros((len(replies), self.count, len(steps), PAIR_FEATURES), np.float32)
        options = np.zeros((len(replies), self.count, OPTION_FEATURES), np.float32)
        for row, reply in enumerate(replies):
            self._describe(reply, pairs[row], options[row])
        features = np.zeros((lengths.sum(), TOKEN_FEATURES), np.float32)
        features[:, :PAIR_FEATURES] = pairs.max(1)[present]
        features[:, PAIR_FEATURES:] = 1, self._yes_no, self.count == 2
        owners, places = np.nonzero(present)
        upper_mask = self._upper_mask(owners, len(replies), offset)
        lower_mask = upper_mask[: len(owners), : offset + len(owners)].copy()
        if not self._yes_no:
            lower_mask[:, 1:offset] = BLOCKED
        return TurnInputs(
            np.array([id_ for reply in replies for id_ in (*reply.tokens.ids, END)], np.int64),
            places.astype(np.int64) + offset,
            features,
            lower_mask,
            upper_mask,
            (np.cumsum(lengths) - lengths)[:, None] + steps * present,
            _additive(present),
            pairs,
            options,
            self._membership,
        )

    def _upper_mask(self, token_owners: Array, replies: int, offset: int) -> Array:
        """A reply sees the question and its options. An option sees both texts, and itself."""
        slots = len(self._slot_owners)
        reply = np.concatenate([token_owners, np.repeat(np.arange(replies), slots)])
        option = np.concatenate([np.full(len(token_owners), -1), *[self._slot_owners] * replies])
        is_text = option < 0
        linked = is_text | is_text[:, None] | (option == option[:, None])
        mask = np.zeros((len(reply), offset + len(reply)), np.float32)
        mask[:, offset:] = _additive((reply == reply[:, None]) & linked)
        # A long list must not draw more of the reply's attention than a short one.
        mask[: len(token_owners), offset + len(token_owners) :] -= np.log(max(1, self.count / 3))
        return mask

    def _describe(self, reply: Reply, pairs: Array, options: Array) -> None:
        """Fill in one reply's pair and option features."""
        token_at = np.zeros(len(reply.text), int)
        for index, (start, _) in enumerate(reply.tokens.spans):
            token_at[start:] = index
        said, evidence = set(), np.zeros(self.count)
        for unit in split_units(reply.text):
            if holders := self._holders.get(unit.text):
                tokens = slice(token_at[unit.start], token_at[unit.end - 1] + 1)
                pairs[holders, tokens, OVERLAP] = 1 / len(holders)
                said.add(unit.text)
        counts = sharers(reply.mentions)
        for mention in reply.mentions:
            unique = 1 / counts[mention.start, mention.end]
            weight = unique * (0.2 + 0.6 * mention.share if mention.kind == Kind.PART else 1)
            values = np.zeros(PAIR_FEATURES, np.float32)
            values[[mention.kind, SHARE, UNIQUE, LINK]] = 1, mention.share, unique, weight
            values[[INEXACT, LATEST]] = mention.inexact, mention.end >= reply.mentions[-1].end
            linked = pairs[mention.option, token_at[mention.start] : token_at[mention.end - 1] + 1]
            np.maximum(linked, values, out=linked)
            evidence[mention.option] += weight
        strongest = options[:, :PAIR_FEATURES] = pairs.max(1)
        shared = np.array([len(units & said) for units in self._units])
        covered = shared / [len(units) or 1 for units in self._units]
        unmentioned = int(np.count_nonzero(strongest[:, LINK] < 0.25))
        options[:, PAIR_FEATURES:-6] = np.column_stack(
            [covered, _leads(covered), _leads(shared), _leads(evidence)]
        )
        options[:, -6:] = (
            self._yes_no,
            self.count == 2,
            np.log(self.count) / 3,
            unmentioned == 0,
            unmentioned == 1,
            min(self.count - unmentioned, 3) / 3,
        )


def _leads(scores: Array) -> Array:
    """One point, shared between the options with the highest positive score."""
    best = (scores >= scores.max() - 1e-6) & (scores > 0)
    return np.asarray(best / max(1, best.sum()))


def _additive(allowed: Array) -> Array:
    return np.where(allowed, np.float32(0), np.float32(BLOCKED))
