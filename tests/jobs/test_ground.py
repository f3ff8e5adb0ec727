"""A goal with no y, or with one in mid-air."""

from tests.gateway.table import at
from tests.jobs.working import achieve
from tests.support.playing import FEET, GROUND, playing, virtual


@virtual
async def test_which_height_a_goal_means():
    async with playing(view_distance=2) as game:
        fill = game.server.fill
        fill((2, FEET, 0), (2, FEET + 1, 0), "stone")
        fill((4, FEET + 3, -1), (6, FEET + 4, 1), "oak_leaves", distance=1)
        fill((8, FEET + 2, -1), (10, FEET + 2, 1), "oak_planks")
        fill((12, GROUND - 2, 0), (14, GROUND, 0), "water")
        fill((14, FEET + 2, 0), (14, FEET + 2, 0), "oak_planks")
        fill((20, FEET, 1), (22, FEET + 4, 1), "stone")
        fill((20, FEET, 0), (20, FEET + 4, 0), "ladder", facing="north")
        fill((22, FEET, 0), (22, FEET + 4, 0), "vine", south=True)
        fill((24, game.world.terrain.min_y, -1), (26, GROUND, 1), "air")
        await game.fill((16, 40, -1), (18, 46, 1), "air")
        meant = {
            (2, None): FEET + 2,
            (5, None): FEET,
            (5, 100): FEET,
            (5, FEET + 5): FEET + 5,
            (9, None): FEET,
            (9, 100): FEET + 3,
            (11, FEET + 3): FEET + 3,
            (12, None): FEET,
            (14, None): FEET + 3,
            (17, None): FEET,
            (17, 45): 40,
            (0, 30): 30,
            (13, GROUND - 1): GROUND - 1,
            (20, FEET + 2): FEET + 2,
            (22, FEET + 2): FEET + 2,
            (25, FEET + 2): FEET + 2,
        }
        assert {(x, y): game.bot.ground_at((x, y, 0)).y for x, y in meant} == meant


async def test_the_ground_is_found_beyond_what_is_loaded(opened, autojump_clock):
    async with opened(world={"view_distance": 2}) as table:
        table.server.fill((68, FEET, -3), (75, FEET, 3), "stone")
        await table.fill((69, FEET + 1, -2), (74, FEET + 1, 2), "stone")
        assert (await table.ok("mc_find_path", x=72, z=0))["ending"] == "unloaded"
        await achieve(table, "goto", x=72, z=0)
        assert table.player.position.cell == (72, FEET + 2, 0)
        await table.give(dirt=16)
        assert (await table.ok("mc_reachable", x=66, z=0))["end"]["y"] == FEET
        moved = await table.ok("mc_move", **at(66, FEET + 8, 0))
        assert moved["position"] == at(66, FEET, 0) and moved["remaining"] < 1
        assert table.player.count("dirt") == 16
