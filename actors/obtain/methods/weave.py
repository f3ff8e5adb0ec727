"""The loom, for the banners that are ordered."""

from collections.abc import Iterable, Iterator, Sequence

from actors.body.body import Body
from actors.game import GameData, banners
from actors.obtain import orders
from actors.obtain.method import Method
from actors.obtain.orders import Order
from actors.obtain.run import ObtainRun
from actors.obtain.stations import working_at
from actors.planning import Step, Tool, Way
from actors.workshop import Site
from actors.workshop.loom import LOOM, weave
from actors.world import World

_SECONDS = 2.0


class Weave(Method):
    name = "weave"

    def ways(self, game: GameData) -> Iterable[Way]:
        return ()

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        for order in orders.stages(run.state.wanted):
            for colour, pattern in order.layers[-1:]:
                item = banners.pattern_item(pattern, world.game.items)
                yield Way(
                    self.name,
                    order.name,
                    _SECONDS,
                    consumes={frozenset({order.before.name}): 1, frozenset({f"{colour}_dye"}): 1},
                    tools=(Tool(item),) if item else (),
                    station=LOOM,
                    detail=order,
                )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        order = steps[0].way.detail
        assert isinstance(order, Order)
        colour, pattern = order.layers[-1]
        async with working_at(body, run, LOOM) as cell:
            bases = filter(order.before.is_met_by, orders.own_stacks(body.world))
            await weave(
                body, await orders.unworn(body, bases), f"{colour}_dye", pattern, Site(cell)
            )
