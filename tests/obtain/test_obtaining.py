"""`obtain` in small made-up worlds. The server's inventory and blocks are the judge."""

from collections import Counter
from contextlib import asynccontextmanager
from itertools import product

import pytest

from actors import Area, BlockPos, Limits, Stack
from actors.protocol.messages import UseItemOn
from actors.workshop import Site
from actors.world.claims import Claim, Maker
from tests.support.playing import FEET, GROUND, playing, virtual

STORE = BlockPos(3, FEET, 0)


def carried(game):
    totals = Counter()
    for stack in filter(None, game.player.inventory.slots):
        totals[stack.name] += stack.count
    return totals


async def obtain(game, item, count=1, seconds=900):
    job = await game.bot.jobs.start("obtain", {"item": item, "count": count})
    return await game.bot.jobs.wait(job.id, seconds)


async def succeeds(game, item, count=1, seconds=900):
    job = await obtain(game, item, count, seconds)
    assert job.status == "done", job
    assert carried(game)[item] >= count


async def plant(game, x, z, wood="oak"):
    await game.fill((x - 1, FEET + 4, z - 1), (x + 1, FEET + 5, z + 1), f"{wood}_leaves")
    await game.fill((x, FEET, z), (x, FEET + 4, z), f"{wood}_log")


def give_worn(game, name, uses_left):
    item = game.server.game.items.named(name)
    game.player.inventory.add(Stack(item, damage=item.max_damage - uses_left))
    game.player.window.send_all()


def take_away(game, name):
    inventory = game.player.inventory
    inventory.slots[:] = [None if s and s.name == name else s for s in inventory.slots]
    game.player.window.send_all()


@asynccontextmanager
async def quarry(**options):
    """Stone right up to the surface."""
    async with playing(**options) as game:
        await game.fill((-20, GROUND - 8, -20), (20, GROUND, 20), "stone")
        yield game


async def pocket(game, x, y, z, ore):
    """Ore that we once saw, by a bubble of air that is sealed now."""
    await game.put((x, y, z), ore)
    await game.put((x, y + 1, z), "air")
    game.world.vision.note([BlockPos(x, y, z)])


@virtual
async def test_a_stone_pickaxe_from_a_tree_and_the_table_comes_along():
    async with quarry() as game:
        await plant(game, 6, 0, "cherry")
        await succeeds(game, "stone_pickaxe")
        assert carried(game)["crafting_table"] == 1
        assert not (await game.bot.find_blocks("crafting_table", 24, 8)).total


@virtual
async def test_a_log_cabin_and_a_lamp_post_are_left_for_a_farther_tree():
    async with playing() as game:
        await game.fill((3, FEET, 0), (3, FEET + 2, 0), "spruce_log")
        await game.fill((4, FEET, 0), (4, FEET + 2, 2), "spruce_planks")
        await game.put((3, FEET + 4, 0), "spruce_leaves")
        await game.fill((-3, FEET, 0), (-3, FEET + 2, 0), "birch_log")
        await game.put((-3, FEET + 3, 0), "birch_leaves", persistent="true")
        await plant(game, 0, 25)
        await succeeds(game, "crafting_table")
        assert [game.at(x, FEET + y, 0) for x in (3, -3) for y in range(3)] == (
            ["spruce_log"] * 3 + ["birch_log"] * 3
        )


@pytest.mark.slow
@virtual
async def test_it_explores_for_a_tree_that_is_out_of_sight():
    async with playing(view_distance=2) as game:
        await plant(game, 4, 100)
        await succeeds(game, "stick", 4)


@pytest.mark.parametrize(("xray", "taken"), [(False, (12, GROUND, 0)), (True, (2, GROUND - 3, 3))])
@virtual
async def test_a_hidden_ore_is_a_target_only_with_xray(xray, taken):
    async with quarry(settings={"xray": xray}) as game:
        await game.put((2, GROUND - 3, 3), "coal_ore")
        await game.put((12, GROUND, 0), "coal_ore")
        await game.give("stone_pickaxe")
        await succeeds(game, "coal")
        assert [at for at in ((12, GROUND, 0), (2, GROUND - 3, 3)) if game.at(*at) == "air"] == [
            taken
        ]


@pytest.mark.slow
@virtual
async def test_with_no_ore_in_the_open_it_lights_a_tunnel_at_the_ores_depth():
    async with playing() as game:
        await game.fill((-16, 40, -16), (47, GROUND, 16), "stone")
        await game.fill((30, 41, -16), (31, 47, 16), "coal_ore")
        game.show("zombie", (-30, FEET, 0))
        await game.give("iron_pickaxe", torch=9)
        await succeeds(game, "coal", 2)
        tunnel = product(range(-16, 30), range(42, 47), range(-4, 5))
        assert 2 <= sum("torch" in game.at(*cell) for cell in tunnel) == 9 - carried(game)["torch"]


