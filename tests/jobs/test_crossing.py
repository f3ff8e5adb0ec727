"""Which dimension a job works in, whatever takes the bot out of it."""

import pytest

from actors import BlockPos, Vec3
from actors.game import Face
from actors.runtime import Priority
from actors.skills.travel import dimensions
from actors.skills.travel.frame_sites import OBSIDIAN, WALL, Frame
from actors.world.claims import Claim, Maker
from actors.world.portals import Portal
from tests.jobs.working import joined
from tests.support.playing import FEET, playing, virtual
from tests.support.portals import portal

NETHER, OVERWORLD = "the_nether", "overworld"
START, PORTAL = Vec3(0.5, FEET, 0.5), BlockPos(1, FEET, 2)


async def move(game, dimension, *, linked=True):
    """As an operator would. With `linked`, we have then seen a portal on each side."""
    for level in map(game.server.level, (OVERWORLD, NETHER) if linked else ()):
        if level.block_name(PORTAL) == "air":
            portal(level, PORTAL)
    await game.settle(0.6)
    game.player.teleport(START, level=game.server.level(dimension))
    await game.settle(1)
    await dimensions.look(game.world)


def eating(game):
    """A reflex has the body."""
    return game.bot._context.body_lock.take(Priority.NEED, "a meal")


async def comes_to(game, dimension):
    return await game.server.ticked.until(lambda: game.player.level.name == dimension, 9)


async def finish(game, job, seconds):
    job = await game.bot.jobs.wait(job.id, seconds)
    assert job.status == "done", (job.phase, job.error, game.player.position, game.world.dimension)


async def dry_run(game, kind, **spec):
    return " ".join((await game.bot.jobs.preview(kind, spec)).steps)


@virtual
async def test_a_search_that_waited_for_the_body_is_not_made_in_another_dimension():
    async with playing(view_distance=2) as game:
        async with eating(game):
            await game.bot.jobs.start("explore", {"radius": 200})
            await move(game, NETHER)
        assert await comes_to(game, OVERWORLD)


@pytest.mark.slow
@virtual
async def test_an_obtain_that_has_not_begun_goes_back_to_where_it_was_asked():
    async with playing(view_distance=2) as game:
        await game.give("oak_log")
        async with eating(game):
            job = await game.bot.jobs.start("obtain", {"item": "stick"})
            await move(game, NETHER)
        await finish(game, job, 20)
        assert game.player.level.name == OVERWORLD


@pytest.mark.slow
@virtual
async def test_a_job_that_was_gathering_goes_back_before_it_gathers_more():
    async with playing(view_distance=2) as game:
        await game.give(coal=5)
        job = await game.bot.jobs.start("sort", {})  # It needs wood for a chest.
        assert "gathering" in (await game.bot.jobs.wait(job.id, 1)).phase
        async with eating(game):
            await move(game, NETHER)
        assert await comes_to(game, OVERWORLD)


@pytest.mark.slow
@virtual
async def test_sorting_goes_home_from_the_nether_though_it_is_interrupted_on_arrival():
    async with playing(view_distance=2) as game:
        await game.give(chest=4, coal=5)
        await game.bot.recall.name_place("home")
        await move(game, NETHER)
        job = await game.bot.jobs.start("sort", {})
        assert await comes_to(game, OVERWORLD)
        async with eating(game):
            await game.settle()
        await finish(game, job, 30)
        assert (game.player.level.name, game.player.count("coal")) == (OVERWORLD, 0)


@virtual
async def test_sorting_does_not_leave_the_overworld_for_a_home_elsewhere():
    async with playing(view_distance=2) as game:
        await game.give("chest", coal=5)
        await move(game, NETHER)
        await game.bot.recall.name_place("home")
        await move(game, OVERWORLD)
        assert "portal" not in await dry_run(game, "sort")


@pytest.mark.slow
@virtual
async def test_after_a_death_in_a_nether_with_no_portal_the_job_makes_one():
    async with playing(view_distance=2) as game:
        await move(game, NETHER, linked=False)
        job = await game.bot.jobs.start("goto", {"point": (9, FEET, 9)})
        game.player.hurt(100, "generic_kill")
        assert await comes_to(game, OVERWORLD)
        await game.give("flint_and_steel", obsidian=10, dirt=4)
        await finish(game, job, 60)
        assert (game.player.level.name, game.player.position.cell) == (NETHER, (9, FEET, 9))


