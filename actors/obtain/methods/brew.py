"""Brewing, in a stand of our own.

A step takes a potion through all of its ingredients, since the stand loses its fuel when we take it
along. So everything is gathered first, and an interrupted step is finished before the next plan.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from actors.body.body import Body
from actors.game import BlockPos, GameData
from actors.game.brewing import FUEL, WATER, Chain, chains_from
from actors.obtain import stations
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way, marked_totals
from actors.runtime import NO_ROUTE, Catching, Reason
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import brewing
from actors.workshop.brewing import BOTTLES, STAND
from actors.world import World

_SECONDS, _CHARGES = 20.0, 20


@attrs.define
class _Work:
    stand: BlockPos | None = None
    chain: Chain | None = None
    goal: int = 0
    """To carry in all."""


class Brew(Method):
    name = "brew"

    def ways(self, game: GameData) -> Iterator[Way]:
        for chain in chains_from(game, WATER):
            way, result = _way(chain), chain.stages[-1]
            way = attrs.evolve(way, consumes={frozenset({str(WATER)}): 1, **way.consumes})
            yield way
            if result.brew == WATER.brew:
                yield attrs.evolve(way, item=result.form)

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        """From the potions that we carry, if there are enough. Those cost nothing."""
        wanted, bases = run.state.wanted, brewing.carried(world)
        for base in bases.keys() - {WATER} if any("potion[" in name for name in wanted) else ():
            for chain in chains_from(world.game, base):
                short = wanted.get(str(result := chain.stages[-1]), 0) - bases[result]
                if 0 < short <= bases[base] - wanted.get(str(base), 0):
                    yield _way(chain)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """`collect` does the work."""
        work, chain = run.state_of(self.name, _Work), steps[0].way.detail
        assert isinstance(chain, Chain)
        work.stand = await stations.find_or_place(body, run, STAND)
        work.chain, work.goal = chain, _carried(body.world, chain) + steps[0].count

    async def collect(self, body: Body, run: ObtainRun) -> None:
        world, work = body.world, run.state_of(self.name, _Work)
        if not (work.stand and work.chain):
            return
        with Catching(Reason.NO_ITEM, Reason.NO_TARGET, *NO_ROUTE) as attempt:
            await come_in_sight_of(body, work.stand)
            while (left := work.goal - _carried(world, work.chain)) > 0:
                ours = stations.naming_ours(body, run)
                await brewing.brew(ours, work.stand, work.chain, left, is_ours=True)
        if attempt.error:
            body.progress.notes.append(f"we stopped brewing: {attempt.error.why}")
        work.stand = work.chain = None


def _way(chain: Chain) -> Way:
    batch, stages = len(BOTTLES), len(chain.ingredients)
    shares = [(name, batch) for name in chain.ingredients]
    shares.append((FUEL, batch * (_CHARGES // stages)))
    return Way(
        Brew.name,
        str(chain.stages[-1]),
        _SECONDS * stages / batch,
        consumes=Counter(frozenset({name}) for name, _ in shares),
        shares=((str(chain.stages[0]), 1), *shares),
        station=STAND,
        detail=chain,
    )


def _carried(world: World, chain: Chain) -> int:
    return marked_totals(stack for _, stack in world.slots.stacks())[str(chain.stages[-1])]
