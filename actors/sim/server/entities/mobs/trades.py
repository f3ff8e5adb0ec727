"""What merchants offer: a choice of the trades in the data of 26.2, for every version."""

import math
import random
from collections.abc import Mapping

import attrs

from actors.game import GameData, Stack
from actors.game.floats import f32
from actors.protocol import messages as m
from actors.sim.server.player.enchantments import ENCHANTMENTS

_COAL = "15 coal > 1 emerald 16 2"
_SMITHS_SECOND = "4 iron_ingot > 1 emerald 12 10, 36 emerald > 1 bell 12 5 !"
TRADES: Mapping[str, tuple[str, ...]] = {
    "armorer": (
        f"{_COAL}, 4 emerald > 1 iron_boots 12 1 !, 5 emerald > 1 iron_helmet 12 1 !",
        f"{_SMITHS_SECOND}, 1 emerald > 1 chainmail_boots 12 5 !",
        "1 diamond > 1 emerald 12 20, 5 emerald > 1 shield 12 10 !",
    ),
    "butcher": (
        "14 chicken > 1 emerald 16 2, 7 porkchop > 1 emerald 16 2, 1 emerald > 1 rabbit_stew 12 1",
        f"{_COAL}, 1 emerald > 8 cooked_chicken 16 5, 1 emerald > 5 cooked_porkchop 16 5",
    ),
    "cartographer": ("24 paper > 1 emerald 12 2, 7 emerald > 1 map 12 1",),
    "cleric": (
        "32 rotten_flesh > 1 emerald 16 2, 1 emerald > 2 redstone 12 1",
        "3 gold_ingot > 1 emerald 12 10, 1 emerald > 1 lapis_lazuli 12 5",
        "2 rabbit_foot > 1 emerald 12 20, 4 emerald > 1 glowstone 12 10",
        "9 glass_bottle > 1 emerald 12 30, 5 emerald > 1 ender_pearl 12 15",
        "22 nether_wart > 1 emerald 12 30, 3 emerald > 1 experience_bottle 12 30",
    ),
    "farmer": (
        "20 wheat > 1 emerald 16 2, 22 carrot > 1 emerald 16 2, 1 emerald > 6 bread 16 1",
        "6 pumpkin > 1 emerald 12 10, 1 emerald > 4 apple 16 5, 1 emerald > 4 pumpkin_pie 12 5",
        "4 melon > 1 emerald 12 20, 3 emerald > 18 cookie 12 10",
        "3 emerald > 1 cake 12 15",
        "3 emerald > 3 golden_carrot 12 30, 4 emerald > 3 glistering_melon_slice 12 30",
    ),
    "fisherman": (
        "10 coal > 1 emerald 16 2, 20 string > 1 emerald 16 2, 6 cod 1 emerald > 6 cooked_cod 16 1",
        "15 cod > 1 emerald 16 10, 2 emerald > 1 campfire 12 5",
    ),
    "fletcher": (
        "32 stick > 1 emerald 16 2, 1 emerald > 16 arrow 12 1, 10 gravel 1 emerald > 10 flint 12 1",
        "26 flint > 1 emerald 12 10, 2 emerald > 1 bow 12 5",
        "14 string > 1 emerald 16 20, 3 emerald > 1 crossbow 12 10",
    ),
    "leatherworker": ("6 leather > 1 emerald 16 2", "26 flint > 1 emerald 12 10"),
    "librarian": (
        "24 paper > 1 emerald 16 2, 9 emerald > 1 bookshelf 12 1, "
        "0 emerald 1 book > 1 enchanted_book 12 1 !",
        "4 book > 1 emerald 12 10, 1 emerald > 1 lantern 12 5",
        "5 ink_sac > 1 emerald 12 20, 1 emerald > 4 glass 12 10",
        "5 emerald > 1 clock 12 15, 4 emerald > 1 compass 12 15",
    ),
    "mason": (
        "10 clay_ball > 1 emerald 16 2, 1 emerald > 10 brick 16 1",
        "20 stone > 1 emerald 16 10, 1 emerald > 4 chiseled_stone_bricks 16 5",
        "16 granite > 1 emerald 16 20, 1 emerald > 4 dripstone_block 16 10",
        "12 quartz > 1 emerald 12 30, 1 emerald > 1 blue_terracotta 12 15",
        "1 emerald > 1 quartz_block 12 30, 1 emerald > 1 quartz_pillar 12 30",
    ),
    "shepherd": ("18 white_wool > 1 emerald 16 2, 2 emerald > 1 shears 12 1",),
    "toolsmith": (f"{_COAL}, 1 emerald > 1 stone_pickaxe 12 1 !", _SMITHS_SECOND),
    "weaponsmith": (f"{_COAL}, 3 emerald > 1 iron_axe 12 1 !", _SMITHS_SECOND),
    "wandering_trader": (
        "4 baked_potato > 1 emerald 2 1, 1 emerald > 8 acacia_log 4 1, "
        "5 emerald > 1 acacia_sapling 8 1, 1 emerald > 1 beetroot_seeds 12 1, "
        "1 emerald > 1 melon_seeds 12 1, 4 emerald > 1 slime_ball 5 1, "
        "2 emerald > 1 glowstone 5 1, 3 emerald > 1 cactus 8 1, 1 emerald > 1 sugar_cane 8 1",
    ),
}
"""For each level: the price, the goods, the uses and the merchant's experience. With "!", demand
and reputation move the price four times as much."""
_NOT_TRADED = ("soul_speed", "swift_sneak", "wind_burst")


