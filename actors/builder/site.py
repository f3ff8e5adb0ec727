"""A blueprint laid on the world: what is right already, what is in the way, what it will take."""

from collections import Counter
from collections.abc import Callable, Container, Iterator

import attrs
import numpy as np

from actors.builder import fittings
from actors.builder.blueprint import Blueprint, Wanted
from actors.builder.fittings import Uses
from actors.builder.frames import frame_at
from actors.builder.liquids import (
    Flood,
    Pool,
    StateAt,
    connected,
    lets_in,
    liquid_in,
    liquid_wanted,
)
from actors.game import Block, BlockPos, Face
from actors.gate import Land, Owner
from actors.gate.materials import Material, materials_of
from actors.gate.signs import Sign
from actors.hands.aim import check_height, check_may_build
from actors.runtime import BodyError, Catching, Reason
from actors.skills.items.writing import sign_lines
from actors.skills.travel.goto import check_in_world
from actors.world import Terrain, World
from actors.world.limits import Area

_SCATTER, _FALL = 6, 24
_MOST_NAMED = 12


@attrs.frozen
class Bill:
    """What is left to do. Cells that are not loaded count as empty."""

    size: BlockPos
    needed: Counter[str]
    missing: Counter[str]
    to_clear: int
    skipped: dict[BlockPos, str]
    """With the cause."""
    trunks: frozenset[BlockPos] = frozenset()
    """Those to clear that are part of a tree."""
    spent: Counter[str] = attrs.Factory(Counter)
    """What of `needed` goes into the build, so no tools, and no blocks to drain with."""
    left_dry: dict[BlockPos, str] = attrs.Factory(dict)
    """Blocks that will be placed but not waterlogged, with the cause."""

    def check(self, remedy: str = "") -> None:
        """`remedy` is a way out that only the caller has, to lead the hint."""
        if self.missing:
            short = self.missing.most_common(_MOST_NAMED)
            named = [f"{count} {name}" for name, count in short]
            more = len(self.missing) - len(named)
            # Asked for the shortfall, obtain would find that we carry that many already.
            totals = ", ".join(f"{self.needed[name]} {name}" for name, _ in short)
            raise BodyError(
                f"we are short of {', '.join(named)}{f' and {more} more kinds' if more else ''}",
                reason=Reason.NO_ITEM,
                hint=f"{remedy}obtain {totals} (count is the total), then call again",
            )


