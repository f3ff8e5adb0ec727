"""Coming by a crafting table or a furnace: one that stands, or else our own."""

from collections.abc import Collection, Sequence

import attrs

from actors.body.body import Body, BodyParts
from actors.game import BlockPos
from actors.planning import TABLE
from actors.runtime import BodyError
from actors.workshop import stations
from actors.workshop.furnace import FURNACES
from actors.workshop.stations import Site
from actors.world import World

_MOST_FURNACES = 4
_TABLES = (TABLE, "stonecutter", "loom", "smithing_table")
"""Those that keep nothing."""


@attrs.frozen
class Workplace:
    """The rules of borrowing.

    Anyone's table will do, since using one takes nothing from it. A furnace holds things, so
    another's is used only when we are asked to smelt, if it proves to hold nothing of theirs, and
    never in a protected area.
    """

    blocks: Sequence[str]
    """Any of these will do. We put down the first that we carry."""
    site: Site
    unasked: bool = False
    """It is a job's own means to some other end."""
    ours: Sequence[BlockPos] = ()
    shunned: Collection[BlockPos] = ()

    @property
    def _is_table(self) -> bool:
        return self.blocks[0] in _TABLES

    @property
    def _name(self) -> str:
        return "crafting table" if self._is_table else "furnace"

    async def standing(self, body: BodyParts) -> list[BlockPos]:
        """Those worth a try: our own, newest first, then the nearest that we may borrow."""
        world, site = body.world, self.site
        found = [at for at in reversed(self.ours) if world.terrain.block(at).name in self.blocks]
        if self._is_table:
            tables = await site.find(body, self.blocks, "a crafting table")
            return [*found, *(at for at in tables if at not in self.shunned)][:1]
        if not self.unasked:
            # One that is named is opened whatever its kind or place, to say what is wrong.
            near = await site.find(body, FURNACES if site.at else self.blocks, "a furnace")
            found += [
                at for at in near if site.at or not world.limits.protects(at, world.dimension)
            ]
        return found[:_MOST_FURNACES]

    def carried(self, world: World) -> str | None:
        """What we could put down."""
        have = world.slots.totals()
        return next((name for name in self.blocks if have[name] and self.site.may_place), None)

    async def put_down(self, body: Body) -> BlockPos:
        name = self.carried(body.world) or self.blocks[-1]
        return await stations.put_down(body, body.world.game.items.named(name))

    def none_near(self) -> BodyError:
        return self.site.none_near(self._name)
