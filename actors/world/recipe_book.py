"""The server's recipes, read off the loop and put into `world.game`."""

from __future__ import annotations

import functools
import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import attrs
import trio

from actors.game import Feature, GameData, Stack, game_data
from actors.game.mod_recipes import with_mods
from actors.game.recipes import Recipe, Recipes, StatedRecipe
from actors.game.server_recipes import with_stated
from actors.protocol import messages as m
from actors.runtime import Signal, off_loop
from actors.world.part import WorldPart

if TYPE_CHECKING:
    from actors.world.mirror import World

MOST_UNLOCKED = 20_000
MOST_UNREAD_BYTES = 2**23
_BYTES_TO_KEEP_ONE = 512
_REST_SECONDS = 0.1
"""Between two readings, so that a stream of unlocks is taken in together."""

logger = logging.getLogger(__name__)


class RecipeBook(WorldPart):
    """`world.game` follows a moment after each packet. To plan with it, await `caught_up`."""

    handles = (m.UnreadRecipes, m.Tags, m.Renumbered)

    def __init__(self, world: World) -> None:
        self._world, self._base = world, world.game
        self._unread: list[m.UnreadRecipes] = []
        self._unread_bytes = 0
        self.unreadable = False
        """Some that the server sent could not be read."""
        self._list: m.RecipeList | None = None
        self._unlocked: dict[int, StatedRecipe] = {}
        self._inputs = m.RecipeInputs({})
        self._counts: dict[Recipe, int] = {}
        self._changes, self._changes_read = 1, 0  # The tags of the login are the first.
        self._running = False
        self._signal = Signal()

    def apply(self, message: m.Message) -> None:
        if isinstance(message, m.UnreadRecipes):
            self._unread.append(message)
            self._unread_bytes += message.size + _BYTES_TO_KEEP_ONE
            while self._unread_bytes > MOST_UNREAD_BYTES:
                self._unread_bytes -= self._unread.pop(0).size + _BYTES_TO_KEEP_ONE
        self._note_change()

    def note_count(self, recipe: Recipe, count: int) -> None:
        """The grid has shown that it makes so many."""
        self._counts = {old: n for old, n in self._counts.items() if old.result != recipe.result}
        self._counts[recipe] = count
        self._note_change()

    @property
    def caveat(self) -> str:
        """To follow the words that no recipe makes something."""
        if self.unreadable:
            return "; some of this server's recipes could not be read"
        has_more = self._world.game.version.has(Feature.RECIPE_DISPLAYS)
        is_changed = self._world.game is not game_data(self._world.game.version)
        return "; a server tells of its own only once they are unlocked" * (has_more and is_changed)

    async def caught_up(self) -> None:
        """Wait until `world.game` has all that the server had sent by now."""
        changes = self._changes
        if self._running and self._changes_read < changes:
            await self._signal.until(lambda: self._changes_read >= changes or not self._running)

    def totals(self, stacks: Iterable[Stack | None] | None = None) -> Counter[str]:
        """Of a data pack's items, by their names in the recipes. By default, of those we carry."""
        recipes, totals = self._world.game.recipes, Counter[str]()
        carried = (stack for _, stack in self._world.slots.stacks())
        for stack in filter(None, carried if stacks is None else stacks):
            if name := recipes.product_of(stack):
                totals[name] += stack.count
        return totals

    async def run(self) -> None:
        world, self._running = self._world, True
        try:
            while True:
                await self._signal.until(lambda: self._changes_read < self._changes)
                changes, unread = self._changes, self._unread
                self._unread, self._unread_bytes = [], 0
                work = functools.partial(self._read, world.game, unread, dict(self._counts))
                recipes = await off_loop(work, abandon=True)
                world.game = world.game.overridden(recipes=recipes)
                self._changes_read = changes
                self._signal.fire()
                await trio.sleep(_REST_SECONDS)
        finally:
            self._running = False
            self._signal.fire()

    def _note_change(self) -> None:
        self._changes += 1
        self._signal.fire()

    def _read(
        self, game: GameData, unread: Sequence[m.UnreadRecipes], counts: Mapping[Recipe, int]
    ) -> Recipes:
        """In a thread, which alone touches what the server has stated."""
        for each in unread:
            self._take(each.read())
        base = self._base.recipes
        if self._list:
            recipes = _with_list(game.overridden(recipes=base), self._list)
        else:
            stated = [*self._unlocked.values(), *self._inputs.stonecutting]
            recipes = with_stated(game, base, stated, inputs=self._inputs.by_station)
        recipes = with_mods(game, recipes)
        if counts:
            crafting = (attrs.evolve(r, count=counts.get(r, r.count)) for r in recipes.crafting)
            recipes = attrs.evolve(recipes, crafting=tuple(crafting))
        if recipes == base:
            return base
        hash(recipes)  # It is kept, and too slow for the loop.
        return recipes

    def _take(self, message: m.Message) -> None:
        match message:
            case m.RecipeList():
                self._list, self.unreadable = message, not message.whole
            case m.RecipesUnlocked():
                self.unreadable = not message.whole or (self.unreadable and not message.replace)
                self._unlocked = {**({} if message.replace else self._unlocked), **message.recipes}
                if len(self._unlocked) > MOST_UNLOCKED:
                    self._unlocked = dict(islice(self._unlocked.items(), MOST_UNLOCKED))
            case m.RecipesLocked():
                for number in message.numbers:
                    self._unlocked.pop(number, None)
            case m.RecipeInputs():
                self._inputs = message
            case m.Undecoded():
                self.unreadable = True
                logger.debug("could not read %s: %s", message.packet, message.why)


@functools.lru_cache(4)
def _with_list(game: GameData, listed: m.RecipeList) -> Recipes:
    """Every bot on a server gets the same."""
    return with_stated(game, game.recipes, listed.recipes, whole=listed.whole)
