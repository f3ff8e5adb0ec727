"""Killing mobs for their drops."""

from collections.abc import Collection, Iterator

from actors.body.body import Body
from actors.game import GameData
from actors.movement import Goal
from actors.obtain import danger, habitats
from actors.obtain.method import MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.skills.animals.care import wool_of
from actors.skills.combat import hunt
from actors.world import Entity, World

_SECONDS = 12.0
_CLIMB = 4.0
"""A block up or down takes as long as this many on the level."""
_IN_RANGE = 14.0


class Hunt(MobMethod):
    name = "hunt"

    def ways(self, game: GameData) -> Iterator[Way]:
        wild = habitats.of_mobs(game)
        for found in (y for item in game.items.by_name for y in game.drops.from_mobs(item)):
            # A zombie's odd iron ingot is no way to get iron, nor a pink sheep to get pink wool.
            usual = found.needs is None and found.state.get("color", "white") == "white"
            if found.source in wild and usual and found.average >= 0.1:
                yield Way(
                    self.name,
                    found.item,
                    _SECONDS,
                    yields=found.average,
                    source=found.source,
                    habitat=wild[found.source],
                    describe=lambda step: f"hunt {step.way.source} for {step.count} {step.item}",
                )

    def in_sight(self, world: World, kinds: Collection[str]) -> Iterator[Entity]:
        return hunt.prey(world, kinds)

    def suits(self, mob: Entity, step: Step) -> bool:
        return not step.item.endswith("_wool") or wool_of(mob) == step.item

    def targets(self, world: World, run: ObtainRun, step: Step) -> Iterator[Entity]:
        """Of monsters, those that are on their own, and the quickest to reach first."""
        mobs, here = super().targets(world, run, step), world.pose.position
        if not danger.is_a_fight(world, step.way):
            return mobs

        def way_to(mob: Entity) -> float:
            return here.distance(mob.position) + _CLIMB * abs(here.y - mob.position.y)

        return iter(sorted((m for m in mobs if danger.is_alone(world, run, m)), key=way_to))

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        if danger.is_a_fight(body.world, step.way) and not await _stalk(body, run, mob):
            return
        await hunt.pick_up_loot(body, await hunt.run_down(body, mob))


async def _stalk(body: Body, run: ObtainRun, mob: Entity) -> bool:
    """Come near a monster, healed and past the others. False if it is gone, or has company."""
    world = body.world

    def is_lost() -> bool:
        return mob.dead or not (world.entities.get(mob.id) and danger.is_alone(world, run, mob))

    await danger.get_ready(body, run)
    if world.pose.position.distance(mob.position) > _IN_RANGE:
        goal = Goal.near(mob.position, _IN_RANGE, _IN_RANGE / 2, _IN_RANGE / 2)
        await danger.skirt_monsters(body, is_lost, [goal], danger.perils(run))
    return not is_lost()
