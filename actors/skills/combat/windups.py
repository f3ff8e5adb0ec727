"""Seeing an arrow or a blast coming: a bow is drawn first, and a creeper swells."""

import math

import attrs

from actors.game import Vec3
from actors.game.geometry import angles_towards, wrap_degrees
from actors.gate.mobs import is_hostile
from actors.hands.wielding import in_sight
from actors.protocol import messages as m
from actors.skills.combat.fireballs import incoming
from actors.skills.combat.tactics import tactics_for
from actors.world import Entity, World
from actors.world.slots import OFF_HAND

_HAND_IN_USE = _GLOWING = 0x01
_GLOW_TICKS, _VOLLEY_TICKS, _BLAZE_STRIKES, _POINT_BLANK = 60, 18, 1.8, 4.0
"""Pumpkin's blaze_attack.rs. From farther off, a fireball takes longer than a shield does."""
_DRAW_TICKS, _FUSE_TICKS = 20, 30
_SHIELD_TICKS = 10
"""A shield takes five to come up. The rest is for lag."""
_OPEN_TICKS, _LONGEST_WAIT_TICKS = 6, 45
"""A monster strikes once in 20, and our shield is down for 8 or more."""
_TRIDENT_TICKS = 40
"""From one to the next. It stays raised meanwhile."""
_BULLET_BLOCKS, _SELDOM_MISSES = 4.0, 10.0
_ARROW_SPEED, _BLAST_BLOCKS, _AIMED_DEGREES = 1.4, 6.5, 40.0


@attrs.frozen
class _Windup:
    rising: bool
    since: int
    start: int


