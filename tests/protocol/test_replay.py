"""What a recording keeps of the packets that the simulator never sends."""

from uuid import UUID

import pytest

from actors.game import BlockPos, Vec3, game_data
from actors.protocol import Side, State
from actors.protocol import messages as m
from actors.protocol.framing import Framer
from actors.protocol.replay import THRESHOLD, Recording
from actors.protocol.wire import play_packets
from tests.protocol.captures import captures

MASKS = ("skyLightMask", "blockLightMask", "emptySkyLightMask", "emptyBlockLightMask")


def unframed(recording, frames):
    framer, packets = Framer(), recording.packets
    framer.threshold = THRESHOLD
    framer.feed(b"".join(frames))
    return [(packets.name_of(each), packets.read(each)) for each in iter(framer.next_packet, None)]


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
def test_changes_follow_their_chunk_and_only_the_latest_are_kept(version):
    def take(*messages):
        for packet in (each for message in messages for each in play_packets(message, game)):
            recording.take(recording.packets.name_of(packet), packet)

    def take_fields(name, **fields):
        recording.take(name, recording.packets.find(name).write(fields))

    game, cell = game_data(version), BlockPos(17, 64, 1)
    (login,) = play_packets(m.JoinGame(1, m.Respawn("overworld", "overworld", 0), 2), game)
    recording = Recording(game, m.LoginSuccess(UUID(int=1), "Bot"), (), login)
    take(*(m.ChunkData(x, 0, b"") for x in (-5, 1, 2)), m.UnloadChunk(2, 0), m.ViewCentre(1, 0))
    take(m.BlockChanges(((cell, 7), (cell.offset(0, 1, 0), 8))), m.SignText(cell, *[("",) * 4] * 2))
    take(m.BlockChanges(((cell, 9),)))
    for section, level in ((1, b"old"), (2, b"kept"), (1, b"new")):
        masks = dict.fromkeys(MASKS, ()) | {"skyLightMask": [section]}
        take_fields("update_light", chunkX=1, chunkZ=0, **masks, skyLight=[level], blockLight=[])
    take_fields(
        "chunk_biomes", biomes=[{"position": {"x": x, "z": 0}, "data": b""} for x in (1, 9)]
    )
    take(m.SpawnEntity(5, UUID(int=5), game.entities.named("cow"), Vec3(1, 70, 1)))
    take(m.MoveEntity(5, Vec3(0.5, -1, 0), 90.0, 0.0))
    take(*(m.EntityData(5, {key: ("byte", value)}) for key, value in ((0, 1), (8, 2), (0, 3))))

    replayed = unframed(recording, recording.replay((1, 0)))
    assert [name for name, _ in replayed] == [
        *("update_view_position", "map_chunk", "block_change", "block_change"),
        *("update_light", "update_light", "chunk_biomes", "tile_entity_data"),
        *("spawn_entity", "entity_metadata", "entity_metadata"),
    ]
    fields = [fields for _, fields in replayed]
    assert [fields[2]["type"], fields[3]["type"]] == [8, 9]
    assert fields[4]["skyLight"] + fields[5]["skyLight"] == [b"kept", b"new"]
    assert [fields[8][name] for name in ("x", "y", "yaw")] == [1.5, 69, 64]
    assert [each["metadata"][0]["value"] for each in fields[9:]] == [2, 3]

    passed = []
    recording.listeners.append(passed.append)
    take(m.Explosion(Vec3(17, 64, 1), Vec3(0, 1, 0), (cell,)))
    ((name, blast),) = unframed(recording, passed)
    assert recording.packets.message(name, blast).knockback == (0, 0, 0)
    place = dict.fromkeys(("x", "y", "z", "offsetX", "offsetY", "offsetZ"), 0.0)
    kind = {"particleId": 1, "particleData": 0.0, "particle": {"type": "flame"}}
    rest = {"longDistance": False, "alwaysShow": False, "velocityOffset": 0.0}
    for count in (10, 2**31 - 1):
        take_fields("world_particles", **place, **kind, **rest, particles=count, amount=count)
    assert len(passed) == 2


def test_a_vanilla_servers_packets_are_replayed_as_they_came():
    game = game_data("1.20.1")
    sent = [
        (record["name"], packet)
        for sender, state, packet, record in captures("1.20.1")
        if (sender, state) == (Side.SERVER, State.PLAY)
    ]
    login = dict(sent)["login"]
    recording, passed = Recording(game, m.LoginSuccess(UUID(int=1), "Bot"), (), login), []
    recording.listeners.append(passed.append)
    for name, packet in sent:
        recording.take(name, packet)
    names = {name for name, _ in unframed(recording, passed)}
    assert {"map_chunk", "update_light", "spawn_entity", "player_info", "tags"} <= names
    assert not names & {"declare_commands", "custom_payload", "window_items", "position"}
    chunks = [recording.packets.frame(packet) for name, packet in sent if name == "map_chunk"]
    assert set(chunks) <= set(passed)
    (_, ours), *_ = unframed(recording, recording.join(again=False))
    assert ours["dimensionCodec"] == recording.packets.read(login)["dimensionCodec"]
    assert ours["gameMode"] == 3 and ours["entityId"] != recording.bot_id
