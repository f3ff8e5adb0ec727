"""Digging wild blocks for their drops."""

from collections.abc import Iterator, Sequence

from actors.body.body import Body
from actors.game import Block, BlockPos, GameData
from actors.game.drops import Yield
from actors.game.secrets import is_ore
from actors.game.tools import harvests, needs_tool
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.obtain import habitats, outdoors
from actors.obtain.digging import count_refusal, dig_towards, is_equipped
from actors.obtain.free_slots import make_room
from actors.obtain.method import MOST_FAILURES, BlockMethod, pick_up_lying
from actors.obtain.run import ObtainRun, add_to, remove_from
from actors.obtain.sighting import is_under_water
from actors.obtain.supplies import can_harvest, digger
from actors.planning import Step, Tool, Way, marked
from actors.runtime import Catching, Reason, trying_target
from actors.skills.blocks import mine
from actors.skills.blocks.place import place_block
from actors.skills.travel import goto
from actors.workshop.stations import put_down
from actors.world import Terrain

_SECONDS = 3.0
_SILK, _WART = "silk_touch", "nether_wart"
_LONGEST_DROP, _OF_AN_ORE, _A_CAVE = 32, 5, (1, 2, 3)
_SLIMMEST_CHANCE = 0.004
"""An apple from leaves is 1 in 200."""
_MOST_TRIES = 5
"""Calls and lost connections interrupt a dig too, and say nothing against the block."""
_MOST_BARREN = 6
_A_DIVE, _FULL_AIR, _BREATHING_SECONDS = 5, 300, 4.0


class Mine(BlockMethod):
    name = "mine"

    def ways(self, game: GameData) -> Iterator[Way]:
        wild = habitats.of_blocks(game)
        for found in (y for item in game.items.by_name for y in game.drops.from_blocks(item)):
            likely = found.average >= _SLIMMEST_CHANCE
            block = game.blocks.by_name[found.source]
            is_wild = is_ore(block.name) if block.modded else block.name in wild
            is_web = block.name == "cobweb"  # For string, a spider is far sooner found.
            is_wild &= not is_web or found.needs == "shears"
            if is_wild and likely and found.needs in (None, "shears", _SILK):
                tool = Tool("shears") if found.needs == "shears" else tool_for(game, block)
                if found.needs == _SILK:
                    tool = _silken(game, block)
                yield Way(
                    self.name,
                    found.item,
                    _SECONDS,
                    yields=found.average,
                    tools=((tool,) if tool else ()) + (digger(game),) * is_web,
                    source=found.source,
                    habitat=wild.get(found.source),
                    detail=found,
                )

    def suits(self, terrain: Terrain, cell: BlockPos, step: Step) -> bool:
        name, state = terrain.block(cell).name, terrain.blocks.properties(terrain.state(*cell))
        gives = any(y.source == name and y.state.items() <= state.items() for y in _yields(step))
        # Rock is plentiful, so none is taken from a cave's roof.
        if step.item in SCAFFOLDS and all(
            terrain.block(cell.offset(0, -n, 0)).air for n in _A_CAVE
        ):
            return False
        return gives and (terrain.has_sky or _is_over_ground(terrain, cell))

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """Dig until we have gained the count, see no more, or must replace a tool."""
        world, step, failures, barren = body.world, steps[0], 0, 0
        if step.way.tools:
            await outdoors.step_outside(body)
        goal = world.slots.totals()[step.item] + step.count
        await pick_up_lying(body, run, [step.item], goal)
        while (before := world.slots.totals()[step.item]) < goal and is_equipped(world, step):
            if not (targets := await _set_down(body, step) or await self.targets(world, run, step)):
                return
            known = world.refusals.count
            with trying_target() as attempt:
                dug = await _mine_one(body, run, step, targets)
            refused, now = world.refusals.count > known, world.slots.totals()[step.item]
            if attempt.error and not (refused and attempt.error.reason == Reason.SERVER_REFUSED):
                if (failures := failures + 1) >= MOST_FAILURES:
                    raise attempt.error
                add_to(run.state.shunned, *targets)
            elif now > before and not attempt.error:
                failures = barren = run.state.refused = 0
                run.tell(f", {max(goal - now, 0)} to go")
            elif refused:
                count_refusal(body, run)
            elif dug and all(found.sure for found in _yields(step)):
                barren += 1
                if barren >= _MOST_BARREN:
                    raise mine.nothing_gained(step.sources[0])


