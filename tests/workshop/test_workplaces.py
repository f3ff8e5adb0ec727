from actors import Area, Limits
from actors.workshop.stations import Site
from actors.workshop.workplaces import Workplace
from tests.support.playing import playing, virtual
from tests.workshop.workbench import FURNACE, TABLE, furnish


@virtual
async def test_any_table_is_borrowed_but_a_furnace_only_on_request_and_unprotected():
    far = FURNACE.offset(3, 0, 0)
    limits = Limits(protected=(Area(TABLE, FURNACE),))
    async with playing(view_distance=2, settings={"limits": limits}) as game:
        await furnish(game)
        await game.put(far, "furnace")

        async def standing(block, at=None, **rules):
            return await Workplace([block], Site(at), **rules).standing(game.parts)

        assert await standing("crafting_table") == [TABLE]
        assert await standing("crafting_table", unasked=True) == [TABLE]
        assert await standing("crafting_table", shunned=[TABLE]) == []
        assert await standing("furnace") == [far]
        assert await standing("furnace", at=FURNACE) == [FURNACE]
        assert await standing("furnace", unasked=True) == []
        assert await standing("furnace", unasked=True, ours=[far, TABLE]) == [far]
