"""Keeping slots free, by throwing away only what the job itself brought in."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from actors.body.body import Body
from actors.movement.hazards import SCAFFOLDS
from actors.obtain.run import ObtainRun
from actors.runtime import Full
from actors.world import Progress, World
from actors.world.slots import CARRIED

_FREE_SLOTS, _MOST_THROWS = 2, 10
_SCAFFOLDS_KEPT = 64
_RUBBLE = frozenset(SCAFFOLDS) | {"gravel", "sand", "flint", "calcite", "clay_ball", "snowball"}
_LITTER = ("_sapling", "_seeds", "leaf_litter", "rotten_flesh", "spider_eye", "feather")
_BY_THE_WAY = ("raw_copper", "redstone", "lapis_lazuli")


@contextmanager
def at_work(world: World, run: ObtainRun) -> Iterator[None]:
    """What we gain outside the block, before the job or between its turns, is never thrown."""
    state, carried = run.state, world.slots.totals()
    state.carried = dict(Counter(state.carried) + (carried - Counter(state.last_seen)))
    state.last_seen = dict(carried)
    try:
        yield
    finally:
        state.last_seen = dict(world.slots.totals())


async def make_room(body: Body, run: ObtainRun, slots: int = _FREE_SLOTS) -> None:
    """Throw away rubble that this job brought in, and nothing else."""
    world = body.world
    run.state.last_seen = dict(world.slots.totals())
    # A slot that we free may fill at once with rubble that lies at our feet.
    for _ in range(_MOST_THROWS if world.limits.allow_drop_items else 0):
        if sum(world.slots[slot] is None for slot in CARRIED) >= slots:
            return
        rubble = next(_dispensable(world, run), None)
        if rubble is None:
            break
        await throw_away(body, *rubble)
    wanted = run.state.needed
    if world.slots.empty_slot() is None and not any(map(world.slots.has_room_for, wanted)):
        raise Full("the inventory is full, and holds nothing that we may throw away")


async def throw_away(body: Body, name: str, count: int) -> None:
    """Backwards and up, or we would walk over it and have it again."""
    pose = body.world.pose
    body.motor.turn(pose.yaw + 180, -20.0, body.lease)
    await body.motor.tick()
    await body.toss(body.world.game.items.named(name), count, Progress())
    body.motor.turn(pose.yaw + 180, 0.0, body.lease)
    body.progress.notes.append(f"threw away {name} to make room")


def _dispensable(world: World, run: ObtainRun) -> Iterator[tuple[str, int]]:
    spare = world.slots.totals() - Counter(run.state.carried)
    scaffold = max(SCAFFOLDS, key=spare.__getitem__)
    to_build_with = min(spare[scaffold], _SCAFFOLDS_KEPT)
    spare[scaffold] -= to_build_with
    needed = run.state.needed
    cheap = [name for name in spare if name in _RUBBLE or name.endswith(_LITTER)]
    for name in (*sorted(cheap, key=spare.__getitem__), *_BY_THE_WAY):
        if spare[name] and name not in needed:
            yield name, spare[name]
    if to_build_with and scaffold not in needed and world.slots.empty_slot() is None:
        yield scaffold, to_build_with
