"""Taking single failures out of the groups that nurseries wrap them in."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio


def sole_error(error: Exception) -> Exception:
    """The exception inside the groups that nurseries wrap around a single failure."""
    while isinstance(error, ExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    return error


@contextmanager
def plain_failure() -> Iterator[None]:
    """Unwrap the failure of a nursery, so that `except Exception` sees it.

    It may come grouped with a cancellation, which Trio raises again at the next checkpoint.
    """
    try:
        yield
    except BaseExceptionGroup as group:
        _, failures = group.split(trio.Cancelled)
        if not isinstance(failures, ExceptionGroup):
            raise
        error = sole_error(failures)
        raise error from error.__cause__
