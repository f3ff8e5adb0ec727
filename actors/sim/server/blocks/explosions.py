"""A blast: the blocks that it breaks, and what it does to those near it."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from actors.game import ZERO, Block, BlockPos, Box, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks import loot, neighbours
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.fire import ignite
from actors.sim.server.blocks.rays import is_clear
from actors.sim.server.blocks.world import Cell, World
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.living import Living, living_within

if TYPE_CHECKING:
    from actors.sim.server.level import Level

HEARD_WITHIN = 64
RAY_STEP, RAY_FADES = 0.3, 0.225
FLUID_RESISTANCE = 100.0
ITEM_HEALTH, FIRE_ONE_IN = 5, 3
_RAYS_ACROSS = 16
_ABOVE_THE_FLOOR = 1e-6


def explode_at(
    level: Level, centre: Vec3, power: float, source: Living | None = None, *, fire: bool = False
) -> None:
    """The `source` is blamed for it, and is hurt too unless it is what explodes."""
    radius, reached = 2 * power, _cells_reached(level, centre, power)
    broken = [cell for cell in reached if not level.world.blocks.is_air[level.world.get(cell)]]
    region = Box(*centre, *centre).grown(radius + 1, radius + 1, radius + 1)
    for item in level.entities.touching(region):
        loose = isinstance(item, items.ItemEntity)
        if loose and _damage(_impact(item, centre, radius), radius) >= ITEM_HEALTH:
            level.entities.remove(item)
    pushes = {
        body.id: _blast(body, centre, radius, source)
        for body in living_within(level, region)
        if not (body is source and body.position == centre)
        and body.position.distance(centre) <= radius
    }
    for player in level.players:
        if player.position.distance(centre) < HEARD_WITHIN:
            push = ZERO if player.flying else pushes.get(player.id, ZERO)
            player.motion.pace.knock(math.hypot(push.x, push.z))
            player.send(m.Explosion(centre, push, tuple(broken)))
    drops = {c: loot.drops(level, c, None) for c in broken if level.random.random() < 1 / power}
    for cell in broken:
        level.world.set(cell, level.world.air)
    for cell in broken:
        items.pop_from(level, cell, drops.get(cell, ()))
        neighbours.changed(level, cell)
    for cell in reached if fire else ():
        on_ground = level.world.traits[level.world.get(cell.offset(0, -1, 0))] & t.OPAQUE
        if on_ground and not level.random.randrange(FIRE_ONE_IN):
            ignite(level, cell)


def resistance(block: Block) -> float:
    """The bundle has no figure for it, so it is told from the hardness and the family."""
    hardness, name = block.hardness, block.name
    if name == "nether_portal":
        return 0.0
    if hardness < 0 or hardness >= 10 or name.endswith(("anvil", "enchanting_table")):
        return math.inf
    if name.endswith("_ore"):
        return 3.0
    if block.needs_tool and hardness == 1.25:  # terracotta and basalt
        return 4.2
    if block.needs_tool and hardness >= 1.5 and not (block.has_entity or "dripstone" in name):
        return 6.0
    wooden = name.endswith(("_planks", "_stairs", "_slab", "_fence", "_fence_gate"))
    return 3.0 if wooden and hardness == 2 else hardness


def _cells_reached(level: Level, centre: Vec3, power: float) -> list[BlockPos]:
    world, reached = level.world, dict[Cell, None]()

    @functools.cache
    def loss(cell: Cell) -> float:
        if world.blocks.is_air[state := world.get(cell)]:
            return 0.0
        wet = world.traits[state] & (t.WATER | t.LAVA)
        holds = FLUID_RESISTANCE if wet else resistance(world.blocks.of_state(state))
        return (holds + 0.3) * RAY_STEP

    for east, up, south in _rays():
        (x, y, z), strength = centre, power * level.random.uniform(0.7, 1.3)
        while strength > 0:
            strength -= loss(cell := (math.floor(x), math.floor(y), math.floor(z)))
            if strength > 0:
                reached[cell] = None
            x, y, z, strength = x + east, y + up, z + south, strength - RAY_FADES
    return [BlockPos(*cell) for cell in reached]


def _rays() -> Iterator[Vec3]:
    """One step towards each point on the surface of a cube."""
    last = _RAYS_ACROSS - 1
    for point in itertools.product(range(_RAYS_ACROSS), repeat=3):
        if 0 in point or last in point:
            way = [along / last * 2 - 1 for along in point]
            yield Vec3(*(along / math.hypot(*way) * RAY_STEP for along in way))


def _blast(body: Living, centre: Vec3, radius: float, source: Living | None) -> Vec3:
    eyes, impact = body.eyes, _impact(body, centre, radius)
    kind = "player_explosion" if source else "explosion"
    body.hurt(_damage(impact, radius), kind, source, origin=centre)
    scale = impact / (eyes.distance(centre) or 1.0)
    push = Vec3(*((to - start) * scale for start, to in zip(centre, eyes, strict=True)))
    body.velocity = body.velocity.offset(*push)
    return push


def _damage(impact: float, radius: float) -> float:
    return (impact**2 + impact) / 2 * 7 * radius + 1


def _impact(entity: Entity, centre: Vec3, radius: float) -> float:
    nearness = 1 - entity.position.distance(centre) / radius
    return nearness * _exposure(entity.level.world, entity.box, centre) if nearness > 0 else 0.0


def _exposure(world: World, box: Box, centre: Vec3) -> float:
    """The share of a grid of points in the box from which the centre can be seen."""
    axes = []
    for axis in range(3):
        size = box[axis + 3] - box[axis]
        steps = 2 * size + 1
        shift = _ABOVE_THE_FLOOR if axis == 1 else (1 - math.floor(steps) / steps) / 2
        axes.append([box[axis] + shift + size * n / steps for n in range(math.floor(steps) + 1)])
    centre = centre.offset(0.0, _ABOVE_THE_FLOOR, 0.0)
    seen = [is_clear(world, Vec3(*point), centre) for point in itertools.product(*axes)]
    return sum(seen) / len(seen)
