"""One obstacle a test. The simulator judges every move."""

from functools import partial

import pytest
import trio

from actors import BlockPos, BodyError, Progress, Unconfirmed, Vec3
from actors.movement import Ending, Goal, TravelRules
from actors.protocol.messages import GameMode, UseItemOn
from actors.sim.server.terrain import FlatTerrain
from actors.world.limits import Area, Limits
from tests.support.playing import FEET, GROUND, virtual
from tests.support.playing import playing as playing_anywhere

Y = FEET
playing = partial(playing_anywhere, view_distance=2)


async def corridor(game, length=10, height=6, half_width=0):
    """Bedrock all round a passage along x, so that the only way is through."""
    side = half_width + 1
    await game.fill((-1, GROUND - 8, -side), (length + 1, Y + height, side), "bedrock")
    await game.fill((0, Y, -half_width), (length, Y + height - 1, half_width), "air")


async def walk(game, goal):
    progress = Progress()
    await game.bot.walk_to(goal, progress=progress)
    assert game.player.position.cell[::2] == goal[::2]
    assert abs(game.player.position.y - goal[1]) < 1.1
    return progress


async def refused(game, goal, reason):
    with pytest.raises(BodyError) as raised:
        await game.bot.walk_to(goal)
    assert raised.value.reason == reason and raised.value.hint
    return raised.value.why


@virtual
async def test_open_ground_is_sprinted():
    async with playing() as game:
        started = trio.current_time()
        await walk(game, (28, Y, 0))
        assert trio.current_time() - started < 28 / 5.612 + 1


@pytest.mark.parametrize("lag", [0, 0.3])
@virtual
async def test_steps_up_and_drops_need_no_correction(lag):
    async with playing() as game:
        game.server.faults.lag = lag
        await corridor(game)
        for x in (2, 3, 4):
            await game.fill((x, Y, 0), (x, Y + x - 2, 0), "bedrock")
        await walk(game, (9, Y, 0))


@virtual
async def test_a_drop_that_would_hurt_is_not_taken():
    async with playing(rules={"dig": False}) as game:
        await game.fill((0, Y, 0), (0, Y + 3, 0), "stone")
        await game.teleport(0, Y + 4, 0)
        await refused(game, (6, Y, 0), "unreachable")
        await game.fill((1, GROUND, 0), (1, GROUND, 0), "water")
        await walk(game, (6, Y, 0))


@pytest.mark.parametrize(
    ("block", "properties", "height"),
    [
        ("oak_slab", {"type": "bottom"}, 0.5),
        ("farmland", {}, 0.9375),
        ("dirt_path", {}, 0.9375),
        ("soul_sand", {}, 0.875),
        ("white_carpet", {}, 0.0625),
        ("snow", {"layers": "3"}, 0.25),
        ("oak_stairs", {"facing": "east"}, 1.0),
    ],
)
@virtual
async def test_routes_start_and_finish_on_partial_blocks(block, properties, height):
    async with playing(rules={"dig": False}) as game:
        await game.fill((3, Y, -1), (5, Y, 1), block, **properties)
        await game.bot.walk_to((4.5, Y + height, 0.5))
        assert game.player.position.y == Y + height
        await walk(game, (9, Y, 0))


@pytest.mark.parametrize("low", ["dirt_path", "soul_sand"])
@virtual
async def test_a_block_is_jumped_from_a_low_floor(low):
    async with playing(rules={"dig": False}) as game:
        await corridor(game)
        await game.fill((1, GROUND, 0), (3, GROUND, 0), low)
        await game.fill((4, Y, 0), (10, Y, 0), "stone")
        await walk(game, (8, Y + 1, 0))


@pytest.mark.parametrize("barrier", ["oak_fence", "cobblestone_wall", "iron_door", "glass_pane"])
@virtual
async def test_what_cannot_be_jumped_or_opened_is_a_wall(barrier):
    async with playing() as game:
        await corridor(game, height=4)
        if barrier == "iron_door":
            await game.put((4, Y, 0), barrier, half="lower", facing="east")
            await game.put((4, Y + 1, 0), barrier, half="upper", facing="east")
        else:
            await game.put((4, Y, 0), barrier)
        assert "the nearest we could get is" in await refused(game, (9, Y, 0), "unreachable")
        assert game.at(4, Y, 0) == barrier


