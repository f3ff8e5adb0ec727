"""The stonecutter. A button chooses among the recipes for what lies in it."""

from collections.abc import Sequence

from actors.game import BlockPos, Feature, Stack
from actors.game.recipes import Cutting
from actors.protocol import messages as m
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player
from actors.sim.server.windows.recipe_packs import result_of
from actors.sim.server.windows.window import BlockWindow, Destinations

INPUT, RESULT = range(2)
_NO_CHOICE = -1


class Stonecutter(BlockWindow):
    menu, title = "stonecutter", "container.stonecutter"
    result, loose = RESULT, (INPUT,)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None, None])
        self._laid: str | None = None
        self._recipes: list[Cutting] = []
        self._chosen = _NO_CHOICE

    @property
    def properties(self) -> Sequence[int]:
        return (self._chosen,)

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        return [self.loose if self._cutting(stack.name) else self.across(slot)]

    def press(self, message: m.ClickButton) -> None:
        if 0 <= message.button < len(self._recipes):
            self._chosen = message.button

    def settle(self) -> None:
        """Another item, or none, clears the choice."""
        stack = self[INPUT]
        if self._laid != (name := stack.name if stack else None):
            self._laid, self._recipes, self._chosen = name, self._cutting(name), _NO_CHOICE
        recipe = None if self._chosen == _NO_CHOICE else self._recipes[self._chosen]
        self[RESULT] = result_of(self.server.game, recipe.result, recipe.count) if recipe else None

    def taken(self, slot: int) -> None:
        if slot == RESULT and (stack := self[INPUT]):
            self[INPUT] = fewer(stack, 1)
            self.settle()

    def _cutting(self, name: str | None) -> list[Cutting]:
        """By their results' names, and from 1.21.2 in the order in which they were sent."""
        game = self.server.game
        found = [each for each in game.recipes.stonecutting if name in each.ingredient]
        as_sent = game.version.has(Feature.RECIPE_DISPLAYS)
        return found if as_sent else sorted(found, key=lambda each: each.result)
