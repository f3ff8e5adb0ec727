"""A hut, a pit for the night, and the way back to a furnace."""

import pytest
import trio

from actors import BlockPos
from actors.auto import AtNight
from tests.auto.reflexive import reflexive
from tests.gateway.table import FEET, GROUND
from tests.jobs.working import achieve
from tests.support.playing import playing, virtual


def room_round(server, feet):
    """The cells that can be reached from there without opening or breaking anything."""
    blocks, room, edge = server.game.blocks, set(), [BlockPos(*feet)]
    while edge and len(room) < 200:
        cell = edge.pop()
        is_shut = blocks.is_cube[server.world.get(cell)] or "door" in server.block_name(cell)
        if cell not in room and not is_shut:
            room.add(cell)
            edge += [
                cell.offset(*way) for n in (1, -1) for way in ((n, 0, 0), (0, n, 0), (0, 0, n))
            ]
    return room


@pytest.mark.slow
async def test_a_hut_is_lit_shut_home_mended_and_slept_in(opened, autojump_clock):
    world = {"version": "1.20.1", "profile": "anticheat", "view_distance": 2}
    async with opened(world=world) as table:
        server, player = table.server, table.player
        server.fill((-20, FEET, 2), (20, FEET, 20), "dirt")
        server.fill((-20, GROUND, -20), (20, GROUND, -6), "water")
        await table.give(birch_planks=40, spruce_planks=46, coal=1, stick=1, dirt=4, red_wool=3)
        await table.give(oak_door=1)
        dry = await table.ok("mc_goal", action="shelter", dryRun=True)
        assert dry["possible"] and not server.block_log
        steps = [{"op": "shelter"}, {"op": "goto", "place": "home"}]
        result = (await achieve(table, "plan", steps=steps))["result"]["1"]
        home = BlockPos(**result["at"])
        assert result["bed"] and result["home"] and player.position.cell == home
        assert any(str(home) in step for step in dry["steps"])
        room = room_round(server, home)
        assert len(room) == 32 and player.respawn_bed in room
        assert not any(map(server.overworld.spawner.could_spawn_monster, room))
        assert all(server.overworld.light.block(cell) > 0 for cell in room)

        server.set_block(home.offset(0, 2, 0), "air")
        await table.give(jungle_planks=1)
        await achieve(table, "shelter")
        assert room_round(server, home) == room

        await achieve(table, "goto", x=-6, z=-3)
        server.sky.set_time(12500)
        assert "our hut" in (await achieve(table, "shelter", mode="night")).block
        assert player.position.cell in room and server.sky.time.time_of_day % 24000 < 1000
        await table.fails("mc_goal", "bad-argument", action="shelter", mode="castle")


@virtual
async def test_at_night_it_leaves_its_job_digs_in_and_goes_on_at_dawn():
    async with reflexive(at_night=AtNight.SHELTER, config={"profile": "anticheat"}) as game:
        server, player = game.server, game.player
        trip = await game.bot.jobs.start("goto", {"point": (25, None, 0)})
        server.sky.set_time(13000)
        await trio.sleep(10)
        feet = player.position.cell
        assert feet.y == FEET - 3 and len(room_round(server, feet)) == 2
        server.sky.set_time(23590)
        assert (await game.bot.jobs.wait(trip.id, 20)).status == "done"
        assert {game.at(*feet.offset(0, rise, 0)) for rise in range(3)} == {"dirt"}


@virtual
async def test_set_to_sleep_it_sleeps():
    async with reflexive(at_night=AtNight.SLEEP) as game:
        await game.give("red_bed")
        game.server.sky.set_time(13000)
        await trio.sleep(10)
        assert game.server.sky.time.time_of_day % 24000 < 1000


@virtual
async def test_obtaining_finds_its_furnace_again_from_out_of_sight():
    async with playing(view_distance=2) as game:
        await game.give("furnace", "stone_pickaxe", raw_iron=1, coal=1)
        job = await game.bot.jobs.start("obtain", {"item": "iron_ingot"})
        await trio.sleep(4)
        await game.teleport(80, FEET, 0)
        await game.bot.jump()
        assert (await game.bot.jobs.wait(job.id, 40)).status == "done"
        assert game.player.count("iron_ingot") == game.player.count("furnace") == 1
