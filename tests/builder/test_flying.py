"""In creative the builder flies."""

import trio

from tests.builder.sites import ORIGIN, build, is_outside, supply
from tests.support.playing import FEET, playing

TOWER = """box stone 0,0,0 0,8,0
box crafting_table 0,9,0 0,9,0
box oak_stairs[facing=east,half=top] 1,9,0 1,9,0
box glass 3,9,0 3,9,0"""


async def test_only_a_floating_block_takes_a_scaffold_and_we_land(autojump_clock):
    async with playing(profile="anticheat") as game:
        server = game.server
        await build(game, TOWER, creative=True)
        names = {
            change.pos: server.game.blocks.of_state(change.new).name
            for change in reversed(server.block_log)
        }
        props = [cell for cell, name in names.items() if name == "dirt"]
        assert ORIGIN.offset(2, 9, 0) in props
        assert min(cell.y for cell in props) == FEET + 9
        assert (game.player.flying, game.player.position.y) == (False, FEET)
        assert is_outside(game, await game.bot.builder.parse(TOWER))


async def test_a_build_that_is_stopped_lands(autojump_clock):
    async with playing(profile="anticheat") as game:
        blueprint = await game.bot.builder.parse("box stone 0,0,0 0,20,0")
        await supply(game, blueprint, creative=True)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.builder.build, blueprint, ORIGIN)
            for _ in range(300):
                await trio.sleep(0.1)
                if game.player.position.y > FEET + 3:
                    break
            assert game.player.flying
            nursery.cancel_scope.cancel()
        await trio.sleep(2)
        assert not game.player.flying
        assert game.player.on_ground
