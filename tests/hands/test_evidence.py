"""Nothing counts as done until the server has said so."""

import pytest
import trio

from actors import BlockPos, BodyError, Progress, Unconfirmed
from actors.hands.evidence import Sequence
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS
from tests.support.playing import FEET, GROUND, playing, virtual

DIRT, SPOT = (2, GROUND, 0), (2, FEET, 2)


@pytest.mark.parametrize("lag", [0, 0.3])
@virtual
async def test_a_refused_dig_or_placing_fails_and_leaves_no_ghost(lag):
    async with playing() as game:
        faults, progress = game.server.faults, Progress()
        faults.lag, faults.refuse_digs, faults.refuse_places = lag, bool, bool
        await game.give("cobblestone")
        with pytest.raises(BodyError, match="refused breaking the grass_block at 2,63,0"):
            await game.bot.break_block(DIRT, progress=progress)
        with pytest.raises(BodyError, match="refused placing cobblestone at 2,64,2"):
            await game.bot.place(SPOT, "cobblestone", progress=progress)
        assert (game.bot.block_at(DIRT), game.bot.block_at(SPOT)) == ("grass_block", "air")
        assert (progress.dug, progress.placed, game.world.predicted) == ([], [], {})


@virtual
async def test_a_change_has_the_states_from_before_and_after():
    async with playing() as game:
        progress, state = Progress(), game.world.game.blocks.state
        await game.put(SPOT, "oak_slab", type="top", waterlogged=True)
        await game.put((1, FEET, 0), "snow")
        await game.give("oak_log")
        await game.bot.place((1, FEET, 0), "oak_log", progress=progress)
        await game.bot.break_block(SPOT, progress=progress)
        [placed], [dug] = progress.placed, progress.dug
        assert (placed.before, placed.after) == (state("snow"), state("oak_log"))
        slab = game.world.game.blocks.properties(dug.before)
        assert (slab, dug.after) == ({"type": "top", "waterlogged": "true"}, state("water"))


def test_an_acknowledgement_from_the_last_dimension_counts_for_nothing():
    sequence = Sequence("overworld")
    sequence.next()
    for number in (40, 1, 0):
        sequence.hear(m.BlockAck(number))
    assert sequence.acknowledged == 1


@pytest.mark.parametrize("fault", ["refuse_places", "drop"])
@virtual
async def test_a_placing_that_is_cut_off_and_never_happens_leaves_no_ghost(fault):
    async with playing() as game:
        await game.give("cobblestone")
        game.server.faults.lag = 0.3
        setattr(game.server.faults, fault, lambda it: isinstance(it, BlockPos | m.UseItemOn))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.place, SPOT, "cobblestone")
            await game.server.ticked.until(lambda: game.world.predicted)
            nursery.cancel_scope.cancel()
        await trio.sleep(1 if fault == "refuse_places" else ANSWER_SECONDS + 0.1)
        assert (game.world.predicted, game.at(*SPOT)) == ({}, "air")


@virtual
async def test_with_no_answer_the_result_is_unknown():
    async with playing() as game:
        await game.give("cobblestone")
        game.server.faults.drop = lambda message: isinstance(message, m.PlayerAction | m.UseItemOn)
        with pytest.raises(Unconfirmed):
            await game.bot.break_block(DIRT)
        with pytest.raises(Unconfirmed):
            await game.bot.place(SPOT, "cobblestone")
        assert (game.bot.block_at(DIRT), game.bot.block_at(SPOT)) == ("grass_block", "air")


@virtual
async def test_sequence_numbers_rise():
    async with playing(trace=True) as game:
        await game.give("cobblestone")
        await game.bot.break_block(DIRT)
        await game.bot.place(DIRT, "cobblestone")
        assert [each.sequence for each in game.sent(m.PlayerAction, m.UseItemOn)] == [1, 2, 3]


@virtual
async def test_reach_is_measured_from_the_eyes():
    async with playing() as game:
        await game.put((0, FEET + 6, 0), "dirt")
        await game.bot.break_block((0, FEET + 6, 0))
        with pytest.raises(BodyError, match=r"4\.7 blocks from our eyes, and reach is 4\.5"):
            await game.bot.break_block((0, GROUND - 3, 0))


@virtual
async def test_cancelling_aborts_the_dig_within_two_ticks():
    async with playing() as game:
        await game.put(DIRT, "stone")
        with trio.move_on_after(1):
            await game.bot.break_block(DIRT)
        await trio.sleep(0.1)
        assert game.player.digging is None
        await trio.sleep(10)
        assert game.at(*DIRT) == "stone"


@virtual
async def test_a_block_that_someone_else_removes_is_not_our_doing():
    async with playing() as game, trio.open_nursery() as nursery:

        async def remove():
            await trio.sleep(1)
            game.server.set_block(DIRT, "air")

        await game.put(DIRT, "stone")
        nursery.start_soon(remove)
        with pytest.raises(BodyError, match="went away"):
            await game.bot.break_block(DIRT)


@pytest.mark.parametrize(
    ("cell", "block", "reason"),
    [
        ((0, 400, 0), None, "out-of-world"),
        ((900, FEET, 0), None, "unloaded"),
        (DIRT, "bedrock", "no-target"),
        (DIRT, "water", "no-target"),
        (DIRT, "obsidian", "no-tool"),
    ],
)
@virtual
async def test_what_cannot_be_dug_is_refused_at_once(cell, block, reason):
    async with playing(rules={"longest_dig": 9}) as game:
        if block:
            await game.put(cell, block)
        started = trio.current_time()
        with pytest.raises(BodyError) as raised:
            await game.bot.break_block(cell)
        assert (raised.value.reason, trio.current_time()) == (reason, started)


@virtual
async def test_in_creative_a_sword_is_put_away_and_blocks_break_at_a_touch():
    async with playing(mode=m.GameMode.CREATIVE) as game:
        await game.give("iron_sword")
        await game.put(DIRT, "obsidian")
        assert (await game.bot.break_block(DIRT)).ticks == 0
        assert game.at(*DIRT) == "air"


@virtual
async def test_a_dig_cut_off_before_its_answer_is_mentioned():
    async with playing() as game:
        game.server.faults.lag, progress = 0.3, Progress()
        with trio.move_on_after(1.2):
            await game.bot.break_block(DIRT, progress=progress)
        assert not progress.dug and "grass_block at 2,63,0 was sent" in progress.notes[0]


@pytest.mark.parametrize("lag", [0.04, 0.3])
@virtual
async def test_we_fall_as_soon_as_our_floor_is_dug(lag):
    async with playing(profile="anticheat") as game:
        game.server.faults.lag = lag
        for depth in range(2):
            await game.bot.break_block((0, GROUND - depth, 0))
            await game.settle()
        assert game.player.position.y == FEET - 2 and not game.world.predicted


@virtual
async def test_we_end_up_on_our_floor_again_if_digging_it_is_refused():
    async with playing(legal=False) as game:
        game.server.faults.lag, game.server.faults.refuse_digs = 0.3, bool
        with pytest.raises(BodyError, match="refused"):
            await game.bot.break_block((0, GROUND, 0))
        await game.settle(1)
        assert game.player.position.y == game.bot.status().position.y == FEET
