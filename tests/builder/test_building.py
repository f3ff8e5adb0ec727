import random

import pytest
import trio

from actors import BlockPos, BodyError
from actors.builder import BuildReport
from actors.world.limits import Area, Limits
from tests.builder.sites import (
    HOUSE,
    ORIGIN,
    assert_built,
    build,
    is_outside,
    state_at,
    strays,
    supply,
)
from tests.support.playing import FEET, GROUND, playing, virtual


def small_world(*arguments, **options):
    return playing(*arguments, view_distance=2, **options)


@pytest.mark.slow
@pytest.mark.parametrize(("version", "lag"), [("1.20.1", 0.1), ("1.21.11", 0), ("26.3", 0.05)])
@virtual
async def test_the_example_house_draws_no_flag_from_the_anticheat(version, lag):
    async with playing(version, profile="anticheat", view_distance=2) as game:
        game.server.faults.lag = lag
        house = await game.bot.builder.load(HOUSE)
        await supply(game, house)
        await game.bot.builder.build(house, ORIGIN)
        assert_built(game.server, house)
        assert game.server.violations == []


@pytest.mark.slow
@virtual
async def test_a_house_cancelled_again_and_again_on_rough_ground_ends_as_drawn():
    dice = random.Random(5)
    async with small_world("1.20.1") as game:
        await game.fill((3, FEET, -5), (8, FEET + 1, 1), "dirt")
        await game.fill((5, FEET + 2, -5), (8, FEET + 2, 0), "dirt")
        await game.fill((-4, GROUND - 1, 2), (-1, GROUND, 6), "air")
        for cell in ((1, FEET, 1), (2, FEET, 3), (-3, FEET, 0)):
            await game.put(cell, "grass")
        await game.put((1, FEET, -1), "poppy")
        house = (await game.bot.builder.load(HOUSE)).rotated(90)
        await supply(game, house)
        game.server.faults.lag = 0.05
        for cancels in range(200):  # noqa: B007
            with trio.move_on_after(dice.uniform(0.1, 8.0)):
                await game.bot.builder.build(house, ORIGIN)
                break
        assert 10 < cancels < 199
        assert_built(game.server, house)
        assert is_outside(game, house)


@pytest.mark.slow
@pytest.mark.parametrize("creative", [False, True])
@virtual
async def test_a_box_with_no_door_is_shut_from_outside_with_nothing_left_in_it(creative):
    async with small_world() as game:
        report = await build(game, "hollow box oak_planks 0,0,0 4,4,4", creative=creative)
        assert (report.requested, report.placed, report.used["oak_planks"]) == (98, 98, 98)
        x, y, z = game.player.position.cell
        assert max(abs(x), abs(z)) > 2 and y == FEET
        broken = [c for c in game.server.block_log if game.server.game.blocks.is_air[c.new]]
        assert {game.server.game.blocks.of_state(c.old).name for c in broken} <= {"dirt"}


@pytest.mark.slow
@virtual
async def test_a_cellar_is_dug_lined_and_roofed_with_us_outside():
    async with small_world() as game:
        await build(game, "hollow box bricks 0,0,0 6,3,6", ORIGIN.offset(0, -4, 0), creative=True)
        assert game.player.position.y == FEET


@virtual
async def test_nothing_is_dug_that_holds_back_lava():
    async with small_world() as game:
        await game.put((3, GROUND, 0), "lava")
        with pytest.raises(BodyError, match="2,63,0: lava would flow in"):
            await build(game, "box air 0,0,0 0,0,0", BlockPos(2, GROUND, 0))
        assert game.server.block_log == []


@virtual
async def test_we_come_down_from_a_tower_unhurt_and_take_the_scaffolds_along():
    async with small_world() as game:
        await build(game, "box oak_planks 0,0,0 1,11,0")
        assert (game.player.position.y, game.player.health) == (FEET, 20)


@virtual
async def test_what_floats_is_propped_up_meanwhile():
    async with small_world() as game:
        await build(game, "line glass 0,3,0 2,5,2")


@virtual
async def test_scaffolds_are_only_cheap_blocks_that_the_build_does_not_need():
    async with small_world() as game:
        await game.give(torch=9, oak_sapling=9, diamond_block=9, dirt=9)
        blueprint = await game.bot.builder.parse("line dirt 0,0,0 0,8,0")
        with pytest.raises(BodyError, match="no dirt to scaffold with") as raised:
            await game.bot.builder.build(blueprint, ORIGIN)
        assert raised.value.reason == "incomplete"
        assert {change.pos[::2] for change in game.server.block_log} == {ORIGIN[::2]}