@virtual
async def test_an_ore_beside_lava_is_passed_over():
    async with quarry() as game:
        await pocket(game, 3, GROUND - 2, 0, "coal_ore")
        await game.put((3, GROUND - 3, 0), "lava")
        await pocket(game, -14, GROUND - 2, 0, "coal_ore")
        await game.give("stone_pickaxe")
        await succeeds(game, "coal")
        assert game.at(3, GROUND - 2, 0) == "coal_ore"


@virtual
async def test_a_pickaxe_that_wears_out_is_replaced():
    async with quarry() as game:
        give_worn(game, "wooden_pickaxe", 4)
        await game.give("crafting_table", stick=2)
        await succeeds(game, "cobblestone", 30)
        assert carried(game)["stone_pickaxe"] == 1


@virtual
async def test_the_last_uses_of_an_iron_pickaxe_are_kept_for_the_diamond():
    async with quarry() as game:
        await pocket(game, 9, GROUND - 8, 0, "diamond_ore")
        give_worn(game, "iron_pickaxe", 2)
        await game.give("stone_pickaxe")
        await succeeds(game, "diamond")
        assert carried(game)["iron_pickaxe"] == 1


@asynccontextmanager
async def laden(**options):
    """One free slot, and a shaft of three kinds of rubble above the coal."""
    async with quarry(**options) as game:
        for depth, name in enumerate(("granite", "diorite", "andesite") * 2):
            await game.fill((-20, GROUND - depth, -20), (20, GROUND - depth, 20), name)
        await pocket(game, 0, GROUND - 8, 0, "coal_ore")
        await game.give("stone_pickaxe", tuff=34 * 64)
        yield game


@virtual
async def test_room_is_made_from_its_own_rubble_and_never_from_what_we_had():
    async with laden() as game:
        await succeeds(game, "coal")
        assert carried(game)["tuff"] == 34 * 64


@virtual
async def test_with_dropping_forbidden_a_full_inventory_blocks_the_job():
    async with laden(settings={"limits": Limits(allow_drop_items=False)}) as game:
        job = await obtain(game, "coal")
        assert (job.status, job.error.reason) == ("blocked", "full")


@virtual
async def test_neither_targets_nor_tunnels_are_in_a_protected_area():
    area = Area(BlockPos(-6, 0, -6), BlockPos(6, 99, 6))
    async with quarry(settings={"limits": Limits(protected=(area,))}) as game:
        await pocket(game, 2, GROUND - 2, 0, "coal_ore")
        await pocket(game, 7, GROUND - 7, 0, "coal_ore")
        await game.give("stone_pickaxe")
        before = game.bot.read_blocks((-6, 50, -6), (6, 70, 6))
        await succeeds(game, "coal")
        assert (game.bot.read_blocks((-6, 50, -6), (6, 70, 6)) == before).all()


@virtual
async def test_our_chest_is_drawn_on_and_a_strangers_is_not():
    async with playing() as game:
        ours, theirs = (3, FEET, 0), (-2, FEET, 0)
        for cell in (ours, theirs):
            await game.put(cell, "chest")
        ingots = Stack(game.server.game.items.named("iron_ingot"), 9)
        game.server.set_contents(theirs, [ingots])
        await game.bot.use_block(theirs)
        await game.give(iron_ingot=5)
        await game.bot.workshop.put("iron_ingot", site=Site(ours))
        await game.settle(3)
        await succeeds(game, "shears")
        assert [s.count for c in (ours, theirs) for s in game.server.contents(c) if s] == [3, 9]


@virtual
async def test_meat_is_hunted_and_cooked_and_the_furnace_comes_along():
    async with playing() as game:
        game.server.summon("cow", (9.5, FEET, 0.5))
        await game.give("furnace", "coal", "wooden_pickaxe")
        await succeeds(game, "cooked_beef")
        assert carried(game)["furnace"] == 1


@virtual
async def test_what_cannot_be_obtained_blocks_at_once_and_is_named():
    async with playing() as game:
        job = await obtain(game, "beacon", seconds=2)
        assert job.status == "blocked"
        assert "nether_star: no recipe makes it" in job.error.why


