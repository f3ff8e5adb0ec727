"""Killing mobs for their drops."""

from collections.abc import Collection, Iterator, Sequence

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.gate.mobs import is_monster
from actors.movement import Goal
from actors.obtain import danger, habitats
from actors.obtain.digging import dig_towards
from actors.obtain.method import Found, MobMethod
from actors.obtain.prospecting import prospect
from actors.obtain.run import ObtainRun
from actors.obtain.supplies import digger
from actors.planning import Step, Tool, Way
from actors.skills.animals.care import wool_of
from actors.skills.combat import hunt
from actors.skills.combat.tactics import TACTICS, Tactics, tactics_for
from actors.world import Entity, World

_SECONDS, _SECONDS_A_MONSTER = 12.0, 75.0
"""A monster must be found alone, and wounds must heal."""
_FIRST_SEEDS = ("carrot", "potato")
"""Outside other people's fields and chests, a zombie's rare drop is the only way to the first."""
_BY_OTHER_METHODS = ("blaze", "enderman", "guardian")
_SKULL, _ARROWS, _LONGEST_FALL = "wither_skeleton_skull", 4, 24
_CLIMB = 4.0
"""A block up or down takes as long as this many on the level."""
_IN_RANGE, _DEEPEST_POOL = 14.0, 10


class Hunt(MobMethod):
    name = "hunt"

    def ways(self, game: GameData) -> Iterator[Way]:
        wild = habitats.of_mobs(game)
        for found in (y for item in game.items.by_name for y in game.drops.from_mobs(item)):
            # A zombie's odd iron ingot is no way to get iron, nor a pink sheep to get pink wool.
            usual = found.needs is None and found.state.get("color", "white") == "white"
            is_rare = found.average < 0.1
            is_prey = found.source in wild and found.source not in _BY_OTHER_METHODS
            if is_prey and usual and (not is_rare or found.item in (*_FIRST_SEEDS, _SKULL)):
                is_shot = TACTICS.get(found.source, Tactics()).aloof
                is_deep = wild[found.source].depth is not None
                fights = is_monster(game.entities.named(found.source))
                is_fish = found.item in game.item_tags["fishes"]
                yield Way(
                    self.name,
                    found.item,
                    _SECONDS_A_MONSTER if fights else _SECONDS * (1 + is_fish),
                    yields=found.average,
                    consumes={frozenset({"arrow"}): _ARROWS} if is_shot else {},
                    tools=(Tool("bow", frozenset({"crossbow"})),)
                    if is_shot
                    else (digger(game),) * is_deep,
                    source=found.source,
                    habitat=wild.get(found.source),
                    describe=_describe,
                    luck=is_rare,
                )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """With one seed in hand, the next plan grows the rest."""
        if (step := steps[0]).way.luck:
            step = attrs.evolve(step, count=1)
            # Monsters keep coming where we have been, so the land cannot be used up.
            run.state.searches.pop(step.item, None)
        await super().perform(body, run, [step])

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        if (depth := _depth_of(step)) is None:
            await super().search(body, run, step, found)
        else:
            await prospect(body, step, depth, run)

    def in_sight(self, world: World, kinds: Collection[str]) -> Iterator[Entity]:
        return hunt.prey(world, kinds)

    def suits(self, mob: Entity, step: Step) -> bool:
        if step.item == "magma_cream":  # The smallest drop none.
            return bool(mob.data.get("size", 1) != 1)
        return not step.item.endswith("_wool") or wool_of(mob) == step.item

    def targets(self, world: World, run: ObtainRun, step: Step) -> Iterator[Entity]:
        """Of monsters, those that are on their own, and the quickest to reach first."""
        mobs, here = super().targets(world, run, step), world.pose.position
        if _depth_of(step) is not None:
            return (mob for mob in mobs if _top_of_pool(world, mob))
        if not danger.is_a_fight(world, step.way):
            perils = danger.perils(run)
            return (mob for mob in mobs if not any(mob.position.cell in area for area in perils))

        def way_to(mob: Entity) -> float:
            return here.distance(mob.position) + _CLIMB * abs(here.y - mob.position.y)

        mobs = (mob for mob in mobs if not tactics_for(mob).aloof or _is_over_land(world, mob))
        return iter(sorted((m for m in mobs if danger.is_alone(world, run, m)), key=way_to))

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        if danger.is_a_fight(body.world, step.way) and not await _stalk(body, run, mob):
            return
        if _depth_of(step) is not None and not await _go_to_pool(body, run, step, mob):
            return
        await hunt.pick_up_loot(body, await hunt.run_down(body, mob))


def _describe(step: Step) -> str:
    way = step.way
    if not way.luck:
        return f"hunt {way.source} for {step.count} {step.item}"
    verb = "grow" if step.item in _FIRST_SEEDS else "hunt for"
    rest = f"; then {verb} {step.count - 1} more" if step.count > 1 else ""
    odds = f"one in {1 / way.yields:.0f} drops it, which takes hours"
    return f"hunt {way.source} for 1 {step.item}, with luck: {odds}{rest}"


def _depth_of(step: Step) -> int | None:
    return step.way.habitat.depth if step.way.habitat else None


def _top_of_pool(world: World, mob: Entity) -> BlockPos | None:
    """The air or the rock over its water, if that is a short dive from it."""
    terrain, cells = (
        world.terrain,
        (mob.position.cell.offset(0, n, 0) for n in range(_DEEPEST_POOL)),
    )
    return next((cell for cell in cells if not terrain.blocks.is_water[terrain.state(*cell)]), None)


async def _go_to_pool(body: Body, run: ObtainRun, step: Step, mob: Entity) -> bool:
    """A flooded cave is opened from above, so that nothing runs out and we can breathe there."""
    world = body.world
    if (top := _top_of_pool(world, mob)) is None:
        return False
    if not world.game.blocks.collision(world.terrain.state(*top)):
        return bool(await dig_towards(body, step, [Goal.near(top.centre, 4.0, 2.0, 2.0)], run))
    if world.pose.in_water and mob.position.distance(world.pose.position) <= _DEEPEST_POOL:
        return True
    on_the_roof = Goal.near(top.centre.offset(0.0, 0.5, 0.0), 0.0, 0.6, 0.6)
    if arrived := bool(await dig_towards(body, step, [on_the_roof], run)):
        await body.dig(top)
    return arrived


def _is_over_land(world: World, mob: Entity) -> bool:
    """Or what it drops would burn."""
    terrain, (x, top, z) = world.terrain, mob.position.cell
    states = (terrain.state(x, y, z) for y in range(top, top - _LONGEST_FALL, -1))
    ground = next((state for state in states if not terrain.blocks.is_air[state]), None)
    return ground is not None and bool(terrain.blocks.collision(ground))


async def _stalk(body: Body, run: ObtainRun, mob: Entity) -> bool:
    """Come near a monster, healed and past the others. False if it is gone, or has company."""
    world = body.world

    def is_lost() -> bool:
        return mob.dead or not (world.entities.get(mob.id) and danger.is_alone(world, run, mob))

    await danger.get_ready(body, run)
    tactics = tactics_for(mob)
    comes_to_us = tactics.flies and not tactics.aloof
    if world.pose.position.distance(mob.position) > _IN_RANGE and not comes_to_us:
        below = _LONGEST_FALL if tactics.aloof else _IN_RANGE / 2
        goal = Goal.near(mob.position, _IN_RANGE, below, _IN_RANGE / 2)
        await danger.skirt_monsters(body, is_lost, [goal], danger.perils(run))
    return not is_lost()
