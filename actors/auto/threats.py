"""Monsters: noticing them, and choosing to run or to fight."""

import math
from collections import Counter
from collections.abc import Collection
from functools import partial
from weakref import WeakKeyDictionary

import trio

from actors.auto.fleeing import flee
from actors.auto.hiding import Hiding
from actors.auto.reflex import Reflex
from actors.auto.settings import OnThreat, Reflexes
from actors.body import Body
from actors.game import Vec3
from actors.gate import may_strike
from actors.hands.wielding import can_touch, in_sight
from actors.movement.steering import level_distance
from actors.runtime import NO_ROUTE, Catching, Priority
from actors.skills.combat import archery, attack, footwork, holes, weapons
from actors.skills.combat.fighter import Fighter, fighting
from actors.skills.combat.tactics import is_threat, tactics_for
from actors.skills.combat.windups import is_swelling
from actors.skills.travel.ground import is_underground
from actors.watchdog import LOW_HEALTH
from actors.world import Entity, World

_NOTICE_BLOCKS, _COMING_BLOCKS, _UPON_US_BLOCKS = 8.0, 12.0, 4.0
_CREEPER_BLOCKS = 5.5
_JUST_HURT_SECONDS, _COMING_SECONDS = 4.0, 1.5
_DISREGARD_SECONDS, _PATIENCE_SECONDS = 30.0, 4.0
_CLOSING_IN, _PASSED_BEYOND = 1.5, 5.0
_FIT_TO_CHARGE, _FIT_IN_A_CAVE, _FIT_TO_PASS = 12, 15, 15
_CHASE_IN_A_CAVE = 100.0
"""In ticks."""
_A_PACK, _PACK_BLOCKS = 3, 10.0
_MOST_HOLES = 2
_LONGEST_SECONDS = 30.0
"""After that we stand and think again, and a waiting call gets its turn."""


