import pytest
import trio

from actors import BodyError, Progress
from tests.support.playing import FEET, GROUND, playing, virtual, wild_logs


async def collect(game, name, count, **options):
    progress = Progress()
    await game.bot.collect(name, count, progress=progress, **options)
    return progress


@pytest.mark.parametrize("lag", [0, 0.3])
@virtual
async def test_collecting_counts_what_the_inventory_gains(lag):
    async with playing() as game:
        game.server.faults.lag = lag
        await game.fill((8, FEET, 0), (8, FEET + 1, 3), "stone")
        await game.give(stick=64 * 9, cobblestone=5, wooden_pickaxe=1)
        progress = await collect(game, "stone", 3)
        assert (progress.collected, progress.gained) == (3, {"cobblestone": 3})
        assert game.player.count("cobblestone") == 8


@virtual
async def test_without_the_right_tool_it_names_the_tier_at_once():
    async with playing() as game:
        await game.put((8, FEET, 0), "iron_ore")
        await game.give("wooden_pickaxe")
        started = trio.current_time()
        with pytest.raises(BodyError, match="at least a stone_pickaxe"):
            await collect(game, "iron_ore", 1)
        assert trio.current_time() == started


@virtual
async def test_a_whole_trunk_is_taken():
    async with playing() as game:
        await game.fill((5, FEET + 3, -2), (9, FEET + 6, 2), "oak_leaves", distance=1)
        await game.fill((7, FEET, 0), (7, FEET + 5, 0), "oak_log")
        await collect(game, "oak_log", 6)
        assert game.player.count("oak_log") == 6


@virtual
async def test_running_out_of_blocks_keeps_the_progress_and_says_so():
    async with playing() as game:
        wild_logs(game.server, (3, FEET, 0), (3, FEET, 0))
        await trio.sleep(0.2)
        progress = Progress()
        with pytest.raises(BodyError, match="no oak_log within 16 blocks"):
            await game.bot.collect("oak_log", 2, progress=progress)
        assert progress.collected == 1


@virtual
async def test_a_full_inventory_is_reported_before_digging():
    async with playing() as game:
        await game.give(stick=64 * 36)
        with pytest.raises(BodyError, match="inventory is full"):
            await collect(game, "dirt", 1)
        assert not game.server.block_log


@virtual
async def test_a_drop_out_of_reach_is_reported():
    async with playing() as game:
        await game.fill((1, GROUND - 9, -1), (3, GROUND, 1), "bedrock")
        await game.fill((2, GROUND - 8, 0), (2, GROUND, 0), "air")
        await game.put((2, FEET, 0), "oak_log")
        await game.fill((3, FEET, -1), (3, FEET, 1), "bedrock")
        game.server.random.uniform = lambda low, high: (low + high) / 2
        game.server.random.random = lambda: 0.5
        progress = Progress()
        await game.bot.mine((2, FEET, 0), progress=progress)
        assert not progress.gained and "could not be reached" in progress.notes[0]


@virtual
async def test_we_never_dig_from_under_gravel():
    async with playing() as game:
        await game.put((0, FEET + 2, 0), "oak_log")
        await game.fill((0, FEET + 3, 0), (0, FEET + 5, 0), "gravel")
        await game.bot.mine((0, FEET + 2, 0))
        await game.settle(2)
        assert game.at(0, FEET, 0) == "gravel"
        assert game.at(*game.player.position.cell) == "air"


@virtual
async def test_a_stack_of_sand_settles_between_digs():
    async with playing() as game:
        await game.fill((3, FEET, 0), (3, FEET + 3, 1), "sand")
        await collect(game, "sand", 8)
        assert game.player.count("sand") == 8


@virtual
async def test_buried_ore_is_a_target_only_with_xray():
    for xray in (False, True):
        async with playing(settings={"xray": xray}) as game:
            await game.put((3, GROUND - 5, 0), "coal_ore")
            await game.give("iron_pickaxe")
            if xray:
                assert (await collect(game, "coal_ore", 1)).gained["coal"] == 1
            else:
                with pytest.raises(
                    BodyError, match=r"seen no coal_ore within 16 blocks; .* withheld"
                ):
                    await collect(game, "coal_ore", 1)


@virtual
async def test_a_cancelled_collect_reports_its_gain_and_the_next_picks_up_what_was_left():
    async with playing() as game:
        await game.fill((4, FEET, 0), (4, FEET, 1), "oak_log")
        await game.put((5, FEET, 0), "oak_leaves", distance=1)
        progress = Progress()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(lambda: game.bot.collect("oak_log", 2, progress=progress))
            await game.server.ticked.until(lambda: len(game.server.block_log) == 2)
            nursery.cancel_scope.cancel()
        assert progress.collected == game.player.count("oak_log") == 1
        assert not (await collect(game, "oak_log", 1)).dug
        assert game.player.count("oak_log") == 2
