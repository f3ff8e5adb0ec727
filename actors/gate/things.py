"""Whose an animal, a dropped item or a station is."""

import math

from actors.game import BlockPos, Vec3
from actors.game.livestock import PAIR
from actors.game.vehicles import MINECART, is_boat
from actors.gate.blocks import whose_block
from actors.gate.mobs import is_hostile, is_livestock, is_owned, is_person, is_tended
from actors.gate.owner import OURS, WILD, Owner, Whose
from actors.gate.pens import Pen, is_our_pen, pen_around
from actors.gate.structures import is_a_ships_frame
from actors.runtime import BodyError, Reason
from actors.world import Entity, World
from actors.world.dropping import Source

_KEPT = Whose(Owner.OURS, "it is in our pen")
_WIDEST_PEN, _WIDEST_CAGE = 48, 8
_LARGEST_PIT = 256
"""Cells of floor. Bare ground that shuts in more than this is a valley."""
_WALLS_ASKED = 16
_BY_A_BUILDING, _A_BUILDING = 3, 6
"""A distance, and the fewest of somebody's blocks within it."""
_LURE_BLOCKS, _BESIDE_A_PLAYER, _ONE_PILE = 10.0, 8.0, 3.0
_LURES = ("wheat", "_seeds", "carrot", "potato", "beetroot", "_on_a_stick", "lead", "hay_block")
_LITTER = (
    *("_sapling", "_propagule", "apple", "stick", "egg", "wheat_seeds", "feather", "_scute"),
    *("rotten_flesh", "bone", "arrow", "string", "spider_eye", "ink_sac", "kelp", "cactus"),
)
_NEVER_LITTER = ("golden_apple", "_a_stick", "dragon_egg", "_spawn_egg", "sniffer_egg", "_arrow")
_MOST_LITTER = 3
_EGGS = ("egg", "brown_egg", "blue_egg")
_UNCHANGED_BY_USE = ("_table", "loom", "stonecutter", "grindstone", "ender_chest")
_KEEPERS = ("chest", "barrel", "shulker_box", "furnace", "smoker", "anvil", "_bed")


def may_ride(world: World, vehicle: Entity) -> bool:
    """Unasked: one that we put down or tamed, or that is shared or was when we took it."""
    kept, is_shared = world.vehicles.kept.get(vehicle.uuid), world.claims.is_shared
    is_kept = kept is not None and (kept.lent_at is None or is_shared(kept.lent_at))
    return is_kept or is_shared(vehicle.position.cell)


def whose_mob(world: World, mob: Entity) -> Whose:
    if is_boat(mob.type.name) or mob.type.name == MINECART:
        kept = world.vehicles.kept.get(mob.uuid)
        why = "it is only lent to us" if may_ride(world, mob) else "we did not put it there"
        return OURS if kept and kept.lent_at is None else _somebodys(why)
    if mob.type.name.endswith("item_frame"):
        return WILD if is_a_ships_frame(world, mob) else _somebodys("a player hung it there")
    if is_person(mob):
        return _somebodys("it is no game")
    if is_owned(mob):
        return _somebodys("it is named, tamed, saddled or on a lead")
    if mob.uncertain and not (is_hostile(mob) or mob.type.modded):
        return _somebodys("we could not read whether it is tamed")
    if not is_hostile(mob) and world.claims.is_shared(mob.position.cell):
        return OURS
    if (vehicle := world.entities.vehicle_of(mob)) and not vehicle.living:
        return _somebodys(f"it is kept in a {vehicle.type.name}")
    if not (is_livestock(mob) or (mob.type.modded and not is_hostile(mob))):
        return _somebodys("it is kept in a cage") if _is_caged(world, mob) else WILD
    pen = _pen_of(world, mob)
    if pen and is_our_pen(world, pen):
        return _KEPT
    if is_tended(mob):
        return _somebodys("it has been dyed or sheared")
    for player in _players_within(world, mob.position, _LURE_BLOCKS):
        if any(item.endswith(_LURES) for item in player.holding.values()):
            return _somebodys(f"{world.entities.name_of(player)} is leading it")
    return _whose_ground(world, mob.position, pen)


def may_strike(world: World, mob: Entity) -> bool:
    """Unasked. What has hurt us may be struck, whoever's it is. Our own herd may not."""
    if mob.hurt_us_at > -math.inf:
        return True
    whose = whose_mob(world, mob)
    return whose.is_free and whose is not _KEPT


def is_breeding_stock(world: World, mob: Entity) -> bool:
    """Whether it is in our pen, with no more than one other grown one of its kind."""
    if (pen := _pen_of(world, mob)) is None or not is_our_pen(world, pen):
        return False
    grown = (m for m in world.entities.mobs if m.type == mob.type and not (m.dead or m.is_baby))
    pens = (_pen_of(world, m) for m in grown if m.position.distance(mob.position) <= _WIDEST_PEN)
    return sum(other is not None and other.floor == pen.floor for other in pens) <= PAIR