@virtual
async def test_a_diagonal_never_squeezes_between_corners():
    async with playing(rules={"dig": False}) as game:
        for x, z in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            await game.fill((x, Y, z), (x, Y + 1, z), "stone")
        await refused(game, (4, Y, 4), "unreachable")


@virtual
async def test_leaving_a_one_deep_trench():
    async with playing() as game:
        await game.fill((-5, GROUND, 0), (5, GROUND, 0), "air")
        await game.settle()
        assert not (await walk(game, (0, Y, 4))).dug


@virtual
async def test_digging_through_reports_each_block():
    async with playing() as game:
        await corridor(game, height=2)
        await game.fill((4, Y, 0), (5, Y + 1, 0), "stone")
        await game.give("iron_pickaxe")
        progress = await walk(game, (9, Y, 0))
        assert {change.position for change in progress.dug} == {
            c.pos for c in game.server.block_log
        }
        assert [change.block for change in progress.dug] == ["stone"] * 4


@pytest.mark.parametrize("crafted", ["oak_planks", "glass", "cobblestone", "furnace", "oak_log"])
@virtual
async def test_a_route_breaks_nothing_crafted_unless_told_to(crafted):
    for allowed in (False, True):
        async with playing(rules={"break_crafted": allowed}) as game:
            await corridor(game, height=2)
            await game.fill((4, Y, 0), (4, Y + 1, 0), crafted)
            await game.give("diamond_pickaxe", "diamond_axe")
            await (walk(game, (9, Y, 0)) if allowed else refused(game, (9, Y, 0), "unreachable"))


@pytest.mark.parametrize("held_back", ["sand", "water", "lava"])
@virtual
async def test_a_route_never_digs_out_what_holds_back_sand_or_fluid(held_back):
    async with playing() as game:
        await corridor(game, height=2)
        await game.fill((4, Y, 0), (4, Y + 1, 0), "dirt")
        await game.put((4, Y + 2, 0), held_back)
        await refused(game, (9, Y, 0), "unreachable")


@pytest.mark.parametrize("lag", [0, 0.3])
@virtual
async def test_pillars_and_bridges_use_only_cheap_blocks(lag):
    async with playing() as game:
        game.server.faults.lag = lag
        await corridor(game)
        await game.fill((3, GROUND - 6, 0), (5, GROUND, 0), "air")
        await game.fill((8, Y, 0), (10, Y + 2, 0), "bedrock")
        await game.give(torch=9, oak_sapling=9, diamond_block=9, sand=9)
        await refused(game, (9, Y + 3, 0), "unreachable")
        await game.give(cobblestone=9)
        progress = await walk(game, (9, Y + 3, 0))
        assert [change.block for change in progress.placed] == ["cobblestone"] * 5
        assert game.player.count("cobblestone") == 4


@pytest.mark.parametrize("goes_on", [False, True])
@pytest.mark.parametrize("goal", [(6, Y, 0), (-1, Y + 3, 0)], ids=["bridge", "pillar"])
@virtual
async def test_a_walk_cut_off_as_it_places_a_block_stays_on_that_block(goal, goes_on):
    async with playing() as game:
        await corridor(game)
        await game.fill((3, GROUND - 6, 0), (5, GROUND, 0), "air")
        await game.fill((-1, Y + 3, 0), (-1, Y + 5, 0), "air")
        await game.give(cobblestone=9)
        game.server.faults.lag = 0.3
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.walk_to, goal)
            await game.server.ticked.until(lambda: game.world.predicted)
            nursery.cancel_scope.cancel()
        if goes_on:
            await walk(game, goal)
        await trio.sleep(2)
        assert not game.server.violations and not game.world.predicted
        assert game.player.position.y >= max(Y, min(goal[1], Y + 1))


@virtual
async def test_a_route_is_planned_again_when_the_world_changes():
    async with playing() as game, trio.open_nursery() as nursery:

        async def wall():
            await trio.sleep(0.5)
            await game.fill((12, Y, -4), (12, Y + 2, 4), "bedrock")

        nursery.start_soon(wall)
        started = trio.current_time()
        assert (await walk(game, (20, Y, 0))).replans == 1
        assert trio.current_time() - started < 6


@pytest.mark.parametrize("height", [2, -2])
@virtual
async def test_two_blocks_above_or_below_is_not_arrival(height):
    async with playing(rules={"dig": False}) as game:
        await game.put((3, Y + height - 1, 0), "stone")
        await refused(game, (3, Y + height, 0), "unreachable")