class BuildSite:
    def __init__(
        self,
        world: World,
        blueprint: Blueprint,
        origin: BlockPos,
        replace: bool | Container[BlockPos],
    ) -> None:
        """With `replace`, or in its cells, blocks in the way that are not wild are broken too."""
        self.world = world
        self._blocks = world.game.blocks
        self.blueprint = blueprint
        self.origin = origin
        self.replace = replace
        self._uses: dict[tuple[int, int], Uses | None] = {}
        self._materials = materials_of(world.game)
        self.size = blueprint.size
        self.low, self.high = origin.offset(*blueprint.low), origin.offset(*blueprint.high)

    def with_blueprint(self, blueprint: Blueprint) -> "BuildSite":
        return BuildSite(self.world, blueprint, self.origin, self.replace)

    def __iter__(self) -> Iterator[tuple[BlockPos, Wanted]]:
        return ((self.origin.offset(*at), each) for at, each in self.blueprint.cells.items())

    def where(self, test: Callable[[Wanted], object]) -> Iterator[tuple[BlockPos, Wanted]]:
        return ((self.origin.offset(*at), each) for at, each in self.blueprint.cells.where(test))

    def wanted(self, cell: BlockPos) -> Wanted | None:
        x, y, z = self.origin
        wanted: Wanted | None = self.blueprint.cells.get(cell.offset(-x, -y, -z))
        return wanted

    @property
    def surroundings(self) -> Area:
        """Where what we dig may come to lie."""
        low, high = self.low.offset(-_SCATTER, -_FALL, -_SCATTER), self.high
        return Area(low, high.offset(_SCATTER, _SCATTER, _SCATTER))

    def is_reserved(self, cell: BlockPos) -> bool:
        wanted = self.wanted(cell)
        return wanted is not None and (not wanted.block.air or wanted.frame is not None)

    def depth(self, cell: BlockPos) -> int:
        """How many steps it is to get off the site; zero or less outside."""
        low, high = self.low, self.high
        return 1 + min(cell.x - low.x, high.x - cell.x, cell.z - low.z, high.z - cell.z)

    def check_allowed(self) -> None:
        """Raises `BodyError` if the site is outside the world, or protected."""
        world = self.world
        check_may_build(world)
        for corner in (self.low, self.high):
            check_height(world, corner)
            check_in_world(world, corner.centre)
        cells = self.blueprint.cells.at(self.low)
        for area in world.limits.areas_in(world.dimension):
            if shared := area.shared_with(Area(self.low, self.high)):
                for cell in cells.within(shared.low, shared.high):
                    world.limits.check_unprotected(cell, world.dimension)

    def check_distance(self) -> None:
        """Raises `BodyError` if the site is farther than the user allows."""
        for corner in (self.low, self.high):
            self.world.limits.check_distance(self.world.pose.position, corner.centre)

    def uses(self, wanted: Wanted, state: int) -> Uses | None:
        """Those that would make this block the wanted one. None if it must be replaced."""
        key = id(wanted), state
        if key not in self._uses:
            self._uses[key] = fittings.uses_between(self._blocks, state, wanted)
        return self._uses[key]

    def is_right(self, wanted: Wanted, state: int) -> bool:
        return self.uses(wanted, state) == ()

    def is_done(self, cell: BlockPos, wanted: Wanted, state: int) -> bool:
        """The block is right, and so is a sign's text or a frame."""
        if not self.is_right(wanted, state):
            return self._has_turned(cell, wanted.block.name, self._blocks.of_state(state).name)
        if wanted.frame:
            frame = frame_at(self.world, cell, wanted.frame)
            holds = frame and frame.stack and frame.stack.name
            return frame is not None and wanted.frame.holds in (None, holds)
        if wanted.text:
            lines, count = self.world.signs.side(cell, True), len(wanted.text)
            return lines[:count] == wanted.text and not any(lines[count:])
        return True

    def _has_turned(self, cell: BlockPos, wanted: str, now: str) -> bool:
        """Grass spreads over the dirt that we place, and dies under a block."""
        if (wanted, now) == ("dirt", "grass_block"):
            return self.world.claims.is_ours(cell)
        if (wanted, now) != ("grass_block", "dirt"):
            return False
        above = cell.beside(Face.UP)
        lid = self.wanted(above)
        state = lid.state(self._blocks) if lid else self.world.terrain.state(*above)
        is_covered = self._blocks.collision(state) or self._blocks.is_water[state]
        return bool(is_covered) and not self.world.terrain.block(above).air

    def is_in_the_way(self, wanted: Wanted, state: int) -> bool:
        """Whether what is there must be broken first."""
        block = self._blocks.of_state(state)
        if block.air or block.liquid or block.name == "unloaded":
            return False
        return self.uses(wanted, state) is None

    def to_place(self, wanted: Wanted, carried: Counter[str] | None) -> Wanted:
        """The block itself if we have it, and else what it is made from. None is creative mode."""
        is_carried = carried is None or carried[wanted.block.name] > 0
        ready_made = is_carried and self._has_item(wanted.block)
        return wanted if ready_made else fittings.base_of(self._blocks, wanted)

    def can_place(self, wanted: Wanted) -> bool:
        block = self.to_place(wanted, None).block
        return block.air or block.name in ("water", "lava") or self._has_item(block)

    def objection(
        self, land: Land, cell: BlockPos, wanted: Wanted, state: int, *, free: bool
    ) -> str | None:
        """Why a cell that is not done is left as it is. A scaffold or a tree is `free` to dig."""
        there = self._blocks.of_state(state)
        if not self.can_place(wanted):
            return f"no item places {wanted.block.name}"
        if wanted.text:
            with Catching(Reason.BAD_ARGUMENT) as tried:
                sign_lines(wanted.text)
            if tried.error:
                return tried.error.why
        uses, in_the_way = self.uses(wanted, state), self.is_in_the_way(wanted, state)
        is_altered = uses is not None and (wanted.text or any(use.key != "open" for use in uses))
        if free or not (in_the_way or is_altered):
            return None
        if there.hardness < 0:
            return f"{there.name} cannot be broken"
        if self._may_replace(cell) or there.replaceable:
            return None
        owner = land.whose(cell).owner
        is_ours = owner is Owner.OURS and (is_altered or not land.spares(cell))
        if owner is Owner.WILD or is_ours or self._is_bare_ground(land, cell, state):
            return None
        return f"{there.name} is there and may be somebody's work"

    def _may_replace(self, cell: BlockPos) -> bool:
        return self.replace if isinstance(self.replace, bool) else cell in self.replace

    def pools(self) -> list[Pool]:
        wet, found = dict(self.where(liquid_wanted)), []

        def is_covered(cell: BlockPos) -> bool:
            lid = self.wanted(cell.beside(Face.UP))
            return lid is not None and not lets_in(self._blocks, lid.state(self._blocks))

        for liquid in ("water", "lava"):
            for cells in connected(cell for cell in wet if liquid_wanted(wet[cell]) == liquid):
                covered = liquid == "water" and all(map(is_covered, cells))
                found.append(Pool(self.world.game, liquid, {at: wet[at] for at in cells}, covered))
        return found

    def objection_to_pouring(
        self, land: Land, pool: Pool, now: StateAt, then: StateAt
    ) -> str | None:
        """`then` gives the blocks as they will be by that time."""
        for cell in pool.unfilled(now):
            block = self._blocks.of_state(now(cell))
            is_soaked = block is pool.cells[cell].block and not block.liquid
            if is_soaked and not (self._may_replace(cell) or land.whose(cell).is_free):
                return f"{block.name} at {cell} may be somebody's work"
        return pool.objection(then, in_nether=self.world.dimension_type == "the_nether")

    def floods(self, terrain: Terrain, skipped: Container[BlockPos]) -> list[Flood]:
        """A block that may as well be waterlogged is no reason to drain."""
        blocks, wet, walled = self._blocks, dict[BlockPos, bool](), set()
        is_wet = blocks.is_water | blocks.is_lava
        for y in range(self.low.y, self.high.y + 1):
            layer = terrain.region(corner := self.low._replace(y=y), self.high._replace(y=y))[0]
            for z, x in np.argwhere(is_wet[layer]).tolist():
                cell, state = corner.offset(x, 0, z), layer.item(z, x)
                wanted = self.wanted(cell)
                if wanted is None or cell in skipped or self.uses(wanted, state) is not None:
                    continue
                if liquid_wanted(wanted) == liquid_in(blocks, state):
                    continue
                is_wall = not (wanted.block.liquid or "waterlogged" in wanted.block.properties)
                if is_wall and not lets_in(blocks, wanted.state(blocks)):
                    walled.add(cell)
                else:
                    soaks = "waterlogged" in wanted.block.properties and blocks.is_water[state]
                    wet[cell] = not soaks or "waterlogged" in wanted.properties
        floods = []
        for cells in map(frozenset, connected(wet)):
            if not any(map(wet.get, cells)):
                continue
            rim = (at for at in Flood(cells, None).rim if at not in walled)
            leak = min((at for at in rim if is_wet[terrain.state(*at)]), default=None)
            floods.append(Flood(cells, leak))
        return floods

    def _is_bare_ground(self, land: Land, cell: BlockPos, state: int) -> bool:
        """The call gave this place, so it is enough that the block is no part of anything."""
        earth = Material.SOIL <= self._materials[state] <= Material.NETHERRACK
        return bool(earth) and land.sign(cell) in (Sign.BESIDE, Sign.YARD)

    def inexact(self, terrain: Terrain) -> dict[BlockPos, str]:
        """Blocks that are right but for properties that no click decides."""
        found = {}
        for cell, wanted in self:
            if wanted.properties and self.is_right(wanted, state := terrain.state(*cell)):
                now = self._blocks.properties(state)
                odd = [f"{k}={now[k]}" for k, value in wanted.properties.items() if now[k] != value]
                if odd:
                    found[cell] = f"{wanted.block.name} has {','.join(odd)}"
        return found

    def _has_item(self, block: Block) -> bool:
        if block.item is None:
            return False
        return self.world.game.items.named(block.item).block == block.name or "wall_" in block.name
