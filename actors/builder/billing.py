"""What a site will take."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np

from actors.builder import fittings
from actors.builder.blueprint import Wanted
from actors.builder.fittings import TOOLS
from actors.builder.frames import frame_at
from actors.builder.liquids import Flood, Pool, StateAt, has_source, liquid_in
from actors.builder.site import Bill, BuildSite
from actors.game import Block, BlockPos, Blocks
from actors.gate import Land, Owner
from actors.gate.materials import Material, materials_of
from actors.hands.speed import uses_left
from actors.movement.hazards import SCAFFOLDS
from actors.world import Terrain, World

MOST_AT_ONCE = 1 << 17
"""The cells that we look at one by one."""
_MOST_EXAMPLES = 4096


def bill_for(
    site: BuildSite,
    terrain: Terrain,
    land: Land,
    carried: Counter[str] | None,
    ours: set[BlockPos],
    known_trunks: frozenset[BlockPos],
    stored: Counter[str] | None = None,
) -> Bill:
    """`carried` is None where items are free. `ours` are scaffolds.

    A block that is `stored` ready-made, such as a stripped log, is not made from another.
    """
    if len(site.blueprint.cells) > MOST_AT_ONCE:
        return _rough_bill(site, terrain, carried)
    used, to_clear, skipped = Counter[str](), 0, dict[BlockPos, str]()
    ready = None if carried is None else carried + Counter(stored)
    trunks = {cell for cell in known_trunks if not terrain.is_loaded(cell)}
    for cell, wanted in site:
        state = terrain.state(*cell)
        if site.is_done(cell, wanted, state):
            continue
        is_log = materials_of(site.world.game)[state] == Material.LOG
        if is_log and (cell in known_trunks or land.whose(cell).owner is Owner.WILD):
            trunks.add(cell)
        free = cell in ours or cell in trunks
        if why := site.objection(land, cell, wanted, state, free=free):
            skipped[cell] = why
            continue
        to_clear += site.is_in_the_way(wanted, state)
        used.update(items := items_for(site, cell, wanted, state, ready))
        if ready is not None:
            ready.subtract(items)
    at, stock = terrain.state_at, carried or Counter[str]()
    floods = site.floods(terrain, skipped)
    for flood in floods:
        for cell in flood.cells:
            if flood.leak and (each := site.wanted(cell)) and each.block.air:
                liquid = liquid_in(terrain.blocks, at(flood.leak))
                skipped[cell] = f"{liquid} would flow back in from {flood.leak}"
    floods = [flood for flood in floods if flood.leak is None]
    to_clear += sum(terrain.block(cell).liquid for flood in floods for cell in flood.cells)
    pools, left_dry = pourable(site, terrain, land, skipped)
    used += _buckets_for(pools, at, stock)
    needed = _to_carry(site.world, used, _plugs_for(terrain.blocks, floods, at), stock)
    missing = Counter[str]() if carried is None else needed - carried
    spent = Counter({name: n for name, n in used.items() if name not in TOOLS})
    return Bill(site.size, needed, missing, to_clear, skipped, frozenset(trunks), spent, left_dry)


def _rough_bill(site: BuildSite, terrain: Terrain, carried: Counter[str] | None) -> Bill:
    """By kinds of block, so with no liquids, and whoever the blocks in the way belong to."""
    cells, pairs = site.blueprint.cells, Counter[int]()
    for y, layer in enumerate(cells.indices, site.low.y):
        states = terrain.region(site.low._replace(y=y), site.high._replace(y=y))[0]
        keys, counts = np.unique(layer.astype(np.uint32) << 16 | states, return_counts=True)
        pairs.update(dict(zip(keys.tolist(), counts.tolist(), strict=True)))
    used, to_clear, unplaceable = Counter[str](), 0, set[Block]()
    for key, count in pairs.items():
        wanted, state = cells.kinds[key >> 16], key & 0xFFFF
        if wanted is None or (site.is_right(wanted, state) and not wanted.frame):
            continue
        if not site.can_place(wanted):
            unplaceable.add(wanted.block)
            continue
        to_clear += count * site.is_in_the_way(wanted, state)
        for item in items_for(site, site.low, wanted, state, carried):
            used[item] += count
    examples = islice(site.where(lambda wanted: wanted.block in unplaceable), _MOST_EXAMPLES)
    skipped = {cell: f"no item places {wanted.block.name}" for cell, wanted in examples}
    needed = _to_carry(site.world, used, 0, carried or Counter[str]())
    missing = Counter[str]() if carried is None else needed - carried
    return Bill(site.size, needed, missing, to_clear, skipped)


def items_for(
    site: BuildSite, cell: BlockPos, wanted: Wanted, state: int, carried: Counter[str] | None
) -> list[str]:
    """One for each act, liquids aside."""
    if frame := wanted.frame:
        is_hung = frame_at(site.world, cell, frame) is not None
        return list(filter(None, (None if is_hung else frame.item, frame.holds)))
    if wanted.block.air or wanted.block.liquid or wanted.is_second_half:
        return []
    first = None
    if (uses := site.uses(wanted, state)) is None:
        placed = site.to_place(wanted, carried)
        first = placed.block.item
        uses = fittings.uses_after_placing(site.world.game.blocks, placed, wanted)
    return list(filter(None, (first, *(use.item for use in uses or ()))))


def pourable(
    site: BuildSite, terrain: Terrain, land: Land, skipped: dict[BlockPos, str]
) -> tuple[list[Pool], dict[BlockPos, str]]:
    """And the blocks to be left dry. The liquid of the other pools is added to `skipped`."""
    kept, pools, left_dry = set(skipped), [], {}

    def once_built(cell: BlockPos) -> int:
        wanted = None if cell in kept else site.wanted(cell)
        return terrain.state(*cell) if wanted is None else wanted.state(terrain.blocks)

    for pool in site.pools():
        dry = set(pool.unfilled(terrain.state_at))
        why = dry and site.objection_to_pouring(land, pool, terrain.state_at, once_built)
        if not why:
            pools.append(pool)
            continue
        for cell, wanted in pool.cells.items():
            if wanted.block.liquid and not site.is_right(wanted, terrain.state(*cell)):
                skipped.setdefault(cell, why)
            elif cell in dry:
                left_dry[cell] = why
    return pools, left_dry


def _buckets_for(pools: Iterable[Pool], at: StateAt, carried: Counter[str]) -> Counter[str]:
    """Once an open pool fills itself, the rest of the water is scooped from it."""
    needed, in_the_open, to_a_spring = Counter[str](), 0, list[int]()
    for pool in pools:
        count, has_spring = pool.buckets(at)
        if pool.liquid == "lava" or pool.is_covered:
            needed[pool.bucket] += count
        else:
            in_the_open += len(pool.unfilled(at))
            to_a_spring += [count] * has_spring
    needed["water_bucket"] += min([in_the_open, *to_a_spring])
    if in_the_open and not needed["water_bucket"]:
        needed["bucket" if carried["bucket"] else "water_bucket"] = 1
    return +needed


def _plugs_for(blocks: Blocks, floods: Iterable[Flood], at: StateAt) -> int:
    """How many blocks it takes to fill a layer at a time. Lava burns them as they are dug."""
    most = lost = 0
    for flood in floods:
        sources = [cell for cell in flood.cells if has_source(blocks, at(cell))]
        most = max([most, *Counter(cell.y for cell in sources).values()])
        lost += sum(bool(blocks.is_lava[at(cell.offset(0, -1, 0))]) for cell in sources)
    return most + lost


def _to_carry(world: World, used: Counter[str], plugs: int, carried: Counter[str]) -> Counter[str]:
    """With items in place of the `TOOLS` that are `used` so many times, and of the plugs."""
    needed = Counter({name: count for name, count in used.items() if name not in TOOLS})
    for tool in filter(used.__getitem__, TOOLS):
        needed += _tools(world, tool, used[tool], carried)
    for name in SCAFFOLDS:
        taken = min(plugs, max(carried[name] - needed[name], 0))
        needed[name], plugs = needed[name] + taken, plugs - taken
    return needed + Counter(dirt=plugs)


def _tools(world: World, tool: str, uses: int, carried: Counter[str]) -> Counter[str]:
    """One of those that we have if they will last, and else the cheapest that will."""
    items, short = world.game.items, uses - uses_left(world, tool)
    ours = sorted(name for name in carried if f"_{name}".endswith(f"_{tool}"))
    if short <= 0 and ours:
        return Counter(ours[:1])
    kinds = [items.named(n) for n in (tool, f"wooden_{tool}", f"stone_{tool}") if n in items]
    item = next((each for each in kinds if each.max_damage >= short), kinds[-1])
    return Counter({item.name: carried[item.name] + max(math.ceil(short / item.max_damage), 1)})
