"""One check for each kind of action. Each raises `BodyError` before anything is sent.

The user's limits come first and always hold: "protected" or "not-allowed". Then what is
somebody's needs the call to have named it: "not-ours". What explodes needs `force`: "dangerous".
"""

from collections.abc import Iterable

from actors.game import Block, BlockPos, Stack
from actors.game.vehicles import HORSES, MINECART, is_boat
from actors.gate import dangers, effects, items
from actors.gate.blocks import whose_block
from actors.gate.intent import Intent
from actors.gate.loot import structure_of
from actors.gate.mobs import is_hostile
from actors.gate.owner import Owner, Whose
from actors.gate.things import may_ride, whose_drop, whose_mob, whose_station
from actors.runtime import BodyError, Reason
from actors.world import Entity, World
from actors.world.dragons import CRYSTAL, DRAGON
from actors.world.sight import Hit
from actors.world.slots import WORKTOPS, Window

_WAYS_THROUGH = ("_door", "_fence_gate", "_trapdoor")
_ONLY_OPENED = (
    *("chest", "barrel", "shulker_box", "furnace", "smoker", "hopper", "dispenser", "dropper"),
    *("_table", "anvil", "loom", "stonecutter", "grindstone", "brewing_stand", "_bed"),
)
"""A click opens a window or lays us down, and changes nothing by itself."""
_ONLY_TALKED_TO = (
    "player",
    "mannequin",
    "interaction",
    "villager",
    "wandering_trader",
    "boat",
    "raft",
    "minecart",
)
_FLOW_AND_FIRE_BLOCKS = 96
"""Farther than this from every protected area, we do not work out what follows from an action."""


def check_dig(world: World, cell: BlockPos, intent: Intent) -> None:
    world.check_may_change(cell)
    action = f"digging the {world.vision.block(cell).name} at {cell}"
    if _is_near_an_area(world, cell):
        _check_spared(world, effects.of_digging(world, cell), action)
    _check_danger(world, dangers.of_digging(world, cell), cell, intent)
    if cell not in intent.named:
        _check_free(whose_block(world, cell), f"the {world.vision.block(cell).name} at {cell}")


def check_place(world: World, cell: BlockPos, block: Block, yaw: float, intent: Intent) -> None:
    world.check_may_change(cell)
    cells = effects.of_placing(world.terrain, cell, block, yaw)
    _check_spared(world, cells, f"placing {block.name} at {cell}")
    _check_danger(world, dangers.of_placing(world, cell, block), cell, intent)
    if cell not in intent.named:
        for each in cells:
            _check_free(whose_block(world, each), f"the place at {each}")


def check_use_block(world: World, hit: Hit, intent: Intent) -> None:
    """With what is held. A door may be opened anywhere, since routes shut it again."""
    cell, held = hit.position, world.slots.held
    name = world.terrain.block(cell).name
    action = f"using the {name} at {cell}"
    _check_danger(world, dangers.of_using_block(world, cell, held), cell, intent)
    takes_click = (held is None or not world.pose.sneaking) and not world.terrain.block(cell).modded
    if takes_click and name.endswith(_WAYS_THROUGH) and not name.startswith("iron_"):
        return
    if not (takes_click and name.endswith(_ONLY_OPENED) and name != "fletching_table"):
        world.check_may_change(cell)
        effect = items.on_block(world, hit, held)
        _check_effect(world, effect, action, intent)
        if held is not None and held.item.block is not None:
            block = world.game.blocks.named(held.item.block)
            _check_danger(world, dangers.of_placing(world, effect.cells[0], block), cell, intent)
    if cell not in intent.named and not structure_of(world, cell):
        _check_free(whose_station(world, cell), f"the {name} at {cell}")


def check_use_item(world: World, held: Stack, intent: Intent) -> None:
    """The way that we are looking, which only a call chooses."""
    action = f"using the {held.name}"
    if not (held.traits.is_food or held.name in ("shield", "milk_bucket", "potion")):
        world.limits.check_not_halted()
    _check_effect(world, items.in_air(world, held), action, intent)
    for entity in items.in_line_of_fire(world, held):
        _check_may_harm(world, entity, f"{action} could hit")
        if held.name == "fishing_rod" and entity not in intent.named:
            is_player = entity.type.name == "player"
            whose = (
                Whose(Owner.SOMEBODYS, "it is a player") if is_player else whose_mob(world, entity)
            )
            _check_free(whose, f"{_the(world, entity)}, which the hook could catch,")
    _check_danger(world, dangers.of_using_item(world, held), None, intent)


