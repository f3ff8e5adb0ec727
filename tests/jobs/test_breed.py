"""`breed`, and what `obtain` and `hunt` do with a herd. The server's mobs are the judge."""

import attrs
import pytest
import trio

from actors import BlockPos, BodyError, Vec3
from actors.gate import whose_block
from actors.sim.server.entities.mobs.animals import Livestock
from actors.skills.animals.pen import Paddock
from tests.gateway.table import open_table
from tests.jobs.working import achieve
from tests.support.pens import GATE, pen, penned
from tests.support.playing import FEET, GROUND, playing, virtual, wild_logs


async def ended(game, kind, seconds=600, **spec):
    return await game.bot.jobs.wait((await game.bot.jobs.start(kind, spec)).id, seconds)


@pytest.mark.slow
async def test_a_pen_is_built_on_rough_ground_and_a_wild_pair_is_bred_in_it(
    autojump_clock, tmp_path
):
    who, food = "cow", "wheat"
    world = {"version": "26.3", "profile": "anticheat", "random_tick_speed": 0}
    async with open_table(tmp_path, world=world) as table:
        server = table.server
        for x, z in ((x, z) for x in range(-30, 31, 6) for z in range(-30, 31, 6)):
            server.fill((x + 1, FEET, z + 1), (x + 2, FEET, z + 2), "grass_block")
            server.set_block((x + 4, GROUND, z + 4), "air")
        pair = [server.summon(who, (x, FEET, 18.5)) for x in (12.5, 15.5)]
        await table.give(oak_fence=20, birch_fence=3, oak_fence_gate=1, dirt=4, **{food: 2})
        dry = await table.ok("mc_goal", action="breed", who=who, dryRun=True)
        assert dry["steps"] == [
            "build a pen of 7 by 7",
            f"lure 2 wild {who} into the pen",
            f"breed 1 more {who}",
        ]
        job = await achieve(table, "breed", who=who)
        assert (job["result"]["animals"], job["result"]["born"]) == (3, 1)
        *parents, young = penned(server)
        assert (parents, young.baby, table.player.count(food)) == (pair, True, 0)
        assert not young.routes.is_shut_in(table.player.position, 40)


@pytest.mark.slow
@virtual
async def test_our_flock_is_shorn_and_culled_down_to_a_pair_that_nothing_kills():
    async with playing(view_distance=2, random_tick_speed=0) as game:
        flock = pen(game.server, game.world.claims, "sheep", 4)
        await game.give("shears", "diamond_sword")
        job = await ended(game, "breed", who="sheep", mode="shear")
        assert job.status == "done", job
        assert game.server.census()["white_wool"] == game.player.count("white_wool") >= 4
        wild = game.server.summon("sheep", (-9.5, FEET, 0.5))
        await game.settle()
        assert (await ended(game, "hunt", who="sheep")).status == "done"
        assert (wild.alive, len(penned(game.server))) == (False, 4)
        assert (await ended(game, "hunt", who="sheep")).status == "done"
        assert (await ended(game, "breed", who="sheep", mode="cull")).status == "done"
        assert [mob.health for mob in penned(game.server)] == [8, 8]
        assert game.player.position.x < 3

        game.world.limits = attrs.evolve(game.world.limits, max_action_distance=12)
        for kind, spec in ("hunt", {"who": "sheep"}), ("obtain", {"item": "mutton", "count": 9}):
            job = await ended(game, kind, **spec)
            assert "in our pen, to breed from" in str(job), job
        with pytest.raises(BodyError, match="in our pen"):
            await game.bot.attack("sheep")
        assert sum(mob.alive for mob in flock) == 2


@pytest.mark.slow
@virtual
async def test_a_herd_rests_between_calves_and_is_milked(monkeypatch):
    monkeypatch.setattr(Livestock, "RESTS_TICKS", 400)
    monkeypatch.setattr("actors.jobs.kinds.breed._COOLDOWN_SECONDS", 5)
    monkeypatch.setattr("actors.jobs.kinds.breed._REST_SECONDS", 5)
    async with playing(view_distance=2, random_tick_speed=0) as game:
        pen(game.server, game.world.claims, "cow", 2)
        await game.give(wheat=5, bucket=2)
        job = await ended(game, "breed", who="cow", count=4, mode="milk")
        assert job.status == "done", job
        assert [mob.baby for mob in penned(game.server)] == [False, False, True, True]
        assert (game.player.count("wheat"), game.player.count("milk_bucket")) == (1, 2)


@virtual
async def test_somebodys_animals_are_not_lured_nor_the_wild_ones_beside_them():
    async with playing(view_distance=2, random_tick_speed=0) as game:
        pen(game.server, game.world.claims)
        dyed, wild = (game.server.summon("sheep", (x, FEET, 0.5)) for x in (-14.5, -12.5))
        dyed.ai.colour = "blue"
        dyed.wake()
        game.world.limits = attrs.evolve(game.world.limits, max_action_distance=8)
        await game.give("stick", wheat=2)
        job = await ended(game, "breed", who="sheep")
        assert "looks like somebody's" in str(job), job
        assert min(mob.position.distance(GATE.centre) for mob in (dyed, wild)) > 4


@virtual
async def test_a_gate_is_shut_by_the_trip_after_one_that_ended_in_it():
    async with playing(view_distance=2) as game:
        pen(game.server, game.world.claims)
        await game.settle()
        await game.bot.walk_to(Vec3(3.5, FEET, 0.5))
        assert game.server.world.properties(GATE)["open"] == "true"
        await game.bot.walk_to((7, FEET, 0))
        await trio.sleep(0.2)
        assert game.server.world.properties(GATE)["open"] == "false"


def test_a_cow_in_the_gateway_is_out_but_a_chick_that_leans_on_the_fence_is_in():
    paddock = Paddock(GATE, GATE.offset(-1, 0, 0), (GATE.offset(1, 0, 0),))
    assert not paddock.holds(Vec3(3.7, FEET, 0.5), 0.9)
    assert paddock.holds(Vec3(3.725, FEET, 0.5), 0.2)
    assert not paddock.holds(Vec3(3.275, FEET, 0.5), 0.2)


@virtual
async def test_what_cannot_be_bred_is_refused():
    async with playing(view_distance=2) as game:
        for spec, why in (
            ({"who": "zombie"}, "cannot breed a zombie"),
            ({"who": "pig", "mode": "milk"}, "cannot milk a pig"),
            ({"who": "pig", "mode": "ride"}, "one of shear, milk, cull"),
            ({"who": "pig", "count": 33}, "from 1 to 32"),
        ):
            with pytest.raises(BodyError, match=why):
                await game.bot.jobs.start("breed", spec)


@virtual
async def test_with_no_count_a_herd_of_any_size_gains_one():
    async with playing("1.20.1", view_distance=2, random_tick_speed=0) as game:
        pen(game.server, game.world.claims, "chicken", 3)
        await game.give(wheat_seeds=9)
        assert (await ended(game, "breed", who="chicken")).status == "done"
        assert (len(penned(game.server)), game.player.count("wheat_seeds")) == (4, 7)


@virtual
async def test_a_fence_may_stand_where_we_felled_a_tree_whose_leaves_have_gone():
    async with playing(view_distance=2) as game:
        wild_logs(game.server, (2, FEET, 0), (2, FEET, 0))
        await game.give("iron_axe")
        await game.bot.jobs.wait((await game.bot.jobs.start("dig", {"item": "oak_log"})).id, 10)
        await game.put((3, FEET, 0), "air")
        assert game.at(2, FEET, 0) == "air"
        assert whose_block(game.world, BlockPos(2, FEET, 0)).is_free
