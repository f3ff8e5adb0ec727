import pytest
import trio

from actors import BodyError, Progress
from tests.movement.test_travel import corridor
from tests.support.playing import FEET, GROUND, playing, virtual


@virtual
async def test_a_plan_says_what_it_would_change_and_changes_nothing():
    async with playing() as game:
        await corridor(game, height=2)
        await game.fill((3, FEET, 0), (3, FEET + 1, 0), "dirt")
        await game.fill((6, GROUND - 6, 0), (6, GROUND, 0), "air")
        await game.give("cobblestone")
        plan = await game.bot.find_path((10, FEET, 0))
        assert plan.arrives and plan.place == ((6, GROUND, 0),)
        assert [change.position for change in plan.dig] == [(3, FEET + 1, 0), (3, FEET, 0)]
        untouched = await game.bot.find_path((10, FEET, 0), change_world=False)
        assert (untouched.ending, untouched.end) == ("no_path", (2, FEET, 0))
        assert not game.server.block_log and game.player.position.cell == (0, FEET, 0)
        started = trio.current_time()
        assert not (await game.bot.follow_path((10, FEET, 0))).steps
        assert trio.current_time() - started == pytest.approx(plan.seconds, rel=0.25)


@virtual
async def test_a_path_can_be_walked_a_step_at_a_time():
    async with playing() as game:
        left = await game.bot.follow_path((6, FEET, 0), 1)
        assert (game.player.position.cell, len(left.steps)) == ((1, FEET, 0), 4)


@virtual
async def test_a_path_stops_at_unloaded_terrain_and_says_so():
    async with playing(view_distance=2) as game:
        await game.settle(2)
        plan = await game.bot.find_path((300, FEET, 0))
        assert plan.ending == "unloaded" and (plan.end.x + 1) % 16 == 0
        assert (await game.bot.follow_path((300, FEET, 0))).ending == "unloaded"
        assert game.player.position.cell == plan.end


async def over_a_chasm(game):
    await game.fill((1, GROUND - 9, -3), (9, GROUND, 6), "air")


@pytest.mark.parametrize("lag", [0, 0.3])
@virtual
async def test_a_bridge_is_placed_confirmed_and_walked(lag):
    async with playing() as game:
        game.server.faults.lag = lag
        await over_a_chasm(game)
        await game.put((3, GROUND, 0), "stone")
        await game.give(oak_planks=9)
        progress = Progress()
        await game.bot.bridge((5, GROUND, 1), "oak_planks", progress=progress)
        assert (len(progress.placed), game.player.count("oak_planks")) == (5, 4)
        assert game.player.position.cell == (5, FEET, 1)


@virtual
async def test_a_refused_deck_is_never_stepped_on():
    async with playing() as game:
        await over_a_chasm(game)
        await game.give(dirt=9)
        game.server.faults.lag = 0.3
        game.server.faults.refuse_places = lambda cell: cell.x >= 3
        with pytest.raises(BodyError, match="refused placing dirt at 3,63,0"):
            await game.bot.bridge((8, GROUND, 0))
        await game.settle(2)
        assert game.player.position.y == FEET


@pytest.mark.parametrize(
    ("last", "item", "health", "why"),
    [
        ((5, FEET, 0), "dirt", 20, "level with our floor, at y=63"),
        ((17, GROUND, 0), "dirt", 20, "at most 16"),
        ((5, GROUND, 0), "sand", 20, "would fall"),
        ((5, GROUND, 0), "torch", 20, "not a full block"),
        ((5, GROUND, 0), "dirt", 5, "needs 8"),
        ((5, GROUND, 0), "dirt", 20, "no dirt in the inventory"),
    ],
)
@virtual
async def test_a_bridge_that_cannot_be_is_refused(last, item, health, why):
    async with playing() as game:
        await over_a_chasm(game)
        game.player.health = health
        await game.give("dirt", "sand", "torch")
        with pytest.raises(BodyError, match=why):
            await game.bot.bridge(last, item)
        assert game.player.position.y == FEET
