"""Blocks that take more than one click, liquids, and pits."""

import pytest

from actors import BlockPos, BodyError
from actors.builder.blueprint import Frame, Wanted, blueprint_of
from actors.builder.walking import Ground
from actors.movement.search.traits import traits_of
from actors.protocol.messages import GameMode
from actors.sim.server.entities.frames import ItemFrame
from tests.builder.sites import assert_built, build, state_at, strays
from tests.support.playing import FEET, GROUND, playing, virtual

AT = BlockPos(2, GROUND, 0)
CHESTS = ("single", "left", "right")


def watched(version="1.21.11"):
    return playing(version, profile="anticheat", view_distance=2)


def drawn(*cells):
    """Each is a block and where it goes."""
    return "\n".join(f"box {name} {at} {at}" for name, at in map(str.split, cells))


async def build_for(game, blueprint, cost, origin=AT):
    """With what the bill asks for, which is `cost`, and nothing else."""
    assert (await game.bot.builder.bill(blueprint, origin)).needed == cost
    await game.give(**cost)
    report = await game.bot.builder.build(blueprint, origin)
    assert_built(game.server, blueprint, origin)
    assert (report.inexact, game.server.violations) == ({}, [])
    assert (await game.bot.builder.bill(blueprint, origin)).needed == {}


@virtual
async def test_a_block_is_used_until_it_is_as_drawn():
    text = drawn(
        *("farmland 0,0,0", "wheat 0,1,0", "dirt_path 0,0,1", "stripped_oak_log[axis=x] 1,1,0"),
        *("candle[candles=4,lit=true] 1,1,1", "snow[layers=3] 1,1,2", "potted_azalea_bush 0,1,2"),
        *("repeater[delay=4] 0,1,3", "comparator[mode=subtract] 1,1,3"),
    )
    cost = {
        "wooden_hoe": 1,
        "wooden_shovel": 1,
        "wooden_axe": 1,
        "flint_and_steel": 1,
        "candle": 4,
        "snow": 3,
    }
    cost |= dict.fromkeys(["wheat_seeds", "oak_log", "flower_pot", "azalea"], 1)
    async with watched() as game:
        blueprint = await game.bot.builder.parse(text)
        await build_for(game, blueprint, cost | {"repeater": 1, "comparator": 1})
        assert len(game.server.census()) == 4


@pytest.mark.slow
@pytest.mark.parametrize(("version", "creative"), [("1.20.1", False), ("26.3", True)])
@virtual
async def test_signs_frames_and_the_rarer_fittings(version, creative):
    text = drawn(
        *("stone 0,1,0", "oak_sign[rotation=12] 1,1,2", "red_wall_banner[facing=east] 1,1,0"),
        *("sea_pickle[pickles=2,waterlogged=false] 0,1,3", "water_cauldron[level=3] 2,1,3"),
        *("campfire[lit=false] 3,1,0", "note_block[note=2] 3,1,3", "lava 7,0,1"),
        *(f"chest[facing=north,type={kind}] {x},1,5" for x, kind in enumerate(CHESTS)),
    )
    async with watched(version) as game:
        cells, blocks = dict((await game.bot.builder.parse(text)).cells), game.world.game.blocks
        sign = cells[BlockPos(1, 1, 2)]
        cells[BlockPos(1, 1, 2)] = Wanted(sign.block, sign.properties, ("Mill", "", "closed"))
        frame = Frame("item_frame", "south", "apple")
        cells[BlockPos(0, 1, 1)] = Wanted(blocks.named("air"), frame=frame)
        blueprint = blueprint_of(cells)
        if creative:
            game.player.set_mode(GameMode.CREATIVE)
        await game.give(**{} if creative else (await game.bot.builder.bill(blueprint, AT)).needed)
        await game.bot.builder.build(blueprint, AT)
        assert_built(game.server, blueprint, AT)
        level = game.player.level
        assert level.signs.at(AT.offset(1, 1, 2)).front == ("Mill", "", "closed", "")
        [hung] = [each for each in level.entities.by_id.values() if isinstance(each, ItemFrame)]
        assert (hung.position.cell, hung.stack.name) == (AT.offset(0, 1, 1), "apple")
        assert game.server.violations == []


@virtual
async def test_a_track_that_doubles_back_and_climbs_keeps_its_shapes():
    shapes = {"0,1,0": "east_west", "1,1,0": "east_west", "2,1,0": "east_west"}
    shapes |= {"3,1,0": "south_west", "3,1,1": "north_west", "2,1,1": "south_east"}
    shapes |= {"2,1,2": "ascending_south", "2,2,3": "north_south"}
    text = drawn("stone 2,1,3", *(f"rail[shape={shape}] {at}" for at, shape in shapes.items()))
    async with watched() as game:
        await build_for(game, await game.bot.builder.parse(text), {"rail": 8, "stone": 1})


