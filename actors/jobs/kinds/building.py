"""Building as a part of any job."""

from collections.abc import Callable
from functools import partial
from typing import Any

import attrs

from actors.builder.blueprint import Blueprint
from actors.builder.build import build
from actors.builder.report import BuildReport, Scaffolds
from actors.game import BlockPos
from actors.jobs.context import JobContext
from actors.jobs.kinds.site import SiteState
from actors.skills.travel import goto

MOST_FAULTS = 256
"""Of a build in parts, so many are remembered. The rest are only counted."""


@attrs.define
class PartsState:
    """How far a build in parts has come."""

    stage: int = 0
    placed: dict[int, int] = attrs.Factory(dict)
    """By the number of its band, how many blocks were right when we last looked."""
    unemptied: int = 0
    skipped: list[tuple[BlockPos, str]] = attrs.Factory(list)
    failed: list[tuple[BlockPos, str]] = attrs.Factory(list)
    inexact: list[tuple[BlockPos, str]] = attrs.Factory(list)
    dug: dict[str, int] = attrs.Factory(dict)
    """What we have picked up on the site, and may put away."""


@attrs.define
class BuildState(SiteState):
    """A base for the state of jobs that are `building`."""

    scaffolds: list[tuple[int, int, int, str]] = attrs.Factory(list)
    trunks: list[BlockPos] = attrs.Factory(list)
    entrance: BlockPos | None = None
    cleared: int = 0
    parts: PartsState | None = None


async def building(
    job: JobContext[Any],
    blueprint: Blueprint,
    origin: BlockPos,
    tell: Callable[[BuildReport], None] = lambda _: None,
    **options: bool,
) -> BuildReport:
    """Build, keeping what a restart must know in a `BuildState`. `tell` reports progress."""
    state: BuildState = job.state
    cells = {BlockPos(x, y, z): name for x, y, z, name in state.scaffolds}
    scaffolds = Scaffolds(cells, job.save, frozenset(state.trunks), state.entrance)
    report, cleared = BuildReport(), state.cleared

    def gauge() -> None:
        state.scaffolds = [(*cell, name) for cell, name in scaffolds.cells.items()]
        state.trunks, state.entrance = sorted(scaffolds.trunks), scaffolds.entrance
        if report.is_surveyed:
            state.cleared = cleared + report.cleared
            tell(report)

    with job.measuring(gauge):
        await job.act(lambda body: build(body, blueprint, origin, report, scaffolds, **options))
    return report


async def load_corners(job: JobContext[Any], low: BlockPos, high: BlockPos) -> None:
    """Walk towards each of a site's four that is not loaded."""
    for corner in (low, high, low._replace(x=high.x), low._replace(z=high.z)):
        if not job.world.terrain.is_loaded(corner):
            await job.act(partial(goto.come_in_sight_of, cell=corner))