@pytest.mark.slow
@pytest.mark.parametrize("period", [1.3, 3.7])
@virtual
async def test_it_finishes_however_often_calls_take_the_body_and_the_line_drops(period):
    async with quarry() as game:
        await plant(game, 5, 0)
        await pocket(game, -4, GROUND - 1, 0, "iron_ore")
        job = await game.bot.jobs.start("obtain", {"item": "iron_ingot"})
        for turn in range(300):
            job = await game.bot.jobs.wait(job.id, 3 + period * (1 + turn % 3))
            if job.status == "done":
                break
            if turn % 5 == 4:
                await game.bot.connect("sim", force=True)
            else:
                await game.bot.jump()
        assert job.status == "done" and carried(game)["iron_ingot"] == 1, job
        assert carried(game)["furnace"] == carried(game)["crafting_table"] == 1


@virtual
async def test_it_stays_within_the_users_distance():
    async with playing(settings={"limits": Limits(max_action_distance=12)}) as game:
        await plant(game, 30, 0)
        job = await obtain(game, "stick")
        assert job.status == "blocked" and "no oak_log within 12 blocks" in job.error.why
        assert game.at(30, FEET, 0) == "oak_log"
        await game.teleport(25, FEET, 0)
        await succeeds(game, "stick")


@virtual
async def test_it_goes_back_to_an_ore_that_it_remembers():
    async with quarry(view_distance=2) as game:
        await game.put((3, GROUND, 0), "emerald_ore")
        await game.settle(10)
        await game.teleport(-200, FEET, 150)
        await game.give("iron_pickaxe")
        await game.settle(3)
        assert not game.world.terrain.is_loaded(BlockPos(3, GROUND, 0))
        # The walk there takes about a minute; the spiral would take five to come by.
        assert (await obtain(game, "emerald", seconds=100)).status == "done"
        assert game.at(3, GROUND, 0) == "air" and carried(game)["emerald"] == 1


@virtual
async def test_it_shuns_the_place_where_monsters_killed_it():
    async with quarry() as game:
        await pocket(game, 14, GROUND - 1, 0, "coal_ore")
        await pocket(game, -19, GROUND - 8, 0, "coal_ore")
        await game.give("stone_pickaxe")
        job = await game.bot.jobs.start("obtain", {"item": "coal"})
        await game.server.ticked.until(lambda: game.player.position.x > 8)
        game.show("zombie", (11, FEET, 3))
        await game.settle(0.1)
        game.server.kill(game.player)
        await game.settle(1)
        await game.give("stone_pickaxe")
        assert (await game.bot.jobs.wait(job.id, 200)).status == "done"
        assert game.at(14, GROUND - 1, 0) == "coal_ore"


@virtual
async def test_being_given_the_item_during_a_search_ends_the_job():
    async with playing(view_distance=2) as game:
        job = await obtain(game, "stick", seconds=2)
        assert job.phase.startswith("searching")
        await game.give("stick")
        assert (await game.bot.jobs.wait(job.id, 30)).status == "done"


@virtual
async def test_an_ingredient_lost_on_the_way_to_the_table_is_gathered_again():
    async with quarry() as game:
        await game.put((0, FEET, 6), "crafting_table")
        await game.give("stone_pickaxe", cobblestone=8)
        job = await game.bot.jobs.start("obtain", {"item": "furnace"})
        await game.server.ticked.until(lambda: game.player.position.z > 0.6)
        take_away(game, "cobblestone")
        assert (await game.bot.jobs.wait(job.id, 200)).status == "done"
        assert carried(game)["furnace"] == 1


@virtual
async def test_what_is_lost_while_packing_up_is_not_claimed():
    async with playing() as game:
        await game.give("crafting_table", oak_planks=16)
        job = await game.bot.jobs.start("obtain", {"item": "chest"})
        await game.server.ticked.until(lambda: carried(game)["chest"])
        await game.settle()
        take_away(game, "chest")
        assert (await game.bot.jobs.wait(job.id, 60)).status == "done"
        assert carried(game)["chest"] == 1


@virtual
async def test_what_it_came_for_is_not_thrown_away_to_make_a_pickaxe():
    async with quarry() as game:
        await game.put((2, GROUND, 0), "copper_ore")
        await pocket(game, 8, GROUND - 2, 0, "copper_ore")
        await game.fill((8, GROUND - 3, -1), (9, GROUND - 3, 1), "copper_ore")
        give_worn(game, "stone_pickaxe", 13)
        await game.give("crafting_table", stick=3, cobblestone=4, tuff=30 * 64)
        job = await obtain(game, "raw_copper", 6)
        assert job.status == "done" and carried(game)["stone_pickaxe"] == 2
        assert "threw away raw_copper to make room" not in job.deeds.notes


