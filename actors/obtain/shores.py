"""Where water, lava and powder snow can be worked from dry land."""

from collections.abc import Iterator, Sequence

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Face
from actors.movement import Goal
from actors.movement.hazards import HAZARDS
from actors.obtain.digging import dig_towards
from actors.obtain.method import BlockMethod, shunning
from actors.obtain.run import ObtainRun
from actors.planning import Step
from actors.world import Terrain


def is_source(terrain: Terrain, cell: BlockPos, name: str) -> bool:
    """Flowing fluid fills no bucket."""
    return terrain.state(*cell) == terrain.blocks.named(name).default_state


def is_firm(terrain: Terrain, cell: BlockPos) -> bool:
    block = terrain.block(cell)
    is_cube = terrain.is_loaded(cell) and terrain.blocks.is_cube[terrain.state(*cell)]
    return bool(is_cube) and block.name not in HAZARDS and "waterlogged" not in block.properties


def is_clear(terrain: Terrain, cell: BlockPos) -> bool:
    """Air, or grass and the like."""
    block, wet = terrain.block(cell), terrain.blocks.is_water[terrain.state(*cell)]
    return (block.air or block.replaceable) and not wet and block.name not in HAZARDS


def banks(terrain: Terrain, cell: BlockPos) -> Iterator[BlockPos]:
    """Cells to stand in, beside `cell` and one or two above it."""
    for rise in (1, 2):
        if not all(terrain.block(cell.offset(0, y, 0)).air for y in (1, rise + 1)):
            return
        for side in SIDES:
            feet = cell.beside(side).offset(0, rise, 0)
            if is_firm(terrain, feet.beside(Face.DOWN)) and all(
                is_clear(terrain, part) for part in (feet, feet.beside(Face.UP))
            ):
                yield feet


class ShoreMethod(BlockMethod):
    """A method whose sources lie at the edge of a pool."""

    def suits(self, terrain: Terrain, cell: BlockPos, step: Step) -> bool:
        return is_source(terrain, cell, step.sources[0]) and any(banks(terrain, cell))

    async def go_to_shore(self, body: Body, run: ObtainRun, step: Step) -> BlockPos | None:
        """The source that we then stand by. None calls for a new plan."""
        terrain = body.world.terrain
        targets = await self.targets(body.world, run, step)
        by_bank = {bank: cell for cell in reversed(targets) for bank in banks(terrain, cell)}
        goals: Sequence[Goal] = [Goal.near(bank.centre, 0.1, 0.6, 0.0) for bank in by_bank]
        with shunning(body, run, *targets):
            if goals and (reached := await dig_towards(body, step, goals, run)):
                return by_bank[reached.point.cell]
        return None
