"""Killing mobs for their drops."""

from collections.abc import Collection, Iterator

from actors.body.body import Body
from actors.game import GameData
from actors.obtain import habitats
from actors.obtain.method import MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.skills.animals.care import wool_of
from actors.skills.combat import hunt
from actors.world import Entity, World

_SECONDS = 12.0


class Hunt(MobMethod):
    name = "hunt"

    def ways(self, game: GameData) -> Iterator[Way]:
        wild = habitats.of_mobs(game)
        for found in (y for item in game.items.by_name for y in game.drops.from_mobs(item)):
            # A zombie's odd iron ingot is no way to get iron, nor a pink sheep to get pink wool.
            usual = found.needs is None and found.state.get("color", "white") == "white"
            if found.source in wild and usual and found.average >= 0.1:
                yield Way(
                    self.name,
                    found.item,
                    _SECONDS,
                    yields=found.average,
                    source=found.source,
                    habitat=wild[found.source],
                    describe=lambda step: f"hunt {step.way.source} for {step.count} {step.item}",
                )

    def in_sight(self, world: World, kinds: Collection[str]) -> Iterator[Entity]:
        return hunt.prey(world, kinds)

    def suits(self, mob: Entity, step: Step) -> bool:
        return not step.item.endswith("_wool") or wool_of(mob) == step.item

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        await hunt.pick_up_loot(body, await hunt.run_down(body, mob))
