from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import Vec3
from actors.inventory import choose, slots_of
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.obtain import ObtainJob
from actors.jobs.record import Json
from actors.jobs.scene import Scene
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.skills.items.handover import Pile
from actors.skills.items.pickup import drops_near, pick_up_or_note
from actors.skills.travel import players
from actors.world import Entity, World
from actors.world.search import find_entity

_PICKUP_SECONDS = 10.0
_THROW_RADIUS = 12.0


@attrs.frozen
class DeliverJob(JobKind):
    """The memo's `throw` is saved before anything is thrown, so that nothing is thrown twice."""

    unit = "items"

    item: str
    who: str
    count: int = 1
    seen: tuple[int, int, int] | None = attrs.field(default=None, eq=False)
    """Where they were when we were asked."""
    singled: str | None = None
    """The identity of the precious stack that the call meant."""

    def __str__(self) -> str:
        return f"deliver {self.count} {self.item} to {self.who}"

    def outline(self) -> Json:
        return super().outline() | {"item": self.item, "count": self.count}

    async def prepare(self, scene: Scene) -> Self:
        world = scene.world
        check_range("count", self.count)
        world.limits.check_may_drop()
        choice, player = choose(world, self.item), find_entity(world, self.who)
        # What can be had plain is obtained, unless it is somebody's that we hand back.
        if choice.item.name != "enchanted_book" and choice.item.name not in world.slots.of_others:
            choice = choose(world, self.item, by_id=False)
        if player.type.name != "player":
            raise BodyError(f"{player.type.name} is not a player", reason=Reason.BAD_ARGUMENT)
        world.limits.check_distance(world.pose.position, player.position)
        who = world.entities.name_of(player)
        return attrs.evolve(
            self, item=choice.item.name, singled=choice.singled, who=who, seen=player.position.cell
        )

    async def check(self, scene: Scene) -> None:
        if not self.singled:
            await ObtainJob(self.item, self.count).check(scene)

    async def preview(self, scene: Scene) -> Preview:
        if self.singled:
            return Preview([str(self)])
        plan = await ObtainJob(self.item, self.count).preview(scene)
        return attrs.evolve(plan, steps=[*plan.steps, str(self)])

    async def run(self, shift: JobContext) -> str:
        if shift.follows_outage and "throw" in shift.memo:
            shift.memo["throw"]["missed"] = True
        with shift.world.listening(partial(self._watch, shift, shift.world)):
            while self._left(shift) > 0:
                if "throw" not in shift.memo:
                    await self._procure(shift)
                await shift.act(partial(self._hand_over, shift), awaiting=self.who)
        if unseen := shift.result.get("unseen"):
            shift.confirms = False
            return (
                f"we threw {self.count} {self.item} to {self.who}, and lost the server before "
                f"seeing who took {unseen} of them"
            )
        how = ", going by who alone was in reach" if shift.result.get("inferred") else ""
        return f"{self.who} picked up {shift.done} {self.item}{how}"

    def _left(self, shift: JobContext) -> int:
        return int(self.count - shift.done - shift.result.get("unseen", 0))

    async def _procure(self, shift: JobContext) -> None:
        def report(phase: str, done: int, total: int) -> None:
            shift.report(phase, shift.done, self.count)

        world = shift.world
        item, slots = world.game.items.named(self.item), world.slots
        ready = sum(s.count for _, s in slots.stacks(slots_of(world, item, self.singled)))
        if self.singled:
            if ready < self._left(shift):
                raise BodyError(
                    f"we carry only {ready} of that {self.item}", reason=Reason.UNOBTAINABLE
                )
            return
        # A plan counts precious gear, which is not ours to give.
        wanted = ObtainJob(
            self.item, self._left(shift) + (slots.totals() - slots.materials())[self.item]
        )
        if ready < self._left(shift) or "errand" in shift.memo:
            await wanted.procure(shift, shift.memo.setdefault("errand", {}), report)
            del shift.memo["errand"]

    async def _hand_over(self, shift: JobContext, body: Body) -> None:
        world, memo = body.world, shift.memo
        shift.report(f"going to {self.who}", shift.done, self.count)
        if "throw" not in memo:
            seen = memo.get("seen", self.seen)
            player = await players.seek(body, self.who, Vec3(*seen) if seen else None)
            memo["seen"] = list(player.position.cell)
            await players.face_for_throw(body, player)
            had, count = world.slots.all_carried()[self.item], self._left(shift)
            throw = {"count": count, "had": had, "at": list(world.pose.position)}
            memo["throw"] = throw | {"others": [str(d.uuid) for d in self._lying(world, throw)]}
            await shift.save()
            pile = Pile.before_throw(world, self.item, count, self.who, _THROW_RADIUS)
            with world.listening(pile):
                await players.throw(
                    body.naming(singled=self.singled),
                    world.game.items.named(self.item),
                    count,
                    player,
                )
                await self._see_it_taken(shift, body, pile)
        else:
            await self._see_it_taken(shift, body, None)

    async def _see_it_taken(self, shift: JobContext, body: Body, pile: Pile | None) -> None:
        world, throw = body.world, shift.memo["throw"]
        shift.report(f"waiting for {self.who} to pick it up", shift.done, self.count)
        if "out" not in throw:
            # We may have been cut off before all of it had left us.
            await world.round_trip()
            left = world.slots.all_carried()[self.item]
            gone = max(throw["had"] - left, 0) + throw.get("back", 0)
            throw["out"] = min(throw["count"], gone) if throw["had"] else throw["count"]

        def unaccounted() -> int:
            return int(throw["out"] - sum(throw.get(key, 0) for key in ("taken", "back", "lost")))

        def unannounced() -> int:
            """Drops that merge also go, but leave as much lying."""
            return max(min(pile.gone_to_them, unaccounted() - pile.lying), 0) if pile else 0

        await world.until(lambda: unaccounted() <= unannounced(), _PICKUP_SECONDS)
        if count := unannounced():
            throw["taken"] = throw.get("taken", 0) + count
            shift.result["inferred"] = shift.result.get("inferred", 0) + count
            shift.report("handing over", shift.done + count, self.count)
        for drop in self._lying(world, throw) if unaccounted() > 0 else ():
            world.drops.adopt(drop)
            await pick_up_or_note(body, drop)
        del shift.memo["throw"]
        if throw.get("missed") and not throw.get("lost") and not self._lying(world, throw):
            if unaccounted() > 0:
                shift.result["unseen"] = shift.result.get("unseen", 0) + unaccounted()
        else:
            self._check_arrival(throw, unaccounted())

    def _check_arrival(self, throw: Json, unaccounted: int) -> None:
        if throw.get("lost") or unaccounted > 0:
            fate = "someone else picked up" if throw.get("lost") else "we did not see who took"
            raise BodyError(
                f"{fate} {throw.get('lost') or unaccounted} of the {self.item} that we threw",
                reason=Reason.ASTRAY,
                hint=f"ask {self.who}, since going on throws that many again",
            )
        if throw.get("back") and not throw.get("taken"):
            raise BodyError(
                f"{self.who} did not pick up the {self.item}, so we took it back",
                reason=Reason.NOT_TAKEN,
                hint="ask them to stand still and make room",
            )

    def _watch(self, shift: JobContext, world: World, message: m.Message) -> None:
        if not (isinstance(message, m.ItemCollected) and (throw := shift.memo.get("throw"))):
            return
        if world.entities.get(message.item_id) not in self._lying(world, throw):
            return
        taker = world.entities.get(message.collector_id)
        theirs = taker is not None and world.entities.name_of(taker) == self.who
        fate = "taken" if theirs else "back" if message.collector_id == world.entity_id else "lost"
        count = min(message.count, throw["count"] - throw.get(fate, 0))
        throw[fate] = throw.get(fate, 0) + count
        if theirs:
            shift.report("handing over", shift.done + count, self.count)

    def _lying(self, world: World, throw: Json) -> list[Entity]:
        near = drops_near(world, Vec3(*throw["at"]), _THROW_RADIUS)
        drops = [drop for drop in near if str(drop.uuid) not in throw.get("others", ())]
        return [d for d in drops if (d.stack.name == self.item if d.stack else d.thrown_by_us)]


GOAL = DeliverJob