class Windups:
    """Counts the ticks of each draw and fuse, which run down again once they stop."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._wear, self._parried_on = self._shield_wear(), world.entities.ticks - _OPEN_TICKS
        self._hurt_at = world.vitals.hurt_at
        self._thrown_on = dict[int, int]()
        # One that is already under way may be far along.
        self._windups = {
            mob: _Windup(True, world.entities.ticks, _SHIELD_TICKS)
            for mob in world.entities.mobs
            if _is_winding_up(mob)
        }

    def hear(self, message: m.Message) -> None:
        entities = self._world.entities
        if (wear := self._shield_wear()) > self._wear:  # Less is a new shield, and no blow.
            self._parried_on = entities.ticks
        self._wear = wear
        if (vitals := self._world.vitals).hurt_at != self._hurt_at:
            self._hurt_at = vitals.hurt_at
            self._parried_on = (
                entities.ticks if vitals.hurt_by == "mob_attack" else self._parried_on
            )
        if isinstance(message, m.SpawnEntity) and message.type.name == "trident":
            throwers = (mob for mob in self._windups if mob.eye.distance(message.position) < 2)
            self._thrown_on |= {mob.id: entities.ticks for mob in throwers}
        if isinstance(message, m.EntityData) and (mob := entities.get(message.id)):
            known = self._windups.get(mob)
            if (rising := _is_winding_up(mob)) != bool(known and known.rising):
                self._windups[mob] = _Windup(rising, entities.ticks, self.ticks(mob))

    def ticks(self, mob: Entity) -> int:
        if (windup := self._windups.get(mob)) is None:
            return 0
        passed = self._world.entities.ticks - windup.since
        most = _FUSE_TICKS if tactics_for(mob).explodes else _DRAW_TICKS
        return min(max(windup.start + (passed if windup.rising else -passed), 0), most)

    def has_opening(self, *, is_closing_in: bool) -> bool:
        """We or the shield have just taken a blow, or none seems to be coming."""
        since = self._world.entities.ticks - self._parried_on
        return since < _OPEN_TICKS or (since >= _LONGEST_WAIT_TICKS and not is_closing_in)

    def is_drawing(self, mob: Entity) -> bool:
        """A bow, and not merely holding one drawn."""
        return tactics_for(mob).draws and _is_winding_up(mob) and self.ticks(mob) < _DRAW_TICKS

    def blast(self) -> Entity | None:
        """A creeper that is about to go off, near enough to hurt."""
        for mob, distance in self._live():
            late = self.ticks(mob) >= _FUSE_TICKS - _SHIELD_TICKS
            if late and is_swelling(mob) and distance < _BLAST_BLOCKS * _power(mob):
                return mob
        return None

    def archer(self) -> Entity | None:
        """One that is about to shoot at us, or whose arrow is on its way."""
        world = self._world
        for mob, distance in self._live():
            rising = self._windups[mob].rising
            due = _DRAW_TICKS - (_SHIELD_TICKS if rising else distance / _ARROW_SPEED + 2)
            near = distance < tactics_for(mob).shoots + 2 and tactics_for(mob).draws
            aimed = near and self.ticks(mob) >= due and faces(mob, world.pose.position)
            since = world.entities.ticks - self._thrown_on.get(mob.id, -math.inf)
            rests = distance / _ARROW_SPEED + 2 < since < _TRIDENT_TICKS - _SHIELD_TICKS
            if aimed and not rests and in_sight(world, mob.eye):
                return mob
        return None

    def fire(self) -> Entity | None:
        """A blaze's fireball that is on its way, or a blaze too near for us to wait for one."""
        world = self._world
        if "fire_resistance" in world.vitals.effects:
            return None
        if coming := incoming(world, "small_fireball"):
            return coming
        for mob, distance in self._live():
            is_close = mob.type.name == "blaze" and _BLAZE_STRIKES < distance < _POINT_BLANK
            if is_close and self._is_due(mob) and in_sight(world, mob.eye):
                return mob
        return None

    def sources(self, fire: Entity) -> list[Vec3]:
        """Where that comes from, and then the other blazes that are firing or about to."""
        blazes = (mob for mob, _ in self._live() if mob.type.name == "blaze")
        firing = (mob for mob in blazes if self._is_due(mob) and in_sight(self._world, mob.eye))
        return [fire.launch.position if fire.launch else fire.eye, *(mob.eye for mob in firing)]

    def _is_due(self, blaze: Entity) -> bool:
        windup = self._windups[blaze]
        glowed = self._world.entities.ticks - windup.since if windup.rising else 0
        return _GLOW_TICKS - _SHIELD_TICKS <= glowed <= _GLOW_TICKS + _VOLLEY_TICKS

    def bullet(self) -> Entity | None:
        """A shulker's that is nearly here. It homes, so only a shield will do."""
        middle = self._world.pose.position.offset(0.0, 0.9, 0.0)
        bullets = (each for each in self._world.entities if each.type.name == "shulker_bullet")
        near = (each for each in bullets if each.position.distance(middle) < _BULLET_BLOCKS)
        return min(near, key=lambda each: each.position.distance(middle), default=None)

    def _shield_wear(self) -> int:
        return stack.damage if (stack := self._world.slots[OFF_HAND]) else 0

    def _live(self) -> list[tuple[Entity, float]]:
        world = self._world
        self._windups = {
            mob: windup
            for mob, windup in self._windups.items()
            if world.entities.get(mob.id) is mob and not mob.dead
        }
        return [(mob, math.dist(mob.position, world.pose.position)) for mob in self._windups]


def is_under_fire(world: World) -> bool:
    """A blaze close by glows, so its volley would come before a meal was over."""
    here = world.pose.position
    near = (mob for mob in world.entities.mobs if mob.position.distance(here) < _SELDOM_MISSES)
    glowing = (mob for mob in near if mob.type.name == "blaze" and _is_winding_up(mob))
    return any(not mob.dead and in_sight(world, mob.eye) for mob in glowing)


def is_swelling(mob: Entity) -> bool:
    return mob.data.get("swell_dir") == 1


def faces(mob: Entity, point: Vec3) -> bool:
    return abs(wrap_degrees(angles_towards(mob.position, point)[0] - mob.yaw)) < _AIMED_DEGREES


def _is_winding_up(mob: Entity) -> bool:
    if mob.type.name == "blaze":
        return mob.has_flag("flags", _GLOWING)
    if mob.type.name == "piglin":  # It shoots a second or two after it has loaded.
        return (
            tactics_for(mob).draws and is_hostile(mob) and not mob.data.get("is_charging_crossbow")
        )
    drawing = mob.has_flag("living_entity_flags", _HAND_IN_USE) and tactics_for(mob).draws
    return drawing or is_swelling(mob)


def _power(creeper: Entity) -> int:
    return 2 if creeper.data.get("is_powered") else 1
