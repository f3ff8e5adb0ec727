"""Casting obsidian from lava, one block at a time.

Water poured over a lake leaves obsidian with lava under it, which burns the drop and whoever goes
after it. So we dig a mould of two cells on the shore, and fill one with water. Lava poured into the
other sets at once, and never flows. One bucket does it all, and ends up full of water again.
"""

import itertools
from collections.abc import Iterator, Sequence

import attrs

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Face, GameData
from actors.game.secrets import is_ore
from actors.gate import Land
from actors.gate.materials import natural_blocks
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import pick_up_lying, shunning
from actors.obtain.methods.mine import tool_for
from actors.obtain.run import ObtainRun, add_to
from actors.obtain.shores import ShoreMethod, is_clear, is_firm, is_source
from actors.planning import Step, Tool, Way
from actors.runtime import BodyError, Reason
from actors.skills.blocks import mine
from actors.skills.items import buckets
from actors.world import World

_SECONDS = 20.0
_MOULD_WITHIN = 6
_FLOW_SECONDS = 3.0


@attrs.define
class _Mould:
    cells: tuple[BlockPos, BlockPos] | None = None
    """The water's, and the obsidian's."""
    has_lava: bool = False
    """A lava bucket that we carry is for this mould."""


class Cast(ShoreMethod):
    name = "cast"

    def ways(self, game: GameData) -> Iterator[Way]:
        pickaxe = tool_for(game, game.blocks.named("obsidian"))
        assert pickaxe is not None
        tools = Tool("water_bucket"), pickaxe
        yield Way(
            self.name,
            "obsidian",
            _SECONDS,
            tools=tools,
            source="lava",
            habitat=habitats.POOLS["lava"],
        )

    async def targets(self, world: World, run: ObtainRun, step: Step) -> list[BlockPos]:
        boils = world.dimension_type == "the_nether"
        return [] if boils else await super().targets(world, run, step)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """`collect` then takes the water back."""
        world, step, mould = body.world, steps[0], run.state_of(self.name, _Mould)
        for _ in range(step.times):
            if (lava := await self.go_to_shore(body, run, step)) is None:
                return
            if mould.cells is None:
                await _dig_mould(body, run, mould, lava)
                if await self.go_to_shore(body, run, step) is None:
                    return
            if mould.cells is None or world.terrain.block(mould.cells[0]).name != "water":
                return
            mould.has_lava = True
            with shunning(body, run, lava):
                await buckets.use_on(body, lava, world.game.items.named("bucket"))
            if not await _set_and_dig(body, run, mould):
                return

    async def collect(self, body: Body, run: ObtainRun) -> None:
        world, mould = body.world, run.state_of(self.name, _Mould)
        if mould.cells is None:
            return
        await _set_and_dig(body, run, mould)
        if is_source(world.terrain, mould.cells[0], "water") and world.slots.materials()["bucket"]:
            with shunning(body, run, *mould.cells):
                await buckets.use_on(body, mould.cells[0], world.game.items.named("bucket"))
        mould.cells, mould.has_lava = None, False


async def _dig_mould(body: Body, run: ObtainRun, mould: _Mould, lava: BlockPos) -> None:
    world = body.world
    if (cells := next(_sites(world, run), None)) is None:
        add_to(run.state.shunned, lava)
        body.progress.notes.append(f"there is no firm ground for a mould by the lava at {lava}")
        return
    with shunning(body, run, *cells):
        for cell in cells:
            await mine.mine(body, cell)
        mould.cells = cells
        await buckets.use_on(body, cells[0], world.game.items.named("water_bucket"))


async def _set_and_dig(body: Body, run: ObtainRun, mould: _Mould) -> bool:
    """Pour the lava that we fetched, and take what stands in the mould. False if that fails."""
    assert mould.cells is not None
    world, terrain, (water, cell) = body.world, body.world.terrain, mould.cells
    with shunning(body, run, water, cell) as attempt:
        if mould.has_lava and world.slots.materials()["lava_bucket"]:
            await world.until(lambda: terrain.block(cell).name == "water", _FLOW_SECONDS)
            if not all(terrain.block(each).name == "water" for each in mould.cells):
                raise BodyError(
                    f"the mould at {cell} has lost its water",
                    reason=Reason.CHANGED,
                    hint="try again",
                )
            await buckets.use_on(body, cell, world.game.items.named("lava_bucket"))
            await world.until(lambda: terrain.block(cell).name == "obsidian", _FLOW_SECONDS)
        mould.has_lava = False
        if terrain.block(cell).name == "obsidian":
            await make_room(body, run)
            await mine.mine(body.naming(cell), cell)
        await pick_up_lying(body, run, ["obsidian"])
    return attempt.error is None


def _sites(world: World, run: ObtainRun) -> Iterator[tuple[BlockPos, BlockPos]]:
    """Two cells of wild floor with firm walls, nearest first, and not where we stand to scoop."""
    terrain, land, floor = world.terrain, Land.of(world), world.pose.position.cell.beside(Face.DOWN)
    natural, span = natural_blocks(world.game), range(-_MOULD_WITHIN, _MOULD_WITHIN + 1)

    def will_do(cell: BlockPos) -> bool:
        name, walls = terrain.block(cell).name, map(cell.beside, (*SIDES, Face.DOWN))
        return (
            name in natural
            and not (is_ore(name) or name.endswith(("ice", "_leaves")))
            and not (cell == floor or cell in run.state.shunned or world.is_off_limits(cell))
            and all(is_clear(terrain, cell.offset(0, rise, 0)) for rise in (1, 2))
            and all(is_firm(terrain, wall) for wall in walls)
            and land.may_take(cell)
        )

    around = (floor.offset(*by) for by in itertools.product(span, range(-2, 4), span))
    for cell in filter(will_do, sorted(around, key=lambda at: at.centre.distance(floor.centre))):
        yield from ((other, cell) for other in map(cell.beside, SIDES) if will_do(other))
