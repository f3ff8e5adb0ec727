"""Taking work away from where the server has refused it."""

from actors.body.body import Body
from actors.movement import Goal

MOST_REFUSALS = 8
"""In a row. By then the guess at what is protected is as wide as it gets."""
_CLEARANCE, _SLACK = 6, 2.0
_ANY_HEIGHT = 48.0


async def leave_refused_land(body: Body) -> None:
    """If we stand in some, and there is a way out."""
    world = body.world
    here, areas = world.pose.position.cell, world.refusals.areas()
    if not any(area.low != area.high and here in area.inset(-1) for area in areas):
        return
    margins = [area.inset(-_CLEARANCE) for area in areas]
    exits = {side.nearest(here) for margin in margins for side in margin.outside()}
    goals = [
        Goal.near(cell.centre, _SLACK, _ANY_HEIGHT, _ANY_HEIGHT)
        for cell in sorted(exits)
        if not (world.is_off_limits(cell) or any(cell in margin for margin in margins))
        if cell.centre.distance(here.centre) <= world.limits.max_action_distance
    ]
    if goals and not await body.try_travel(goals):
        body.progress.notes.append(f"we found no way out of where the server refuses us at {here}")
