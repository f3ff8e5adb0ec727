"""Keeping away from monsters, and from where they have had the better of us."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import trio

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Vec3
from actors.gate.mobs import is_hostile, is_monster
from actors.hands.wielding import in_sight
from actors.movement import Goal
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Way
from actors.protocol import messages as m
from actors.runtime import NO_ROUTE, Catching
from actors.skills.combat.tactics import is_threat, tactics_for
from actors.skills.combat.weapons import is_armed, shield_uses, take_up_shield
from actors.world import Entity, World
from actors.world.limits import Area
from actors.world.slots import CHEST

_MOST_PERILS, _MOST_SETBACKS, _SETBACKS_KEPT = 12, 5, 24
_BADLY_HURT = 10.0
_A_PACK, _CLOSE = 3, 12.0
_WIDTH, _HEIGHT = 10, 6
_OFF_ARCHERS, _OFF_CREEPERS, _OFF_OTHERS, _OFF_PIGLINS = 12, 8, 4, 22
_OFF_UNPROTECTED = 5
_HEEDED, _AT_HAND, _STRAYED = 64.0, 20.0, 4.0
_MOST_DETOURS, _COMPANY, _WALLS = 24, 16.0, 3
_RESTED, _HEALING_FOOD, _HEALS_WITHIN = 17.0, 18, 5.0


@contextmanager
def noting_perils(world: World, run: ObtainRun) -> Iterator[None]:
    """Remember where monsters hurt us badly, came in a pack, or stopped us again and again."""

    def consider() -> None:
        here = world.pose.position
        near = monsters_near(world, here)
        losing = len(near) >= _A_PACK or (near and world.vitals.health <= _BADLY_HURT)
        if losing:
            shun(run, here.cell)

    def hear(message: m.Message) -> None:
        # By the time a death has cancelled us, the respawn may have cleared the scene.
        if isinstance(message, m.Health | m.Death) and world.vitals.health <= _BADLY_HURT:
            consider()

    try:
        with world.listening(hear):
            yield
    except trio.Cancelled:
        consider()
        here = world.pose.position
        near = (mob.position for mob in monsters_near(world, here, _AT_HAND))
        if not run.state.fights and (foe := min(near, key=here.distance, default=None)):
            add_to(run.state.setbacks, here.cell, most=_SETBACKS_KEPT)
            most = _MOST_SETBACKS if is_armed(world) else 2
            is_again = _setbacks_near(run, here.cell) >= most
            if is_again or len(monsters_near(world, foe)) >= _A_PACK:
                shun(run, foe.cell)
            if is_again:
                shun(run, here.cell)
        raise


def is_hopeless(run: ObtainRun, cell: BlockPos) -> bool:
    """Even for what we left there: monsters have driven us off too often."""
    return _setbacks_near(run, cell) >= 3 * _MOST_SETBACKS


def _setbacks_near(run: ObtainRun, cell: BlockPos) -> int:
    return sum(at.centre.distance(cell.centre) <= _COMPANY for at in run.state.setbacks)


def shun(run: ObtainRun, cell: BlockPos) -> None:
    if not any(cell in area for area in perils(run)):
        add_to(run.state.perils, cell, most=_MOST_PERILS)


def perils(run: ObtainRun) -> tuple[Area, ...]:
    return tuple(_around(cell, _WIDTH) for cell in run.state.perils)


def _around(cell: BlockPos, width: int, height: int = _HEIGHT) -> Area:
    height = min(width, height)
    return Area(cell.offset(-width, -height, -width), cell.offset(width, height, width))


def guarded(world: World, *, is_in_rock: bool = False) -> list[Area]:
    """Where a monster would notice us. None reaches to where we stand: routes ignore those.

    In the open they shrink, to leave a way out. In rock we can dig one.
    """
    here, areas = world.pose.position.cell, []
    margin = 0 if is_protected(world) else _OFF_UNPROTECTED
    for mob in filter(is_hostile, world.entities.mobs):
        tactics, cell = tactics_for(mob), mob.position.cell
        width = (
            _OFF_ARCHERS if tactics.shoots else _OFF_CREEPERS if tactics.explodes else _OFF_OTHERS
        )
        width += margin
        if is_in_rock and here in (whole := _around(cell, width, _HEIGHT + margin)):
            areas += _all_but(whole, here)
            continue
        while width and here in _around(cell, width, _HEIGHT + margin):
            width -= 1
        areas += [_around(cell, width, _HEIGHT + margin)] if width else []
    return areas


def _all_but(area: Area, feet: BlockPos) -> list[Area]:
    """Its parts to each side of us, and below us."""
    (low, high), (x, y, z) = (area.low, area.high), feet
    corners = (
        (low, high._replace(x=x - 1)),
        (low._replace(x=x + 1), high),
        (low, high._replace(z=z - 1)),
        (low._replace(z=z + 1), high),
        (low, high._replace(y=y - 1)),
    )
    return [Area(a, b) for a, b in corners if all(m <= n for m, n in zip(a, b, strict=True))]


def _is_in_a_tunnel(world: World) -> bool:
    head, terrain = world.pose.eye.cell, world.terrain
    walls = sum(bool(terrain.blocks.is_cube[terrain.state(*head.beside(side))]) for side in SIDES)
    return walls >= _WALLS


def is_protected(world: World) -> bool:
    """By a shield and a chestplate."""
    return bool(world.slots[CHEST] and shield_uses(world))


def watched_by_piglins(world: World) -> list[Area]:
    """Where gold cannot be mined without angering one."""
    cells = (mob.position.cell for mob in world.entities.mobs if mob.type.name == "piglin")
    far = _OFF_PIGLINS
    return [Area(cell.offset(-far, -far, -far), cell.offset(far, far, far)) for cell in cells]


async def skirt_monsters(
    body: Body,
    enough: Callable[[], object],
    goals: Sequence[Goal],
    avoid: Sequence[Area] = (),
    **rules: Any,
) -> Goal | None:
    """`travel_until`, through rock where the open is `guarded`, if there is such a route."""
    world, is_over = body.world, False
    may_keep_to_rock = body.rules.dig and not is_protected(world)

    def should_stop() -> bool:
        nonlocal is_over
        is_over = bool(enough())
        return is_over or any(
            mob not in stood or stood[mob].distance(mob.position) > _STRAYED
            for mob in monsters_near(world, world.pose.position, _AT_HAND)
        )

    for _ in range(_MOST_DETOURS):
        stood = {mob: mob.position for mob in filter(is_hostile, world.entities.mobs)}
        with Catching(*NO_ROUTE) if stood else Catching() as walk:
            is_in_rock = may_keep_to_rock and _is_in_a_tunnel(world)
            areas = (*avoid, *guarded(world, is_in_rock=is_in_rock))
            reached = await body.travel_until(should_stop, goals, avoid=areas, **rules)
        if walk.error and is_in_rock:
            may_keep_to_rock = False
            continue
        if walk.error:
            return await body.travel_until(enough, goals, avoid=tuple(avoid), **rules)
        if reached or is_over:
            return reached
    return await body.travel_until(enough, goals, avoid=(*avoid, *guarded(world)), **rules)


async def get_ready(body: Body, run: ObtainRun) -> None:
    """With monsters about, take up our shield, and wait for as long as our wounds are healing."""
    world = body.world
    if not monsters_near(world, world.pose.position, _HEEDED):
        return
    await take_up_shield(body)
    await heal(body, run)


async def heal(body: Body, run: ObtainRun) -> None:
    """Wait for as long as our wounds are healing."""
    world, vitals = body.world, body.world.vitals
    near = monsters_near(world, world.pose.position, _AT_HAND)
    if any(tactics_for(mob).strikes and in_sight(world, mob.eye) for mob in near):
        return  # A blaze hits one who stands still.
    while (health := vitals.health) < _RESTED and vitals.food >= _HEALING_FOOD:
        run.tell(", once we have healed")
        if not await world.until(lambda: vitals.health > health, _HEALS_WITHIN):
            break
    run.tell()


def is_alone(world: World, run: ObtainRun, mob: Entity) -> bool:
    """Or with one other that neither shoots nor explodes, and not where we lost a fight."""
    # Shulkers sit in pairs, and never come to each other's aid.
    near = (m for m in monsters_near(world, mob.position, _COMPANY) if m is not mob)
    near = (m for m in near if not m.type.name == mob.type.name == "shulker")
    # A slime's drops come from its pieces, which are never alone.
    others = [
        tactics_for(m) for m in near if not (m.type == mob.type and "size" in m.type.metadata)
    ]
    is_backed = len(others) > 1 or any(each.shoots or each.explodes for each in others)
    return not is_backed and not any(mob.position.cell in area for area in perils(run))


def is_a_fight(world: World, way: Way) -> bool:
    kind = world.game.entities.by_name.get(way.source or "")
    return kind is not None and is_monster(kind)


def monsters_near(world: World, point: Vec3, within: float = _CLOSE) -> list[Entity]:
    near = (mob for mob in world.entities.mobs if mob.position.distance(point) <= within)
    return [mob for mob in near if is_threat(world, mob)]


def has_monsters(world: World, run: ObtainRun) -> bool:
    """Whether this world has shown any. The difficulty does not say whether they spawn."""
    run.state.monsters |= any(map(is_hostile, world.entities.mobs))
    return run.state.monsters
