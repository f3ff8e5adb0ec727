import json

import pytest
import trio

from actors.game import NEWEST, VERSIONS, Feature, Vec3
from actors.protocol import decode_sections
from actors.protocol import messages as m
from tests.sim.server.scripted import scene


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
async def test_every_version_joins_walks_digs_picks_up_and_places(autojump_clock, version):
    async with scene(version=version.name, op=True) as stage:
        server, client, other = stage.server, await stage.join(), await stage.join("Sam")
        await other.put_at((0.5, 64, 8.5))
        client.player.give("iron_shovel", enchantments={"efficiency": 1})
        await client.do(m.Sprint(client.player.id, True))
        await client.step(0.2)
        await client.dig((1, 63, 0), 2)
        await client.move_to((1.0, 64, 0.5))
        await client.step(0.31)
        await client.step(y=-1)
        await client.ticks(20)
        await client.do(m.SelectHotbar(1))
        await client.use_on((2, 63, 0))
        await client.do(m.ChatMessage("done"))
        assert await client.command("effect give @s haste 9 255") == [
            "Applied effect Haste to Alex"
        ]
        client.player.kill()
        await client.do(m.RequestRespawn())

        assert [server.block_name(cell) for cell in ((1, 63, 0), (2, 64, 0))] == ["air", "dirt"]
        assert other.got(m.PlayerChat)[-1].text == "done"
        assert client.player.alive
        assert client.got(m.Undecoded) == other.got(m.Undecoded) == server.violations == []
        sections = decode_sections(client.got(m.ChunkData)[0].sections, 24, server.game)
        assert sections[7].blocks[15, 0, 0] == server.game.blocks.state("grass_block")


async def test_status_lists_players_and_echoes_the_ping(autojump_clock, stage, client):
    asker = await stage.connect()
    await asker.do(m.Handshake(1, "localhost", 25565, m.Intent.STATUS), m.StatusRequest())
    await asker.do(m.StatusPing(7))
    status = json.loads(asker.heard[0].json)
    assert status["version"] == {"name": "1.21.11", "protocol": 774}
    assert [entry["name"] for entry in status["players"]["sample"]] == ["Alex"]
    assert asker.heard[1:] == [m.StatusPing(7)]
    assert asker.closed


@pytest.mark.parametrize(("protocol", "key"), [(47, "outdated_client"), (769, "incompatible")])
async def test_another_protocol_is_told_ours(autojump_clock, stage, protocol, key):
    client = await stage.connect()
    client.log_in(protocol)
    await client.ticks()
    reason = "Incompatible client! Please use 1.21.11"
    assert client.heard == [m.Kick(reason, f"multiplayer.disconnect.{key}")]


@pytest.mark.parametrize("name", ["", "two words", "x" * 17, "naïve"])
async def test_a_bad_name_is_refused(autojump_clock, stage, name):
    client = await stage.connect(name)
    client.log_in()
    await client.ticks()
    assert client.closed
    assert stage.server.players == {}
    assert stage.broken == ["protocol"]


async def test_the_offline_uuid_is_the_games(autojump_clock, stage):
    client = await stage.join("Notch")
    assert str(client.got(m.LoginSuccess)[0].uuid) == "b50ad385-829d-3141-a216-7e7d7539ba7f"


async def test_a_second_login_displaces_the_first_and_keeps_its_things(
    autojump_clock, stage, client
):
    client.player.give("stone", 5)
    await client.put_at((10.5, 64, 3.5))
    second = await stage.join()
    assert client.kick == "multiplayer.disconnect.duplicate_login"
    assert second.position == Vec3(10.5, 64, 3.5)
    assert second.got(m.WindowItems)[0].slots[36].count == 5


async def test_the_join_follows_vanillas_order(autojump_clock, client):
    kinds = [type(message) for message in client.heard]
    order = [
        *(m.SetCompression, m.LoginSuccess, m.KnownPacks, m.Registries, m.Tags),
        *(m.FinishConfiguration, m.JoinGame, m.Abilities, m.SelectHotbar, m.Commands, m.Teleport),
        *(m.PlayerInfo, m.Time, m.SpawnPosition, m.GameEvent, m.ViewCentre, m.WindowItems),
        *(m.EntityData, m.Attributes, m.Health, m.Experience, m.ChunkBatchStart, m.ChunkData),
    ]
    assert sorted(order, key=kinds.index) == order


@pytest.mark.parametrize(
    ("packs", "has_values"), [((), True), ((("minecraft", "core", "1.21.11"),), False)]
)
async def test_registry_values_are_left_to_a_known_pack(autojump_clock, stage, packs, has_values):
    client = await stage.join(packs=packs)
    sent = {
        name: entries
        for each in client.got(m.Registries)
        for name, entries in each.registries.items()
    }
    assert (sent["dimension_type"]["overworld"] is not None) == has_values


async def test_finishing_configuration_early_is_refused(autojump_clock, stage):
    client = await stage.connect(ignores=[m.KnownPacks])
    client.log_in()
    await client.ticks()
    await client.do(m.FinishConfiguration())
    assert client.closed
    assert stage.broken == ["protocol"]


@pytest.mark.parametrize(("ignores", "kick"), [([m.KeepAlive], "disconnect.timeout"), ([], None)])
async def test_an_unanswered_keep_alive_times_out(autojump_clock, stage, ignores, kick):
    client = await stage.join(ignores=ignores)
    await trio.sleep(28)
    assert not client.closed
    await trio.sleep(3)
    assert client.kick == kick


async def test_a_silent_connection_is_closed(autojump_clock, stage):
    client = await stage.connect()
    await trio.sleep(31)
    assert client.closed


@pytest.mark.parametrize("data", [b"\x02\x00\x7f", b"\xff\xff\xff\xff", b"\x00"])
async def test_garbage_ends_only_its_own_connection(autojump_clock, stage, client, data):
    other = await stage.join("Sam")
    other.send_bytes(data)
    await client.ticks(2)
    assert other.closed
    assert list(stage.server.players) == ["Alex"]
    assert stage.broken == ["protocol"]


async def test_reconfiguring_joins_again_on_the_same_connection(autojump_clock, stage, client):
    client.player.reconfigure()
    await client.ticks(5)
    assert len(client.got(m.JoinGame)) == 2
    assert client.player.loaded_chunks
    assert stage.broken == []


async def test_death_drops_everything_and_waits_for_the_request(autojump_clock, stage, client):
    client.player.give("stone", 70)
    await client.put_at((20.5, 64, 0.5))
    client.player.kill()
    await client.ticks(60)
    assert client.got(m.Death)[0].message == "Alex was killed"
    assert client.got(m.Health)[-1].health == 0
    assert sum(item.stack.count for item in stage.server.items) == 70
    assert client.got(m.Respawn) == []
    await client.do(m.RequestRespawn())
    assert client.got(m.Health)[-1].health == 20
    assert client.position == client.player.position == Vec3(0.5, 64, 0.5)
    assert client.player.count("stone") == 0


async def test_the_newest_version_kicks_for_a_second_move_in_a_tick(autojump_clock):
    assert NEWEST.has(Feature.CONFIRM_POSITION)
    async with scene(version=NEWEST.name) as stage:
        client = await stage.join()
        await client.do(*(m.Move(Vec3(x, 64, 0.5), None, True) for x in (0.6, 0.7)))
        assert client.kick == "multiplayer.disconnect.invalid_player_movement"
