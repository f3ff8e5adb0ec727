"""Milking cows."""

from collections.abc import Iterator

from actors.body.body import Body
from actors.game import GameData
from actors.game.livestock import MILKED
from actors.obtain import habitats
from actors.obtain.method import MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.skills.animals import care
from actors.world import Entity

_SECONDS = 3.0


class Milk(MobMethod):
    name = "milk"

    def ways(self, game: GameData) -> Iterator[Way]:
        for kind in (*MILKED, "goat"):
            yield Way(
                self.name,
                "milk_bucket",
                _SECONDS,
                consumes={frozenset({"bucket"}): 1},
                source=kind,
                habitat=habitats.of_mobs(game).get(kind),
                describe=lambda step: f"milk a {step.way.source} into {step.count} bucket",
            )

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        """A cow never runs dry, so it fills them all."""
        for _ in range(step.count):
            await care.milk(body, mob)
