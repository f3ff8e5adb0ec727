import pytest

from actors import BlockPos, BodyError, Disconnected, Stack, UnknownName
from actors.protocol import messages as m
from tests.support.playing import FEET, GROUND, playing, virtual

CHEST = BlockPos(2, FEET, 0)


async def positions(game, *kind, **filters):
    return [tuple(place.position) for place in await game.bot.recall.places(*kind, **filters)]


def show_chest(game, at, **counts):
    """As the server would, once `at` is clicked. Returns a way to restate a slot."""
    world = game.world

    def stack(name, count):
        return Stack(world.game.items.named(name), count) if count else None

    world.slots.opening = BlockPos(*at)
    world.apply(m.OpenWindow(7, 2, "Chest"))
    inside = [stack(*each) for each in counts.items()]
    slots = (*inside, *[None] * (27 - len(inside)), *world.slots.own.slots[9:45])
    world.apply(m.WindowItems(7, 1, slots, None))
    return lambda slot, name, count: world.apply(m.SetSlot(7, 2, slot, stack(name, count)))


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
@virtual
async def test_what_comes_into_view_is_remembered_nearest_first(version):
    async with playing(version) as game:
        await game.put((20, FEET, 0), "crafting_table")
        await game.put((-5, FEET, -17), "smoker")
        await game.put((3, FEET, 3), "barrel")
        await game.put((4, FEET, 4), "ender_chest")
        await game.put((9, FEET, 0), "red_bed", part="foot", facing="south")
        await game.put((9, FEET, 1), "red_bed", part="head", facing="south")
        await game.fill((30, FEET, 15), (30, FEET + 2, 16), "nether_portal", axis="z")
        found = await game.bot.recall.places()
        assert [(place.kind, place.block, tuple(place.position)) for place in found] == [
            ("chest", "barrel", (3, FEET, 3)),
            ("bed", "red_bed", (9, FEET, 0)),
            ("furnace", "smoker", (-5, FEET, -17)),
            ("crafting_table", "crafting_table", (20, FEET, 0)),
            ("portal", "nether_portal", (30, FEET, 15)),
        ]
        assert not any(place.ours or place.contents is not None for place in found)
        for name in ("Crafting Table", "table", "工作台"):
            assert await game.bot.recall.locate(name) == (20, FEET, 0)


@pytest.mark.parametrize("xray", [False, True])
@virtual
async def test_a_buried_ore_is_remembered_only_with_xray(xray):
    async with playing(settings={"xray": xray}) as game:
        await game.put((5, GROUND, 5), "coal_ore")
        await game.put((5, 40, 5), "diamond_ore")
        await game.put((15, 47, 0), "deepslate_iron_ore")
        await game.put((16, 47, 0), "water")  # In the next chunk.
        await game.put((0, 31, 0), "gold_ore")
        await game.put((0, 32, 0), "cave_air")  # In the next section.
        seen = {place.block for place in await game.bot.recall.places("ore")}
        assert seen - {"coal_ore"} == (
            {"diamond_ore", "deepslate_iron_ore", "gold_ore"} if xray else set()
        )
        assert "coal_ore" in seen
        await game.fill((16, 47, 0), (16, 48, 0), "air")
        await game.teleport(16, 47, 0)
        assert await game.bot.recall.locate("iron ore") == (15, 47, 0)


@virtual
async def test_a_vein_is_one_place_until_its_last_ore_is_gone():
    async with playing() as game:
        await game.fill((1, GROUND, 1), (2, GROUND, 1), "iron_ore")
        assert await positions(game, "ore") == [(1, GROUND, 1)]
        await game.put((1, GROUND, 1), "air")
        assert await positions(game, "ore") == [(2, GROUND, 1)]
        await game.put((2, GROUND, 1), "air")
        assert await positions(game, "ore") == []


@virtual
async def test_what_went_while_we_were_away_is_forgotten_on_our_return():
    async with playing() as game:
        await game.put(CHEST, "chest")
        await game.teleport(500, FEET, 0)
        await game.put(CHEST, "air")
        assert await positions(game, "chest") == [CHEST]
        await game.teleport(0, FEET, 0)
        await game.settle(2)
        assert await positions(game, "chest") == []


