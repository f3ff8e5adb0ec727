"""What a plan calls for besides its own materials, mostly as far as that is close at hand.

A job of seconds gets nothing, and a peaceful world only spare sticks.
"""

import math
from collections import Counter

import attrs

from actors.game import BlockPos
from actors.game.daytime import DUSK, NIGHT
from actors.game.groups import meals
from actors.game.secrets import is_ore
from actors.game.vehicles import is_boat
from actors.obtain import beds, meat, nights
from actors.obtain.danger import has_monsters, is_a_fight
from actors.obtain.run import ObtainRun
from actors.obtain.sighting import targets_for
from actors.obtain.supplies import can_harvest, takes_tunnels
from actors.planning import ItemPlan, Step, Surroundings, WayIndex
from actors.planning.way import OVERWORLD
from actors.runtime import TICK
from actors.skills.combat.tactics import TACTICS
from actors.skills.travel.ground import depth_below_surface
from actors.world import World

_MEALS = ("cooked_beef", "cooked_porkchop", "cooked_mutton", "cooked_chicken")
ITEMS = ("stick", *_MEALS)
"""Whatever is wanted, we also look out for the sources of these."""
_A_WHILE, _LONG = 60.0, 240.0
"""The seconds abroad that are worth a sword and food, and those worth armour and torches."""
_SPARE_STICKS, _FEWEST_STICKS = 20, 12
"""With more than the fewest, fetching the rest is not worth a climb."""
_SPARE_LOGS, _FEWEST_PLANKS = 4, 8
_FOOD_POINTS = 24
_WEAK, _HUNGRY = 12, 8
_POORER = 16.0
"""The blocks that we walk for the next better of `_MEALS`, which takes fewer kills and lasts."""
_FOR_A_BED, _BEFORE_BEDTIME = 3, range(5000, DUSK)
_WORTH_A_BOAT = 300
_BY_TREES, _BY_ORE, _SHALLOW = 32.0, 16.0, 16
_IRON = {"shield": 1, "chestplate": 8, "leggings": 7, "boots": 4, "helmet": 5}
"""What each takes, the best value first."""
_SHIELD_PLANKS, _LEGS_FOR_A_SHIELD, _UPON_US = 6, 40, 16.0
_IRON_IN_A_TOOL = 3
_PLANKS_IN = {"planks": 1, "logs": 4}
_COAL, _COAL_TO_BURN, _TORCHES = 6, 2, 8
_SMELTED_BY_COAL, _SMELTED_BY_PLANK = 8, 1.5


@attrs.define
class Kit:
    """What the present plan is worth taking from our chests, where it costs nothing."""

    items: dict[str, int] = attrs.Factory(dict)
    """Groups, and the totals to carry."""
    chests: list[BlockPos] = attrs.Factory(list)
    """Those that we have been to for it."""


def kit_of(run: ObtainRun) -> Kit:
    return run.state_of("kit", Kit)


