import pytest

from actors import BlockPos
from actors.gate import whose_block
from tests.support.playing import FEET, GROUND, playing, virtual


@pytest.mark.parametrize(("x", "z", "height"), [(1, 0, 3), (0, 1, 5)])
@virtual
async def test_an_unlit_portal_is_somebodys_and_a_sheet_of_obsidian_is_wild(x, z, height):
    low, high = BlockPos(4, FEET, 0), BlockPos(4 + 3 * x, FEET + height + 1, 3 * z)
    async with playing(view_distance=2) as game:
        game.server.fill((-24, GROUND, -2), (-20, GROUND, 2), "obsidian")
        game.server.fill(low, high, "obsidian")
        await game.fill(low.offset(x, 1, z), high.offset(-x, -1, -z), "air")
        frame = [low, high, low.offset(0, 2, 0), low.offset(x, 0, z), high.offset(-x, 0, -z)]
        assert not any(whose_block(game.world, cell).is_free for cell in frame)
        assert whose_block(game.world, BlockPos(-22, GROUND, 0)).is_free
