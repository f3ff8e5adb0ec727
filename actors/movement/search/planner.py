"""Planning a route from where we stand."""

import math
from collections.abc import Collection, Sequence
from functools import partial

import attrs
import numpy as np
import trio
from numpy.typing import NDArray

from actors.game import BlockPos
from actors.game.secrets import is_ore, secrets_of
from actors.gate import Land
from actors.gate.materials import natural_blocks
from actors.gate.structures import walls_near
from actors.hands import PAUSE_TICKS
from actors.hands.speed import best_tool, estimate_all, tool_slots
from actors.movement.hazards import GHAST_PROOF, SCAFFOLDS
from actors.movement.search import interpreted, layout
from actors.movement.search.fences import LOOSE_BEDROCK, border_walls, fence_off
from actors.movement.search.goals import Goal
from actors.movement.search.layout import Move, Status
from actors.movement.search.loading import SEARCH, load_kernel
from actors.movement.search.route import Ending, Route, Step, read_route
from actors.movement.search.run import Effort, Run
from actors.movement.search.sparing import Sparing, climbs_on_work
from actors.movement.search.traits import floor_in, traits_of, with_untouchables
from actors.movement.steering import can_leap, jump_height
from actors.protocol.messages import GameMode
from actors.runtime import TICK, charge, common, in_virtual_time, off_loop
from actors.runtime.offloop import cores
from actors.world import Terrain, World
from actors.world.limits import Area

_EFFORTS = (Effort(8_000, 1.3, 1.0), Effort(60_000, 2.0, 3.0), Effort(500_000, 3.0, 20.0))
_NETHER_EFFORTS = (
    *(Effort(8_000, 1.5, 2.0), Effort(40_000, 2.5, 3.0)),
    *(Effort(60_000, 7.0, 12.0), Effort(200_000, 18.0, 24.0)),
)
"""There all rock is soft and all air can be bridged, so a thorough search fills the whole space."""
_QUARRIED = 128
"""How many blocks a route may count on digging for."""
_A_FEW, _FOR_PICKAXES = 16, 48
"""The stone that routes leave us in the Nether, where netherrack makes no tools."""
_ON_AN_EDGE, _ON_AN_EDGE_IN_A_FIGHT, _LONGEST_CHASE = 5.0, 30.0, 200.0
_ENDLESS = 1000
_SLICE, _INTERPRETED_SLICE = 20_000, 10
_SECONDS_PER_NODE = 2e-6
"""What a node is charged in virtual time."""
_SPARE_BREATH = 120
"""Ticks of air that a dive leaves, which keeps it clear of the reflex against drowning."""
_MOST_SEARCHES = 8
_POLITE_DETOUR = 1200.0
"""The ticks that we walk round a wall sooner than leave a scaffold against it."""
_WIDEST_PRISON = 30.0
"""If we cannot get this far in any direction, we are walled in."""
_LEAST_REACH = 2.0
"""With less, the floor of the next cell cannot be touched."""
_IN_PERIL = 60.0
"""The price of a hazardous cell when fleeing from one."""


@attrs.frozen
class TravelRules:
    dig: bool = True
    place: bool = True
    break_crafted: bool = False
    """Whether a route may break blocks of any kind, and dig and build in what is somebody's."""
    parkour: bool = False
    open_doors: bool = True
    ride: bool = True
    """Whether a long way may be gone by boat, horse, minecart or elytra."""
    via_nether: bool = False
    """Whether a long way in the overworld may be gone through the Nether."""
    dig_cost: float = 4.0
    """A tick of digging counts as this many ticks of walking."""
    place_cost: float = 12.0
    """A placed block counts as this many blocks of walking."""
    max_drop: float = 3.0
    search_radius: int = 192
    think_seconds: float = 8.0
    max_cost: float = math.inf
    """In ticks; dearer routes are not looked at."""
    longest_dig: float = math.inf
    """In seconds; blocks that take longer are left alone."""
    desperate: bool = False
    """Go through hazards and hold the breath for ever, if that is the only way."""
    avoid: tuple[Area, ...] = ()
    """The open air in these counts as a hazard."""
    through: tuple[BlockPos, ...] = ()
    """The blocks of a portal that the route may enter. It keeps out of every other."""
    quarry: bool = True
    """Whether to dig netherrack for a route that needs more blocks than are carried."""
    urgent: bool = False
    """Search in plain Python sooner than wait for the compiled search."""


