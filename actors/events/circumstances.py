"""How things stood when something happened."""

import attrs

from actors.game import BlockPos


@attrs.frozen
class Circumstances:
    position: BlockPos
    dimension: str
    time_of_day: int
    """In ticks: 0 is sunrise and 6000 noon."""
    doing: str | None = None
    """What held the body."""
    distance: float | None = None
    """To the speaker, if they were in sight."""
