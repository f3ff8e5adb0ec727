"""Boats, horses and minecarts on the way, as a model would meet them."""

import pytest
import trio

from actors import BodyError, Vec3
from actors.gate import UNASKED, check_blow, check_touch
from actors.sim.server import Profile
from actors.sim.server.entities.vehicles.boats import Boat
from actors.sim.server.entities.vehicles.minecarts import Minecart
from tests.gateway.table import FEET, GROUND, HOST, settle, write_config
from tests.jobs.working import achieve, follow, joined, long_call
from tests.support.playing import playing, virtual


def strict(version="1.21.11"):
    return {"version": version, "profile": Profile.ANTICHEAT}


async def lake(table, east=60):
    """Too broad to walk round, with an island in the way."""
    table.server.fill((4, GROUND, -40), (east, GROUND, 40), "water")
    await table.fill((24, GROUND - 1, -4), (28, FEET + 1, 4), "stone")


def vehicles(table):
    entities = table.server.overworld.entities.by_id.values()
    return [each for each in entities if isinstance(each, Boat | Minecart)]


async def set_out(table, x):
    """Until it is well under way."""
    job = await long_call(table, "mc_goal", action="goto", x=x, z=0, waitSec=0)
    assert await table.server.ticked.until(lambda: table.player.position.x > 16, 20)
    assert table.player.vehicle
    return job


def told(job):
    return " ".join(job.get("notes", ()))


async def test_a_lake_is_crossed_by_boat(opened, autojump_clock):
    async with opened(world=strict("26.3")) as table:
        await lake(table)
        await table.give(birch_boat=1)
        began = trio.current_time()
        job = await achieve(table, "goto", x=66, z=0)
        assert trio.current_time() - began < 20  # Swimming takes 28 s.
        assert "took it along" in told(job)
        assert table.player.count("birch_boat") == 1 and not vehicles(table)


@pytest.mark.slow
async def test_a_boat_is_made_for_a_long_crossing_only(opened, autojump_clock):
    async with opened(world={"view_distance": 3}) as table:
        await table.give(spruce_planks=5, crafting_table=1)
        await lake(table, 30)
        await achieve(table, "goto", x=34, z=20)
        assert table.player.count("spruce_planks") == 5
        table.player.teleport((0.5, FEET, 0.5))
        await lake(table, 80)
        await achieve(table, "goto", x=84, z=0)
        assert table.player.count("spruce_boat") == table.player.count("crafting_table") == 1


@pytest.mark.slow
@pytest.mark.parametrize("why_not", ["somebody's", "turned off"])
async def test_when_it_swims(opened, autojump_clock, tmp_path, why_not):
    write_config(tmp_path, walkCanRide=why_not != "turned off")
    async with opened() as table:
        await lake(table, 40)
        level = table.server.overworld
        level.entities.add(theirs := Boat(level, "oak_boat", Vec3(6.5, GROUND + 0.6, 3.5)))
        await table.give(oak_boat=int(why_not == "turned off"))
        job = await achieve(table, "goto", x=44, z=0)
        assert "rode" not in told(job) and theirs.position[::2] == (6.5, 3.5)


@pytest.mark.parametrize(
    "mishap", ["cancel", *(pytest.param(x, marks=pytest.mark.slow) for x in ("drop", "death"))]
)
async def test_a_crossing_that_is_cut_short_loses_no_boat(opened, autojump_clock, mishap):
    async with opened(world=strict("1.20.1")) as table:
        await lake(table)
        await table.give(oak_boat=1)
        if mishap == "cancel":  # One that the model has put down, on dry land.
            await table.ok("mc_act", mode="look", x=-2, y=GROUND, z=0)
            await table.ok("mc_act", mode="useitem", name="oak_boat")
        job = await set_out(table, 66)
        if mishap == "cancel":
            ended = await table.call("mc_task", action="cancel", taskId=job["taskId"])
            assert "still on it at" in told(ended)
            await achieve(table, "goto", x=66, z=0)
        else:
            table.player.cut() if mishap == "drop" else table.player.kill()
            assert (await follow(table, job))["status"] == "done"
        assert table.player.count("oak_boat") == 1 and not vehicles(table)


