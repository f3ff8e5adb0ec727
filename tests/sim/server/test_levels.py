"""A second level, 256 high from 0, whose plain is at the same height as the overworld's."""

from collections import Counter

import pytest
import trio
from pytest_trio import trio_fixture

from actors.game import VERSIONS, BlockPos, game_data
from actors.protocol import decode_sections
from actors.protocol import messages as m
from actors.sim.server.terrain import FlatTerrain
from tests.sim.server.handling import BLOCK, spelled, stack, use
from tests.sim.server.scripted import SPAWN, scene
from tests.support.playing import playing, virtual

LOCAL_NEWS = (
    *(m.ChunkData, m.BlockChanges, m.SpawnEntity, m.MoveEntity, m.PlaceEntity, m.EntityData),
    *(m.EntityVelocity, m.ItemCollected, m.Damage, m.Explosion, m.BorderSize, m.SetSlot),
)


def add_nether(server):
    return server.add_level("the_nether", FlatTerrain(server.game, min_y=0, height=256))


async def send_to(level, client, position=SPAWN):
    client.player.teleport(position, level=level)
    await client.ticks(10)
    await client.step()


@trio_fixture
async def apart():
    """Two players at the same coordinates: the first in the overworld, the second below."""
    async with scene(difficulty="normal", spawn_mobs=False, op=True) as stage:
        above, below = await stage.join("Above"), await stage.join("Below")
        await send_to(add_nether(stage.server), below)
        yield above, below
        assert stage.broken == []


@pytest.mark.parametrize("busy", ["overworld", "the_nether"])
async def test_nothing_leaks_into_the_other_level(autojump_clock, apart, busy):
    near, far = apart if busy == "overworld" else apart[::-1]
    level, other = near.player.level, far.player.level
    near.server.sky.set_time(14000)
    near.heard.clear()
    far.heard.clear()
    level.set_block((8, 64, 8), "water")
    level.set_block((-3, 68, 0), "sand")
    level.update((8, 64, 8))
    level.update((-3, 68, 0))
    level.drop(stack(near, "stick 3"), SPAWN)
    level.border.set_size(500)
    await near.ticks(40)
    assert [level.block_name(at) for at in ((10, 64, 8), (-3, 64, 0))] == ["water", "sand"]
    assert near.player.count("stick") == 3
    level.summon("creeper", (2.5, 64, 0.5))
    await near.ticks(60)
    assert near.got(m.Explosion)
    assert near.injuries
    assert far.got(LOCAL_NEWS) == []
    assert (far.injuries, far.player.count("stick"), other.items, other.mobs) == ([], 0, [], [])
    assert {other.block_name(at) for at in ((8, 64, 8), (10, 64, 8), (-3, 64, 0))} == {"air"}
    assert other.block_name((2, 63, 0)) == "grass_block" != level.block_name((2, 63, 0))


async def test_each_level_has_its_own_containers(autojump_clock, apart):
    above, below = apart
    overworld, nether = above.player.level, below.player.level
    for client, item in zip(apart, ("raw_iron", "raw_gold"), strict=True):
        client.player.level.set_block(BLOCK, "furnace")
        client.player.level.set_contents(BLOCK, [stack(client, item), stack(client, "coal 2")])
        await client.use_on(BLOCK)
    await above.ticks(205)
    assert spelled(nether.contents(BLOCK)) == [None, "coal", "gold_ingot"]
    overworld.set_block(BLOCK, "air")
    await above.ticks()
    assert [len(client.got(m.CloseWindow)) for client in apart] == [1, 0]
    assert nether.items == []
    assert above.server.census() == Counter(coal=2, iron_ingot=1, gold_ingot=1)


async def test_its_height_is_its_own(autojump_clock, apart):
    above, below = apart
    nether, game = below.player.level, below.server.game
    assert [(each.min_y, each.max_y) for each in above.server.levels.values()] == [
        (-64, 319),
        (0, 255),
    ]
    sections = decode_sections(below.got(m.ChunkData)[-1].sections, 16, game)
    assert sections[0].blocks[0, 0, 0] == game.blocks.state("bedrock")
    assert nether.world.column(0, 0).shape == (256, 16, 16)
    for y in (-1, 256):
        assert (await below.command(f"setblock 0 {y} 0 stone")) == [
            "That position is out of this world!"
        ]
    assert (await above.command("setblock 0 256 0 stone")) == ["Changed the block at 0, 256, 0"]
    nether.fill((0, 255, 0), (2, 255, 0), "stone")
    await below.put_at((0.5, 256, 0.5))
    await below.use_on((2, 255, 0))
    assert below.texts[-1] == "Height limit for building is 255"
    for client in apart:
        client.player.teleport((0.5, -100, 0.5))
    await above.ticks(2)
    assert {hurt.victim for hurt in above.server.damage_log if hurt.type == "out_of_world"} == {
        "Below"
    }


async def test_only_the_overworld_has_sun_rain_and_sleep(autojump_clock, apart):
    above = apart[0]
    zombies = [client.player.level.summon("zombie", (60.5, 64, 0.5)) for client in apart]
    above.server.sky.set_time(6000)
    await above.ticks(200)
    assert [zombie.burning for zombie in zombies] == [True, False]
    above.server.sky.set_weather("rain")
    above.server.sky.set_time(14000)
    for client in apart:
        client.heard.clear()
    above.server.set_block(BLOCK, "red_bed", part="head", facing="east")
    above.server.set_block((1, 64, 0), "red_bed", part="foot", facing="east")
    await above.use_on(BLOCK)
    await above.ticks(30)
    assert [client.player.bed for client in apart] == [BLOCK, None]
    assert [bool(client.got(m.GameEvent)) for client in apart] == [True, False]
    await above.ticks(80)
    assert above.server.sky.is_day


