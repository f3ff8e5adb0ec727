"""`bot.workshop`: crafting, smelting, containers and stations."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import attrs

from actors.body import Body
from actors.context import BotContext
from actors.events import quoted
from actors.game import BlockPos, Stack, UnknownName, groups
from actors.game.categories import of_category
from actors.game.recipes import Recipe
from actors.game.short_names import products_meant
from actors.inventory import is_brew, is_called
from actors.planning.fuel import plain_fuels
from actors.runtime import BodyError, Reason, off_loop
from actors.workshop import (
    anvil,
    craft,
    enchant,
    grindstone,
    loom,
    smelt,
    smithing,
    stonecutter,
    store,
    trading,
)
from actors.workshop.container import Contents
from actors.workshop.craft import Crafting
from actors.workshop.item_station import Worked
from actors.workshop.smelt import Smelting, Way
from actors.workshop.stations import Site
from actors.workshop.store import Selection, Stowing
from actors.workshop.trading import Trading
from actors.world import Progress

_NEARBY = Site()
Items = str | Mapping[str, int] | None


class Workshop:
    """Names may be short: "planks" is any wood's. An unknown one raises `UnknownName`.

    Each action fills in its `report` as it goes, so pass one to see how far a cancelled or failed
    one got. However it ends, its window is closed and nothing is left on a grid or the cursor.
    """

    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._last = Stowing()
        """The last work at containers, by whose stacks' names a call may choose."""

    def meanings(self, name: str) -> tuple[str, ...]:
        return groups.items_meant(self._context.world.game, name)

    def results_meant(self, name: str) -> tuple[str, ...]:
        """`meanings`, or the data pack's items that show this name."""
        return products_meant(self._context.world.game, name) or self.meanings(name)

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
        table: Site | None = _NEARBY,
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
        furnace: Site = _NEARBY,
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

    # Containers

    async def containers(self, site: Site = _NEARBY, *, taking: bool = False) -> list[BlockPos]:
        """Those that we would open, in order."""
        return await store.candidates(self._context.parts, self._checked(site), taking=taking)

    def container_to_place(self, site: Site = _NEARBY) -> str | None:
        """The one that `put` would put down if none is near."""
        return store.own_container(self._context.parts, site)

    def box_to_use(
        self, name: Items = None, keep: Sequence[str] = (), *, taking: bool = False
    ) -> Stack | None:
        """The first carried shulker box that `put` or `take` would use."""
        world, chosen = self._context.world, self._selection(name, None, keep)
        return next(iter(store.boxes_for(world, chosen, _NEARBY, taking=taking)), None)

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
        self, site: Site = _NEARBY, *, progress: Progress | None = None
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
        site: Site = _NEARBY,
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
        site: Site = _NEARBY,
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

    # Stations. With no `item`, each works on the held one.

    async def enchant(
        self,
        item: str | None = None,
        option: int | None = None,
        *,
        site: Site = _NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        """Read the three offers, and buy `option` (0 to 2) if given."""
        if option not in (None, 0, 1, 2):
            raise BodyError(f"an option is 0, 1 or 2, not {option}", reason=Reason.BAD_ARGUMENT)
        name, site = item and self._carried(item), self._checked(site)
        return await self._context.act(
            "enchanting", lambda b: enchant.enchant(b, name, option, site), progress
        )

    async def combine(
        self,
        item: str | None,
        second: str,
        *,
        site: Site = _NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        """At an anvil, with a repair material, another of its kind or an enchanted book."""
        name, other, site = item and self._carried(item), self._carried(second), self._checked(site)
        return await self._context.act(
            "using an anvil", lambda b: anvil.combine(b, name, other, site), progress
        )

    async def rename(
        self,
        item: str | None,
        new_name: str,
        *,
        site: Site = _NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        name, site = item and self._carried(item), self._checked(site)
        return await self._context.act(
            "using an anvil", lambda b: anvil.rename(b, name, new_name, site), progress
        )

    async def smith(
        self,
        item: str | None,
        addition: str = "netherite_ingot",
        template: str | None = None,
        *,
        site: Site = _NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        """With no `template`: the only kind that we carry, else the netherite upgrade."""
        name, added = item and self._carried(item), self._carried(addition)
        pattern, site = template and self._carried(template), self._checked(site)
        return await self._context.act(
            "smithing", lambda b: smithing.smith(b, name, added, pattern, site), progress
        )

    async def cut(
        self,
        name: str,
        count: int = 1,
        block: str | None = None,
        *,
        site: Site = _NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        """At a stonecutter, `count` more of `name`, from `block` or whatever gives the most."""
        await self._context.world.recipes.caught_up()
        site, source = self._checked(site), block and self._carried(block)
        recipe, used = stonecutter.choose(self._context.world, self.meanings(name), count, source)
        return await self._context.act(
            "cutting stone", lambda b: stonecutter.cut(b, recipe, used, count, site), progress
        )

    async def weave(
        self,
        item: str | None,
        dye: str,
        pattern: str,
        *,
        site: Site = _NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        """At a loom, add a `pattern` such as "border" to a banner."""
        name, colour, site = item and self._carried(item), self._carried(dye), self._checked(site)
        return await self._context.act(
            "weaving", lambda b: loom.weave(b, name, colour, pattern, site), progress
        )

    async def grind(
        self,
        item: str | None,
        twin: str | None = None,
        *,
        force: bool = False,
        site: Site = _NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        """Disenchant `item`, or join two of `twin`: precious ones only with `force`."""
        name, other = (each and self._carried(each) for each in (item, twin))
        if not (name or other):
            raise BodyError('"item" is missing; give what to grind', reason=Reason.BAD_ARGUMENT)
        if name and other and name != other:
            why = "a grindstone disenchants an item that is named, or joins two of one kind"
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        site = self._checked(site)

        async def skill(body: Body) -> Worked:
            await body.close_window()
            if other:
                stacks = grindstone.to_join(body.world, other, force=force)
            else:
                stacks = grindstone.to_disenchant(body.world, str(name))
            return await grindstone.grind(body, stacks, site)

        return await self._context.act("grinding", skill, progress)

    async def trade(
        self,
        who: str | None = None,
        option: int | None = None,
        times: int = 1,
        *,
        report: Trading | None = None,
        progress: Progress | None = None,
    ) -> Trading:
        """Read a merchant's offers, and take `option` (from 0) up to `times` times if given."""
        merchant, work = trading.choose(self._context.world, who), report or Trading()
        self._context.target(merchant.position)
        await self._context.act(
            "trading", lambda b: trading.trade(b, merchant, option, times, work), progress
        )
        return work

    def _checked(self, site: Site) -> Site:
        if site.at is None:
            farthest = self._context.settings.limits.max_action_distance
            return attrs.evolve(site, radius=int(min(site.radius, farthest)))
        return attrs.evolve(site, at=self._context.target(site.at).cell)

    def _carried(self, name: str) -> str:
        """Of the meanings of a short name, the one in hand, else one that we carry."""
        names, slots = self.meanings(name), self._context.world.slots
        stacks = slots.stacks((slots.held_slot, *range(len(slots.own.slots))))
        return next((stack.name for _, stack in stacks if stack.name in names), names[0])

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
