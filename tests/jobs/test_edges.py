"""What counts as a repeat, what a preview says, and what reading the ledger leaves alone."""

import pytest
import trio

from actors import Vec3
from actors.jobs import file
from actors.jobs.ledger import Ledger
from actors.sim.server.terrain import FlatTerrain
from tests.gate.test_things import finished, with_alex
from tests.jobs.test_ledger import ROW, new_task
from tests.jobs.working import ledger_path, stored
from tests.support.playing import FEET, GROUND, playing, virtual

FAR = {"point": (300, FEET, 0)}


@virtual
async def test_the_same_goal_in_another_dimension_is_another_job():
    async with playing(view_distance=2) as game:
        server, jobs = game.server, game.bot.jobs
        ground = FlatTerrain(server.game, GROUND, min_y=0, height=256)
        above = await jobs.start("goto", FAR)
        nether = server.add_level("the_nether", ground)
        server.change_level(game.player, nether, Vec3(0.5, FEET, 0.5), None)
        await game.settle(2)
        assert (await jobs.start("goto", FAR)).id != above.id


async def test_a_repeat_amends_nothing(opened, autojump_clock, tmp_path):
    async with opened() as table:
        jobs = table.gateway.session.bot.jobs
        assert (await jobs.start("goto", FAR)).id == (await jobs.start("goto", FAR)).id
        await trio.sleep(2)
    [job] = stored(tmp_path)["tasks"]
    assert "Amended." not in [entry["text"] for entry in job["history"]]


@virtual
async def test_a_furnace_is_not_visited_before_it_can_have_anything():
    async with playing(view_distance=2) as game:
        await game.put((12, FEET, 0), "furnace")
        spec = {"cell": (12, FEET, 0), "item": "iron_ingot", "seconds": 5}
        await game.bot.jobs.start("smelt", spec)
        await trio.sleep(4)
        assert game.player.position.cell == (0, FEET, 0)
        assert await game.server.ticked.until(lambda: game.player.position.x > 5, 8)


@virtual
async def test_a_preview_of_storing_says_where():
    async with playing(view_distance=2) as game:
        await game.give("chest", coal=3, flint=1)
        [step] = (await game.bot.jobs.preview("store", {"item": "coal"})).steps
        assert step == "put 3 coal in a chest that we put down"
        chest = (await game.bot.workshop.put("flint")).seen[0].at
        await game.settle(3)
        [step] = (await game.bot.jobs.preview("store", {"item": "coal"})).steps
        assert step == f"put 3 coal in the chest at {chest}"


@virtual
async def test_delivering_by_id_makes_a_plain_one_and_keeps_our_named_one():
    async with playing(view_distance=2) as game, with_alex(game, 4.5, FEET, 0.5):
        game.player.give("wooden_axe", custom_name="Chopper")
        await game.give("crafting_table", oak_planks=3, stick=2)
        job = await finished(game, "deliver", item="wooden_axe", who="Alex")
        assert job.status == "done", job
        assert [s.custom_name for s in game.server.players["Alex"].slots if s] == [None]
        assert [s.name for s in game.player.slots if s and s.custom_name] == ["wooden_axe"]


def test_a_null_in_the_ledger_is_a_key_left_out():
    nulls = dict.fromkeys(("progress", "history", "meta", "goal"))
    assert file.row_of(file.record_of(ROW | nulls)) == file.row_of(file.record_of(ROW))


async def test_another_processs_change_is_read_without_a_rewrite(autojump_clock, tmp_path):
    path = ledger_path(tmp_path)
    one, other = (Ledger(path, pytest.fail) for _ in range(2))
    await one.add(new_task())
    await one.sync()
    await other.add(theirs := new_task())
    written = path.stat().st_ino
    await one.sync()
    assert one.find(theirs.id) and path.stat().st_ino == written
