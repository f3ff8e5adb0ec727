from collections import Counter

import pytest

from actors.game import ZERO, BlockPos, Vec3, game_data
from actors.protocol import messages as m
from actors.sim.server import Server, ServerConfig
from actors.sim.server.entities.mobs import drops
from actors.sim.server.entities.mobs.packs import summon
from actors.sim.server.terrain import FlatTerrain, SeededTerrain
from tests.sim.server.scripted import scene

ENDS = pytest.mark.parametrize("version", ["1.20.1", "26.3"])
NEAR = (1.5, 64, 0.5)


def hold(client, item, count=1):
    client.player.inventory.take_all()
    if item:
        client.player.give(item, count)


async def click(client, entity):
    await client.do(m.Interact(entity.id, ZERO, False))


def lying(server):
    return sum((Counter({i.stack.name: i.stack.count}) for i in server.items), Counter())


def fence_in(server, low, high):
    server.fill(low, high, "oak_fence")
    server.fill((low[0] + 1, 64, low[2] + 1), (high[0] - 1, 64, high[2] - 1), "air")
    server.update(low, high)


async def test_food_draws_an_animal_from_ten_blocks_but_not_through_a_shut_gate(
    autojump_clock, server, client
):
    fence_in(server, (4, 64, -2), (8, 64, 2))
    server.set_block((4, 64, 0), "oak_fence_gate", facing="east")
    cow, pig = server.summon("cow", (7.5, 64, 1.5)), server.summon("pig", (-8.5, 64, 0.5))
    hold(client, "wheat")
    await client.ticks(60)
    assert 4.9 < cow.position.x < 6
    assert pig.position.distance(client.position) > 3
    server.set_block((4, 64, 0), "oak_fence_gate", facing="east", open=True)
    await client.ticks(60)
    assert 2 < cow.position.distance(client.position) < 2.5


@pytest.mark.parametrize(
    ("x", "z", "is_inside"),
    [(4.9, 0.5, True), (4.1, 0.5, False), (6.5, 2.1, True), (6.5, 2.9, False), (8.1, 2.1, True)],
)
async def test_a_calf_that_leans_on_a_fence_is_on_its_own_side(
    autojump_clock, server, client, x, z, is_inside
):
    fence_in(server, (4, 64, -2), (8, 64, 2))
    server.set_block((4, 64, 0), "oak_fence_gate", facing="east")
    calf = server.summon("cow", (x, 64, z))
    calf.baby = True
    assert calf.routes.is_shut_in(calf.position, 40) is is_inside


@ENDS
async def test_a_fed_pair_has_a_calf_that_grows_up_and_then_they_rest(autojump_clock, version):
    async with scene(version=version) as stage:
        client, server = await stage.join(), stage.server
        pair = [server.summon("cow", NEAR) for _ in "ab"]
        hold(client, "wheat", 9)
        for cow in (*pair, pair[0]):
            await click(client, cow)
        await client.ticks(45)
        assert (len(server.mobs), client.player.count("wheat")) == (2, 7)
        await client.ticks(30)
        calf = server.mobs[2]
        assert (client.told(calf, "baby"), calf.box.y1 - 64) == ([True], pytest.approx(0.7))
        assert drops.drops(calf, None) == []
        await click(client, pair[0])
        assert client.player.count("wheat") == 7
        assert 5950 < pair[0].ai.age <= 6000
        await click(client, calf)
        assert -21640 < calf.ai.age < -21550

        hold(client, "bucket")
        await click(client, calf)
        assert client.player.count("milk_bucket") == 0
        calf.ai.age = -5
        await client.ticks(12)
        await click(client, calf)
        assert (client.told(calf, "baby"), client.player.count("milk_bucket")) == ([True, False], 1)
        assert client.got(m.Undecoded) == stage.broken == []


@ENDS
async def test_a_sheep_is_dyed_and_shorn_and_grazes_its_wool_back(autojump_clock, version):
    async with scene(version=version) as stage:
        client, server = await stage.join(), stage.server
        sheep = server.summon("sheep", NEAR)
        hold(client, "red_dye")
        await click(client, sheep)
        assert {stack.name for stack in drops.drops(sheep, None)} == {"mutton", "red_wool"}
        hold(client, "shears")
        await click(client, sheep)
        await click(client, sheep)
        assert (client.player.held.damage, set(lying(server))) == (1, {"red_wool"})
        assert {stack.name for stack in drops.drops(sheep, None)} == {"mutton"}
        sheep.ai.live(1000)
        assert server.block_name(sheep.position.cell.offset(0, -1, 0)) == "dirt"
        await client.ticks(2)
        assert client.told(sheep, "wool") == [0, 14, 30, 14]


