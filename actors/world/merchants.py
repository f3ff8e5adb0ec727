"""What we remember of the merchants whose offers we have seen."""

from collections.abc import Iterable

import attrs

from actors.game import BlockPos
from actors.game.villagers import PROFESSIONS
from actors.protocol import messages as m
from actors.world.entities import Entity

WANDERER = "wandering_trader"
_IDLE = ("none", "nitwit")


@attrs.frozen
class Deal:
    """An offer, in a form that can be stored."""

    price: dict[str, int]
    item: str
    count: int
    enchantments: dict[str, int]
    sold_out: bool
    is_plain: bool
    """Nothing in it is named or custom, and nothing in its price enchanted."""

    @classmethod
    def of(cls, offer: m.Offer) -> "Deal":
        goods, price = offer.goods, dict[str, int]()
        for stack in offer.price:
            price[stack.name] = price.get(stack.name, 0) + stack.count
        unusual = goods.custom or goods.custom_name or any(s.is_precious for s in offer.price)
        levels = dict(goods.all_enchantments)
        return cls(price, goods.name, goods.count, levels, offer.sold_out, not unusual)


@attrs.frozen
class Merchant:
    uuid: str
    profession: str
    rank: int
    """Its level, from 1. Each brings new offers."""
    dimension: str
    at: BlockPos
    """Where we last met it."""
    deals: tuple[Deal, ...]

    @classmethod
    def of(cls, entity: Entity, dimension: str, offers: Iterable[m.Offer]) -> "Merchant":
        profession, deals = profession_of(entity) or entity.type.name, tuple(map(Deal.of, offers))
        rank = _number(entity, "level")
        return cls(str(entity.uuid), profession, rank, dimension, entity.position.cell, deals)


def _number(villager: Entity, key: str) -> int:
    data = villager.data.get("villager_data")
    number = data.get(key) if isinstance(data, dict) else 0
    return number if isinstance(number, int) else 0


def profession_of(entity: Entity) -> str | None:
    """None unless it looks as if it trades."""
    if entity.dead or entity.data.get("baby") or entity.type.name not in ("villager", WANDERER):
        return None
    if entity.type.name == WANDERER:
        return WANDERER
    name = dict(enumerate(PROFESSIONS)).get(_number(entity, "villagerProfession"), "villager")
    return None if name in _IDLE else name
