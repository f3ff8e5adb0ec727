"""The fight, a beat at a time: keep out of harm, break the crystals, then wear the dragon down."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import ZERO, Vec3
from actors.game.geometry import angles_towards
from actors.gate import check_blow
from actors.hands.speed import uses_left
from actors.hands.wielding import can_touch
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.movement.steering import level_distance
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.combat import archery, footwork, weapons
from actors.skills.combat.fighter import Fighter, fighting
from actors.skills.combat.tactics import is_threat
from actors.skills.dragon import climbing, perch
from actors.skills.dragon.crystals import PILLARS, SURE_WITHIN, Crystals
from actors.skills.dragon.dodging import WINGSPAN, Dodger, the_dragon
from actors.skills.survival import landing
from actors.skills.travel import island, void
from actors.skills.travel.ground import surface_height
from actors.world import Entity, dragons

_WAITS_WITHIN, _SHOOTS_WITHIN, _MET_WITHIN = 23.0, 40.0, 6.0
_FIT, _FIT_TO_CLIMB, _HEALING_FOOD = 12, 16, 18
_AT_STANCE, _CENTRED, _RISING_SECONDS = 0.45, 0.25, 0.2
_STEPS = 6
"""Blocks to keep, for where the ground is too far under the perch."""
_PAUSE_TICKS, _FLIGHT_TICKS, _ORB_TICKS, _STRAFE_TICKS = 10, 40, 100, 200
_ABSENT_TICKS, _PATIENCE_TICKS = 600, 12000
_NO_SHOT = Reason.NOT_ALLOWED, Reason.PROTECTED, Reason.NO_ITEM, Reason.NO_TOOL


@attrs.define
class Score:
    """What is kept between tries."""

    cleared: list[int] = attrs.Factory(list)
    """The pillars that have no crystal."""
    hits: int = 0
    """On the dragon."""


class Fight:
    def __init__(
        self, body: Body, fighter: Fighter, score: Score, chore: Callable[[], Awaitable[bool]]
    ) -> None:
        self._body, self._world, self._motor = body, body.world, body.motor
        self._fighter, self._score, self._chore = fighter, score, chore
        self._dodger, self.crystals = Dodger(body), Crystals(body.world, score.cleared)
        self._stance: tuple[object, perch.Stance | None] = None, None
        self._gained_on = self._seen_on = self._motor.ticks
        self._refusal: BodyError | None = None

    def hear(self, message: m.Message) -> None:
        self.crystals.hear(message)
        if isinstance(message, m.Damage) and message.attacker_id == self._world.entity_id:
            dragon = the_dragon(self._world)
            if dragon and dragon.id == message.entity_id:
                self._score.hits += 1
                self._gained_on = self._motor.ticks

    async def break_crystals(self) -> None:
        """Raises `BodyError`: with `NO_ITEM` when we can neither shoot nor climb."""
        crystals, fewest = self.crystals, len(PILLARS)
        crystals.look()
        self._dodger.hides = True
        while left := crystals.left:
            if len(left) < fewest:
                fewest, self._gained_on = len(left), self._motor.ticks
            situation = f"{len(left)} crystals are left"
            if not (await self._look_after_ourselves(situation) or await self._hide()):
                await self._go_after(left)
            crystals.look()

    async def kill(self) -> None:
        """Until the exit opens, and the experience has had time to come to us."""
        world, motor = self._world, self._motor
        may_dig = bool(uses_left(world, "pickaxe"))
        while not island.exit_cells(world):
            self.crystals.look()
            if (dragon := the_dragon(world)) or world.screen.boss_bars:
                self._seen_on = motor.ticks
            elif motor.ticks - self._seen_on > _ABSENT_TICKS:
                why = "the server shows no dragon, and yet the exit is shut"
                raise BodyError(why, reason=Reason.NOT_FOUND, hint="ask the server's owner")
            if await self._look_after_ourselves("the dragon lives"):
                continue
            shown = self.crystals.shown
            if left := [n for n in self.crystals.left if n in shown and self._has_means(shown[n])]:
                await self._go_after(left)
            elif dragon and dragon.health == 0:
                await self._wait_within(island.RIM + 2)
            elif dragon and dragon.data.get("phase") in dragons.PERCHED:
                await self._meet_on_perch(dragon)
            elif may_dig and self._body.planner.scaffolds(self._body.rules) < _STEPS // 2:
                await self._dig_blocks(_STEPS)
                may_dig = False
            elif not (dragon and await self._shoot_down(dragon)):
                await self._wait_within(_WAITS_WITHIN)
        if self._score.hits:
            await self._pause(_ORB_TICKS)

    async def _look_after_ourselves(self, situation: str) -> bool:
        """One beat of whatever cannot wait. False if there is nothing."""
        body, world, pose = self._body, self._world, self._world.pose
        if self._motor.ticks - self._gained_on > _PATIENCE_TICKS:
            cause = f": {self._refusal.why}" if self._refusal else ""
            why = f"{situation}, and we have got no further for 10 minutes{cause}"
            raise BodyError(why, reason=Reason.STUCK, hint="look around")
        x, _, z = pose.position.cell
        if not pose.supported and surface_height(world, x, z) is None:
            self._motor.turn(angles_towards(pose.position, ZERO)[0], 0.0, body.lease)
            self._motor.press(m.Keys(forward=True, sprint=True), body.lease)
            await self._motor.tick()
        elif cushion := climbing.cushion(body):
            with trying_target():
                await landing.break_fall(body, cushion)
            await self._motor.tick()
        elif climbing.may_climb(body) and (ground := climbing.way_down(world)):
            await climbing.jump_down(body, ground)
        elif not island.is_ashore(world):
            await self._fighter.stand_easy(None)
            await island.come_ashore(body)
        elif self._dodger.is_pressed():
            await self._fighter.lower_shield()
            await self._dodger.escape()
        elif foe := self._assailant():
            with trying_target() as beat:
                await self._fighter.step(foe, pose.position)
            if beat.error:
                await self._fighter.stand_easy(None)
        else:
            await self._fighter.lower_shield()
            return pose.on_ground and not self._dodger.is_hunted() and await self._chore()
        return True

    def _assailant(self) -> Entity | None:
        world, here = self._world, self._world.pose.position
        near = (mob for mob in world.entities.mobs if mob.position.distance(here) < _MET_WITHIN)
        foes = [mob for mob in near if mob.type.name != dragons.DRAGON and is_threat(world, mob)]
        return min(foes, key=lambda mob: mob.position.distance(here), default=None)

    def _is_disturbed(self) -> bool:
        return self._dodger.is_pressed() or self._assailant() is not None

    def _must_stop(self) -> bool:
        return self._is_disturbed() or self._dodger.must_hide()

    async def _pause(self, ticks: int, enough: Callable[[], object] = lambda: False) -> None:
        for _ in range(ticks):
            await self._fighter.stand_easy(None)
            if self._is_disturbed() or enough():
                return

    async def _walk(
        self, goal: Goal, enough: Callable[[], object] = lambda: False, *, builds: bool = False
    ) -> bool:
        walked = await self._dodger.walk(goal, lambda: self._must_stop() or enough(), builds=builds)
        await self._pause(1 if walked else _PAUSE_TICKS)
        return walked

    async def _hide(self) -> bool:
        """So that the dragon takes off instead of charging. False if there is no need."""
        if not self._dodger.must_hide():
            return False
        await self._dodger.hide(self._is_disturbed)
        await self._pause(2)
        return True

    async def _dig_blocks(self, count: int) -> None:
        body, before = self._body, self._body.planner.scaffolds(self._body.rules)
        await body.work_until(self._must_stop, partial(void.stock_up, body, count))
        await self._pause(1 if body.planner.scaffolds(body.rules) > before else _PAUSE_TICKS)

    async def _wait_within(self, blocks: float) -> None:
        here = self._world.pose.position
        if level_distance(here, ZERO) > blocks + 1:
            await self._walk(Goal.near(ZERO._replace(y=here.y), blocks, WINGSPAN, WINGSPAN))
        await self._pause(2)

    async def _go_after(self, pillars: list[int]) -> None:
        """The first that has a shot, or that we must go nearer to see."""
        world, crystals, here = self._world, self.crystals, self._world.pose.position
        for number in pillars:
            if (crystal := crystals.shown.get(number)) is None:
                goal = Goal.near(PILLARS[number]._replace(y=here.y), SURE_WITHIN - 2, 16.0, 16.0)
                if level_distance(here, goal.point) < SURE_WITHIN:
                    await self._pause(1)
                else:
                    await self._walk(goal)
                return
            if not self._has_means(crystal):
                raise BodyError(
                    f"{len(pillars)} crystals are left, and we have neither a bow with arrows, nor "
                    "a water bucket and blocks to climb with",
                    reason=Reason.NO_ITEM,
                )
            if archery.best_bow(world) is None:
                if await self._climb_to(crystal):
                    return
                continue
            if (feet := crystals.stance(crystal, self._dodger.is_harmful)) == here:
                await self._shoot_crystal(crystal)
                return
            if feet:
                is_there = await self._walk(Goal.near(feet, 0.0))
                crystals.misses[crystal.id, feet.cell] += 1 if not is_there else 0
                if is_there and level_distance(world.pose.position, feet) < 1:
                    await self._shoot_crystal(crystal)
                return
        crystals.misses.clear()
        await self._pause(_FLIGHT_TICKS)

    def _has_means(self, crystal: Entity) -> bool:
        has_bow = archery.best_bow(self._world) is not None
        return has_bow or bool(climbing.climbs(self._body, crystal))

    async def _climb_to(self, crystal: Entity) -> bool:
        """One beat of it. False if every side of its pillar is unsafe for now."""
        body, world, misses = self._body, self._world, self.crystals.misses
        here = world.pose.position
        for climb in climbing.climbs(body, crystal):
            feet = Vec3(*climb.foot).standing_point
            if not (self._dodger.is_harmful(feet) or misses[crystal.id, climb.foot]):
                break
        else:
            return False
        if body.planner.scaffolds(body.rules) < climb.blocks:
            await self._dig_blocks(climb.blocks)
        elif here.cell != climb.foot or level_distance(feet, here) > _CENTRED:
            is_there = await self._walk(Goal.near(feet, 0.0, 0.1, 0.1), builds=True)
            misses[crystal.id, climb.foot] += not is_there
        elif world.vitals.health < _FIT_TO_CLIMB and world.vitals.food >= _HEALING_FOOD:
            await self._pause(_PAUSE_TICKS)
        else:
            await self._pause(_STRAFE_TICKS, lambda: not self._dodger.is_hunted())
            if not self._must_stop():
                await self._ascend(climb)
        return True

    async def _ascend(self, climb: climbing.Climb) -> None:
        """A wing could throw us off the island, so we would sooner jump."""
        body, ascent = self._body, partial(climbing.go_up_and_strike, self._asked(), climb)
        with trying_target(*_NO_SHOT) as tried:
            await body.work_until(
                lambda: self._dodger.is_run_down() or climbing.cushion(body), ascent
            )
        self._refusal = tried.error or self._refusal
        self.crystals.misses[climb.crystal.id, climb.foot] += tried.error is not None

    async def _shoot_crystal(self, crystal: Entity) -> None:
        world, here = self._world, self._world.pose.position
        self.crystals.misses[crystal.id, here.cell] += 1
        shot = self.crystals.shot(crystal, here)
        if shot and await self._shoot(shot[0], crystal, self._is_disturbed):
            await self._pause(_FLIGHT_TICKS, lambda: not world.entities.get(crystal.id))
        await self._pause(1)

    async def _shoot_down(self, dragon: Entity) -> bool:
        """Arrows bounce off it while it perches."""
        world, here = self._world, self._world.pose.position
        is_near = dragon.position.distance(here) < _SHOOTS_WITHIN
        if dragon.dead or not is_near or archery.best_bow(world) is None:
            return False

        def give_up() -> bool:
            return self._is_disturbed() or dragon.data.get("phase") in dragons.PERCHED

        trunk = world.entities.parts_of(dragon)[dragons.BODY]
        return await self._shoot(trunk, trunk, give_up)

    async def _shoot(self, aim: Entity | Vec3, mark: Entity, give_up: Callable[[], bool]) -> bool:
        body = self._asked()
        with trying_target(*_NO_SHOT) as shot:
            check_blow(self._world, mark, body.intent)
            await archery.shoot(body, aim, give_up)
        self._refusal = shot.error or self._refusal
        body.progress.swings += not shot.error
        return not shot.error

    def _asked(self) -> Body:
        """The dragon and the pillars' crystals are what the call has singled out."""
        dragon = the_dragon(self._world)
        whole = (dragon, *self._world.entities.parts_of(dragon)) if dragon else ()
        return self._body.naming(*whole, *self.crystals.shown.values())

    async def _meet_on_perch(self, dragon: Entity) -> None:
        world, here = self._world, self._world.pose.position
        posed = dragon.position, dragon.yaw
        if world.vitals.health < _FIT and world.vitals.food >= _HEALING_FOOD:
            await self._pause(_PAUSE_TICKS)
            return
        if self._stance[0] != posed:
            may_build = self._body.rules.place and any(map(world.slots.totals().get, SCAFFOLDS))
            found = perch.stance(world, dragon, self._dodger.is_harmful, may_build=may_build)
            self._stance = posed, found

        def has_moved() -> bool:
            return dragon.data.get("phase") not in dragons.PERCHED

        is_seen = level_distance(here, dragon.position) < WINGSPAN + 4
        if (stance := self._stance[1]) is None:
            await self._pause(_PAUSE_TICKS)
        elif level_distance(here, stance.feet) < _AT_STANCE and here.y >= stance.feet.y:
            await self._strike(stance.part)
        elif dragon.data.get("phase") == dragons.SCANNING and is_seen:
            await self._pause(2)  # It turns to whoever is near, for a little over a second.
        else:
            await self._walk(
                Goal.near(stance.feet, 0.0, 0.01, 0.01), has_moved, builds=stance.is_raised
            )
            self._stance = None, None

    async def _strike(self, part: Entity) -> None:
        body, world, pose = self._asked(), self._world, self._world.pose
        if (slot := weapons.best_weapon(world, part)) != world.slots.held_slot:
            await body.hold(slot)
        charge = body.hands.wielder.seconds_to_charge
        footwork.face(body, part)
        if charge <= 0 and not pose.on_ground and can_touch(world, part):
            strike = body.hands.wielder.strike
            body.progress.swings += await strike(part, body.lease, body.intent, lambda: True)
            return
        self._motor.press(m.Keys(jump=pose.on_ground and charge <= _RISING_SECONDS), body.lease)
        await self._motor.tick()


@asynccontextmanager
async def fighting_the_dragon(
    body: Body, score: Score, chore: Callable[[], Awaitable[bool]]
) -> AsyncIterator[Fight]:
    """The reflexes leave monsters and meals to it: `chore` does one, or returns False."""
    body.lease.on_guard = True
    async with fighting(body) as fighter:
        fight = Fight(body, fighter, score, chore)
        with body.world.listening(fight.hear):
            yield fight
