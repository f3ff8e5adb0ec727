"""Building a blueprint by commands."""

from collections import Counter
from collections.abc import Callable, Container
from functools import partial
from typing import Any

import attrs

from actors.builder import parts
from actors.builder.billing import items_for, pourable
from actors.builder.blueprint import ORIGIN, Blueprint, Wanted, blueprint_of
from actors.builder.filling import state_of
from actors.builder.fittings import is_source
from actors.builder.parts import Cells, Task
from actors.builder.reading import read_back
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.restoration import FILLED, is_opened, why_it_stays
from actors.builder.site import Bill, BuildSite
from actors.builder.worker import LAVA_WOULD_FLOW
from actors.game import BlockPos, Face
from actors.gate import Land
from actors.jobs.context import JobContext, JobView
from actors.jobs.kinds import commanding
from actors.jobs.kinds.building import MOST_FAULTS, BuildState, PartsState, building, load_corners
from actors.jobs.kinds.emptiness import why_not_empty
from actors.runtime import off_loop
from actors.world import Terrain

_ROUNDS = 3
_FLOWING_SECONDS = 12.0
"""Lava runs its three cells, and falls some, in this."""
_NEVER = {"fire": "fire would spread", "moving_piston": "a moving_piston does not stay"}
_BY_NEIGHBOURS = (
    *("north", "east", "south", "west", "up", "in_wall", "distance", "snowy", "instrument"),
    *("power", "powered", "age", "moisture"),
)
"""The game changes these by itself, so they are no reason to set a block again."""


@attrs.define
class _Todo:
    cells: Cells = attrs.Factory(dict)
    skipped: dict[BlockPos, str] = attrs.Factory(dict)
    left_dry: dict[BlockPos, str] = attrs.Factory(dict)
    containers: list[BlockPos] = attrs.Factory(list)
    """Of the `cells`, those that must be found empty first."""


async def bill_for(view: JobView, site: BuildSite, going: Container[BlockPos]) -> Bill:
    """Only frames take items. The `going` will be gone by then. Raises `BodyError`."""
    world = view.world
    await off_loop(site.check_allowed)
    frames = await off_loop(lambda: list(site.where(lambda wanted: wanted.frame)))
    needed = Counter(
        item
        for cell, wanted in frames
        if not site.is_done(cell, wanted, state := world.terrain.state(*cell))
        for item in items_for(site, cell, wanted, state, None)
    )
    missing = Counter[str]() if world.vitals.creative else needed - world.slots.totals()
    if await off_loop(partial(parts.is_large, site.blueprint)):
        todo, counts = _Todo(), await off_loop(site.blueprint.cells.counts)
    else:
        todo = await _look(site, site, going)
        await commanding.checked_fills(world, todo.cells)
        counts = list(Counter(todo.cells.values()).items())
    spent = Counter[str]()
    for wanted, count in counts:
        spent[wanted.block.name] += count * (not wanted.block.air)
    to_clear = sum(site.is_in_the_way(w, world.terrain.state(*at)) for at, w in todo.cells.items())
    skipped = todo.skipped
    return Bill(site.size, needed, missing, to_clear, skipped, spent=+spent, left_dry=todo.left_dry)


