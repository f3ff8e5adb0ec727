"""The stonecutter, which wastes nothing on stairs and gets four times as much out of copper."""

from collections.abc import Iterator, Sequence

from actors.body.body import Body
from actors.game import GameData
from actors.game.recipes import Cutting
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun
from actors.obtain.stations import working_at
from actors.planning import Step, Way
from actors.runtime import Catching, Reason
from actors.workshop import Site
from actors.workshop.stonecutter import STONECUTTER, cut

_SECONDS = 0.3


class Cut(Method):
    name = "cut"

    def ways(self, game: GameData) -> Iterator[Way]:
        for recipe in game.recipes.stonecutting:
            if recipe.result not in ("cobblestone", "cobbled_deepslate"):  # Mining gives those.
                parts, made = {recipe.ingredient: 1}, recipe.result
                yield Way(
                    self.name,
                    made,
                    _SECONDS,
                    recipe.count,
                    parts,
                    station=STONECUTTER,
                    detail=recipe,
                )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        recipe = steps[0].way.detail
        assert isinstance(recipe, Cutting)
        with Catching(Reason.RECIPE_DIFFERS) as attempt:
            async with working_at(body, run, STONECUTTER) as cell:
                for block, count in steps[0].ingredients.items():
                    await cut(body, recipe, block, count * recipe.count, Site(cell))
        if attempt.error:
            run.state.differing[recipe.signature] = attempt.error.why
            body.progress.notes.append(attempt.error.why)
