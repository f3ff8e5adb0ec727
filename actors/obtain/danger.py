"""Keeping away from where monsters have had the better of us."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio

from actors.game import Vec3
from actors.gate.mobs import is_hostile
from actors.obtain.run import ObtainRun, add_to
from actors.protocol import messages as m
from actors.world import Entity, World
from actors.world.limits import Area

_MOST_PERILS = 12
_BADLY_HURT = 10.0
_A_PACK, _CLOSE = 3, 12.0
_WIDTH, _HEIGHT = 10, 6


@contextmanager
def noting_perils(world: World, run: ObtainRun) -> Iterator[None]:
    """Remember where monsters hurt us badly, or a reflex had to take us from a pack of them."""

    def consider() -> None:
        here = world.pose.position
        near = monsters_near(world, here)
        losing = len(near) >= _A_PACK or (near and world.vitals.health <= _BADLY_HURT)
        if losing and not any(here.cell in area for area in perils(run)):
            add_to(run.state.perils, here.cell, most=_MOST_PERILS)

    def hear(message: m.Message) -> None:
        # By the time a death has cancelled us, the respawn may have cleared the scene.
        if isinstance(message, m.Health | m.Death) and world.vitals.health <= _BADLY_HURT:
            consider()

    try:
        with world.listening(hear):
            yield
    except trio.Cancelled:
        consider()
        raise


def perils(run: ObtainRun) -> tuple[Area, ...]:
    return tuple(
        Area(cell.offset(-_WIDTH, -_HEIGHT, -_WIDTH), cell.offset(_WIDTH, _HEIGHT, _WIDTH))
        for cell in run.state.perils
    )


def monsters_near(world: World, point: Vec3) -> list[Entity]:
    return [e for e in world.entities if is_hostile(e) and e.position.distance(point) <= _CLOSE]


def has_monsters(world: World, run: ObtainRun) -> bool:
    """Whether this world has shown any, as a peaceful one never does."""
    run.state.monsters |= any(map(is_hostile, world.entities))
    return run.state.monsters
