"""The smithing table: upgrades to netherite, and the trims that are ordered."""

from collections.abc import Iterator, Sequence

from actors.body.body import Body
from actors.game import GameData
from actors.game.recipes import Smithing
from actors.obtain import orders
from actors.obtain.method import Method
from actors.obtain.orders import Order
from actors.obtain.run import ObtainRun
from actors.obtain.stations import working_at
from actors.planning import Step, Way
from actors.workshop import Site
from actors.workshop.smithing import smith
from actors.world import World

_TABLE, _SECONDS = "smithing_table", 2.0


class Smith(Method):
    name = "smith"

    def ways(self, game: GameData) -> Iterator[Way]:
        for recipe in game.recipes.smithing:
            parts = dict.fromkeys((recipe.template, recipe.addition, recipe.base), 1)
            yield Way(self.name, recipe.result, _SECONDS, 1, parts, station=_TABLE, detail=recipe)

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        for order in orders.stages(run.state.wanted):
            if order.trim:
                base, needs = order.before, dict.fromkeys(_for_trim(world.game, order.trim), 1)
                usable = sum(map(base.is_met_by, orders.own_stacks(world)))
                needs[base.name] = orders.to_plan_for(world, base.name, usable)
                parts = {frozenset({name}): count for name, count in needs.items()}
                yield Way(self.name, order.name, _SECONDS, 1, parts, station=_TABLE, detail=order)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        world, work, used = body.world, steps[0].way.detail, steps[0].ingredients
        async with working_at(body, run, _TABLE) as cell:
            owned = orders.own_stacks(world)
            if isinstance(work, Order) and work.trim:
                template, addition = _for_trim(world.game, work.trim)
                bases = [s for s in owned if work.before.is_met_by(s) and not work.is_met_by(s)]
            else:
                assert isinstance(work, Smithing)
                template, addition = (min(p & used.keys()) for p in (work.template, work.addition))
                # An upgrade keeps all that makes one precious, but a plain one goes first.
                bases = sorted(
                    (s for s in owned if s.name in work.base), key=lambda s: s.is_precious
                )
            await smith(body, await orders.unworn(body, bases), addition, template, Site(cell))


def _for_trim(game: GameData, trim: orders.Pair) -> orders.Pair:
    """The template and the material."""
    return trim[1] + orders.TRIM_TEMPLATE, orders.trim_materials(game)[trim[0]]
