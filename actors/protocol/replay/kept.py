"""Frames that are still true, in bounded memory."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

Subject = TypeVar("Subject", bound=Hashable)

_OVERHEAD = 300
"""Bytes that Python needs for an entry, besides its frame."""


class Kept(Generic[Subject]):
    """By subject, such as a chunk, and then by what they say of it, such as one cell.

    A frame replaces the one with its key, and goes last. So frames that each set some of a
    subject's values replay rightly if the key says which values.
    """

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._frames: dict[Subject, dict[Hashable, bytes]] = {}

    def __contains__(self, subject: Subject) -> bool:
        return subject in self._frames

    @property
    def subjects(self) -> list[Subject]:
        return list(self._frames)

    def put(self, subject: Subject, key: Hashable, frame: bytes) -> None:
        """Past the bound it is not kept. A key must not be much larger than its frame."""
        if old := self._frames.get(subject, {}).pop(key, None):
            self._room += len(old) + _OVERHEAD
        if len(frame) + _OVERHEAD <= self._room:
            self._room -= len(frame) + _OVERHEAD
            self._frames.setdefault(subject, {})[key] = frame

    def drop(self, subject: Subject) -> None:
        self._room += sum(len(frame) + _OVERHEAD for frame in self.of(subject))
        self._frames.pop(subject, None)

    def of(self, subject: Subject) -> Iterator[bytes]:
        return iter(self._frames.get(subject, {}).values())

    def all(self) -> Iterator[bytes]:
        return (frame for frames in self._frames.values() for frame in frames.values())
