"""Taking from the chests that the world generator made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.gate.loot import Structure, is_untouched, structure_of, traps_by
from actors.obtain.danger import perils
from actors.obtain.method import Method, shunning
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Step, Way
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

    def ways(self, game: GameData) -> Iterable[Way]:
        """None, since no search can be counted on to find a structure."""
        return ()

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
        return {"chest": min(world.pose.position.distance(_chest(way).at.centre) for way in ways)}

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


def _describe(step: Step) -> str:
    chest = _chest(step.way)
    return (
        f"loot the {chest.structure.name}'s chest at {chest.at} for {step.count} {step.item}, "
        f"with luck: such a chest holds {step.way.yields:.2g} on average"
    )