class Threats:
    """A monster that we can neither get at nor away from is disregarded while it keeps off."""

    def __init__(self, world: World) -> None:
        self._world, self._hiding, self._settings = world, Hiding(world), Reflexes()
        self._disregarded: WeakKeyDictionary[Entity, tuple[float, float]] = WeakKeyDictionary()
        """Since when, and how far away it then was."""
        self._stepped: WeakKeyDictionary[Entity, tuple[Vec3, float]] = WeakKeyDictionary()
        """Where each stood lately, and when it last came nearer."""
        self._holes: WeakKeyDictionary[Entity, int] = WeakKeyDictionary()
        """How many we have dug for each, and struck no blow from."""
        self.has_job = False

    def seen(self, radius: float = _NOTICE_BLOCKS, *, is_fighting: bool = False) -> list[Entity]:
        """Monsters that can get at us, nearest first. Somebody's is none until it hurts us."""
        if not self._world.entities.mobs:
            return []
        world, here = self._world, self._world.pose.position

        def threatens(mob: Entity, distance: float) -> bool:
            # It is round the corner and upon us before a shield is up.
            is_quick = mob.type.name == "enderman" and self._is_coming(mob)
            if is_quick and distance < _COMING_BLOCKS:
                return True
            if self._is_disregarded(mob, distance):
                return False
            if tactics_for(mob).aloof and archery.best_bow(world) is None:
                return False
            # A fortress has no end of blazes, and they mostly miss one who keeps moving.
            is_passed = self.has_job and tactics_for(mob).strikes and distance > _PASSED_BEYOND
            is_passed |= self.has_job and tactics_for(mob).slow and distance > _UPON_US_BLOCKS
            if is_passed and world.vitals.health >= _FIT_TO_PASS:
                return False
            if _has_just_hurt_us(world, mob):
                return True
            tactics = tactics_for(mob)
            reach = max(radius, tactics.shoots + 1)
            if self._digs_in_for([mob]):  # Only once for one that is stuck on the way.
                waits = _UPON_US_BLOCKS if mob in self._holes else reach
                reach = max(reach, _COMING_BLOCKS) if self._is_coming(mob) else waits
            # Or each jump out of a hole would begin a fight, and each landing end it.
            reach += _CLOSING_IN * (is_fighting and tactics.wide)
            is_heard = tactics.wide and distance < reach and (is_fighting or holes.is_in_one(world))
            if distance > reach or not (is_heard or in_sight(world, mob.eye)):
                return False
            return mob.type.name == "creeper" or may_strike(world, mob)

        near = [
            (distance, mob.id, mob)
            for mob in world.entities.mobs
            if (distance := math.dist(mob.position, here)) <= attack.CHASE_BLOCKS
            and is_threat(world, mob)
        ]
        return [mob for distance, _, mob in sorted(near) if threatens(mob, distance)]

    def response(self, seen: list[Entity], settings: Reflexes, *, attacking: bool) -> Reflex | None:
        """`attacking` means that the model has itself asked for a fight."""
        world, self._settings = self._world, settings
        if not seen or world.vitals.may_fly:
            return None
        nearest, health = describe(world, seen[0]), world.vitals.health
        if creeper := _close_creeper(world, seen, attacking):
            alarm = f"a creeper is {_distance(world, creeper):.0f} blocks away"
            stands = attacking or settings.on_threat is OnThreat.DEFEND
            if not (stands and _can_knock_back(world, creeper, seen)):
                run = partial(self._flee, only={"creeper", *_firing(world, seen)})
                return Reflex("fleeing a creeper", Priority.EMERGENCY, run, alarm, rank=2)
            if not attacking:
                name = "fending off a creeper"
                return Reflex(name, Priority.EMERGENCY, self._defend, alarm, rank=1)
        # Turning our back on what outruns us would only lower the shield.
        stands = any(tactics_for(mob).relentless for mob in seen) and weapons.is_armed(world)
        stands = stands and (attacking or settings.on_threat is OnThreat.DEFEND)
        is_left_to_model = attacking or settings.on_threat is OnThreat.WAKE
        hides = not is_left_to_model and self._hiding.is_called_for(seen, settings)
        if (health <= LOW_HEALTH or hides) and not stands:
            alarm = f"health is {health:.0f} with {nearest}"
            return Reflex("fleeing", Priority.EMERGENCY, self._flee, alarm, rank=2)
        if is_left_to_model:
            return None
        hurt = any(_has_just_hurt_us(world, mob) for mob in seen)
        hurt = hurt or self._digs_in_for(seen)  # Only an emergency may dig.
        priority = Priority.EMERGENCY if hurt and settings.danger_stop_work else Priority.NEED
        if settings.on_threat is OnThreat.FLEE or any(tactics_for(m).overwhelming for m in seen):
            return Reflex("fleeing", priority, self._flee, nearest, rank=1)
        if _to_fight(world, seen):
            return Reflex("defending", priority, self._defend, nearest, rank=1)
        return None

    async def _defend(self, body: Body) -> None:
        """Only an archer is gone after. Chasing what comes to us anyway leads into other packs."""
        world, digs, places, body = self._world, body.rules.dig, body.rules.place, _on_foot(body)
        blows, struck_at = Counter[tuple[Entity, float | None]](), trio.current_time()
        with _for_a_while(world):
            async with fighting(body) as fighter:
                if is_underground(world):
                    fighter.dearest = _CHASE_IN_A_CAVE
                while foes := _to_fight(world, seen := self.seen(is_fighting=True)):
                    if _outgunned(world, seen):
                        await fighter.lower_shield()
                        archers = {mob.type.name for mob in foes if tactics_for(mob).shoots}
                        await self._flee(body, only=archers)
                        return
                    if digs and self._digs_in_for(seen) and not holes.is_in_one(world):
                        self._holes |= {mob: self._holes.get(mob, 0) + 1 for mob in seen}
                        await fighter.lower_shield()
                        has_room = _distance(world, seen[0]) > _UPON_US_BLOCKS / 2
                        digs = await holes.dig_in(body, may_climb=places and has_room)
                        struck_at = trio.current_time()
                        await body.motor.tick()
                        continue
                    target = _first(world, foes)
                    fighter.distracted = partial(_is_any_in_reach, world, foes)
                    fighter.is_sheltered = tactics_for(target).wide and holes.is_in_one(world)
                    if fighter.is_sheltered:
                        await holes.reach_down(body, target)
                    if await self._engage(body, fighter, target):
                        blows[target, target.health] += 1
                        if fighter.is_sheltered:
                            self._holes.clear()
                        struck_at = trio.current_time()
                    patience = _PATIENCE_SECONDS * (2 if tactics_for(target).shoots else 1)
                    in_vain = trio.current_time() - struck_at > world.pace.scaled(patience)
                    if in_vain or blows[target, target.health] > attack.MOST_MISSES:
                        await fighter.lower_shield()
                        await self._give_up_on(body, target)
                        struck_at = trio.current_time()

    async def _engage(self, body: Body, fighter: Fighter, target: Entity) -> bool:
        world, seen = self._world, self.seen()
        if not fighter.is_sheltered and footwork.keep_off_cubes(body, seen):
            await fighter.lower_shield()
            await body.motor.tick()
            return False
        # Rushing an archer past others puts them at our back, but only a shield lets us wait.
        # No shield saves the wounded from one that also strikes.
        is_rash = tactics_for(target).strikes and world.vitals.health < _FIT_TO_CHARGE
        is_clear = all(tactics_for(mob).shoots for mob in seen) and not is_rash
        # Round a corner it shoots sooner than a shield comes up, so we let it come to us.
        is_clear &= not tactics_for(target).draws or in_sight(world, target.eye)
        rushes = (_firing(world, seen) or is_clear) and not fighter.is_sheltered
        stand = None if rushes else world.pose.position
        with Catching(*NO_ROUTE):
            return await fighter.step(target, stand)
        await self._give_up_on(body, target)
        return False

    async def _give_up_on(self, body: Body, target: Entity) -> None:
        if _has_just_hurt_us(self._world, target) or tactics_for(target).needs_weapon:
            await self._flee(body)
        self.disregard(target)

    async def _flee(self, body: Body, only: Collection[str] = ()) -> None:
        def hides() -> bool:
            may_build = body.rules.place and body.rules.dig
            return may_build and self._hiding.is_called_for(self.seen(), self._settings)

        with _for_a_while(self._world):
            await flee(_on_foot(body), self, only, until=hides)
        if hides():
            await self._hiding.hide(body, self.seen(), self._settings)

    def disregard(self, mob: Entity) -> None:
        self._disregarded[mob] = trio.current_time(), _distance(self._world, mob)

    def _digs_in_for(self, mobs: list[Entity]) -> bool:
        worth_it = [mob for mob in mobs if self._holes.get(mob, 0) < _MOST_HOLES]
        return holes.is_called_for(self._world, worth_it)

    def _is_following(self, mob: Entity) -> bool:
        return self._is_coming(mob) and not holes.is_in_one(self._world)

    def _is_coming(self, mob: Entity) -> bool:
        now, here = trio.current_time(), self._world.pose.position
        stood, came_at = self._stepped.setdefault(mob, (mob.position, -math.inf))
        if level_distance(stood, mob.position) > _CLOSING_IN:
            came_at = now if stood.distance(here) > _distance(self._world, mob) else -math.inf
            self._stepped[mob] = mob.position, came_at
        return now - came_at < self._world.pace.scaled(_COMING_SECONDS)

    def _is_disregarded(self, mob: Entity, distance: float) -> bool:
        since, then = self._disregarded.get(mob, (-math.inf, math.inf))
        keeps_off = distance > then - _CLOSING_IN and mob.hurt_us_at < since
        if tactics_for(mob).wide and distance < _UPON_US_BLOCKS and self._is_following(mob):
            return False
        lately = trio.current_time() - since < self._world.pace.scaled(_DISREGARD_SECONDS)
        return lately and keeps_off and not is_swelling(mob)