async def test_spawn_protection_and_its_monsters_are_the_overworlds(autojump_clock):
    async with scene(difficulty="normal", spawn_protection=16) as stage:
        client, nether = await stage.join(), add_nether(stage.server)
        await send_to(nether, client)
        stage.server.sky.set_time(14000)
        await client.dig((1, 63, 0), 20)
        await client.ticks(40)
        assert nether.block_name((1, 63, 0)) == "air"
        assert not {mob.name for mob in nether.mobs} & {"zombie", "creeper", "spider"}


async def test_a_move_is_a_respawn_that_keeps_everything(autojump_clock, stage, client, server):
    watcher, nether, player = await stage.join("Watcher"), add_nether(server), client.player
    player.give("bread", 5)
    player.give_levels(7)
    player.effects.add("speed")
    await client.do(m.SelectHotbar(4))
    await use(client, "chest")
    client.heard.clear()
    await send_to(nether, client, (100.5, 64, 0.5))
    (respawn,) = client.got(m.Respawn)
    assert respawn.dimension == respawn.dimension_type == "the_nether"
    assert respawn.keep_attributes
    client.heard = client.heard[client.heard.index(respawn) :]
    assert (client.position, client.got(m.Health)[0].food) == ((100.5, 64, 0.5), 20)
    assert client.got(m.Experience)[0].level == 7
    assert [each.effect for each in client.got(m.EffectAdded)] == ["speed"]
    assert client.got(m.SelectHotbar) == [m.SelectHotbar(4)]
    assert [(each.window, spelled(each.slots)[36]) for each in client.got(m.WindowItems)] == [
        (0, "bread 5")
    ]
    assert {(each.x, each.z) for each in client.got(m.ChunkData)} == player.loaded_chunks
    assert watcher.got(m.RemoveEntities) == [m.RemoveEntities((player.id,))]
    assert (nether.players, server.overworld.players) == ([player], [watcher.player])
    assert stage.broken == []


async def test_a_monster_gives_up_on_whoever_left(autojump_clock, apart):
    above, below = apart
    above.server.sky.set_time(14000)
    zombie = above.server.summon("zombie", (6.5, 64, 0.5))
    await above.ticks(15)
    assert zombie.target is above.player
    await send_to(below.player.level, above)
    await above.ticks(60)
    assert (zombie.target, above.injuries) == (None, [])


async def test_rejoining_keeps_the_level_and_dying_does_not(autojump_clock, stage, client, server):
    nether = add_nether(server)
    await send_to(nether, client)
    client.player.give("stick")
    client.player.cut()
    client = await stage.join()
    (join,) = client.got(m.JoinGame)
    assert join.place.dimension == "the_nether"
    assert join.dimensions == ("overworld", "the_nether", "the_end")
    client.player.kill()
    await client.do(m.RequestRespawn())
    assert [each.dimension for each in client.got(m.Respawn)] == ["overworld"]
    assert ([item.stack.name for item in nether.items], server.items) == (["stick"], [])


async def test_commands_cross_levels(autojump_clock, apart):
    above, below = apart
    nether = below.player.level
    await above.command("execute in the_nether run setblock 3 64 3 gold_block")
    assert (nether.block_name((3, 64, 3)), above.server.block_name((3, 64, 3))) == (
        "gold_block",
        "air",
    )
    assert (await above.command("execute if entity @e[x=0,y=64,z=0,dx=1]"))[0].endswith("1")
    assert (await above.command("execute if entity @e"))[0].endswith("2")
    assert "the_nether" in (await above.command("data get entity Below Dimension"))[0]
    assert "Unknown dimension" in (await above.command("execute in moon run tp 0 64 0"))[0]
    await above.command("tp Below")
    assert above.player.level is nether
    await below.command("execute in minecraft:overworld run tp 0 64 0")
    assert below.player.level is below.server.overworld


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("overworld", "already a level"),
        ("moon", "no dimension type 'moon'"),
        ("the_end", "384 blocks high, and the level 256"),
    ],
)
async def test_a_level_that_cannot_be_is_refused(autojump_clock, server, name, why):
    with pytest.raises(ValueError, match=why):
        server.add_level(name, FlatTerrain(game_data(server.config.version)))
    assert list(server.levels) == ["overworld"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "profile"),
    [(VERSIONS[0].name, "vanilla"), ("1.21.11", "anticheat"), (VERSIONS[-1].name, "paper")],
)
@virtual
async def test_our_bot_goes_there_and_back(version, profile):
    async with playing(version=version, profile=profile, view_distance=2) as game:
        server, bot, cell = game.server, game.bot, BlockPos(3, 64, 0)
        nether = add_nether(server)
        nether.set_block(cell, "netherrack")
        server.set_block(cell, "dirt")
        await game.give("iron_pickaxe")
        for level, block in ((nether, "netherrack"), (server.overworld, "dirt")):
            game.player.teleport(SPAWN, level=level)
            await trio.sleep(2)
            assert (bot.status().dimension, bot.block_at(cell)) == (level.name, block)
            await bot.mine(cell)
            await bot.walk_to((9, 64, 2))
            assert (level.block_name(cell), game.player.count(block)) == ("air", 1)
        assert server.violations == []
