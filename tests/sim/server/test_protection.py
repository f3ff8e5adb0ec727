"""Spawn protection, the world border, and plugins that guard a region."""

import pytest

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.sim.server import Rule
from tests.sim.server.scripted import scene

NEAR, FAR = BlockPos(2, 63, -2), BlockPos(3, 63, 0)
ANSWERS = m.BlockChanges | m.SystemChat | m.BlockAck | m.WindowItems
GUARDED = m.SystemChat("2, 63, -2 is under spawn protection", True, "build.spawn_protection")


def restated(server, cell):
    return m.BlockChanges(((cell, server.world.get(cell)),))


@pytest.mark.parametrize("version", ["1.21.11", "26.1"])
async def test_a_dig_under_spawn_protection(autojump_clock, version):
    async with scene(version=version, spawn_protection=2) as stage:
        client, server = await stage.join(), stage.server
        client.heard.clear()
        await client.dig(NEAR, 18)
        answer = GUARDED if version == "26.1" else restated(server, NEAR)
        assert client.got(ANSWERS) == [answer, m.BlockAck(1), m.BlockAck(2)]
        await client.dig(FAR, 18)
        assert ([change.pos for change in server.block_log], stage.broken) == ([FAR], [])


@pytest.mark.parametrize(("version", "said"), [("1.21.11", []), ("26.1", [GUARDED])])
async def test_a_use_under_spawn_protection(autojump_clock, version, said):
    async with scene(version=version, spawn_protection=2) as stage:
        client, server = await stage.join(), stage.server
        client.player.give("stone")
        await client.ticks()
        client.heard.clear()
        await client.use_on(NEAR)
        cells = [restated(server, NEAR), restated(server, NEAR.offset(0, 1, 0))]
        assert client.got(ANSWERS) == [*said, *cells, m.BlockAck(1)]
        assert server.block_log == stage.broken == []


@pytest.mark.parametrize(("op", "left"), [(False, "water_bucket"), (True, "bucket")])
async def test_only_an_operator_empties_a_bucket_at_the_spawn(autojump_clock, op, left):
    async with scene(spawn_protection=16, op=op) as stage:
        client = await stage.join()
        client.player.give("water_bucket")
        await client.look(0.0, 45.0)
        await client.use_item()
        assert client.player.held.name == left


async def test_paper_only_acknowledges_a_cancelled_dig(autojump_clock):
    async with scene(profile="paper") as stage:
        client = await stage.join()
        stage.server.faults.refuse_digs = lambda cell: cell == NEAR
        client.heard.clear()
        await client.dig(NEAR, 18)
        assert client.got(ANSWERS) == [m.BlockAck(1), m.BlockAck(2)]
        assert stage.server.block_log == stage.broken == []


async def test_a_plugin_sets_a_move_back(autojump_clock, stage, client, server):
    server.faults.set_back = lambda position: position.x > 1
    for _ in range(5):
        await client.step(x=0.2)
    assert client.position.x == client.player.position.x == pytest.approx(0.9)
    assert stage.broken == []


@pytest.mark.parametrize(("x", "z"), [(0.25, 0), (-0.25, 0), (0, 0.25), (0, -0.25)])
async def test_the_border_is_a_wall_on_whole_blocks(autojump_clock, stage, client, server, x, z):
    server.border.set_centre(0.5, 0.5)
    server.border.set_size(4)
    for _ in range(8):
        await client.step(x=x, z=z)
    assert stage.broken == []
    await client.step(x=x, z=z)
    assert stage.broken == [Rule.MOVED_WRONGLY]
    assert client.player.position == (0.5 + 8 * x, 64, 0.5 + 8 * z)


async def test_nothing_is_dug_or_placed_beyond_the_border(autojump_clock, stage, client, server):
    server.border.set_size(6)
    client.player.give("stone")
    await client.use_on(FAR)
    await client.dig(FAR, 18)
    assert (server.block_log, stage.broken) == ([], [Rule.PLACE, Rule.DIG])
    await client.dig(NEAR, 18)
    assert server.block_name(NEAR) == "air"


@pytest.mark.parametrize(("beyond", "hurt"), [(4, []), (6, [1]), (21, [3])])
async def test_far_beyond_the_border_it_hurts(autojump_clock, stage, client, server, beyond, hurt):
    server.border.set_centre(-beyond - 4.5, 0.5)
    server.border.set_size(10)
    await client.step(x=-0.1)
    assert ([each.amount for each in client.injuries], stage.broken) == (hurt, [])


@pytest.mark.parametrize(("version", "time"), [("1.21.10", "2"), ("1.21.11", "40")])
async def test_the_worldborder_command(autojump_clock, version, time):
    async with scene(version=version, op=True) as stage:
        client = await stage.join()
        assert client.got(m.WorldBorder) == [m.WorldBorder(0, 0, 59_999_968, 59_999_968)]
        assert "smaller than 1" in (await client.command("worldborder set 0.5"))[0]
        for line in ("center 3 -4.0", "set 100", f"set 20 {time}"):
            await client.command(f"worldborder {line}")
        assert client.got(m.BorderCentre | m.BorderSize | m.BorderLerp) == [
            m.BorderCentre(3.5, -4.0),
            m.BorderSize(100),
            m.BorderLerp(100, 20, 2.0),
        ]
        await client.ticks(19)
        assert (await stage.join("Sam")).got(m.WorldBorder) == [
            m.WorldBorder(3.5, -4.0, 60, 20, 1.0)
        ]
