"""Experience orbs: what earns them, and how they drift to a player.

Sizes, gravity and lifetime are those of Pumpkin's experience_orb.rs. They roll their own dice, so
that earning experience changes no other chance.
"""

from __future__ import annotations

import random
from typing import TYPE_CHECKING
from uuid import UUID

from actors.game import BlockPos, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.entities.entities import Entity
from actors.sim.server.player.enchantments import enchantment_level

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

SIZES = (2477, 1237, 617, 307, 149, 73, 37, 17, 7, 3, 1)
LIFETIME_TICKS, LOOKS_EVERY, DRAWN_WITHIN = 6000, 20, 8.0
OF_ORES = {
    "coal_ore": (0, 2),
    "nether_gold_ore": (0, 1),
    "lapis_ore": (2, 5),
    "nether_quartz_ore": (2, 5),
    "redstone_ore": (1, 5),
    "diamond_ore": (3, 7),
    "emerald_ore": (3, 7),
}
OF_MONSTERS, OF_ANIMALS = (5, 5), (1, 3)
_GRIP = 0.6


class Orb(Entity):
    gravity = 0.03
    report_every = 20

    def __init__(self, level: Level, position: Vec3, points: int, dice: random.Random) -> None:
        toss = Vec3(dice.uniform(-0.2, 0.2), dice.uniform(0, 0.4), dice.uniform(-0.2, 0.2))
        uuid = UUID(int=dice.getrandbits(128), version=4)
        super().__init__(level, "experience_orb", position, toss, uuid)
        self.points = points
        self._expires = level.server.age + LIFETIME_TICKS
        level.schedule(LOOKS_EVERY, self._look)

    def step(self) -> bool:
        player = self._drawn_to()
        if player and player.box.grown(1.0, 0.5, 1.0).intersects(self.box):
            self.tell_watchers(m.ItemCollected(self.id, player.id, 1))
            player.experience.add_points(self.points)
            self.level.entities.remove(self)
            return False
        if player:
            chest = player.position.offset(0.0, (player.eyes.y - player.position.y) / 2, 0.0)
            gap = chest.distance(self.position)
            pull = (1 - gap / DRAWN_WITHIN) ** 2 * 0.1 / gap
            ways = zip(chest, self.position, strict=True)
            self.velocity = self.velocity.offset(*((to - at) * pull for to, at in ways))
        before = self.position
        self.fall()
        if self.on_ground:
            self.velocity = Vec3(self.velocity.x * _GRIP, 0.0, self.velocity.z * _GRIP)
        return not self.on_ground or before.distance(self.position) > 0.001

    def _drawn_to(self) -> Player | None:
        def gap(player: Player) -> float:
            return player.position.distance(self.position)

        able = (each for each in self.level.players if each.alive and not each.spectator)
        return min((each for each in able if gap(each) < DRAWN_WITHIN), key=gap, default=None)

    def _look(self) -> None:
        entities = self.level.entities
        if self.server.age >= self._expires:
            entities.remove(self)
        elif self.id in entities.by_id:
            if self._drawn_to():
                entities.awake[self.id] = self
            self.level.schedule(LOOKS_EVERY, self._look)


def award(level: Level, position: Vec3, least: int, most: int | None = None) -> None:
    """So many points, or any number from `least` to `most`."""
    dice = random.Random(f"{level.server.config.seed} {level.server.tick} {position}")
    points = least if most is None else dice.randint(least, most)
    for size in SIZES:
        count, points = divmod(points, size)
        for _ in range(count):
            level.entities.add(Orb(level, position, size, dice))


def from_block(level: Level, cell: BlockPos, name: str, tool: Stack | None) -> None:
    points = OF_ORES.get(name.removeprefix("deepslate_"))
    if points and not enchantment_level(tool, "silk_touch"):
        award(level, cell.centre, *points)


def from_kill(mob: Mob, killer: Entity | None) -> None:
    """Young animals, villagers and golems give none."""
    if killer and killer.type.name == "player":
        if mob.species.hostile:
            award(mob.level, mob.position, *OF_MONSTERS)
        elif mob.type.category in ("animal", "water_creature") and not mob.baby:
            award(mob.level, mob.position, *OF_ANIMALS)


def from_death(player: Player) -> None:
    award(player.level, player.position, min(7 * player.experience.level, 100))
