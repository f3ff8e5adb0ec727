"""A merchant's window, after Pumpkin's merchant_screen_handler.rs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Stack
from actors.protocol import messages as m
from actors.sim.server.entities.mobs.trades import Trade
from actors.sim.server.player.inventory import fewer
from actors.sim.server.windows.window import BEYOND_REACH, BlockWindow, Destinations

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.villagers import Merchant
    from actors.sim.server.player.player import Player

FIRST, SECOND, RESULT = range(3)
_ENTITY_REACH = 3.0


class MerchantWindow(BlockWindow):
    """It sends the offers once. A client counts their uses by itself."""

    menu = "merchant"
    result, loose = RESULT, (FIRST, SECOND)

    def __init__(self, player: Player, merchant: Merchant) -> None:
        super().__init__(player, [], [None] * 3)
        self.merchant, self.title = merchant, merchant.title
        self._reputation = merchant.reputation[player.name]
        self._chosen = 0

    @property
    def usable(self) -> bool:
        mob = self.merchant.mob
        near = self.player.position.distance(mob.position) < _ENTITY_REACH + BEYOND_REACH
        return near and mob.alive and self.merchant.customer is self.player

    def send_offers(self) -> None:
        offers = tuple(trade.stated(self._reputation) for trade in self.merchant.trades)
        self.player.send(m.Offers(self.id, offers))

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        return [self.across(slot)]

    def select(self, index: int) -> None:
        """What lay there goes back, and as much of the price as fits is laid out."""
        if not 0 <= index < len(self.merchant.trades):
            return
        self._chosen = index
        for slot in self.loose:
            for place in sorted(self.carried, key=lambda each: (self[each] is None, -each)):
                self._move(slot, place)
        if not (self[FIRST] or self[SECOND]):
            for slot, cost in zip(self.loose, self.merchant.trades[index].wants, strict=False):
                for place in self.carried:
                    if (stack := self[place]) and stack.item == cost.item:
                        self._move(place, slot)

    def settle(self) -> None:
        paid = self._paid_for()
        self[RESULT] = paid[0].gives if paid else None

    def taken(self, slot: int) -> None:
        if slot == RESULT and (paid := self._paid_for()):
            trade, slots = paid
            for each, cost in zip(slots, trade.price(self._reputation), strict=False):
                self[each] = (stack := self[each]) and fewer(stack, cost.count)
            self.merchant.traded(trade, self.player)
            self.settle()

    def close(self) -> None:
        super().close()
        if self.merchant.customer is self.player:
            self.merchant.customer = None

    def _paid_for(self) -> tuple[Trade, tuple[int, int]] | None:
        """With the first offer chosen, or none, any that the payment suits."""
        trades = self.merchant.trades
        for trade in [trades[self._chosen]] if self._chosen else trades:
            for slots in ((FIRST, SECOND), (SECOND, FIRST)):
                laid = [stack for slot in slots if (stack := self[slot])]
                price = trade.price(self._reputation)
                if self[slots[0]] and len(laid) == len(price) and all(map(_covers, laid, price)):
                    return None if trade.sold_out else (trade, slots)
        return None

    def _move(self, source: int, target: int) -> None:
        stack, there = self[source], self[target]
        if stack and (there is None or there.stacks_with(stack)):
            had = there.count if there else 0
            moved = min(stack.count, self.limit(target, stack) - had)
            self[source], self[target] = fewer(stack, moved), stack.with_count(had + moved)


def _covers(laid: Stack, cost: Stack) -> bool:
    return laid.item == cost.item and laid.count >= cost.count


def select(player: Player, message: m.SelectOffer) -> None:
    if isinstance(window := player.window, MerchantWindow) and window.usable:
        window.select(message.index)
        window.settle()
        window.send_changes()
