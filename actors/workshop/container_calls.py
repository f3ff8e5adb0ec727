"""The part of `bot.workshop` that works chests, barrels and shulker boxes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import attrs

from actors.events import quoted
from actors.game import BlockPos, Stack, UnknownName, groups
from actors.game.categories import of_category
from actors.inventory import is_brew, is_called
from actors.runtime import BodyError, Reason
from actors.workshop import (
    store,
)
from actors.workshop.container import Contents
from actors.workshop.naming import NEARBY, Naming
from actors.workshop.stations import Site
from actors.workshop.store import Selection, Stowing
from actors.world import Progress

Items = str | Mapping[str, int] | None


class ContainerCalls(Naming):
    """A part of `Workshop`."""

    _last: Stowing
    """The last work at containers, by whose stacks' names a call may choose."""

    async def containers(self, site: Site = NEARBY, *, taking: bool = False) -> list[BlockPos]:
        """Those that we would open, in order."""
        return await store.candidates(self._context.parts, self._checked(site), taking=taking)

    def container_to_place(self, site: Site = NEARBY) -> str | None:
        """The one that `put` would put down if none is near."""
        return store.own_container(self._context.parts, site)

    def box_to_use(
        self, name: Items = None, keep: Sequence[str] = (), *, taking: bool = False
    ) -> Stack | None:
        """The first carried shulker box that `put` or `take` would use."""
        world, chosen = self._context.world, self._selection(name, None, keep)
        return next(iter(store.boxes_for(world, chosen, NEARBY, taking=taking)), None)

    def stowed_as(self, name: str) -> tuple[str, ...]:
        """As `meanings`, but none for a brew, or for a name that a stack we have seen shows.

        It may also be a category, such as "mob drops", or several names with commas.
        """
        try:
            return self.meanings(name)
        except UnknownName:
            stacks = [stack for _, stack in self._context.world.slots.stacks()]
            inside = [*(box.contents for box in stacks), *(each.slots for each in self._last.seen)]
            stacks += (stack for slots in inside for stack in slots if stack)
            if is_brew(name) or any(is_called(stack, name) for stack in stacks):
                return ()
            game, parts = self._context.world.game, name.replace("，", ",").split(",")
            if category := of_category(game, name):
                return category
            if len(parts := [part.strip() for part in parts if part.strip()]) < 2:
                raise
        lists = (self.stowed_as(part) or self.meanings(part) for part in parts)
        return tuple(dict.fromkeys(item for each in lists for item in each))

    def storable(self, name: Items = None, keep: Sequence[str] = ()) -> dict[str, int]:
        """What `put` would choose from."""
        world, chosen = self._context.world, self._selection(name, None, keep)
        return dict(chosen.share(world.game, chosen.carried(world), Counter()))

    def amounts(self, items: Mapping[str, int]) -> dict[str, int]:
        """With each name as the item or group that it means, and each set as its pieces."""
        game, counts = self._context.world.game, Counter[str]()
        for name, count in items.items():
            if count < 1:
                why = f"the count of {quoted(name, 40)} must be at least 1, not {count}"
                raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint="correct the arguments")
            counts[groups.name_meant(game, name)] += count
        return dict(groups.unpacked(game, counts))

    def short_of(self, items: Mapping[str, int], moved: Mapping[str, int]) -> dict[str, int]:
        """What of `items` is not among `moved`."""
        return dict(groups.lacking(self._context.world.game, self.amounts(items), moved))

    async def look_inside(
        self, site: Site = NEARBY, *, progress: Progress | None = None
    ) -> Contents:
        site, work = self._checked(site), Stowing()
        await self._context.act("opening a chest", lambda b: store.look(b, site, work), progress)
        self._last = work
        return work.seen[0]

    async def put(
        self,
        name: Items = None,
        count: int | None = None,
        *,
        keep: Sequence[str] = (),
        site: Site = NEARBY,
        box: bool | None = None,
        deadline: float = math.inf,
        report: Stowing | None = None,
        progress: Progress | None = None,
    ) -> Stowing:
        """With no `name`, everything but `keep` and worn armour. With no `count`, all of it.

        `name` may also be several items or groups, each with its count, here and in `take`.

        With `box` it uses carried shulker boxes; by default, only if nothing else will do. It
        puts no further one down that it could not take back by `deadline`, on Trio's clock.
        """
        chosen, site = self._selection(name, count, keep), self._checked(site)
        chosen = attrs.evolve(chosen, box=box, deadline=deadline)
        work = self._last = report or Stowing()
        await self._context.act("storing", lambda b: store.store(b, chosen, site, work), progress)
        return work

    async def take(
        self,
        name: Items = None,
        count: int | None = None,
        *,
        site: Site = NEARBY,
        box: bool | None = None,
        deadline: float = math.inf,
        report: Stowing | None = None,
        progress: Progress | None = None,
    ) -> Stowing:
        chosen, site = self._selection(name, count, ()), self._checked(site)
        chosen = attrs.evolve(chosen, box=box, deadline=deadline)
        work = self._last = report or Stowing()
        await self._context.act("fetching", lambda b: store.fetch(b, chosen, site, work), progress)
        return work

    def _selection(self, name: Items, count: int | None, keep: Sequence[str]) -> Selection:
        kept = tuple(item for each in keep for item in self.meanings(each))
        if isinstance(name, Mapping):
            if not name or count is not None:
                why = "several items are at least one, and each has its own count"
                raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint="correct the arguments")
            game, amounts = self._context.world.game, self.amounts(name)
            members = tuple(item for each in amounts for item in groups.members(game, each))
            return Selection(members, sum(amounts.values()), kept, each=amounts)
        names = self.stowed_as(name) if name else ()
        return Selection(names or None, count, kept, called=None if names else name or None)