async def build(
    job: JobContext[Any], site: BuildSite, tell: Callable[[BuildReport], None]
) -> BuildReport:
    """Like `building`. A large one keeps its place, and lists only its first faults."""
    state: BuildState = job.state
    blueprint, progress = site.blueprint, state.parts or PartsState()
    if not await off_loop(partial(parts.is_large, blueprint)):
        return await _build_part(job, site, site, Task.FINISH, tell)
    stages, state.parts = parts.stages_of(blueprint), progress
    for stage in stages[progress.stage :]:
        job.report("building", progress.stage, len(stages))
        cells = blueprint.cells.within(stage.band.low, stage.band.high)
        if cells.mask(bool).any():
            band = attrs.evolve(blueprint, cells=cells)
            part = await _build_part(job, site, site.with_blueprint(band), stage.task)
            if stage.task is Task.FINISH:
                progress.placed[stage.number] = part.placed
                progress.unemptied += len(part.wrong)
                for name in ("skipped", "failed", "inexact"):
                    listed = [*getattr(progress, name), *getattr(part, name).items()]
                    setattr(progress, name, listed[:MOST_FAULTS])
        progress.stage += 1
    report = BuildReport(True, sum(progress.placed.values()) + progress.unemptied)
    report.skipped, report.failed = dict(progress.skipped), dict(progress.failed)
    report.inexact, report.wrong = dict(progress.inexact), {*report.skipped, *report.failed}
    report.unlisted, state.parts = progress.unemptied - len(report.wrong), None
    tell(report)
    return report


async def _build_part(
    job: JobContext[Any],
    whole: BuildSite,
    site: BuildSite,
    task: Task,
    tell: Callable[[BuildReport], None] = lambda _: None,
) -> BuildReport:
    world = job.world
    await load_corners(job, site.low, site.high)
    report, cleared, air = BuildReport(), job.state.cleared, Wanted(world.game.blocks.named("air"))
    spared: dict[BlockPos, str] = {}

    async def read() -> None:
        await read_back(world, site, report, Scaffolds())
        job.state.cleared = cleared + report.cleared
        tell(report)

    await read()
    for _ in range(_ROUNDS):
        todo = await _look(whole, site, ())
        await commanding.checked_fills(world, todo.cells if todo.containers else {})
        for cell in todo.containers:
            if spared.get(cell) != FILLED and _is_due(task, todo.cells[cell]):
                spared.pop(cell, None)
                spared |= await why_not_empty(job, cell)
                await commanding.set_blocks(job, {} if cell in spared else {cell: air})
        if todo.containers:
            todo = await _look(whole, site, (), spared)
        due = {at: w for at, w in todo.cells.items() if _is_due(task, w)}
        report.failed = await commanding.set_blocks(job, due)
        report.skipped = todo.skipped
        if not (due or (todo.skipped.keys() & spared.keys())):
            break
    if task is Task.FINISH:
        await _finish(job, site, report)
    await read()
    for cell in report.wrong - report.skipped.keys() - report.failed.keys():
        report.failed[cell] = f"{world.terrain.block(cell).name} is there"
    report.inexact = await off_loop(partial(site.inexact, world.terrain.frozen()))
    tell(report)
    return report


async def _finish(job: JobContext[Any], site: BuildSite, report: BuildReport) -> None:
    """Wait for what flows. Signs are written and frames hung by hand, so no command holds text."""
    world, cleared = job.world, job.state.cleared

    def undone(test: Callable[[Wanted], object]) -> Cells:
        cells = ((at, w) for at, w in site.where(test) if at not in report.skipped)
        return {at: w for at, w in cells if not site.is_done(at, w, world.terrain.state(*at))}

    flows = undone(lambda wanted: wanted.block.liquid and not is_source(wanted))
    await world.until(lambda: all(world.terrain.block(at).liquid for at in flows), _FLOWING_SECONDS)
    by_hand = undone(lambda wanted: wanted.text or wanted.frame)
    by_hand = {at: w for at, w in by_hand.items() if site.is_right(w, world.terrain.state(*at))}
    if by_hand:
        rest = await building(job, blueprint_of(by_hand), ORIGIN, replace=site.replace is True)
        report.skipped |= rest.skipped
        report.failed |= rest.failed
        report.scaffolds_left, job.state.cleared = rest.scaffolds_left, cleared


def _is_due(task: Task, wanted: Wanted) -> bool:
    """Among the parts of a large build, what needs a neighbour waits until they all stand."""
    block = wanted.block
    if task is Task.BUILD:
        is_wet = block.liquid or wanted.properties.get("waterlogged") == "true"
        return block.hardness != 0 and not (is_wet or wanted.other_half is not None)
    return task is Task.FINISH or block.air


