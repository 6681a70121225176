"""Read the replies to one question: from normalised text to labels and a confidence."""

import mmap
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reverseqa_sdk.confidence import DOUBTFUL, Calibration, has_unread_words
from reverseqa_sdk.decoding import Decoded, decode
from reverseqa_sdk.questions import Question
from reverseqa_sdk.results import Label
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.runtime.backend import Backend, Memory
from reverseqa_sdk.text.features import Array, Featuriser, Reply
from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.normalise import without_full_stops
from reverseqa_sdk.text.positions import is_only_a_place
from reverseqa_sdk.text.tokenizer import Tokenizer
from reverseqa_sdk.text.windows import READ_TOKENS, SKIM_TOKENS, split_windows

_REMEMBERED_BYTES = 16 << 20
_BYTES_PER_NAME_CHARACTER = 1500  # for the tables that find mentions
_CERTAIN = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_NEARLY = 0.97
# The options of a yes/no question, as a slot's follow-up offers them.
_YES_OR_NO = {"yes": Label.CHOSEN, "是": Label.CHOSEN, "no": Label.UNCHOSEN, "否": Label.UNCHOSEN}


class Model:
    """A loaded network, with the readers of the questions that it met last."""

    def __init__(
        self,
        backend: Backend,
        tokenizer: Tokenizer,
        architecture: Architecture,
        calibration: Calibration,
    ) -> None:
        self.backend = backend
        self.tokenizer = tokenizer
        self.architecture = architecture
        self.calibration = calibration
        self._readers: dict[Question, Reader] = {}

    def reader(self, question: Question) -> "Reader":
        # No lock, which a fork could copy while held: at worst two threads encode one question.
        if (reader := self._readers.pop(question, None)) is None:
            reader = Reader(self, question)
            size = reader.size
            for key, kept in reversed(self._readers.copy().items()):
                if (size := size + kept.size) > _REMEMBERED_BYTES:
                    self._readers.pop(key, None)
        self._readers[question] = reader
        return reader


class Reading(NamedTuple):
    decoded: Decoded
    confidence: float
    indifferent: bool
    mentions: list[Mention]
    by_network: bool = True  # false where a rule set the confidence, and not the calibration
    named: bool = False  # see `confidence.sorts_of`


