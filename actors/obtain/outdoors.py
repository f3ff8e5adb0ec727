"""Leaving a house before digging, even our own, since the shortest way to rock is straight down."""

from actors.body.body import Body
from actors.game import BlockPos
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.movement import Goal
from actors.runtime import off_loop

_DISTANCES = (6, 10, 16)
_DIRECTIONS = tuple((dx, dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1) if dx or dz)
_HIGHEST_ROOF = 8
_LONGEST_WALK = 300.0
"""In ticks."""


async def step_outside(body: Body) -> None:
    """If we are under a built roof and can simply walk out."""
    world, here = body.world, body.world.pose.position.cell
    terrain, made = world.terrain.frozen(), materials_of(world.game) >= Material.MASONRY
    land = Land.of(world).frozen()

    def is_roofed(feet: BlockPos) -> bool:
        overhead = (feet.offset(0, rise, 0) for rise in range(2, _HIGHEST_ROOF + 1))
        return any(made[terrain.state(*cell)] and land.spares(cell) for cell in overhead)

    def ways_out() -> list[Goal]:
        around = (
            here.offset(dx * far, 0, dz * far) for far in _DISTANCES for dx, dz in _DIRECTIONS
        )
        free = (c for c in around if not is_roofed(c) and not land.spares(c.offset(0, -1, 0)))
        return [Goal.near(cell.centre, 1.0, 3.0, 3.0) for cell in free]

    if is_roofed(here) and (goals := await off_loop(ways_out)):
        # Walled in, we have no way but to dig.
        await body.try_travel(goals, dig=False, place=False, max_cost=_LONGEST_WALK)
