"""Putting copper out until it has weathered, and scraping what has gone too far."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData, per_game
from actors.movement import Goal
from actors.obtain.free_slots import make_room
from actors.obtain.method import Method, pick_up_lying, shunning
from actors.obtain.methods.mine import tool_for
from actors.obtain.methods.rework import Strip
from actors.obtain.run import ObtainRun
from actors.obtain.waiting import Waiting
from actors.planning import Step, Tool, Way
from actors.runtime import BodyError, Reason
from actors.skills.blocks import mine
from actors.workshop.stations import put_down
from actors.world import World

_KINDS = ("copper", "cut_copper", "chiseled_copper", "copper_grate", "copper_bulb")
_AGES = ("exposed", "weathered", "oxidized")
_FIRST_SECONDS, _SECONDS, _HANDLING = 1600.0, 1200.0, 5.0
"""On average, for the first age and for each later one."""
_APART, _IN_A_ROW, _MOST, _TICKED_WITHIN = 11, 4, 16, 64.0
"""Copper within 4 blocks slows it, and each may be put down 3 from where we stand."""
_LOOK_EVERY, _LONGEST_WAIT = 60.0, 8 * _FIRST_SECONDS


@attrs.define
class _Yard:
    cells: dict[str, list[BlockPos]] = attrs.Factory(dict)
    """What stands out, by what it is to become."""
    waited: float = 0.0


class Weather(Method):
    name = "weather"

    def ways(self, game: GameData) -> Iterator[Way]:
        for item, life in _lives(game).items():
            if age := life.index(item):
                way = _way(game, item, _FIRST_SECONDS + _SECONDS * (age - 1))
                yield attrs.evolve(way, consumes={frozenset({life[0]}): 1})

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        for item, cells in run.state_of(self.name, _Yard).cells.items():
            if cells:
                yield _way(world.game, item, _HANDLING)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        world, step, yard = body.world, steps[0], run.state_of(self.name, _Yard)
        cells, life = yard.cells.setdefault(step.item, []), _lives(world.game)[step.item]
        if step.ingredients:
            for _ in range(min(step.times, _MOST)):
                if out := [cell for each in yard.cells.values() for cell in each]:
                    x, z = (_APART * n for n in divmod(len(out), _IN_A_ROW))
                    await body.try_travel([Goal.near(out[0].offset(x, 0, z).centre, 1.0, 8.0, 8.0)])
                cells.append(await put_down(body, world.game.items.named(life[0])))
            return
        if world.pose.position.distance(cells[0].centre) > _TICKED_WITHIN:
            await body.travel([Goal.near(cells[0].centre, 8.0, 8.0, 8.0)])
        young = life[: life.index(step.item)]
        loaded = filter(world.terrain.is_loaded, cells)
        if ready := next((at for at in loaded if world.terrain.block(at).name not in young), None):
            if world.terrain.block(ready).name in life:
                await make_room(body, run)
                with shunning(body, run, ready):
                    await mine.mine(body.naming(ready), ready)
                await pick_up_lying(body, run, life)
            cells.remove(ready)
            yard.waited = 0.0
            return
        if yard.waited >= _LONGEST_WAIT:
            yard.waited = 0.0
            raise BodyError(
                f"the copper at {cells[0]} has not weathered in {_LONGEST_WAIT / 3600:.1f} hours",
                reason=Reason.STUCK,
                hint="this server may not let copper weather, or newer copper is beside it",
            )
        yard.waited += _LOOK_EVERY
        raise Waiting(_LOOK_EVERY, f"{len(cells)} {life[0]} at {cells[0]} are weathering")


class Scrape(Strip):
    name = "scrape"

    def ways(self, game: GameData) -> Iterator[Way]:
        return iter(())

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        """An axe takes off the wax, or else one age, of what we carry."""
        carried, axe = world.slots.materials(), Tool("wooden_axe", world.game.item_tags["axes"])
        for item, life in _lives(world.game).items():
            for raw in (f"waxed_{item}", *life[life.index(item) + 1 :][:1]):
                if carried[raw]:
                    uses = {frozenset({raw}): 1}
                    yield Way(self.name, item, _HANDLING, consumes=uses, tools=(axe,))


@per_game
def _lives(game: GameData) -> Mapping[str, tuple[str, ...]]:
    """For each, all its ages. Slabs and stairs are cut from these."""
    lives = (
        ("copper_block" if kind == "copper" else kind, *(f"{age}_{kind}" for age in _AGES))
        for kind in _KINDS
    )
    return {item: life for life in lives for item in life if item in game.items}


def _way(game: GameData, item: str, seconds: float) -> Way:
    pickaxe = tool_for(game, game.blocks.named(item))
    return Way(Weather.name, item, seconds, tools=(pickaxe,) if pickaxe else (), describe=_describe)


def _describe(step: Step) -> str:
    if not step.ingredients:
        return f"wait for {step.count} {step.item}"
    pace = f"about {step.way.seconds / 60:.0f} minutes"
    return f"weather {step.count} {step.item} from {next(iter(step.ingredients))} ({pace})"