class Provisions:
    def __init__(
        self, world: World, run: ObtainRun, ways: WayIndex, around: Surroundings, have: Counter[str]
    ) -> None:
        self._world, self._run, self._ways, self._have = world, run, ways, have
        self._seen, logs = around.seen, world.game.tagged("logs")
        self._by_trees = any(far <= _BY_TREES and n in logs for n, far in around.seen.items())

    async def called_for_by(self, plan: ItemPlan, *, may_ride: bool) -> dict[str, int]:
        """The totals to carry, the most pressing first."""
        world, have, wanted = self._world, self._have, dict[str, int]()
        kit = kit_of(self._run)
        self._run.state.watched, kit.items = [], {}
        # What the plan makes anyway is not made twice, and what it needs is not taken from it.
        made, spare = Counter({step.item: step.count for step in plan.steps}), plan.spare & have
        seconds = sum([await self._seconds_abroad(step) for step in plan.steps])
        fights = any(is_a_fight(world, step.way) for step in plan.steps)
        tunnels = seconds >= _A_WHILE and any(takes_tunnels(world, step) for step in plan.steps)
        in_the_dark = tunnels or (seconds >= _A_WHILE and _is_dark_within(world, seconds))
        if fights or (in_the_dark and has_monsters(world, self._run)):
            armed = any(name.endswith("_sword") for name in have)
            if not armed and (fights or self._by_trees or have["stick"]):
                wanted["stone_sword"] = 1
            wanted |= self._meal(made, spare)
            lacking = {piece: n for piece, n in _IRON.items() if not _has(have + made, piece)}
            # With more than a tool's iron still to mine, the first ingot goes into a shield.
            is_mining = tunnels and made["raw_iron"] > _IRON_IN_A_TOOL and have["iron_ingot"]
            if is_mining and "shield" in lacking and self._planks(spare) >= _SHIELD_PLANKS:
                wanted["shield"] = 1
            # Archers and creepers are mostly found in caves, and seldom stay alone.
            stalks = any(map(self._calls_for_a_shield, plan.steps))
            is_long, below = stalks or seconds >= _LONG, stalks or tunnels
            ore = await self._ore_for(lacking, spare, below) if is_long else {}
            is_fed = self._food_points(made) >= _FOOD_POINTS
            kit.items = {"sword": 1} | ({} if is_fed else {"food": meat.PORTIONS})
            if fights or is_long:
                kit.items |= dict.fromkeys(_IRON, 1) | ({"torch": _TORCHES} if below else {})
                wanted |= ore or self._gear(lacking, spare, below)
            if stalks:
                wanted["shield"] = 1
        wanted |= await self._for_a_journey(plan, spare, may_ride=may_ride)
        # Pickaxes wear out where no tree grows.
        if tunnels and self._by_trees and have["stick"] < _FEWEST_STICKS:
            wanted["stick"] = _SPARE_STICKS
        return wanted

    async def _for_a_journey(
        self, plan: ItemPlan, spare: Counter[str], *, may_ride: bool
    ) -> dict[str, int]:
        """A bed and a boat, if a long search of the land comes next."""
        world, run = self._world, self._run
        step = next((step for step in plan.steps if step.way.source), None)
        if not (step and self._seen.keys().isdisjoint(step.sources) and _is_shallow(world)):
            return {}
        is_at_sea = bool(step.way.habitat and step.way.habitat.structure == "monument")
        if not (is_at_sea or nights.is_long_search(world, run, step)):
            return {}
        scouting, has_boat = run.state.scouting.get(step.item), any(map(is_boat, +self._have))
        is_far = may_ride and (is_at_sea or (scouting and scouting.walked >= _WORTH_A_BOAT))
        boat = {"boat": 1} if is_far and self._by_trees and not (has_boat or world.vehicle) else {}
        return await self._bed(spare) | boat

    async def _bed(self, spare: Counter[str]) -> dict[str, int]:
        """From the sheep that we pass."""
        world, run, have = self._world, self._run, self._have
        if beds.bed_among(have) or world.sky.time_of_day not in _BEFORE_BEDTIME:
            return {}
        if not (nights.is_exposed(world, run) and await beds.would_help(world, run)):
            return {}
        if (short := _FOR_A_BED - spare["white_wool"]) > 0:
            sheep = min(meat.white_sheep(world), short)
            return {"white_wool": have["white_wool"] + sheep} if sheep else {}
        return {"white_bed": 1} if self._by_trees or self._planks(spare) >= _FOR_A_BED else {}

    def _calls_for_a_shield(self, step: Step) -> bool:
        """Going after archers, creepers or endermen is worth a search for the iron.

        By day so is any monster, since it is in the caves, among the archers.
        """
        world, searched = self._world, self._run.state.legs
        tactics = TACTICS.get(step.way.source or "")
        if not (tactics and is_a_fight(world, step.way)) or world.dimension != OVERWORLD:
            return False
        if tactics.overwhelming:  # The way that goes after one names its own gear.
            return False
        in_caves = world.sky.time_of_day < DUSK and has_monsters(world, self._run)
        if not (in_caves or tactics.is_worth_arrows or tactics.relentless):
            return False
        is_here = any(self._seen.get(name, math.inf) <= _UPON_US for name in step.sources)
        return tactics.relentless or (
            not is_here and searched.get("raw_iron", 0) < _LEGS_FOR_A_SHIELD
        )

    async def _seconds_abroad(self, step: Step) -> float:
        if not (way := step.way).source:
            return 0.0
        is_near = not self._seen.keys().isdisjoint(step.sources) or await self._ore_near(step)
        return step.times * way.seconds + (
            way.habitat.seconds if way.habitat and not is_near else 0
        )

    async def _ore_near(self, step: Step) -> int:
        if not is_ore(step.sources[0]):
            return 0
        targets = await targets_for(self._world, self._run, step, lambda *_: True)
        return sum(self._world.pose.position.distance(cell.centre) <= _BY_ORE for cell in targets)

    def _food_points(self, made: Counter[str]) -> int:
        game, food = self._world.game, self._have + made
        return sum(game.items.by_name[name].nutrition * food[name] for name in meals(game))

    def _meal(self, made: Counter[str], spare: Counter[str]) -> dict[str, int]:
        """From wild animals in sight. Only hunger or wounds are worth a climb to them."""
        world, have, vitals = self._world, self._have, self._world.vitals
        cooking = world.game.recipes.cooking_into
        raws = {meal: min(way.ingredient) for meal in _MEALS for way in cooking(meal)[:1]}
        if (fed := self._food_points(made)) >= _FOOD_POINTS:
            return {}
        in_need = not fed and (vitals.health <= _WEAK or vitals.food <= _HUNGRY)
        far = dict.fromkeys(raws, math.inf)
        herds = Counter[str]()
        for meal, raw in raws.items() if in_need or _is_shallow(world) else ():
            kinds = [way.source for way in self._ways.to(raw) if way.source]
            if gaps := meat.distances(world, kinds, fed, in_need=in_need):
                far[meal], herds[meal] = gaps[0] + _POORER * _MEALS.index(meal), len(gaps)
        for meal in sorted(raws, key=lambda meal: (-spare[raws[meal]], far[meal])):
            if portions := min(spare[raws[meal]] + herds[meal], meat.PORTIONS):
                return {meal: have[meal] + portions}
        return {}

    async def _ore_for(
        self, lacking: dict[str, int], spare: Counter[str], tunnels: bool
    ) -> dict[str, int]:
        """The iron and coal close by, as far as our gear takes them."""
        short = {"raw_iron": sum(lacking.values()) - spare["iron_ingot"] - spare["raw_iron"]}
        short["coal"] = _COAL - spare["coal"] if tunnels and lacking else 0
        found = {item: await self._to_mine(item, most) for item, most in short.items()}
        return {item: self._have[item] + count for item, count in found.items() if count}

    def _gear(self, lacking: dict[str, int], spare: Counter[str], tunnels: bool) -> dict[str, int]:
        """A shield, armour and torches, from what the plan leaves over."""
        have, planks = self._have, self._planks(spare)
        wanted = dict[str, int]()
        by_trees = self._by_trees and _is_shallow(self._world)
        if lacking and tunnels and planks < _FEWEST_PLANKS and by_trees:
            wanted["logs"] = _SPARE_LOGS
        if "shield" in lacking and planks >= _SHIELD_PLANKS:
            planks -= _SHIELD_PLANKS
        elif not by_trees:
            lacking.pop("shield", None)
        fuel = max(spare["coal"] * _SMELTED_BY_COAL, int(planks * _SMELTED_BY_PLANK))
        iron = spare["iron_ingot"] + min(spare["raw_iron"], fuel)
        for piece, takes in lacking.items():
            if (iron := iron - takes) < 0:
                break
            wanted[piece if piece == "shield" else f"iron_{piece}"] = 1
        lights = spare["coal"] >= _COAL_TO_BURN + _TORCHES // 4 and spare["stick"] >= _TORCHES
        return wanted or ({"torch": _TORCHES} if tunnels and lights and not have["torch"] else {})

    def _planks(self, items: Counter[str]) -> int:
        tags = self._world.game.item_tags
        return sum(items[name] * n for tag, n in _PLANKS_IN.items() for name in tags[tag])

    async def _to_mine(self, item: str, most: int) -> int:
        """How much of it we could mine from ore close by. We then look out for more."""
        ores = tuple(w for w in self._ways.to(item) if w.source and is_ore(w.source) and w.habitat)
        ores = tuple(way for way in ores if way.tools == ores[0].tools)
        if most <= 0 or not ores:
            return 0
        step = Step(ores[0], 1, 1, Counter(), Counter(), ores)
        self._run.state.watched += step.sources
        return min(await self._ore_near(step), most) if can_harvest(self._world, step) else 0


def _has(items: Counter[str], piece: str) -> bool:
    return any(name.endswith(piece) for name in items if not name.startswith(("leather", "golden")))


def _is_shallow(world: World) -> bool:
    return depth_below_surface(world) <= _SHALLOW


def _is_dark_within(world: World, seconds: float) -> bool:
    now = world.sky.time_of_day
    return world.dimension != OVERWORLD or NIGHT.start - seconds / TICK <= now < NIGHT.stop