@virtual
async def test_two_buckets_fill_a_pool_and_waterlog_a_slab():
    text = "box water 0,0,0 2,0,1\n" + drawn("oak_slab[waterlogged=true] 0,0,3")
    async with watched() as game:
        await game.fill(AT, AT.offset(2, 0, 1), "air")
        await build_for(
            game, await game.bot.builder.parse(text), {"water_bucket": 2, "oak_slab": 1}
        )


@virtual
async def test_liquid_is_poured_only_where_it_stays_as_drawn_and_lights_nothing():
    async with watched() as game:

        async def refusals(*cells):
            bill = await game.bot.builder.bill(await game.bot.builder.parse(drawn(*cells)), AT)
            return [*bill.skipped.values(), *bill.left_dry.values()]

        assert "water would run out at" in (await refusals("water 0,1,0"))[0]
        assert "would run out at" in (await refusals("oak_slab[waterlogged=true] 0,1,0"))[0]
        assert await refusals("oak_leaves[waterlogged=true] 0,1,0") == []
        assert await refusals("lava 0,0,0", "oak_planks 2,1,0") == [
            "the lava would set fire to the oak_planks at 4,64,0"
        ]
        assert await refusals("lava 0,0,0", "glass 0,1,0", "bricks 2,1,0") == []
        assert "would meet" in (await refusals("lava 0,0,0", "water 1,0,0"))[0]
        fall = ("water 0,1,0", "water[level=1] 1,1,0", "water[level=8] 1,0,0")
        assert await refusals(*fall) == []

        await game.put(AT, "water")
        fence = await game.bot.builder.parse(drawn("oak_fence 0,0,0"))
        assert (await game.bot.builder.bill(fence, AT)).needed == {"oak_fence": 1}

        await game.put(AT, "torch")
        await game.put(AT.offset(1, 0, 0), "air")
        with pytest.raises(BodyError, match="torch at 2,63,0 is in the way of the water"):
            await build(game, "box water 0,0,0 1,0,0", AT, creative=True)
        assert game.server.block_log == []


@virtual
async def test_somebodys_blocks_are_not_reworked():
    async with watched() as game:
        await game.put(AT.offset(0, 1, 0), "repeater")
        await game.put(AT.offset(1, 1, 0), "oak_leaves", persistent="true")
        text = drawn("repeater[delay=2] 0,1,0", "oak_leaves[waterlogged=true] 1,1,0")
        with pytest.raises(BodyError, match="repeater is there and may be somebody's"):
            await build(game, text, AT, creative=True)
        assert game.server.block_log == []


@pytest.mark.parametrize("liquid", ["water", pytest.param("lava", marks=pytest.mark.slow)])
@virtual
async def test_a_room_is_walled_off_from_a_pond_and_drained(liquid):
    async with watched() as game:
        low = AT.offset(0, -1, 0)
        await game.fill(low, AT.offset(3, 0, 1), liquid)
        room = "box air 0,0,0 1,1,1"
        bill = await game.bot.builder.bill(await game.bot.builder.parse(room), low)
        assert set(bill.skipped.values()) == {f"{liquid} would flow back in from 4,62,0"}
        blueprint = await game.bot.builder.parse(f"{room}\nbox bricks 2,0,0 2,1,1\n")
        await build_for(game, blueprint, {"bricks": 4, "dirt": 4 if liquid == "water" else 8}, low)
        assert (state_at(game.server, AT.offset(3, 0, 0))["name"], game.player.health) == (
            liquid,
            20,
        )


@pytest.mark.slow
@virtual
async def test_a_floor_is_laid_at_the_bottom_of_a_deep_pit():
    async with watched() as game:
        await game.fill((-12, FEET, -12), (12, FEET + 6, 12), "dirt")
        await game.fill((2, FEET, 0), (5, FEET + 6, 3), "air")
        await game.teleport(0, FEET + 7, 0)
        await game.give(bricks=16, iron_shovel=1)
        floor = game.bot.builder.box(BlockPos(4, 1, 4), "bricks")
        report = await game.bot.builder.build(floor, (2, FEET, 0))
        assert (report.placed, game.player.health, game.server.violations) == (16, 20, [])
        assert game.player.position.y >= FEET + 6
        assert {game.at(*cell) for cell in strays(game.server, ())} == {"air", "bricks"}


@virtual
async def test_the_gap_between_opposite_ladders_is_no_way_out():
    async with watched() as game:
        passable = []
        for facing in ("east", "west"):
            await game.put((3, FEET, 0), "ladder", facing="east")
            await game.put((3, FEET + 1, 0), "ladder", facing=facing)
            ground = Ground(game.world.terrain, traits_of(game.world.game), set(), 1.25, 3.0)
            passable.append(ground.is_clear(3, 0, FEET, FEET + 2))
        assert passable == [True, False]
