"""Keeping an error's private detail from the Prefect server, which stores the text of whatever fails a run."""

from collections.abc import Iterator
from contextlib import contextmanager

from requal.errors import RequalError


class RunFailure(Exception):
    """What Prefect sees in place of `error`."""

    def __init__(self, error: Exception) -> None:
        super().__init__(public_text(error))
        self.error = error


def public_text(error: Exception) -> str:
    return " ".join(error.public.split()) if isinstance(error, RequalError) else f"{type(error).__name__}."


@contextmanager
def withholding_detail() -> Iterator[None]:
    """For the inside of a task or a flow."""
    try:
        yield
    except Exception as error:
        raise RunFailure(error) from None


@contextmanager
def restoring_detail() -> Iterator[None]:
    """For their caller, which gets the error as it was raised."""
    try:
        yield
    except RunFailure as failure:
        raise failure.error from failure.error.__cause__
