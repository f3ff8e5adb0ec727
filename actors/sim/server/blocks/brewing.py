"""Brewing stands, as in Paper's BrewingStandBlockEntity. One is ticked only while it brews."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Stack
from actors.game.brewing import Potion, mixes
from actors.sim.server.entities import items
from actors.sim.server.player.inventory import Slots, fewer

if TYPE_CHECKING:
    from actors.sim.server.level import Level

BOTTLES, INGREDIENT, FUEL = range(3), 3, 4
SLOTS = 5
BREW_TICKS, CHARGES = 400, 20


class BrewingStand:
    def __init__(self, level: Level, cell: BlockPos, slots: Slots) -> None:
        self.cell, self.slots, self._level = cell, slots, level
        self.ticks_left = self.charges = 0
        self._brewing: str | None = None

    def is_ingredient(self, stack: Stack) -> bool:
        return any(stack.name in made for made in mixes(self._level.game).values())

    def wake(self) -> None:
        """After its slots may have changed."""
        self._level.containers.busy[self.cell] = self

    def step(self) -> bool:
        """One tick. False once nothing will happen until its slots change."""
        slots, was_brewing = self.slots, self.ticks_left > 0
        fuel, ingredient = slots[FUEL], slots[INGREDIENT]
        if not self.charges and fuel and fuel.name == "blaze_powder":
            self.charges, slots[FUEL] = CHARGES, fewer(fuel, 1)
        results = {slot: made for slot in BOTTLES if (made := self._mixed(slots[slot]))}
        if not (results and ingredient):
            self.ticks_left = 0
        elif was_brewing:
            self.ticks_left -= 1
            if not self.ticks_left:
                self._finish(ingredient, results)
            elif ingredient.name != self._brewing:
                self.ticks_left = 0
        elif self.charges:
            self.charges -= 1
            self.ticks_left, self._brewing = BREW_TICKS, ingredient.name
        if not was_brewing or not self.ticks_left:
            shown = {f"has_bottle_{slot}": str(bool(slots[slot])).lower() for slot in BOTTLES}
            self._level.world.alter(self.cell, **shown)
        return was_brewing or self.ticks_left > 0

    def _mixed(self, bottle: Stack | None) -> Stack | None:
        game, ingredient = self._level.game, self.slots[INGREDIENT]
        potion = Potion.of(bottle) if bottle else None
        made = mixes(game).get(potion, {}).get(ingredient.name) if potion and ingredient else None
        return Stack(game.items.named(made.form), potion=made.brew) if made else None

    def _finish(self, ingredient: Stack, results: dict[int, Stack]) -> None:
        for slot, stack in results.items():
            self.slots[slot] = stack
        self.slots[INGREDIENT] = fewer(ingredient, 1)
        if ingredient.name == "dragon_breath":
            bottle = Stack(self._level.game.items.named("glass_bottle"))
            if self.slots[INGREDIENT]:
                items.pop_from(self._level, self.cell, [bottle])
            else:
                self.slots[INGREDIENT] = bottle