@virtual
async def test_what_the_legs_place_on_the_way_there_is_removed_too():
    async with small_world() as game:
        await game.fill((4, FEET, -40), (30, FEET + 1, 40), "bedrock")
        await build(game, "box oak_planks 0,0,0 1,0,0", BlockPos(22, FEET + 2, 0))
        assert len(game.server.block_log) > 2


@virtual
async def test_a_shortage_is_named_before_anything_is_placed():
    async with small_world() as game:
        await game.give(oak_slab=5, stone=1)
        text = "box stone 0,0,0 2,0,0\nline oak_slab[type=double] 0,1,0 2,1,0"
        with pytest.raises(BodyError, match="short of 2 stone, 1 oak_slab"):
            await game.bot.builder.build(await game.bot.builder.parse(text), ORIGIN)
        assert game.server.block_log == []


@pytest.mark.parametrize(
    ("limits", "origin", "reason"),
    [
        (Limits(protected=(Area.parse("0,64,-2,9,70,9"),)), ORIGIN, "protected"),
        (Limits(max_action_distance=10), (20, FEET, 0), "not-allowed"),
        (Limits(), (0, 319, 0), "out-of-world"),
    ],
)
@virtual
async def test_a_forbidden_site_is_refused_whole(limits, origin, reason):
    async with small_world(settings={"limits": limits}) as game:
        await game.give(stone=9)
        with pytest.raises(BodyError) as raised:
            await game.bot.builder.build(game.bot.builder.box(BlockPos(3, 2, 1), "stone"), origin)
        assert (raised.value.reason, game.server.block_log) == (reason, [])


@virtual
async def test_crafted_blocks_stay_unless_we_are_told_to_replace_them():
    async with small_world() as game:
        await game.give(stone=4)
        for x, name in enumerate(("oak_planks", "bedrock", "dirt", "stone")):
            await game.put(ORIGIN.offset(x, 0, 0), name)
        row, report = game.bot.builder.box(BlockPos(4, 1, 1), "stone"), BuildReport()
        with pytest.raises(BodyError, match="oak_planks is there and may be somebody's work"):
            await game.bot.builder.build(row, ORIGIN, report=report)
        assert (report.placed, len(report.skipped), report.failed) == (2, 2, {})
        assert game.at(*ORIGIN) == "oak_planks"
        with pytest.raises(BodyError, match="3 of 4 are right; -1,64,-2: bedrock cannot be broken"):
            await game.bot.builder.build(row, ORIGIN, replace=True)
        assert game.at(*ORIGIN) == "stone"


@virtual
async def test_the_counts_are_the_servers_when_it_refuses_cells():
    async with small_world() as game:
        await game.give(stone=9)
        game.server.faults.refuse_places = lambda cell: cell.x == ORIGIN.x
        floor, report = game.bot.builder.box(BlockPos(3, 1, 3), "stone"), BuildReport()
        with pytest.raises(BodyError, match="and 2 more: the server refused placing stone"):
            await game.bot.builder.build(floor, ORIGIN, report=report)
        assert (report.placed, len(report.failed), len(game.server.block_log)) == (6, 3, 6)


@virtual
async def test_five_refusals_in_a_row_end_it():
    async with small_world() as game:
        await game.give(stone=64)
        refused = []
        game.server.faults.refuse_places = lambda cell: refused.append(cell) or True
        floor, report = game.bot.builder.box(BlockPos(6, 1, 6), "stone"), BuildReport()
        with pytest.raises(BodyError, match="0 of 36 are right"):
            await game.bot.builder.build(floor, ORIGIN, report=report)
        assert (len(refused), len(report.failed)) == (5, 5)


@virtual
async def test_the_read_back_finds_and_mends_what_went_missing_meanwhile():
    async with small_world() as game, trio.open_nursery() as nursery:

        async def vandal():
            await game.world.until(lambda: len(game.server.block_log) > 10)
            game.server.set_block(game.server.block_log[0].pos, "air")

        nursery.start_soon(vandal)
        report = await build(game, "box stone 0,0,0 3,0,3", creative=True)
        assert report.used["stone"] == 17


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("line wall_torch[facing=east] 0,0,0 0,0,0", "nothing to place the wall_torch against"),
        ("line sand 0,1,0 0,1,0", "nothing to place the sand against"),
        ("line fire 0,0,0 0,0,0", "no item places fire"),
        ("line iron_door[open=true] 0,0,0 0,0,0", "only redstone moves an iron_door"),
    ],
)
@virtual
async def test_what_cannot_be_built_is_reported_with_its_cause(text, cause):
    async with small_world() as game:
        with pytest.raises(BodyError, match=cause):
            await build(game, text, creative=True)
        assert strays(game.server, {ORIGIN, ORIGIN.offset(0, 1, 0)}) == []


