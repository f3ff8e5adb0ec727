"""A player's levels, and the points towards the next one."""

import attrs

from actors.protocol import messages as m

MOST_LEVELS = 21863
"""All that the total's 31 bits can pay for."""
_MOST_POINTS = 2**31 - 1


def points_for_next(level: int) -> int:
    if level >= 30:
        return 112 + (level - 30) * 9
    return 37 + (level - 15) * 5 if level >= 15 else 7 + level * 2


@attrs.define
class Experience:
    level: int = 0
    progress: float = 0.0
    """The share of the bar, which stays as it is when levels are spent."""
    total: int = 0

    @property
    def points(self) -> int:
        return round(self.progress * points_for_next(self.level))

    @property
    def message(self) -> m.Experience:
        return m.Experience(self.level, self.progress, self.total)

    def add_levels(self, levels: int) -> None:
        self.level = min(self.level + levels, MOST_LEVELS)
        if self.level < 0:
            self.level, self.progress, self.total = 0, 0.0, 0

    def add_points(self, points: int) -> None:
        if not points:
            return
        self.total = max(0, min(self.total + points, _MOST_POINTS))
        points += self.points
        while points < 0 and self.level:
            self.level -= 1
            points += points_for_next(self.level)
        while points >= points_for_next(self.level) and self.level < MOST_LEVELS:
            points -= points_for_next(self.level)
            self.level += 1
        self.progress = max(0.0, min(points / points_for_next(self.level), 1.0))
