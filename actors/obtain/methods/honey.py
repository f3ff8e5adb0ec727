"""Taking honey and honeycomb from wild nests, with a campfire below so that the bees stay calm."""

from collections.abc import Iterator, Sequence

import trio

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.movement import Goal
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import BlockMethod, pick_up_lying, shunning
from actors.obtain.run import ObtainRun
from actors.planning import Habitat, Step, Tool, Way
from actors.planning.way import OVERWORLD
from actors.runtime import BodyError, Reason
from actors.skills.blocks import mine
from actors.skills.blocks.place import place_block
from actors.skills.items.use import take_in_hand, use_block
from actors.world import Terrain, World

_FIRE = "campfire"
_SECONDS, _LONGEST_WAIT, _LOOK_EVERY, _FALL_SECONDS = 120.0, 480.0, 2.0, 0.5
_SMOKE_RISES, _FULL, _COMBS = 5, "5", 3


class Honey(BlockMethod):
    name = "smoke"

    def ways(self, game: GameData) -> Iterator[Way]:
        def way(item: str, yields: int, tools: list[str], uses: list[str]) -> Way:
            return Way(
                self.name,
                item,
                _SECONDS,
                yields,
                consumes={frozenset({name}): 1 for name in uses},
                tools=tuple(map(Tool, (_FIRE, *tools))),
                source="bee_nest",
                habitat=Habitat(OVERWORLD, habitats.RARE, biomes=habitats.biomes_of("bee_nest")),
                describe=lambda step: f"smoke a bee_nest and take {step.count} {step.item}",
            )

        yield way("honey_bottle", 1, [], ["glass_bottle"])
        yield way("honeycomb", _COMBS, ["shears"], [])

    def suits(self, terrain: Terrain, cell: BlockPos, step: Step) -> bool:
        return _hearth(terrain, cell) is not None

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """A campfire does not survive being moved, so one nest gives all, as it fills again."""
        world, step = body.world, steps[0]
        nests = await self.targets(world, run, step)
        nest = max(nests, key=lambda cell: _is_full(world, cell), default=None)
        if nest is None or (hearth := _hearth(world.terrain, nest)) is None:
            return
        goal, items = world.slots.totals()[step.item] + step.count, world.game.items.by_name
        with shunning(body, run, nest):
            await body.travel([Goal.near(hearth.centre, 4.0, 4.0, 4.0)])
            for _ in range(step.times):
                await _wait_until_full(world, nest)
                if not _is_lit(world.terrain, hearth):
                    await place_block(body, hearth, items[_FIRE])
                await make_room(body, run)
                await take_in_hand(body, items[next(iter(step.ingredients), "shears")])
                await use_block(body, nest)
                await trio.sleep(_FALL_SECONDS)
                await pick_up_lying(body, run, [step.item], goal)
        if _is_lit(world.terrain, hearth) and world.claims.is_ours(hearth):
            await mine.mine(body, hearth)  # It would burn the bees.
            await pick_up_lying(body, run, [step.item], goal)


def _hearth(terrain: Terrain, nest: BlockPos) -> BlockPos | None:
    """Where a campfire stands, or could stand, so that its smoke reaches the nest."""
    for depth in range(1, _SMOKE_RISES + 1):
        cell = nest.offset(0, -depth, 0)
        if _is_lit(terrain, cell):
            return cell
        if not terrain.block(cell).replaceable or terrain.blocks.is_water[terrain.state(*cell)]:
            return None
        if terrain.blocks.is_cube[terrain.state(*cell.offset(0, -1, 0))]:
            return cell
    return None


def _is_lit(terrain: Terrain, cell: BlockPos) -> bool:
    is_fire = terrain.block(cell).name.endswith(_FIRE)
    return is_fire and terrain.blocks.properties(terrain.state(*cell))["lit"] == "true"


def _is_full(world: World, nest: BlockPos) -> bool:
    return _level(world, nest) == _FULL


def _level(world: World, nest: BlockPos) -> str | None:
    return world.game.blocks.properties(world.terrain.state(*nest)).get("honey_level")


async def _wait_until_full(world: World, nest: BlockPos) -> None:
    """As long as it keeps filling. Bees stay in at night, so that counts for less."""
    level, waited = _level(world, nest), 0.0
    while not _is_full(world, nest):
        await trio.sleep(world.pace.scaled(_LOOK_EVERY))
        waited += _LOOK_EVERY / (4 if world.sky.night else 1)
        if (now := _level(world, nest)) != level:
            level, waited = now, 0.0
        if level is None or waited > _LONGEST_WAIT:
            raise BodyError(f"the bee_nest at {nest} does not fill", reason=Reason.NO_TARGET)
