"""When gliding begins and ends."""

from collections.abc import Callable

from actors.game import Stack
from actors.protocol import messages as m
from actors.world import World
from actors.world.slots import CHEST

ELYTRA = "elytra"
_GLIDING = 0x80  # a shared flag
_UNBREAKABLE_SECONDS = 24 * 3600
_LONGEST_SLIDE = 40
"""Ticks on the ground, after which we stop waiting for the server to end it."""


def seconds_left(stack: Stack | None) -> int:
    """Of gliding, at the least. Elytra do not work on their last point."""
    if stack is None or stack.name != ELYTRA:
        return 0
    most = stack.traits.max_damage
    return most - 1 - stack.damage if most else _UNBREAKABLE_SECONDS


class Wings:
    def __init__(self, world: World, write: Callable[[m.Message], None]) -> None:
        self._world, self._write = world, write
        self._slid = 0
        self.is_piloted = False
        """A skill is flying. Only then does the jump key spread them."""
        self.in_place_of: str | None = None
        """The `identity` of what we took off for a flight, until that is back on."""

    def hear(self, flags: object) -> None:
        if isinstance(flags, int):
            self._world.pose.gliding = bool(flags & _GLIDING)

    def step(self, *, is_pressed: bool) -> None:
        """Before the tick's physics. `is_pressed` is for a jump key that has just gone down."""
        world, pose = self._world, self._world.pose
        self._slid = self._slid + 1 if pose.gliding and pose.on_ground else 0
        if self._slid > _LONGEST_SLIDE:
            pose.gliding = False
        if is_pressed and self.is_piloted and not (pose.gliding or pose.supported):
            is_able = seconds_left(world.slots[CHEST]) > 0
            if is_able and "levitation" not in world.vitals.effects:
                pose.gliding = True
                self._write(m.StartGliding(world.entity_id))
