from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Self

import attrs

from actors import obtain
from actors.body import Body
from actors.game import BlockPos, UnknownName, Vec3, groups
from actors.game.brewing import Potion, potion_meant
from actors.game.short_names import products_meant, stack_of
from actors.inventory import Choice, choose, identity, is_called, slots_of
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.materials import gather, gathering_first
from actors.jobs.kinds.obtain import ObtainJob
from actors.jobs.record import Outline
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.skills.items.handover import Pile
from actors.skills.items.pickup import drops_near, pick_up_or_note
from actors.skills.travel import players, trailing
from actors.workshop import brewing
from actors.world import Entity, World
from actors.world.search import find_entity
from actors.world.slots import CHEST, FEET, HEAD, LEGS, totals_of

_PICKUP_SECONDS = 10.0
_THROW_RADIUS = 12.0


@attrs.define
class Throw:
    """Saved before anything is thrown, so that nothing is thrown twice."""

    count: int
    had: int
    at: Vec3
    others: list[str] = attrs.Factory(list)
    """The UUIDs of the drops that lay there before."""
    out: int | None = None
    """How many left us."""
    taken: int = 0
    back: int = 0
    lost: int = 0
    """To a third player."""
    missed: bool = False
    """We lost the server meanwhile."""


@attrs.define
class State:
    seen: BlockPos | None = None
    trail: trailing.Trail = attrs.Factory(trailing.Trail)
    throw: Throw | None = None
    parts: dict[str, int] = attrs.Factory(dict)
    """The items that a group or a set came to."""


