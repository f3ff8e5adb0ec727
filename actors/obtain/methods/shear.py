"""Shearing sheep for the wool that they bear."""

from collections.abc import Iterator

from actors.body.body import Body
from actors.game import GameData
from actors.gate import whose_mob
from actors.obtain import habitats
from actors.obtain.method import MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Habitat, Step, Tool, Way
from actors.skills.animals import care
from actors.skills.combat import hunt
from actors.world import Entity, World

_SECONDS = 4.0


class Shear(MobMethod):
    name = "shear"

    def ways(self, game: GameData) -> Iterator[Way]:
        yield self._way("white_wool", habitats.of_mobs(game)["sheep"])

    def offers(self, world: World, run: ObtainRun) -> Iterator[Way]:
        """The other colours are too rare to search for, so they count only when in sight."""
        wools = {"white_wool"}
        for sheep in hunt.grown(world, ["sheep"]):
            wool = care.wool_of(sheep)
            if wool and wool not in wools and whose_mob(world, sheep).is_free:
                wools.add(wool)
        for wool in sorted(wools - {"white_wool"}):
            yield self._way(wool, None)

    def suits(self, mob: Entity, step: Step) -> bool:
        return care.wool_of(mob) == step.item

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        await care.shear(body, mob)

    def _way(self, wool: str, habitat: Habitat | None) -> Way:
        tools = (Tool("shears"),)
        return Way(self.name, wool, _SECONDS, 2, tools=tools, source="sheep", habitat=habitat)
