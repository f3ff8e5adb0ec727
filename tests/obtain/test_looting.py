"""Wild chests, and the loot tables of chests and of fishing."""

from collections import Counter

import pytest

from actors import BlockPos, Stack
from actors.game import game_data
from actors.game.finds import finds_of
from actors.gate.loot import structure_of
from actors.sim.server.blocks import finds
from actors.world.claims import Claim, Maker
from tests.obtain.test_obtaining import carried, obtain, succeeds
from tests.support.playing import FEET, GROUND, playing, virtual

CHEST = BlockPos(6, FEET, 0)


async def dungeon(game):
    await game.fill((2, GROUND, -3), (8, GROUND, 3), "mossy_cobblestone")
    await game.put((4, FEET, 1), "spawner")
    await game.put(CHEST, "chest")
    await game.settle(2)


def stacks(game, **counts):
    return [Stack(game.server.game.items.named(name), n) for name, n in counts.items()]


async def plan(game, item):
    return (await game.bot.jobs.preview("obtain", {"item": item})).steps


@virtual
async def test_a_dungeons_chest_is_looted_only_for_what_has_no_sure_way():
    async with playing(profile="anticheat", view_distance=2) as game:
        await dungeon(game)
        game.server.set_contents(CHEST, stacks(game, music_disc_cat=1, iron_ingot=3))
        assert await plan(game, "music_disc_cat") == [
            "loot the dungeon's chest at 6,64,0 for 1 music_disc_cat, with luck: "
            "such a chest holds 0.21 on average"
        ]
        assert (await plan(game, "golden_apple"))[-1].startswith("craft 1 golden_apple")
        await succeeds(game, "music_disc_cat", seconds=30)
        job = await obtain(game, "music_disc_13", seconds=30)
        assert job.status == "blocked" and carried(game) == {"music_disc_cat": 1}, job

        game.server.set_contents(CHEST, stacks(game, music_disc_13=1, cobblestone=9))
        job = await obtain(game, "music_disc_13", seconds=30)
        assert job.status == "blocked" and not carried(game)["music_disc_13"], job


@virtual
async def test_any_sign_of_a_player_makes_the_chest_somebodys():
    async with playing(view_distance=2) as game:
        await dungeon(game)
        assert structure_of(game.world, CHEST).name == "dungeon"
        for sign in ("torch", "crafting_table", "hopper", "oak_sign", "glass"):
            await game.put((3, FEET, -2), sign)
            assert structure_of(game.world, CHEST) is None, sign
        game.world.claims.set_claims([(BlockPos(3, FEET, -2), Claim("glass", Maker.US))])
        assert structure_of(game.world, CHEST)
        await game.put((4, FEET, 1), "air")
        assert structure_of(game.world, CHEST) is None


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
@virtual
async def test_the_simulator_rolls_the_games_tables(version):
    async with playing(version, view_distance=2) as game:
        level = game.server.overworld

        def catches(**how):
            rolls = (finds.roll(level, CHEST, "gameplay/fishing", **how) for _ in range(1000))
            return Counter(stack.name for each in rolls for stack in each)

        # The game's weights: 85 fish, 10 junk and 5 treasure; 60 cod in 100 fish; 6 treasures.
        odds = finds_of(game_data(version).version)["gameplay/fishing"]
        assert (odds["cod"], odds["nautilus_shell"], odds["enchanted_book"]) == (0.51, 0.0083, 0)
        out, inshore = catches(open_water=True), catches()
        assert 460 < out["cod"] < 560 and out["enchanted_book"] and not out["book"]
        assert not {"saddle", "name_tag", "nautilus_shell", "enchanted_book"} & set(inshore)
        for table, loot in finds_of(game.server.game.version).items():
            rolled = {stack.name for stack in finds.roll(level, CHEST, table)}
            assert rolled <= {*loot, "map"}, table

        level.set_block(CHEST, "chest")
        level.containers.set_loot(CHEST, "simple_dungeon")
        level.set_block(CHEST, "air")
        assert level.items
        level.set_block(CHEST, "chest")
        assert not any(level.contents(CHEST))
