"""What the bot chooses by itself is wild or ours. The server's log of changes is the judge."""

import pytest

from actors import BlockPos, BodyError
from actors.world.claims import Claim, Maker
from tests.support.playing import FEET, GROUND, playing, virtual


async def hut(game, name, x=6, half=2):
    await game.fill((x - half, FEET, -half), (x + half, FEET + 3, half), name)
    await game.fill((x + 1 - half, FEET, 1 - half), (x + half - 1, FEET + 2, half - 1), "air")


def claim_hut(game, name):
    cells = (BlockPos(x, y, z) for x in range(-2, 3) for y in range(60, 68) for z in range(-2, 3))
    game.world.claims.set_claims((c, Claim(name, Maker.US)) for c in cells if game.at(*c) == name)


def changed(game):
    return [tuple(change.pos) for change in game.server.block_log]


@virtual
async def test_digging_by_name_looks_past_a_house_of_it():
    async with playing() as game:
        await hut(game, "sandstone", x=9, half=6)
        await game.give("iron_pickaxe")
        with pytest.raises(BodyError, match=r"at 3,6\d,-?\d looks like somebody's") as raised:
            await game.bot.collect("sandstone", 1)
        assert raised.value.reason == "not-ours" and not changed(game)
        await game.put((-16, FEET, 14), "sandstone")
        await game.bot.collect("sandstone", 1)
        assert changed(game) == [(-16, FEET, 14)]
        await game.bot.mine((3, FEET, 0))
        assert game.at(3, FEET, 0) == "air"


@virtual
async def test_obtain_leaves_a_dirt_hut_and_its_floor():
    async with playing() as game:
        await hut(game, "dirt", x=0)
        await game.fill((2, FEET, 0), (2, FEET + 1, 0), "air")
        job = await game.bot.jobs.start("obtain", {"item": "dirt", "count": 3})
        assert (await game.bot.jobs.wait(job.id)).status == "done"
        assert changed(game) and all(max(abs(x), abs(z)) > 2 for x, _, z in changed(game))


@pytest.mark.slow
@virtual
async def test_a_route_does_not_tunnel_into_a_locked_hall_and_says_why():
    async with playing(view_distance=2, rules={"search_radius": 16}) as game:
        await hut(game, "spruce_planks", x=12, half=8)
        await game.give("diamond_pickaxe", "diamond_shovel", dirt=16)
        with pytest.raises(BodyError, match=r"but through .* looks like somebody's"):
            await game.bot.walk_to((12, FEET, 0))
        assert not changed(game)


@virtual
async def test_a_route_puts_no_scaffold_in_somebodys_room():
    async with playing(view_distance=2, rules={"dig": False}) as game:
        await game.fill((-4, FEET, -4), (4, FEET + 7, 4), "oak_planks")
        await game.fill((-3, FEET, -3), (3, FEET + 6, 3), "air")
        await game.fill((3, FEET, 0), (3, FEET + 3, 0), "oak_planks")
        await game.give(dirt=16)
        with pytest.raises(BodyError, match="looks like somebody's"):
            await game.bot.walk_to((3, FEET + 4, 0))
        assert not changed(game)


@virtual
async def test_break_crafted_goes_through_the_gate():
    async with playing(view_distance=2, rules={"break_crafted": True}) as game:
        await hut(game, "oak_planks")
        await game.give("diamond_axe")
        await game.bot.walk_to((6, FEET, 0))
        assert game.player.position.cell == (6, FEET, 0)


@pytest.mark.parametrize(("name", "ours"), [("dirt", False), ("oak_planks", True)])
@virtual
async def test_walled_in_we_get_out_and_then_spare_the_next_wall(name, ours):
    async with playing(view_distance=3) as game:
        await hut(game, name, x=0)
        await game.fill((-2, GROUND, -2), (2, GROUND, 2), name)
        await game.fill((6, FEET, -12), (6, FEET + 1, 12), "dirt")
        if ours:
            claim_hut(game, name)
        await game.give("diamond_shovel", "diamond_axe")
        await game.bot.walk_to((9, FEET, 0))
        assert changed(game) and all(x <= 2 for x, _, _ in changed(game))


@virtual
async def test_shut_in_somebodys_house_we_stay():
    async with playing(view_distance=2) as game:
        await hut(game, "dirt", x=0)
        await game.put((1, FEET, 1), "chest")
        await game.put((2, FEET + 1, 0), "glass")
        with pytest.raises(BodyError, match="looks like somebody's"):
            await game.bot.walk_to((9, FEET, 0))
        assert not changed(game)


@virtual
async def test_our_own_house_is_no_quarry_and_no_short_cut():
    async with playing(view_distance=2, rules={"dig_cost": 0.1}) as game:
        await hut(game, "andesite", x=0)
        await game.fill((-2, FEET, 0), (-2, FEET + 1, 0), "air")
        await game.fill((-2, GROUND, -2), (2, GROUND, 2), "andesite")
        claim_hut(game, "andesite")
        await game.give("diamond_pickaxe")
        with pytest.raises(BodyError, match="what we have built"):
            await game.bot.collect("andesite", 1)
        await game.bot.walk_to((4, FEET, 0))
        assert not changed(game)


@virtual
async def test_the_builder_clears_bare_ground_by_a_hut_but_not_its_wall():
    async with playing(view_distance=2) as game:
        await hut(game, "dirt")
        await game.put((3, FEET, 3), "torch")
        row = game.bot.builder.box(BlockPos(3, 2, 1), "air")
        bill = await game.bot.builder.bill(row, BlockPos(2, GROUND, 2))
        assert (bill.to_clear, sorted(bill.skipped)) == (2, [(4, GROUND, 2), (4, FEET, 2)])
