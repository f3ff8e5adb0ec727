"""Furnaces, blast furnaces and smokers. One is ticked only while something in it can change."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import BlockPos, Stack
from actors.game.recipes import Cooking, Recipes
from actors.sim.server.player import components
from actors.sim.server.player.inventory import Slots, fewer
from actors.sim.server.windows.recipe_packs import result_of

if TYPE_CHECKING:
    from actors.sim.server.level import Level

KINDS = ("furnace", "blast_furnace", "smoker")
INPUT, FUEL, OUTPUT = range(3)
USUAL_COOK_TICKS = 200
COOLING = 2
"""Ticks of progress lost on each tick without a fire."""


class Furnace:
    def __init__(self, level: Level, cell: BlockPos, slots: Slots) -> None:
        self.cell, self.slots = cell, slots
        self.kind = level.world.name(cell)
        self.burn_left = self.burn_ticks = self.cooked = self.cook_ticks = 0
        self._level = level
        self._experience = 0.0
        self._input: Stack | None = None
        self._recipe: Cooking | None = None

    @property
    def _recipes(self) -> Recipes:
        return self._level.game.recipes

    def recipe_for(self, stack: Stack) -> Cooking | None:
        found = (each for each in self._recipes.cooking_of(stack.name) if each.station == self.kind)
        return next(found, None)

    def burn_time(self, stack: Stack) -> int:
        return self._recipes.fuel_ticks.get(stack.name, 0) // (1 if self.kind == "furnace" else 2)

    def collect_experience(self) -> int:
        """The fraction is a chance of one more point."""
        whole, fraction = divmod(round(self._experience, 6), 1)
        self._experience = 0.0
        return int(whole) + (fraction > 0 and self._level.random.random() < fraction)

    def wake(self) -> None:
        """After its slots may have changed. Another kind of input starts from nothing."""
        old, new = self._input, self.slots[INPUT]
        if old is not new and not (old and new and old.stacks_with(new)):
            self._recipe = self.recipe_for(new) if new else None
            self.cooked = 0
            self.cook_ticks = self._recipe.ticks if self._recipe else USUAL_COOK_TICKS
        self._input = new
        self._level.containers.busy[self.cell] = self

    def step(self) -> bool:
        """One tick. False once nothing will happen until its slots change."""
        was_lit = self.burn_left > 0
        self.burn_left -= was_lit
        recipe = self._recipe if self._has_room() else None
        if recipe and not self.burn_left:
            self._light()
        if recipe and self.burn_left:
            self.cooked += 1
            if self.cooked >= self.cook_ticks:
                self._finish(recipe)
        elif self.burn_left or (self.slots[FUEL] and self.slots[INPUT]):
            self.cooked = 0
        else:
            self.cooked = max(self.cooked - COOLING, 0)
        if was_lit != (self.burn_left > 0):
            self._level.world.alter(self.cell, lit="false" if was_lit else "true")
        return bool(self.burn_left or self.cooked)

    def _has_room(self) -> bool:
        there, recipe = self.slots[OUTPUT], self._recipe
        if recipe is None or there is None:
            return True
        has_room = there.count < components.stack_limit(there)
        return there.name == self._stack(recipe.result).name and has_room

    def _light(self) -> None:
        fuel = self.slots[FUEL]
        self.burn_left = self.burn_ticks = self.burn_time(fuel) if fuel else 0
        if fuel and self.burn_left:
            left = self._recipes.remainders.get(fuel.name)
            self.slots[FUEL] = fewer(fuel, 1) or (self._stack(left) if left else None)

    def _finish(self, recipe: Cooking) -> None:
        raw, fuel, done = self.slots
        self.slots[OUTPUT] = self._stack(recipe.result, 1 + (done.count if done else 0))
        if raw and raw.name == "wet_sponge" and fuel and fuel.name == "bucket":
            self.slots[FUEL] = self._stack("water_bucket")
        self.slots[INPUT] = fewer(raw, 1) if raw else None
        self.cooked = 0
        self._experience += recipe.experience
        self.wake()

    def _stack(self, name: str, count: int = 1) -> Stack:
        return result_of(self._level.game, name, count)