@pytest.mark.slow
async def test_a_boat_that_the_server_holds_back_is_picked_up(opened, autojump_clock):
    async with opened() as table:
        await lake(table, 40)
        await table.give(oak_boat=1)
        table.server.faults.lag = 0.1
        table.server.faults.set_back = lambda to: to.x > 14 and table.player.vehicle
        job = await achieve(table, "goto", x=44, z=0)
        assert "no headway" in told(job) and table.player.count("oak_boat") == 1


@pytest.mark.slow
async def test_a_leader_is_followed_over_water(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (2.5, FEET, 2.5)):
        await lake(table)
        await table.give(oak_boat=1)
        await long_call(table, "mc_goal", action="follow", who="Alex", waitSec=1)
        alex = table.server.players["Alex"]
        for x in (28, 50):
            alex.teleport((x, GROUND, 12))
            await trio.sleep(9)
            assert table.player.vehicle and table.player.position.distance(alex.position) < 6
        alex.teleport((70, FEET, 12))
        await trio.sleep(14)
        assert table.player.position.x > 64 and table.player.count("oak_boat") == 1


async def test_a_horse_is_tamed_saddled_and_ridden(opened, autojump_clock):
    async with opened(world=strict("26.3")) as table:
        table.server.fill((20, FEET, -40), (30, FEET, 40), "dirt")
        table.server.fill((40, FEET, -6), (40, FEET + 2, 6), "stone")
        horse = table.server.summon("horse", (2.5, FEET, 0.5))
        horse.ai.temper = 60
        await table.give(saddle=1)
        while not horse.ai.tame:
            used = await table.ok("mc_act", mode="use", who="horse")
        assert "tamed" in used["effects"][0]
        await table.ok("mc_act", mode="use", who="horse", name="saddle")
        assert horse.ai.saddled and not table.player.vehicle
        await trio.sleep(3)  # Jobs wait so long after a call.
        began = trio.current_time()
        job = await achieve(table, "goto", x=90, z=0)
        assert trio.current_time() - began < 14  # A sprint takes 16 s.
        assert "left it at" in told(job) and horse.position.x > 85 and not horse.riders


@pytest.mark.slow
async def test_a_horse_is_ridden_only_once_shared_and_is_found_again(opened, autojump_clock):
    async with opened(world=strict("1.20.1")) as table:
        horse = table.server.summon("horse", (2.5, FEET, 2.5))
        horse.ai.tame = horse.ai.saddled = True
        horse.ai.STROLLS_ONE_IN = float("inf")
        horse.ai.shown_to(table.player)
        await achieve(table, "goto", x=60, z=0)
        assert horse.position.x == 2.5
        table.player.teleport((0.5, FEET, 0.5))
        await settle()
        await table.ok("mc_kit_memory", action="share", x=2, y=FEET, z=2)
        await achieve(table, "goto", x=60, z=0)
        assert horse.position.x > 55
        await table.ok("mc_disconnect")
        await table.ok("mc_connect", host=HOST)
        table.player.teleport((0.5, FEET, 0.5))
        await settle()
        await achieve(table, "goto", place="horse")
        await achieve(table, "goto", x=0, z=0)
        assert horse.position.x < 5
        await table.ok("mc_kit_memory", action="share", x=2, y=FEET, z=2, ok=False)
        assert "rode" not in told(await achieve(table, "goto", x=60, z=0))


