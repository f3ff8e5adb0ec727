"""Where a job works, and which ground there is fit to work on."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, Self

import attrs
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from actors.game import BlockPos, GameData, Vec3
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.jobs.context import JobContext, JobView
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.travel import goto
from actors.skills.travel.ground import Destination, on_ground
from actors.world import Terrain, World
from actors.world.heights import highest
from actors.world.limits import Area

_SEARCHED = 48
_HEADROOM, _STEEPEST = 4, 3
_MARGIN = 2
"""Kept between a plot and anything built, as a way round it."""
_CELLS_PER_BLOCK_WALKED = 0.4
_SAMPLED = 16
"""A plot that is longer than this is weighed by some of its columns."""
_CAVERN = 12
"""How far above and below to look where there is no sky."""


@attrs.define
class SiteState:
    """A base for the state of a job that has a `Site`."""

    centre: BlockPos | None = None


@attrs.frozen
class Site:
    """A point, or a remembered place, or else home, or else where the bot stands."""

    x: int | None = None
    y: int | None = None
    """Of the feet. None is the surface."""
    z: int | None = None
    place: str | None = None

    @classmethod
    def at(cls, cell: BlockPos) -> Self:
        return cls(*cell)

    @property
    def is_given(self) -> bool:
        return self != Site()

    def __str__(self) -> str:
        """To end a job's name with: " at 1,64,2", or nothing."""
        point = ",".join(str(each) for each in (self.x, self.y, self.z) if each is not None)
        return f" at {self.place or point}" if self.is_given else ""

    def check(self, world: World) -> None:
        """For `prepare`. A place is not looked up, since an earlier step may make it."""
        if self.x is not None and self.z is not None and self.place is None:
            point = Vec3(self.x, world.pose.position.y if self.y is None else self.y, self.z)
            goto.check_in_world(world, point)
            world.limits.check_distance(world.pose.position, point)
        elif self != Site(place=self.place):
            raise BodyError("a site is x and z, or a place", reason=Reason.BAD_ARGUMENT)

    async def locate(self, view: JobView) -> BlockPos:
        """Where it is now. The height of a column that is not loaded is a guess.

        Raises `BodyError` if that is farther than the user allows.
        """
        world, cell = view.world, await self._cell(view)
        world.limits.check_distance(world.pose.position, Vec3(*cell).standing_point)
        return cell

    async def _cell(self, view: JobView) -> BlockPos:
        world = view.world
        if self.x is not None and self.z is not None:
            if self.y is not None:
                return BlockPos(self.x, self.y, self.z)
            return on_ground(world, Destination(self.x, None, self.z)).cell
        if self.place:
            return await view.recall.locate(self.place)
        return await view.recall.home() or world.pose.position.cell

    async def settle(self, job: JobContext[Any]) -> BlockPos:
        """`locate` it once, keep that in the job's `SiteState`, and come within sight of it."""
        state: SiteState = job.state
        centre = state.centre or await self.locate(job)
        if not job.world.terrain.is_loaded(centre):
            job.world.limits.check_distance(job.world.pose.position, centre.centre)
            await job.act(partial(goto.come_in_sight_of, cell=centre))
        if state.centre is None:
            state.centre = await self.locate(job)
            await job.save()  # After a restart, where we stand is somewhere else.
        return state.centre


