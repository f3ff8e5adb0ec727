"""Filling buckets and bottles."""

from collections.abc import Iterator, Mapping, Sequence

from actors.body.body import Body
from actors.game import GameData
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import shunning
from actors.obtain.methods.mine import tool_for
from actors.obtain.run import ObtainRun
from actors.obtain.shores import ShoreMethod
from actors.planning import Step, Way, marked
from actors.skills.items import buckets
from actors.world import World

_SECONDS = 3.0
_FILLED = (
    ("water_bucket", "bucket", "water"),
    ("lava_bucket", "bucket", "lava"),
    ("powder_snow_bucket", "bucket", "powder_snow"),
    ("potion", "glass_bottle", "water"),
    (marked("potion", "water"), "glass_bottle", "water"),
)


class Fill(ShoreMethod):
    name = "fill"

    def ways(self, game: GameData) -> Iterator[Way]:
        digger = tool_for(game, game.blocks.named("iron_ore"))
        assert digger is not None
        for item, empty, source in _FILLED:
            uses, habitat = {frozenset({empty}): 1}, habitats.POOLS[source]
            if habitat.depth is None:
                yield Way(self.name, item, _SECONDS, 1, uses, source=source, habitat=habitat)
                continue
            yield Way(self.name, item, _SECONDS, 1, uses, source=source)
            # With none in sight it takes a tunnel.
            yield Way(
                self.name, item, _SECONDS, 1, uses, tools=(digger,), source=source, habitat=habitat
            )

    async def nearest(self, world: World, ways: Sequence[Way]) -> Mapping[str, float]:
        """Lava is not everywhere underground, as rock is, so we look for it as far as for water."""
        return await super().nearest(world, [way for way in ways if not way.tools])

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        step = steps[0]
        empty = body.world.game.items.named(next(iter(step.ingredients)))
        for _ in range(step.times):
            if (cell := await self.go_to_shore(body, run, step)) is None:
                return
            await make_room(body, run)
            with shunning(body, run, cell):
                await buckets.use_on(body, cell, empty)
