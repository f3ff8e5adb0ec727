import pytest

from actors import BodyError, UnknownName
from tests.support.playing import FEET, GROUND, playing, virtual


@pytest.mark.parametrize("y", [FEET, FEET + 1])
@virtual
async def test_we_step_out_of_the_cell_first(y):
    async with playing() as game:
        await game.give("stone")
        await game.put((1, FEET + 1, 0), "bedrock")
        await game.bot.place((0, y, 0), "stone")
        assert game.at(0, y, 0) == "stone" and game.player.position.cell != (0, FEET, 0)


@virtual
async def test_we_walk_into_reach_and_read_the_state_back():
    async with playing() as game:
        await game.give("oak_stairs")
        placed = await game.bot.place((12, FEET, 0), "Oak Stairs")
        state = game.server.world.get((12, FEET, 0))
        assert placed.properties == game.server.game.blocks.properties(state)
        assert (placed.properties["facing"], placed.properties["half"]) == ("east", "bottom")


@pytest.mark.parametrize(
    "under", ["chest", "crafting_table", "oak_trapdoor", "oak_slab", "red_bed"]
)
@virtual
async def test_placing_on_a_block_does_not_use_it(under):
    async with playing() as game:
        await game.give("stone")
        await game.put((2, FEET, 0), under)
        before = game.server.world.get((2, FEET, 0))
        await game.bot.place((2, FEET + 1, 0), "stone")
        assert (game.at(2, FEET + 1, 0), game.server.world.get((2, FEET, 0))) == ("stone", before)


@pytest.mark.parametrize("present", ["short_grass", "water", "snow"])
@virtual
async def test_what_is_replaceable_is_replaced(present):
    async with playing() as game:
        await game.give("stone")
        await game.put((2, FEET, 0), present)
        assert (await game.bot.place((2, FEET, 0))).block == game.at(2, FEET, 0) == "stone"


@virtual
async def test_a_torch_on_a_wall_counts_as_placed():
    async with playing() as game:
        await game.give("torch")
        await game.put((3, FEET + 1, 0), "stone")
        assert (await game.bot.place((2, FEET + 1, 0), "torch")).block == "wall_torch"


@pytest.mark.parametrize(
    ("cell", "item", "why"),
    [
        ((2, GROUND, 0), "stone", "already holds grass_block"),
        ((2, FEET + 2, 0), "stone", "no block beside"),
        ((2, FEET, 0), "stick", "stick is not a block"),
        ((2, FEET, 0), "cobblestone", "no cobblestone in the inventory"),
    ],
)
@virtual
async def test_what_cannot_be_placed_is_refused_with_its_cause(cell, item, why):
    async with playing() as game:
        await game.give("stone", "stick")
        with pytest.raises(BodyError, match=why):
            await game.bot.place(cell, item)


@virtual
async def test_an_unknown_name_gets_near_matches():
    async with playing() as game:
        with pytest.raises(UnknownName, match="did you mean cobblestone"):
            await game.bot.place((2, FEET, 0), "coblestone")
