"""The world border, which may be on the move."""

import math

import trio

from actors.game import BlockPos, Vec3
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.world.limits import Area
from actors.world.part import WorldPart

_EDGE = 29_999_984
"""No border lies farther out than this."""
_FORESIGHT_SECONDS = 10.0


class Border(WorldPart):
    handles = (m.WorldBorder, m.BorderCentre, m.BorderSize, m.BorderLerp)

    def __init__(self) -> None:
        self._centre = 0.0, 0.0
        self._size = self._target = 2.0 * _EDGE
        self._since = self._seconds = 0.0
        self._sides = self._sides_at(self._size)

    def apply(self, message: m.Message) -> None:
        match message:
            case m.WorldBorder():
                self._move(message.x, message.z)
                self._resize(message.size, message.target, message.seconds)
            case m.BorderCentre():
                self._move(message.x, message.z)
            case m.BorderSize():
                self._resize(message.size, message.size, 0.0)
            case m.BorderLerp():
                self._resize(message.size, message.target, message.seconds)
        self._sides = self._sides_at(self._target)

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> "Border":
        return Border() if new_dimension else self

    @property
    def sides(self) -> tuple[float, float, float, float]:
        """West, north, east and south, at this moment."""
        return self._sides_at(self._size_in(0.0)) if self._seconds else self._sides

    @property
    def inside(self) -> Area:
        """The columns that are wholly within it, and that it is not about to pass over."""
        size = min(self._size_in(0.0), self._size_in(_FORESIGHT_SECONDS))
        west, north, east, south = self._sides_at(size)
        return Area.columns(
            math.ceil(west), math.ceil(north), math.floor(east) - 1, math.floor(south) - 1
        )

    @property
    def beyond(self) -> list[Area]:
        return self.inside.outside()

    def leaves_out(self, point: Vec3, seconds: float) -> bool:
        """Whether `point` is beyond it, or will be within `seconds`."""
        west, north, east, south = self._sides_at(min(self._size_in(0.0), self._size_in(seconds)))
        return not (west <= point.x <= east and north <= point.z <= south)

    def check(self, cell: BlockPos, reason: Reason = Reason.OUT_OF_WORLD) -> None:
        if cell not in (inside := self.inside):
            (west, _, north), (east, _, south) = inside.low, inside.high
            raise BodyError(
                f"{cell} is beyond the world border, which leaves us x {west} to {east} and "
                f"z {north} to {south}",
                reason=reason,
                hint="choose a place inside it",
            )

    def _move(self, x: float, z: float) -> None:
        if math.isfinite(x) and math.isfinite(z):
            self._centre = x, z

    def _resize(self, size: float, target: float, seconds: float) -> None:
        if math.isfinite(size) and math.isfinite(target):
            self._size, self._target, self._seconds = size, target, 0.0
            if seconds > 0 and size != target:
                self._since, self._seconds = trio.current_time(), seconds

    def _size_in(self, seconds: float) -> float:
        if not self._seconds:
            return self._target
        share = min((trio.current_time() + seconds - self._since) / self._seconds, 1.0)
        return self._size + (self._target - self._size) * share

    def _sides_at(self, size: float) -> tuple[float, float, float, float]:
        (x, z), half = self._centre, size / 2
        west, north, east, south = (
            max(-_EDGE, min(side, _EDGE)) for side in (x - half, z - half, x + half, z + half)
        )
        return west, north, east, south
