"""Crafting, in the inventory or at a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

import attrs

from actors.body.body import Body
from actors.game import GameData
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun
from actors.obtain.stations import working_at
from actors.planning import TABLE, Step, Tool, Way
from actors.planning.recipes import CRAFT, crafting_ways
from actors.workshop import grid


class Craft(Method):
    name = CRAFT

    def ways(self, game: GameData) -> Iterator[Way]:
        for way in crafting_ways(game):
            rest = {part: n for part, n in way.consumes.items() if part != {way.item}}
            if len(rest) == len(way.consumes) or way.yields <= 1:
                yield way
                continue
            original = (Tool(way.item),)
            yield attrs.evolve(
                way, yields=1, consumes=rest, tools=original, copies=True, is_own_seed=True
            )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        try:
            await self._craft(body, run, steps)
        except grid.RecipeDiffers as error:
            run.state.differing[error.recipe.signature] = error.why
            body.progress.notes.append(error.why)

    async def _craft(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """All in one window, or up to the table that the rest is made on."""
        if (first := steps[0]).way.copies:
            steps = [_one_copy(first)]
        else:
            steps = [*takewhile(lambda step: not step.way.copies, steps)]
        steps = steps[: next((n for n, s in enumerate(steps, 1) if s.item == TABLE), None)]
        if not any(step.way.station for step in steps):
            await grid.craft_all(body, steps, None)
            return
        async with working_at(body, run, TABLE) as table:
            await grid.craft_all(body, steps, table)


def _one_copy(step: Step) -> Step:
    """As the recipe has it: the original goes in, and two come out."""
    cells = (cell for cell in step.recipe.ingredients if cell)
    used = Counter(min(cell & {step.item, *step.ingredients}) for cell in cells)
    return attrs.evolve(step, times=1, count=step.recipe.count, ingredients=used)