def tool_for(game: GameData, block: Block) -> Tool | None:
    """What it takes for `block` to drop anything."""
    tools = (item for item in game.items if item.tool and item.max_damage)
    if not needs_tool(game, block) or not (able := [t for t in tools if harvests(game, t, block)]):
        return None
    # Durability rises with the tier, except for gold.
    weakest = min(able, key=lambda tool: (tool.name.startswith("golden"), tool.max_damage))
    return Tool(weakest.name, frozenset(tool.name for tool in able if tool is not weakest))


def _silken(game: GameData, block: Block) -> Tool:
    """Any tool with Silk Touch that harvests `block`. An iron one lasts, and enchants well."""
    able = [item.name for item in game.items if item.tool and harvests(game, item, block)]
    best = next((name for name in ("iron_pickaxe", "iron_shovel") if name in able), able[-1])
    return Tool(marked(best, _SILK), frozenset(marked(name, _SILK) for name in able))


def _is_over_ground(terrain: Terrain, cell: BlockPos) -> bool:
    """Whether its drop lands where we can fetch it: not in lava, fire or the void."""
    own = terrain.block(cell)
    for drop in range(1, _OF_AN_ORE if is_ore(own.name) else _LONGEST_DROP):
        block = terrain.block(cell.offset(0, -drop, 0))
        if not (block.air or block.name == own.name == "glowstone"):
            return not (block.liquid or block.name.endswith("fire"))
    return False


def _yields(step: Step) -> list[Yield]:
    return [way.detail for way in step.alike if isinstance(way.detail, Yield)]


async def _set_down(body: Body, step: Step) -> list[BlockPos]:
    """Gravel gives flint or itself, so one block that we carry can be dug again and again."""
    if step.item == "flint" and body.world.slots.materials()["gravel"] and body.rules.place:
        with trying_target(Reason.NO_ROOM, Reason.UNCONFIRMED, Reason.PROTECTED):
            return [await put_down(body, body.world.game.items.named("gravel"))]
    return []


async def _mine_one(body: Body, run: ObtainRun, step: Step, targets: Sequence[BlockPos]) -> bool:
    """False if something on the way calls for a new look."""
    if body.world.pose.in_water and is_under_water(body.world.terrain, targets[0], _A_DIVE):
        await goto.surface(body)  # A route counts on the air that we set out with.
        await body.motor.until(lambda: body.world.vitals.air >= _FULL_AIR, _BREATHING_SECONDS)
    reached = await dig_towards(body, step, [Goal.to_dig(target) for target in targets], run)
    if reached is None:
        return False
    cell, world, state = reached.point.cell, body.world, run.state
    if world.terrain.block(cell).name not in step.sources or not can_harvest(world, step):
        return False
    # If a reflex keeps calling us away from this one, as under water, take another next time.
    is_last = state.tried.count(cell) + 1 >= (2 if world.pose.in_water else _MOST_TRIES)
    add_to(state.shunned if is_last else state.tried, cell)
    await make_room(body, run)
    had = world.slots.totals()[_WART]
    with Catching(Reason.FULL):  # What we threw away may have come back to us first.
        await mine.harvest(body, cell, step.item)
    remove_from(state.tried, cell)
    await pick_up_lying(body, run, [step.item])
    if step.item == _WART and world.slots.totals()[_WART] > had + 1:  # An unripe one gives one.
        with trying_target(Reason.UNCONFIRMED) as attempt:
            await place_block(body, cell, world.game.items.named(_WART))
        if attempt.error:
            body.progress.notes.append(f"could not replant at {cell}: {attempt.error.why}")
    return True
