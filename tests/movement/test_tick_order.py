"""The order of packets within a tick, as the game's client has it and anti-cheats demand."""

import itertools

import pytest
import trio

from actors import Vec3
from actors.protocol import messages as m
from actors.runtime import TICK
from tests.support.playing import FEET, GROUND, playing, virtual

HANDS = (m.PlayerAction, m.UseItemOn, m.UseItem, m.Attack, m.Interact)


def ticks_of(game):
    sent = game.sent(m.Message)
    ends = [index for index, message in enumerate(sent) if isinstance(message, m.TickEnd)]
    return [sent[a + 1 : b] for a, b in itertools.pairwise([-1, *ends])]


async def ping_often(game):
    for number in itertools.count():
        game.player.send(m.Ping(number))
        await trio.sleep(TICK / 3)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11", "26.3"])
@virtual
async def test_each_teleport_is_confirmed_between_the_pongs_around_it(version):
    async with playing(version, trace=True) as game:
        await game.settle(2)
        game.server.trace.clear()
        for number in (1, 2):
            game.player.send(m.Ping(number))
            game.player.teleport(Vec3(number + 0.5, FEET, 0.5))
        game.player.send(m.ChunkBatchFinished(0))
        game.player.send(m.Ping(3))
        await game.settle()
        replies = game.sent(m.Pong, m.ConfirmTeleport, m.ChunkBatchReceived)
        batch = [] if version == "1.20.1" else [m.ChunkBatchReceived]
        assert [type(each) for each in replies] == [
            *(m.Pong, m.ConfirmTeleport) * 2,
            *batch,
            m.Pong,
        ]


@virtual
async def test_a_tick_is_pongs_then_one_action_then_movement():
    order = (m.Pong, m.SelectHotbar, HANDS, m.Swing, m.Keys, m.Sprint, m.Move)
    async with playing(trace=True) as game, trio.open_nursery() as nursery:
        nursery.start_soon(ping_often, game)
        game.server.summon("cow", (6.5, FEET, 3.5))
        await game.give("iron_sword", "iron_shovel", "golden_apple", cobblestone=8)
        game.server.trace.clear()
        await game.bot.mine((7, GROUND, 0))
        await game.bot.place((4, FEET, 4), "cobblestone")
        await game.bot.attack("cow")
        await game.bot.use_item("golden_apple")
        nursery.cancel_scope.cancel()
    for tick in ticks_of(game):
        ranks = [n for each in tick for n, kind in enumerate(order) if isinstance(each, kind)]
        assert ranks == sorted(ranks) and ranks.count(order.index(HANDS)) <= 1, tick
    assert {type(each) for each in game.sent(*HANDS)} == set(HANDS) - {m.Interact}


@virtual
async def test_digs_are_six_ticks_apart():
    async with playing(trace=True) as game:
        await game.give("iron_shovel")
        for x in (-3, 3):  # A call would wait for a drop at our feet.
            await game.bot.break_block((x, GROUND, 0))
        digs = [n for n, t in enumerate(ticks_of(game)) for x in t if isinstance(x, m.PlayerAction)]
        assert digs[2] - digs[1] == 6


@pytest.mark.parametrize(("dimension", "next_number"), [("overworld", 3), ("the_nether", 1)])
@virtual
async def test_the_sequence_starts_again_only_in_another_dimension(dimension, next_number):
    async with playing(trace=True, legal=False) as game:
        await game.bot.break_block((1, GROUND, 0))
        game.parts.hands._hear(m.Respawn(dimension, dimension, m.GameMode.SURVIVAL))
        await game.bot.break_block((2, GROUND, 0))
        assert game.sent(m.PlayerAction)[2].sequence == next_number


@virtual
async def test_a_shield_is_raised_with_the_rotation_of_its_tick():
    async with playing(trace=True, difficulty="normal", spawn_mobs=False) as game:
        await game.give("wooden_sword", "shield")
        await game.bot.equip("shield")
        game.server.summon("zombie", (4.5, FEET, 3.5))
        await game.settle()
        await game.bot.attack("zombie")
        rotation, uses = None, 0
        for tick in ticks_of(game):
            rotation = next((x.rotation for x in tick if getattr(x, "rotation", None)), rotation)
            for use in (each for each in tick if isinstance(each, m.UseItem)):
                assert (use.yaw, use.pitch) == rotation
                uses += 1
        assert uses >= 2


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("1.20.1", [m.InteractAt, m.Interact, m.Swing]),
        ("1.21.11", [m.InteractAt, m.Interact, m.Swing]),
        ("26.2", [m.Interact, m.Swing]),
        ("26.3", [m.Interact]),
    ],
)
@virtual
async def test_a_right_click_on_a_mob_is_the_packets_of_its_version(version, expected):
    async with playing(version, trace=True) as game:
        game.server.summon("cow", (2.5, FEET, 0.5))
        await game.settle()
        cow = next(iter(game.world.entities.mobs))
        await game.bot._context.act(
            "use", lambda body: body.hands.wielder.touch(cow, body.lease, body.intent)
        )
        await game.settle()
        assert [type(each) for each in game.sent(m.InteractAt, m.Interact, m.Swing)] == expected


@virtual
async def test_chat_and_clicks_wait_for_the_keys_to_be_up_and_the_walk_goes_on():
    async with playing(trace=True) as game:
        await game.give("iron_helmet")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.walk_to, (20, FEET, 0))
            await trio.sleep(1)
            assert (await game.bot.say("on my way")).confirmed
        with trio.move_on_after(1):
            await game.bot.walk_to((0, FEET, 0))
        await game.bot.equip("iron_helmet")
        sent = game.sent(m.Keys, m.ChatMessage, m.Click)
        before = [a for a, b in itertools.pairwise(sent) if not isinstance(b, m.Keys)]
        assert before == [m.Keys(), m.Keys()]


@virtual
async def test_no_hotbar_slot_is_chosen_twice_running_and_the_servers_choice_is_repeated():
    async with playing(trace=True) as game:
        game.player.kill()
        await game.settle(3)
        game.player.send(m.SelectHotbar(4))
        await game.settle()
        assert game.sent(m.SelectHotbar) == [m.SelectHotbar(0), m.SelectHotbar(4)]


@virtual
async def test_a_call_cancelled_before_the_tick_sends_nothing():
    async with playing(trace=True) as game:
        await game.give("cobblestone")
        await game.bot.look((2.5, FEET, 0.5))
        await game.parts.motor.tick()
        with trio.move_on_after(TICK / 2):
            await game.bot.place((2, FEET, 0), "cobblestone")
        await game.settle()
        assert not game.sent(m.UseItemOn) and not game.world.predicted


@virtual
async def test_a_moving_mob_is_aimed_at_where_the_games_client_shows_it():
    async with playing() as game:
        cow = game.show("cow", (3.0, FEET, 0.0))
        await game.settle()
        await game.parts.motor.tick()
        entities, seen = game.world.entities, []
        entities.apply(m.MoveEntity(cow, Vec3(0.9, 0.0, 0.0)))
        for _ in range(5):
            seen.append(entities.shown_at(entities.get(cow)).x)
            await game.parts.motor.tick()
        assert seen == pytest.approx([3.0, 3.3, 3.6, 3.9, 3.9])
