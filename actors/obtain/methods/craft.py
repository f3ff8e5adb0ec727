"""Crafting, in the inventory or at a table."""

from collections.abc import Iterable, Sequence

from actors.body.body import Body
from actors.game import GameData
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun
from actors.obtain.stations import working_at
from actors.planning import TABLE, Step, Way
from actors.planning.recipes import CRAFT, crafting_ways
from actors.workshop import grid


class Craft(Method):
    name = CRAFT

    def ways(self, game: GameData) -> Iterable[Way]:
        return crafting_ways(game)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        try:
            await self._craft(body, run, steps)
        except grid.RecipeDiffers as error:
            run.state.differing[error.recipe.signature] = error.why
            body.progress.notes.append(error.why)

    async def _craft(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """All in one window, or up to the table that the rest is made on."""
        steps = steps[: next((n for n, s in enumerate(steps, 1) if s.item == TABLE), None)]
        if not any(step.way.station for step in steps):
            await grid.craft_all(body, steps, None)
            return
        async with working_at(body, run, TABLE) as table:
            await grid.craft_all(body, steps, table)
