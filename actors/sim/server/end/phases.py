"""What the dragon is doing, and what it does next.

Strafing is from Pumpkin's strafing.rs. The odds of landing, the perch and the end of a take-off are
from Paper's patches to the phases. The other figures are from memory.
"""

from __future__ import annotations

import enum
import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.blocks.rays import is_clear
from actors.sim.server.end.breath import Cloud, DragonFireball
from actors.sim.server.end.nodes import MIDDLE, OUTER

if TYPE_CHECKING:
    from actors.sim.server.end.dragon import Dragon
    from actors.sim.server.player.player import Player

ARRIVES_WITHIN, LOST_BEYOND = 10.0, 150.0
FIRES_WITHIN, FIRES_AFTER, AIMED_DEGREES = 64.0, 5, 9.5
SCANS_WITHIN, SCANS_UP, NOTICES_AFTER, BORED_AFTER = 20.0, 10.0, 25, 100
ROAR_TICKS, BREATHES_ON, FLAME_TICKS, MOST_FLAMES = 40, 10, 200, 4
CHARGES_ON_FOR = 10


class Phase(enum.IntEnum):
    """Numbered as in the metadata."""

    HOLDING = 0
    STRAFING = 1
    APPROACHING = 2
    LANDING = 3
    TAKING_OFF = 4
    FLAMING = 5
    SCANNING = 6
    ROARING = 7
    CHARGING = 8
    DYING = 9


_STEEPEST = {Phase.LANDING: 1.5, Phase.CHARGING: 3.0, Phase.DYING: 3.0}


