"""The dry run: what the job would fetch, plan and have to search for, if it began now."""

from collections import Counter
from collections.abc import Mapping

import attrs

from actors.body.body import BodyParts
from actors.game import groups
from actors.obtain import chests, nights
from actors.obtain.method import biomes_for
from actors.obtain.methods import method_named
from actors.obtain.planner import Planner, carried, lacking, ways_here
from actors.obtain.run import ObtainRun, ObtainState
from actors.planning import ItemPlan, Step
from actors.planning.plan import Shortage, ShortageLink
from actors.recall import Recall
from actors.skills.travel import gateways, void
from actors.world import World
from actors.world.portals import END

_IN_PASSING = "it will make a shield, armour and torches from the iron and coal that it passes"


@attrs.frozen
class Forecast:
    fetches: list[str]
    """The steps that take from our boxes and chests."""
    plan: ItemPlan
    _world: World
    _run: ObtainRun

    async def notes(self) -> list[str]:
        """A sentence for each material that it would have to look for, or take in passing."""
        steps = {step.item: step for step in self.plan.steps if step.way.source}
        notes = [
            await self._search_for(step)
            for step in steps.values()
            if step.dimension != self._world.dimension
            or not await method_named(step.way.method).can_begin(self._world, self._run, step)
        ]
        return [*notes, _IN_PASSING] if self._run.state.watched else notes

    async def _search_for(self, step: Step) -> str:
        world, run, habitat = self._world, self._run, step.way.habitat
        if habitat and step.dimension != world.dimension:
            return f"in {step.dimension} it will search for {step.way.source}{_where(step)}"
        unseen = run.state.spared.get(step.item) or f"no {step.way.source} has been seen nearby"
        if blocks := [name for name in step.sources if name in world.game.blocks.by_name]:
            for place in await run.recall.places(block=blocks):
                if run.allows(world, at := place.position) and not world.terrain.is_loaded(at):
                    return f"{unseen}; it will go to where we remember some, at {at}"
        where = _where(step)
        if nights.is_long_search(world, run, step) and nights.is_exposed(world, run):
            where += ", and sleep or dig in for the nights"
        return f"{unseen}; it will search{where}"


def _where(step: Step) -> str:
    habitat = step.way.habitat
    if habitat and habitat.structure:
        return f" in a {habitat.structure}, which it finds by sight"
    where = f" near y={habitat.depth}" if habitat and habitat.depth is not None else ""
    if biomes := biomes_for(step):
        where += f", going as far as it may to find {' or '.join(biomes[:3])}"
    return where


async def preview(
    parts: BodyParts, recall: Recall, items: Mapping[str, int], *, stays: bool = False
) -> Forecast:
    """Raises `BodyError` if the plan is longer than the user allows."""
    world, run = parts.world, ObtainRun(recall, ObtainState(), lambda *_: None, stays)
    wanted = groups.unpacked(world.game, items)
    ways = await ways_here(world, run, wanted)
    stored = await chests.to_fetch(world, run, ways, wanted) if lacking(world, wanted) else []
    fetched = sum((Counter(taken) for _, taken in stored), Counter[str]())
    plan, _ = await Planner(parts, run, ways, wanted, fetched).look()
    if kit := await chests.kit_to_fetch(world, run, carried(world) + fetched):
        stored += [(f"the chest at {chest}", taken) for chest, taken in kit]
        fetched = sum((Counter(taken) for _, taken in kit), fetched)
        plan, _ = await Planner(parts, run, ways, wanted, fetched).look()
    fetches = [
        f"take {n} {name} from {where}" for where, taken in stored for name, n in taken.items()
    ]
    return Forecast(fetches, _with_pearls(world, plan), world, run)


def _with_pearls(world: World, plan: ItemPlan) -> ItemPlan:
    """Asked on the End's main island, nothing is packed for the gateway."""
    pearl, count = gateways.PEARL, gateways.THERE_AND_BACK
    goes_out = any(step.way.habitat and step.way.habitat.is_outer for step in plan.steps)
    have = world.slots.materials()[pearl]
    if not goes_out or world.dimension != END or void.is_outer(world) or have >= count:
        return plan
    chain = (ShortageLink(count, pearl, have),)
    shortage = Shortage(pearl, count - have, chain, "a gateway takes one each way")
    return attrs.evolve(plan, shortages=(*plan.shortages, shortage))
