"""In what order a build's blocks and scaffolds come and go."""

from actors import BlockPos
from tests.builder.sites import build
from tests.support.playing import FEET, playing, virtual

AT = BlockPos(2, FEET, 2)


def placed(server, name):
    log, blocks = server.block_log, server.game.blocks
    return [change.pos for change in log if blocks.of_state(change.new).name == name]


@virtual
async def test_a_wall_rises_several_layers_at_a_time():
    async with playing(profile="anticheat", view_distance=2) as game:
        await build(game, "box bricks 0,0,0 11,2,0", AT)
        heights = [y - FEET for _, y, _ in placed(game.server, "bricks")]
        assert 1 in heights[:11] and not game.server.violations


@virtual
async def test_what_hangs_from_a_beam_waits_for_it_and_needs_no_prop():
    text = "box bricks 0,0,0 0,3,0\nbox bricks 1,3,0 4,3,0\nset glowstone 4,2,0"
    async with playing(view_distance=2) as game:
        await game.fill(AT.offset(4, -2, 0), AT.offset(4, -1, 0), "air")
        await build(game, text, AT)
        assert AT.offset(4, 1, 0) not in placed(game.server, "dirt")


@virtual
async def test_grass_that_has_spread_or_died_is_not_built_again():
    async with playing(view_distance=2) as game:
        text = "set dirt 0,0,0\nset grass_block 1,0,0\nset bricks 1,1,0\nset grass_block 2,0,0"
        await build(game, text, AT)
        await game.put(AT, "grass_block")
        await game.put(AT.offset(1, 0, 0), "dirt")
        await game.put(AT.offset(2, 0, 0), "dirt")
        bill = await game.bot.builder.bill(await game.bot.builder.parse(text), AT, replace=True)
        assert (bill.needed, bill.to_clear) == ({"grass_block": 1}, 1)
