"""Taking from the chests that the world generator made."""

import fnmatch
from collections.abc import Iterator, Mapping, Sequence

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.gate.loot import STRUCTURES, Structure, is_untouched, structure_of, traps_by
from actors.obtain import habitats
from actors.obtain.danger import perils
from actors.obtain.method import Method, shunning
from actors.obtain.run import ObtainRun, add_to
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
            loot, name = structure.loot(game), structure.name
            for pattern in structure.sought_for.split():
                for item in filter(loot.__getitem__, fnmatch.filter(loot, pattern)):
                    yield Way(
                        self.name,
                        item,
                        _SECONDS,
                        loot[item],
                        source=f"{name} chest",
                        habitat=Habitat(structure.dimension, habitats.RARE, structure=name),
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
                wanted = {step.item: step.count}
                moved = await container.take(
                    body, chest.at, wanted, only=lambda s: not s.is_precious
                )
                contents = moved.contents
            plain = {stack.name for stack in contents.slots if stack and not stack.is_precious}
            run.state_of(self.name, _Looted).left[str(chest.at)] = sorted(plain)


def _wild_chests(world: World, run: ObtainRun) -> Iterator[_Chest]:
    """Of those that we have seen."""
    here, seen = world.pose.position.cell, world.vision.veil.among(["chest"])
    found = find_blocks(
        world.terrain,
        ["chest"],
        here,
        radius=_RADIUS,
        height=_RADIUS,
        limit=_MOST_CHESTS,
        among=seen,
    )
    for at in found.positions:
        is_open = (
            at not in run.state.shunned and run.allows(world, at) and not world.is_off_limits(at)
        )
        if is_open and (structure := structure_of(world, at)):
            yield _Chest(at, structure)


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
