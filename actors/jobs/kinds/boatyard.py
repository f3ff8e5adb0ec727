"""Making a boat on the way, from planks that we carry at a table that we carry or stand by."""

from actors.body import Body
from actors.game.vehicles import is_boat
from actors.planning import TABLE
from actors.skills.blocks import mine
from actors.skills.riding.rides import Boatyard
from actors.workshop import craft
from actors.workshop.stations import Site
from actors.workshop.workplaces import Workplace

_PLANKS = 5


def _boat_of_our_planks(body: Body) -> str | None:
    have, recipes = body.world.slots.materials(), body.world.game.recipes
    woods = (name for name, count in have.items() if name.endswith("_planks") and count >= _PLANKS)
    boats = (wood.removesuffix("planks") + hull for wood in woods for hull in ("boat", "raft"))
    return next((name for name in boats if is_boat(name) and recipes.making(name)), None)


async def _can_make(body: Body) -> bool:
    if not _boat_of_our_planks(body):
        return False
    carried = body.world.slots.materials()[TABLE]
    return bool(carried or await Workplace([TABLE], Site()).standing(body))


async def _make(body: Body) -> None:
    boat, work = _boat_of_our_planks(body) or "oak_boat", craft.Crafting()
    had_table = body.world.slots.materials()[TABLE]
    await craft.make(body, craft.CraftRequest((boat,), 1, more=False, table=Site()), work)
    await body.close_window()
    body.progress.notes.append(f"we made 1 {boat} from {_PLANKS} planks")
    if work.table and body.world.slots.materials()[TABLE] < had_table:
        await mine.mine(body, work.table)


BOATYARD = Boatyard(_can_make, _make)