@virtual
async def test_a_server_that_keeps_putting_us_back_is_named_without_reconnecting():
    async with playing(legal=False) as game, trio.open_nursery() as nursery:

        async def invisible_wall():
            while True:
                await game.server.ticked.until(lambda: game.player.position.x > 4)
                game.player.teleport(Vec3(3.5, Y, 0.5))

        await corridor(game)
        nursery.start_soon(invisible_wall)
        started = trio.current_time()
        assert "putting us back" in await refused(game, (9, Y, 0), "stuck")
        assert trio.current_time() - started < 8 and game.bot.connection.connects == 1
        nursery.cancel_scope.cancel()


@virtual
async def test_a_protected_block_is_given_up_and_gone_round():
    async with playing(rules={"dig_cost": 1}) as game:
        await game.fill((4, Y, -9), (4, Y + 3, 9), "bedrock")
        await game.fill((4, Y, 0), (4, Y + 1, 0), "dirt")
        await game.fill((-9, GROUND, -12), (9, GROUND, 12), "bedrock")
        await game.give("iron_shovel")
        game.server.faults.refuse_digs = lambda cell: True
        progress = await walk(game, (8, Y, 0))
        assert not progress.dug and progress.replans


@virtual
async def test_a_block_that_keeps_returning_is_given_up():
    async with playing(legal=False) as game, trio.open_nursery() as nursery:

        async def regrow():
            while True:
                await game.server.ticked.until(lambda: game.at(4, Y + 1, 0) == "air")
                await trio.sleep(0.04)
                game.server.set_block((4, Y + 1, 0), "dirt")

        await corridor(game, height=2)
        await game.put((4, Y + 1, 0), "dirt")
        nursery.start_soon(regrow)
        assert "keeps coming back" in await refused(game, (9, Y, 0), "stuck")
        assert sum(c.pos == (4, Y + 1, 0) for c in game.server.block_log) == 3
        nursery.cancel_scope.cancel()


@pytest.mark.parametrize(
    ("hazard", "y"),
    [
        *((name, Y) for name in ("fire", "soul_fire", "cactus", "sweet_berry_bush", "campfire")),
        *((name, GROUND) for name in ("lava", "magma_block", "powder_snow")),
    ],
)
@virtual
async def test_hazards_are_walked_round(hazard, y):
    async with playing(rules={"dig": False}) as game, trio.open_nursery() as nursery:
        await game.fill((4, y, -3), (4, y, 3), hazard)
        nursery.start_soon(walk, game, (8, Y, 0))
        await game.server.ticked.until(lambda: game.player.position.x > 3.7)
        assert abs(game.player.position.z - 0.5) > 3.8


@pytest.mark.parametrize("facing", ["east", "west"])
@pytest.mark.parametrize("door", ["oak_door", "oak_fence_gate"])
@pytest.mark.parametrize("is_open", [False, True])
@virtual
async def test_doors_are_opened_only_if_closed_and_left_as_they_were(door, facing, is_open):
    async with playing() as game:
        await corridor(game, height=2)
        for dy, half in enumerate(("lower", "upper") if door == "oak_door" else (None,)):
            halves = {"half": half} if half else {}
            await game.put((4, Y + dy, 0), door, facing=facing, open=is_open, **halves)
        before = game.server.world.get((4, Y, 0))
        progress = await walk(game, (9, Y, 0))
        assert (len(progress.opened), progress.dug) == (not is_open, [])
        for change in progress.opened:
            states = map(game.world.game.blocks.properties, (change.before, change.after))
            assert [state["open"] for state in states] == ["false", "true"]
        assert game.server.world.get((4, Y, 0)) == before


@virtual
async def test_a_door_that_will_not_open_is_tried_three_times():
    async with playing() as game:
        await corridor(game, height=2)
        for dy, half in enumerate(("lower", "upper")):
            await game.put((4, Y + dy, 0), "oak_door", facing="east", half=half)
        tries = []

        def ignore_clicks(message):
            tries.extend([message] if isinstance(message, UseItemOn) else [])
            return message in tries

        game.server.faults.drop = ignore_clicks
        assert "does not open" in await refused(game, (9, Y, 0), "stuck")
        assert len(tries) == 3


@pytest.mark.parametrize(
    ("block", "properties"),
    [("ladder", {"facing": "west"}), ("vine", {"east": True}), ("scaffolding", {"distance": 0})],
)
@virtual
async def test_climbing_up_and_down(block, properties):
    async with playing() as game:
        await corridor(game, height=10)
        await game.fill((4, Y, 0), (10, Y + 6, 0), "bedrock")
        await game.fill((3, Y, 0), (3, Y + 6, 0), block, **properties)
        await walk(game, (7, Y + 7, 0))
        await walk(game, (0, Y, 0))