@attrs.frozen
class Plot:
    """A rectangle of ground. It may be part of a job's state."""

    corner: BlockPos
    """The north-west one, where the feet are once it is level."""
    size: int
    depth: int = attrs.Factory(lambda plot: plot.size, takes_self=True)
    """From north to south."""

    @property
    def middle(self) -> BlockPos:
        return self.corner.offset(self.size // 2, 0, self.depth // 2)

    def cells(self, rise: int = 0) -> Iterator[BlockPos]:
        """One layer. The ground is at a `rise` of -1."""
        return (self.corner.offset(x, rise, z) for z in range(self.depth) for x in range(self.size))

    def to_cut(self, terrain: Terrain, height: int = _HEADROOM) -> list[BlockPos]:
        """The earth, trees and flowers that stand on it, from the top down."""
        layers = (cell for rise in reversed(range(height)) for cell in self.cells(rise))
        return [cell for cell in layers if not terrain.block(cell).replaceable]

    def to_fill(self, terrain: Terrain) -> list[BlockPos]:
        """The holes in its ground."""
        return [cell for cell in self.cells(-1) if terrain.block(cell).replaceable]


def ground_range(terrain: Terrain, near: BlockPos) -> range:
    """The heights at which to look for the ground."""
    if terrain.has_sky:
        return range(terrain.min_y, terrain.min_y + terrain.height)
    return range(near.y - _CAVERN, near.y + _CAVERN // 2 + 1)


async def level_plot(
    view: JobView,
    near: BlockPos,
    size: int,
    *,
    soil: bool = False,
    radius: int = _SEARCHED,
    depth: int | None = None,
    height: int = _HEADROOM,
    preferred: tuple[Callable[[Plot], bool], int] = (bool, 0),
) -> Plot:
    """The dry, wild plot under the open sky that takes least work to reach and to level.

    It is clear of whatever we or others have built. With `soil`, it is grass or dirt. Among hills
    and trees a few cells may be left `to_cut` and `to_fill`. `preferred` is a test, and on how many
    of the best to try it in a thread. Raises `BodyError` if there is none.
    """
    world, depth = view.world, depth or size
    radius = int(min(radius, world.limits.max_action_distance))
    across, along = (radius + side // 2 + _MARGIN for side in (size, depth))
    terrain, land = world.terrain.frozen(), Land.of(world).frozen()
    heights = ground_range(terrain, near)
    area = Area(
        BlockPos(near.x - across, heights[0], near.z - along),
        BlockPos(near.x + across, heights[-1], near.z + along),
    )
    built = [cell for cell, _ in world.claims.within(area) if abs(cell.y - near.y) < _SEARCHED]
    barred = [*world.border.beyond, *world.limits.areas_in(world.dimension)]

    @cache
    def is_free(ground: BlockPos) -> bool:
        column = Area(ground, ground.offset(0, height, 0))
        return land.whose(ground).is_free and not any(map(column.shared_with, barred))

    def free_plots() -> Iterator[Plot]:
        for plot, tops in _plots(world.game, terrain, area, near, (depth, size), built, soil):
            grounds = zip(plot.cells(), tops.ravel().tolist(), strict=True)
            if all(is_free(cell._replace(y=y)) for cell, y in grounds) and all(
                map(land.may_take, plot.to_cut(terrain))
            ):
                yield plot

    def choose() -> Plot | None:
        plots, (test, most) = free_plots(), preferred
        best = next(plots, None)
        tried = itertools.islice(itertools.chain([best], plots), most) if best else ()
        return next(filter(test, tried), best)

    if plot := await off_loop(choose):
        return plot
    raise BodyError(
        f"we see no dry, wild and fairly level {'soil' if soil else 'ground'} of {size} by {depth}"
        f" within {radius} blocks of {near}",
        reason=Reason.NOT_FOUND,
        hint="give another place",
    )


def _plots(
    game: GameData,
    terrain: Terrain,
    area: Area,
    near: BlockPos,
    shape: tuple[int, int],
    built: list[BlockPos],
    soil: bool,
) -> Iterator[tuple[Plot, NDArray[np.int32]]]:
    """The best first, each with the heights of its ground."""
    blocks, materials, low = game.blocks, materials_of(game), area.low
    is_tree = np.isin(materials, (Material.LOG, Material.CROWN))
    is_earth = (materials >= Material.SOIL) & (materials <= Material.ORE)
    is_top = (blocks.is_cube & ~is_tree) | (materials == Material.FLUID) | blocks.is_water
    is_made = materials >= Material.MASONRY
    heights, tops = highest(terrain, low, area.high, is_top | is_made)
    fit = blocks.flags({"grass_block", "dirt"}) if soil else is_earth
    unfit = ~fit[tops] | (heights >= area.high.y)
    taken = is_made[tops] | blocks.is_lava[tops]
    for cell in built:
        at = cell.z - low.z, cell.x - low.x
        taken[at] |= cell.y >= heights[at] - 1
    trees, _ = highest(terrain, low, area.high, materials == Material.LOG)
    crowns, _ = highest(terrain, low, area.high, is_tree)
    growth = np.where(trees > heights, 2 * _HEADROOM, 0.5 * (crowns > heights))

    def windows(values: NDArray[Any], every: int = 1) -> NDArray[Any]:
        inner = values[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
        return sliding_window_view(inner, shape)[..., ::every, ::every]

    def anywhere(flags: NDArray[np.bool_], margin: int) -> NDArray[np.bool_]:
        for axis, side in enumerate(shape):
            flags = np.any(sliding_window_view(flags, side + 2 * margin, axis), axis=-1)
        return flags

    each, grounds, every = (2, 3), windows(heights), -(-max(shape) // _SAMPLED)
    levels = np.median(windows(heights, every), axis=each).astype(np.int32)
    steps = np.abs(windows(heights, every) - levels[..., None, None])
    z, x = np.indices(levels.shape) + _MARGIN + np.array(shape)[:, None, None] // 2
    walk = np.hypot(x + low.x - near.x, z + low.z - near.z) + np.abs(levels + 1 - near.y)
    work = (steps.sum(each) + windows(growth, every).sum(each)) * every**2
    costs = work + _CELLS_PER_BLOCK_WALKED * walk
    is_bad = anywhere(unfit[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN], 0) | anywhere(taken, _MARGIN)
    costs[is_bad | (steps.max(each) > _STEEPEST + every - 1)] = math.inf
    for index in np.argsort(costs, axis=None, kind="stable")[: np.isfinite(costs).sum()].tolist():
        row, column = divmod(index, costs.shape[1])
        y = levels.item(row, column) + 1
        corner = BlockPos(low.x + _MARGIN + column, y, low.z + _MARGIN + row)
        yield Plot(corner, *shape[::-1]), grounds[row, column]