@virtual
async def test_what_we_placed_is_ours_even_after_a_restart(tmp_path):
    settings = {"memory_dir": tmp_path}
    async with playing(settings=settings) as game:
        await game.give("chest")
        await game.put((0, FEET, 3), "chest")
        await game.bot.recall.name_place("Home")
        await game.bot.place(CHEST, "chest")
    async with playing(settings=settings, spawn=(500, FEET, 0)) as game:
        assert await positions(game, "chest", ours=True) == [CHEST]
        assert await positions(game, "chest", ours=False) == [(0, FEET, 3)]
        assert await game.bot.recall.locate("HOME") == (0, FEET, 0)
        await game.bot.connect("another.example")
        assert await positions(game) == []


@virtual
async def test_only_what_leaves_our_pockets_is_stored_by_us():
    async with playing() as game:
        await game.give(bread=5)
        await game.put(CHEST, "chest")
        restate = show_chest(game, CHEST, iron_ingot=3)
        restate(1, "bread", 2)  # A hopper.
        [chest] = await game.bot.recall.places(holding="iron_ingot")
        assert (chest.contents, chest.stored) == ({"iron_ingot": 3, "bread": 2}, {})
        restate(54, "bread", 0)
        restate(1, "bread", 7)
        [chest] = await game.bot.recall.places("chest")
        assert (chest.stored, chest.ours) == ({"bread": 5}, False)
        game.world.apply(m.CloseWindow(7))
        show_chest(game, CHEST)
        [chest] = await game.bot.recall.places("chest")
        assert (chest.contents, chest.stored) == ({}, {})
        assert await positions(game, holding="iron_ingot") == []


@virtual
async def test_a_double_chest_counts_once_whichever_half_we_open():
    async with playing() as game:
        await game.put((15, FEET, 0), "chest", facing="north", type="left")
        await game.put((16, FEET, 0), "chest", facing="north", type="right")
        assert len(await positions(game, "chest")) == 1
        for x in (16, 15):
            show_chest(game, (x, FEET, 0), coal=x)
            await game.put((x, FEET, 5), "stone")
            assert [place.contents for place in await game.bot.recall.places()] == [{"coal": x}]


@virtual
async def test_a_death_is_remembered_where_it_happened():
    async with playing() as game:
        await game.teleport(30, FEET, 7)
        game.player.kill()
        await game.settle(3)
        assert game.bot.status().position.cell != (30, FEET, 7)
        assert await positions(game, "death") == [(30, FEET, 7)]


@virtual
async def test_an_unknown_name_lists_near_ones_and_other_dimensions():
    async with playing() as game:
        recall = game.bot.recall
        await recall.name_place("Sheep Farm", (1, 2, 3))
        await recall.name_place("sheep_farm", (4, 5, 6))
        assert await positions(game, "spot") == [(4, 5, 6)]
        with pytest.raises(BodyError, match='did you mean "sheep_farm"'):
            await recall.locate("shep farm")
        game.world.dimension = "the_nether"
        with pytest.raises(BodyError, match="there is one in overworld"):
            await recall.locate("sheep farm")
        game.world.dimension = "overworld"
        assert [await recall.forget("SHEEP FARM") for _ in range(2)] == [True, False]


@virtual
async def test_bad_questions_are_refused_and_forget_nothing():
    async with playing() as game:
        recall = game.bot.recall
        await recall.name_place("x'; DROP TABLE places; --")
        for name in ("", "_", "a\nb", "\ud800", "x" * 61):
            with pytest.raises(BodyError, match="one line"):
                await recall.name_place(name)
            with pytest.raises(BodyError, match="no place called"):
                await recall.locate(name)
            assert not await recall.forget(name)
        with pytest.raises(BodyError, match="outside any world"):
            await recall.name_place("far", (1e300, 0, 0))
        with pytest.raises(BodyError, match="no kind of place"):
            await recall.places("castle")
        with pytest.raises(UnknownName):
            await recall.places(holding="iron_ingots")
        assert await recall.count() == 1
        await game.bot.disconnect()
        with pytest.raises(Disconnected):
            await recall.places()


@virtual
async def test_storing_in_a_strangers_chest_makes_only_that_ours():
    async with playing() as game:
        await game.give(bread=5)
        await game.put(CHEST, "chest")
        game.server.set_contents(CHEST, [Stack(game.world.game.items.named("coal"), 9)])
        await game.bot.workshop.take("coal", 2)
        [chest] = await game.bot.recall.places("chest")
        assert (chest.contents, chest.ours) == ({"coal": 7}, False)
        await game.bot.workshop.put("bread", 3)
        [chest] = await game.bot.recall.places("chest")
        assert (chest.contents, chest.ours) == ({"coal": 7, "bread": 3}, False)
        assert chest.stored == {"bread": 3}
