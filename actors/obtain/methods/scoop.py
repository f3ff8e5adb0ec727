"""Catching a live fish in a bucket of water."""

from collections.abc import Iterator

from actors.body.body import Body
from actors.game import GameData
from actors.obtain import habitats
from actors.obtain.method import MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.skills.items import use
from actors.world import Entity

_SECONDS = 15.0


class Scoop(MobMethod):
    name = "scoop"

    def ways(self, game: GameData) -> Iterator[Way]:
        """Axolotls and tadpoles have no habitat here, so they are taken only when in sight."""
        for mob in game.entities.by_name:
            if (item := f"{mob}_bucket") in game.items and mob in use.SCOOPED:
                uses, habitat = {frozenset({"water_bucket"}): 1}, habitats.of_mobs(game).get(mob)
                yield Way(self.name, item, _SECONDS, consumes=uses, source=mob, habitat=habitat)

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        await use.take_in_hand(body, body.world.game.items.named("water_bucket"))
        await use.use_entity(body, mob)
