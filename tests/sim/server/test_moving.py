import math

import pytest

from actors.game import BlockPos, Vec3
from actors.protocol import messages as m
from tests.sim.server.scripted import HALF_WIDTH, SPAWN, scene

INVALID = "multiplayer.disconnect.invalid_player_movement"
FLYING = "multiplayer.disconnect.flying"


async def sprint_jump(client, ticks, friction, ceiling=math.inf):
    """East, by the game's formulas, jumping again on every landing."""
    speed = rise = height = 0.0
    for _ in range(ticks):
        grounded = height == 0
        if grounded:
            speed, rise = speed + 0.2 + 0.1274 * 0.216 / friction**3, 0.42
        else:
            speed += 0.02548
        height = min(max(height + rise, 0.0), ceiling)
        await client.move_to((client.position.x + speed, 64 + height, 0.5), on_ground=height == 0)
        speed *= 0.91 * (friction if grounded else 1)
        rise = ((0 if height == ceiling else rise) - 0.08) * 0.98


async def test_walking_is_accepted(autojump_clock, stage, client):
    for _ in range(50):
        await client.step(0.215)
    assert client.player.position == client.position != SPAWN
    assert stage.broken == []


@pytest.mark.parametrize("x", [1.0, 1.9, 2.5], ids=["into", "mostly through", "right through"])
async def test_a_wall_stops_a_move(autojump_clock, stage, client, server, x):
    server.fill((1, 64, -1), (1, 65, 1), "stone")
    await client.move_to((x, 64, 0.5))
    assert client.position == client.player.position == SPAWN
    assert stage.broken == ["moved_wrongly"]


async def test_a_floor_stops_a_move(autojump_clock, stage, client, server):
    server.fill((0, 58, 0), (0, 62, 0), "air")
    await client.step(y=-4)
    assert client.player.position == SPAWN
    assert stage.broken == ["moved_wrongly"]


@pytest.mark.parametrize(("half_width", "broken"), [(HALF_WIDTH, []), (0.3, ["grazed"])])
async def test_touching_a_wall_takes_the_32_bit_width(
    autojump_clock, stage, client, server, half_width, broken
):
    server.set_block((1, 64, 0), "stone")
    await client.move_to((1 - half_width, 64, 0.5))
    assert client.player.position.x == 1 - half_width
    assert stage.broken == broken


@pytest.mark.parametrize(("height", "broken"), [(1.25, ["moved_wrongly"]), (1.5, [])])
async def test_a_fence_is_taller_than_its_cell(
    autojump_clock, stage, client, server, height, broken
):
    server.set_block((1, 64, 0), "oak_fence")
    await client.step(y=height, on_ground=False)
    await client.step(0.9, on_ground=False)
    assert stage.broken == broken


async def test_bamboo_stands_where_its_offset_puts_it(autojump_clock, stage, client, server):
    server.set_block((0, 64, 0), "bamboo")  # This column's is shifted by -0.25, -0.25.
    await client.put_at((0.7, 64, 1.5))
    await client.step(z=-1)
    assert stage.broken == []
    await client.step(-0.2)
    assert stage.broken == ["moved_wrongly"]


async def test_a_slab_is_stepped_onto_but_not_into(autojump_clock, stage, client, server):
    server.set_block((1, 64, 0), "stone_slab")
    await client.step(0.3)
    assert client.position == SPAWN
    await client.step(0.3, 0.5)
    assert client.player.position == Vec3(0.8, 64.5, 0.5)
    assert len(server.violations) == 1


@pytest.mark.parametrize(("sneak", "broken"), [(True, []), (False, ["moved_wrongly"])])
async def test_only_a_sneaking_player_fits_under_a_slab(
    autojump_clock, stage, client, server, sneak, broken
):
    server.set_block((1, 65, 0), "stone_slab", type="top")
    await client.do(m.Keys(sneak=sneak))
    await client.step(0.3)
    await client.do(m.Keys())
    await client.step(0.1)
    assert stage.broken == broken


@pytest.mark.parametrize(("sprint", "broken"), [(True, []), (False, ["moved_wrongly"])])
async def test_only_a_swimmer_fits_a_gap_one_high(
    autojump_clock, stage, client, server, sprint, broken
):
    server.fill((0, 64, 0), (1, 66, 0), "water")
    server.set_block((1, 65, 0), "stone")
    await client.do(m.Sprint(client.player.id, sprint))
    await client.step(0.3)
    assert stage.broken == broken


@pytest.mark.parametrize(
    ("block", "boots", "sneak", "sinks"),
    [
        ("scaffolding", False, False, False),
        ("scaffolding", False, True, True),
        ("powder_snow", False, False, True),
        ("powder_snow", True, False, False),
    ],
)
async def test_some_floors_depend_on_the_player(
    autojump_clock, client, server, block, boots, sneak, sinks
):
    server.set_block((0, 63, 0), block)
    if boots:
        client.player.give("leather_boots")
        client.player.slots[8] = client.player.held
    await client.do(m.Keys(sneak=sneak))
    await client.step(y=-0.1, on_ground=False)
    assert (client.player.position.y < 64) == sinks


async def test_more_than_ten_blocks_at_once_is_too_quick(autojump_clock, stage, client):
    await client.step(y=10.1, on_ground=False)
    assert client.position == SPAWN
    assert stage.broken == ["moved_too_quickly"]


