"""Healing behind walls of our own, since nobody outruns an arrow."""

import math

import trio

from actors.auto.escapes import SAFE_BLOCKS
from actors.auto.habits import HEALING_FOOD, eat, meal
from actors.auto.settings import Reflexes
from actors.body import Body
from actors.game import BlockPos, Stack
from actors.movement import Goal
from actors.runtime import trying_target
from actors.skills.combat.tactics import is_threat, tactics_for
from actors.skills.survival import walls
from actors.skills.travel.ground import is_underground
from actors.world import Entity, World

_HIDES_AT, _IN_A_CAVE_AT, _HEALED = 8, 12, 16
_TOO_NEAR, _TOO_NEAR_AN_ARCHER = 7.0, 2.5
"""It would be upon us before the walls were up."""
_HEALS_WITHIN_SECONDS, _LONGEST_SECONDS, _RETRY_SECONDS = 6.0, 30.0, 10.0


class Hiding:
    def __init__(self, world: World) -> None:
        self._world, self._tried_at = world, -math.inf

    def is_called_for(self, seen: list[Entity], settings: Reflexes) -> bool:
        """Badly hurt under fire, with the means to build and to heal."""
        world, pose, archer = self._world, self._world.pose, _archer(seen)
        has_just_tried = trio.current_time() - self._tried_at < world.pace.scaled(_RETRY_SECONDS)
        if not archer or has_just_tried or not pose.on_ground:
            return False
        health = world.vitals.health
        hides_early = world.dimension_type == "the_nether"  # A fireball's burn takes five more.
        if health > _IN_A_CAVE_AT or (
            health > _HIDES_AT and not (hides_early or is_underground(world))
        ):
            return False
        is_pressed = any(
            mob.position.distance(pose.position)
            < (_TOO_NEAR_AN_ARCHER if tactics_for(mob).shoots else _TOO_NEAR)
            for mob in seen
        )
        heals = world.vitals.food >= HEALING_FOOD or _meal(world, settings)
        return bool(heals) and not is_pressed and walls.can_build(world, _feet(world), archer.eye)

    async def hide(self, body: Body, seen: list[Entity], settings: Reflexes) -> None:
        """With monsters still about, we only dig our way out, and the rest stays standing."""
        world, cell, archer = self._world, _feet(self._world), _archer(seen)
        assert archer
        self._tried_at = trio.current_time()
        with trying_target():
            if await walls.build(body.on_foot(), cell, archer.eye):
                with trio.move_on_after(world.pace.scaled(_LONGEST_SECONDS)):
                    await _heal(body, settings)
        near = (m for m in world.entities.mobs if m.position.distance(cell.centre) < SAFE_BLOCKS)
        if not any(is_threat(world, mob) for mob in near):
            with trying_target():
                await walls.take_down(body, [change.position for change in body.progress.placed])
        await body.try_travel([Goal.away_from(cell.centre, 2.0)], place=False)


async def _heal(body: Body, settings: Reflexes) -> None:
    """For as long as it goes on, and no monster gets at us."""
    world, vitals, since = body.world, body.world.vitals, trio.current_time()

    def is_found() -> bool:
        return any(mob.hurt_us_at > since for mob in world.entities.mobs)

    def has_news() -> bool:
        return vitals.health != health or is_found() or bool(_meal(world, settings))

    while (health := vitals.health) < _HEALED and not is_found():
        if food := _meal(world, settings):
            await eat(body, food)
        elif not await body.motor.until(has_news, _HEALS_WITHIN_SECONDS):
            return


def _meal(world: World, settings: Reflexes) -> Stack | None:
    return meal(world, settings) if settings.auto_eat else None


def _archer(seen: list[Entity]) -> Entity | None:
    """A ghast's fireball would break the walls."""
    return next((m for m in seen if tactics_for(m).shoots and not tactics_for(m).aloof), None)


def _feet(world: World) -> BlockPos:
    return world.pose.position.offset(0.0, 0.1, 0.0).cell
