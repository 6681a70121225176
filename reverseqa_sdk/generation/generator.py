"""`AnswerGenerator`: what might a customer say who means these labels?"""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from numbers import Integral, Real

import numpy as np

from reverseqa_sdk.decoding import shape_of
from reverseqa_sdk.errors import GenerationError, InvalidInputError
from reverseqa_sdk.generation.folder import Style, open_sagnet
from reverseqa_sdk.generation.placeholders import Cast
from reverseqa_sdk.generation.prompts import Prompter, situation
from reverseqa_sdk.generation.writer import Writer, open_writer
from reverseqa_sdk.inferer import ChoiceInferer, Options
from reverseqa_sdk.questions import MAX_ANSWER_CHARACTERS, Option, check_options, parse_question
from reverseqa_sdk.runtime.backend import resolve_device
from reverseqa_sdk.runtime.folder import ModelDir
from reverseqa_sdk.text.language import is_chinese

MAX_SAMPLES = 1_000
_LEAST_CONFIDENCE = 0.7  # under this, a match is too often luck
_PATIENCE = 60  # candidates in a row that bring nothing, before giving up


class AnswerGenerator:
    """Writes replies to one question, in the question's language."""

    def __init__(
        self,
        question: str,
        options: Options = None,
        model_dir: ModelDir = None,
        device: str = "cpu",
        seed: int | None = None,
        *,
        temperature: float = 0.8,
        inferer: ChoiceInferer | None = None,
    ) -> None:
        """`inferer` checks the candidates. At `temperature` 0 the likeliest word always wins."""
        if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
            raise InvalidInputError(f"seed must be a whole number from 0 up, not {seed!r}.")
        if not isinstance(temperature, Real) or not 0 <= temperature <= 2:
            raise InvalidInputError(f"temperature must be from 0 to 2, not {temperature!r}.")
        self.question: str = question
        self.options: tuple[str | Option, ...] = check_options(options)
        parsed = parse_question(question, self.options)
        self.device: str = resolve_device(device)
        folder = open_sagnet(model_dir)
        self.styles: tuple[Style, ...] = folder.lexicon.styles
        self._style_counts: Mapping[str, list[int]] = folder.lexicon.style_counts
        self._texts: list[str] = list(map(str, self.options))
        self._chinese: bool = is_chinese(question, self._texts)
        self._prompter: Prompter = Prompter(
            folder.tokenizer, parsed, self._chinese, folder.design.rich_features
        )
        self._writer: Writer = open_writer(folder, self.device)
        self._inferer: ChoiceInferer = inferer or ChoiceInferer(device=self.device)
        self._temperature: float = float(temperature)
        self._random: np.random.Generator = np.random.default_rng(seed)

    def sample(
        self, labels: Iterable[int], style: int | str | Style | None = None, *, check: bool = True
    ) -> str:
        """One reply that means `labels`. Without `check`, the inferer does not read it first."""
        return self.sample_many(labels, 1, style, check=check)[0]

    def sample_many(
        self,
        labels: Iterable[int],
        n: int,
        style: int | str | Style | None = None,
        *,
        check: bool = True,
    ) -> list[str]:
        """`n` different replies that mean `labels`."""
        if type(n) is not int or not 1 <= n <= MAX_SAMPLES:
            raise InvalidInputError(f"n must be a whole number from 1 to {MAX_SAMPLES}, not {n!r}.")
        wanted = self._labels(labels)
        found = list(islice(self._replies(wanted, self._style(style), check), n))
        if len(found) < n:
            advice = ["ask for fewer"] * bool(found) + ["try other labels"] * (not found)
            advice += ["leave the style open"] * (style is not None)
            raise GenerationError(
                f"Found {len(found)} of {n} different replies that mean {list(wanted)}: the other "
                "candidates were repeats, or were read differently. "
                f"You could {' or '.join(advice)}.",
                found,
            )
        return found

    def _replies(self, labels: tuple[int, ...], style: int | None, check: bool) -> Iterator[str]:
        wanted = situation(labels, bool(self.options), self._chinese)
        if wanted not in self._style_counts:
            raise GenerationError(
                f"This model learnt no reply like {list(labels)} in this language."
            )
        shares = np.array(self._style_counts[wanted])
        seen, misses = set(), 0
        while misses < _PATIENCE:
            misses += 1
            cast = Cast(labels, self._random.permutation(len(self.options)).tolist())
            drawn = self._random.choice(len(shares), p=shares / shares.sum())
            words = self._writer.write(
                self._prompter(cast),
                cast,
                wanted,
                drawn if style is None else style,
                self._temperature,
                self._random,
            )
            if words is None or (text := cast.fill(words, self._texts, self._chinese)) in seen:
                continue
            seen.add(text)
            if not check or (cast.is_told_by(words) and self._means(text, labels)):
                misses = 0
                yield text

    def _means(self, text: str, labels: tuple[int, ...]) -> bool:
        if len(text) > MAX_ANSWER_CHARACTERS:
            return False
        result = self._inferer.infer(self.question, self.options, text)
        return result.labels == labels and result.confidence >= _LEAST_CONFIDENCE

    def _labels(self, labels: Iterable[int]) -> tuple[int, ...]:
        count = len(self.options) or 1
        ordered = isinstance(labels, Iterable) and not isinstance(labels, bytes | Set | Mapping)
        given = tuple(islice(labels, count + 1)) if ordered else ()
        if len(given) != count or not all(isinstance(n, Integral) and 0 <= n <= 2 for n in given):
            raise InvalidInputError(
                f"labels must be a list of length {count}, with 0, 1 or 2 for "
                + ("each option." if self.options else "no, yes or unsure.")
            )
        wanted = tuple(map(int, given))
        if shape_of(wanted) is None:
            raise InvalidInputError(
                f"No reply means {list(wanted)}. Under the label rules a pick makes the other "
                "options 0, and the one option that is left after rejections is 1."
            )
        return wanted

    def _style(self, style: int | str | Style | None) -> int | None:
        if style is None:
            return None
        for each in self.styles:
            if isinstance(style, Integral | str | Style) and style in (each, each.id, each.name):
                return each.id
        known = ", ".join(f"{each.id} ({each.name})" for each in self.styles)
        raise InvalidInputError(f"Unknown style {style!r}. Use None, or one of: {known}.")
