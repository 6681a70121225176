"""Find the (subject, attribute) pairs that a message asks for: the job of GenQA's Enquirer.

Term matches give the candidates, and the longest match takes each span. A pair stands only if it
accounts for every topic word of its clause: "how much is wifi in economy?" is not about the fare.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from reverseqa_sdk.knowledge.asking import CLAUSE_END, asks, nouns, topic_words
from reverseqa_sdk.knowledge.phrases import Match, Phrases
from reverseqa_sdk.knowledge.vocabulary import short_names, sorts_of_subject
from reverseqa_sdk.questions import Option, parse_question
from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.mentions import MentionFinder, sharers
from reverseqa_sdk.text.normalise import HAN, normalise

Pair = tuple[str, str]

# Question words, and the attributes that they ask for whatever the subject.
_GENERAL = {
    "how much|expensive|多少钱|多钱|贵": "price|cost|fare|fee|价格|价钱|票价|费用",
    "where|located|在哪|什么地方": "address|location|地址|位置",
}
_AND = re.compile(r"\b(?:and|or|vs|versus)\b|[和与跟、]|以?及|还有|还是")
_REFUSAL = re.compile(r"\b(?:not|no|except)\b|n't|不[要去想选]|除了")
# What follows a name and makes it another one, such as a branch that has no facts.
_BRANCH = re.compile(
    rf" ?\(|(?![的这那吧])[{HAN}\d]{{1,6}}?[店馆园厅院站]| (?:in|at|on|near) |(?: -)? \d"
)
# Once a subject is named, "this shop" brings no topic of its own.
_POINTER = (
    rf"(?:[这那][个家间座款]|该)(?:[{HAN}]{{1,3}}?(?=的|是|属于|\W|$)|[{HAN}]{{0,2}})"
    r"|\b(?:this|that) place\b"
)
# "How much baggage" and "how much time" ask for no price.
_AMOUNT = re.compile(
    r"how much (?!(?:is|are|was|do|does|for|would|will|it|they)\b|.* (?:is|are)\W*$)"
)
_KEYWORDS_ONLY = re.compile(r"(?:\W|\b(?:the|of|for|and)\b|[的和])*")  # "price of economy"
_PARTING = re.compile("[我你您是把去问吗呢啊呀吧]|知道|多少|什么")
_MOST_MATCHES = 20
_BLANK = "\x01"  # normalised text has no control characters

_finder = lru_cache(maxsize=64)(MentionFinder)


class Doubt(Exception):
    """The message asks for something that the facts may not hold."""


class _Stretch(NamedTuple):
    """A clause or a part of one, with its matches blanked out of `text`."""

    start: int
    text: str

    def split(self, pattern: re.Pattern[str]) -> Iterator["_Stretch"]:
        start = 0
        for end in [*(match.end() for match in pattern.finditer(self.text)), len(self.text)]:
            yield _Stretch(self.start + start, self.text[start:end])
            start = end

    def holds(self, matches: Sequence[Match]) -> list[Match]:
        return [each for each in matches if 0 <= each.start - self.start < len(self.text)]

    def around(self, subject: Match, attributes: Sequence[Match]) -> "_Stretch":
        """Less the Chinese that grammar parts from the matches, and so cannot change them."""
        first, last = subject.start - self.start, max(subject, *attributes).end - self.start
        leads = self.holds([subject]) and subject < min(attributes)
        before = [match.end() for match in _PARTING.finditer(self.text, 0, first if leads else 0)]
        after = _PARTING.search(self.text, last)
        start = max(before, default=0)
        return _Stretch(self.start + start, self.text[start : after.start() if after else None])

    def topics(self) -> list[str]:
        return nouns(self.text)


class Enquirer:
    def __init__(
        self, held: Mapping[str, Collection[str]], aliases: Mapping[str, Sequence[str]]
    ) -> None:
        """`held` maps each subject to its attributes."""
        self._held = held
        self._subjects, self._attributes, self._general = Phrases(), Phrases(), Phrases()
        for subject in held:
            self._subjects.add(subject, subject)
        attributes = dict.fromkeys(name for names in held.values() for name in names)
        for attribute in attributes:
            for name in (attribute, *aliases.get(attribute, ())):
                self._attributes.add(name, attribute)
        for words, names in _GENERAL.items():
            meant = [each for name in names.split("|") for each in self._attributes.get(name)]
            for phrase in f"{words}|{names}".split("|"):
                self._general.add(phrase, phrase)
                if meant and not self._attributes.get(phrase):
                    self._attributes.add(phrase, *meant)
        sorts = sorts_of_subject(held)
        self._pointer = re.compile("|".join([_POINTER, *sorted(sorts)]))
        self._short: set[str] = set()
        for word, attribute in short_names(attributes, sorts):
            if not self._attributes.get(word) and not self._general.get(word):
                self._attributes.add(word, attribute)
                self._short.add(word)

    def enquire(self, message: str, options: Sequence[Option]) -> tuple[list[Pair], float]:
        """The pairs, and the share of the message that they account for. Raises `Doubt`."""
        text = normalise(message).text
        subjects, attributes = self._match(text, options)
        if not attributes or len(subjects + attributes) > _MOST_MATCHES:
            raise Doubt
        unnamed = _blank(text, subjects)  # a name may hold a question word
        rest = _blank(unnamed, attributes)
        if not asks(unnamed) and not _KEYWORDS_ONLY.fullmatch(rest):
            raise Doubt
        whole = _Stretch(
            0, self._pointer.sub(lambda it: _BLANK * len(it[0]), rest) if subjects else rest
        )
        pairs: list[Pair] = []
        for clause in whole.split(CLAUSE_END):
            if not clause.holds(attributes):
                continue
            short = all(text[m.start : m.end] in self._short for m in clause.holds(attributes))
            if (short or clause.topics()) and not asks(unnamed[clause.start :][: len(clause.text)]):
                continue  # "in case I have to phone"
            about = clause.holds(subjects) or self._implied(whole, clause, subjects, options)
            for match, wanted in _pair(clause, about, attributes):
                subject = _one(match.names, message)
                # "The hotel's phone" brings nothing new to the subject "Park Hotel".
                said = {text[each.start : each.end] for each in wanted}
                # Anything has a price and a place, so there any stray word may be the real topic.
                near = clause if any(map(self._general.get, said)) else clause.around(match, wanted)
                if not set(near.topics()) <= set(topic_words(normalise(subject).text)):
                    raise Doubt
                pairs.append((subject, self._attribute(subject, wanted, text)))
        matched = sum(each.end - each.start for each in subjects + attributes)
        return list(dict.fromkeys(pairs)), matched / max(matched + len("".join(whole.topics())), 1)

    def _match(self, text: str, options: Sequence[Option]) -> tuple[list[Match], list[Match]]:
        subjects = list(self._subjects.find(text))
        attributes = [m for m in self._attributes.find(text) if not _is_amount(m, text)]
        # "Hotel address" must not take the end of the name "Lake Hotel", and leave "Lake".
        attributes = [
            m for m in attributes if not any(s.start < m.start < s.end < m.end for s in subjects)
        ]
        # Only an option may be named in part, by its place or with a typo. Among thousands of
        # subjects, a name that is nearly right is often another's.
        mentions = _finder(parse_question("", options).names).find(text) if options else []
        counts = sharers(mentions)  # "first" may be a place, and part of "first class"
        loose = [
            Match(each.start, each.end, self._subjects_of(options[each.option]))
            for each in mentions
            if counts[each.start, each.end] == 1 and _is_clear(each)
        ]
        # "Meal" can be a subject, and an attribute of another one.
        spans = {each[:2] for each in attributes}
        alone = all(each[:2] in spans for each in subjects + loose)
        ranked = [*subjects, *attributes] if alone else [*attributes, *subjects]
        taken: set[int] = set()
        kept = []
        for each in sorted([*ranked, *loose], key=lambda each: each.start - each.end):
            if each.names and taken.isdisjoint(range(each.start, each.end)):
                taken.update(range(each.start, each.end))
                kept.append(each)
        is_attribute = set(map(id, attributes))
        kept.sort()
        return (
            [each for each in kept if id(each) not in is_attribute],
            [each for each in kept if id(each) in is_attribute],
        )

    def _subjects_of(self, option: Option) -> tuple[str, ...]:
        names = (option.text, *option.aliases, option.value)
        found = (self._subjects.get(name) for name in names if isinstance(name, str))
        return next(filter(None, found), ())

    def _implied(
        self,
        whole: _Stretch,
        clause: _Stretch,
        subjects: Sequence[Match],
        options: Sequence[Option],
    ) -> list[Match]:
        """The subjects of a clause that names none: the last ones named, or else the options."""
        naming = [each for each in whole.split(CLAUSE_END) if each.holds(subjects)]
        if not naming:
            if whole.topics():
                raise Doubt  # it may be about something that we do not know
            return [Match(-1, -1, names) for names in map(self._subjects_of, options) if names]
        source = ([each for each in naming if each.start < clause.start] or naming[:1])[-1]
        for match in source.holds(subjects):
            after = whole.text[match.end :]
            word = re.match(" [a-z]+", after)
            if _BRANCH.match(after) or (word and topic_words(word[0])):
                raise Doubt
        if _REFUSAL.search(source.text):
            raise Doubt
        return source.holds(subjects)

    def _attribute(self, subject: str, matches: Sequence[Match], text: str) -> str:
        """The one attribute that a part of a clause asks for."""
        found = set()
        for match in matches:
            said = text[match.start : match.end]
            held = {name for name in match.names if name in self._held[subject]}
            if not held and not self._general.get(said):  # "ticket price" asks for the ticket
                raise Doubt
            found |= held
        if len(found) != 1:
            raise Doubt
        return found.pop()


def fold(name: str) -> str:
    """Rows typed as "Tea" and as "tea " are about one thing."""
    return name.strip().casefold()


def _pair(
    clause: _Stretch, subjects: Sequence[Match], attributes: Sequence[Match]
) -> Iterator[tuple[Match, list[Match]]]:
    """Each subject with each attribute, unless they come in pairs: "A's phone and B's address"."""
    parts = [(part.holds(subjects), part.holds(attributes)) for part in clause.split(_AND)]
    if any(len({each.names for each in named}) > 1 for named, _ in parts):
        raise Doubt  # "how much is a meal in economy?"
    if all(bool(named) == bool(wanted) for named, wanted in parts):
        return ((named[0], wanted) for named, wanted in parts if named)
    return product(subjects, (wanted for _, wanted in parts if wanted))


def _is_clear(mention: Mention) -> bool:
    if mention.kind == Kind.PART:
        return not mention.inexact and mention.end - mention.start > 1
    return mention.kind in (Kind.NAME, Kind.POSITION)


def _is_amount(match: Match, text: str) -> bool:
    return text[match.start : match.end] == "how much" and bool(_AMOUNT.match(text, match.start))


def _blank(text: str, matches: Sequence[Match]) -> str:
    for start, end, _ in matches:
        text = text[:start] + _BLANK * (end - start) + text[end:]
    return text


def _one(names: Sequence[str], message: str) -> str:
    """Of subjects that differ only in form, the one that the message spells."""
    spelt = names if len(names) == 1 else [name for name in names if name in fold(message)]
    if len(spelt) != 1:
        raise Doubt
    return spelt[0]
