"""Shearing sheep for the wool that they bear."""

from collections.abc import Iterator

from actors.body.body import Body
from actors.game import GameData
from actors.obtain import habitats
from actors.obtain.method import MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Step, Tool, Way
from actors.skills.animals import care
from actors.skills.combat import hunt
from actors.world import Entity, World

_SECONDS = 4.0
_WITHOUT_SHEARS = 60.0
"""A bed's three wool are not worth a trip underground for iron."""


class Shear(MobMethod):
    name = "shear"

    def ways(self, game: GameData) -> Iterator[Way]:
        yield self._way(game, "white_wool", _WITHOUT_SHEARS)

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        """The other colours are too rare to search for, so they count only when in sight."""
        has_shears = world.slots.totals()["shears"] > 0
        wools = {care.wool_of(sheep) for sheep in hunt.free_mobs(world, ["sheep"])}
        for wool in sorted(filter(None, wools | {"white_wool"})):
            if has_shears or wool != "white_wool":
                yield self._way(world.game, wool, _SECONDS if has_shears else _WITHOUT_SHEARS)

    def suits(self, mob: Entity, step: Step) -> bool:
        return care.wool_of(mob) == step.item

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        await care.shear(body, mob)

    def _way(self, game: GameData, wool: str, seconds: float) -> Way:
        habitat = habitats.of_mobs(game)["sheep"] if wool == "white_wool" else None
        tools = (Tool("shears"),)
        return Way(self.name, wool, seconds, 2, tools=tools, source="sheep", habitat=habitat)
