"""One look around."""

from collections import Counter

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Face, GameData, per_game
from actors.game.secrets import secrets_of
from actors.render.maps import Role, beside, kinds_of
from actors.survey.cells import cell_above_floor
from actors.survey.sightings import Spot, sightings, spot
from actors.world import World
from actors.world.light import Light, light_at

LARGEST_RADIUS = 32
_SAFE_DROP = 3
_SIDES = (Face.NORTH, Face.EAST, Face.SOUTH, Face.WEST)
_USEFUL_TAGS = ("logs", "crops", "beds")
_USEFUL = frozenset(
    {
        *("water", "sand", "gravel", "clay", "obsidian", "sugar_cane", "melon", "pumpkin"),
        *("crafting_table", "furnace", "blast_furnace", "smoker", "anvil"),
        *("enchanting_table", "brewing_stand", "hay_block", "bee_nest"),
    }
)


@attrs.frozen
class Opening:
    """A straight walk, by single steps up and safe drops."""

    length: int
    ending: str | None
    """The block that stops it, "drop", or None if it goes on."""


@attrs.frozen
class Surroundings:
    feet: BlockPos
    dimension: str
    biome: str | None
    time_of_day: int
    night: bool
    weather: str
    light: Light
    floor: str
    """What is under the feet."""
    roof: Spot | None
    """The first solid block overhead."""
    openings: dict[str, Opening]
    """To the north, east, south and west."""
    hazards: list[Spot]
    resources: list[Spot]
    company: dict[Role | None, list[Spot]]
    """With None for dropped items. Each list has the nearest of every kind, nearest first."""
    unloaded: int
    """How many of the cells looked at."""


def surroundings(world: World, radius: int) -> Surroundings:
    blocks, kinds = world.game.blocks, kinds_of(world.game)
    feet = cell_above_floor(world.pose.position)
    low = feet.offset(-radius, -radius, -radius)
    terrain = world.vision.over(low, feet.offset(radius, radius, radius))
    padded = terrain.region(low.offset(-1, -1, -1), feet.offset(radius + 1, radius + 1, radius + 1))
    padded_ids = padded.astype(np.intp)
    states = padded_ids[1:-1, 1:-1, 1:-1].copy()
    at_hand = _useful(world.game).take(states) & beside(kinds.open.take(padded_ids))
    resources = at_hand | secrets_of(blocks).secret.take(states)
    return Surroundings(
        feet=world.pose.position.cell,
        dimension=world.dimension,
        biome=terrain.biome_at(feet),
        time_of_day=world.sky.time_of_day,
        night=world.sky.night,
        weather=world.sky.weather,
        light=light_at(world.game, terrain, feet),
        floor=terrain.block(feet.offset(0, -1, 0)).name,
        roof=_roof(world, feet),
        openings={side.name.lower(): _opening(world, feet, side, radius) for side in _SIDES},
        hazards=_nearest_of_each(world, states, kinds.harmful.take(states), low),
        resources=_nearest_of_each(world, states, resources, low),
        company=_company(world, radius),
        unloaded=int(np.count_nonzero(states == blocks.unloaded_state)),
    )


@per_game
def _useful(game: GameData) -> NDArray[np.bool_]:
    return game.blocks.flags(_USEFUL.union(*(game.block_tags[tag] for tag in _USEFUL_TAGS)))


def _roof(world: World, feet: BlockPos) -> Spot | None:
    terrain = world.vision.column(feet)
    above = terrain.region(feet.offset(0, 1, 0), feet.offset(0, terrain.height, 0)).ravel()
    if not (solid := np.flatnonzero(kinds_of(world.game).solid[above])).size:
        return None
    cell = feet.offset(0, 1 + solid.item(0), 0)
    return spot(terrain.block(cell).name, cell.centre, feet.centre)


def _opening(world: World, feet: BlockPos, side: Face, radius: int) -> Opening:
    terrain, kinds = world.terrain, kinds_of(world.game)

    def stops(cell: BlockPos) -> bool:
        return bool(kinds.stops[terrain.state(*cell)])

    for length in range(radius):
        ahead = feet.beside(side)
        if stops(head := ahead.offset(0, 1, 0)):
            return Opening(length, world.vision.block(head).name)
        for state in (terrain.state(*ahead), terrain.state(*head)):
            if door := _closed_door(world, state):
                return Opening(length, f"closed {door}")
        below = (ahead.offset(0, -down, 0) for down in range(_SAFE_DROP + 2))
        if (floor := next(filter(stops, below), None)) is None:
            return Opening(length, "drop")
        state = terrain.state(*floor)
        too_high = floor == ahead and (
            kinds.tall[state] or stops(head.offset(0, 1, 0)) or stops(feet.offset(0, 2, 0))
        )
        if (
            too_high
            or kinds.water[state]
            or kinds.harmful[state]
            or state >= terrain.blocks.state_count
        ):
            return Opening(length, world.vision.block(floor).name)
        feet = floor.offset(0, 1, 0)
    return Opening(radius, None)


def _closed_door(world: World, state: int) -> str | None:
    """It leaves the middle of its cell free, so it does not count as solid."""
    blocks = world.game.blocks
    name = blocks.of_state(state).name
    return name if name.endswith("_door") and blocks.properties(state)["open"] == "false" else None


def _nearest_of_each(
    world: World, states: NDArray[np.intp], wanted: NDArray[np.bool_], low: BlockPos
) -> list[Spot]:
    blocks, middle, flat = world.game.blocks, len(states) // 2, np.flatnonzero(wanted)
    cells = np.column_stack(np.unravel_index(flat, states.shape))
    order = np.argsort(((cells - middle) ** 2).sum(axis=1), kind="stable")
    ids = blocks.block_ids[states.take(flat[order])]
    origin, spots = low.offset(middle, middle, middle).centre, []
    for id_, first, count in zip(
        *np.unique(ids, return_index=True, return_counts=True), strict=True
    ):
        y, z, x = cells[order[first]].tolist()
        spots.append(spot(blocks.of_id(id_).name, low.offset(x, y, z).centre, origin, int(count)))
    return sorted(spots, key=lambda each: each.distance)


def _company(world: World, radius: int) -> dict[Role | None, list[Spot]]:
    """Players count at any distance, and mobs at twice the radius."""
    nearest: dict[tuple[Role | None, str], Spot] = {}
    counts: Counter[tuple[Role | None, str]] = Counter()
    for each in sightings(world, float("inf")):
        if each.role is Role.PLAYER or (
            each.spot.distance <= 2 * radius and (each.role or each.stack)
        ):
            name = each.stack.name if each.stack else each.spot.name
            nearest.setdefault((each.role, name), each.spot)
            counts[each.role, name] += each.stack.count if each.stack else 1
    company: dict[Role | None, list[Spot]] = {}
    for (role, name), first in nearest.items():
        company.setdefault(role, []).append(
            attrs.evolve(first, name=name, count=counts[role, name])
        )
    return company
