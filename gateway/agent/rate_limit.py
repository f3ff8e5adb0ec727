"""So many uses in any stretch of so many seconds."""

from collections import deque

import trio

HOUR = 3600


class UsedUp(Exception):
    pass


class RateLimit:
    def __init__(self, most: int, seconds: float) -> None:
        self.most, self._seconds = most, seconds
        self._uses: deque[tuple[float, str]] = deque()

    @property
    def left(self) -> int:
        while self._uses and trio.current_time() - self._uses[0][0] >= self._seconds:
            self._uses.popleft()
        return self.most - len(self._uses)

    def used_by(self, who: str) -> int:
        since = trio.current_time() - self._seconds
        return sum(name == who and at > since for at, name in self._uses)

    def spend(self, who: str = "") -> None:
        """Raises `UsedUp`."""
        if self.left <= 0:
            raise UsedUp
        self._uses.append((trio.current_time(), who))
