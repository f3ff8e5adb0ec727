"""Reading a site back from the server."""

from actors.builder.report import BuildReport, Scaffolds
from actors.builder.site import BuildSite
from actors.game import BlockPos
from actors.runtime import off_loop
from actors.world import World


async def read_back(
    world: World, site: BuildSite, report: BuildReport, scaffolds: Scaffolds
) -> None:
    """Compare every cell, once the server has dealt with all that we have sent."""
    await world.round_trip()
    terrain = world.terrain.frozen()
    scaffolds.forget_the_gone(terrain)

    def compare() -> tuple[int, set[BlockPos], set[BlockPos]]:
        wrong = {at for at, wanted in site if not site.is_done(at, wanted, terrain.state(*at))}
        solid = sum(1 for _ in site.where(lambda wanted: wanted.frame or not wanted.block.air))
        return solid, wrong, {cell for cell in wrong if not site.is_reserved(cell)}

    solid, report.wrong, to_empty = await off_loop(compare)
    report.to_empty |= to_empty - scaffolds.cells.keys()
    report.wrong -= to_empty - report.to_empty
    report.requested, report.is_surveyed = solid + len(report.to_empty), True
    report.skipped = {at: why for at, why in report.skipped.items() if at in report.wrong}
    report.failed = {at: why for at, why in report.failed.items() if at in report.wrong}