class Reader:
    """Everything that can be kept between the replies to one question."""

    def __init__(self, model: Model, question: Question) -> None:
        self._model = model
        self._question = question
        owners = Counter(name for names in question.names for name in set(names))
        self._exact = {
            name: option
            for option, names in enumerate(question.names)
            for name in names
            if owners[name] == 1 or name == names[0]
        }
        self._all_names = "\n".join(owners)
        architecture = model.architecture
        self._featuriser = Featuriser(model.tokenizer, *question, architecture.option_slots)
        self._memory: Memory | None = None
        vectors = sum(self._featuriser.slot_counts) + 2 * (
            architecture.lower_layers * self._featuriser.visible_tokens
            + (architecture.layers - architecture.lower_layers) * self._featuriser.question_tokens
        )
        self.size = (  # in bytes, roughly
            4 * architecture.width * vectors
            + _BYTES_PER_NAME_CHARACTER * len(self._all_names)
            + 100 * len(question.text)
        )

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """Read normalised replies. Each result is what that reply would get alone."""
        sorted_out = list(map(self._sort_out, texts))
        replies = [each for each in sorted_out if isinstance(each, Reply)]
        scored = map(self._vetted, replies, self._run(replies))
        return [next(scored) if isinstance(each, Reply) else each for each in sorted_out]

    def _sort_out(self, text: str) -> Reading | Reply:
        """The reading of a reply that needs no pass of its own, or else the reply."""
        count = len(self._question.names) or 1
        bare = without_full_stops(text)
        for name in (text, bare):
            if name in self._exact:
                option = self._exact[name]
                labels = [Label(place == option) for place in range(count)]
                return _certain(labels, [Mention(option, 0, len(name), Kind.NAME)])
            if name in _YES_OR_NO and count == 1:
                return _certain([_YES_OR_NO[name]], [])
        if all(
            unicodedata.category(character)[0] in "PZ" or character in "~^|" for character in text
        ):
            return _certain([Label.UNCERTAIN] * count, [])
        reply = self._featuriser.reply(text)
        if len(reply.mentions) == 1 and is_only_a_place(bare):
            [mention] = reply.mentions
            if mention.kind == Kind.POSITION:
                return _certain([Label(n == mention.option) for n in range(count)], [mention])
        return self._read_long(reply) if len(reply.tokens.ids) > SKIM_TOKENS else reply

    def _remember(self) -> Memory:
        featuriser = self._featuriser
        slots: dict[int, Array] = {}
        for places in featuriser.parts():
            memory = self._model.backend.remember(featuriser.context(places))
            ends = np.cumsum([featuriser.slot_counts[place] for place in places])
            slots.update(zip(places, np.split(memory.slots, ends[:-1]), strict=True))
        trimmed = memory.trimmed(self._model.architecture.lower_layers, featuriser.visible_tokens)
        ordered = np.concatenate([slots[place] for place in sorted(slots)])
        question, ordered, *prefixes = _off_the_heap([memory.question, ordered, *trimmed.prefixes])
        return Memory(question, ordered, prefixes)

    def _run(self, replies: Sequence[Reply]) -> Iterator[Reading]:
        backend, options = self._model.backend, len(self._question.names)
        longest = max((len(reply.tokens.ids) for reply in replies), default=0)
        stride = max(1, backend.pass_tokens // (longest + sum(self._featuriser.slot_counts)))
        for start in range(0, len(replies), stride):
            group = replies[start : start + stride]
            self._memory = self._memory or self._remember()
            logits = backend.score(self._memory, self._featuriser.turn(group))
            for row, reply in enumerate(group):
                decoded = decode(logits.labels[row], logits.shapes[row])
                named = _picks_what_it_names(reply, decoded)
                confidence = self._model.calibration(decoded.chance, reply.text, options, named)
                several = decoded.labels.count(Label.CHOSEN) > 1
                indifferent = bool(several and logits.indifferent[row] > 0)
                yield Reading(decoded, confidence, indifferent, reply.mentions, named=named)

    def _vetted(self, reply: Reply, reading: Reading) -> Reading:
        """Doubt words that the network cannot read, and a pick of Tuesday for "thursday"."""
        picks = _chosen(reading.decoded)
        doubtful = self._has_unread_words(reply) or (
            len(picks) < len(self._question.names)
            and self._featuriser.finder.mistakable(reply.text, reply.mentions, picks)
        )
        return _doubted(reading) if doubtful else reading

    def _has_unread_words(self, reply: Reply) -> bool:
        return has_unread_words(reply.text, self._all_names)

    def _read_long(self, reply: Reply) -> Reading:
        """Skim every window, then read together the ones that bear on the question."""
        texts = split_windows(reply.text, reply.tokens, sum(self._featuriser.slot_counts))
        windows = list(map(self._featuriser.reply, texts))
        relevance, deciding = zip(*map(self._skim, windows), strict=True)
        # Small talk that half seems to decide something would drown out the window that does.
        bar = _NEARLY * max(relevance)
        wanted = [index for index in reversed(range(len(windows))) if relevance[index] >= bar]
        kept: list[int] = []
        for index in wanted:
            if sum(len(windows[each].tokens.ids) for each in [*kept, index]) <= READ_TOKENS - 8:
                kept.insert(0, index)
        condensed = self._featuriser.reply(" ".join(windows[index].text for index in kept))
        reading = self._vetted(condensed, next(self._run([condensed])))
        reading = reading._replace(mentions=reply.mentions)
        # A later window may take it all back: "on second thought, never mind" names nothing.
        settled = all(value < 0.5 for value in deciding[kept[-1] + 1 :])
        whole = settled and len(kept) == len(wanted) and not self._has_unread_words(reply)
        return reading if whole else _doubted(reading)

    def _skim(self, window: Reply) -> tuple[float, float]:
        """The chances that a window makes one clear decision, and any. Both are 1 for a name."""
        if any(mention.kind == Kind.NAME and not mention.inexact for mention in window.mentions):
            return 1.0, 1.0
        decoded = next(self._run([window])).decoded
        deciding = 1 - min(chances[Label.UNCERTAIN] for chances in decoded.probabilities)
        return min(decoded.chance, deciding), deciding


def _picks_what_it_names(reply: Reply, decoded: Decoded) -> bool:
    names = {each.option for each in reply.mentions if each.kind == Kind.NAME and not each.inexact}
    return bool(names) and _chosen(decoded) == names


def _chosen(decoded: Decoded) -> set[int]:
    return {place for place, label in enumerate(decoded.labels) if label == Label.CHOSEN}


def _off_the_heap(arrays: Sequence[Array]) -> list[Array]:
    """Copies in pages of their own. Kept among short-lived blocks, they would fragment the heap."""
    pages = mmap.mmap(-1, sum(array.nbytes for array in arrays))
    joined = np.concatenate(arrays, axis=None, out=np.frombuffer(pages, np.float32))
    parts = np.split(joined, np.cumsum([array.size for array in arrays[:-1]]))
    return [part.reshape(array.shape) for part, array in zip(parts, arrays, strict=True)]


def _certain(labels: list[Label], mentions: list[Mention]) -> Reading:
    chances = tuple(_CERTAIN[label] for label in labels)
    return Reading(Decoded(tuple(labels), chances, 1.0), 1.0, False, mentions, False)


def _doubted(reading: Reading) -> Reading:
    return reading._replace(confidence=min(reading.confidence, DOUBTFUL), by_network=False)
