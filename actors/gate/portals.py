"""Going through a Nether portal may make the server build its far end."""

from actors.runtime import BodyError, Reason
from actors.world import World
from actors.world.portals import NETHER, SCALE, Portal, scaled

_MADE_WITHIN = 32 + 3
"""Of the scaled position, at any height: the server's search for room, and the frame. Pumpkin
looks twice as far as the game."""


def check_far_end(world: World, portal: Portal) -> None:
    """Raises `BodyError` if a new one could be made where the user protects."""
    if world.portals.exit_of(portal):
        return
    there = portal.leads_to
    aim = scaled(portal.cell, there)
    margin = _MADE_WITHIN + (0 if there == NETHER else 2 * SCALE)  # We may stand at either side.
    for area in world.limits.areas_in(there):
        if aim._replace(y=area.low.y) in area.inset(-margin):
            raise BodyError(
                f"the server may make the far end of a portal at {portal.cell} near "
                f"{aim.x},{aim.z} in {there}, and the area from {area} is protected",
                reason=Reason.PROTECTED,
                hint="use a portal somewhere else; an area that names no dimension holds in all",
            )
