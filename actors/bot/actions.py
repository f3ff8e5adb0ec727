"""What a bot can be told to do."""

from collections.abc import Sequence
from functools import partial

from actors.auto import ATTACKING, LOOKING
from actors.body import Body, Skill
from actors.bot.sensing import Sensing, check_search
from actors.context import Point, Result, Where, point_of
from actors.hands import Dug, Placed
from actors.inventory import BodyPart, Equipped, TakeOff, choose
from actors.menus import Menus
from actors.menus.following import has_switched
from actors.runtime import Disconnected, Unconfirmed
from actors.skills.blocks import mine, place
from actors.skills.combat import archery, attack
from actors.skills.items import buckets, creative, use, writing
from actors.skills.riding import flights
from actors.skills.travel import bridge, goto, routes
from actors.world import Progress


class Actions(Sensing):
    """The part of `Bot` that waits for the body and runs a skill with it."""

    menu: Menus

    async def walk_to(self, target: Where, *, progress: Progress | None = None) -> None:
        """Walk, swim and climb to within 1.6 blocks, digging and building as the settings allow.

        A y that is None or in mid-air means the ground there.
        """
        goal = self._context.destination(target)
        await self._context.act(f"walking to {goal}", lambda b: goto.go_to(b, goal), progress)

    async def follow_path(
        self, target: Where, most_steps: int | None = None, *, progress: Progress | None = None
    ) -> routes.Plan:
        """Walk the route of `find_path`, or its first steps, and return what then remains."""
        skill = partial(
            routes.follow_path, target=self._context.destination(target), most_steps=most_steps
        )
        return await self._context.act("following a path", skill, progress)

    async def bridge(
        self, last: Point, name: str | None = None, *, progress: Progress | None = None
    ) -> None:
        """Lay and walk a deck, level with our floor, whose last block is `last`."""
        cell, (item, singled) = self._context.target(last).cell, self._context.item(name)
        await self._context.act(
            f"bridging to {cell}",
            lambda b: bridge.bridge(b.naming(singled=singled), cell, item),
            progress,
        )

    async def attack(
        self, who: str | None = None, *, at: Point | None = None, progress: Progress | None = None
    ) -> attack.Kill:
        """Chase and strike until the server shows it dead. With no `who`, the nearest monster.

        A mob that is somebody's has to be singled out by where it is `at`.
        """
        place = None if at is None else self._context.target(at).standing_point

        async def skill(body: Body) -> attack.Kill:
            target = attack.choose_target(body.world, who, place)
            return await attack.attack(body.naming(target) if place else body, target)

        return await self._context.act(ATTACKING, skill, progress)

    async def shoot(
        self,
        who: str | None = None,
        *,
        at: Point | None = None,
        count: int = 1,
        progress: Progress | None = None,
    ) -> archery.Volley:
        """Up to `count` arrows at `who`, else `at` a point, else at the nearest monster.

        With both, `at` singles out one that may be somebody's.
        """
        place = None if at is None else self._context.target(at)

        async def skill(body: Body) -> archery.Volley:
            if place and who is None:
                return await archery.volley(body.naming(place.cell), place.centred, count)
            target = attack.choose_target(body.world, who, place and place.standing_point)
            self._context.target(target.position)
            return await archery.volley(body.naming(target) if place else body, target, count)

        return await self._context.act("shooting", skill, progress)

    async def use_block(
        self,
        position: Point,
        name: str | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> use.UsedBlock:
        """Walk into reach and right-click it, with `name` or what is held.

        A window that opens stays open, for `menu`. A bucket fills or empties that cell.
        """
        cell, (item, singled) = self._context.target(position).cell, self._context.item(name)
        return await self._use(
            f"using {cell}",
            lambda body: buckets.use_block(
                body.naming(cell, force=force, singled=singled), cell, item
            ),
            progress,
        )

    async def use_entity(
        self,
        who: str,
        name: str | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> use.UsedEntity:
        """Walk up to it and right-click. A window that opens stays open, for `menu`."""
        item, singled = self._context.item(name)

        async def skill(body: Body) -> use.UsedEntity:
            await use.take_in_hand(body.naming(singled=singled), item)
            return await use.use_entity(body.naming(force=force), who, self._context.events)

        return await self._use("using an entity", skill, progress)

    async def use_item(
        self, name: str | None = None, seconds: float = 0.0, *, force: bool = False
    ) -> use.UsedItem:
        """Use an item, or the held one, the way we are looking. Food is held until it is eaten."""
        item, singled = self._context.item(name, to_use=True)
        return await self._use(
            "using an item",
            lambda body: use.use_item(body.naming(force=force, singled=singled), item, seconds),
        )

    async def _use(
        self, purpose: str, skill: Skill[Result], progress: Progress | None = None
    ) -> Result:
        context = self._context
        context.skill_runner  # noqa: B018 (raises `Disconnected` if we had left already)
        try:
            async with self.menu.opening():
                return await context.act(purpose, skill, progress)
        except Disconnected:
            if not await has_switched(context):
                raise
        # A lobby's NPC, sign or item does that when it is used.
        why = f"we were sent to another server while {purpose}"
        raise Unconfirmed(why, hint="check the bot's status")

    async def write_sign(
        self,
        position: Point,
        lines: Sequence[str],
        name: str | None = None,
        *,
        progress: Progress | None = None,
    ) -> writing.WrittenSign:
        """On the side that faces us. Where there is no sign, place `name` or any that we carry."""
        cell, (item, singled) = self._context.target(position).cell, self._context.item(name)
        text = writing.sign_lines(lines)
        return await self._context.act(
            f"writing at {cell}",
            lambda body: writing.write_sign(body.naming(cell, singled=singled), cell, text, item),
            progress,
        )

    async def write_book(
        self,
        pages: Sequence[str],
        name: str | None = None,
        *,
        title: str | None = None,
        replace: bool = False,
    ) -> writing.WrittenBook:
        """Add pages to a book and quill, or `replace` those it has. A `title` signs it for good."""
        writing.check_book(pages, title)
        item, singled = self._context.item(name)
        return await self._context.act(
            "writing a book",
            lambda body: writing.write_book(
                body.naming(singled=singled), item, pages, title, replace
            ),
        )

    async def fly_to(self, target: Where) -> None:
        goal = self._context.destination(target)
        await self._context.act(f"flying to {goal}", lambda body: goto.fly_to(body, goal))

    async def jump(self) -> None:
        await self._context.act("jumping", goto.jump)

    async def glide(self) -> None:
        """Spread the elytra that are worn as soon as the bot falls, and land nearby."""
        await self._context.act("gliding", flights.glide)

    async def surface(self, *, progress: Progress | None = None) -> None:
        """Swim to air."""
        await self._context.act("surfacing", goto.surface, progress)

    async def look(self, target: Point | str) -> goto.Gaze:
        """At a point, a player, or the nearest mob of a kind."""
        aim = target if isinstance(target, str) else point_of(target)
        return await self._context.act(LOOKING, lambda body: goto.look(body, aim))

    async def approach(self, who: str, *, progress: Progress | None = None) -> goto.Gaze:
        return await self._context.act(
            "approaching", lambda body: goto.approach(body, who), progress
        )

    async def break_block(self, position: Point, *, progress: Progress | None = None) -> Dug | None:
        """From where we stand, leaving the drop. None if there was only air."""
        cell = self._context.target(position).cell
        return await self._context.act(
            f"breaking {cell}", lambda b: mine.break_block(b.naming(cell), cell), progress
        )

    async def mine(self, position: Point, *, progress: Progress | None = None) -> Dug:
        """Walk to one block, dig it with a tool that yields its drop, and pick that up."""
        cell = self._context.target(position).cell
        return await self._context.act(
            f"mining {cell}", lambda body: mine.mine(body.naming(cell), cell), progress
        )

    async def collect(
        self, name: str, count: int = 1, *, radius: int = 16, progress: Progress | None = None
    ) -> None:
        """Mine blocks of one kind until we have gained `count` drops (`progress.collected`)."""
        block = self._world.game.blocks.named(name)
        check_search(radius, radius)
        skill = partial(mine.collect, block=block, count=count, radius=radius)
        await self._context.act(f"collecting {block.name}", skill, progress)

    async def place(
        self,
        position: Point,
        name: str | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> Placed:
        """Place an item, or the held one, first walking into reach or out of the cell."""
        cell, (item, singled) = self._context.target(position).cell, self._context.item(name)
        return await self._context.act(
            f"placing at {cell}",
            lambda body: place.place_block(
                body.naming(cell, force=force, singled=singled), cell, item
            ),
            progress,
        )

    async def equip(self, name: str, part: BodyPart | None = None) -> Equipped:
        """With no `part`, an item goes where such things are worn, else in the hand."""
        choice = choose(self._world, name)
        return await self._context.act(
            "equipping",
            lambda b: b.naming(singled=choice.singled).equip(choice.item, part),
        )

    async def take_off(self, part: BodyPart) -> Equipped:
        return await self._context.act(
            "unequipping", lambda b: b.inventory.ask(TakeOff(part, b.lease))
        )

    async def toss(self, name: str, count: int = 1, *, progress: Progress | None = None) -> int:
        """Throw up to `count` the way we are looking, and return how many went."""
        choice, report = choose(self._world, name), progress or Progress()
        await self._context.act(
            "tossing",
            lambda b: b.naming(singled=choice.singled).toss(choice.item, count, report),
            report,
        )
        return report.tossed

    async def conjure(self, name: str, count: int = 1, slot: int | None = None) -> int:
        """In creative mode, add at most one stack, and return its slot."""
        item = self._world.game.items.named(name)
        return await self._context.act(
            "conjuring", lambda b: creative.conjure(b, item, count, slot)
        )

    async def clear_inventory(self) -> int:
        """In creative mode, empty every slot, and return how many held something."""
        return await self._context.act("clearing the inventory", creative.clear_inventory)
