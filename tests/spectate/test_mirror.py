"""The mirror, in virtual time. Its spectators are connected in memory."""

from contextlib import asynccontextmanager
from uuid import UUID

import pytest
import trio
import trio.testing

from actors import BodyError, NoSpectator, Vec3
from actors.game import VERSIONS, Feature, game_data
from actors.protocol import State
from actors.protocol import messages as m
from actors.protocol.replay import recording
from actors.protocol.replay.kept import Kept
from actors.protocol.replay.packets import Packets
from actors.spectate import channel
from actors.spectate import mirror as mirror_module
from tests.support.playing import FEET, GROUND, virtual
from tests.support.watching import Watcher, mirrored, watching

ENDS = ("1.20.1", "1.21.11")


@pytest.fixture(autouse=True)
def own_user(monkeypatch):
    monkeypatch.setattr(mirror_module, "own_process_at", lambda *ports: 4242)


@asynccontextmanager
async def dialled(mirror, pair=trio.testing.memory_stream_pair):
    ours, theirs = pair()

    async def serve():
        async with theirs:
            await mirror._serve(theirs, 1)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(serve)
        yield ours
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def joined(mirror, version="1.21.11", **how):
    async with dialled(mirror) as stream, watching(stream, version, **how) as watcher:
        yield watcher


def sees_the_same(watcher, game):
    assert watcher.positions("player") == [pytest.approx(game.player.position, abs=0.01)]
    (cow,) = game.server.mobs  # It may be walking, which a server tells every few ticks.
    assert watcher.positions("cow") == [pytest.approx(cow.position, abs=0.5)]
    for cell in ((2, GROUND, 0), (3, FEET, 3), (4, FEET, 3), (-9, GROUND, 20)):
        assert watcher.block(*cell) == game.at(*cell)
    assert watcher.chunks.keys() == set(game.world.terrain.chunks)


@pytest.mark.parametrize(
    "version",
    [
        pytest.param(each.name, marks=() if each.name in ENDS else pytest.mark.slow)
        for each in VERSIONS
    ],
)
@virtual
async def test_a_late_spectator_sees_the_world_and_follows_the_bot_through_logins(version, caplog):
    caplog.set_level("DEBUG", "actors.protocol.replay")
    async with mirrored(version) as (game, mirror):
        game.server.summon("cow", (5.5, FEET + 3, 5.5))
        await game.fill((3, FEET, 3), (4, FEET, 3), "gold_block")
        await game.give("iron_shovel")
        await game.settle(1)
        async with joined(mirror, version) as watcher:
            await game.settle(0.1)
            sees_the_same(watcher, game)
            assert watcher.camera == game.player.uuid
            assert watcher.place.game_mode is m.GameMode.SPECTATOR
            assert watcher.listed[watcher.uuid].game_mode is m.GameMode.SPECTATOR
            assert watcher.of(m.Equipment)[-1].stacks[0].name == "iron_shovel"
            ends_loading = ["spawn_position"]
            ends_loading += ["game_state_change"] * watcher.game.version.has(
                Feature.CHUNK_WAIT_EVENT
            )
            needed = ["login", "position", *ends_loading, "update_view_position", "map_chunk"]
            firsts = list(map(watcher.names.index, needed))
            assert firsts == sorted(firsts) and "tags" in watcher.names

            await game.bot.mine((2, GROUND, 0))
            await game.teleport(17, FEET, 0)
            sees_the_same(watcher, game)
            assert watcher.block(2, GROUND, 0) == "air"
            assert {"animation", "swing_animation"} & set(watcher.names)

            await game.bot.connect("sim", version=version, force=True)
            await watcher.until(lambda: len(watcher.of(m.JoinGame)) == 2 and watcher.camera)
            await game.settle(0.1)
            sees_the_same(watcher, game)
    assert "spectators miss" not in caplog.text


@virtual
async def test_flying_posing_death_and_another_dimension():
    async with mirrored() as (game, mirror):
        with pytest.raises(NoSpectator, match="no game has joined"):
            await mirror.posed("overworld", Vec3(0, 70, 0), 0, 0).__aenter__()
        async with joined(mirror) as watcher:
            await watcher.send(m.Keys(sneak=True))
            await game.settle(0.2)
            assert watcher.camera is None
            await watcher.send(m.Move(Vec3(3.0, 80.0, 3.0), (10.0, 20.0), False))
            async with mirror.posed("overworld", Vec3(8, 71.62, 8), 30, 15, hide_bot=True) as pid:
                assert (pid, watcher.at.yaw, watcher.positions("player")) == (4242, 30, [])
                assert watcher.at.position == pytest.approx((8, 70, 8))
            await game.settle(0.2)
            assert (watcher.at.position, watcher.at.pitch) == ((3, 80, 3), 20)
            for eye, why in (((200, 70, 0), "not sent the chunks"), ((0, 40, 0), "inside a block")):
                with pytest.raises(NoSpectator, match=why):
                    await mirror.posed("overworld", Vec3(*eye), 0, 0).__aenter__()

            await watcher.send(m.ChatCommand("eyes"))
            game.server.kill(game.player)
            await game.settle(3)
            assert watcher.camera == game.player.uuid and not watcher.of(m.Respawn)
            assert not watcher.of(m.Death) and watcher.of(m.Health)[-1].health == 20

            nether = game.server.level("the_nether")
            nether.set_block((0, 127, 0), "bedrock")
            game.server.change_level(game.player, nether, Vec3(0.5, 128, 0.5), None)
            await watcher.until(lambda: watcher.of(m.Respawn) and watcher.camera)
            async with joined(mirror) as later:
                await game.settle(0.2)
                for each in (watcher, later):
                    assert (each.place.dimension, each.place.game_mode) == ("the_nether", 3)
                    assert each.positions("player") == [game.player.position]
                    assert each.chunks and each.chunks == watcher.chunks

            game.player.reconfigure()
            await watcher.until(lambda: len(watcher.of(m.JoinGame)) == 2 and watcher.camera)


