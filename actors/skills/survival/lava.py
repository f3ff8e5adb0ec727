"""Getting out of lava, in which we live for five seconds and swim a block in one."""

import attrs
import trio

from actors.body.body import Body
from actors.game import BlockPos
from actors.movement import Goal
from actors.skills.blocks import sealing
from actors.world import World

_QUICK_TICKS, _STROKE_SECONDS, _DEEPEST = 25.0, 0.5, 4


async def climb_out(body: Body) -> None:
    """By the shore if that is at hand, else by a step that we build."""
    world, goals = body.world, [Goal.safe_ground()]
    on_foot = attrs.evolve(body.rules, desperate=True, dig=False, place=False, search_radius=16)
    while world.pose.in_lava and body.rules.place and body.planner.scaffold():
        route = await body.planner.plan(goals, on_foot)
        if route.goal and route.ticks <= _QUICK_TICKS:
            break
        if (step := _step(world)) and await sealing.plug(body, step):
            break
        with trio.move_on_after(world.pace.scaled(_STROKE_SECONDS)):
            await body.travel(goals, desperate=True)
    await body.travel(goals, desperate=True)


def _step(world: World) -> BlockPos | None:
    """The cell of the surface beside us that takes the fewest blocks to fill."""
    terrain, is_lava, box = world.terrain, world.game.blocks.is_lava, world.pose.box
    y = (feet := world.pose.position.cell).y
    while y < feet.y + _DEEPEST and is_lava[terrain.state(feet.x, y + 1, feet.z)]:
        y += 1
    level = box._replace(y0=y + 0.1, y1=y + 0.9)
    beside = {*level.grown(1, 0, 0).cells(), *level.grown(0, 0, 1).cells()} - {*level.cells()}
    chains = (
        chain
        for cell in sorted(beside)
        if all(terrain.block(cell.offset(0, up, 0)).air for up in (1, 2))
        and (chain := sealing.chain_to(world, cell))
        and cell.offset(0, 1, 0) not in chain
    )
    here = world.pose.position
    best = min(chains, key=lambda its: len(its) + 3 * its[-1].centre.distance(here), default=None)
    return best[-1] if best else None
