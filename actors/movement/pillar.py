"""Going up a block by jumping and placing one underfoot."""

from contextlib import nullcontext

from actors.game import BlockPos, Face, Item
from actors.gate import UNASKED, Intent
from actors.hands import Hands, Place, aim
from actors.movement.motor import Motor
from actors.protocol.messages import Keys
from actors.runtime import BodyError, Lease, Reason
from actors.world import Posture, Progress, World
from actors.world.sight import Hit, cast

_TRYING_TICKS, _LONGEST_JUMP_TICKS = 25, 120
_OVERSHOOT = 0.3
"""How far above the new block's top the feet may be when they first clear it."""


async def pillar(
    world: World,
    motor: Motor,
    hands: Hands,
    cell: BlockPos,
    item: Item,
    progress: Progress,
    lease: Lease,
    intent: Intent = UNASKED,
) -> None:
    """Put the held `item` in `cell`, the lowest free one of our column. Raises `BodyError`."""
    pose, top = world.pose, cell.y + 1
    span = max(top - pose.position.y, 1.0) + Posture.STANDING.eye_height + _OVERSHOOT
    # The feet may be clear for a single tick, so there is no time to turn or crouch then.
    crouch = aim.is_usable(world.terrain.block(cell.beside(Face.DOWN))) or span > world.vitals.reach
    with motor.sneaking(lease) if crouch else nullcontext():
        motor.turn(pose.yaw, 90.0, lease)
        with motor.driving(lease):
            for tick in range(_LONGEST_JUMP_TICKS):
                click = _straight_down(world, cell) if pose.position.y >= top else None
                if click or (tick > _TRYING_TICKS and pose.supported):
                    break
                motor.press(Keys(jump=pose.on_ground), lease)
                await motor.tick()
        if click is None:
            raise BodyError(f"we cannot jump clear of {cell} to fill it", reason=Reason.OBSTRUCTED)
        await hands.ask(Place(cell, item, progress, lease, click, scaffold=True, intent=intent))


def _straight_down(world: World, cell: BlockPos) -> Hit | None:
    """What is under the cursor, unless that is past a narrow floor, such as a fence's post."""
    eye = world.pose.eye
    hit = cast(world.terrain, eye, eye._replace(y=cell.y - 1.0))
    if hit is not None and hit.position in (cell, cell.beside(Face.DOWN)):
        return hit if aim.can_click(world, hit) else None
    return aim.best_aim(world, aim.placing_aims(world, cell, None))
