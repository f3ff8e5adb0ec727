"""`bot.workshop`: crafting, smelting, containers and stations."""

import math

from actors.context import BotContext
from actors.game import groups
from actors.game.recipes import Recipe
from actors.planning.fuel import plain_fuels
from actors.runtime import BodyError, Reason, off_loop
from actors.workshop import (
    craft,
    smelt,
)
from actors.workshop.container_calls import ContainerCalls
from actors.workshop.craft import Crafting
from actors.workshop.naming import NEARBY
from actors.workshop.smelt import Smelting, Way
from actors.workshop.station_calls import StationCalls
from actors.workshop.stations import Site
from actors.workshop.store import Stowing
from actors.world import Progress


class Workshop(ContainerCalls, StationCalls):
    """Names may be short: "planks" is any wood's. An unknown one raises `UnknownName`.

    Each action fills in its `report` as it goes, so pass one to see how far a cancelled or failed
    one got. However it ends, its window is closed and nothing is left on a grid or the cursor.
    """

    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._last = Stowing()

    # Crafting

    def recipes(self, name: str) -> list[Recipe]:
        book = self._context.world.game.recipes
        return [recipe for item in self.results_meant(name) for recipe in book.making(item)]

    async def makeable(self) -> list[str]:
        """What we could craft from what we carry, given a table."""
        world = self._context.world
        await world.recipes.caught_up()
        game, have = world.game, world.slots.materials()
        return await off_loop(lambda: craft.makeable(game, have))

    async def craft(
        self,
        name: str,
        count: int = 1,
        *,
        more: bool = False,
        table: Site | None = NEARBY,
        dry_run: bool = False,
        report: Crafting | None = None,
        progress: Progress | None = None,
    ) -> Crafting:
        """Craft until we carry `count`, or that many `more`, parts and table included."""
        site, work = table and self._checked(table), report or Crafting()
        await self._context.world.recipes.caught_up()
        game = self._context.world.game
        if whole := groups.pieces(game, groups.name_meant(game, name)):
            raise BodyError(
                f"that is a set of {len(whole)} items: {', '.join(whole)}",
                reason=Reason.BAD_ARGUMENT,
                hint="craft each of them, or obtain the set",
            )
        request = craft.CraftRequest(self.results_meant(name), count, more, site)
        if dry_run:
            await craft.prepare(self._context.parts, request, work)
        else:
            await self._context.act("crafting", lambda b: craft.make(b, request, work), progress)
        return work

    # Smelting

    def smeltings(self, name: str | None = None) -> list[Way]:
        """The ways to make or use up `name`; with none, those for what we carry."""
        world = self._context.world
        if name is not None:
            return smelt.ways_to(world, self.results_meant(name))
        have = world.slots.materials()
        return [way for way in smelt.ways_to(world, list(have)) if have[way.ingredient]]

    def fuels(self) -> dict[str, int]:
        """What we carry that we would burn unasked, in that order."""
        world = self._context.world
        have = world.slots.materials()
        return {name: have[name] for name in plain_fuels(world.game) if have[name]}

    async def smelt(
        self,
        name: str,
        count: int = 1,
        *,
        fuel: str | None = None,
        furnace: Site = NEARBY,
        wait: float = 0.0,
        deadline: float = math.inf,
        dry_run: bool = False,
        report: Smelting | None = None,
        progress: Progress | None = None,
    ) -> Smelting:
        """Take what is ready and load the rest of `count`, a stack at most; 0 only takes.

        `name` is the product or the input. It stays up to `wait` seconds for more, but not so
        long as to end after `deadline` on Trio's clock.
        """
        await self._context.world.recipes.caught_up()
        fuels = self.meanings(fuel) if fuel else ()
        site, work = self._checked(furnace), report or Smelting()
        request = smelt.SmeltRequest(self.results_meant(name), count, fuels, site, wait, deadline)
        if dry_run:
            await smelt.prepare(self._context.parts, request, work)
        else:
            await self._context.act("smelting", lambda b: smelt.smelt(b, request, work), progress)
        return work