class _Turns:
    """Fifty bots that plan at once must leave the tick its share of the processor.

    First attempts have threads of their own, so a flight never waits behind hopeless searches.
    """

    def __init__(self) -> None:
        spare_cores = max(cores() - 1, 1)
        self.preparing = trio.Lock()
        self.first = trio.CapacityLimiter(spare_cores)
        self.later = trio.CapacityLimiter(spare_cores)


class Planner:
    def __init__(self, world: World) -> None:
        self._world = world
        self.traits = traits_of(world.game)
        self._all_traits, self._untouchable = with_untouchables(world.game)
        self._flags = self.traits["flags"]
        self._dig_ticks: dict[object, NDArray[np.float32]] = {}

    def trait(self, cell: BlockPos) -> np.void:
        trait: np.void = self.traits[self._world.terrain.state(*cell)]
        return trait

    def flags(self, cell: BlockPos) -> int:
        """Of its trait, and quicker."""
        flags: int = self._flags.item(self._world.terrain.state(*cell))
        return flags

    async def plan(
        self,
        goals: Sequence[Goal],
        rules: TravelRules,
        *,
        keep_out: Collection[BlockPos] = (),
        unbreakable: Collection[BlockPos] = (),
        heed_refusals: bool = False,
    ) -> Route:
        """The cheapest route found to any of `goals`. Cancelling stops it within a slice.

        Unless it is urgent, it first waits for the search to load. Raises `CannotCompile`.
        """
        if not rules.urgent or in_virtual_time():
            await load_kernel()
        world, turns = self._world, common(_Turns)
        async with turns.preparing:  # Lets one bot through in each turn of the loop.
            start, snapshot = self.standing(), world.terrain.frozen()
            land = Land.of(world).frozen()
        kept = (*unbreakable, *self._ore_to_keep(start.cell, goals))
        snapshot.update((cell, world.game.blocks.state("bedrock")) for cell in kept)
        snapshot.update((cell, world.game.blocks.state("air")) for cell in rules.through)
        protected = world.limits.areas_in(world.dimension)
        walls = border_walls(world, start.cell)
        if heed_refusals:
            protected += world.refusals.areas()
            walls += world.refusals.walls()
        if protected or rules.avoid or walls:
            await off_loop(partial(fence_off, snapshot, start.cell, protected, rules.avoid, walls))
        deadline = trio.current_time() + rules.think_seconds
        search = partial(self._search, start, keep_out, deadline)
        if rules.break_crafted:
            route = await search(goals, rules, snapshot, self._dig_table(rules))
            return attrs.evolve(
                route, steps=tuple(attrs.evolve(s, named=True) for s in route.steps)
            )

        async def sparing_search(
            goals: Sequence[Goal], rules: TravelRules, *, walled_in: bool = False
        ) -> Route:
            drawn, digs = snapshot.frozen(), self._dig_table(rules, walled_in=walled_in)
            sparing = Sparing(land, drawn, self._untouchable, walled_in=walled_in)
            for _ in range(_MOST_SEARCHES):
                route = await search(goals, rules, drawn, digs)
                if route.ending is Ending.GOAL and not any(step.changes for step in route.steps):
                    return route
                if await off_loop(partial(sparing.approves, route)):
                    break
            aim = goals[0].point.cell if goals[0].has_place else None
            return await off_loop(partial(sparing.settled, route, aim))

        route = await sparing_search(goals, rules)
        placing = route.goal and any(step.place for step in route.steps)
        if placing and await off_loop(partial(climbs_on_work, land, route)):
            most = min(rules.max_cost, route.ticks + _POLITE_DETOUR)
            detour = await sparing_search(
                goals, attrs.evolve(rules, place=False, dig=False, max_cost=most)
            )
            return detour if detour.goal else route
        may_break_out = rules.max_cost == math.inf and (rules.dig or rules.place)
        if route.ending is Ending.NO_PATH and may_break_out:
            away = await sparing_search([Goal.away_from(start.point, _WIDEST_PRISON)], rules)
            if away.ending is Ending.NO_PATH:
                way_out = await sparing_search(goals, rules, walled_in=True)
                return route if way_out.ending is Ending.NO_PATH else way_out
        return route

    async def _search(
        self,
        start: Step,
        keep_out: Collection[BlockPos],
        deadline: float,
        goals: Sequence[Goal],
        rules: TravelRules,
        snapshot: Terrain,
        dig_table: NDArray[np.float32],
    ) -> Route:
        world, turns = self._world, common(_Turns)
        settings = self._settings(start.cell, goals, rules)
        pairs = [(goal, target) for goal in goals for target in goal.targets(world)]
        goals, targets = zip(*pairs, strict=True)
        run = Run(snapshot, (self._all_traits, dig_table), targets, settings)
        status, expanded = Status.FULL, 0
        efforts = _NETHER_EFFORTS if world.dimension_type == "the_nether" else _EFFORTS
        for effort in efforts:
            run.begin(effort, start.cell, start.floor, keep_out)
            status, threads = Status.PAUSED, turns.first if effort is efforts[0] else turns.later
            while status is Status.PAUSED:
                before = int(run.search["expanded"])
                if SEARCH.loaded:
                    piece = partial(run.advance, await load_kernel(), _SLICE)
                else:
                    piece = partial(run.advance, interpreted.advance, _INTERPRETED_SLICE)
                status = await off_loop(piece, limiter=threads)
                done = int(run.search["expanded"]) - before
                expanded += done
                await charge(done * _SECONDS_PER_NODE)
                if status in (Status.PAUSED, Status.FULL) and trio.current_time() > deadline:
                    return read_route(run, Status.FULL, goals, expanded)
            if status is not Status.FULL:
                break
        route = read_route(run, status, goals, expanded)
        if route.ending is Ending.UNLOADED and snapshot.is_loaded(goals[0].point.cell):
            return attrs.evolve(route, ending=Ending.GAVE_UP)  # only `search_radius` stopped it
        return route

    def would_waste(self, cell: BlockPos) -> bool:
        """Whether it is ore that we can see, and that digging would destroy."""
        world, block = self._world, self._world.terrain.block(cell)
        if not is_ore(block.name) or world.vitals.creative or world.vision.hides(cell):
            return False
        return not best_tool(world, block).harvests

    def _ore_to_keep(self, here: BlockPos, goals: Sequence[Goal]) -> list[BlockPos]:
        """Routes price all ore as rock, so they go round such ore only once it is close."""
        low, terrain = here.offset(-2, -2, -2), self._world.terrain
        secret = secrets_of(terrain.blocks).secret[terrain.region(low, here.offset(2, 3, 2))]
        near = (low.offset(x, y, z) for y, z, x in np.argwhere(secret).tolist())
        aims = {goal.point.cell for goal in goals if goal.has_place}
        return [cell for cell in near if cell not in aims and self.would_waste(cell)]

    def standing(self) -> Step:
        """Our place as a node: of the cells that the body overlaps, one that carries it."""
        pose = self._world.pose
        x, y, z = pose.position
        rows = {math.floor(y + 0.01), math.ceil(y - 0.01)} if pose.on_ground else {math.floor(y)}
        columns = [(cell.x, cell.z) for cell in pose.box._replace(y0=0.0, y1=1.0).cells()]
        options = []
        for cell in (BlockPos(cx, row, cz) for row in sorted(rows) for cx, cz in columns):
            floor = floor_in(self.trait(cell), self.trait(cell.offset(0, -1, 0)), cell.y)
            if floor is not None and -1.0 < floor - y <= layout.STEP_HEIGHT:
                off_centre = math.hypot(cell.x + 0.5 - x, cell.z + 0.5 - z)
                options.append((off_centre + abs(floor - y) * pose.on_ground, cell, floor))
        if options:
            return Step(Move.START, *min(options)[1:])
        here = pose.position.offset(0.0, 0.01, 0.0).cell
        below = here.offset(0, -1, 0)
        if pose.in_water and self.flags(below) & layout.WATER:
            return Step(Move.START, below, below.y)
        return Step(Move.START, here, y if pose.on_ground else here.y)

    def scaffold(self) -> str | None:
        """The item that we would build with."""
        carried = self._world.slots.totals()
        first: tuple[str, ...] = ()
        if self._world.dimension_type == "the_nether":
            is_spare = sum(carried[name] for name in GHAST_PROOF) > _FOR_PICKAXES
            first = GHAST_PROOF if is_spare or carried["netherrack"] < _A_FEW else ("netherrack",)
        return next((name for name in (*first, *SCAFFOLDS) if carried[name]), None)

    def scaffolds(self, rules: TravelRules) -> int:
        """How many blocks a route may place."""
        carried = self._world.slots.totals()
        count = sum(carried[name] for name in SCAFFOLDS) * (rules.place and self._may_build())
        return _ENDLESS if count and self._world.vitals.creative else count

    def may_quarry(self, rules: TravelRules) -> bool:
        world = self._world
        at_leisure = rules.max_cost == math.inf and not (rules.urgent or world.vitals.creative)
        allowed = rules.quarry and rules.dig and rules.place and self._may_build()
        if not (world.dimension_type == "the_nether" and at_leisure and allowed):
            return False
        return best_tool(world, world.game.blocks.named("netherrack")).harvests

    def _may_build(self) -> bool:
        vitals = self._world.vitals
        may = vitals.game_mode in (GameMode.SURVIVAL, GameMode.CREATIVE)
        return may and vitals.reach >= _LEAST_REACH and not self._world.limits.halted

    def _settings(
        self, start: BlockPos, goals: Sequence[Goal], rules: TravelRules
    ) -> dict[str, float]:
        world = self._world
        terrain, vitals = world.terrain, world.vitals
        reach = rules.search_radius // 16 + 1
        is_perilous = world.dimension_type in ("the_nether", "the_end")
        is_fighting = world.dimension_type == "the_nether" and rules.max_cost <= _LONGEST_CHASE

        def in_window(cell: BlockPos) -> bool:
            apart = max(abs(a - b) for a, b in zip(cell.chunk, start.chunk, strict=True))
            return terrain.is_loaded(cell) and apart <= reach

        return {
            "chunk_x": start.chunk[0] - reach,
            "chunk_z": start.chunk[1] - reach,
            "span": 2 * reach + 1,
            "min_y": terrain.min_y,
            "sections": terrain.section_count,
            "unloaded_state": terrain.blocks.unloaded_state,
            "outside_state": terrain.blocks.outside_state,
            "goal_unloaded": all(g.has_place and not in_window(g.point.cell) for g in goals),
            "scaffolds": self.scaffolds(rules) + _QUARRIED * self.may_quarry(rules),
            "parkour": rules.parkour and can_leap(world) and not is_perilous,
            "edge_cost": _ON_AN_EDGE_IN_A_FIGHT if is_fighting else _ON_AN_EDGE * is_perilous,
            "jump": jump_height(world),
            "reach": vitals.reach,
            "sight": max(vitals.reach, vitals.entity_reach),
            "door_ticks": layout.DOOR_TICKS if rules.open_doors else math.inf,
            "pace": layout.SPRINT_TICKS if vitals.may_sprint else layout.WALK_TICKS,
            "max_drop": rules.max_drop,
            "dig_weight": rules.dig_cost,
            "place_cost": rules.place_cost * layout.WALK_TICKS,
            "hazard_cost": _IN_PERIL if rules.desperate else math.inf,
            "breath": math.inf if rules.desperate else max(vitals.air - _SPARE_BREATH, 60),
            "max_cost": min(rules.max_cost, 1e30),
        }

    def _dig_table(self, rules: TravelRules, *, walled_in: bool = False) -> NDArray[np.float32]:
        world = self._world
        stacks = [stack for slot in tool_slots(world) if (stack := world.slots[slot])]
        tools = {(s.traits, s.enchantments.get("efficiency")) for s in stacks if s.traits.is_tool}
        allowed = rules.dig and self._may_build()
        key = (
            frozenset(tools),
            world.vitals.creative,
            allowed,
            rules.break_crafted,
            walled_in,
            rules.longest_dig,
            walls := walls_near(world),
        )
        if key not in self._dig_ticks:
            blocks = world.game.blocks
            kinds = natural_blocks(world.game).union(SCAFFOLDS, walls)
            if walled_in:
                kinds |= {block.name for block in blocks if not block.has_entity}
            table = np.full(blocks.block_ids.max() + 1, np.inf, np.float32)
            if allowed:
                ids = [b.id for b in blocks if rules.break_crafted or b.name in kinds]
                table[ids] = estimate_all(world)[ids] + PAUSE_TICKS
                # A route must neither seek nor shun what we cannot see.
                secrets = secrets_of(blocks)
                hosts = blocks.block_ids[secrets.host[secrets.embedded]]
                table[blocks.block_ids[secrets.embedded]] = table[hosts]
                table[blocks.named(LOOSE_BEDROCK).id] = np.inf
                table[table > rules.longest_dig / TICK] = np.inf
            self._dig_ticks = {**dict(list(self._dig_ticks.items())[-3:]), key: table}
        return self._dig_ticks[key]
