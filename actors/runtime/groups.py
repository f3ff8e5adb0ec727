"""Taking single failures out of the groups that nurseries wrap them in."""

import traceback
from contextlib import AbstractContextManager

import trio


def sole_error(error: Exception) -> Exception:
    """The exception inside the groups that nurseries wrap around a single failure."""
    while isinstance(error, ExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    return error


def drop_locals(cancellation: BaseException) -> None:
    """Empty the frames that it has ended. Trio may leave it in a cycle, with all their data."""
    traceback.clear_frames(cancellation.__traceback__)
    if isinstance(cancellation, BaseExceptionGroup):
        for each in cancellation.exceptions:
            drop_locals(each)


def plain_failure() -> AbstractContextManager[None, None]:
    """Unwrap the failure of a nursery, so that `except Exception` sees it.

    It may come grouped with a cancellation, which Trio raises again at the next checkpoint.
    """
    return _PlainFailure()


class _PlainFailure:
    """Leaves no cycle, which would hold all the work's data until a rare full collection."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, group: BaseException | None, traceback: object) -> None:
        if not isinstance(group, BaseExceptionGroup):
            return
        failures = group.split(trio.Cancelled)[1]
        if not isinstance(failures, ExceptionGroup):
            return
        error = sole_error(failures)
        context = error.__context__
        try:
            raise error from error.__cause__
        finally:
            error.__context__ = context
            del error, failures, group, context
