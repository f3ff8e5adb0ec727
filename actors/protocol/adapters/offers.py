"""A merchant's offers."""

import math

from actors.game import Stack
from actors.game.floats import f32
from actors.protocol import messages as m
from actors.protocol.adapters.base import CLIENT, SERVER, Packets, plain, reads, writes
from actors.protocol.adapters.context import Context
from actors.protocol.adapters.stacks import read_stack, slot
from actors.protocol.codec.scalars import Fields
from actors.protocol.releases import V1_20_5

MOST_OFFERS = 200

PLAIN = (plain(CLIENT, m.SelectOffer, "select_trade", index="slot"),)


@reads(SERVER, "trade_list", until="trades")
def read_offers(fields: Fields, context: Context) -> m.Offers:
    offers = []
    for trade in fields["trades"][:MOST_OFFERS]:
        # From 1.20.5 a price is a stack that cannot remove components.
        first, second, goods = (
            read_stack({"removeComponents": []} | (trade[key] or {}), context)
            for key in ("inputItem1", "inputItem2", "outputItem")
        )
        if first is None or goods is None:
            break  # Offers go by their index, so none may be left out before another.
        price = tuple(filter(None, (_marked_up(first, trade), second)))
        offers.append(m.Offer(price, goods, trade["tradeDisabled"]))
    return m.Offers(fields["windowId"], tuple(offers))


def _marked_up(base: Stack, trade: Fields) -> Stack | None:
    """By demand and discounts, as in Pumpkin's merchant_screen_handler.rs."""
    rise = base.count * trade["demand"] * trade["priceMultiplier"]
    rise = math.floor(f32(min(rise, 1e9))) if rise > 0 else 0
    count = base.count + rise + trade["specialPrice"]
    return base.with_count(max(min(count, base.traits.stack_size), 1))


@writes(SERVER, m.Offers)
def write_offers(message: m.Offers, context: Context) -> Packets:
    nothing = slot(None, context) if context.protocol < V1_20_5 else None
    trades = [
        {
            "inputItem1": slot(offer.price[0], context),
            "inputItem2": slot(offer.price[1], context) if offer.price[1:] else nothing,
            "outputItem": slot(offer.goods, context),
            "tradeDisabled": offer.sold_out,
            "maximumNbTradeUses": 1,
            "nbTradeUses": int(offer.sold_out),
            "xp": 0,
        }
        | dict(zip(("demand", "priceMultiplier", "specialPrice"), offer.markup, strict=True))
        for offer in message.offers
    ]
    merchant = dict.fromkeys(("villagerLevel", "experience", "isRegularVillager", "canRestock"), 0)
    yield "trade_list", {"windowId": message.window, "trades": trades} | merchant
