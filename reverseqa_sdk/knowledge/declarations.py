"""Build knowledge from a plain mapping, such as part of a parsed YAML or JSON file."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.knowledge.answers import Knowledge
from reverseqa_sdk.knowledge.facts import FactBase
from reverseqa_sdk.knowledge.faq import Faq

_SETTINGS = {"faq": {"faq", "threshold"}, "facts": {"facts", "aliases"}}


def load_knowledge(given: Any) -> tuple[Knowledge, ...]:
    """From one source or a list: objects, `{"faq": path}` or `{"facts": path}`, with settings."""
    return tuple(map(_source, given if isinstance(given, list | tuple) else [given]))


def _source(given: Any) -> Knowledge:
    if isinstance(given, Knowledge) and not isinstance(given, type) and callable(given.answer):
        return given
    for sort, known in _SETTINGS.items():
        if isinstance(given, Mapping) and sort in given and given.keys() <= known:
            with suppress(TypeError):
                settings = json.dumps({key: given[key] for key in given if key != sort})
                return _load(sort, os.path.abspath(given[sort]), _changed(given[sort]), settings)
    raise InvalidInputError(
        "knowledge must be a Faq, a FactBase, {'faq': path, 'threshold': ...}, "
        "{'facts': path, 'aliases': ...}, or a list of those."
    )


def _changed(path: str) -> tuple[int, int] | None:
    with suppress(OSError):  # loading will say what is wrong
        status = os.stat(path)
        return status.st_mtime_ns, status.st_size
    return None


@lru_cache(maxsize=32)
def _load(sort: str, path: str, changed: object, settings: str) -> Knowledge:
    """Cached, since slots share files, and the Rasa adapter builds its slots on every turn."""
    if sort == "faq":
        return Faq.load(path, **json.loads(settings))
    return FactBase.load(path, **json.loads(settings))