def describe(world: World, mob: Entity) -> str:
    return f"a {mob.type.name} {_distance(world, mob):.0f} blocks away at {mob.position.cell}"


def _has_just_hurt_us(world: World, mob: Entity) -> bool:
    return trio.current_time() - mob.hurt_us_at < world.pace.scaled(_JUST_HURT_SECONDS)


def _for_a_while(world: World) -> trio.CancelScope:
    return trio.move_on_after(world.pace.scaled(_LONGEST_SECONDS))


def _to_fight(world: World, seen: list[Entity]) -> list[Entity]:
    return [m for m in seen if not tactics_for(m).explodes or _can_knock_back(world, m, seen)]


def _first(world: World, foes: list[Entity]) -> Entity:
    """A creeper that is close, else the weakest in reach, else the nearest.

    With no shield an archer comes before the nearest, since it hits us while we fight another.
    """
    near = [mob for mob in foes if can_touch(world, mob)]
    firing = _firing(world, foes)
    farther = next((mob for mob in foes if mob.type.name in firing), foes[0])
    weakest = min(near, key=lambda mob: mob.health or 0.0, default=farther)
    return _close_creeper(world, foes, attacking=False) or weakest


def _is_any_in_reach(world: World, foes: list[Entity]) -> bool:
    return any(not mob.dead and can_touch(world, mob) for mob in foes)


