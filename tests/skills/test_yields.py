"""The tool and the ripeness suit the wanted drop, and counts are net."""

import pytest
import trio

from actors import BodyError, Progress
from actors.game import BlockPos
from actors.protocol.messages import WindowItems
from actors.world.claims import Share
from actors.world.limits import Area
from actors.world.slots import Slots
from tests.support.playing import FEET, GROUND, playing, virtual

SILK = {"enchantments": {"silk_touch": 1}}


@pytest.mark.parametrize(
    ("block", "tool", "marks"),
    [("ice", "iron_pickaxe", SILK), ("short_grass", "shears", {})],
)
@virtual
async def test_what_would_be_destroyed_is_refused_until_we_have_the_tool(block, tool, marks):
    async with playing() as game:
        await game.fill((3, FEET, 0), (5, FEET, 2), block)
        await game.give("diamond_pickaxe")
        changes = len(game.server.block_log)
        with pytest.raises(BodyError, match="is destroyed unless"):
            await game.bot.collect(block, 2)
        assert len(game.server.block_log) == changes
        game.player.give(tool, **marks)
        await game.settle()
        await game.bot.collect(block, 2)
        assert game.player.count(block) == 2


@virtual
async def test_ore_is_dug_with_fortune_and_not_the_faster_silk_touch():
    async with playing() as game:
        game.player.give("netherite_pickaxe", **SILK)
        game.player.give("diamond_pickaxe")
        game.player.give("stone_pickaxe", enchantments={"fortune": 2})
        await game.put((2, FEET, 0), "coal_ore")
        await game.settle()
        assert (await game.bot.mine((2, FEET, 0))).tool.name == "stone_pickaxe"


@virtual
async def test_a_plan_does_not_count_on_silk_touch_for_cobblestone():
    async with playing() as game:
        game.player.give("iron_pickaxe", **SILK)
        await game.give(oak_planks=8, stick=2, crafting_table=1)
        await game.fill((4, FEET, -1), (6, FEET + 1, 2), "stone")
        job = await game.bot.jobs.start("obtain", {"item": "cobblestone", "count": 2})
        await game.bot.jobs.wait(job.id, 60)
        assert (game.player.count("cobblestone"), game.player.count("stone")) == (2, 0)


@virtual
async def test_only_ripe_wheat_is_taken_and_its_seeds_do_not_count():
    async with playing() as game:
        await game.fill((2, GROUND, 0), (4, GROUND, 0), "farmland", moisture=7)
        await game.fill((2, FEET, 0), (3, FEET, 0), "wheat", age=1)
        await game.put((4, FEET, 0), "wheat", age=7)
        field = Area(BlockPos(2, GROUND, 0), BlockPos(4, FEET, 0))
        game.world.claims.set_shares([Share(field, "field")])
        progress = Progress()
        with pytest.raises(BodyError, match="no ripe wheat"):
            await game.bot.collect("wheat", 2, progress=progress)
        assert (progress.collected, game.at(2, FEET, 0), game.at(3, FEET, 0)) == (1, *["wheat"] * 2)


@virtual
async def test_what_a_call_spends_during_a_job_is_dug_again():
    async with playing() as game:
        await game.give(dirt=10)
        job = await game.bot.jobs.start("dig", {"item": "grass_block", "count": 4})
        await trio.sleep(3)
        for y in range(3):
            await game.bot.place((-3, FEET + y, -3), "dirt")
        assert (await game.bot.jobs.wait(job.id, 120)).status == "done"
        assert game.player.count("dirt") == 14


@virtual
async def test_a_bucket_fills_and_empties_the_cell_that_it_is_given():
    async with playing() as game:
        hole = (9, GROUND, 3)
        await game.put(hole, "air")
        await game.give("water_bucket")
        assert (await game.bot.place(hole, "water_bucket")).block == game.at(*hole) == "water"
        await game.teleport(0, FEET, 0)
        with pytest.raises(BodyError, match="no source"):
            await game.bot.use_block((1, GROUND, 0), "bucket")
        await game.bot.use_block(hole, "bucket")
        assert (game.at(*hole), game.player.count("water_bucket")) == ("air", 1)


@virtual
async def test_an_inventory_that_is_restated_late_after_a_respawn_is_no_gain():
    async with playing() as game:
        await game.give(dirt=9)
        world, progress = game.world, Progress()
        kept, world.slots = world.slots.own, Slots(world.game)

        async def restate():
            await trio.sleep(0.5)
            game.player.send(WindowItems(0, kept.state_id, tuple(kept.slots), None))

        async with trio.open_nursery() as nursery:
            nursery.start_soon(restate)
            await game.bot.collect("grass_block", 1, progress=progress)
        assert (progress.gained, game.player.count("dirt")) == ({"dirt": 1}, 10)
