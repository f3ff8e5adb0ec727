"""How far a flight goes, and what follows it."""

import math

import attrs
import pytest
import trio

from actors import BlockPos, Cause, OnThreat, Vec3
from actors.auto.escapes import way_out
from tests.auto.reflexive import nightfall, reflexive, told
from tests.support.playing import FEET, GROUND, virtual


async def track(game, seconds):
    cells = []
    for _ in range(4 * seconds):
        await trio.sleep(0.25)
        cells.append(game.player.position.cell)
    return cells


@virtual
async def test_a_creeper_drives_us_neither_to_sea_nor_into_a_cave_and_we_go_back():
    async with reflexive() as game:
        game.server.fill((-30, GROUND - 2, -30), (-3, GROUND, 30), "water")
        game.server.fill((-2, FEET, 4), (6, FEET + 3, 24), "stone")
        game.server.fill((0, FEET, 4), (1, FEET + 1, 22), "air")
        await nightfall(game)
        creeper = game.server.summon("creeper", (5.5, FEET, -0.5))
        cells = await track(game, 10)
        assert all(x > -3 and not (x < 6 and z > 4) for x, _, z in cells), cells
        assert 8 < max(math.hypot(x, z) for x, _, z in cells) < 28
        assert game.player.health == 20
        creeper.vanish()
        await trio.sleep(9)
        assert game.player.position.distance((0.5, FEET, 0.5)) < 2


@virtual
async def test_underground_a_flight_goes_no_deeper_and_prefers_our_own_tunnel():
    async with reflexive(enabled=False) as game:
        start, creeper = BlockPos(0, 40, 0), Vec3(0.5, 40, -3.5)
        game.server.fill((0, 40, -5), (0, 41, 0), "air")
        game.server.fill((-12, 40, 0), (12, 41, 0), "air")

        def end():
            return way_out(game.world, start, [creeper], start.centre)[-1]

        await game.settle(0.1)
        side = 1 if end().x > 0 else -1
        for far in range(1, 13):
            game.world.claims.note_dug(BlockPos(-side * far, 40, 0), 1)
        assert end() == (-side * 12, 40, 0)
        for far in range(2, 8):  # Ours now leads down, which is also farther from the creeper.
            game.server.fill((-side * far, 41 - far, 0), (-side * 12, 41, 0), "air")
        await game.settle(0.1)
        assert end() == (side * 12, 40, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("leash", "farthest"), [(None, 34), (12, 15)])
@virtual
async def test_a_long_chase_goes_round_and_not_away(leash, farthest):
    async with reflexive(on_threat=OnThreat.FLEE, leash=leash) as game:
        await nightfall(game)
        game.server.summon("zombie", (5.5, FEET, 0.5))
        cells = await track(game, 20)
        assert 8 < max(math.hypot(x, z) for x, _, z in cells) < farthest
        assert game.player.health == 20


@virtual
async def test_dusk_and_dawn_wake_the_model_only_if_asked():
    async with reflexive(wake_at_dusk=True) as game:

        async def news_at(time):
            before = len(told(game, Cause.NOTICE))
            game.server.sky.set_time(time)
            await trio.sleep(1.5)
            return [text[:4] for text in told(game, Cause.NOTICE)[before:]]

        assert [await news_at(time) for time in (900, 11990, 15000, 0)] == [[], ["dusk"], [], []]
        game.bot.reflexes = attrs.evolve(game.bot.reflexes, wake_at_dusk=False, wake_at_dawn=True)
        assert [await news_at(time) for time in (15000, 0)] == [[], ["dawn"]]
