"""A server that stalls, goes down, freezes or crawls blocks no job, whenever that begins."""

import os
import random

import pytest
import trio

from actors import BodyError, Progress
from actors.protocol import messages as m
from tests.jobs.scenes import SCENES, finish, neighbour, staged
from tests.support.playing import FEET, virtual

ROUNDS = int(os.environ.get("MCBODY_OUTAGE_ROUNDS", "0"))


async def stall(server, seconds):
    server.faults.stall = True
    await trio.sleep(seconds)
    server.faults.stall = False


async def go_down(server, seconds):
    await server.shut_down()
    await trio.sleep(seconds)
    server.accepting = True


async def freeze(server, seconds):
    server.freeze()
    await trio.sleep(seconds)
    server.freeze(False)


TROUBLES = {
    "short stall": lambda server: stall(server, 20),
    "stall": lambda server: stall(server, 60),
    "outage": lambda server: go_down(server, 600),
    "freeze": lambda server: freeze(server, 40),
}
CASES = [
    ("dig", "short stall", 2.0),
    ("goto", "stall", 2.0),
    ("deliver", "short stall", 1.5),
    ("explore", "short stall", 1.0),
    ("breed", "stall", 1.5),
    ("build", "short stall", 0.5),
    ("sort", "stall", 1.0),
    ("pickup", "short stall", 1.5),
    ("obtain", "outage", 8.0),
    ("hunt", "short stall", 1.29),
    ("sleep", "outage", 0.0),
    ("dig", "freeze", 1.0),
    ("hunt", "freeze", 1.0),
    ("deliver", "freeze", 1.5),
    *(
        (kind, trouble, round(random.Random(f"{kind}{trouble}{n}").uniform(0, scene.seconds), 2))
        for n in range(ROUNDS)
        for kind, scene in SCENES.items()
        for trouble in TROUBLES
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "trouble", "after"), CASES)
@virtual
async def test_the_job_ends_with_its_counts_right(kind, trouble, after):
    scene = SCENES[kind]
    async with staged(scene, legal=False) as game:
        job = await game.bot.jobs.start(kind, scene.spec)
        await trio.sleep(after)
        await TROUBLES[trouble](game.server)
        await game.server.ticked.until(lambda: game.bot.connection.online, 70)
        job = await finish(game, scene, job, 120)
        assert not [line for line in job.history if line.startswith("Failed")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "announced"),
    [("obtain", False), ("obtain", True), ("deliver", False)]
    + [(kind, each) for kind in SCENES for each in (False, True) if ROUNDS],
)
@virtual
async def test_work_goes_on_at_five_ticks_a_second(kind, announced):
    scene = SCENES[kind]
    async with staged(scene) as game:
        if announced:
            game.server.set_tick_rate(5)
        else:
            game.server.faults.tps = 5
        await trio.sleep(9)
        job = await game.bot.jobs.start(kind, scene.spec)
        job = await finish(game, scene, job, 6 * scene.seconds + 20)
        assert not [line for line in job.history if line.startswith("Failed")]
        assert not job.deeds.notes


@virtual
async def test_a_delivery_whose_pickup_fell_in_an_outage_ends_unconfirmed_and_is_not_repeated():
    scene = SCENES["deliver"]
    async with staged(scene) as game:
        job = await game.bot.jobs.start("deliver", scene.spec)
        assert await game.server.ticked.until(lambda: game.server.items, 9)
        game.player.cut()
        job = await finish(game, scene, job, 60)
        assert (job.confirmed, job.done, job.result["unseen"]) == (False, 0, 2)


@virtual
async def test_a_furnace_whose_loading_was_never_answered_is_still_ours():
    async with staged(SCENES["obtain"]) as game:
        faults, cell = game.server.faults, (2, FEET, 0)
        await game.put(cell, "furnace")
        await game.give(raw_iron=2)

        def stall_on_a_click(sent):
            faults.stall |= isinstance(sent, m.Click)
            return False

        faults.drop = stall_on_a_click
        with pytest.raises(BodyError):
            await game.bot.workshop.smelt("raw_iron", 2)
        await trio.sleep(45)
        faults.stall, faults.drop = False, None
        await trio.sleep(60)
        assert game.player.count("raw_iron") == 0
        assert (await game.bot.workshop.smelt("raw_iron", 2)).got == {"iron_ingot": 2}


@pytest.mark.parametrize("kind", ["store", "smelt"])
@virtual
async def test_clicks_whose_answers_were_lost_with_the_server_are_counted(kind):
    scene = SCENES[kind]
    async with staged(scene) as game:
        faults = game.server.faults
        await trio.sleep(20 * (kind == "smelt"))

        def stall_on_a_click(sent):
            faults.stall |= isinstance(sent, m.Click)
            return False

        faults.drop = stall_on_a_click
        job = await game.bot.jobs.start(kind, scene.spec)
        await trio.sleep(45)
        assert faults.stall
        faults.stall, faults.drop = False, None
        await finish(game, scene, job, 90)


@virtual
async def test_a_dig_that_meets_a_stall_within_its_call_goes_on_as_a_job():
    scene = SCENES["dig"]
    async with staged(scene, legal=False) as game, trio.open_nursery() as nursery:
        nursery.start_soon(stall, game.server, 20)
        job = await game.bot.jobs.attempt("dig", scene.spec, 10, Progress())
        await finish(game, scene, job, 40)


@virtual
async def test_follow_waits_for_a_leader_who_comes_back_later_than_we_do():
    async with staged(SCENES["goto"]) as game:
        async with neighbour(game, "Alex", (3.5, FEET, 0.5)):
            job = await game.bot.jobs.start("follow", {"who": "Alex"})
            await trio.sleep(1)
            await game.server.shut_down()
        game.server.accepting = True
        await trio.sleep(45)
        assert "Alex is not back" in (await game.bot.jobs.get(job.id)).remark
        async with neighbour(game, "Alex", (15.5, FEET, 0.5)):
            await trio.sleep(10)
            assert game.player.position.x > 11
