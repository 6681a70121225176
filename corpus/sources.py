"""Read the corpus's text files. README.md in this folder gives their format."""

import itertools
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import attrs

from reverseqa_sdk.rows import Row

ROOT = Path(__file__).parent
LANGUAGES = ("en", "zh")
DOMAIN_SPLITS = {
    **dict.fromkeys(("insurance", "education", "home_services"), "dev"),
    "acceptance": "acceptance",
}
_UNIFORM = {"all": 1, "any": 1, "yes": 1, "none": 0, "no": 0, "?": 2}


class Written(NamedTuple):
    code: str
    kind: str
    text: str


@attrs.define
class Scene:
    """A question's wordings, its options with their paraphrases, and replies written for it."""

    questions: list[str] = attrs.Factory(list)
    options: list[str] = attrs.Factory(list)
    paraphrases: dict[str, list[str]] = attrs.Factory(dict)
    replies: list[Written] = attrs.Factory(list)


def apply_code(
    code: str, count: int, slots: Mapping[str, list[int]] | None = None
) -> tuple[tuple[int, ...], bool]:
    """The labels and the indifference that a code means, under the label rules."""
    if code in _UNIFORM:
        return (_UNIFORM[code],) * max(count, 1), code == "any"
    parts = re.fullmatch(r"(\+|-|x|~x|~)([\dA-Z,]+)", code)
    if parts is None:
        raise ValueError(f"unknown code {code!r}")
    sign, names = parts[1], parts[2].split(",")
    named = {place for name in names for place in (slots[name] if slots else [int(name) - 1])}
    if not named <= set(range(count)):
        raise ValueError(f"code {code!r} names an option that is not there")
    if sign in ("+", "~"):
        inside, outside = 1, 0
    else:
        inside, outside = 0, 2 if sign == "-" and count - len(named) > 1 else 1
    return tuple(inside if place in named else outside for place in range(count)), "~" in sign


def read_scenes(path: Path) -> Iterator[Scene]:
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        scene = Scene()
        for line in block.splitlines():
            code, rest = line.split(" ", 1)
            if code == "Q":
                scene.questions.append(rest)
            elif code == "O":
                name, *others = rest.split(" | ")
                scene.options.append(name)
                scene.paraphrases[name] = others
            elif code == "P":
                scene.options += product_names(rest, " " if path.parent.name == "en" else "")
            else:
                scene.replies.append(Written(code, *rest.split(" ", 1)))
        yield scene


def product_names(recipe: str, joiner: str) -> list[str]:
    """Every name that a recipe such as "a|b + c|d" makes."""
    parts = itertools.product(*(part.split("|") for part in recipe.split(" + ")))
    return list(dict.fromkeys(joiner.join(filter(None, name)).strip() for name in parts))


def read_frames(path: Path) -> list[Written]:
    lines = (line.split(" ", 1) for line in read_lines(path))
    return [Written(code, path.stem.split("_")[0], text) for code, text in lines]


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def is_stock(text: str) -> bool:
    """Whether a reply is as short as "ok" or 不用了: common, and no phrasing pattern."""
    return len(text.encode()) <= 12


def split_of(text: str, one_in: int = 10) -> str:
    """Hold out some of the frames, fillers, catalogues and families, by their text."""
    return "dev" if zlib.crc32(text.encode()) % one_in == 0 and not is_stock(text) else "train"


def domain_scenes(language: str, sort: str, split: str) -> list[Scene]:
    """The scenes of the `choice` or `yesno` files. Whole domains are held out."""
    paths = sorted((ROOT / language / sort).glob("*.txt"))
    wanted = [path for path in paths if DOMAIN_SPLITS.get(path.stem, "train") == split]
    return [scene for path in wanted for scene in read_scenes(path)]


def written_rows(scenes: Iterable[Scene]) -> Iterator[Row]:
    """Each written reply once, under one of its question's wordings."""
    for scene in scenes:
        for index, reply in enumerate(scene.replies):
            question = scene.questions[index % len(scene.questions)]
            labels, indifferent = apply_code(reply.code, len(scene.options))
            yield Row(question, tuple(scene.options), reply.text, labels, indifferent, reply.kind)


def acceptance_rows() -> list[Row]:
    """The dev set of typical replies of every kind."""
    sorts = itertools.product(LANGUAGES, ("choice", "yesno"))
    return [row for sort in sorts for row in written_rows(domain_scenes(*sort, "acceptance"))]
