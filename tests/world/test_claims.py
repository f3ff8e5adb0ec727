from contextlib import asynccontextmanager

import pytest
import trio

from actors import BlockPos, Reflexes, Settings, Stack, open_bot
from actors.protocol import messages as m
from actors.workshop.stations import Site
from actors.world.claims import Claim, Maker
from tests.support.playing import FEET, GROUND, playing, virtual

CELL = BlockPos(2, FEET, 0)


@asynccontextmanager
async def alex_beside(game, **items):
    settings = Settings("Alex", reflexes=Reflexes(enabled=False))
    async with open_bot("sim", settings=settings, dial=game.server.dial) as alex:
        player = game.server.players["Alex"]
        player.teleport(BlockPos(4, FEET, 2).centre.offset(0, -0.5, 0))
        for name, count in items.items():
            player.give(name, count)
        await game.settle(1)
        yield alex


def stock(game, cell, **counts):
    items = game.server.game.items
    game.server.set_contents(cell, [Stack(items.named(name), n) for name, n in counts.items()])


def claimed(game):
    chunks = game.world.terrain.chunks
    return {tuple(cell): c for at in chunks for cell, c in game.world.claims.in_chunk(at).items()}


@virtual
async def test_what_we_place_is_ours_until_it_is_something_else():
    async with playing() as game:
        await game.give("oak_log")
        await game.bot.place(CELL, "oak_log")
        snapshot = game.world.claims.frozen()
        assert claimed(game) == {CELL: Claim("oak_log", Maker.US)}
        await game.put(CELL, "stone")
        await game.put(CELL, "oak_log")
        assert claimed(game) == {}
        assert snapshot.is_ours(CELL)


@pytest.mark.parametrize("item", ["oak_door", "red_bed"])
@virtual
async def test_both_halves_are_ours(item):
    async with playing() as game:
        await game.give(item)
        await game.bot.place(CELL, item)
        await game.settle()
        assert list(claimed(game).values()) == [Claim(item, Maker.US)] * 2
        assert {game.at(*cell) for cell in claimed(game)} == {item}


@virtual
async def test_a_placement_that_is_cut_off_is_still_ours():
    async with playing() as game:
        await game.give("dirt")
        game.server.faults.lag = 0.4
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.place, CELL, "dirt")
            await game.parts.motor.until(lambda: CELL in game.world.predicted)
            nursery.cancel_scope.cancel()
        assert claimed(game) == {}
        await game.settle(1)
        assert game.world.claims.is_ours(CELL)


@virtual
async def test_a_route_lays_scaffolds_and_a_bridge_that_was_asked_for_stays():
    async with playing(rules={"dig": False}) as game:
        await game.give(dirt=20)
        await game.fill((1, GROUND, 0), (2, GROUND, 0), "air")
        await game.bot.bridge((2, GROUND, 0))
        await game.put((3, FEET + 2, 0), "bedrock")
        await game.bot.walk_to((2, FEET + 3, 0))
        makers = {cell: claim.maker for cell, claim in claimed(game).items()}
        assert makers.pop((1, GROUND, 0)) is makers.pop((2, GROUND, 0)) is Maker.US
        assert set(makers.values()) == {Maker.SCAFFOLD}


@virtual
async def test_a_crop_on_our_farmland_stays_ours_as_it_grows_and_one_on_another_s_never_is():
    async with playing() as game:
        soil, theirs = CELL.offset(0, -1, 0), CELL.offset(0, 0, 1)
        await game.give("wooden_hoe", pumpkin_seeds=2)
        await game.put(theirs.offset(0, -1, 0), "farmland")
        await game.bot.equip("wooden_hoe")
        await game.bot.use_block(soil)
        await game.bot.place(CELL, "pumpkin_seeds")
        await game.bot.place(theirs, "pumpkin_seeds")
        await game.put(CELL, "pumpkin_stem", age=7)
        await game.put(CELL, "attached_pumpkin_stem")
        claims = game.world.claims
        assert (claims.is_ours(soil), claims.is_ours(CELL)) == (True, True)
        assert not claims.is_ours(theirs)


@virtual
async def test_the_source_that_we_pour_is_ours_and_its_flow_nobody_s():
    async with playing() as game, alex_beside(game):
        await game.give("water_bucket")
        await game.bot.look((2.5, FEET, 0.5))
        await game.bot.use_item("water_bucket")
        await game.settle(3)
        assert claimed(game) == {CELL: Claim("water", Maker.US)}


@virtual
async def test_we_see_what_another_player_places():
    async with playing() as game, alex_beside(game, oak_log=1) as alex:
        await game.give("dirt")
        await alex.place((4, FEET, 0), "oak_log")
        await game.bot.place(CELL, "dirt")
        await alex.break_block((5, GROUND, 3))
        await game.bot.break_block((0, GROUND, 2))
        await game.put((30, FEET, 0), "stone")
        assert claimed(game) == {
            (4, FEET, 0): Claim("oak_log", Maker.OTHER, "Alex"),
            CELL: Claim("dirt", Maker.US),
        }


