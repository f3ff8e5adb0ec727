"""Crafting, in the inventory or at a table."""

from collections.abc import Iterable, Sequence

from actors.body.body import Body
from actors.game import GameData
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun, add_to, remove_from
from actors.obtain.stations import find_or_place
from actors.planning import TABLE, Step, Way
from actors.planning.recipes import CRAFT, crafting_ways
from actors.runtime import NO_ROUTE, Catching, Reason, trying_target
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
        table = await find_or_place(body, run, TABLE)
        is_ours = table in run.state.stations
        # If our own fails once we are there, so would the next that we made.
        with Catching(*NO_ROUTE) if is_ours else trying_target(Reason.UNCONFIRMED) as attempt:
            await grid.craft_all(body, steps, table)
        if attempt.error and is_ours:
            remove_from(run.state.stations, table)
        elif attempt.error:
            add_to(run.state.shunned, table)
