"""A blueprint laid on the world: what is right already, what is in the way, what it will take."""

from collections import Counter
from collections.abc import Iterator

import attrs

from actors.builder.blueprint import Blueprint, Wanted
from actors.game import Block, BlockPos, Face
from actors.gate import Land, Owner
from actors.gate.materials import Material, materials_of
from actors.gate.signs import Sign
from actors.hands.aim import check_height, check_may_build
from actors.runtime import BodyError, Reason
from actors.skills.travel.goto import check_in_world
from actors.world import Terrain, World
from actors.world.limits import Area

_CHOSEN = ("facing", "axis", "half", "part", "hinge", "face", "hanging", "rotation")
"""The properties that a click decides. Neighbours, time or use decide the others."""
_HINGED = ("_door", "_trapdoor", "_fence_gate")
_MOST_NAMED = 12
_SCATTER, _FALL = 6, 24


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
    def __init__(self, world: World, blueprint: Blueprint, origin: BlockPos, replace: bool) -> None:
        """With `replace`, blocks in the way that are not wild are broken too."""
        self._world = world
        self._blocks = world.game.blocks
        self._blueprint = blueprint
        self._origin = origin
        self._replace = replace
        self._is_right: dict[tuple[int, int], bool] = {}
        self._materials = materials_of(world.game)
        self.low, self.high = origin.offset(*blueprint.low), origin.offset(*blueprint.high)

    def __iter__(self) -> Iterator[tuple[BlockPos, Wanted]]:
        return ((self._origin.offset(*at), each) for at, each in self._blueprint.cells.items())

    def wanted(self, cell: BlockPos) -> Wanted | None:
        x, y, z = self._origin
        return self._blueprint.cells.get(cell.offset(-x, -y, -z))

    @property
    def surroundings(self) -> Area:
        """Where what we dig may come to lie."""
        low, high = self.low.offset(-_SCATTER, -_FALL, -_SCATTER), self.high
        return Area(low, high.offset(_SCATTER, _SCATTER, _SCATTER))

    def is_reserved(self, cell: BlockPos) -> bool:
        wanted = self.wanted(cell)
        return wanted is not None and not wanted.block.air

    def depth(self, cell: BlockPos) -> int:
        """How many steps it is to get off the site; zero or less outside."""
        low, high = self.low, self.high
        return 1 + min(cell.x - low.x, high.x - cell.x, cell.z - low.z, high.z - cell.z)

    def check_allowed(self) -> None:
        """Raises `BodyError` if the site is outside the world, or protected."""
        world = self._world
        check_may_build(world)
        for corner in (self.low, self.high):
            check_height(world, corner)
            check_in_world(world, corner.centre)
        if world.limits.areas_in(world.dimension):
            for cell, _ in self:
                world.limits.check_unprotected(cell, world.dimension)

    def check_distance(self) -> None:
        """Raises `BodyError` if the site is farther than the user allows."""
        for corner in (self.low, self.high):
            self._world.limits.check_distance(self._world.pose.position, corner.centre)

    def is_right(self, wanted: Wanted, state: int) -> bool:
        key = id(wanted), state
        if key not in self._is_right:
            self._is_right[key] = self.differences(wanted, state) == set()
        return self._is_right[key]

    def differences(self, wanted: Wanted, state: int) -> set[str] | None:
        """Of the properties in our hands, those that are wrong. None for another block."""
        block, now = self._blocks.of_state(state), self._blocks.properties(state)
        if block is not wanted.block:
            return set() if block.air and wanted.block.air else None
        keys = {*_CHOSEN}
        if block.name.endswith("_slab"):
            keys.add("type")
        if block.name.endswith(_HINGED):
            keys.add("open")
        if block.name.endswith("_fence_gate") and _is_turned_round(wanted, now["facing"]):
            keys.remove("facing")
        return {
            key for key, value in wanted.properties.items() if key in keys and now[key] != value
        }

    def lacks_only_a_half(self, wanted: Wanted, state: int) -> bool:
        double = wanted.properties.get("type") == "double"
        return double and self.differences(wanted, state) == {"type"}

    def is_in_the_way(self, wanted: Wanted, state: int) -> bool:
        """Whether what is there must be broken first."""
        block = self._blocks.of_state(state)
        if block.air or block.liquid or block.name == "unloaded":
            return False
        usable = self.differences(wanted, state) in (set(), {"open"})
        return not usable and not self.lacks_only_a_half(wanted, state)

    def objection(
        self, land: Land, cell: BlockPos, wanted: Wanted, state: int, *, free: bool
    ) -> str | None:
        """Why a cell that is not right is left as it is. A scaffold or a tree is `free` to dig."""
        there = self._blocks.of_state(state)
        if not wanted.block.air and not self._has_item(wanted.block):
            return f"no item places {wanted.block.name}"
        if there.liquid and wanted.block.air:
            return f"{there.name} cannot be dug"
        if free or not self.is_in_the_way(wanted, state):
            return None
        if there.hardness < 0:
            return f"{there.name} cannot be broken"
        if self._replace or there.replaceable:
            return None
        owner = land.whose(cell).owner
        is_scaffold = owner is Owner.OURS and not land.spares(cell)
        if owner is Owner.WILD or is_scaffold or self._is_bare_ground(land, cell, state):
            return None
        return f"{there.name} is there and may be somebody's work"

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
        return self._world.game.items.named(block.item).block == block.name or "wall_" in block.name

    def bill(
        self,
        terrain: Terrain,
        land: Land,
        carried: Counter[str] | None,
        ours: set[BlockPos],
        known_trunks: frozenset[BlockPos],
    ) -> Bill:
        """`carried` is None where items are free. `ours` are scaffolds."""
        needed, to_clear, skipped = Counter[str](), 0, {}
        trunks = {cell for cell in known_trunks if not terrain.is_loaded(cell)}
        for cell, wanted in self:
            state = terrain.state(*cell)
            if self.is_right(wanted, state):
                continue
            is_log = self._materials[state] == Material.LOG
            if is_log and (cell in known_trunks or land.whose(cell).owner is Owner.WILD):
                trunks.add(cell)
            free = cell in ours or cell in trunks
            if why := self.objection(land, cell, wanted, state, free=free):
                skipped[cell] = why
                continue
            to_clear += self.is_in_the_way(wanted, state)
            placed = self.differences(wanted, state) == {"open"} or wanted.is_second_half
            if wanted.block.item and not wanted.block.air and not placed:
                double = wanted.properties.get("type") == "double"
                needed[wanted.block.item] += 1 + double - self.lacks_only_a_half(wanted, state)
        missing = Counter[str]() if carried is None else needed - carried
        return Bill(self._blueprint.size, needed, missing, to_clear, skipped, frozenset(trunks))


def _is_turned_round(wanted: Wanted, facing: str) -> bool:
    """As a gate is by whoever opens it from behind."""
    return Face[facing.upper()].opposite.name.lower() == wanted.properties.get("facing")