@pytest.mark.parametrize("water", ["water", "kelp_plant", "seagrass"])
@virtual
async def test_crossing_a_lake_and_climbing_its_bank(water):
    async with playing(rules={"dig": False}) as game:
        await corridor(game, length=14, half_width=1)
        await game.fill((2, GROUND - 3, -1), (11, GROUND, 1), water)
        assert (await walk(game, (13, Y, 0))).swam
        await game.teleport(6, GROUND - 3, 0)
        await walk(game, (0, Y, 0))


@virtual
async def test_headway_against_a_current():
    async with playing() as game:
        await corridor(game, height=2)
        for level in range(7):
            await game.put((8 - level, Y, 0), "water", level=level)
        await walk(game, (10, Y, 0))


@virtual
async def test_a_sump_is_dived_through():
    async with playing() as game:
        await corridor(game)
        await game.fill((2, GROUND - 3, 0), (7, GROUND, 0), "water")
        await game.fill((4, GROUND - 1, 0), (5, Y + 5, 0), "bedrock")
        await walk(game, (9, Y, 0))


@virtual
async def test_left_alone_in_water_we_float():
    async with playing() as game:
        await game.fill((-2, GROUND - 5, -2), (2, GROUND, 2), "water")
        await game.settle(10)
        assert game.player.position.y > GROUND and not game.bot.status().submerged


@pytest.mark.parametrize("gap", [1, 2])
@virtual
async def test_gaps_are_leapt_only_with_parkour(gap):
    for parkour in (False, True):
        async with playing(rules={"parkour": parkour}) as game:
            await corridor(game)
            await game.fill((4, GROUND - 6, 0), (3 + gap, GROUND, 0), "air")
            await (walk(game, (9, Y, 0)) if parkour else refused(game, (9, Y, 0), "unreachable"))


@virtual
async def test_a_long_trip_goes_in_segments_as_chunks_load():
    async with playing(view_distance=2) as game:
        assert (await walk(game, (130, Y, 40))).replans >= 2


class Island(FlatTerrain):
    def column(self, x, z):
        return super().column(x, z) if abs(x) < 2 and -2 < z < 9 else None


@virtual
async def test_the_end_of_the_world_behind_us_is_not_taken_for_the_way_on():
    async with playing(terrain=Island, view_distance=2, spawn=(-10, Y, -16)) as game:
        await game.fill((-16, Y, -14), (20, Y + 2, -14), "bedrock")
        await walk(game, (30, Y, 100))


@virtual
async def test_the_end_of_the_loaded_world_is_named():
    async with playing(terrain=Island, view_distance=3, rules={"dig": False}) as game:
        assert "no terrain beyond 31," in await refused(game, (100, Y, 0), "unloaded")


@virtual
async def test_cancelling_releases_the_keys_within_two_ticks():
    async with playing() as game:
        with trio.move_on_after(1):
            await game.bot.walk_to((30, Y, 0))
        assert game.player.keys.forward
        await trio.sleep(0.1)
        assert not game.player.keys.forward and not game.player.sprinting


@virtual
async def test_arrival_at_a_silent_server_is_unknown():
    async with playing() as game:
        game.server.faults.stall = True
        with pytest.raises(Unconfirmed, match="silent"):
            await game.bot.walk_to((5, Y, 0))
        game.server.faults.stall = False


@virtual
async def test_creative_flight_goes_over_a_wall_and_hovers():
    async with playing(mode=GameMode.CREATIVE) as game:
        await game.fill((5, Y, -9), (5, Y + 9, 9), "stone")
        await game.bot.fly_to((12, Y + 3, 2))
        await game.settle(6)
        assert game.player.position.distance(Vec3(12.5, Y + 3, 2.5)) < 1
        await walk(game, (15, Y, 2))


@virtual
async def test_flight_in_survival_is_refused():
    async with playing() as game:
        with pytest.raises(BodyError, match="cannot fly in survival"):
            await game.bot.fly_to((0, Y + 5, 0))


