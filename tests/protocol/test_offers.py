import math
from types import SimpleNamespace

import pytest

from actors.game import game_data
from actors.protocol.adapters.offers import read_offers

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
