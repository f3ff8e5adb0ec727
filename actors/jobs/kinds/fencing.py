"""Building a pen: a ring of fences on ground that is made level, so that nothing can hop out."""

from collections import Counter

import attrs

from actors.body import Body
from actors.game import BlockPos, Item
from actors.game.groups import members
from actors.jobs.kinds.site import Plot
from actors.movement import Goal
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.animals.pen import SIDES, on_foot, standing_at
from actors.skills.blocks.place import place_block
from actors.skills.travel.ground import surface_height
from actors.world import World
from actors.world.claims import Maker

SIZE = 7
FENCES, GATES = "wooden_fences", "fence_gates"
MATERIALS = {FENCES: 4 * (SIZE - 1) - 1, GATES: 1}
_FILLS = ("dirt", "cobblestone", "planks")
_HEADROOM, _PASSES, _WAIT_SECONDS = 3, 6, 3.0


@attrs.frozen
class Fencing:
    plot: Plot
    gate: BlockPos
    doorstep: BlockPos

    @classmethod
    def on(cls, world: World, plot: Plot) -> "Fencing":
        """With the gate where the land outside is most level with it."""

        def out(side: tuple[int, int], blocks: int) -> BlockPos:
            return plot.middle.offset(
                *(along * (SIZE // 2 + blocks) for along in (side[0], 0, side[1]))
            )

        def roughness(side: tuple[int, int]) -> float:
            way = [out(side, blocks) for blocks in (1, 2, 3)]
            steps = (abs((surface_height(world, x, z) or y) - y) for x, y, z in way)
            ways = (world.terrain.block(cell.offset(0, y, 0)) for cell in way for y in (-1, 1))
            return sum(steps) + sum(b.liquid or b.name.endswith(("_log", "_leaves")) for b in ways)

        side = min(SIDES, key=roughness)
        return cls(plot, out(side, 0), out(side, 1))

    def needs(self, world: World) -> dict[str, int]:
        """What is still to be placed. Holes take planks, since dirt might be dug from the plot."""
        needs = Counter(GATES if cell == self.gate else FENCES for cell in self._gaps(world))
        earth = sum(world.slots.totals()[name] for name in _FILLS[:-1])
        is_rock = any(world.terrain.block(cell).needs_tool for cell in self._to_cut(world))
        return {**needs, "planks": len(self._holes(world)) - earth, "pickaxe": is_rock}

    async def level(self, body: Body) -> None:
        await body.travel([Goal.near(self.plot.middle.centre, SIZE, SIZE, SIZE)])
        for cell in self._to_cut(body.world):
            await body.travel([Goal.to_dig(cell)], place=False)
            if not body.world.terrain.block(cell).replaceable:
                await body.dig(cell)

    async def build(self, body: Body) -> None:
        """The gate comes before the fences, so that we are never shut in."""
        world = body.world
        await body.travel([Goal.near(self.plot.middle.centre, SIZE, SIZE, SIZE)])
        await _place_all(body, self._holes(world), _FILLS)
        if self.gate in self._gaps(world):
            await body.travel([standing_at(self.doorstep)])  # A gate faces as its builder does.
            await _place_all(on_foot(body), [self.gate], (GATES,))
        await _place_all(on_foot(body), self._gaps(world), (FENCES,))

    def _gaps(self, world: World) -> list[BlockPos]:
        middle = self.plot.middle
        ring = (
            c for c in self.plot.cells() if SIZE // 2 in (abs(c.x - middle.x), abs(c.z - middle.z))
        )
        return [c for c in ring if not world.terrain.block(c).name.endswith(("_fence", "_gate"))]

    def _holes(self, world: World) -> list[BlockPos]:
        return [hole for plot in self._plots for hole in plot.to_fill(world.terrain)]

    def _to_cut(self, world: World) -> list[BlockPos]:
        cells = (cell for plot in self._plots for cell in plot.to_cut(world.terrain, _HEADROOM))
        return [c for c in cells if not ((claim := world.claims.at(c)) and claim.maker is Maker.US)]

    @property
    def _plots(self) -> tuple[Plot, Plot]:
        return self.plot, Plot(self.doorstep, 1)


async def _place_all(body: Body, cells: list[BlockPos], groups: tuple[str, ...]) -> None:
    """A cell that an animal stands in, or that has nothing to lean on yet, is tried again."""
    world, error = body.world, None
    for _ in range(_PASSES):
        waiting, cells = cells, []
        while waiting:
            cell = min(waiting, key=lambda each: each.centre.distance(world.pose.position))
            waiting.remove(cell)
            with trying_target() as tried:
                await place_block(body, cell, _carried(world, groups))
            if tried.error:
                cells, error = [*cells, cell], tried.error
        if not cells:
            return
        await body.motor.until(lambda: False, _WAIT_SECONDS)
    assert error is not None
    raise error


def _carried(world: World, groups: tuple[str, ...]) -> Item:
    totals = world.slots.totals()
    for name in (name for group in groups for name in members(world.game, group)):
        if totals[name]:
            return world.game.items.by_name[name]
    raise BodyError(f"we have run out of {groups[-1]}", reason=Reason.NO_ITEM)
