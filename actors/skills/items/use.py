"""Using blocks, entities and the held item."""

import attrs
import trio

from actors.body.body import Body
from actors.events import EventLog
from actors.game import BlockPos, Item, Stack
from actors.game.vehicles import HORSES
from actors.gate import only_somebodys, whose_mob
from actors.hands import aim
from actors.hands.wielding import can_touch, nearest_point
from actors.inventory import identity, slot_of, slot_to_hold
from actors.protocol import messages as m
from actors.runtime import BodyError, Catching, Reason, Unconfirmed
from actors.skills.items.replies import said_since
from actors.skills.items.throwing import ENTITIES, Flight, throw
from actors.skills.items.windows import approach, filled_menu, right_click
from actors.skills.riding import boarding
from actors.skills.travel.goto import keep_up, or_reaching_across
from actors.world import Entity, World
from actors.world.labels import find_shown, is_kind, names_shown
from actors.world.vehicles import is_tame

FULL_FOOD = 20
_SLOW_MEAL, _LONGEST_MEAL = 2.4, 60.0
"""Seconds that we wait beyond what a meal should take, and the most that it may take."""
_MODDED_USE = 4.0
_LATE_SECONDS = 0.15
_MENU_SECONDS = 1.0
"""Plugins open a menu, and fill it, some ticks after the click."""
_FINISHED_USING = 9
_APPROACHES = 4
_BUCKING_SECONDS = 5.0
_FOR_A_HORSE = ("wheat", "sugar", "apple", "carrot", "hay_block", "lead", "name_tag")
_THROWN_FROM, _FARTHEST_SEAT = 1.0, 8.0
_CHANGES_BY_ITSELF = ("shared_flags", "air_supply", "health", "pose", "mob_flags", "ticks_frozen")
"""Metadata that changes by itself, and so shows nothing."""
_UNCLICKABLE = ("item", "experience_orb")
_TRADERS = ("player", "villager", "wandering_trader")
SCOOPED = ("axolotl", "cod", "salmon", "pufferfish", "tropical_fish", "tadpole")


@attrs.frozen
class Opened:
    """A window that the use opened. It stays open, for `bot.menu`."""

    title: str
    slots: int
    contents: dict[str, int]


@attrs.frozen
class UsedBlock:
    block: str
    now: str
    changed: dict[str, str]
    """The properties that have a new value."""
    opened: Opened | None


@attrs.frozen
class UsedEntity:
    name: str
    distance: float
    effects: tuple[str, ...]
    opened: Opened | None
    chat: tuple[str, ...] = ()
    """The server's lines that followed, which need not be about the click."""


@attrs.frozen
class UsedItem:
    item: str
    left: Stack | None
    """What is in the hand now."""
    seconds: float
    opened: Opened | None = None
    flight: Flight | None = None
    """Of an ender pearl or an eye of ender."""


async def take_in_hand(body: Body, item: Item | None) -> None:
    """To use it. Any bow or hoe will do, since those only wear. None keeps what is held."""
    world, slot = body.world, body.world.slots.held_slot
    if item:
        is_kept = item.is_gear and item.name != "trident"
        slot = (slot_to_hold if is_kept else slot_of)(world, item, body.intent.singled)
    await body.hold(slot)


async def use_block(body: Body, position: BlockPos) -> UsedBlock:
    """Right-click with whatever is held, first walking into reach."""
    world, blocks = body.world, body.world.game.blocks
    block = aim.known_block(world, position)
    if not blocks.outline(world.terrain.state(*position)):
        raise BodyError(
            f"{position} holds {block.name}, which cannot be clicked",
            reason=Reason.NO_TARGET,
            hint="scan for the block; to pour or scoop there, give a bucket as name",
        )
    held = world.slots.held
    await approach(body, position)
    await _take_up_again(body, held)
    before = blocks.properties(world.terrain.state(*position))
    world.drops.expect_use(position.centre)
    await _click_keeping_window(body, position)
    after = blocks.properties(world.terrain.state(*position))
    changed = {key: value for key, value in after.items() if before.get(key) != value}
    opened = await _read_window(world)
    return UsedBlock(block.name, world.terrain.block(position).name, changed, opened)


