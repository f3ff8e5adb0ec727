"""Trading with a villager or a wandering trader."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import attrs

from actors.body.body import Body
from actors.game.names import canonical
from actors.inventory import Batch
from actors.inventory.batch import all_fit
from actors.inventory.clicks import refused
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, BodyError, Catching, Reason
from actors.skills.items import windows
from actors.skills.items.use import use_entity
from actors.world import Entity, World
from actors.world.labels import find_shown
from actors.world.merchants import WANDERER, Deal, Merchant, profession_of
from actors.world.slots import HOTBAR, Window

_RESULT = 2
_MOST_REMEMBERED = 64
_ACTS_ON_MOBS = ("name_tag", "lead", "_spawn_egg", "shears")


@attrs.define
class Trading:
    profession: str = ""
    offers: tuple[m.Offer, ...] = ()
    """As they stood when the window opened."""
    times: int = 0
    """How many trades the server has confirmed."""
    sold_out: bool = False


def in_sight(world: World) -> list[Entity]:
    """Nearest first."""
    found = [each for each in world.entities.mobs if profession_of(each)]
    return sorted(found, key=lambda each: each.position.distance(world.pose.position))


def choose(world: World, who: str | None) -> Entity:
    """By profession, kind or name. Of several, the one asked last, whose offers the caller saw."""
    near, kind = in_sight(world), who and canonical(who)
    asked = {uuid: order for order, uuid in enumerate(world.merchants)}
    if meant := [each for each in near if kind in (None, each.type.name, profession_of(each))]:
        return max(meant, key=lambda each: asked.get(str(each.uuid), -1))
    others = ", ".join(dict.fromkeys(str(profession_of(each)) for each in near)) or "none"
    try:
        return find_shown(world, who or "villager")
    except BodyError as error:
        hint = f"the merchants in sight: {others}"
        raise BodyError(error.why, reason=Reason.NO_TARGET, hint=hint) from None


@asynccontextmanager
async def talking_to(body: Body, merchant: Entity) -> AsyncIterator[Window]:
    """Walk up to it, and hold its window open. Its offers are remembered."""
    world = body.world
    name = profession_of(merchant) or merchant.type.name
    if merchant.type.name not in ("villager", WANDERER, "player", "mannequin"):
        raise BodyError(f"a {name} does not trade", reason=Reason.NO_TARGET, hint="name a villager")
    await body.close_window()
    async with windows.closing_windows(body):
        await _touch(body, merchant)
        await world.until(lambda: (shown := world.slots.open) and shown.offers, ANSWER_SECONDS)
        if not ((window := world.slots.open) and window.slots and window.offers):
            raise BodyError(
                f"the {name} showed no offers",
                reason=Reason.NOT_OPENED,
                hint="it may be asleep, busy, a child or without a job; try later, or another",
            )
        remember(world, Merchant.of(merchant, world.dimension, window.offers))
        yield window


def remember(world: World, merchant: Merchant) -> None:
    world.merchants.pop(merchant.uuid, None)
    world.merchants[merchant.uuid] = merchant
    if len(world.merchants) > _MOST_REMEMBERED:
        del world.merchants[next(iter(world.merchants))]


async def _touch(body: Body, merchant: Entity) -> None:
    """With nothing in hand that would name or leash it."""
    slots = body.world.slots
    for slot in (slots.held_slot, *HOTBAR):
        if not ((stack := slots[slot]) and stack.name.endswith(_ACTS_ON_MOBS)):
            await body.hold(slot)
            slots.opening = merchant.position.cell  # Or the model would be told of a menu.
            with Catching(Reason.UNCONFIRMED):
                await use_entity(body, merchant)
            return


async def trade(
    body: Body, merchant: Entity, option: int | None, times: int, work: Trading
) -> None:
    """Read its offers, and take the one numbered `option` up to `times` times."""
    await windows.bring_out(body, {"emerald": body.world.slots.owned()["emerald"]})
    async with talking_to(body, merchant) as window:
        work.profession, work.offers = profession_of(merchant) or "merchant", window.offers
        if option is None:
            return
        if not 0 <= option < len(window.offers):
            why = f"the {work.profession}'s options are 0 to {len(window.offers) - 1}, not {option}"
            raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint='leave out "option" to see them')
        price = Deal.of(window.offers[option]).price
        windows.check_carried(body.world, {name: n * times for name, n in price.items()})
        await buy(body, merchant, window, option, times, work)
        if not work.times:
            raise BodyError(
                f"the {work.profession} has sold out of that",
                reason=Reason.NO_TARGET,
                hint="a villager restocks at its job site, twice a day",
            )


async def buy(
    body: Body, merchant: Entity, window: Window, option: int, times: int, work: Trading
) -> None:
    """One at a time, since a shift-click would spend all that is laid out. It may sell out."""
    offer = window.offers[option]
    windows.check_price(window, offer)
    price, goods = Deal.of(offer).price, offer.goods

    def gained() -> int:
        return sum(s.count for _, s in window.stacks(window.carried) if s.stacks_with(goods))

    def has_more_than(count: int) -> bool:
        return gained() > count

    work.sold_out = offer.sold_out
    while work.times < times and not work.sold_out:
        if window.slots[_RESULT] != goods or not work.times:
            batch = Batch(window)
            batch.messages.append(m.SelectOffer(option))
            await windows.send_clicks(body, batch, lambda: window.slots[_RESULT] == goods)
        if window.slots[_RESULT] != goods:
            laid = window.totals(range(_RESULT))
            if any(laid[name] < count for name, count in price.items()):
                raise refused(f"lay out the {' and '.join(price)}")
            work.sold_out = True  # The server does not say so: a client is to count the uses.
            break
        unspent = [stack for _, stack in window.stacks(range(_RESULT))]
        batch, had = Batch(window), gained()
        batch.take_result(_RESULT, window.carried)
        if not batch.messages or not all_fit(unspent, [batch.draft[n] for n in window.carried]):
            raise windows.full(f"the {goods.name}")
        if not await windows.send_clicks(body, batch, partial(has_more_than, had)):
            raise refused(f"take the {goods.name}")
        work.times += 1
    now = [*window.offers]
    now[option] = attrs.evolve(offer, sold_out=work.sold_out)
    remember(body.world, Merchant.of(merchant, body.world.dimension, now))
