"""Keeping monsters off somebody or some place: which to deal with first, and where to stand."""

import math
from collections.abc import Callable
from weakref import WeakKeyDictionary

from actors.game import Vec3
from actors.gate import may_strike
from actors.gate.mobs import is_hostile
from actors.hands.wielding import can_touch, in_sight
from actors.runtime import Reason, trying_target
from actors.skills.combat import archery
from actors.skills.combat.fighter import Fighter
from actors.skills.combat.tactics import is_threat, tactics_for
from actors.world import Entity, World
from actors.world.sight import cast

_WATCHED_BEYOND, _RUSHED_BEYOND = 15.0, 11.0
"""How far past the radius monsters are minded, and archers gone after."""
_KNOCKED_BACK = 6.0
_LOOK_TICKS, _MEMORY_TICKS, _LEFT_TICKS = 4, 40, 60
_MONSTER_SPEED, _OUR_SPEED = 2.5, 9.0
"""Ours is more than a sprint, or the farthest would always come first."""
_ARM, _BLAST, _FUSE = 1.5, 6.0, 3.0
_BETWEEN, _BEFORE_A_BLAST, _BEFORE_A_BOW = 3.0, 6.0, 1.2
_LOYALTY = 0.6
"""Seconds by which another must be more urgent than the one that we are fighting."""
_FIT = 9
_DEAREST_CHASE = 140.0
_PRESSING_SECONDS, _FARTHEST_SECONDS = 1.5, 4.0


class Lookout:
    """The monsters that threaten a post, which may be somebody who moves."""

    def __init__(self, world: World, post: Callable[[], Vec3], radius: float) -> None:
        self._world, self.post, self.radius = world, post, radius
        self._seen_on = WeakKeyDictionary[Entity, int]()
        self._spared_until = WeakKeyDictionary[Entity, int]()
        self._looked_on = -_LOOK_TICKS
        self._foe: Entity | None = None
        self.attacker: Entity | None = None
        """What last hurt the one whom we protect."""

    def foe(self) -> Entity | None:
        """The one that would do harm soonest."""
        world, now = self._world, self._world.entities.ticks
        if now - self._looked_on >= _LOOK_TICKS or (self._foe and self._foe.dead):
            self._looked_on, post, reach = now, self.post(), self.radius + _WATCHED_BEYOND
            near = (
                mob
                for mob in world.entities.mobs
                if math.dist(mob.position, post) <= reach + _KNOCKED_BACK * (mob is self._foe)
            )
            self._foe = min(filter(self._is_minded, near), key=self._urgency, default=None)
        return self._foe

    def seconds_from(self, mob: Entity) -> float:
        """About how long we can leave it, before it hurts the post or us."""
        world, tactics = self._world, tactics_for(mob)
        to_post, to_us = map(mob.position.distance, (self.post(), world.pose.position))
        if tactics.shoots:
            if can_touch(world, mob):
                return 0.5
            # Once hit it shoots at us, and we have armour and a shield.
            turned = mob.hit_by == world.entity_id
            return (
                0.5
                + 1.5 * turned
                + to_post / 16
                + max(to_post - tactics.shoots, 0) / _MONSTER_SPEED
            )
        post_gap, our_gap = (_BLAST, _FUSE + 1.5) if tactics.explodes else (_ARM, _ARM - 1)
        for_post = (to_post - post_gap) / _MONSTER_SPEED - max(to_us - 3, 0) / _OUR_SPEED
        # Away from the post, what only follows us can follow us back.
        astray = max(world.pose.position.distance(self.post()) - self.radius, 0)
        return min(for_post, (to_us - our_gap + astray * (not tactics.explodes)) / _MONSTER_SPEED)

    def is_calm(self, seconds: float) -> bool:
        return (foe := self.foe()) is None or self.seconds_from(foe) > seconds

    def spare(self, mob: Entity) -> None:
        self._spared_until[mob] = self._world.entities.ticks + _LEFT_TICKS
        self._looked_on = -_LOOK_TICKS

    def _urgency(self, mob: Entity) -> float:
        return self.seconds_from(mob) - _LOYALTY * (mob is self._foe)

    def _is_minded(self, mob: Entity) -> bool:
        world, now = self._world, self._world.entities.ticks
        if mob.dead or not (is_threat(world, mob) or mob is self.attacker):
            return False
        if now < self._spared_until.get(mob, 0):
            return False
        if now - self._seen_on.get(mob, -_MEMORY_TICKS) < _MEMORY_TICKS:
            return True
        eyes = self.post().offset(0.0, 1.6, 0.0)
        seen = in_sight(world, mob.eye) or not cast(world.terrain, eyes, mob.eye, solid_only=True)
        if not seen:
            return False
        if tactics_for(mob).overwhelming and mob is not self.attacker and mob.hurt_us_at < 0:
            return False
        if may_strike(world, mob) or (mob is self.attacker and is_hostile(mob)):
            self._seen_on[mob] = now
            return True
        self.spare(mob)
        return False


