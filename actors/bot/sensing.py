"""What a bot can be asked about itself and the blocks around it."""

import math
from contextlib import suppress
from functools import partial

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.bot import reports
from actors.context import BotContext, Point, Where, cell_of, destination_of
from actors.game import GameData, Vec3
from actors.hands.aim import known_block
from actors.inventory import choose
from actors.runtime import BodyError, Disconnected, Reason, off_loop
from actors.skills.travel import routes
from actors.skills.travel.ground import on_ground
from actors.world import World, search

FARTHEST_SEARCH = 64
LARGEST_READ = (128 + 16) ** 3
"""Each side counts a section more, for those that it cuts."""


class Sensing:
    """The part of `Bot` that only reads, and so needs no turn with the body."""

    _context: BotContext

    def status(self) -> reports.Status:
        return reports.status_of(self._world)

    def belongings(self) -> reports.Belongings:
        return reports.belongings_of(self._world)

    @property
    def inventory_is_uncertain(self) -> bool:
        """The server has sent slots that we could not read. False while we are offline."""
        with suppress(Disconnected):
            return self._world.slots.uncertain
        return False

    @property
    def game(self) -> GameData | None:
        """The game with this server's recipes, tags and mods. None while we are on no server."""
        with suppress(Disconnected):
            return self._world.game
        return None

    def item_named(self, name: str) -> str:
        """The id of what an action would take this `name` for."""
        return choose(self._world, name).item.name

    def block_named(self, name: str) -> str:
        return self._world.game.blocks.named(name).name

    def neighbours(self, radius: float = 24) -> list[reports.Neighbour]:
        """Mobs within `radius` and every player in range, nearest first."""
        return reports.neighbours_of(self._world, radius)

    def diagnostics(self) -> reports.Diagnostics:
        return reports.diagnostics_of(self._context.parts)

    @property
    def doing(self) -> str | None:
        """What holds the body."""
        return holder.purpose if (holder := self._context.body_lock.holder) else None

    def block_at(self, position: Point) -> str:
        """Raises `BodyError` where the world is not loaded, or does not reach.

        Here and below, unless `Settings.xray` is on, the ore, loot and spawners that we have not
        seen read as what surrounds them.
        """
        known_block(self._world, cell := cell_of(position))
        return self._world.vision.block(cell).name

    def read_blocks(self, low: Point, high: Point, *, xray: bool = False) -> NDArray[np.uint16]:
        """The server's state ids in a box, corners included, indexed [y, z, x].

        Ids past the game's own stand for unknown, unloaded and out of the world, in that order.
        `xray` hides nothing in this one reading, for a program that checks the mirror.
        """
        first, last = cell_of(low), cell_of(high)
        sides = [b - a + 1 for a, b in zip(first, last, strict=True)]
        if min(sides) < 1 or math.prod(side + 16 for side in sides) > LARGEST_READ:
            raise BodyError(
                "a box runs from its low corner to its high one, and is at most 128 blocks cubed",
                reason=Reason.BAD_ARGUMENT,
            )
        terrain = self._world.terrain if xray else self._world.vision.over(first, last)
        return terrain.region(first, last)

    async def count_blocks(self, radius: int = 16, height: int = 4) -> search.Census:
        """In the box of that half-width and half-height around our feet."""
        check_search(radius, height)
        box = self._world.pose.position.cell, radius, height
        veil = await self._world.vision.look()
        return await off_loop(lambda: search.census(veil.around(*box), *box))

    async def find_blocks(
        self, name: str, radius: int = 16, height: int = 4, limit: int = 10
    ) -> search.Found:
        """In the box of that half-width and half-height around our feet."""
        check_search(radius, height)
        centre, names = self._world.pose.position.cell, [self._world.game.blocks.named(name).name]
        veil = await self._world.vision.look()
        find = partial(search.find_blocks, radius=radius, height=height, limit=limit)
        if (seen := veil.among(names)) is not None:
            return await off_loop(lambda: find(veil.terrain, names, centre, among=seen))
        return await off_loop(lambda: find(veil.around(centre, radius, height), names, centre))

    async def find_path(self, target: Where, *, change_world: bool = True) -> routes.Plan:
        """The route that `walk_to` would start on, as far as the world is loaded."""
        rules = self._context.settings.travel
        rules = rules if change_world else attrs.evolve(rules, dig=False, place=False)
        return await routes.find_path(self._context.parts, destination_of(target), rules)

    def ground_at(self, target: Where) -> Vec3:
        """Where `walk_to` would end. While its chunk is not loaded, the height is a guess."""
        return on_ground(self._world, destination_of(target))

    @property
    def _world(self) -> World:
        return self._context.world


def check_search(radius: int, height: int) -> None:
    if not (0 <= radius <= FARTHEST_SEARCH and 0 <= height <= FARTHEST_SEARCH):
        raise BodyError(
            f"a search reaches from 0 to {FARTHEST_SEARCH} blocks", reason=Reason.BAD_ARGUMENT
        )