def test_wild_sheep_are_mostly_white_and_a_hen_lays_every_five_to_ten_minutes():
    server = Server(ServerConfig(), FlatTerrain(game_data("1.21.11")))
    flock = [summon(server.overworld, "sheep", Vec3(*NEAR), natural=True) for _ in range(500)]
    colours = Counter(sheep.ai.colour for sheep in flock)
    assert 380 < colours["white"] < 435
    assert set(colours) - {"pink"} == {"white", "black", "gray", "light_gray", "brown"}
    hen = server.summon("chicken", NEAR)
    hen.ai.live(5999)
    assert not lying(server)
    hen.ai.live(6001)
    assert lying(server) == {"egg": 1}


async def test_a_lead_draws_ties_and_snaps(autojump_clock, stage, server, client):
    pig = server.summon("pig", NEAR)
    hold(client, "lead")
    await click(client, pig)
    await client.put_at((-8.5, 64, 0.5))
    await client.ticks(60)
    assert pig.position.distance(client.position) < 4
    server.set_block((-9, 64, 2), "oak_fence")
    await client.use_on((-9, 64, 2))
    knot = pig.holder
    assert [each.holder_id for each in client.got(m.Leash)] == [client.player.id, knot.id]
    assert (await stage.join("Sam")).got(m.Leash) == [m.Leash(pig.id, knot.id)]
    pig.position = Vec3(4.5, 64, 2.5)
    await client.ticks(3)
    assert (client.got(m.Leash)[-1].holder_id, lying(server)) == (0, {"lead": 1})
    assert knot.id not in server.overworld.entities.by_id


async def test_penned_and_fed_animals_outlast_their_chunk(autojump_clock, server, client):
    fence_in(server, (4, 64, 4), (8, 64, 8))
    places = (6.5, 64, 6.5), NEAR, NEAR
    penned, fed, _ = (summon(server.overworld, "cow", Vec3(*at), natural=True) for at in places)
    hold(client, "wheat")
    await click(client, fed)
    await client.put_at((200.5, 64, 0.5))
    await client.ticks(60)
    assert server.mobs == [penned, fed]


@ENDS
async def test_bees_make_honey_and_sting_unless_they_are_smoked(autojump_clock, version):
    async with scene(version=version, difficulty="normal", spawn_mobs=False) as stage:
        client, server, nest = await stage.join(), stage.server, BlockPos(2, 66, 0)
        hives, world = server.overworld.hives, server.world
        server.set_block(nest, "bee_nest", honey_level=5, facing="west")
        server.set_block((2, 64, 0), "campfire")
        server.summon("bee", (2.5, 66, 3.5))
        await client.ticks(40)
        assert (hives.bees[nest], server.mobs) == (1, [])
        hold(client, "glass_bottle", 2)
        await client.use_on(nest)
        await client.use_on(nest)
        assert (client.player.count("honey_bottle"), server.mobs) == (1, [])

        hives.bees[nest] = 3
        for _ in range(6):
            hives._work(nest)
        assert world.properties(nest)["honey_level"] == "5"
        server.set_block((2, 64, 0), "campfire", lit=False)
        hold(client, "shears")
        await client.use_on(nest)
        await client.ticks(45)
        assert server.census()["honeycomb"] == 3
        assert [hurt.amount for hurt in client.injuries if hurt.amount > 1] == [2, 2, 2]
        assert client.player.effect_level("poison") == 1
        assert client.got(m.Undecoded) == stage.broken == []


async def test_squid_stay_under_water_and_rabbits_and_nests_come_with_the_land(autojump_clock):
    async with scene(spawn_mobs=True) as stage:
        server = stage.server
        server.fill((-48, 63, -48), (63, 63, 63), "sand")
        server.fill((24, 56, -32), (47, 63, 40), "water")
        server.set_block((3, 70, -5), "bee_nest")
        server.overworld.hives.bees.clear()
        client = await stage.join()
        await client.ticks(400)
        assert {mob.name for mob in server.mobs} == {"squid", "rabbit"}
        assert server.overworld.hives.bees == {(3, 70, -5): 3}
        squid = server.summon("squid", (24.5, 58, 0.5))
        await client.ticks(340)
        assert (squid.health, squid.position.y < 62, squid.position.x != 24.5) == (10, True, True)
        assert {stack.name for stack in drops.drops(squid, None)} == {"ink_sac"}


@pytest.mark.slow
async def test_new_land_has_herds_that_are_still_there_after_a_trip(autojump_clock):
    terrain = SeededTerrain(game_data(ServerConfig().version), 11)
    async with scene(terrain, spawn_mobs=True, view_distance=3, seed=11) as stage:
        client, server = await stage.join(), stage.server
        client.player.set_mode(m.GameMode.CREATIVE)
        await client.ticks(60)
        home, herds = client.player.position, Counter(mob.name for mob in server.mobs)
        assert herds.total() >= 4  # No others come for 20 seconds.
        first = server.mobs
        client.player.teleport(home.offset(200, 40, 0))
        await client.ticks(60)
        assert not any(mob.alive for mob in first)
        client.player.teleport(home)
        await client.ticks(100)
        assert Counter(mob.name for mob in server.mobs) == herds