class Guard:
    def __init__(self, world: World, lookout: Lookout, fighter: Fighter) -> None:
        self._world, self._lookout, self._fighter = world, lookout, fighter
        self._chases_on = WeakKeyDictionary[Entity, int]()
        fighter.dearest = _DEAREST_CHASE

    def needs_us(self, foe: Entity) -> bool:
        """Otherwise it is only watched, while we eat or keep up."""
        is_near = self._lookout.seconds_from(foe) < _FARTHEST_SECONDS
        return is_near or (tactics_for(foe).is_worth_arrows and bool(archery.best_bow(self._world)))

    async def meet(self, foe: Entity) -> None:
        """One beat of standing between it and the post, or of fighting it."""
        lookout, fighter = self._lookout, self._fighter
        fighter.ward = lookout.post()
        fighter.distracted = lambda: (
            lookout.foe() is not foe and not lookout.is_calm(_PRESSING_SECONDS)
        )
        if foe is lookout.attacker:
            fighter.single_out(foe)
        with trying_target(Reason.PROTECTED) as beat:
            await fighter.step(foe, None if self._goes_after(foe) else self._between(foe))
        if beat.error and beat.error.reason in (Reason.PROTECTED, Reason.NOT_OURS):
            lookout.spare(foe)
        elif beat.error:
            self._chases_on[foe] = self._world.entities.ticks + _LEFT_TICKS

    def _goes_after(self, foe: Entity) -> bool:
        world, lookout, tactics = self._world, self._lookout, tactics_for(foe)
        distance = foe.position.distance(lookout.post())
        if world.entities.ticks < self._chases_on.get(foe, 0):
            return False
        if world.vitals.health < _FIT:
            return distance < _BETWEEN
        if tactics.shoots and not self._fighter.is_shooting_at(foe):
            at_post = world.pose.position.distance(lookout.post()) < _BEFORE_A_BLAST
            if at_post and self._fighter.windups.ticks(foe) and distance > _BEFORE_A_BLAST:
                return False  # An arrow is coming.
            return distance < min(lookout.radius + _RUSHED_BEYOND, tactics.shoots + 1)
        # What is coming anyway is waited for, unless it is making for the post and not for us.
        to_us = foe.position.distance(world.pose.position)
        return distance < lookout.radius and not (
            to_us < distance - 1 and distance > _BETWEEN + 1 and self._is_coming(foe)
        )

    def _is_coming(self, foe: Entity) -> bool:
        here = self._world.pose.position
        lately = self._world.entities.ticks - foe.moved_on < 2 * _LOOK_TICKS
        return lately and foe.position.distance(here) < foe.came_from.distance(here)

    def _between(self, foe: Entity) -> Vec3:
        post, tactics = self._lookout.post(), tactics_for(foe)
        out = _BEFORE_A_BLAST if tactics.explodes else _BEFORE_A_BOW if tactics.shoots else _BETWEEN
        share = min(out / max(foe.position.distance(post), 0.1), 0.5)
        return post.offset(*(share * (b - a) for a, b in zip(post, foe.position, strict=True)))
