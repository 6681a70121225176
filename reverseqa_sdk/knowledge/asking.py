"""Which clauses of a message ask something, and which of their words say what about."""

import re
from typing import NamedTuple

from reverseqa_sdk.text.names import split_units
from reverseqa_sdk.text.normalise import normalise

CLAUSE_END = re.compile(r"[?!;。]+|,(?!\d)|\.(?=\s|$)")

_OPEN = (
    r"\b(?:(?:what|how)(?! about)|whats|when|where|which|who|why)\b|\b(?:tell|remind) (?:me|us)\b"
    r"|\b(?:to|me) know\b|\bwonder|多少|多[久长大远重钱贵]"
    "|什么|啥|哪|几|怎[么样]|如何|咋|告诉|查|问"
)
_ASKS = re.compile(
    rf"{_OPEN}|\?|^(?:(?:and|but|so|also|ok) )?(?:is|are|am|was|do|does|did|can|could|may|will"
    r"|would|should|any(?! (?:is|of|one|will)\b)|give|send|show)\b"
    r"|[吗呢么]|[不没]\W*$|(.)[不没]\1|[是能可]否|给我|发给|发过来|想知道"
)
_REQUEST = re.compile(
    r"\b(?:(?:can|could|may|shall|would) (?:i|we|you)|(?:how|what) about|possible)\b"
    r"|可以|能|[好行][吗不么]"
)

_ENGLISH = frozenset(
    """a able about actually again all also am an and any anything are as ask at be been both but
    by can check could current depends did do does don't each exactly for from get give had has
    have hello hey hi hmm how i i'd i'll i'm if in is it it's its just kindly know let like may me
    might my need not now of oh ok okay on one ones or our please possible really remind send
    should show so some sorry sure tell thank thanks that the their them then there these they
    this those to um us versus vs wait want was we well were what what's whats which will with
    wonder wondering would you your""".split()
)
_CHINESE = re.compile(
    "[这那][个家间座款]|告诉|知道|麻烦|方便|可以|查询|查看|顺便|分别|具体|详细|大概|属于|如何|怎么?样"
    "|咋样|什么|谢谢|然后|最后|刚才|以及|确定|需要|[这那哪][里儿边]|[他它她]家|过来|[是能可]否|对了"
    "|[的地得了吗呢啊呀吧么嘛呗啦哈嗯恩哦不没我俩你您他它她们这那个是有在能请问要想怎啥咋一下些"
    "都还就再也好把帮给发查看找和与跟及而会行忘]"
)
# These shape a question without saying what it is about.
_VAGUE = re.compile(
    r"\b(?:many|much|long|when|time|number|included?|includes|allowed|come|bring|take)\b"
    "|多少|多久|多长时间|时候|时间|号码|几[点分个件]?|[哪到高里儿带]|包?含"
)


class Message(NamedTuple):
    """A normalised message, split into the clauses that ask and those that do not."""

    questions: str
    statements: str


def split_message(text: str) -> Message:
    text, start = normalise(text).text, 0
    clauses: tuple[list[str], list[str]] = ([], [])
    for end in [*(match.end() for match in CLAUSE_END.finditer(text)), len(text)]:
        clause, start = text[start:end].strip(), end
        clauses[not asks(clause)].append(clause)
    return Message(*(" ".join(each).strip(" ,") for each in clauses))


def asks(clause: str) -> bool:
    return _ASKS.search(clause) is not None


def is_request(question: str) -> bool:
    """Whether a question has the form of "can I have tea?", and not of "how much is tea?"."""
    return bool(_REQUEST.search(question)) and not re.search(_OPEN, question.replace("请问", ""))


def topic_words(text: str) -> list[str]:
    """The words and Han characters of normalised text, less grammar and courtesy."""
    units = split_units(_CHINESE.sub(" ", text))
    return [unit.text for unit in units if unit.text.isalnum() and unit.text not in _ENGLISH]


def nouns(text: str) -> list[str]:
    """The topic words that can name what a question is about, which "how long" cannot."""
    return topic_words(_VAGUE.sub(" ", text))
