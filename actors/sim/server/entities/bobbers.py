"""A fishing rod's bobber.

The waits, the rain and the sky, the catch's flight and the rod's wear are from Paper's FishingHook,
open water from its FishHook, and gravity, drag and what is hooked from Pumpkin's fishing_bobber.rs.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, BlockPos, Face, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks import finds
from actors.sim.server.blocks.collision import fluid_level, is_in_water, swept, water_surface
from actors.sim.server.blocks.rays import enters, look_vector
from actors.sim.server.blocks.traits import SOLID, WATER
from actors.sim.server.blocks.world import World, cells_between
from actors.sim.server.entities import items, orbs
from actors.sim.server.entities.entities import Entity, Metadata
from actors.sim.server.entities.living import Living, living_within
from actors.sim.server.player import equipment
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import OFF_HAND

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

WAIT_TICKS, APPROACH_TICKS, BITE_TICKS = (100, 600), (20, 80), (20, 40)
LURE_TICKS = 100
"""Less to wait, for each level of Lure."""
DRAG, LONGEST_LINE, HIT_MARGIN = 0.92, 32.0, 0.3
CATCH_WEAR, GROUND_WEAR, HOOKED_WEAR = 1, 2, 5
_REELED_IN = 31  # an entity status


def use_rod(player: Player, slot: int, rod: Stack) -> None:
    out = (each for each in player.level.entities.awake.values() if isinstance(each, Bobber))
    if bobber := next((each for each in out if each.owner is player), None):
        equipment.wear(player, slot, bobber.reel_in())
    else:
        player.level.entities.add(Bobber(player, rod))


def is_open_water(world: World, cell: BlockPos) -> bool:
    """In 5 by 4 by 5 blocks, whole layers of still water lie under whole layers of air."""

    def kind(at: BlockPos) -> str:
        state = world.get(at)
        if world.block(at).air or world.name(at) == "lily_pad":
            return "air"
        is_water = world.traits[state] & (WATER | SOLID) == WATER
        return "water" if is_water and not fluid_level(world, state) else "other"

    layers = [
        set(map(kind, cells_between(cell.offset(-2, y, -2), cell.offset(2, y, 2))))
        for y in range(-1, 3)
    ]
    return any(layers == [{"water"}] * wet + [{"air"}] * (4 - wet) for wet in range(1, 5))


class Bobber(Entity):
    gravity = 0.03
    report_every = 5

    def __init__(self, owner: Player, rod: Stack) -> None:
        ahead, random = look_vector(owner.yaw, 0.0), owner.level.random
        aim = ahead._replace(y=min(max(-math.tan(math.radians(owner.pitch)), -5.0), 5.0))
        speed = 0.6 / math.hypot(*aim) + 0.5
        velocity = Vec3(*(along * (speed + random.triangular(-0.0103, 0.0103)) for along in aim))
        start = owner.eyes.offset(0.3 * ahead.x, 0.0, 0.3 * ahead.z)
        super().__init__(owner.level, "fishing_bobber", start, velocity)
        self.owner, self.spawn_data = owner, owner.id
        self.hooked: Living | None = None
        self._lure, self._luck = (enchantment_level(rod, n) for n in ("lure", "luck_of_the_sea"))
        self._afloat = False
        self._waiting = self._approaching = self._biting = 0

    def metadata(self) -> Metadata:
        hooked = self.hooked.id + 1 if self.hooked else 0
        return self.indexed(hooked_entity=("int", hooked), biting=("boolean", self._biting > 0))

    def step(self) -> bool:
        if not self._is_held():
            self.level.entities.remove(self)
        elif self.hooked:
            self.position = self.hooked.position.offset(0.0, 0.8 * self.hooked.type.height, 0.0)
        elif is_in_water(self.level.world, self.position):
            self._float()
        else:
            self._fly()
        return True

    def reel_in(self) -> int:
        """Returns the wear on the rod."""
        level, wear = self.level, GROUND_WEAR * self.on_ground
        pull = Vec3(
            *((to - at) / 10 for to, at in zip(self.owner.position, self.position, strict=True))
        )
        if self.hooked:
            self.hooked.velocity = self.hooked.velocity.offset(*pull)
            self.hooked.mark_velocity_changed()
            self.tell_watchers(m.EntityStatus(self.id, _REELED_IN))
            wear = HOOKED_WEAR
        elif self._biting:
            cell, lift = self.position.cell, 0.08 * math.sqrt(10 * math.hypot(*pull))
            is_open = is_open_water(level.world, cell)
            for stack in finds.roll(
                level, cell, "gameplay/fishing", luck=self._luck, open_water=is_open
            ):
                items.spawn(
                    level, stack, self.position, pull.offset(0.0, lift, 0.0), pickup_delay=0
                )
            orbs.award(level, self.owner.position, 1, 6)
            wear = CATCH_WEAR
        level.entities.remove(self)
        return wear

    def _is_held(self) -> bool:
        owner = self.owner
        has_rod = any(s and s.name == "fishing_rod" for s in (owner.held, owner.slots[OFF_HAND]))
        near = (
            owner in self.level.players and owner.position.distance(self.position) <= LONGEST_LINE
        )
        return has_rod and near and owner.alive

    def _fly(self) -> None:
        self._afloat, self._biting = False, 0
        start, wanted = self.position, self.velocity.offset(0.0, -self.gravity, 0.0)
        reach = swept(self.box, wanted).grown(1, 1, 1)
        left = self.travel(wanted)
        self.velocity = Vec3(*(along * DRAG for along in left)) if left == wanted else ZERO
        for body in living_within(self.level, reach):
            box = body.box.grown(HIT_MARGIN, HIT_MARGIN, HIT_MARGIN)
            if body is not self.owner and enters(box, start, self.position) is not None:
                self.hooked = body

    def _float(self) -> None:
        """Vanilla's bobs; ours lies still, just under the surface."""
        drag = 0.9 * DRAG if self._afloat else 0.3
        self._afloat = True
        rise = water_surface(self.level.world, self.position) - 0.05 - self.position.y
        self.velocity = self.travel(Vec3(self.velocity.x * drag, rise, self.velocity.z * drag))
        self._tempt()

    def _tempt(self) -> None:
        level, dice = self.level, self.level.random
        above = self.position.cell.beside(Face.UP).centre
        pace = 1 + (dice.random() < 0.25 and level.rains_on(above))
        pace -= dice.random() < 0.5 and not level.is_open_above(above)
        if self._biting:
            self._biting -= 1
        elif self._approaching > 0:
            self._approaching -= pace
            self._biting = dice.randint(*BITE_TICKS) if self._approaching <= 0 else 0
        elif self._waiting > 0:
            self._waiting -= pace
            self._approaching = dice.randint(*APPROACH_TICKS) if self._waiting <= 0 else 0
        else:
            self._waiting = dice.randint(*WAIT_TICKS) - LURE_TICKS * self._lure
