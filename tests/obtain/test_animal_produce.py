"""Wool, milk, eggs and honey, from animals that are left alive."""

from actors import BlockPos
from actors.gate import whose_mob
from tests.obtain.test_obtaining import plant, succeeds
from tests.support.playing import FEET, playing, virtual


@virtual
async def test_wool_milk_and_eggs_cost_no_life():
    async with playing("26.3", view_distance=2, profile="anticheat") as game:
        names = "sheep", "sheep", "cow", "chicken"
        mobs = [game.server.summon(name, (4.5 + 2 * n, FEET, 0.5)) for n, name in enumerate(names)]
        white, black, _, hen = (mob.ai for mob in mobs)
        black.colour = "black"
        mobs[1].wake()
        await game.give("shears", bucket=2)
        await succeeds(game, "black_wool")
        assert not white.sheared
        await succeeds(game, "white_wool")
        assert all(whose_mob(game.world, mob).is_free for mob in game.world.entities.mobs)
        await succeeds(game, "milk_bucket", 2)
        hen.lays_in = 60
        await succeeds(game, "egg")
        assert game.server.damage_log == []


@virtual
async def test_honey_is_taken_over_a_campfire_that_is_put_out_again():
    config = {"difficulty": "normal", "spawn_mobs": False, "profile": "anticheat"}
    async with playing("1.20.1", view_distance=2, **config) as game:
        nest = BlockPos(5, FEET + 3, 0)
        await plant(game, 6, 0)
        await game.give("shears", "glass_bottle", campfire=2)
        for item, count, level in ("honey_bottle", 1, 5), ("honeycomb", 3, 4):
            await game.put(nest, "bee_nest", honey_level=level, facing="west")
            hives = game.server.overworld.hives
            hives.bees[nest] = 3
            game.server.schedule(60, lambda hives=hives: hives._work(nest))
            await succeeds(game, item, count)
            assert game.at(5, FEET, 0) == "air"
        assert game.server.damage_log == game.server.mobs == []
