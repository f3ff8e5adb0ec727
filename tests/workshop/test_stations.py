import pytest

from actors import Area, BlockPos, BodyError, Limits
from actors.skills.items import windows
from actors.workshop import stations
from tests.support.playing import FEET, GROUND, playing, virtual
from tests.workshop.workbench import act

DEEP = 50
ROCK = ((-4, DEEP - 3, -4), (4, DEEP + 5, 4), "stone")
PLACES = {
    "meadow": (FEET, [((-3, FEET, -3), (3, FEET, 3), "short_grass")]),
    "tunnel": (DEEP, [ROCK, ((-4, DEEP, 0), (4, DEEP + 1, 0), "air")]),
    "dead end": (DEEP, [ROCK, ((-4, DEEP, 0), (0, DEEP + 1, 0), "air")]),
    "pit": (DEEP, [ROCK, ((0, DEEP, 0), (0, DEEP + 5, 0), "air")]),
    "stairs": (
        DEEP,
        [ROCK, *(((x, DEEP + x, 0), (x, DEEP + x + 2, 0), "air") for x in range(-2, 3))],
    ),
    "shallows": (GROUND, [((-5, GROUND, -5), (5, GROUND, 5), "water")]),
    "deep water": (GROUND, [((-4, GROUND - 7, -4), (4, GROUND, 4), "water")]),
    "treetop": (FEET + 7, [((-1, FEET + 6, -1), (1, FEET + 6, 1), "oak_leaves")]),
    "slope": (FEET + 3, [((x, FEET, -4), (4, FEET + x + 2, 4), "dirt") for x in range(-2, 4)]),
}


async def stand_in(game, place):
    feet, boxes = PLACES[place]
    for box in boxes:
        game.server.fill(*box)
    await game.teleport(0, feet, 0)


async def put_down_and_open(body, name):
    at = await stations.put_down(body, body.world.game.items.named(name))
    async with windows.opened(body, at, bool) as window:
        return window.at


@virtual
async def test_a_table_is_put_down_from_inside_tall_grass():
    async with playing() as game:
        game.server.set_block((0, FEET, 0), "tall_grass", half="lower")
        game.server.set_block((0, FEET + 1, 0), "tall_grass", half="upper")
        await game.give("crafting_table")
        at = await act(game, put_down_and_open, "crafting_table")
        assert game.at(*at) == "crafting_table"


@pytest.mark.parametrize("place", PLACES)
@virtual
async def test_a_station_is_put_down_where_it_opens_and_blocks_no_passage(place):
    async with playing(view_distance=2) as game:
        await game.give("crafting_table", "chest", "stone_pickaxe")
        await stand_in(game, place)
        for name in ("chest", "crafting_table"):
            at = await act(game, put_down_and_open, name)
            assert game.at(*at) == name
            assert place not in ("tunnel", "dead end", "stairs") or at.z != 0


@pytest.mark.parametrize(("shore", "depth"), [(40, 2), (6, 14)])
@virtual
async def test_a_job_swims_ashore_to_craft(shore, depth):
    async with playing(view_distance=2) as game:
        await game.give("crafting_table", oak_planks=8)
        game.server.fill((-shore, GROUND - depth - 5, -shore), (shore, GROUND, shore), "water")
        await game.teleport(0, GROUND - depth, 0)
        job = await game.bot.jobs.start("obtain", {"item": "chest"})
        job = await game.bot.jobs.wait(job.id, 90)
        assert job.status == "done", job
        assert game.player.count("chest") == 1


@virtual
async def test_a_corridor_that_somebody_built_is_not_dug_into():
    async with playing(view_distance=2) as game:
        await game.give("furnace", "stone_pickaxe")
        game.server.fill((-4, FEET, -1), (4, FEET + 2, 1), "bricks")
        await game.fill((-4, FEET, 0), (4, FEET + 1, 0), "air")
        at = await act(game, put_down_and_open, "furnace")
        assert abs(at.x) > 4 or abs(at.z) > 1
        assert game.player.count("bricks") == 0 and not game.server.items


@virtual
async def test_a_refused_cell_gives_way_to_another_and_a_protected_area_to_none():
    fenced = Limits(protected=(Area(BlockPos(5, 0, -9), BlockPos(15, 99, 9)),))
    async with playing(view_distance=2, settings={"limits": fenced}) as game:
        await game.give(furnace=2)
        game.server.faults.refuse_places = lambda cell: cell.x < 0
        assert (await act(game, put_down_and_open, "furnace")).x >= 0
        await game.teleport(10, FEET, 0)
        with pytest.raises(BodyError, match="protected"):
            await act(game, put_down_and_open, "furnace")
