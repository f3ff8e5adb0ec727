"""Emptying cells: inside rock, from any side, keeping what they drop."""

import pytest

from actors import BlockPos, Progress
from tests.builder.sites import strays
from tests.support.playing import FEET, playing, virtual

SLOW = pytest.mark.slow


def cells_of(blueprint, origin):
    return [BlockPos(*origin).offset(*cell) for cell in blueprint.cells]


@pytest.mark.parametrize(
    ("origin", "text", "is_exact"),
    [
        ((2, FEET, 0), "box air 0,0,0 4,1,2", True),
        pytest.param((2, FEET, 0), "box air 0,0,0 1,6,1", True, marks=SLOW),
        pytest.param(
            (2, FEET - 2, 0), "box air 0,0,0 3,3,0\nbox air 3,0,0 3,1,3", False, marks=SLOW
        ),
        pytest.param((5, FEET, 0), "box air 0,0,0 1,1,1", False, marks=SLOW),
        pytest.param((-3, FEET - 8, 0), "box air 0,0,0 1,7,1", False, marks=SLOW),
    ],
    ids=["mouth", "tall", "bent and from above", "buried", "shaft"],
)
@virtual
async def test_a_shape_is_hollowed_and_its_drops_are_kept(origin, text, is_exact):
    async with playing(view_distance=2, profile="anticheat") as game:
        await game.fill((2, FEET - 4, -6), (12, FEET + 9, 8), "stone")
        await game.give("diamond_pickaxe", "diamond_shovel")
        blueprint, progress = await game.bot.builder.parse(text), Progress()
        report = await game.bot.builder.build(blueprint, origin, progress=progress)
        cells = cells_of(blueprint, origin)
        assert {game.at(*cell) for cell in cells} == {"air"}
        assert (report.cleared, report.placed) == (len(cells), 0)
        assert not is_exact or strays(game.server, cells) == []
        assert abs(game.player.position.y - FEET) <= 1
        # The last scaffold out of a pit falls back into it.
        assert progress.left.total() == len(game.server.items) <= (not is_exact)


@virtual
async def test_drops_with_no_room_are_reported():
    async with playing(view_distance=2) as game:
        await game.fill((2, FEET, 0), (3, FEET, 1), "oak_planks")
        await game.give("diamond_axe", dirt=34 * 64, oak_planks=63)
        box, progress = game.bot.builder.box(BlockPos(2, 1, 2), "air"), Progress()
        await game.bot.builder.build(box, (2, FEET, 0), replace=True, progress=progress)
        assert (game.player.count("oak_planks"), progress.left) == (64, {"oak_planks": 3})
