"""Taking from the chests that the world generator made."""

import fnmatch
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.gate.loot import STRUCTURES, Structure, is_untouched, structure_of, traps_by
from actors.movement import Goal
from actors.obtain import habitats
from actors.obtain.danger import perils
from actors.obtain.digging import dig_towards
from actors.obtain.free_slots import make_room
from actors.obtain.method import Found, Method, shunning
from actors.obtain.prospecting import prospect
from actors.obtain.run import ObtainRun, add_to
from actors.obtain.supplies import digger
from actors.planning import Habitat, Step, Way
from actors.workshop import container
from actors.world import World
from actors.world.search import find_blocks

_SECONDS = 20.0
_RADIUS, _MOST_CHESTS = 96, 32


@attrs.frozen
class _Chest:
    at: BlockPos
    structure: Structure


@attrs.define
class _Looted:
    left: dict[str, list[str]] = attrs.Factory(dict)
    """By position, the plain items still in each chest that we have opened."""


class Loot(Method):
    name = "loot"

    def ways(self, game: GameData) -> Iterator[Way]:
        """To search a structure for what nothing else gives. A chest in sight is an offer."""
        for structure in (each for each in STRUCTURES if each.sought_for):
            loot, name, depth = structure.loot(game), structure.name, structure.depth
            where = name if depth is None else None
            for pattern in structure.sought_for.split():
                for item in filter(loot.__getitem__, fnmatch.filter(loot, pattern)):
                    yield Way(
                        self.name,
                        item,
                        _SECONDS,
                        loot[item],
                        tools=() if depth is None else (digger(game),),
                        source=f"{name} chest",
                        habitat=Habitat(
                            structure.dimension,
                            habitats.RARE,
                            depth,
                            structure=where,
                            is_outer=structure.dimension == habitats.END,
                        ),
                        describe=_describe_search,
                        luck=True,
                    )

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        left = run.state_of(self.name, _Looted).left
        for chest in _wild_chests(world, run):
            for item, average in chest.structure.loot(world.game).items():
                if average and item in left.get(str(chest.at), [item]):
                    yield Way(
                        self.name,
                        item,
                        _SECONDS,
                        average,
                        source="chest",
                        detail=chest,
                        describe=_describe,
                        luck=True,
                    )

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        chests = [_chest(way).at.centre for way in ways if not way.habitat]
        return {"chest": min(map(world.pose.position.distance, chests))} if chests else {}

    async def can_begin(self, world: World, run: ObtainRun, step: Step) -> bool:
        return step.way.habitat is None

    async def search(self, body: Body, run: ObtainRun, step: Step, found: Found) -> None:
        """A dungeon's spawner often shows from the cave when its chests do not."""
        world, habitat = body.world, step.way.habitat
        if habitat is None or habitat.depth is None:
            await super().search(body, run, step, found)
        elif spawner := next(filter(partial(_is_mossy, world), _seen(world, run, "spawner")), None):
            with shunning(body, run, spawner):
                if await dig_towards(body, step, [Goal.near(spawner.centre, 2.0)], run):
                    add_to(run.state.shunned, spawner)
            await world.vision.look()
        else:
            await prospect(body, step, habitat.depth, run)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """Takes only what the step is for."""
        world, step, chest = body.world, steps[0], _chest(steps[0].way)
        avoid = (*body.rules.avoid, *perils(run), *traps_by(world, chest.at))
        body = attrs.evolve(body, rules=attrs.evolve(body.rules, avoid=avoid))
        with shunning(body, run, chest.at):
            contents = await container.read(body, chest.at)
            if not is_untouched(world.game, chest.structure, contents.slots):
                add_to(run.state.shunned, chest.at)
                body.progress.notes.append(
                    f"left the chest at {chest.at}: somebody keeps things in it"
                )
                return
            if contents.totals[step.item]:
                if not world.slots.has_room_for(step.item):
                    await make_room(body, run)
                wanted = {step.item: step.count}
                moved = await container.take(
                    body, chest.at, wanted, only=lambda s: not s.is_precious
                )
                contents = moved.contents
            plain = {stack.name for stack in contents.slots if stack and not stack.is_precious}
            run.state_of(self.name, _Looted).left[str(chest.at)] = sorted(plain)


def _wild_chests(world: World, run: ObtainRun) -> Iterator[_Chest]:
    for at in _seen(world, run, "chest"):
        if structure := structure_of(world, at):
            yield _Chest(at, structure)


def _is_mossy(world: World, spawner: BlockPos) -> bool:
    floor = (spawner.offset(x, -1, z) for x in (-1, 0, 1) for z in (-1, 0, 1))
    return any(world.terrain.block(cell).name == "mossy_cobblestone" for cell in floor)


def _seen(world: World, run: ObtainRun, block: str) -> Iterator[BlockPos]:
    """Those that we may go to."""
    here, seen = world.pose.position.cell, world.vision.veil.among([block])
    found = find_blocks(
        world.terrain,
        [block],
        here,
        radius=_RADIUS,
        height=_RADIUS,
        limit=_MOST_CHESTS,
        among=seen,
    )
    for at in found.positions:
        if at not in run.state.shunned and run.allows(world, at) and not world.is_off_limits(at):
            yield at


def _chest(way: Way) -> _Chest:
    assert isinstance(way.detail, _Chest)
    return way.detail


def _describe_search(step: Step) -> str:
    odds = f"one holds {step.way.yields:.2g} on average"
    return f"loot {step.way.source}s for {step.count} {step.item}, with luck: {odds}"


def _describe(step: Step) -> str:
    chest = _chest(step.way)
    return (
        f"loot the {chest.structure.name}'s chest at {chest.at} for {step.count} {step.item}, "
        f"with luck: such a chest holds {step.way.yields:.2g} on average"
    )
