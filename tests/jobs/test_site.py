"""Where a job works."""

import pytest

from actors import BlockPos, BodyError
from actors.jobs.kinds.site import Site, level_plot
from tests.support.playing import FEET, GROUND, playing, virtual


@virtual
async def test_a_site_is_a_point_a_place_home_or_here_and_a_plot_avoids_what_is_there():
    async with playing(view_distance=2) as game:
        view, recall, here = game.bot.jobs._view, game.bot.recall, BlockPos(0, FEET, 0)
        assert await Site().locate(view) == here
        await recall.name_place("Home", (5, FEET, 5))
        await recall.name_place("mine", (9, 50, 9))
        assert await Site().locate(view) == (5, FEET, 5)
        assert await Site(place="mine").locate(view) == (9, 50, 9)
        await game.put((3, FEET, 3), "dirt")
        assert await Site(3, None, 3).locate(view) == (3, FEET + 1, 3)
        with pytest.raises(BodyError, match="x and z, or a place"):
            Site(x=3).check(game.world)

        await game.fill((-20, GROUND, -20), (-2, GROUND, 20), "water")
        await game.fill((-1, GROUND, -20), (20, GROUND, -2), "sand")
        await game.put((1, FEET, 1), "oak_planks")
        plot = await level_plot(view, here, 5, soil=True, radius=12)
        assert {game.at(*cell) for cell in plot.cells(-1)} == {"grass_block"}
        assert min(max(abs(cell.x - 1), abs(cell.z - 1)) for cell in plot.cells()) == 3
        assert plot.to_cut(game.world.terrain) == plot.to_fill(game.world.terrain) == []
        with pytest.raises(BodyError, match="no dry, wild"):
            await level_plot(view, BlockPos(-12, FEET, 0), 5, radius=4)