def check_blow(world: World, entity: Entity, intent: Intent) -> None:
    world.limits.check_not_halted()
    _check_may_harm(world, entity, "that would hit")
    if entity.type.name == CRYSTAL:
        meant = Intent(force=intent.force or entity in intent.named)
        _check_danger(world, f"{_the(world, entity)} would explode", entity.position.cell, meant)
    if entity.type.name == DRAGON and (entity not in intent.named or entity in world.entities.mobs):
        why = "the dragon is fought only when that is asked for, and only its parts can be hit"
        raise BodyError(why, reason=Reason.NOT_OURS, hint="start the dragon job")
    if entity not in intent.named and entity.type.name != "player" and entity.hurt_us_at < 0:
        _check_free(whose_mob(world, entity), _the(world, entity))


def check_touch(world: World, entity: Entity, intent: Intent) -> None:
    cell, held = _standing_in(entity), world.slots.held
    changes = held is not None and held.name in ("name_tag", "lead")
    if changes or not entity.type.name.endswith(_ONLY_TALKED_TO):
        world.limits.check_unprotected(cell, world.dimension)
    _check_danger(world, dangers.of_touching(entity, held), cell, intent)
    is_vehicle = entity.type.name in (*HORSES, MINECART) or is_boat(entity.type.name)
    if entity not in intent.named and not (is_vehicle and may_ride(world, entity)):
        _check_free(whose_mob(world, entity), _the(world, entity))


def check_click(world: World, window: Window, slot: int) -> None:
    """In a menu. Whose it is was judged when it was opened, by a call that named it."""
    world.limits.check_not_halted()
    if (cell := window.at or window.carrier_at) and window.menu not in WORKTOPS:
        for half in world.terrain.halves(cell):
            world.limits.check_unprotected(half, world.dimension)
    ours = window.slots[slot] if slot in window.carried else None
    if ours and world.slots.is_only_anothers(ours):
        raise BodyError(
            f"the {ours.name} is somebody's: we only picked it up in passing",
            reason=Reason.NOT_OURS,
            hint="give it back, or put it in a chest",
        )


def check_pickup(world: World, drop: Entity, intent: Intent) -> None:
    world.limits.check_not_halted()
    whose = whose_drop(world, drop)
    if whose.owner is not Owner.OURS:
        world.limits.check_unprotected(_standing_in(drop), world.dimension)
    if drop not in intent.named:
        _check_free(
            whose, f"the {drop.stack.name if drop.stack else 'item'} at {drop.position.cell}"
        )


def _check_effect(world: World, effect: items.Effect, action: str, intent: Intent) -> None:
    caught = effects.burning(world, effect.hot)
    _check_spared(world, (*effect.cells, *caught), action)
    hot = set(effect.hot)
    for entity in world.entities if hot else ():
        if entity.living and not hot.isdisjoint(entity.box.cells()):
            _check_may_harm(world, entity, f"{action} would burn")
    origin = effect.hot[0] if effect.hot else None
    _check_danger(world, dangers.of_heat(world, effect.hot, caught), origin, intent)


def _check_may_harm(world: World, entity: Entity, how: str) -> None:
    if entity.type.name == "player":
        world.limits.check_pvp(f"{how} {world.entities.name_of(entity)}")
    elif not is_hostile(entity) or (entity.data.get("custom_name") and entity.hurt_us_at < 0):
        _check_spared(world, [_standing_in(entity)], f"{how} the {entity.type.name}, and so")


def _check_danger(world: World, danger: str | None, at: BlockPos | None, intent: Intent) -> None:
    """A blast is held to the limits even when it is meant."""
    if danger is None:
        return
    if not intent.force:
        raise BodyError(
            danger, reason=Reason.DANGEROUS, hint="if you mean it, call again with force"
        )
    if at is None:
        return
    for area in world.limits.areas_in(world.dimension):
        if area.nearest(at).centre.distance(at.centre) <= dangers.BLAST_BLOCKS:
            _check_spared(world, [area.nearest(at)], f"{danger}, and that")
    for entity in world.entities:
        near = entity.position.distance(at.centre) <= 2 * dangers.BLAST_BLOCKS
        if near and entity.type.name == "player":
            _check_may_harm(world, entity, f"{danger}, which could hurt")


def _check_spared(world: World, cells: Iterable[BlockPos], action: str) -> None:
    if world.limits.areas_in(world.dimension):
        for cell in cells:
            world.limits.check_unprotected(cell, world.dimension, action)


def _check_free(whose: Whose, what: str) -> None:
    if not whose.is_free:
        raise BodyError(
            f"{what} looks like somebody's: {whose.why}",
            reason=Reason.NOT_OURS,
            hint="ask its owner; a call that gives its x,y,z may act there",
        )


def _is_near_an_area(world: World, cell: BlockPos) -> bool:
    areas = world.limits.areas_in(world.dimension)
    return any(cell._replace(y=a.low.y) in a.inset(-_FLOW_AND_FIRE_BLOCKS) for a in areas)


def _standing_in(entity: Entity) -> BlockPos:
    """Some servers put its feet a hair under the floor."""
    return entity.position.offset(0.0, 0.05, 0.0).cell


def _the(world: World, entity: Entity) -> str:
    return f"the {world.entities.name_of(entity)} at {entity.position.cell}"
