import math
from typing import NoReturn, Self

import attrs
import trio

from actors.auto import habits
from actors.auto.settings import Reflexes
from actors.body import Body
from actors.events import now_ms, quoted
from actors.game import BlockPos, Vec3
from actors.gate.mobs import is_hostile
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.materials import gather
from actors.jobs.kinds.site import Site, SiteState
from actors.movement import Goal
from actors.protocol import messages as m
from actors.runtime import (
    NO_ROUTE,
    BodyError,
    Catching,
    Reason,
    Recovery,
    plain_failure,
    trying_target,
)
from actors.skills.combat import weapons
from actors.skills.combat.fighter import Fighter, fighting
from actors.skills.combat.guard import Guard, Lookout
from actors.skills.items import pickup
from actors.skills.travel import trailing
from actors.skills.travel.ground import Destination, on_ground
from actors.watchdog import LOW_HEALTH, Cause
from actors.world import Entity, World
from actors.world.search import find_entity

RADIUS, _STAY_RADIUS, _WIDEST = 6, 3, 32
_BESIDE, _SLACK, _ASTRAY = 2.0, 2.0, 14.0
_APPETITE = Reflexes(auto_eat_at=17)
_MEAL_SECONDS, _ERRAND_SECONDS = 2.5, 5.0
_CHORE_TICKS, _LOOK_AGAIN_SECONDS = 10, 3.0
_ARMING_SECONDS, _ARMING_BLOCKS, _ARMS_AGAIN_MS = 60.0, 24.0, 120_000
_DROPS_LAST_MS, _SCATTER = 300_000, 8.0
_QUIET_SECONDS, _HEALTH_SECONDS = 30.0, 0.2


@attrs.define
class State(SiteState):
    """`centre` is the place, or where the one whom we guard was last seen."""

    trail: trailing.Trail = attrs.Factory(trailing.Trail)
    mob: str | None = None
    """The UUID of the one that we guard, unless that is a player."""
    mob_died: bool = False
    grave: BlockPos | None = None
    died_at: int = 0
    arms_at: int = 0
    """When we may next leave to make a weapon."""
    told_at: int = 0


@attrs.frozen
class GuardJob(JobKind[State]):
    name = "guard"
    state_type = State
    unit = "kills"
    endless = True
    means = ("radius",)

    who: str | None = None
    site: Site = attrs.Factory(Site)
    radius: int = RADIUS
    mode: str | None = None
    """With "stay", its post is by default where it stands, and it goes after nothing."""

    @property
    def crosses(self) -> bool:
        return self.who is not None

    def __str__(self) -> str:
        if self.mode:
            return f"stay{self.site}"
        return f"guard {self.who}" if self.who else f"guard{self.site}"

    async def prepare(self, view: JobView) -> Self:
        world = view.world
        check_range("radius", self.radius, _WIDEST)
        if self.mode not in (None, "stay") or (self.mode and (self.who or self.radius != RADIUS)):
            why = 'the only "mode" is stay, which takes no "who" or "radius"'
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        if self.who is None:
            self.site.check(world)
            return self
        if self.site.is_given:
            raise BodyError("guard somebody or a place, not both", reason=Reason.BAD_ARGUMENT)
        ward = find_entity(world, self.who)
        if is_hostile(ward) or not ward.living:
            raise BodyError(
                f"a {ward.type.name} cannot be guarded",
                reason=Reason.BAD_ARGUMENT,
                hint="name a player, a villager or an animal",
            )
        world.limits.check_distance(world.pose.position, ward.position)
        return attrs.evolve(self, who=world.entities.name_of(ward))

    async def preview(self, view: JobView) -> Preview:
        if self.mode:
            if self.site.is_given:
                await self.site.locate(view)
            return Preview([f"{self}, until stopped"])
        post = self.who or await self.site.locate(view)
        steps = [f"keep monsters {self.radius} blocks from {post}, until stopped"]
        if _lacks_weapon(view.world):
            steps.insert(0, f"make a {_sword(view.world)}, if that takes under a minute")
        return Preview(steps)

    async def run(self, job: JobContext[State]) -> NoReturn:
        if self.mode and not self.site.is_given and job.state.centre is None:
            job.state.centre = job.world.pose.position.cell
            await job.save()
        watch = _Watch(self, job, job.world)
        leash = job.world.leash.held_at(lambda: watch.post().cell)
        with plain_failure(), job.world.listening(watch.hear), leash:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(watch.tell_of_hurts)
                while True:
                    with Catching(Reason.DIED):
                        await watch.keep()
        raise AssertionError("the loop ends only by an exception")