async def _click_keeping_window(body: Body, position: BlockPos) -> None:
    world = body.world
    try:
        with Catching(Reason.UNCONFIRMED) as click:
            await right_click(body, position)
        if click.error and not await world.until(lambda: world.slots.open, _MENU_SECONDS):
            raise click.error
    except BaseException:
        body.inventory.leave_window()
        raise
    world.slots.opening = None
    if world.slots.open:
        world.slots.open.is_menu = True


async def use_entity(body: Body, who: str | Entity, events: EventLog | None = None) -> UsedEntity:
    """Walk up to a mob or player and right-click it with whatever is held."""
    world = body.world
    entity = _choose_entity(world, who) if isinstance(who, str) else who
    body, name = body.naming(entity), world.entities.name_of(entity)
    if entity.type.name in _UNCLICKABLE or not entity.has_hitbox:
        raise BodyError(f"{name} cannot be clicked", reason=Reason.NO_TARGET, hint="name a mob")
    await body.close_window()
    if world.vehicle is entity:
        await boarding.get_off(body)
    if is_wild := _is_to_be_tamed(world, entity):
        await boarding.free_hand(body)
    meant = world.slots.held
    for _ in range(_APPROACHES):
        if not can_touch(world, entity):
            async with or_reaching_across(body, entity):
                await keep_up(body, entity, 1.0)
            await _take_up_again(body, meant)
        await body.look_at(nearest_point(world, entity))
        held, looks, seq = world.slots.held, _looks(entity), events.last_seq if events else 0
        world.drops.expect_use(entity.position)
        world.slots.touching = None if entity.type.name in _TRADERS else entity.position.cell
        if await body.hands.wielder.touch(entity, body.lease, body.intent):
            break
    else:
        raise BodyError(f"{name} stays out of reach", reason=Reason.OUT_OF_REACH, hint="try again")
    distance = entity.position.distance(stood := world.pose.position)

    def effects() -> tuple[str, ...]:
        now = world.slots.held
        signs = {
            f"we now hold {f'{now.count} {now.name}' if now else 'nothing'}": _is_spent(held, now),
            f"the {name} changed": _looks(entity) != looks,
            f"we are riding the {name}": world.vehicle is entity,
            "we were teleported": world.pose.position.distance(stood) > _FARTHEST_SEAT,
            "a window opened": world.slots.open is not None,
        }
        return tuple(sign for sign, shown in signs.items() if shown)

    await world.round_trip()
    world.slots.touching = None
    await world.until(effects, _MENU_SECONDS)
    seen, opened = effects(), await _read_window(world)
    if is_wild and world.vehicle is entity:
        seen = await _sit_out(world, entity) or seen
    chat = said_since(events, world, seq) if events else ()
    if chat and (world.entities.is_npc(entity) or entity in names_shown(world)):
        seen += ("the server spoke",)  # It is all that many NPCs do.
    if not seen:
        raise Unconfirmed(
            f"we used the {name}, and nothing that we can see changed",
            hint="it may need another item in hand",
        )
    return UsedEntity(name, distance, seen, opened, chat)


def _is_to_be_tamed(world: World, entity: Entity) -> bool:
    """A wild horse lets on only an empty hand. Some things are meant for it, though."""
    held = world.slots.held
    is_meant = held is not None and held.name.endswith(_FOR_A_HORSE)
    return entity.type.name in HORSES and not (is_tame(entity) or is_meant)


async def _sit_out(world: World, horse: Entity) -> tuple[str, ...]:
    """What it has decided, if it has."""
    await world.until(lambda: is_tame(horse) or world.vehicle is not horse, _BUCKING_SECONDS)
    if is_tame(horse):
        return (f"we have tamed the {horse.type.name}, and are riding it",)
    return () if world.vehicle is horse else (f"the {horse.type.name} threw us off; try again",)


def _choose_entity(world: World, who: str) -> Entity:
    """A kind singles out no animal, so one that loses by it has to be wild or ours."""
    nearest, held = find_shown(world, who), world.slots.held
    if not (held and nearest.type.name in _altered_by(held)) or not is_kind(world, who):
        return nearest
    alike = [mob for mob in world.entities.mobs if mob.type == nearest.type and not mob.dead]
    alike.sort(key=lambda mob: mob.position.distance(world.pose.position))
    if free := next((mob for mob in alike if whose_mob(world, mob).is_free), None):
        return free
    whose = whose_mob(world, nearest)
    raise only_somebodys(nearest.type.name, nearest.position.cell, whose, "find a wild one")


