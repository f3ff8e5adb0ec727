"""Structures by sight, whose they are, and the lines of eyes of ender."""

from functools import partial

import pytest

from actors import BlockPos, Stack
from actors.gate import whose_block
from actors.gate.loot import is_untouched, structure_of
from actors.skills.travel import seabed, structures
from actors.skills.travel.eyes import Line, next_stop
from tests.support.playing import FEET, playing, virtual
from tests.support.strongholds import PlainWithStrongholds


def thrown(start, target):
    """As a server reports it: 12 blocks along, to a 4096th."""
    end = start + 12 * (target - start) / abs(target - start)
    return Line(start.real, start.imag, *(round(n * 4096) / 4096 for n in (end.real, end.imag)))


@pytest.mark.parametrize(
    ("targets", "throws"),
    [
        ([1200 - 672j], 2),
        ([-2304 + 1408j], 2),
        ([48 + 16j], 2),
        ([9600 + 16j], 3),
        ([2000 + 0j, -976 + 1760j], 3),
    ],
)
def test_few_eyes_locate_a_stronghold_even_if_the_nearest_changes(targets, throws):
    lines, stop, is_there = [], 0.5 + 0.5j, False
    while not is_there:
        lines.append(thrown(stop, targets[min(len(lines), len(targets) - 1)]))
        stop, is_there = next_stop(lines)
    assert len(lines) == throws
    assert abs(stop - targets[-1]) < 3


@virtual
async def test_a_fortress_counts_once_it_is_in_sight_and_a_castle_never():
    async with playing(view_distance=2) as game:
        nether, brick = game.server.level("the_nether"), BlockPos(20, FEET + 2, 0)
        game.player.teleport((0.5, FEET, 0.5), level=nether)
        nether.fill((20, FEET, -7), (34, FEET + 7, 7), "nether_bricks")
        nether.fill((21, FEET + 1, -6), (33, FEET + 6, 6), "air")
        await game.settle(1)
        assert await structures.sight(game.world, "fortress") is None
        assert not whose_block(game.world, brick).is_free

        nether.fill((22, FEET, -2), (26, FEET + 6, 2), "nether_bricks")  # A pier.
        nether.fill((2, FEET, -3), (2, FEET + 4, 3), "netherrack")
        await game.settle()
        assert await structures.sight(game.world, "fortress") is None
        assert structures.known(game.world, "fortress") is None

        nether.fill((2, FEET, -3), (2, FEET + 4, 3), "air")
        await game.settle()
        assert (await structures.sight(game.world, "fortress")).x == 20
        assert structures.known(game.world, "fortress").x == 20
        assert whose_block(game.world, brick).is_free

        for brought in ("furnace", "torch", "nether_brick_slab"):
            nether.set_block((21, FEET + 1, 4), brought)
            await game.settle(0.1)
            assert not whose_block(game.world, brick).is_free, brought

        for width, is_wild in ((2, True), (3, False)):  # A fortress's bed, and a farm.
            nether.fill((21, FEET, 5 - width), (25, FEET, 4), "soul_sand")
            nether.fill((21, FEET + 1, 5 - width), (25, FEET + 1, 4), "nether_wart")
            await game.settle(0.1)
            assert whose_block(game.world, BlockPos(21, FEET + 1, 4)).is_free == is_wild


@virtual
async def test_a_base_of_a_bastions_bricks_is_somebodys():
    async with playing(view_distance=2) as game:
        nether, wall = game.server.level("the_nether"), BlockPos(5, FEET + 2, 0)
        game.player.teleport((0.5, FEET, 0.5), level=nether)
        nether.fill((5, FEET, -7), (19, FEET + 7, 7), "polished_blackstone_bricks")
        nether.fill((5, FEET + 4, -7), (19, FEET + 4, 7), "cracked_polished_blackstone_bricks")
        nether.fill((6, FEET + 1, -6), (18, FEET + 6, 6), "air")
        await game.settle(1)
        assert not whose_block(game.world, wall).is_free

        nether.fill((6, FEET + 1, -6), (18, FEET + 3, 6), "blackstone")
        await game.settle(0.1)
        assert whose_block(game.world, wall).is_free


@virtual
async def test_a_storeroom_in_a_fortress_is_not_loot():
    async with playing(view_distance=2) as game:
        nether, chest = game.server.level("the_nether"), BlockPos(4, FEET, 0)
        game.player.teleport((0.5, FEET, 0.5), level=nether)
        nether.fill((-7, FEET - 4, -7), (7, FEET - 1, 7), "nether_bricks")
        nether.set_block(chest, "chest")
        await game.settle(1)
        fortress, diamond = structure_of(game.world, chest), game.world.game.items.named("diamond")
        assert is_untouched(game.world.game, fortress, [Stack(diamond, 6)])
        assert not is_untouched(game.world.game, fortress, [Stack(diamond, 20)] * 2)

        nether.set_block(chest, "chest", facing="north", type="left")
        nether.set_block(chest.offset(1, 0, 0), "chest", facing="north", type="right")
        await game.settle(0.1)
        assert structure_of(game.world, chest) is None


@virtual
async def test_a_stronghold_is_wild_with_its_chests_but_a_cellar_of_its_bricks_is_not():
    def terrain(game):
        return PlainWithStrongholds(game, 1, (0, 0))

    async with playing(terrain=terrain, view_distance=2) as game:
        plan = game.server.overworld.terrain.strongholds.plan((0, 0))
        corridor = next(piece for piece in plan if piece.kind.name == "chest corridor")
        wall, chest = BlockPos(*corridor.at(0, 2, 0)), BlockPos(*corridor.at(3, 2, 3))
        await game.teleport(*corridor.at(1, 1, 3))
        assert whose_block(game.world, wall).is_free
        assert not whose_block(game.world, chest).is_free
        assert structure_of(game.world, chest).name == "stronghold"

        await game.put(corridor.at(1, 1, 5), "chest", type="left")
        assert not whose_block(game.world, wall).is_free
        await game.put(corridor.at(1, 1, 5), "crafting_table")
        assert not whose_block(game.world, wall).is_free
        assert structure_of(game.world, chest) is None

        await game.teleport(400, FEET, 0)
        for y, kind in enumerate(("mossy_", "cracked_", "", "mossy_", ""), 40):
            game.server.fill((396, y, -4), (404, y, 4), f"{kind}stone_bricks")
        await game.fill((397, 41, -3), (403, 43, 3), "air")
        await game.teleport(400, 41, 0)
        assert await structures.sight(game.world, "stronghold") is None
        assert not whose_block(game.world, BlockPos(404, 42, 0)).is_free


@virtual
async def test_it_dives_through_ice_and_shuts_itself_into_the_floor_of_a_sea():
    async with playing(view_distance=2, profile="anticheat") as game:
        game.server.fill((-19, FEET - 24, -19), (19, FEET - 21, 19), "stone")
        game.server.fill((-19, FEET - 20, -19), (19, FEET - 2, 19), "water")
        await game.fill((-19, FEET - 1, -19), (19, FEET - 1, 19), "ice")
        await game.give("stone_pickaxe", dirt=1)
        assert await game.bot._context.act(
            "diving", partial(seabed.go_under, near=BlockPos(3, FEET, 0))
        )
        assert game.player.position.y == FEET - 23 and not game.world.pose.in_water
        assert not game.server.damage_log and not game.server.violations
