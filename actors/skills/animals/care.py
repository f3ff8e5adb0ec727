"""Feeding, shearing and milking one animal."""

from actors.body.body import Body
from actors.game.dyes import COLOURS
from actors.game.livestock import FOODS
from actors.runtime import Catching, Reason, Unconfirmed
from actors.skills.items.pickup import drops_near, pick_up_near
from actors.skills.items.use import take_in_hand, use_entity
from actors.world import Entity, World

_SHEARED, _COLOUR = 0x10, 0x0F
_WOOL_FALLS_WITHIN, _ANSWER_SECONDS = 4.0, 1.0


def wool_of(mob: Entity) -> str | None:
    """The wool that it bears, if it is a grown sheep that is not shorn."""
    wool = mob.data.get("wool", 0)
    if mob.type.name != "sheep" or mob.is_baby or not isinstance(wool, int) or wool & _SHEARED:
        return None
    return f"{COLOURS[wool & _COLOUR]}_wool"


def food_for(world: World, kind: str) -> str | None:
    """The one that we carry most of."""
    carried = world.slots.totals()
    return max(filter(carried.__getitem__, FOODS[kind]), key=carried.__getitem__, default=None)


async def feed(body: Body, mob: Entity, food: str) -> bool:
    """False if it will not eat: it has just eaten, or has bred in the last five minutes."""
    with Catching(Reason.UNCONFIRMED) as offered:
        await _use_on(body, mob, food)
    return offered.error is None


async def shear(body: Body, sheep: Entity) -> None:
    """And pick the wool up. Raises `BodyError`."""
    world = body.world
    await _use_on(body, sheep, "shears")
    sheep.shorn_by_us, place = True, sheep.position
    await world.until(lambda: drops_near(world, place, _WOOL_FALLS_WITHIN), _ANSWER_SECONDS)
    await pick_up_near(body, place, _WOOL_FALLS_WITHIN, world.game.item_tags["wool"])


async def milk(body: Body, cow: Entity) -> None:
    """Into one bucket. Raises `BodyError`."""
    world = body.world
    had = world.slots.totals()["milk_bucket"]
    await _use_on(body, cow, "bucket")
    if not await world.until(lambda: world.slots.totals()["milk_bucket"] > had, _ANSWER_SECONDS):
        raise Unconfirmed(f"the {cow.type.name} gave us no milk", hint="make room, and try again")


async def _use_on(body: Body, mob: Entity, item: str) -> None:
    await take_in_hand(body, body.world.game.items.by_name[item])
    await use_entity(body, mob)