@virtual
async def test_a_blocked_job_is_not_repeated_by_the_same_numbers_in_another_dimension():
    async with playing(view_distance=2) as game:
        spec = {"radius": 8, "find": "cake"}
        first = await game.bot.jobs.start("explore", spec)
        assert (await game.bot.jobs.wait(first.id, 20)).status == "blocked"
        await move(game, NETHER)
        assert (await game.bot.jobs.start("explore", spec)).id != first.id


@pytest.mark.slow
@virtual
async def test_a_plan_looks_for_a_player_in_the_dimension_where_it_saw_them():
    async with playing(view_distance=2) as game, joined(game, "Alex", (-9.5, FEET, 0.5)):
        portal(game.server.overworld, PORTAL)
        await game.settle(0.6)
        steps = [
            {"op": "goto", "args": {"dimension": NETHER}},
            {"op": "follow", "args": {"who": "Alex", "mode": "once"}},
        ]
        job = await game.bot.jobs.start("plan", {"steps": steps})
        await finish(game, job, 30)
        assert game.player.level.name == OVERWORLD


@virtual
async def test_a_portal_counts_once_it_has_been_in_sight():
    async with playing(view_distance=2) as game:
        await game.fill((-4, FEET - 9, -2), (6, FEET - 2, 4), "stone")
        portal(game.server.overworld, PORTAL.offset(0, -7, 0))
        await game.fill((9, FEET - 9, 0), (11, FEET - 9, 2), "end_portal")
        await game.settle(1)
        for dimension in (NETHER, "the_end"):
            assert "the portal at" not in await dry_run(game, "goto", dimension=dimension)
        await game.fill((0, FEET - 7, -1), (3, FEET - 5, 1), "air")
        await game.teleport(1, FEET - 7, 0)
        await game.settle(0.6)
        assert len(await game.bot.recall.places("portal")) == 2
        await game.teleport(200, FEET, 0)
        assert "the portal at 1,57,2" in await dry_run(game, "goto", dimension=NETHER)


@pytest.mark.slow
@virtual
async def test_a_portal_that_ours_happens_to_lead_to_is_not_ours():
    async with playing(view_distance=2) as game:
        for level in map(game.server.level, (OVERWORLD, NETHER)):
            portal(level, PORTAL)
        await game.settle()
        game.world.portals.note(Portal(OVERWORLD, PORTAL, ours=True))
        job = await game.bot.jobs.start("goto", {"dimension": NETHER})
        await finish(game, job, 20)
        assert not game.world.claims.at(PORTAL.offset(0, -1, 0)).ours


@pytest.mark.parametrize("lag", [0, pytest.param(0.15, marks=pytest.mark.slow)])
@virtual
async def test_a_cast_that_is_cancelled_leaves_no_water(lag):
    async with playing(view_distance=2) as game:
        frame, level = Frame(BlockPos(0, FEET, -2), Face.SOUTH), game.server.overworld
        game.world.portals.note(Portal(OVERWORLD, frame.corner, ours=True, front=frame.front))
        for cell in frame.cells(WALL):
            level.set_block(cell, "dirt")
        game.world.claims.set_claims((cell, Claim("dirt", Maker.US)) for cell in frame.cells(WALL))
        await game.give("flint_and_steel", "water_bucket", "lava_bucket", "iron_pickaxe", dirt=8)
        game.server.faults.lag = lag
        job = await game.bot.jobs.start("goto", {"dimension": NETHER})
        assert await game.server.ticked.until(lambda: not game.player.count("water_bucket"), 30)
        await game.bot.jobs.cancel(job.id)
        await game.settle()
        assert game.player.count("water_bucket") == 1
        assert "lava" not in map(level.block_name, frame.cells(OBSIDIAN))


@virtual
async def test_with_a_diamond_pickaxe_and_obsidian_in_sight_it_mines_a_frame():
    async with playing(view_distance=2) as game:
        await game.give("diamond_pickaxe", "flint_and_steel", dirt=4)
        await game.fill((4, FEET - 1, 0), (7, FEET - 1, 3), "obsidian")
        assert "mine 10 obsidian" in await dry_run(game, "goto", dimension=NETHER)