def _firing(world: World, seen: list[Entity]) -> set[str]:
    """The kinds that shoot at us while we have no shield."""
    archers = {mob.type.name for mob in seen if tactics_for(mob).shoots}
    return set() if weapons.has_shield(world) else archers


def _can_knock_back(world: World, creeper: Entity, seen: list[Entity]) -> bool:
    """One plain creeper, with a weapon, on firm ground, in good health and not under fire."""
    if _firing(world, seen):
        return False
    vitals = world.vitals
    fit = vitals.health >= _FIT_TO_CHARGE and vitals.may_sprint and not world.pose.in_water
    alone = sum(tactics_for(mob).explodes and _distance(world, mob) < 7 for mob in seen) <= 1
    plain = not (creeper.data.get("is_powered") or creeper.data.get("is_ignited"))
    return fit and alone and plain and weapons.is_armed(world) and may_strike(world, creeper)


def _outgunned(world: World, foes: list[Entity]) -> bool:
    """One archer can be rushed, in good health and without a crowd or a creeper to get past."""
    archers = [mob for mob in foes if tactics_for(mob).shoots]
    frail = world.vitals.health < _FIT_TO_CHARGE and not any(can_touch(world, m) for m in archers)
    if any(tactics_for(mob).needs_weapon for mob in archers) and not weapons.is_armed(world):
        return True
    is_rash = any(tactics_for(mob).draws and _is_rash(world, mob) for mob in archers)
    if is_rash and not any(can_touch(world, mob) for mob in foes):
        return True
    if weapons.has_shield(world):  # It is of no use with our back turned.
        # A blaze's volleys are few, and mostly wide.
        steady = [mob for mob in archers if frail or not tactics_for(mob).strikes]
        return len(steady) > 2
    is_backed = len(foes) > 2 or any(tactics_for(mob).explodes for mob in foes)
    return len(archers) > 1 or (len(archers) == 1 and (frail or is_backed))


def _is_rash(world: World, archer: Entity) -> bool:
    """To go after it. In a cave the way leads to its fellows, and there is cover near."""
    health = world.vitals.health
    if not is_underground(world):
        return health < _FIT_TO_CHARGE
    near = (m for m in world.entities.mobs if m.position.distance(archer.position) <= _PACK_BLOCKS)
    pack = _A_PACK if weapons.has_shield(world) else _A_PACK - 1
    return health < _FIT_IN_A_CAVE or sum(is_threat(world, mob) for mob in near) >= pack


def _on_foot(body: Body) -> Body:
    """A shelter's door stays shut, and its walls whole."""
    return body.on_foot(open_doors=False)


def _distance(world: World, mob: Entity) -> float:
    return mob.position.distance(world.pose.position)


def _close_creeper(world: World, seen: list[Entity], attacking: bool) -> Entity | None:
    creepers = (mob for mob in seen if mob.type.name == "creeper")
    near = 0.0 if attacking else _CREEPER_BLOCKS
    return next((m for m in creepers if is_swelling(m) or _distance(world, m) <= near), None)
