"""A route, and reading one out of a finished search."""

import enum
from collections.abc import Sequence

import attrs

from actors.game import BlockPos, Vec3
from actors.movement.search import layout
from actors.movement.search.goals import Goal
from actors.movement.search.layout import Move, Status
from actors.movement.search.run import Run


@attrs.frozen
class Step:
    move: Move
    cell: BlockPos
    """Where the feet end up."""
    floor: float
    dig: tuple[BlockPos, ...] = ()
    """What is in the way, from the top down."""
    named: bool = False
    """Its digs and its scaffold may be in what is somebody's."""
    point: Vec3 = attrs.field(init=False, eq=False, repr=False)

    @point.default
    def _middle(self) -> Vec3:
        return Vec3(self.cell.x + 0.5, self.floor, self.cell.z + 0.5)

    @property
    def place(self) -> BlockPos | None:
        return self.cell.offset(0, -1, 0) if self.move in (Move.PILLAR, Move.BRIDGE) else None

    @property
    def changes(self) -> tuple[BlockPos, ...]:
        return (*self.dig, place) if (place := self.place) else self.dig


class Ending(enum.Enum):
    GOAL = enum.auto()
    UNLOADED = enum.auto()
    """The route ends where the loaded world does."""
    GAVE_UP = enum.auto()
    """The search was too large; the route ends as near as it got."""
    NO_PATH = enum.auto()


@attrs.frozen
class Route:
    steps: tuple[Step, ...]
    """The first is where we stand."""
    ending: Ending
    goal: Goal | None
    """The one that it reaches."""
    ticks: float
    expanded: int
    barred: BlockPos | None = None
    """Of no route: a cell that is somebody's, or our own building, where one would lead."""


def read_route(run: Run, status: Status, goals: Sequence[Goal], expanded: int) -> Route:
    """The way to the best node that `run` has reached."""
    unloaded = status is Status.FRONTIER or (
        status is Status.EXHAUSTED and run.search["goal_unloaded"] and run.search["saw_frontier"]
    )
    ending = {Status.FOUND: Ending.GOAL, Status.FULL: Ending.GAVE_UP}.get(
        status, Ending.UNLOADED if unloaded else Ending.NO_PATH
    )
    nodes, number = [], int(run.search["best"])
    while number >= 0:
        nodes.append(dict(zip(layout.NODE.names or (), run.nodes[number].item(), strict=True)))
        number = nodes[-1]["parent"]
    steps: list[Step] = []
    for node in reversed(nodes):
        cell = BlockPos(node["x"], node["y"], node["z"])
        dig = _dug_cells(steps[-1].cell, cell, node["digs"]) if node["digs"] else ()
        steps.append(Step(Move(node["move"]), cell, node["floor"], dig))
    goal = goals[int(run.search["goal"])] if ending is Ending.GOAL else None
    return Route(tuple(steps), ending, goal, nodes[0]["ticks"], expanded)


def _dug_cells(left: BlockPos, entered: BlockPos, bits: int) -> tuple[BlockPos, ...]:
    return tuple(
        column._replace(y=left.y - 1 + row)
        for first, column in ((0, left), (layout.DIG_ROWS, entered))
        for row in reversed(range(layout.DIG_ROWS))
        if bits >> first + row & 1
    )
