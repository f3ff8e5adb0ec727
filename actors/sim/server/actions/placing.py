"""Putting the block in a player's hand into the world."""

from actors.game import Block, BlockPos, Face, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.actions import writing
from actors.sim.server.blocks import chests, growth, neighbours, orienting, rails, shaping, support
from actors.sim.server.blocks.collision import TOUCH, shrunk
from actors.sim.server.blocks.compass import SIDES
from actors.sim.server.blocks.orienting import Aim
from actors.sim.server.blocks.world import World
from actors.sim.server.config import Behaviour
from actors.sim.server.level import Level
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player
from actors.sim.server.records import Rule


class _Refused(Exception):
    """Says why the block cannot go there."""


def place(player: Player, message: m.UseItemOn, slot: int, stack: Stack, block: Block) -> None:
    server = player.server
    aim = _aim(player, message, block)
    try:
        states = _plan(player, block, aim)
    except _Refused as refusal:
        detail = f"{block.name} at {aim.cell}: {refusal}"
        player.violate(Rule.PLACE, detail, m.Move, m.SelectHotbar, m.Click, m.PlayerAction)
        return
    if server.faults.refuse_places and any(map(server.faults.refuse_places, states)):
        for cell in () if player.follows(Behaviour.SILENT_CANCELS) else states:
            player.resend_block(cell)
        player.window.send_all()
        return
    for cell, state in states.items():
        player.change_block(cell, state)
    for cell in states:
        neighbours.changed(player.level, cell)
    if chests.is_chest(block.name):
        chests.join(player.level.world, aim.cell, message.face, player.sneaking)
    if block.name.endswith("rail"):
        rails.join(player.level.world, aim.cell)
    if block.name.endswith("_sign"):  # SignItem
        writing.open_editor(player, aim.cell, front=True)
    if block.name.endswith("shulker_box"):
        player.level.containers.unpack(aim.cell, stack)
    if not player.creative:
        emptied = Stack(server.game.items.named("bucket")) if "bucket" in stack.name else None
        player.slots[slot] = emptied or fewer(stack, 1)


def _aim(player: Player, message: m.UseItemOn, block: Block) -> Aim:
    face, look = message.face, (player.yaw, player.pitch, player.head_yaw)
    inside = Aim(message.position, face, message.cursor, True, *look, player.sneaking)
    if _gives_way(player.level.world, inside.cell, block, inside):
        return inside
    hit = Vec3(*(at - along for at, along in zip(message.cursor, face.normal, strict=True)))
    return Aim(message.position.beside(face), face, hit, False, *look, player.sneaking)


def _gives_way(world: World, cell: BlockPos, block: Block, aim: Aim) -> bool:
    state = world.get(cell)
    there, properties = world.blocks.of_state(state), world.blocks.properties(state)
    if there.name == "snow":
        if there is block and properties["layers"] != "8":
            return aim.face is Face.UP or not aim.replaces_clicked
        return properties["layers"] == "1"
    if there is not block:
        return there.replaceable
    if key := next((each for each in orienting.UP_TO_FOUR if each in properties), None):
        return properties[key] != "4" and not aim.sneaking
    if not there.name.endswith("_slab") or properties["type"] == "double":
        return False
    # A click on a slab's flat side adds the missing half; `aim.half` is the half of the next cell.
    flat = aim.face not in SIDES
    return not aim.replaces_clicked or (aim.half == properties["type"]) == flat


def _plan(player: Player, block: Block, aim: Aim) -> dict[BlockPos, int]:
    world = player.level.world
    if not player.may_build:
        raise _Refused(f"not in {player.mode.name.lower()} mode")
    _require_room(world, aim.cell, block, aim)
    options = orienting.candidates(world, block, aim)
    state = next((each for each in options if support.is_supported(world, aim.cell, each)), None)
    if state is None or not growth.can_take_root(player.level, aim.cell, block.name):
        raise _Refused("nothing would hold it")
    if block.name == "bamboo" and not world.name(aim.cell.beside(Face.DOWN)).startswith("bamboo"):
        state = world.blocks.state("bamboo_sapling")
    state = shaping.joined(world, aim.cell, state)
    states = {aim.cell: state}
    if (side := support.other_half(world.game, state)) is not None:
        _require_room(world, aim.cell.beside(side), block, aim)
        second = {"half": "upper"} if side is Face.UP else {"part": "head"}
        states[aim.cell.beside(side)] = world.blocks.with_properties(state, **second)
    _require_nobody(player.level, aim.cell, state)
    return states


def _require_room(world: World, cell: BlockPos, block: Block, aim: Aim) -> None:
    if not _gives_way(world, cell, block, aim):
        raise _Refused(f"{world.name(cell)} is at {cell}")


def _require_nobody(level: Level, cell: BlockPos, state: int) -> None:
    blocks = level.game.blocks
    if blocks.of_state(state).name == "scaffolding":
        return  # It is solid only to those above it.
    x, z = blocks.offset(state, cell.x, cell.z)
    for part in blocks.collision(state):
        box = shrunk(part.moved(cell.x + x, cell.y, cell.z + z), TOUCH)
        for player in level.players:
            if player.alive and not player.spectator and player.box.intersects(box):
                raise _Refused(f"{player.name} is in the way")
        for entity in level.entities.touching(box):
            # Paper's patch to Level asks for `blocksBuilding`, which no cloud or fireball sets.
            if entity.type.name not in ("item", "arrow", "area_effect_cloud", "dragon_fireball"):
                raise _Refused(f"a {entity.type.name} is in the way")