def _altered_by(held: Stack) -> tuple[str, ...]:
    if held.name == "water_bucket":
        return SCOOPED
    if held.name == "shears":
        return ("sheep", "mooshroom")
    return ("sheep",) if held.name.endswith("_dye") else ()


async def _take_up_again(body: Body, stack: Stack | None) -> None:
    """The way there may have put a pickaxe or a scaffold in our hand."""
    if stack and body.world.slots.held != stack:
        await body.hold(slot_of(body.world, stack.item, identity(stack)))


def _looks(entity: Entity) -> dict[str, object]:
    return {key: value for key, value in entity.data.items() if key not in _CHANGES_BY_ITSELF}


async def _read_window(world: World) -> Opened | None:
    if (window := await filled_menu(world)) is None:
        return None
    own = window.inner if window.slots else range(0)
    return Opened(world.redact(window.title), len(own), dict(window.totals(own)))


async def use_item(body: Body, item: Item | None, seconds: float) -> UsedItem:
    """Use `item`, or what is held, for `seconds`. Food and drink are held until they are gone."""
    world = body.world
    await take_in_hand(body, item)
    stack = world.slots.held
    if stack is None:
        raise BodyError(
            "the hand is empty", reason=Reason.NO_ITEM, hint='give "name", or equip something'
        )
    _check_appetite(world, stack)
    if stack.name in ENTITIES and not stack.shown_name:  # A plugin's named one may open a menu.
        flight = await throw(body, stack.item)
        return UsedItem(stack.name, world.slots.held, 0.0, flight=flight)
    # Plugins give a sword an endless meal, so that it can be held up as if to block.
    consumed = stack.traits.is_consumed and stack.traits.eat_seconds <= _LONGEST_MEAL
    signs = list[m.Message]()
    food, health, effects = world.vitals.food, world.vitals.health, set(world.vitals.effects)

    def watch(message: m.Message) -> None:
        match message:
            case m.EntityStatus(id=world.entity_id) if message.status == _FINISHED_USING:
                signs.append(message)
            case m.EntityData(id=world.entity_id) if world.vitals.using_item and not consumed:
                signs.append(message)
            case m.SpawnEntity() if message.type.category == "projectile" and not consumed:
                if message.position.distance(world.pose.eye) < _THROWN_FROM:
                    signs.append(message)

    def spent() -> bool:
        return _is_spent(stack, world.slots.held)

    with world.listening(watch):
        async with body.hands.wielder.using(body.lease, body.intent):
            started = trio.current_time()
            if consumed:
                await world.until(lambda: signs or spent(), stack.traits.eat_seconds + _SLOW_MEAL)
            elif stack.item.modded and not seconds:  # The server shows whether it takes time.
                await world.round_trip()
                await world.until(lambda: world.vitals.using_item or spent(), _LATE_SECONDS)
                await world.until(lambda: spent() or not world.vitals.using_item, _MODDED_USE)
            else:
                await trio.sleep(world.pace.scaled(seconds))
        held_for = trio.current_time() - started
        await world.round_trip()
        await world.until(spent, _LATE_SECONDS)
    if not await world.until(lambda: signs or spent() or world.slots.menu, _MENU_SECONDS):
        raise Unconfirmed(
            f"we used the {stack.name}, and the server showed no effect",
            hint="aim first, by looking at the target; a bow needs hold",
        )
    unharmed = world.vitals.health >= health and world.vitals.effects.keys() <= effects
    if stack.item.modded and unharmed:
        world.guesses.note_meal(stack.item, world.vitals.food - food)
    opened = await _read_window(world)
    return UsedItem(stack.name, world.slots.held, held_for, opened)


def _is_spent(before: Stack | None, now: Stack | None) -> bool:
    """Used up, worn or turned into something else. Picking more up is none of those."""
    if before is None:
        return False
    return now is None or now.count < before.count or not now.stacks_with(before)


def _check_appetite(world: World, stack: Stack) -> None:
    item, vitals = stack.traits, world.vitals
    if item.is_food and vitals.food >= FULL_FOOD and not (item.always_edible or vitals.creative):
        raise BodyError(
            f"we are too full to eat {stack.name}",
            reason=Reason.NOT_HUNGRY,
            hint="eat when food is below 20",
        )