class Mind:
    def __init__(self, dragon: Dragon) -> None:
        self._dragon, self._fight, self._random = dragon, dragon.fight, dragon.level.random
        self._clockwise, self._flames = False, 0
        self._flame: Cloud | None = None
        self._prey: Player | None = None
        self.begin(Phase.HOLDING)

    def begin(self, phase: Phase, target: Vec3 | None = None) -> None:
        if self._flame:
            self._dragon.level.entities.remove(self._flame)
        self.phase, self.target, self._ticks, self._flame = phase, target, 0, None
        self._path: list[Vec3] | None = None

    @property
    def is_perched(self) -> bool:
        return Phase.FLAMING <= self.phase <= Phase.ROARING

    @property
    def steepest(self) -> float:
        return _STEEPEST.get(self.phase, 0.6)

    def tick(self) -> None:
        steps = (
            *(self._hold, self._strafe, self._approach, self._land, self._take_off),
            *(self._breathe, self._scan, self._roar, self._charge, self._fly_home),
        )
        steps[phase := self.phase]()
        if self.phase is not phase:
            steps[self.phase]()

    def strafe(self, prey: Player) -> None:
        self.begin(Phase.STRAFING)
        self._prey = prey
        self._path = [*self._path_to(self._closest(prey.position)), self._over(prey)]
        self._fly_on()

    def _hold(self) -> None:
        if not self._has_arrived:
            return
        crystals, roll, perch = len(self._fight.crystals), self._random.randrange, self._fight.perch
        if self._path == []:
            if roll(crystals + 3) == 0:
                self.begin(Phase.APPROACHING)
                return
            if prey := self._nearest(perch, math.inf):
                remoteness = int(prey.position.distance(perch) ** 2 / 512)
                if roll(remoteness + 2) == 0 or roll(crystals + 2) == 0:
                    self.strafe(prey)
                    return
        self._path = self._path or self._path_to(self._next_round() % OUTER) or None
        self._fly_on()

    def _strafe(self) -> None:
        dragon, prey = self._dragon, self._prey
        if prey is None or prey not in self._fight.audience or not prey.alive:
            self.begin(Phase.HOLDING)
            return
        if not self._path:
            self.target = self._over(prey)
        if self._has_arrived:
            self._path = self._path or self._path_to(self._on_its_ring(self._next_round()))
            self._fly_on()
        if prey.position.distance(dragon.position) >= FIRES_WITHIN or not self._sees(prey):
            self._ticks = max(self._ticks - 1, 0)
            return
        self._ticks += 1
        aimed = abs(dragon.bearing(dragon.position, prey.position)) < AIMED_DEGREES
        if self._ticks >= FIRES_AFTER and aimed:
            mouth = dragon.head.position.offset(*dragon.heading).offset(0.0, 1.0, 0.0)
            dragon.level.entities.add(
                DragonFireball(dragon, mouth, prey.position.offset(0, 0.9, 0))
            )
            self.begin(Phase.HOLDING)

    def _approach(self) -> None:
        """From the side that is away from the nearest player."""
        if not self._has_arrived:
            return
        perch = self._fight.perch
        if self._path is None:
            player = self._nearest(perch, math.inf)
            x, _, z = player.position if player else (-1.0, 0.0, 0.0)
            self._path = [*self._path_to(self._node_towards(-x, -z)), perch]
        self._fly_on()
        if not self._path:
            self.begin(Phase.LANDING, perch)

    def _land(self) -> None:
        if self._fight.perch.distance(self._dragon.position) < 1:
            self._flames = 0
            self.begin(Phase.SCANNING)

    def _scan(self) -> None:
        dragon = self._dragon
        self._ticks += 1
        near = self._nearest(dragon.position, SCANS_WITHIN, in_sight=True)
        if near and abs(near.position.y - dragon.position.y) <= SCANS_UP:
            if self._ticks > NOTICES_AFTER:
                self.begin(Phase.ROARING)
            elif abs(dragon.bearing(dragon.position, near.position)) > AIMED_DEGREES:
                head = dragon.head.position
                turn = max(-100.0, min(dragon.bearing(head, near.position), 100.0))
                gap = math.dist(head[::2], near.position[::2]) + 1
                dragon.turning = 0.8 * dragon.turning + turn * 0.7 / gap**2
                dragon.yaw += dragon.turning
        elif self._ticks >= BORED_AFTER:
            if far := self._nearest(dragon.position, LOST_BEYOND, in_sight=True):
                self.begin(Phase.CHARGING, far.position)
            else:
                self.begin(Phase.TAKING_OFF)

    def _roar(self) -> None:
        self._ticks += 1
        if self._ticks > ROAR_TICKS:
            self._flames += 1
            self.begin(Phase.FLAMING)

    def _breathe(self) -> None:
        dragon = self._dragon
        self._ticks += 1
        if self._ticks >= FLAME_TICKS:
            self.begin(Phase.TAKING_OFF if self._flames >= MOST_FLAMES else Phase.SCANNING)
        elif self._ticks == BREATHES_ON:
            world = dragon.level.world
            point = dragon.head.position.offset(*(2.5 * along for along in dragon.heading))
            x, top, z = point.offset(0.0, 0.5, 0.0).cell
            floors = (y + 1 for y in range(top, -1, -1) if world.get((x, y, z)) != world.air)
            ground = point._replace(y=next(floors, top + 1))
            self._flame = Cloud(dragon, ground, (5.0, 5.0), FLAME_TICKS, harm=3)
            dragon.level.entities.add(self._flame)

    def _take_off(self) -> None:
        dragon = self._dragon
        if self._path is None:
            node = self._on_its_ring(self._node_towards(dragon.heading.x, dragon.heading.z))
            self._path = self._path_to(node) or [self._fight.nodes.points[node]]
            self._fly_on()
        elif dragon.position.distance(self._fight.perch) >= ARRIVES_WITHIN:
            self.begin(Phase.HOLDING)

    def _charge(self) -> None:
        self._ticks += bool(self._ticks or self._has_arrived)
        if self._ticks > CHARGES_ON_FOR:
            self.begin(Phase.HOLDING)

    def _fly_home(self) -> None:
        self.target = self._fight.perch
        if self._has_arrived:
            self._dragon.health = 0.0

    @property
    def _has_arrived(self) -> bool:
        gap = self.target.distance(self._dragon.position) if self.target else 0.0
        return not ARRIVES_WITHIN <= gap <= LOST_BEYOND

    def _fly_on(self) -> None:
        if self._path:
            self.target = self._path.pop(0).offset(0.0, self._random.uniform(0, 20), 0.0)

    def _over(self, prey: Player) -> Vec3:
        gap = math.dist(prey.position[::2], self._dragon.position[::2])
        return prey.position.offset(0.0, max(gap / 80 - 0.6, 0.0), 0.0)

    def _next_round(self) -> int:
        """The next node along, or now and then one across the island."""
        node = self._closest(self._dragon.position)
        if self._random.randrange(8) == 0:
            self._clockwise, node = not self._clockwise, node + 6
        return node + (1 if self._clockwise else -1)

    def _on_its_ring(self, node: int) -> int:
        return node % OUTER if self._fight.crystals else OUTER + (node - OUTER) % MIDDLE

    def _node_towards(self, x: float, z: float) -> int:
        scale = 40 / (math.hypot(x, z) or 1.0)
        return self._closest(Vec3(x * scale, 105.0, z * scale))

    def _closest(self, point: Vec3) -> int:
        return self._fight.nodes.closest(point, inside=not self._fight.crystals)

    def _path_to(self, node: int) -> list[Vec3]:
        start = self._closest(self._dragon.position)
        return self._fight.nodes.path(start, node, inside=not self._fight.crystals)

    def _nearest(self, point: Vec3, within: float, *, in_sight: bool = False) -> Player | None:
        players = (p for p in self._fight.audience if p.alive and not p.may_fly)
        near = [p for p in players if p.position.distance(point) <= within]
        seen = [p for p in near if not in_sight or self._sees(p)]
        return min(seen, key=lambda player: player.position.distance(point), default=None)

    def _sees(self, player: Player) -> bool:
        return is_clear(self._dragon.level.world, self._dragon.eyes, player.eyes)