def railway(server):
    """East over a hump, then south to a buffer."""
    server.fill((2, FEET, 0), (170, FEET, 0), "rail", shape="east_west")
    server.fill((21, FEET, 0), (24, FEET, 0), "stone")
    server.fill((21, FEET + 1, 0), (24, FEET + 1, 0), "rail", shape="east_west")
    server.set_block((20, FEET, 0), "rail", shape="ascending_east")
    server.set_block((25, FEET, 0), "rail", shape="ascending_west")
    for x in (3, 4, 5, 12, 18, 40, 70, 100, 130, 160):
        server.set_block((x, FEET, 0), "powered_rail", shape="east_west", powered=True)
    server.set_block((170, FEET, 0), "rail", shape="south_west")
    server.fill((170, FEET, 1), (170, FEET, 8), "rail", shape="north_south")
    server.set_block((170, FEET, 9), "stone")


@pytest.mark.slow
async def test_a_railway_is_ridden_if_it_goes_the_right_way(opened, autojump_clock):
    async with opened(world=strict("1.21.1") | {"view_distance": 3}) as table:
        railway(table.server)
        table.player.food = 6  # Too hungry to sprint.
        await table.give(minecart=1)
        job = await achieve(table, "goto", x=173, z=10)
        assert "rode the minecart" in told(job) and "took it along" in told(job)
        assert table.player.count("minecart") == 1 and not vehicles(table)
        table.player.teleport((0.5, FEET, 0.5))
        await settle()
        assert "rode" not in told(await achieve(table, "goto", x=24, z=-8))


async def test_a_boat_that_drops_nothing_is_not_said_to_be_taken_along(opened, autojump_clock):
    async with opened() as table:
        await lake(table)
        await table.give(oak_boat=1)
        job = await set_out(table, 66)
        entities = table.server.overworld.entities
        entities.add = lambda entity: entity
        notes = told(await follow(table, job))
        assert not table.player.count("oak_boat")
        assert "may have lost it" in notes and "took it along" not in notes


@pytest.mark.slow
async def test_a_lent_cart_is_not_sent_down_a_line_that_runs_out_of_sight(opened, autojump_clock):
    async with opened(world={"view_distance": 3}) as table:
        railway(table.server)
        table.player.food = 6
        level = table.server.overworld
        level.entities.add(cart := Minecart(level, "minecart", Vec3(2.5, FEET + 0.0625, 0.5)))
        await settle()
        await table.ok("mc_kit_memory", action="share", x=2, y=FEET, z=0)
        await long_call(table, "mc_goal", action="goto", x=173, z=10, waitSec=0)
        assert not await table.server.ticked.until(lambda: cart.riders, 8)


@pytest.mark.slow
async def test_our_cart_is_ridden_to_its_stop_on_a_line_that_turns_back(opened, autojump_clock):
    async with opened(world={"view_distance": 3}) as table:
        railway(server := table.server)
        server.set_block((110, FEET, 0), "rail", shape="south_west")
        server.fill((110, FEET, 1), (110, FEET, 3), "rail", shape="north_south")
        server.set_block((110, FEET, 4), "rail", shape="north_west")
        server.fill((40, FEET, 4), (109, FEET, 4), "rail", shape="east_west")
        for x in (100, 75, 60):
            server.set_block((x, FEET, 4), "powered_rail", shape="east_west", powered=True)
        server.set_block((39, FEET, 4), "stone")
        table.player.food = 6
        await table.give(minecart=1)
        await long_call(table, "mc_goal", action="goto", x=200, z=0, waitSec=0)
        assert await server.ticked.until(lambda: table.player.vehicle, 10)
        assert await server.ticked.until(lambda: table.player.count("minecart"), 45)
        assert table.player.position.x < 45


@virtual
async def test_a_lent_boat_is_ours_to_ride_but_not_to_break():
    async with playing() as game:
        level = game.server.overworld
        level.entities.add(boat := Boat(level, "oak_boat", Vec3(2.5, FEET, 0.5)))
        await game.settle()
        await game.bot.recall.share((2, FEET, 0))
        seen = game.world.entities.get(boat.id)
        check_touch(game.world, seen, UNASKED)
        with pytest.raises(BodyError, match="only lent"):
            check_blow(game.world, seen, UNASKED)