@pytest.mark.parametrize(
    ("floor", "friction", "ceiling", "at_least"),
    [
        ("stone", 0.6, math.inf, 34),
        ("stone", 0.6, 0.2, 45),
        ("ice", 0.98, math.inf, 40),
        ("blue_ice", 0.989, 0.0125, 100),
    ],
)
async def test_sprint_jumping_is_fast_enough(
    autojump_clock, stage, client, floor, friction, ceiling, at_least
):
    stage.server.fill((0, 63, 0), (200, 63, 0), floor)
    await sprint_jump(client, 100, friction, ceiling)
    assert client.player.position.x > at_least
    assert stage.broken == []


@pytest.mark.parametrize(("amplifier", "broken"), [(None, ["speed"]), (1, [])])
async def test_faster_than_a_sprint_needs_a_cause(autojump_clock, stage, client, amplifier, broken):
    if amplifier:
        client.player.effects.add("speed", amplifier)
    for _ in range(60):
        await client.step(0.39)
    assert stage.broken == broken


async def test_ticking_too_fast_is_caught(autojump_clock, stage, client):
    for _ in range(120):
        client.position = client.position.offset(0.2, 0, 0)
        client.send(m.Move(client.position, None, True), m.TickEnd())
        await client.step(0.2)
    assert stage.broken == ["speed"]


@pytest.mark.parametrize(
    ("mode", "around", "kick"),
    [
        (m.GameMode.SURVIVAL, "air", FLYING),
        (m.GameMode.SURVIVAL, "water", None),
        (m.GameMode.SURVIVAL, "ladder", None),
        (m.GameMode.CREATIVE, "air", None),
    ],
)
async def test_hovering_is_kicked_after_80_ticks(
    autojump_clock, client, server, mode, around, kick
):
    client.player.set_mode(mode)
    server.set_block((0, 66, 0), around)
    await client.step(y=2, on_ground=False)
    await client.ticks(79)
    assert client.kick is None
    await client.ticks(2)
    assert client.kick == kick


@pytest.mark.parametrize(
    ("mode", "broken"), [(m.GameMode.CREATIVE, []), (m.GameMode.SURVIVAL, ["flying", "speed"])]
)
async def test_flight_needs_the_ability(autojump_clock, stage, client, mode, broken):
    client.player.set_mode(mode)
    await client.do(m.SetFlying(True))
    for _ in range(30):
        await client.step(1.08, 0.1, on_ground=False)
    assert stage.broken == broken


async def test_a_non_finite_move_is_kicked(autojump_clock, client):
    packet = client.wire.send(m.Move(Vec3(1.0, 64.0, 0.5), None, True))
    one, not_a_number = bytes.fromhex("3ff0000000000000"), bytes.fromhex("7ff8000000000000")
    client.send_bytes(packet.replace(one, not_a_number))
    await client.ticks()
    assert client.kick == INVALID


async def test_moves_are_ignored_until_the_teleport_is_confirmed(autojump_clock, stage, client):
    client.ignores.add(m.Teleport)
    client.player.teleport((5.5, 64, 0.5))
    await client.move_to((5.6, 64, 0.5))
    assert client.player.position.x == 5.5
    await client.do(m.ConfirmTeleport(client.got(m.Teleport)[-1].id))
    await client.move_to((5.6, 64, 0.5))
    assert client.player.position.x == 5.6
    assert stage.broken == []


async def test_an_ignored_teleport_is_sent_again(autojump_clock, stage, client):
    client.ignores.add(m.Teleport)
    client.player.teleport((5.5, 64, 0.5))
    for _ in range(25):
        await client.step(0.1)
    assert [teleport.id for teleport in client.got(m.Teleport)] == [1, 2, 3]
    assert stage.broken == ["teleport"]


async def test_confirming_twice_is_kicked(autojump_clock, client):
    await client.do(m.ConfirmTeleport(1))
    assert client.kick == INVALID


async def test_a_second_move_needs_a_tick_end(autojump_clock, stage, client):
    first, second = (m.Move(Vec3(x, 64, 0.5), None, True) for x in (0.6, 0.7))
    await client.do(first, m.TickEnd(), second, m.TickEnd())
    assert stage.broken == []
    await client.do(first, second)
    assert stage.broken == ["tick_order"]
    assert client.kick is None


async def test_old_versions_have_no_tick_end(autojump_clock):
    async with scene(version="1.21.1") as stage:
        client = await stage.join()
        await client.step(0.1)
        await client.step(0.1)
        assert stage.broken == []


async def test_nothing_counts_until_loaded_or_60_ticks(autojump_clock, stage, server):
    client = await stage.join(ignores=[m.SpawnPosition])
    await client.step(0.1)
    await client.use_on(BlockPos(1, 63, 0))
    assert client.player.position == SPAWN
    assert client.got(m.BlockAck) == []
    assert [violation.rule for violation in server.violations] == ["not_loaded"] * 2
    await client.ticks(48)
    await client.step(0.1)
    assert client.player.position == client.position


async def test_sprinting_is_echoed_as_an_attribute(autojump_clock, client):
    await client.do(m.Sprint(client.player.id, True))
    (modifier,) = client.got(m.Attributes)[-1].attributes["movement_speed"].modifiers
    assert (modifier.id, modifier.amount) == ("sprinting", pytest.approx(0.3))