@virtual
async def test_what_grows_beside_a_player_is_not_their_work():
    async with playing() as game:
        await game.put((6, FEET, 0), "oak_sapling")
        await game.put((6, FEET, 4), "bamboo")
        await game.put((2, FEET, 4), "attached_melon_stem", facing="east")
        async with alex_beside(game):
            game.server.fill((5, FEET + 3, -1), (7, FEET + 3, 1), "oak_leaves", distance=1)
            await game.fill((6, FEET, 0), (6, FEET + 3, 0), "oak_log")
            await game.put((6, FEET + 1, 4), "bamboo")
            await game.put((3, FEET, 4), "melon")
            await game.put((3, FEET, 1), "snow")
            assert claimed(game) == {}


@virtual
async def test_a_claim_outlasts_a_login_unless_the_block_changed_meanwhile():
    async with playing() as game:
        other = CELL.offset(0, 0, 1)
        await game.give(dirt=2)
        await game.bot.place(CELL, "dirt")
        await game.bot.place(other, "dirt")
        await game.bot.disconnect()
        game.server.set_block(other, "gold_block")
        await game.bot.connect("sim")
        assert list(claimed(game)) == [CELL]


@virtual
async def test_only_what_we_stored_is_ours_and_never_more_than_is_there():
    async with playing() as game:
        workshop, site, claims = game.bot.workshop, Site(CELL), game.world.claims
        await game.put(CELL, "chest")
        stock(game, CELL, diamond=20, gravel=5)
        await game.give(gravel=10)
        await workshop.put("gravel", site=site)
        assert claims.stored_in(CELL) == {"gravel": 10}
        await workshop.take("gravel", 4, site=site)
        await workshop.take("diamond", 3, site=site)
        await workshop.put("diamond", site=site)
        assert claims.stored_in(CELL) == {"gravel": 6}
        stock(game, CELL, diamond=20, gravel=2)
        await workshop.look_inside(site)
        stock(game, CELL, diamond=20, gravel=64)
        await workshop.look_inside(site)
        assert claims.stored_in(CELL) == {"gravel": 2}
        await game.put(CELL, "barrel")
        assert claims.stored_in(CELL) == {}


@virtual
async def test_a_double_chest_is_one_store():
    async with playing() as game:
        twin = CELL.offset(1, 0, 0)
        await game.put(CELL, "chest", facing="north")
        await game.give(gravel=10)
        await game.bot.workshop.put("gravel", site=Site(CELL))
        game.server.set_block(twin, "chest", facing="north", type="right")
        await game.put(CELL, "chest", facing="north", type="left")
        assert game.world.claims.stored_in(twin) == {"gravel": 10}
        await game.bot.workshop.take("gravel", 3, site=Site(twin))
        assert game.world.claims.stored_in(CELL) == {"gravel": 7}


@virtual
async def test_what_our_ore_becomes_is_ours_and_another_s_ingots_are_not():
    async with playing() as game:
        await game.put(CELL, "furnace")
        await game.give(raw_iron=4, coal=3)
        with trio.move_on_after(15):
            await game.bot.workshop.smelt("raw_iron", 4, wait=12, furnace=Site(CELL))
        await game.settle(40)
        claims, carried = game.world.claims, game.player.count("iron_ingot")
        assert claims.stored_in(CELL, {"iron_ingot": 30}) == {"iron_ingot": 4 - carried}


@virtual
async def test_ore_that_we_take_back_out_makes_no_ingots_ours():
    async with playing() as game:
        world, iron = game.world, game.world.game.items.named("raw_iron")
        await game.put(CELL, "furnace")
        await game.give(raw_iron=4)
        theirs, ore = Stack(world.game.items.named("iron_ingot"), 9), Stack(iron, 4)
        world.slots.opening = CELL
        world.apply(m.OpenWindow(7, 14, "Furnace"))
        world.apply(m.WindowItems(7, 1, (None, None, theirs, *world.slots.own.slots[9:45]), None))
        world.apply(m.SetSlot(7, 2, 30, None))
        world.apply(m.SetSlot(7, 3, 0, ore))
        assert world.claims.stored_in(CELL) == {"raw_iron": 4, "iron_ingot": 4}
        world.apply(m.CloseWindow(7))
        world.slots.opening = CELL
        world.apply(m.OpenWindow(8, 14, "Furnace"))
        world.apply(m.WindowItems(8, 1, (ore, None, theirs, *world.slots.own.slots[9:45]), None))
        world.apply(m.SetSlot(8, 2, 0, None))
        world.apply(m.SetSlot(8, 3, 30, ore))
        assert world.claims.stored_in(CELL) == {}


@virtual
async def test_sand_that_falls_and_lava_that_sets_beside_a_player_are_not_their_work():
    async with playing() as game:
        await game.put((6, GROUND, 4), "lava")
        async with alex_beside(game):
            game.show("falling_block", (3.5, FEET + 20, 0.5))
            await game.put((3, FEET, 0), "sand")
            await game.put((6, GROUND, 4), "obsidian")
            await game.put((5, FEET, 0), "sand")
            assert list(claimed(game)) == [(5, FEET, 0)]