@virtual
async def test_secrets_and_orders_for_the_client_stay_behind():
    async with mirrored() as (game, mirror), joined(mirror) as watcher:
        before, packets = len(watcher.packets), Packets(watcher.game, State.PLAY)
        npc = UUID(int=6)
        for message in (
            m.StoreCookie("a:b", b"secret"),
            m.SystemChat("/login secret"),
            m.ResourcePack(UUID(int=5), "http://pack.test/secret"),
            m.PluginMessage("a:b", b"secret"),
            m.GameEvent(m.GameEventKind.GAME_MODE, 1),
            m.PlayersLeft((watcher.uuid,)),
            m.RemoveEntities((game.player.id,)),
            m.Explosion(Vec3(9, 64, 9), Vec3(0, 0.1, 0)),
            m.PlayerInfo((m.PlayerEntry(npc, "Guide"),)),
            m.SpawnEntity(9000, npc, watcher.game.entities.named("player"), Vec3(4, 64, 4)),
            m.PlayersLeft((npc,)),
            m.Tags({"dialog": {"pause_screen_additions": (0,)}}),
        ):
            game.player.send(message)
        key = {"uuid": UUID(int=7), "publicKey": {"expireTime": 1, "keyBytes": b"secret"}}
        key["publicKey"]["keySignature"] = b"secret"
        entry = {"uuid": UUID(int=7), "player": {"name": "Al", "properties": []}}
        info = {"action": {"add_player": True, "initialize_chat": True}}
        for name, fields in (
            ("player_info", info | {"data": [entry | {"chatSession": key}]}),
            ("transfer", {"host": "secret.test", "port": 1}),
            ("show_dialog", {"dialog": {"inline": {"title": "secret"}}}),
        ):
            mirror._recorder.received(State.PLAY, packets.find(name).write(fields))
        mirror._recorder.received(State.PLAY, bytes([packets.find("map_chunk").id, 1]))
        await game.settle()
        async with joined(mirror) as later:
            assert "secret" not in repr(watcher.packets + later.packets)
            assert later.listed[UUID(int=7)].name == "Al" and 9000 in later.entities
        told = dict(watcher.packets[before:])
        assert "game_state_change" not in told and told["explosion"]["playerKnockback"] is None
        assert told["tags"]["tags"][0]["tags"][0]["entries"] == []
        assert watcher.uuid in watcher.listed and game.player.id in watcher.entities


@virtual
async def test_who_is_turned_away(monkeypatch):
    async def refusal(version="1.21.11"):
        async with joined(mirror, version, arrives=False) as watcher:
            assert watcher.names == ["disconnect"]
            return watcher.of(m.Kick)[0].reason

    async with mirrored() as (game, mirror):
        assert "Join with Minecraft 1.21.11" in await refusal("1.20.1")
        async with dialled(mirror) as page:
            await page.send_all(b"POST / HTTP/1.1\r\n" + bytes(200))
            assert await page.receive_some() == b""
        async with dialled(mirror) as stream:
            asker = Watcher(stream, "1.20.1")
            hello = m.Handshake(763, "localhost", 1, m.Intent.STATUS)
            await asker.send(hello, m.StatusRequest(), m.StatusPing(9))
            await asker.run()
            assert '"protocol": 774' in asker.messages[0].json and asker.messages[1].token == 9
        with pytest.raises(BodyError, match="before it joins"):
            await game.bot.spectate(0).__aenter__()
        await game.bot.disconnect()
        assert "not in a world" in await refusal()
        monkeypatch.setattr(mirror_module, "own_process_at", lambda *ports: None)
        assert "Only the user who runs mcbody" in await refusal()


@virtual
async def test_a_spectator_who_stops_reading_is_cut_off_and_the_bot_goes_on(monkeypatch):
    monkeypatch.setattr(channel, "MOST_BEHIND", 20_000)
    async with mirrored("1.20.1") as (game, mirror):
        ours, theirs = trio.testing.lockstep_stream_pair()
        async with dialled(mirror, lambda: (ours, theirs)):
            stuck = Watcher(ours, "1.20.1")
            await stuck.send(m.Handshake(763, "", 1, m.Intent.LOGIN), m.LoginStart("Al", None))
            await ours.receive_some()
            await game.settle()
            assert mirror.spectators == 1
            await game.teleport(100, FEET, 0)
            await game.bot.mine((101, GROUND, 0))
            assert mirror.spectators == 0 and not mirror._recorder.recording.listeners


def test_what_is_kept_is_bounded_and_replays_in_order():
    kept = Kept(1000)
    for key, frame in (("a", b"1"), ("b", b"2"), ("a", b"3"), ("c", bytes(500))):
        kept.put("cow", key, frame)
    assert list(kept.all()) == [b"2", b"3"]
    kept.drop("cow")
    kept.put("pig", "c", bytes(500))
    assert kept.subjects == ["pig"]


def test_every_packet_that_is_passed_on_has_its_name_in_some_version():
    lists = [recording._PASSING, recording._OF_THE_SERVER, recording._OF_THE_DIMENSION]
    lists += [part.PACKETS for part in (recording.Chunks, recording.Entities, recording.Players)]
    ends = [Packets(game_data(version), State.PLAY) for version in (VERSIONS[0], VERSIONS[-1])]
    assert not [name for each in lists for name in each if not any(p.find(name) for p in ends)]