@virtual
async def test_a_pause_on_a_ladder_loses_no_height():
    async with playing() as game:
        await game.fill((1, Y, 0), (1, Y + 19, 0), "bedrock")
        await game.fill((0, Y, 0), (0, Y + 19, 0), "ladder", facing="west")
        with trio.move_on_after(4):
            await game.bot.walk_to((1, Y + 20, 0))
        await game.settle(8)
        assert game.player.position.y > Y + 8
        await walk(game, (1, Y + 20, 0))


@virtual
async def test_arrival_is_unknown_while_the_server_lags_behind():
    async with playing() as game:
        game.server.faults.lag = 2.0
        with pytest.raises(Unconfirmed):
            await game.bot.walk_to((5, Y, 0))


@virtual
async def test_farmland_and_pressure_plates_are_kept_off():
    async with playing(rules={"dig": False}) as game:
        await game.fill((-3, Y, -3), (2, Y, 3), "stone")
        await game.fill((3, GROUND, -1), (3, GROUND, 1), "farmland")
        await game.fill((6, Y, -3), (6, Y, 3), "stone_pressure_plate")
        await game.teleport(0, Y + 1, 0)
        steps = (await game.bot.find_path((9, Y, 0))).steps
        assert not any(s.move == "drop" and game.at(*s.position) == "farmland" for s in steps)
        assert "stone_pressure_plate" not in [game.at(*step.position) for step in steps]


@virtual
async def test_a_stone_wall_under_a_plank_roof_is_walked_round():
    async with playing(rules={"dig_cost": 1}) as game:
        await game.fill((4, Y, -18), (6, Y + 1, 18), "stone")
        await game.give("diamond_pickaxe")
        assert (await game.bot.find_path((8, Y, 0))).dig
        await game.fill((4, Y + 2, -18), (6, Y + 2, 18), "oak_planks")
        assert all(c.block != "stone" for c in (await game.bot.find_path((8, Y, 0))).dig)


@virtual
async def test_a_goal_higher_than_we_can_build_is_refused_without_a_step():
    async with playing() as game:
        await game.give(dirt=20)
        await game.fill((40, -64, 0), (40, Y, 0), "air")
        assert "mid-air" in await refused(game, (40, 200, 0), "unreachable")
        assert not game.server.block_log


@pytest.mark.parametrize("crafted", [False, True])
@pytest.mark.parametrize(
    ("block", "height", "passable"),
    [("stone", 1, False), ("sand", 1, False), ("stone", 2, True), ("sand", 2, False)],
)
@virtual
async def test_a_protected_area_is_neither_dug_nor_made_to_fall(block, height, passable, crafted):
    cell = BlockPos(4, Y + height, 0)
    limits = Limits(protected=(Area(cell, cell),))
    async with playing(settings={"limits": limits}) as game:
        await corridor(game, height=2)
        await game.fill((4, Y, 0), (4, Y + 1, 0), "dirt")
        await game.put(cell, block)
        goal = Goal.near(Vec3(9.5, Y, 0.5), 0.0)
        route = await game.parts.planner.plan([goal], TravelRules(break_crafted=crafted))
        assert route.ending is (Ending.GOAL if passable else Ending.NO_PATH)


@virtual
async def test_an_avoided_area_is_walked_round_unless_we_start_in_it():
    ahead = Area(BlockPos(3, Y, -3), BlockPos(5, Y + 3, 3))
    async with playing(rules={"dig": False, "avoid": (ahead,)}) as game:
        steps = (await game.bot.find_path((9, Y, 0))).steps
        assert steps[-1].position.x > 7 and not any(step.position in ahead for step in steps)
        await game.teleport(4, Y, 0)
        await walk(game, (9, Y, 0))


@pytest.mark.parametrize("dig", [False, True])
@pytest.mark.parametrize("place", [False, True])
@virtual
async def test_with_no_route_only_what_the_rules_allow_is_suggested(dig, place):
    async with playing(rules={"dig": dig, "place": place}) as game:
        await corridor(game, height=2)
        await game.fill((4, Y, 0), (4, Y + 1, 0), "bedrock")
        with pytest.raises(BodyError) as raised:
            await game.bot.walk_to((9, Y, 0))
        hint = raised.value.hint
        assert ("pickaxe" in hint, "cobblestone" in hint) == (dig, place)


@virtual
async def test_no_jump_puts_the_head_into_lava_that_hangs_over_the_step():
    async with playing() as game:
        await game.fill((3, FEET, -6), (6, FEET, 6), "bedrock")
        await game.put((3, FEET + 3, 0), "lava", level=8)
        await game.bot.walk_to((5, FEET + 1, 0))
        assert not game.server.damage_log