@attrs.frozen
class DeliverJob(JobKind[State]):
    name = "deliver"
    state_type = State
    unit = "items"
    crosses = True

    item: str
    """Or a group, or a set."""
    who: str
    count: int = 1
    seen: tuple[int, int, int] | None = attrs.field(default=None, eq=False)
    """Where they were when we were asked."""
    seen_in: str | None = attrs.field(default=None, eq=False, kw_only=True)
    """In which dimension. A plan may have left it since."""
    singled: str | None = None
    """The identity of the precious stack that the call meant."""
    product: str | None = None
    """The data pack's item or the potion that it meant, by its name in plans. `item` is its id."""

    def __str__(self) -> str:
        return f"deliver {self.count} {self.product or self.item} to {self.who}"

    def outline(self) -> Outline:
        return Outline(item=self.item, count=self.count, unit=self.unit)

    async def prepare(self, view: JobView) -> Self:
        world = view.world
        check_range("count", self.count)
        world.limits.check_may_drop()
        await world.recipes.caught_up()
        meant = self._resolved(world)
        player = find_entity(world, self.who)
        if player.type.name != "player":
            raise BodyError(f"{player.type.name} is not a player", reason=Reason.BAD_ARGUMENT)
        world.limits.check_distance(world.pose.position, player.position)
        who = world.entities.name_of(player)
        return attrs.evolve(meant, who=who, seen=player.position.cell, seen_in=world.dimension)

    def _resolved(self, world: World) -> Self:
        game = world.game
        if product := next(iter(products_meant(game, self.product or self.item)), None):
            return attrs.evolve(
                self, item=stack_of(game, product).name, singled=None, product=product
            )
        if not any(is_called(stack, self.item) for _, stack in world.slots.stacks()):
            if potion := brewing.ordered(game, self.product or self.item):
                return attrs.evolve(self, item=potion.form, singled=None, product=str(potion))
            with suppress(UnknownName):  # It may be a slot or a brew, which `choose` knows.
                if groups.is_several(game, name := groups.name_meant(game, self.item)):
                    return attrs.evolve(self, item=name)
        choice = self._choose(world)
        return attrs.evolve(self, item=choice.item.name, singled=choice.singled, product=None)

    def _choose(self, world: World) -> Choice:
        choice = choose(world, self.item)
        # What can be had plain is obtained, unless it is somebody's that we hand back.
        if choice.item.name != "enchanted_book" and choice.item.name not in world.slots.of_others:
            return choose(world, self.item, by_id=False)
        return choice

    async def check(self, view: JobView) -> None:
        if not self.singled:
            await ObtainJob(items=self._needs(view.world, self.count)).check(view)

    async def preview(self, view: JobView) -> Preview:
        if self.singled:
            return Preview([str(self)])
        return await gathering_first(
            view, self._needs(view.world, self.count), Preview([str(self)]), abroad=True
        )

    async def run(self, job: JobContext[State]) -> str:
        if groups.is_several(job.world.game, self.item):
            return await self._deliver_each(job)
        if job.follows_outage and job.state.throw:
            job.state.throw.missed = True
        with job.world.listening(partial(self._watch, job, job.world)):
            while self._left(job) > 0:
                if not job.state.throw:
                    await self._procure(job)
                await job.act(partial(self._hand_over, job), awaiting=self.who)
        if unseen := job.result.get("unseen"):
            job.confirms = False
            return (
                f"we threw {self.count} {self.item} to {self.who}, and lost the server before "
                f"seeing who took {unseen} of them"
            )
        how = ", going by who alone was in reach" if job.result.get("inferred") else ""
        return f"{self.who} picked up {job.done} {self.item}{how}"

    async def _deliver_each(self, job: JobContext[State]) -> str:
        world, state = job.world, job.state
        if not state.parts:
            await gather(job, self._needs(world, self.count), abroad=True)
            wanted = groups.unpacked(world.game, {self.item: self.count})
            shares = groups.allotted(world.game, wanted, obtain.carried(world) - _kept(world))
            state.parts = dict(sum(shares.values(), Counter[str]()))
        summaries, done = [], 0
        for item, count in state.parts.items():
            summaries.append(await job.child(item, attrs.evolve(self, item=item, count=count)))
            done += count
            job.report("handing over", max(done, job.done), sum(state.parts.values()))
        return "; ".join(summaries)

    def _left(self, job: JobContext[State]) -> int:
        return int(self.count - job.done - job.result.get("unseen", 0))

    async def _procure(self, job: JobContext[State]) -> None:
        left, was_obtaining = self._left(job), "obtain" in job.record.meta.children
        await job.world.recipes.caught_up()
        if not self.singled and (self._ready(job.world) < left or was_obtaining):
            await gather(job, self._needs(job.world, left), abroad=True)
        if (self.singled or self.product) and (ready := self._ready(job.world)) < left:
            raise BodyError(
                f"we carry only {ready} of that {self.item}", reason=Reason.UNOBTAINABLE
            )

    def _needs(self, world: World, count: int) -> dict[str, int]:
        kept, wanted = _kept(world), groups.unpacked(world.game, {self.product or self.item: count})
        return {
            name: each + sum(kept[item] for item in groups.members(world.game, name))
            for name, each in wanted.items()
        }

    def _singled(self, world: World) -> str | None:
        if not self.product:
            return self.singled
        carried = filter(None, world.slots.own.slots[HEAD:])
        if potion := potion_meant(self.product):
            brewed = (identity(stack) for stack in carried if Potion.of(stack) == potion)
            return next(brewed, self.product)
        made = (stack for stack in carried if world.game.recipes.product_of(stack) == self.product)
        return identity(next(made, None) or stack_of(world.game, self.product))

    def _ready(self, world: World) -> int:
        slots = slots_of(world, world.game.items.named(self.item), self._singled(world))
        return sum(stack.count for _, stack in world.slots.stacks(slots))

    async def _hand_over(self, job: JobContext[State], body: Body) -> None:
        world, state = body.world, job.state
        job.report(f"going to {self.who}", job.done, self.count)
        if state.throw:
            return await self._see_it_taken(job, body, state.throw, None)
        seen = state.seen or self.seen
        point, seen_in = Vec3(*seen) if seen else None, self.seen_in or job.dimension
        player = await trailing.seek(body, self.who, point, state.trail, seen_in)
        state.seen = player.position.cell
        try:
            await players.face_for_throw(body, player)
        finally:
            state.seen = player.position.cell
        throw = Throw(self._left(job), world.slots.all_carried()[self.item], world.pose.position)
        throw.others = [str(drop.uuid) for drop in self._lying(world, throw)]
        state.throw = throw
        await job.save()
        pile = Pile.before_throw(world, self.item, throw.count, self.who, _THROW_RADIUS)
        with world.listening(pile):
            item = world.game.items.named(self.item)
            await players.throw(
                body.naming(singled=self._singled(world)), item, throw.count, player
            )
            return await self._see_it_taken(job, body, throw, pile)

    async def _see_it_taken(
        self, job: JobContext[State], body: Body, throw: Throw, pile: Pile | None
    ) -> None:
        world = body.world
        job.report(f"waiting for {self.who} to pick it up", job.done, self.count)
        if throw.out is None:
            # We may have been cut off before all of it had left us.
            await world.round_trip()
            left = world.slots.all_carried()[self.item]
            gone = max(throw.had - left, 0) + throw.back
            throw.out = min(throw.count, gone) if throw.had else throw.count

        def unaccounted() -> int:
            return (throw.out or 0) - throw.taken - throw.back - throw.lost

        def unannounced() -> int:
            """Drops that merge also go, but leave as much lying."""
            return max(min(pile.gone_to_them, unaccounted() - pile.lying), 0) if pile else 0

        await world.until(lambda: unaccounted() <= unannounced(), _PICKUP_SECONDS)
        if count := unannounced():
            self._count_taken(job, throw, count)
            job.result["inferred"] = job.result.get("inferred", 0) + count
        for drop in self._lying(world, throw) if unaccounted() > 0 else ():
            world.drops.adopt(drop)
            await pick_up_or_note(body, drop)
        job.state.throw = None
        if throw.missed and not throw.lost and not self._lying(world, throw):
            if unaccounted() > 0:
                job.result["unseen"] = job.result.get("unseen", 0) + unaccounted()
        else:
            self._check_arrival(throw, unaccounted())

    def _check_arrival(self, throw: Throw, unaccounted: int) -> None:
        if throw.lost or unaccounted > 0:
            fate = "someone else picked up" if throw.lost else "we did not see who took"
            raise BodyError(
                f"{fate} {throw.lost or unaccounted} of the {self.item} that we threw",
                reason=Reason.ASTRAY,
                hint=f"ask {self.who}, since going on throws that many again",
            )
        if throw.back and not throw.taken:
            raise BodyError(
                f"{self.who} did not pick up the {self.item}, so we took it back",
                reason=Reason.NOT_TAKEN,
                hint="ask them to stand still and make room",
            )

    def _watch(self, job: JobContext[State], world: World, message: m.Message) -> None:
        if not (isinstance(message, m.ItemCollected) and (throw := job.state.throw)):
            return
        if world.entities.get(message.item_id) not in self._lying(world, throw):
            return
        taker = world.entities.get(message.collector_id)
        theirs = taker is not None and world.entities.name_of(taker) == self.who
        if theirs:
            self._count_taken(job, throw, min(message.count, throw.count - throw.taken))
        elif message.collector_id == world.entity_id:
            throw.back = min(throw.back + message.count, throw.count)
        else:
            throw.lost = min(throw.lost + message.count, throw.count)

    def _count_taken(self, job: JobContext[State], throw: Throw, count: int) -> None:
        throw.taken += count
        job.report("handing over", job.done + count, self.count)

    def _lying(self, world: World, throw: Throw) -> list[Entity]:
        near = drops_near(world, throw.at, _THROW_RADIUS)
        drops = [drop for drop in near if str(drop.uuid) not in throw.others]
        return [d for d in drops if (d.stack.name == self.item if d.stack else d.thrown_by_us)]


def _kept(world: World) -> Counter[str]:
    """A plan counts precious gear, carried or worn, which is not ours to give."""
    slots = world.slots
    worn = (stack for _, stack in slots.stacks((HEAD, CHEST, LEGS, FEET)))
    return slots.totals() - slots.materials() + totals_of(s for s in worn if s.is_precious)
