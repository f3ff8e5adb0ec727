"""The part of `bot.workshop` that works on an item at a station, or trades."""

from actors.body import Body
from actors.runtime import BodyError, Reason
from actors.workshop import (
    anvil,
    brewing,
    enchant,
    grindstone,
    loom,
    smithing,
    stonecutter,
    trading,
)
from actors.workshop.item_station import Worked
from actors.workshop.naming import NEARBY, Naming
from actors.workshop.stations import Site
from actors.workshop.trading import Trading
from actors.world import Progress


class StationCalls(Naming):
    """A part of `Workshop`. With no `item`, each call works on the held one."""

    async def enchant(
        self,
        item: str | None = None,
        option: int | None = None,
        *,
        site: Site = NEARBY,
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
        site: Site = NEARBY,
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
        site: Site = NEARBY,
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
        site: Site = NEARBY,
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
        site: Site = NEARBY,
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
        site: Site = NEARBY,
        progress: Progress | None = None,
    ) -> Worked:
        """At a loom, add a `pattern` such as "border" to a banner."""
        name, colour, site = item and self._carried(item), self._carried(dye), self._checked(site)
        return await self._context.act(
            "weaving", lambda b: loom.weave(b, name, colour, pattern, site), progress
        )

    async def brew(
        self, potion: str, count: int = 3, *, site: Site = NEARBY, progress: Progress | None = None
    ) -> int:
        """At a brewing stand, one batch of up to `count`, from what we carry. Returns how many."""
        world, site = self._context.world, self._checked(site)
        if (meant := brewing.ordered(world.game, potion)) is None or count not in (1, 2, 3):
            why = 'give a potion such as "long fire resistance", and a count of 1 to 3'
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        chain = brewing.choose(world, meant)

        async def work(body: Body) -> int:
            if not (stands := await site.find(body, [brewing.STAND], "a brewing stand")):
                raise site.none_near("brewing stand")
            return await brewing.brew(body, stands[0], chain, count, is_ours=False)

        return await self._context.act("brewing", work, progress)

    async def grind(
        self,
        item: str | None,
        twin: str | None = None,
        *,
        force: bool = False,
        site: Site = NEARBY,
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

    def _carried(self, name: str) -> str:
        """Of the meanings of a short name, the one in hand, else one that we carry."""
        names, slots = self.meanings(name), self._context.world.slots
        stacks = slots.stacks((slots.held_slot, *range(len(slots.own.slots))))
        return next((stack.name for _, stack in stacks if stack.name in names), names[0])
