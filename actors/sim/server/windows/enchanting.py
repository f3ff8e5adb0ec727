"""The enchanting table. Its offers follow from the player's seed, the item and the bookshelves."""

import itertools
import random
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from actors.game import BlockPos, Item, Stack
from actors.protocol import messages as m
from actors.sim.server.blocks.world import World
from actors.sim.server.player import components
from actors.sim.server.player.enchantments import ENCHANTMENTS, clash, enchantability, is_of
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player
from actors.sim.server.windows.window import BlockWindow, Destinations

ITEM, LAPIS = range(2)
MOST_SHELVES = 15
_NO_CLUE = -1


class _Offer(NamedTuple):
    level_needed: int
    enchantments: dict[str, int]
    clue_id: int = _NO_CLUE
    clue_level: int = _NO_CLUE


class EnchantingTable(BlockWindow):
    menu, title = "enchantment", "container.enchant"
    loose = (ITEM, LAPIS)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None, None])
        self._seen = self.stacks[: LAPIS + 1]
        self._offers = [_Offer(0, {})] * 3

    @property
    def properties(self) -> Sequence[int]:
        needed, _, clue_ids, clue_levels = zip(*self._offers, strict=True)
        return *needed, self.player.enchanting_seed, *clue_ids, *clue_levels

    def limit(self, slot: int, stack: Stack) -> int:
        if slot == LAPIS and stack.name != "lapis_lazuli":
            return 0
        return 1 if slot == ITEM else components.stack_limit(stack)

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        return [[LAPIS if stack.name == "lapis_lazuli" else ITEM]]

    def empties_backwards(self, slot: int) -> bool:
        return True

    def settle(self) -> None:
        if self._seen == (laid := [self[ITEM], self[LAPIS]]):
            return
        self._seen, stack = laid, self[ITEM]
        if stack is None or stack.enchantments or not enchantability(stack.item):
            self._offers = [_Offer(0, {})] * 3
            return
        dice, shelves = self._dice("levels"), _shelves(self.level.world, self.cells[0])
        self._offers = []
        for row in range(3):
            base = dice.randint(1, 8) + shelves // 2 + dice.randint(0, shelves)
            needed = (max(base // 3, 1), base * 2 // 3 + 1, max(base, 2 * shelves))[row]
            self._offers.append(self._offer(stack.item, row, needed if needed > row else 0))

    def press(self, message: m.ClickButton) -> None:
        """An offer needs its level, but costs only its row's number, in levels and in lapis."""
        player, stack, lapis = self.player, self[ITEM], self[LAPIS]
        if stack is None or not 0 <= message.button < len(self._offers):
            return
        offer, cost = self._offers[message.button], message.button + 1
        affords = lapis and lapis.count >= cost and player.experience.level >= offer.level_needed
        if not (offer.enchantments and (affords or player.creative)):
            return
        if stack.name == "book":
            book = self.server.game.items.named("enchanted_book")
            self[ITEM] = attrs.evolve(stack, item=book, stored_enchantments=offer.enchantments)
        else:
            self[ITEM] = attrs.evolve(stack, enchantments=offer.enchantments)
        if lapis and not player.creative:
            self[LAPIS] = fewer(lapis, cost)
        player.experience.add_levels(-cost)
        player.enchanting_seed = self.server.random.getrandbits(31)

    def _dice(self, purpose: object) -> random.Random:
        return random.Random(f"{self.server.config.seed} {self.player.enchanting_seed} {purpose}")

    def _offer(self, item: Item, row: int, needed: int) -> _Offer:
        dice, known = self._dice(row), self.server.game.enchantments
        chosen = choose(dice, item, needed, known) if needed else {}
        if item.name == "book" and len(chosen) > 1:
            del chosen[dice.choice(list(chosen))]
        if not chosen:
            return _Offer(needed, {})
        clue = dice.choice(list(chosen))
        return _Offer(needed, chosen, known.index(clue), chosen[clue])


def choose(dice: random.Random, item: Item, power: int, known: Sequence[str]) -> dict[str, int]:
    power += 1 + sum(dice.randint(0, enchantability(item) // 4) for _ in range(2))
    power = max(round(power * (1 + dice.triangular(-0.15, 0.15))), 1)
    open_to = {
        name: level
        for name in known
        if (kind := ENCHANTMENTS[name]).at_table
        and (item.name == "book" or is_of(item, kind.at_table))
        and (level := kind.level_at(power))
    }
    chosen: dict[str, int] = {}
    while open_to:
        (name,) = dice.choices(list(open_to), [ENCHANTMENTS[each].weight for each in open_to])
        chosen[name] = open_to.pop(name)
        open_to = {other: level for other, level in open_to.items() if not clash(name, other)}
        if dice.randrange(50) > power:
            break
        power //= 2
    return chosen


def _shelves(world: World, table: BlockPos) -> int:
    """Those two blocks away, level with it or one higher, with nothing between."""
    lets_through = world.game.block_tags["enchantment_power_transmitter"]
    count = sum(
        world.name(table.offset(x, y, z)) == "bookshelf"
        and world.name(table.offset(int(x / 2), y, int(z / 2))) in lets_through
        for x, y, z in itertools.product(range(-2, 3), range(2), range(-2, 3))
        if 2 in (abs(x), abs(z))
    )
    return min(count, MOST_SHELVES)
