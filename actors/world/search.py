"""Finding and counting blocks, and finding entities."""

from collections.abc import Collection

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, UnknownName
from actors.game.names import near_matches
from actors.runtime import BodyError
from actors.world.entities import Entity
from actors.world.mirror import World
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
) -> Found:
    """Blocks within a box around `centre`; `exposed_only` wants a face on air or water."""
    blocks = terrain.blocks
    low = centre.offset(-radius - 1, -height - 1, -radius - 1)
    padded = terrain.region(low, centre.offset(radius + 1, height + 1, radius + 1))
    states = padded[1:-1, 1:-1, 1:-1]
    wanted = np.zeros(states.shape, np.bool_)
    for name in names:
        span = blocks.named(name).states
        wanted |= states - np.uint16(span.start) < len(span)
    cells = np.column_stack(np.unravel_index(np.flatnonzero(wanted), states.shape)) + 1
    if exposed_only:
        cells = cells[_beside(padded, cells, blocks.is_air | blocks.is_water)]
    distances = ((cells - (height + 1, radius + 1, radius + 1)) ** 2).sum(axis=1)
    nearest = cells[np.argsort(distances, kind="stable")[:limit]]
    return Found(
        [low.offset(x, y, z) for y, z, x in nearest.tolist()],
        len(cells),
        int(np.count_nonzero(states == blocks.unloaded_state)),
        int(np.count_nonzero(states == blocks.outside_state)),
    )


def _beside(
    states: NDArray[np.uint16], cells: NDArray[np.intp], kinds: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    beside = np.zeros(len(cells), np.bool_)
    for step in (*np.eye(3, dtype=np.intp), *-np.eye(3, dtype=np.intp)):
        beside |= kinds[states[tuple((cells + step).T)]]
    return beside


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
                    reason="no-target",
                    hint="ask for their coordinates with mc_say, then mc_move there",
                )
            return player
    try:
        kind = world.game.entities.named(who)
    except UnknownName as error:
        others = {name.lower(): name for name in entities.players.values() if name != world.name}
        near = tuple(others[name] for name in near_matches(who, others)) + error.near
        raise UnknownName("player or entity", who, near) from None
    candidates = [entity for entity in entities if entity.type == kind and not entity.dead]
    if not candidates:
        raise BodyError(
            f"there is no {kind.name} in sight", reason="no-target", hint="mc_move and look again"
        )
    return min(candidates, key=lambda entity: entity.position.distance(here))
