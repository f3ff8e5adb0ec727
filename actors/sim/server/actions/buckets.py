"""Filling and emptying buckets and bottles. The server finds the block from the player's look."""

from actors.game import BlockPos, Box, Face, Stack, Vec3
from actors.sim.server.actions import holding, protection
from actors.sim.server.blocks import loot, neighbours
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import fluid_height, fluid_level
from actors.sim.server.blocks.rays import cells_along, enters, look_vector
from actors.sim.server.entities import items
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player


def use(player: Player, slot: int, stack: Stack) -> None:
    hit = looked_at(player, at_sources=stack.name == "bucket") if player.may_build else None
    if hit is None or not protection.may_interact(player, hit[0]):
        return
    if stack.name == "bucket":
        left = _fill(player, hit[0])
    else:
        left = _empty(player, *hit[:2], stack.name.removesuffix("_bucket"))
    if left is None:
        player.window.send_all()
    elif not player.creative:
        holding.use_up(player, slot, stack, left)
    elif stack.name == "bucket" and not player.count(left):
        player.give(left)


def fill_bottle(player: Player, slot: int, stack: Stack) -> None:
    """The water stays, as in Pumpkin's glass_bottle.rs."""
    hit, world = looked_at(player, at_sources=True), player.level.world
    if (
        hit
        and world.traits[world.get(hit[0])] & t.WATER
        and protection.may_interact(player, hit[0])
    ):
        water = Stack(player.server.game.items.named("potion"), potion="water")
        if not player.creative:
            player.slots[slot] = fewer(stack, 1)
        if player.slots[slot] is None:
            player.slots[slot] = water
        else:
            items.stow(player, water)


def _fill(player: Player, cell: BlockPos) -> str | None:
    faults, world = player.server.faults, player.level.world
    name, state = world.name(cell), world.get(cell)
    if faults.refuse_digs and faults.refuse_digs(cell):
        player.resend_block(cell)
        return None
    if name in ("water", "lava", "powder_snow"):
        _change(player, cell, world.air)
        return f"{name}_bucket"
    if world.blocks.properties(state).get("waterlogged") == "true":
        _change(player, cell, world.blocks.with_properties(state, waterlogged="false"))
        return "water_bucket"
    return None


def _empty(player: Player, clicked: BlockPos, face: Face, fluid: str) -> str | None:
    level, world = player.level, player.level.world
    for cell in (clicked, clicked.beside(face)):
        state = world.get(cell)
        soaks = fluid == "water" and world.blocks.properties(state).get("waterlogged") == "false"
        free = world.blocks.of_state(state).liquid or level.fluids.is_washed_away(cell)
        if not (soaks or (free and cell != clicked)):
            continue
        if level.server.faults.refuse_places and level.server.faults.refuse_places(cell):
            player.resend_block(cell)
            return None
        if fluid == "water" and level.rules.ultrawarm:
            return "bucket"
        if soaks:
            _change(player, cell, world.blocks.with_properties(state, waterlogged="true"))
        else:
            items.pop_from(level, cell, loot.drops(level, cell, None))
            _change(player, cell, world.blocks.state(fluid))
        return "bucket"
    return None


def _change(player: Player, cell: BlockPos, state: int) -> None:
    player.change_block(cell, state)
    neighbours.changed(player.level, cell)


def looked_at(player: Player, at_sources: bool) -> tuple[BlockPos, Face, Vec3] | None:
    world, eyes, reach = player.level.world, player.eyes, player.reach
    look = look_vector(player.yaw, player.pitch, reach)
    end = eyes.offset(*look)
    for cell, _ in cells_along(eyes, end):
        state = world.get(cell)
        parts = list(world.blocks.outline(state))
        wet = world.traits[state] & (t.WATER | t.LAVA)
        if at_sources and wet and not fluid_level(world, state):
            parts.append(Box(0.0, 0.0, 0.0, 1.0, fluid_height(world, cell), 1.0))
        boxes = (part.moved(*cell) for part in parts)
        hits = [(share, box) for box in boxes if (share := enters(box, eyes, end)) is not None]
        if hits:
            share, box = min(hits)
            point = eyes.offset(*(along * share for along in look))
            return BlockPos(*cell), _face_at(box, point), point
    return None


def _face_at(box: Box, point: Vec3) -> Face:
    faces = Face.WEST, Face.DOWN, Face.NORTH, Face.EAST, Face.UP, Face.SOUTH  # as a box's sides
    return faces[min(range(6), key=lambda side: abs(box[side] - point[side % 3]))]
