"""Finding and counting blocks, and finding entities."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable

import attrs
import numpy as np

from actors.game import BlockPos, Blocks, UnknownName
from actors.game.names import near_matches
from actors.game.secrets import is_secret
from actors.runtime import BodyError, Reason
from actors.world.entities import Entity
from actors.world.limits import Area
from actors.world.mirror import World
from actors.world.sifting import Sieve
from actors.world.terrain import Terrain


@attrs.frozen
class Census:
    counts: dict[str, int]
    """Commonest first, without air. Modded blocks count as "unknown"."""
    unloaded: int
    out_of_world: int


@attrs.frozen
class Found:
    positions: list[BlockPos]
    """Nearest first."""
    total: int
    unloaded: int
    out_of_world: int
    withholds: bool = False
    """It is ore, loot or a spawner, of which only those that we have seen were looked for."""


def census(terrain: Terrain, centre: BlockPos, radius: int, height: int) -> Census:
    blocks = terrain.blocks
    states = terrain.region(
        centre.offset(-radius, -height, -radius), centre.offset(radius, height, radius)
    )
    per_block = np.bincount(blocks.block_ids[states].ravel())
    counts = {
        block.name: int(per_block[block.id])
        for number in np.argsort(-per_block, kind="stable")[: np.count_nonzero(per_block)]
        if not (block := blocks.of_id(int(number))).air
    }
    unloaded, outside = counts.pop("unloaded", 0), counts.pop("out_of_world", 0)
    return Census(counts, unloaded, outside)


def find_blocks(
    terrain: Terrain,
    names: Collection[str],
    centre: BlockPos,
    *,
    radius: int,
    height: int,
    limit: int,
    exposed_only: bool = False,
    among: Iterable[BlockPos] | None = None,
) -> Found:
    """Blocks within a box around `centre`; `exposed_only` wants a face on air or water.

    With `among`, from `Veil.among`, ore, loot and spawners count there and nowhere else.
    """
    blocks = terrain.blocks
    sought = names if among is None else [name for name in names if not is_secret(name)]
    cells, total = list[BlockPos](), 0
    if sought:
        states = [state for name in sought for state in blocks.named(name).states]
        sieve = Sieve(terrain, states, centre, radius, height)
        if exposed_only and sieve.total:
            sieve.keep_beside(_open_states(blocks))
        cells, total = sieve.nearest(limit), sieve.total
    if among is not None:
        box = Area(centre.offset(-radius, -height, -radius), centre.offset(radius, height, radius))
        seen = [cell for cell in among if cell in box and terrain.block(cell).name in names]
        cells = sorted(cells + seen, key=lambda at: (math.dist(at, centre), at.y, at.z, at.x))
        total += len(seen)
    return Found(cells[:limit], total, *_unseen(terrain, centre, radius, height), among is not None)


@functools.cache
def _open_states(blocks: Blocks) -> frozenset[int]:
    return frozenset(np.flatnonzero(blocks.is_air | blocks.is_water).tolist())


def _unseen(terrain: Terrain, centre: BlockPos, radius: int, height: int) -> tuple[int, int]:
    """How many cells of the box are unloaded, and how many are out of the world."""

    def widths(middle: int) -> Counter[int]:
        return Counter(at >> 4 for at in range(middle - radius, middle + radius + 1))

    top = min(centre.y + height + 1, terrain.min_y + terrain.height)
    layers = max(top - max(centre.y - height, terrain.min_y), 0)
    chunks = itertools.product(widths(centre.x).items(), widths(centre.z).items())
    area = sum(dx * dz for (x, dx), (z, dz) in chunks if terrain.column((x, z)) is None)
    return area * layers, (2 * radius + 1) ** 2 * (2 * height + 1 - layers)


def find_entity(world: World, who: str) -> Entity:
    """The player with this name (any case), or the nearest entity of this kind.

    Raises `BodyError` if there is none in sight.
    """
    entities, here = world.entities, world.pose.position
    for uuid, name in entities.players.items():
        if name.lower() == who.strip().lower() and name != world.name:
            player = next((entity for entity in entities if entity.uuid == uuid), None)
            if player is None:
                raise BodyError(
                    f"{name} is online but too far away to see",
                    reason=Reason.NO_TARGET,
                    hint="ask for their coordinates in chat, then move there",
                )
            return player
    try:
        kind = world.game.entities.named(who)
    except UnknownName as error:
        others = {name.lower(): name for name in entities.players.values() if name != world.name}
        near = tuple(others[name] for name in near_matches(who, others)) + error.near
        raise UnknownName("player or entity", who, near) from None
    candidates = [e for e in entities if e.type == kind and not e.dead and world.vision.shows(e)]
    if kind.name == "player":
        candidates = list(filter(entities.is_player, candidates))
    candidates = [entity for entity in candidates if not entity.is_decoration]
    if not candidates:
        raise BodyError(
            f"there is no {kind.name} in sight",
            reason=Reason.NO_TARGET,
            hint="move and look again",
        )
    return min(candidates, key=lambda entity: entity.position.distance(here))
