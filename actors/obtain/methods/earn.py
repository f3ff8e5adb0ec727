"""Earning experience, by the work of other methods. Only enchanting asks for it."""

import math
from collections.abc import Iterator, Mapping, Sequence

import attrs
import trio

from actors.body.body import Body
from actors.game import GameData, per_game
from actors.game.livestock import FOODS
from actors.game.secrets import is_ore
from actors.obtain.digging import is_equipped
from actors.obtain.method import Found, Method
from actors.obtain.methods.fish import Fish
from actors.obtain.methods.hunt import Hunt
from actors.obtain.methods.mine import Mine
from actors.obtain.methods.smelt import Smelt
from actors.obtain.orders import is_order
from actors.obtain.run import ObtainRun
from actors.planning import Step, Tool, Way
from actors.skills.animals import care
from actors.skills.combat.hunt import prey
from actors.world import World

EXPERIENCE = "experience"
_POINTS = {
    "coal": 1.0,
    "redstone": 3.0,
    "lapis_lazuli": 3.5,
    "quartz": 3.5,
    "rotten_flesh": 5.0,
    "string": 5.0,
    "iron_ingot": 0.7,
    "copper_ingot": 0.7,
    "gold_ingot": 1.0,
    "cod": 6.9,
}
"""On average for each ore, kill, smelting or fish, by what that gives besides."""
_SECONDS_A_POINT_OF_ORE = 20.0
"""Nearly all of it is the search. Measured in a branch mine on the simulator's terrain."""
_SMELTED_BY_COAL = 8
_MONSTERS = ("zombie", "spider")
_FOR_BREEDING, _PAIR_WITHIN, _COURTING_SECONDS = 4.0, 16.0, 6.0
_SECONDS_TO_BREED = 300.0
"""They rest that long, so it pays only with food that we have anyway."""
_AT_A_TIME = 12


@attrs.frozen
class _Work:
    method: Method
    way: Way


@attrs.define
class State:
    bred: list[str] = attrs.Factory(list)
    """The kinds that we have fed. They must rest for longer than it pays to wait."""


class Earn(Method):
    name = "earn"

    def ways(self, game: GameData) -> Iterator[Way]:
        return (way for way in _ways(game) if way.source)

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        """Smelting and breeding, which pay only with what we carry anyway."""
        if not any(map(is_order, (*run.state.wanted, *run.state.needed))):
            return
        carried = world.slots.materials()
        for way in (way for way in _ways(world.game) if not way.source):
            # With less coal, it would burn the sticks that we keep for tools.
            raw = sum(carried[name] for name in way.parts[0])
            if 0 < raw <= carried["coal"] * _SMELTED_BY_COAL:
                yield way
        for kind in FOODS:
            food = care.food_for(world, kind) or ""
            if carried[food] < 2 or kind in run.state_of(self.name, State).bred:
                continue
            if len([*prey(world, [kind], _PAIR_WITHIN)]) >= 2:
                way = Way(self.name, EXPERIENCE, _SECONDS_TO_BREED, _FOR_BREEDING)
                pair = {frozenset({food}): 2}
                yield attrs.evolve(way, consumes=pair, detail=kind, describe=_describe)

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        monsters = await Hunt().nearest(world, [way for way in ways if way.source in _MONSTERS])
        pools = await Fish().nearest(world, [way for way in ways if way.source == "water"])
        return {**monsters, **pools}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return not step.way.source or await _at_hand(world, run, step) is not None

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        method, own = _delegated(body.world, step, step.way)
        await method.search(body, run, own, found)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        if isinstance(work := steps[0].way.detail, _Work):
            if found := await _at_hand(body.world, run, steps[0]):
                await found[0].perform(body, run, [found[1]])
            return
        run.state_of(self.name, State).bred.append(kind := str(work))
        herd, (food,) = [*prey(body.world, [kind], _PAIR_WITHIN)], steps[0].ingredients
        for mob in herd[: 2 * min(len(herd) // 2, steps[0].times)]:
            await care.feed(body, mob, food)
        await trio.sleep(body.world.pace.scaled(_COURTING_SECONDS))


@per_game
def _ways(game: GameData) -> tuple[Way, ...]:
    """The richest first."""
    sword, ways = Tool("stone_sword", game.item_tags["swords"]), list[Way]()
    for method in (Mine(), Hunt(), Smelt(), Fish()):
        for way in (way for way in method.ways(game) if way.item in _POINTS):
            ours = attrs.evolve(way, method=Earn.name, item=EXPERIENCE, yields=_POINTS[way.item])
            ours = attrs.evolve(ours, detail=_Work(method, way), describe=_describe)
            is_raw = any(min(choices).startswith("raw_") for choices in way.consumes)
            if way.source in _MONSTERS:  # Only those in sight.
                ways.append(attrs.evolve(ours, habitat=None, tools=(sword,)))
            elif _mines(way):
                ways.append(attrs.evolve(ours, seconds=_SECONDS_A_POINT_OF_ORE * ours.yields))
            elif is_raw or way.source == "water":
                ways.append(ours)
    return tuple(sorted(ways, key=lambda way: -way.yields))


def _mines(way: Way) -> bool:
    return way.source is not None and is_ore(way.source)


async def _at_hand(world: World, run: ObtainRun, step: Step) -> tuple[Method, Step] | None:
    """A plan does not know which ores are in sight, and any that we can dig will do."""
    if not _mines(step.way):
        method, own = _delegated(world, step, step.way)
        return (method, own) if await method.can_begin(world, run, own) else None
    delegated = (_delegated(world, step, way) for way in _ways(world.game) if _mines(way))
    for method, own in {own.item: (method, own) for method, own in delegated}.values():
        if is_equipped(world, own) and await method.can_begin(world, run, own):
            return method, own
    return None


def _delegated(world: World, step: Step, way: Way) -> tuple[Method, Step]:
    """Who does the work, and its own step. Gathering goes a little at a time."""
    assert isinstance(way.detail, _Work)
    own, times = way.detail.way, step.times
    if own.source:
        times = min(math.ceil(step.count / way.yields), _AT_A_TIME)
    works = (each.detail for each in _ways(world.game) if isinstance(each.detail, _Work))
    alike = tuple(dict.fromkeys((own, *(w.way for w in works if w.way.item == own.item))))
    count = math.ceil(times * own.yields)
    return way.detail.method, attrs.evolve(step, way=own, times=times, count=count, alike=alike)


def _describe(step: Step) -> str:
    way, work = step.way, step.way.detail
    what = "ore" if _mines(way) else way.source or min(step.ingredients)
    how = f"{work.method.name} {what}" if isinstance(work, _Work) else f"breed {work}"
    minutes = round(step.times * way.seconds / 60) if way.source else 0
    pace = f" (about {minutes} minutes)" if minutes > 1 else ""
    return f"earn {step.count} experience: {'fish' if what == 'water' else how}{pace}"