@attrs.define(eq=False)
class Trade:
    wants: tuple[Stack, ...]
    gives: Stack
    max_uses: int = 12
    experience: int = 1
    multiplier: float = 0.05
    uses: int = 0
    demand: int = 0

    @property
    def sold_out(self) -> bool:
        return self.uses >= self.max_uses

    def price(self, reputation: int) -> tuple[Stack, ...]:
        first = self.wants[0]
        rise = max(math.floor(f32(first.count * self.demand * f32(self.multiplier))), 0)
        count = min(max(first.count + rise + self._special(reputation), 1), first.item.stack_size)
        return attrs.evolve(first, count=count), *self.wants[1:]

    def stated(self, reputation: int) -> m.Offer:
        markup = self.demand, self.multiplier, self._special(reputation)
        return m.Offer(self.wants, self.gives, self.sold_out, markup)

    def restock(self) -> None:
        self.demand, self.uses = self.demand + 2 * self.uses - self.max_uses, 0

    def _special(self, reputation: int) -> int:
        return -math.floor(f32(reputation * f32(self.multiplier)))


def parsed(game: GameData, row: str) -> Trade:
    """Of a row as in `TRADES`."""
    price, goods = (side.split() for side in row.split(">"))
    words = [*price, *goods[:2]]
    pairs = zip(words[::2], words[1::2], strict=True)
    *wants, gives = (Stack(game.items.named(name), int(count)) for count, name in pairs)
    return Trade(tuple(wants), gives, int(goods[2]), int(goods[3]), 0.2 if "!" in goods else 0.05)


def drawn(game: GameData, dice: random.Random, kind: str, level: int, count: int) -> list[Trade]:
    rows = [row for listed in TRADES.get(kind, ())[level - 1 : level] for row in listed.split(",")]
    trades = [parsed(game, row) for row in dice.sample(rows, min(count, len(rows)))]
    for trade in trades:
        if trade.gives.name == "enchanted_book":
            name = dice.choice([each for each in game.enchantments if each not in _NOT_TRADED])
            strength = dice.randint(1, ENCHANTMENTS[name].max_level)
            cost = 2 + dice.randrange(5 + 10 * strength) + 3 * strength
            cost *= 1 if ENCHANTMENTS[name].at_table else 2
            trade.wants = attrs.evolve(trade.wants[0], count=min(cost, 64)), trade.wants[1]
            trade.gives = attrs.evolve(trade.gives, stored_enchantments={name: strength})
    return trades
