"""What a fact base's own names say about the words that customers will use."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from reverseqa_sdk.knowledge.asking import nouns
from reverseqa_sdk.text.normalise import HAN, normalise

_WORD = re.compile(rf"[{HAN}]{{2}}(?=(?:[{HAN}]{{2}})*(?![{HAN}]))|[a-z]{{4,}}")
_LAST_WORD = re.compile(rf"([{HAN}]{{2}}|\b[a-z]+) ?(?:\(.*)?$")
_SHARERS = 10


def sorts_of_subject(subjects: Iterable[str]) -> set[str]:
    """Words such as "hotel" that end many names. Said of a named subject, they add nothing."""
    endings = (_LAST_WORD.search(normalise(subject).text) for subject in subjects)
    counts = Counter(ending[1] for ending in endings if ending)
    return {word for word, count in counts.items() if count >= _SHARERS}


def short_names(attributes: Collection[str], sorts: set[str]) -> Iterator[tuple[str, str]]:
    """Each word that only one attribute's name has, with that attribute: 营业 for 营业时间."""
    words = {name: set(_WORD.findall(normalise(name).text)) for name in attributes}
    counts = Counter(word for own in words.values() for word in own)
    for name, own in words.items():
        telling = [word for word in sorted(own - sorts) if counts[word] == 1 and nouns(word)]
        yield from ((word, name) for word in telling if len(own) == 2)