def whose_drop(world: World, drop: Entity) -> Whose:
    origin = world.drops.origin(drop)
    if drop.thrown_by_us or origin.source in (Source.US, Source.GIFT):
        return OURS
    if origin.source is Source.PLAYER:
        return _somebodys(origin.story)
    if world.claims.is_shared(drop.position.cell):
        return OURS
    pen = _pen_of(world, drop)
    if origin.source is Source.UNSEEN:
        if pen and drop.stack and drop.stack.name in _EGGS and is_our_pen(world, pen):
            return OURS
        if not _is_litter(drop) or _is_in_a_pile(world, drop):
            return _somebodys("we did not see where it came from")
        if players := _players_within(world, drop.position, _BESIDE_A_PLAYER):
            return _somebodys(f"it lies beside {world.entities.name_of(players[0])}")
    return _whose_ground(world, drop.position, pen)


def whose_station(world: World, cell: BlockPos) -> Whose:
    """Of a block that is used rather than dug. A table that use does not change is anyone's."""
    claims, name, halves = world.claims, world.terrain.block(cell).name, world.terrain.halves(cell)
    if all(map(claims.is_ours, halves)) or any(map(claims.is_shared, halves)):
        return OURS
    if name.endswith(_UNCHANGED_BY_USE) and ":" not in name:
        return WILD
    if name.endswith(_KEEPERS) or not world.terrain.is_loaded(cell):
        return _somebodys("we did not put it there")
    return whose_block(world, cell)


def only_somebodys(name: str, cell: BlockPos, whose: Whose, hint: str) -> BodyError:
    """For when nothing would do but this one."""
    if whose.is_free:
        return BodyError(
            f"we see no {name} that we may choose; the one at {cell} is in our pen, to breed from",
            reason=Reason.NOT_OURS,
            hint=f"{hint}; or breed more",
        )
    return BodyError(
        f"we see no {name} that we may choose; the one at {cell} looks like somebody's: "
        f"{whose.why}",
        reason=Reason.NOT_OURS,
        hint=f"{hint}; its owner can have it shared",
    )


def _pen_of(world: World, entity: Entity) -> Pen | None:
    return pen_around(world, entity.position, entity.type.height * entity.scale, _WIDEST_PEN)


def _whose_ground(world: World, feet: Vec3, pen: Pen | None) -> Whose:
    cell = feet.offset(0.0, 0.5, 0.0).cell
    if pen and is_our_pen(world, pen):
        return OURS
    if pen and (len(pen.floor) <= _LARGEST_PIT or _is_built(world, pen.walls)):
        return _somebodys("it is in a pen")
    if _is_by_a_building(world, cell):
        return _somebodys("it is right by a building")
    indoors = world.terrain.block(cell).replaceable and not whose_block(world, cell).is_free
    return _somebodys("it is in a building or a yard") if indoors else WILD


def _is_by_a_building(world: World, cell: BlockPos) -> bool:
    """Unlike a stray post or a lone wall, a building has both length and depth."""
    span = range(-_BY_A_BUILDING, _BY_A_BUILDING + 1)
    around = [cell.offset(x, y, z) for y in (0, 1) for x in span for z in span]
    solid = (at for at in around if not world.terrain.block(at).replaceable)
    if sum(not whose_block(world, at).is_free for at in solid) < _A_BUILDING:
        return False
    theirs = [at for at in around if not whose_block(world, at).is_free]
    return len({at.x for at in theirs}) > 1 and len({at.z for at in theirs}) > 1


def _is_caged(world: World, mob: Entity) -> bool:
    """Not if we are in there with it."""
    pen = pen_around(world, mob.position, mob.type.height * mob.scale, _WIDEST_CAGE)
    if pen is None:
        return False
    here = world.pose.position.cell
    with_us = any(here.offset(0, y, 0) in pen.floor for y in (-1, 0))
    return not with_us and _is_built(world, pen.walls)


def _is_built(world: World, walls: list[BlockPos]) -> bool:
    asked = walls[:: len(walls) // _WALLS_ASKED + 1]
    return 4 * sum(not whose_block(world, cell).is_free for cell in asked) > len(asked)


def _is_litter(drop: Entity) -> bool:
    """What trees, hens and the morning sun leave lying about."""
    stack = drop.stack
    if stack is None or stack.count > _MOST_LITTER or stack.shown_name:
        return False
    return stack.name.endswith(_LITTER) and not stack.name.endswith(_NEVER_LITTER)


def _is_in_a_pile(world: World, drop: Entity) -> bool:
    return any(
        other.type.name == "item"
        and other.position.distance(drop.position) <= _ONE_PILE
        and world.drops.origin(other).source in (Source.UNSEEN, Source.PLAYER)
        and not _is_litter(other)
        for other in world.entities
    )


def _players_within(world: World, point: Vec3, distance: float) -> list[Entity]:
    players = (each for each in world.entities if each.type.name == "player")
    return [each for each in players if each.position.distance(point) <= distance]


def _somebodys(why: str) -> Whose:
    return Whose(Owner.SOMEBODYS, why)
