"""Every error that the SDK raises."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class ReverseQAError(Exception):
    """The base class of all SDK errors."""


class InvalidInputError(ReverseQAError, ValueError):
    """An argument or a data file is malformed, or past a stated limit."""


class ModelError(ReverseQAError):
    """A model folder is missing, corrupt or written by a newer release."""


class UnavailableError(ReverseQAError):
    """The call needs an optional dependency or a device that is not there."""


class GenerationError(ReverseQAError):
    """Too few generated replies meant the labels. `found` holds those that did."""

    def __init__(self, message: str, found: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.found = list(found)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into an error that names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UnavailableError(
            f"{error.name} is not installed. In the SDK's clone, run: pip install '.[{extra}]'"
        ) from error