async def _look(
    whole: BuildSite,
    site: BuildSite,
    going: Container[BlockPos],
    spared: dict[BlockPos, str] | None = None,
) -> _Todo:
    """What to set in a part of the `whole`. Once containers are `spared`, no other is opened."""
    world, blocks = site.world, site.world.game.blocks
    veil, land = await world.vision.look(), Land.of(world).frozen()
    air, water, claims = Wanted(blocks.named("air")), Wanted(blocks.named("water")), world.claims

    def as_poured(wanted: Wanted) -> Wanted:
        """Kelp and the like bring their own water."""
        is_wet = blocks.is_water[state_of(blocks, wanted)] and not wanted.block.liquid
        return water if is_wet and "waterlogged" not in wanted.block.properties else wanted

    def look() -> _Todo:
        terrain, todo = veil.over(site.low, site.high), _Todo()
        for cell, wanted in site:
            state = terrain.state(*cell)
            there = Wanted(blocks.of_state(state), blocks.properties(state))
            if site.is_right(wanted, state) and (is_opened(there.block) or _is_as(wanted, there)):
                continue
            why = _NEVER.get(wanted.block.name) or _hazard(whole, terrain, cell, wanted)
            if not why and cell not in going and site.is_in_the_way(air, state):
                is_ours = there.block is wanted.block and claims.is_ours(cell)
                why = site.objection(land, cell, air, state, free=is_ours) or why_it_stays(there)
                if not why and is_opened(there.block):
                    todo.containers.append(cell)
                    why = None if spared is None else spared.get(cell, "we have not looked into it")
            if why:
                todo.skipped[cell] = why
            elif not wanted.block.liquid or is_source(wanted):
                todo.cells[cell] = wanted
            elif site.is_in_the_way(wanted, state):
                todo.cells[cell] = air
        wet = site.with_blueprint(Blueprint(site.blueprint.cells.mapped(as_poured)))
        _, todo.left_dry = pourable(wet, terrain, land, todo.skipped)
        _leave_out(terrain, todo)
        return todo

    return await off_loop(look)


def _is_as(wanted: Wanted, there: Wanted) -> bool:
    """Of a block that is right as far as clicks go."""
    if wanted.block.liquid or wanted.block.air:
        return True
    ignored = (*_BY_NEIGHBOURS, "shape") if wanted.block.name.endswith("stairs") else _BY_NEIGHBOURS
    return all(k in ignored or there.properties[k] == v for k, v in wanted.properties.items())


def _hazard(whole: BuildSite, terrain: Terrain, cell: BlockPos, wanted: Wanted) -> str | None:
    blocks, block = terrain.blocks, wanted.block
    if block.falls:
        under = whole.wanted(below := cell.beside(Face.DOWN))
        if (under.block if under else terrain.block(below)).replaceable:
            return f"{block.name} would fall"
    if block.name == "lava" or blocks.is_cube[block.default_state]:
        return None
    around = (cell.beside(face) for face in Face if face is not Face.DOWN)
    is_hot = any(blocks.is_lava[terrain.state(*at)] and not whole.wanted(at) for at in around)
    return LAVA_WOULD_FLOW if is_hot else None


def _leave_out(terrain: Terrain, todo: _Todo) -> None:
    """What is skipped is not set, nor the other half of it, and what is left dry is set dry."""
    for cell, wanted in list(todo.cells.items()):
        half = None if wanted.other_half is None else cell.beside(wanted.other_half)
        if half in todo.skipped and half:
            todo.skipped.setdefault(cell, todo.skipped[half])
        if cell in todo.left_dry:
            todo.cells[cell] = wanted = wanted.having(waterlogged="false")
        is_set = cell in todo.left_dry and terrain.block(cell) is wanted.block
        if cell in todo.skipped or is_set:
            del todo.cells[cell]
    todo.containers = [cell for cell in todo.containers if cell in todo.cells]
