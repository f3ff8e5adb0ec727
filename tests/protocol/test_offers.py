import math
import random
from types import SimpleNamespace

import pytest

from actors.game import Stack, game_data
from actors.protocol import messages as m
from actors.protocol.adapters.offers import read_offers
from actors.protocol.codec.cursor import Cursor
from tests.protocol.samples import CLIENT, SERVER, framed, received, wire

GAME = game_data("1.21.11")


def offers(times=1, **fields):
    wheat = {"itemId": GAME.items.named("wheat").id, "itemCount": 20, "components": []}
    trade = {"inputItem1": wheat, "inputItem2": None, "outputItem": wheat, "tradeDisabled": False}
    trade |= {"demand": 0, "priceMultiplier": 0.05, "specialPrice": 0} | fields
    context = SimpleNamespace(game=GAME, protocol=GAME.version.protocol)
    return read_offers.convert({"windowId": 1, "trades": [trade] * times}, context).offers


@pytest.mark.parametrize(
    ("fields", "price"),
    [
        ({"demand": 4, "specialPrice": -3}, 21),
        ({"demand": -9}, 20),
        ({"specialPrice": -99}, 1),
        ({"demand": 1, "priceMultiplier": math.inf}, 64),
        ({"demand": 1, "priceMultiplier": math.nan}, 20),
    ],
)
def test_a_price_counts_demand_and_discounts_in(fields, price):
    assert offers(**fields)[0].price[0].count == price


def test_only_so_many_offers_are_kept():
    assert len(offers(5000)) == 200


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "26.3"])
def test_damaged_offers_cost_only_their_packet(version):
    chance, game = random.Random(1), game_data(version)
    wheat, bread = (Stack(game.items.named(name), 20) for name in ("wheat", "bread"))
    offer = m.Offer((wheat, bread), bread, False)
    cursor = Cursor(wire(game, SERVER).send(m.Offers(1, (offer,) * 2)))
    whole, kinds = cursor.take(cursor.varint()), set()
    for _ in range(600):
        body = bytearray(whole[: chance.choice((None, None, chance.randrange(2, len(whole))))])
        for _ in range(chance.randint(1, 3)):
            body[chance.randrange(1, len(body))] = chance.choice((0, 1, 127, 128, 255))
        for message in received(wire(game, CLIENT), framed(bytes(body))):
            kinds.add(type(message))
            for each in getattr(message, "offers", ()):
                assert 1 <= each.price[0].count <= each.price[0].traits.stack_size
    assert kinds == {m.Offers, m.Undecoded}
