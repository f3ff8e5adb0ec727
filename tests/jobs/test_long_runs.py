"""Faults that only showed in long games."""

import gc
import weakref

import pytest
import trio

from tests.gateway.table import FEET, HOST, at, settle
from tests.jobs.working import achieve

ROOMS = {
    "shaft": [((0, FEET, 0), (0, FEET + 1, 0))],
    "tunnel": [((-1, FEET, 0), (1, FEET + 1, 0))],
    "closet": [((-1, FEET, -1), (1, FEET + 1, 1))],
    "low shelf": [((0, FEET, 0), (0, FEET + 1, 0)), ((1, FEET, 0), (2, FEET, 0))],
}


@pytest.mark.parametrize("room", ROOMS)
async def test_a_bed_is_put_down_where_both_halves_fit(opened, autojump_clock, room):
    async with opened() as table:
        table.server.fill((-4, FEET, -4), (4, FEET + 3, 4), "stone")
        for box in ROOMS[room]:
            table.server.fill(*box, "air")
        table.server.sky.set_time(14000)
        await table.give(red_bed=1, stone_pickaxe=1)
        await achieve(table, "sleep")
        assert table.server.sky.is_day


async def test_a_job_that_was_cut_off_does_not_keep_the_world_that_it_left(opened, autojump_clock):
    async with opened() as table:
        world = weakref.ref(table.gateway.session.bot._context.world.terrain)
        await table.ok("mc_goal", action="goto", waitSec=1, **at(60, FEET, 0))
        table.player.cut()
        await settle()
        await table.ok("mc_task", action="cancel")
        await table.ok("mc_connect", host=HOST)
        await trio.sleep(2)
        gc.collect()
        assert world() is None
