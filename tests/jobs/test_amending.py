"""Asking for a live job's goal again, by other means."""

import pytest
import trio

from actors import Area, BlockPos
from actors.skills.travel import explore as exploring
from actors.world.claims import Share
from tests.support.playing import FEET, playing, virtual

BUILD = {"origin": (2, FEET, 0), "text": "box air 0,0,0 0,0,0"}


@pytest.mark.parametrize(
    ("block", "kind", "spec", "change", "seconds"),
    [
        ("oak_planks", "build", BUILD, {"replace": True}, 60),
        ("oak_planks", "build", BUILD, {"replace": True}, 0),
        ("pumpkin", "dig", {"item": "pumpkin", "radius": 1}, {"radius": 4}, 60),
        ("chest", "store", {"item": "stick", "radius": 1}, {"radius": 4}, 60),
    ],
)
@virtual
async def test_the_job_goes_on_by_the_new_means(block, kind, spec, change, seconds):
    async with playing(view_distance=2) as game:
        jobs = game.bot.jobs
        await game.put((2, FEET, 0), block)
        if kind == "store":
            game.world.claims.set_shares([Share(Area(*[BlockPos(2, FEET, 0)] * 2), "area")])
        await game.give("stick")
        first = await jobs.wait((await jobs.start(kind, spec)).id, seconds)
        assert first.status == ("blocked" if seconds else "running")
        await jobs.wait((await jobs.start(kind, spec | change)).id, 60)
        assert [(job.id, job.status) for job in await jobs.all()] == [(first.id, "done")]


@virtual
async def test_a_wider_search_sets_out_afresh_and_other_work_is_another_job():
    async with playing(view_distance=2) as game:
        jobs, search = game.bot.jobs, {"find": "gold_block", "radius": 1}
        first = await jobs.wait((await jobs.start("explore", search)).id, 60)
        await game.teleport(9, FEET, 0)
        again = await jobs.wait((await jobs.start("explore", search | {"radius": 2})).id, 60)
        assert (again.id, again.goal) == (first.id, "explore 2 blocks for gold_block")
        assert f"within 2 blocks of 9,{FEET},0" in again.error.why
        assert (await jobs.start("explore", search | {"find": "cow"})).id != first.id


@virtual
async def test_the_old_goals_ending_never_confirms_the_new_one(monkeypatch):
    async with playing(view_distance=2) as game:
        jobs, explore, amended = game.bot.jobs, exploring.explore, 0
        for turns in [*range(10)] * 2:
            ending = trio.Event()

            async def linger(*arguments, ending=ending, turns=turns):
                found = await explore(*arguments)
                ending.set()
                for _ in range(turns):
                    await trio.lowlevel.checkpoint()
                return found

            monkeypatch.setattr(exploring, "explore", linger)
            first = await jobs.start("explore", {"radius": 1})
            await ending.wait()
            second = await jobs.start("explore", {"radius": 500})
            amended += second.id == first.id
            assert (await jobs.wait(second.id, 0.1)).status == "running"
            await jobs.stop("enough")
        assert amended