class _Watch:
    def __init__(self, kind: GuardJob, job: JobContext[State], world: World) -> None:
        self._kind, self._job, self._world, self._state = kind, job, world, job.state
        self._ward: Entity | None = None
        self._lookout = Lookout(world, self.post, _STAY_RADIUS if kind.mode else kind.radius)
        self._struck = set[int]()
        self._hurt: m.Damage | None = None
        self._walks_on = 0
        self._footing: tuple[Vec3, Vec3] | None = None
        """Where the ward last was, and the ground under that."""

    def post(self) -> Vec3:
        if self._ward:
            at = self._ward.position
            if not self._footing or self._footing[0] != at:
                self._footing = at, on_ground(self._world, Destination(*at))
            return self._footing[1]
        centre = self._state.centre
        return Vec3(*centre).standing_point if centre else self._world.pose.position

    async def keep(self) -> None:
        """Until the ward is out of sight, or it is time to make a weapon."""
        job, who = self._job, self._kind.who
        if who is None:
            await job.go_back()  # A death may have taken us out of its dimension.
            centre = await self._kind.site.settle(job)
            if self._kind.site.is_given:
                self._state.centre = on_ground(self._world, Destination(*centre)).cell
        else:
            await self._find_ward(who)
        job.report("guarding", job.done, 0)
        if await job.act(self._stand_guard):
            await self._make_weapon()

    async def _find_ward(self, who: str) -> None:
        job, state = self._job, self._state
        if state.mob_died:
            await job.save()
            await trio.sleep(2 * _HEALTH_SECONDS)  # So that its death is told first.
            why = f"the {who} that we guarded has died"
            raise BodyError(why, reason=Reason.NO_TARGET, hint="guard another, or a place")
        with Catching(Reason.NO_TARGET, *NO_ROUTE) as search:
            seen = Vec3(*state.centre) if state.centre else None
            ward = await job.act(
                lambda body: trailing.seek(body, who, seen, state.trail, job.dimension, state.mob)
            )
            self._ward, state.centre = ward, ward.position.cell
            if ward.type.name != "player":
                state.mob = str(ward.uuid)
                await job.save()
        if search.error:
            await job.rest(_LOOK_AGAIN_SECONDS, search.error.why)

    async def _stand_guard(self, body: Body) -> bool:
        """True if we are to make a weapon."""
        world, lookout, ward = self._world, self._lookout, self._ward
        async with fighting(body) as fighter:
            guard = Guard(world, lookout, fighter)
            while not self._kind.who or (
                ward and world.entities.get(ward.id) is ward and not ward.dead
            ):
                post, foe = self.post(), lookout.foe()
                self._state.centre, away = post.cell, post.distance(world.pose.position)
                world.limits.check_distance(world.pose.position, post)
                body.lease.on_guard = away <= lookout.radius + _ASTRAY
                if body.motor.ticks % _CHORE_TICKS == 0 and lookout.is_calm(_MEAL_SECONDS):
                    if await self._look_after_ourselves(body, fighter):
                        await body.motor.tick()
                        continue
                    if self._wants_weapon() and away < _ASTRAY:
                        return True
                if not body.lease.on_guard:
                    await self._return(body, fighter)
                elif foe and guard.needs_us(foe):
                    await guard.meet(foe)
                elif away > _BESIDE + _SLACK:
                    await self._return(body, fighter)
                else:
                    await fighter.stand_easy(foe)
        if ward:  # They may have gone on, into a portal, since we set out after them.
            self._state.centre = self.post().cell
        return False

    def _is_back(self, within: float) -> bool:
        return self.post().distance(self._world.pose.position) < within

    async def _return(self, body: Body, fighter: Fighter) -> None:
        await fighter.stand_easy(None)
        if body.motor.ticks < self._walks_on:
            return
        post, lookout = self.post(), self._lookout

        def is_outdated() -> bool:
            far = post.distance(body.world.pose.position)
            body.lease.on_guard = far < lookout.radius + _ASTRAY - 1
            pressed = body.lease.on_guard and not lookout.is_calm(_MEAL_SECONDS)
            return pressed or self.post().distance(post) > 2 + far / 4

        with Catching(*NO_ROUTE) as walk:
            await body.travel_until(is_outdated, [Goal.near(post, _BESIDE, 2.0, 2.0)])
        if walk.error:
            self._walks_on = body.motor.ticks + 10 * _CHORE_TICKS
            self._tell(Cause.WARNING, f"we cannot get to what we guard: {walk.error.why}")

    async def _look_after_ourselves(self, body: Body, fighter: Fighter) -> bool:
        """One meal, piece of armour or dropped thing. False if there is none."""
        world, settings = self._world, self._job.reflexes()
        chosen = body.inventory.dressed_on_request
        food = habits.meal(world, _APPETITE) if settings.auto_eat else None
        piece = habits.better_armour(world, chosen) if settings.wear_armor else None
        drop = self._our_drop() if self._lookout.is_calm(_ERRAND_SECONDS) else None
        if not (food or piece or drop):
            await weapons.take_up_shield(body)
            return False
        await fighter.stand_easy(None)
        with trying_target(Reason.FULL, Reason.UNCONFIRMED, Reason.PROTECTED) as chore:
            if piece:
                await habits.wear(body, piece)
            elif food:
                await habits.eat(body, food)
            elif drop:
                await pickup.pick_up(body, drop)
        if chore.error and drop and not (piece or food):
            body.progress.notes.append(f"left what we dropped: {chore.error.why}")
            self._state.grave = None
        return True

    def _our_drop(self) -> Entity | None:
        """Of those that our death left near the post."""
        world, grave, ago = self._world, self._state.grave, now_ms() - self._state.died_at
        if grave is None or ago > _DROPS_LAST_MS or not self._is_back(_ARMING_BLOCKS):
            return None
        if grave.centre.distance(self.post()) > _ARMING_BLOCKS:
            return None
        for drop in pickup.drops_near(world, grave.centre, _SCATTER):
            world.drops.adopt(drop, trio.current_time() - ago / 1000 - 1)
        return next(iter(pickup.free_drops_near(world, grave.centre, _SCATTER)), None)

    def _wants_weapon(self) -> bool:
        due = not self._kind.mode and now_ms() >= self._state.arms_at
        return due and _lacks_weapon(self._world) and self._lookout.foe() is None

    async def _make_weapon(self) -> None:
        """For a minute at most, near the post, and only while nothing threatens it."""
        job, lookout = self._job, self._lookout
        self._state.arms_at = now_ms() + _ARMS_AGAIN_MS

        async def call_back(scope: trio.CancelScope) -> None:
            while self._is_back(_ARMING_BLOCKS) and lookout.is_calm(_ERRAND_SECONDS):  # noqa: ASYNC110
                await trio.sleep(0.5)
            scope.cancel()

        try:
            with plain_failure(), trio.move_on_after(_ARMING_SECONDS) as scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(call_back, scope)
                    await gather(job, {_sword(self._world): 1})
                    scope.cancel()
        except BodyError as error:
            if error.recovery is Recovery.INTERRUPTED:
                self._state.arms_at = 0
                raise
        if not weapons.is_armed(self._world):
            self._tell(Cause.WARNING, "we guard with no weapon, and could make none nearby")

    def hear(self, message: m.Message) -> None:
        world, job = self._world, self._job
        if self._state.mob and self._ward and self._ward.dead:
            self._state.mob_died = True
        match message:
            case m.Damage() if self._ward and message.entity_id == self._ward.id:
                attacker, self._hurt = world.entities.get(message.attacker_id), message
                if attacker and attacker.type.name != "player":
                    self._lookout.attacker = attacker
            case m.Damage() if message.attacker_id == world.entity_id:
                self._struck = {*filter(world.entities.get, self._struck), message.entity_id}
            case m.EntityStatus() | m.EntityData() if message.id in self._struck:
                if (mob := world.entities.get(message.id)) and mob.dead:
                    self._struck.remove(mob.id)
                    job.report("guarding", job.done + 1, 0)
            case m.Health() if world.vitals.dead:
                self._state.grave, self._state.died_at = world.pose.position.cell, now_ms()
                self._state.arms_at = 0

    async def tell_of_hurts(self) -> NoReturn:
        """The first of a run of them, and when the ward is near death or dead."""
        world, told_at, told_of = self._world, -math.inf, math.inf
        while True:
            await world.until(lambda: self._hurt, math.inf)
            await trio.sleep(_HEALTH_SECONDS)  # The new health follows the hurt.
            hurt, ward, self._hurt = self._hurt, self._ward, None
            if hurt is None or ward is None:
                continue
            health = 0.0 if ward.dead else math.inf if ward.health is None else ward.health
            worse = any(health <= level < told_of for level in (LOW_HEALTH, 0))
            if worse or trio.current_time() - told_at >= _QUIET_SECONDS:
                told_at, told_of = trio.current_time(), health
                self._job.bot.watchdog.trigger(Cause.DAMAGE, _hurt_text(world, ward, hurt))

    def _tell(self, cause: Cause, text: str) -> None:
        if now_ms() - self._state.told_at >= _ARMS_AGAIN_MS:
            self._state.told_at = now_ms()
            self._job.bot.watchdog.trigger(cause, text)


def _hurt_text(world: World, ward: Entity, hurt: m.Damage) -> str:
    attacker = world.entities.get(hurt.attacker_id)
    cause = f"by {world.entities.name_of(attacker)}" if attacker else f"({hurt.type})"
    left = "" if ward.dead or ward.health is None else f", and has {ward.health:.0f} health"
    name, fate = quoted(world.entities.name_of(ward)), "killed" if ward.dead else "hurt"
    return f"{name}, whom we guard, was {fate} {cause} at {ward.position.cell}{left}"


def _lacks_weapon(world: World) -> bool:
    return not (world.vitals.creative or weapons.is_armed(world))


def _sword(world: World) -> str:
    """The best that needs no mining."""
    have = world.slots.materials()
    if have["iron_ingot"] >= 2:
        return "iron_sword"
    return (
        "stone_sword"
        if max(have["cobblestone"], have["cobbled_deepslate"]) >= 2
        else "wooden_sword"
    )