@virtual
async def test_what_we_come_by_between_its_turns_is_not_its_rubble():
    async with quarry() as game:
        await pocket(game, 0, GROUND - 8, 0, "coal_ore")
        await game.give("stone_pickaxe", tuff=32 * 64)
        job = await obtain(game, "coal", seconds=0.3)
        await game.bot.jump()
        await game.give(redstone=64)
        job = await game.bot.jobs.wait(job.id, 200)
        assert job.status == "done" and carried(game)["redstone"] == 64
        assert "threw away redstone to make room" not in job.deeds.notes


@virtual
async def test_animals_in_a_protected_area_are_left_alone():
    pen = Area(BlockPos(-9, 0, -9), BlockPos(9, 99, 9))
    async with playing(settings={"limits": Limits(protected=(pen,))}) as game:
        penned, wild = (game.server.summon("cow", (x, FEET, 0.5)) for x in (3.5, -24.5))
        await game.give("iron_sword")
        await succeeds(game, "beef")
        assert penned.alive and not wild.alive


@asynccontextmanager
async def with_ingots_stored(**options):
    async with playing(**options) as game:
        await game.put(STORE, "chest")
        await game.give(iron_ingot=5)
        await game.bot.workshop.put("iron_ingot", site=Site(STORE))
        await game.settle(3)
        yield game


@virtual
async def test_our_chest_is_walked_to_from_beyond_sight():
    async with with_ingots_stored(view_distance=2) as game:
        await game.teleport(85, FEET, 0)
        await game.settle(3)
        assert not game.world.terrain.is_loaded(STORE)
        await succeeds(game, "shears")


@virtual
async def test_our_chest_is_left_if_it_is_beyond_the_users_distance():
    async with with_ingots_stored(settings={"limits": Limits(max_action_distance=12)}) as game:
        await game.teleport(30, FEET, 0)
        assert (await obtain(game, "shears")).status == "blocked"
        assert [stack.count for stack in game.server.contents(STORE) if stack] == [5]


@virtual
async def test_a_chest_or_a_table_that_does_not_open_is_done_without():
    async with with_ingots_stored() as game:
        table = BlockPos(-3, FEET, 0)
        await game.put(table, "crafting_table")
        await game.put((0, FEET, 3), "iron_ore")
        await game.give("stone_pickaxe", "coal", cobblestone=8, oak_planks=4)
        game.server.faults.drop = lambda sent: (
            isinstance(sent, UseItemOn) and sent.position in (STORE, table)
        )
        await succeeds(game, "iron_ingot")


@virtual
async def test_livestock_behind_a_fence_is_left_alone():
    async with playing() as game:
        await game.fill((2, FEET, -2), (6, FEET, 2), "oak_fence")
        await game.fill((3, FEET, -1), (5, FEET, 1), "air")
        penned, wild = (game.server.summon("cow", (x, FEET, 0.5)) for x in (3.5, -24.5))
        await game.give("iron_sword")
        await succeeds(game, "beef")
        assert penned.alive and not wild.alive


@pytest.mark.parametrize(("material", "ours"), [("oak_planks", False), ("cobblestone", True)])
@virtual
async def test_a_dig_that_is_ordered_indoors_begins_outside(material, ours):
    """The roof is too high for the gate to count the ground under it as our floor."""
    async with quarry() as game:
        await game.fill((-20, GROUND - 2, -20), (20, GROUND, 20), "dirt")
        await game.fill((-3, FEET, -3), (3, FEET + 7, 3), material)
        await game.fill((-2, FEET, -2), (2, FEET + 6, 2), "air")
        await game.fill((0, FEET, 3), (0, FEET + 1, 3), "air")
        if ours:
            cells = map(BlockPos._make, product(range(-3, 4), range(FEET, FEET + 8), range(-3, 4)))
            built = (cell for cell in cells if game.at(*cell) == material)
            game.world.claims.set_claims((cell, Claim(material, Maker.US)) for cell in built)
        await game.give(stone_pickaxe=1)
        await succeeds(game, "cobblestone", 2)
        floor = {game.server.block_name((x, GROUND, z)) for x in range(-3, 4) for z in range(-3, 4)}
        assert floor == {"dirt"}


@virtual
async def test_one_block_of_gravel_is_dug_again_until_it_gives_flint():
    async with playing(profile="anticheat", view_distance=2) as game:
        await game.put((20, FEET, 0), "gravel")
        await game.give("iron_shovel", "gravel")
        await succeeds(game, "flint")
        assert game.at(20, FEET, 0) == "gravel"
