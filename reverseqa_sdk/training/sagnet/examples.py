"""From a run's files to batches: each template with its prompt and its style."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.generation.folder import Lexicon
from reverseqa_sdk.generation.phrases import MAX_VOCABULARY, collect_phrases
from reverseqa_sdk.generation.placeholders import END, NAMES, SPECIAL_WORDS
from reverseqa_sdk.generation.prompts import Prompt, Prompter
from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.rows import read_rows
from reverseqa_sdk.runtime.folder import UCINetFolder
from reverseqa_sdk.runtime.torch_backend import load_network
from reverseqa_sdk.text.features import Array
from reverseqa_sdk.text.tokenizer import Tokenizer
from reverseqa_sdk.training.sagnet import styles
from reverseqa_sdk.training.sagnet.settings import GeneratorSettings
from reverseqa_sdk.training.sagnet.templates import Template, general, to_template

_LENGTH_STEP = 5


class Material(NamedTuple):
    sources: list[list[Template]]
    lexicon: Lexicon
    styles: list[int]  # of all sources' templates, in order

    def word_ids(self, sources: Sequence[Sequence[Template]]) -> Iterator[list[int]]:
        """Each template's words, with <end> before and after."""
        ids = {word: number for number, word in enumerate(self.lexicon.words)}
        for source in sources:
            yield from ([ids[word] for word in (END, *each.words, END)] for each in source)

    def phrases(self, questions: int) -> Array:
        """What the decoder may say. A reply that names no option must suit more questions."""
        naming = [[t for t in source if NAMES.keys() & t.words] for source in self.sources]
        sources = [*naming, *general(self.sources, questions)]
        known = list(self.lexicon.style_counts)
        situations = (known.index(each.situation) for source in sources for each in source)
        return collect_phrases(zip(situations, self.word_ids(sources), strict=True))


class Example(NamedTuple):
    prompt: Prompt
    style: int
    words: list[int]


def gather(settings: GeneratorSettings, inferer: UCINetFolder) -> Material:
    sources = [list(filter(None, map(to_template, read_rows(s.path)))) for s in settings.train]
    sources = general(sources, settings.template_questions)
    templates = [each for source in sources for each in source]
    words = [
        *SPECIAL_WORDS,
        *sorted({w for each in templates for w in each.words} - {*SPECIAL_WORDS}),
    ]
    if len(words) > MAX_VOCABULARY:
        raise InvalidInputError(
            f"The replies use {len(words):,} words; the limit is {MAX_VOCABULARY:,}. Raise "
            "template_questions."
        )
    if len(templates) < settings.styles:
        raise InvalidInputError(
            f"Only {len(templates)} replies would suit other questions too. Add rows, or lower "
            "template_questions."
        )
    vectors = styles.style_vectors(templates, load_network(inferer), inferer.tokenizer)
    assigned = styles.cluster(vectors.style, settings.styles, settings.clustering, settings.seed)
    described = styles.describe(templates, vectors.traits, assigned)
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(described))
    for template, style in zip(templates, assigned, strict=True):
        counts[template.situation][style] += 1
    return Material(sources, Lexicon(words, described, dict(counts)), assigned.tolist())


def to_examples(material: Material, tokenizer: Tokenizer, rich: bool) -> list[list[Example]]:
    targets = zip(material.styles, material.word_ids(material.sources), strict=True)
    prompter = lru_cache(256)(Prompter)

    def example(template: Template) -> Example:
        question = parse_question(template.row.question, template.row.options)
        prompt = prompter(tokenizer, question, template.chinese, rich)(template.cast)
        return Example(prompt, *next(targets))

    return [list(map(example, source)) for source in material.sources]


def plan_batches(
    sources: Sequence[Sequence[Example]], settings: GeneratorSettings
) -> list[list[Example]]:
    """Every batch of the run, from the seed alone. A batch's prompts have one length."""
    generator = random.Random(settings.seed)
    timeline = [
        (time, example)
        for source, examples in zip(settings.train, sources, strict=True)
        for epoch in range(math.ceil(source.epochs))
        for example in examples
        if (time := (epoch + generator.random()) / source.epochs) < 1
    ]
    batches: list[list[Example]] = []
    filling: dict[tuple[int, int], list[Example]] = {}
    for _, example in sorted(timeline, key=lambda entry: entry[0]):
        size = example.prompt.ids.shape[1], len(example.words) // _LENGTH_STEP
        filling.setdefault(size, []).append(example)
        if len(filling[size]) == settings.batch:
            batches.append(filling.pop(size))
    return [*batches, *filling.values()]


def stack(batch: Iterable[Example], device: str) -> tuple[list[Tensor], Tensor, Tensor]:
    """The prompts, the styles, and the words padded with -1."""
    prompts, assigned, words = zip(*batch, strict=True)
    longest = max(map(len, words))
    return (
        [torch.from_numpy(np.concatenate(part)).to(device) for part in zip(*prompts, strict=True)],
        torch.tensor(assigned, device=device),
        torch.tensor([each + [-1] * (longest - len(each)) for each in words], device=device),
    )
