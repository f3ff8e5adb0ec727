"""Making up for what a killed process did in its last moment, and could not write down."""

from typing import Any

from actors.builder import history
from actors.game import BlockPos
from actors.jobs.context import JobContext
from actors.recall.works import Change, Remembered
from actors.world.limits import Area

_SCATTER = 6


async def catch_up(job: JobContext[Any], work: Remembered) -> None:
    """At the start of each try, for a job with a `RestoringState`."""
    state, works, drops = job.state, job.recall.works, job.world.drops
    if state.of_others is not None:
        changes = await works.changes(work.key)
        # The job saves each scaffold before it is placed.
        rows = {BlockPos(*at): Change("air", name) for *at, name in state.scaffolds}
        if unheard := {at: row for at, row in rows.items() if at not in changes}:
            await works.lay(work, unheard)
        # What it had just dug looks like somebody's, whether it lies there or we have picked it up.
        names = {*state.loose, *history.drops_of_the_site(job.world.game.blocks, changes)}
        area = Area.around([*changes, job.world.pose.position.cell]).grown(_SCATTER)
        lying = (each for each in job.world.entities.of_kind("item") if each.position.cell in area)
        drops.recall_dug([each.uuid for each in lying if each.stack and each.stack.name in names])
        drops.look_after({n: min(drops.of_others[n], state.of_others.get(n, 0)) for n in names})
    state.of_others = dict(drops.of_others)