@virtual
async def test_a_property_that_no_click_decides_is_reported_as_inexact():
    async with small_world() as game:
        blueprint = await game.bot.builder.parse("line oak_stairs[shape=outer_left] 0,0,0 0,0,0")
        await supply(game, blueprint)
        report = await game.bot.builder.build(blueprint, ORIGIN)
        assert report.inexact == {ORIGIN: "oak_stairs has shape=straight"}
        assert state_at(game.server, ORIGIN)["shape"] == "straight"


@virtual
async def test_conjuring_into_a_full_inventory_replaces_only_plain_blocks():
    async with playing() as game:
        await game.give(diamond_sword=35, sand=1)
        await build(game, "box stone 0,0,0 1,0,0", creative=True)
        assert game.server.census() == {"diamond_sword": 35, "stone": 1}


async def grow_tree(game, foot, **leaves):
    await game.fill(foot.offset(0, 3, 0), foot.offset(0, 3, 0), "oak_leaves", **leaves)
    await game.fill(foot, foot.offset(0, 2, 0), "oak_log")


@virtual
async def test_a_trunk_is_in_the_way_like_earth_but_a_post_is_somebodys():
    async with small_world() as game:
        feet = [BlockPos(x, FEET, 4) for x in (-12, -6, 0, 6, 12)]
        await grow_tree(game, feet[0])
        await grow_tree(game, feet[1], persistent="true")
        await grow_tree(game, feet[2])
        await game.put(feet[2].offset(0, 0, 1), "oak_planks")
        await game.put(feet[3], "oak_log")
        await grow_tree(game, feet[4])
        await game.put(feet[4], "stripped_oak_log")
        row = game.bot.builder.box(BlockPos(25, 1, 1), "air")
        bill = await game.bot.builder.bill(row, feet[0])
        assert (bill.to_clear, sorted(bill.skipped)) == (1, feet[1:])


@virtual
async def test_logs_under_a_neighbours_leaves_are_no_tree_but_a_crooked_trunk_is():
    async with small_world() as game:
        post, wall, crooked = (BlockPos(x, FEET, 4) for x in (-8, 0, 8))
        await game.fill(post, post.offset(0, 1, 0), "oak_log")
        await grow_tree(game, post.offset(2, 0, 0))
        await game.fill(wall.offset(0, 0, -2), wall.offset(0, 2, 0), "spruce_log")
        await game.put(wall.offset(0, 3, 0), "oak_leaves")
        await game.put(crooked, "oak_log")
        await grow_tree(game, crooked.offset(1, 1, 1))
        bill = await game.bot.builder.bill(game.bot.builder.box(BlockPos(17, 1, 1), "air"), post)
        assert (bill.trunks, sorted(bill.skipped)) == (
            {post.offset(2, 0, 0), crooked},
            [post, wall],
        )


@pytest.mark.parametrize("as_job", [False, True])
@virtual
async def test_a_trunk_is_still_known_after_its_leaves_are_cleared_and_a_break(as_job):
    async with small_world() as game:
        foot, text = BlockPos(2, FEET, 0), "box air 0,0,0 0,3,0"
        await grow_tree(game, foot)
        blueprint = await game.bot.builder.parse(text)
        async with trio.open_nursery() as nursery:
            if as_job:
                job = await game.bot.jobs.start("build", {"origin": foot, "text": text})
            else:
                nursery.start_soon(game.bot.builder.build, blueprint, foot)
            await game.server.ticked.until(lambda: game.at(2, FEET + 3, 0) == "air", 20)
            nursery.cancel_scope.cancel()
        assert game.at(*foot) == "oak_log"
        if as_job:
            await game.bot.jump()
            assert (await game.bot.jobs.wait(job.id, 100)).status == "done"
        else:
            await game.bot.builder.build(blueprint, foot)
        assert_built(game.server, blueprint, foot)
