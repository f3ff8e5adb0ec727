"""What one `obtain` knows beyond the world, saved with its job so that it outlives the process."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import attrs
import cattrs
from cattrs import override

from actors.game import BlockPos
from actors.recall import Recall
from actors.skills.travel.explore import Search
from actors.skills.travel.scout import Scouting
from actors.world import World

State = TypeVar("State")

_MOST_CELLS = 96


@attrs.define
class BranchMine:
    start: BlockPos
    legs: int


@attrs.define
class ObtainState:
    origin: BlockPos | None = None
    step: str = ""
    steps: int = 0
    done: int = 0
    shunned: list[BlockPos] = attrs.Factory(list)
    """The cells that we have given up on."""
    spared: dict[str, str] = attrs.Factory(dict)
    """By item, words about a block that would have done if it were wild."""
    searches: dict[str, Search] = attrs.Factory(dict)
    """By item."""
    scouting: dict[str, Scouting] = attrs.Factory(dict)
    """Likewise, for what lives in a biome."""
    chests: list[BlockPos] = attrs.Factory(list)
    """Those that we have considered."""
    stations: list[BlockPos] = attrs.Factory(list)
    """Those that we have put down."""
    smelting: list[BlockPos] = attrs.Factory(list)
    differing: dict[str, str] = attrs.Factory(dict)
    """By signature, the recipes that did not give what they promise, and what happened."""
    methods: dict[str, Any] = attrs.Factory(dict)
    """See `ObtainRun.state_of`."""

    wanted: dict[str, int] = attrs.Factory(dict)
    """What was asked for."""
    needed: list[str] = attrs.Factory(list)
    carried: dict[str, int] = attrs.Factory(dict)
    """What we came by outside this job, and so never throw away."""
    last_seen: Annotated[dict[str, int], override(rename="lastSeen")] = attrs.Factory(dict)

    watched: list[str] = attrs.Factory(list)
    """The ores that are worth a stop, for armour and torches."""
    fights: bool = False
    """The plan has monsters to hunt, so it goes on at night."""
    monsters: bool = False
    perils: list[BlockPos] = attrs.Factory(list)
    setbacks: list[BlockPos] = attrs.Factory(list)
    """Where we lately were when a monster took us from the work."""
    last_death: Annotated[int | None, override(rename="lastDeath")] = None
    going_back: Annotated[bool, override(rename="goingBack")] = False

    refused: int = 0
    """How often the server has refused us since we last gained what we dug for."""
    tried: list[BlockPos] = attrs.Factory(list)
    """Once for each dig that was interrupted."""
    branch_mine: Annotated[BranchMine | None, override(rename="branch mine")] = None
    legs: dict[str, float] = attrs.Factory(dict)
    """How long we have prospected, by item."""
    heading: int = 0
    turns: int = 0
    trail: list[BlockPos] = attrs.Factory(list)
    """Where we have stood while prospecting."""
    caves: list[BlockPos] = attrs.Factory(list)
    """The cave floors that we have seen and not yet been to."""


_SAME_EVERYWHERE = (
    *("step", "steps", "done", "differing", "wanted", "needed", "carried", "last_seen"),
    "monsters",
)


@attrs.define
class Journey:
    """What is kept across dimensions. Each has an `ObtainState` of its own, for its cells."""

    home: str = ""
    start: BlockPos | None = None
    last_in: str = ""
    abroad: dict[str, ObtainState] = attrs.Factory(dict)
    bound_for: str | None = None
    crossings: int = 0
    shortfalls: int = 0
    """How often the way there has wanted more than we had brought."""
    barred: dict[str, str] = attrs.Factory(dict)
    """Why we may not go to a dimension."""
    is_planned: bool = False
    """The last plan had a trip."""
    unfound: list[str] = attrs.Factory(list)
    """The sources that we do without, having searched for them in vain."""
    last_death: int | None = None
    grave_in: str | None = None
    """The dimension in which what we dropped is waiting for us."""
    failure: tuple[str, str, str] | None = None
    """The why, reason and hint to block with, once we are home."""


@attrs.frozen
class ObtainRun:
    recall: Recall
    state: ObtainState
    report: Callable[[str, int, int], None]
    """What we are doing, how many steps are done, and of how many."""
    stays: bool = False
    """It may not leave this dimension."""
    _saved: ObtainState | None = None
    """The job's own, which holds all the rest, if `state` is another dimension's."""

    @property
    def journey(self) -> Journey:
        return _state_of(self._saved or self.state, "journey", Journey)

    def here(self, world: World) -> "ObtainRun":
        """With the state for the dimension that we are in. The first call makes that our home."""
        journey, saved = self.journey, self._saved or self.state
        journey.home = journey.home or world.dimension
        journey.start = journey.start or world.pose.position.cell
        is_home = world.dimension == journey.home
        state = saved if is_home else journey.abroad.setdefault(world.dimension, ObtainState())
        last = journey.abroad.get(journey.last_in, saved)
        for name in _SAME_EVERYWHERE:
            setattr(state, name, getattr(last, name))
        journey.last_in = world.dimension
        return attrs.evolve(self, state=state, saved=saved)

    def begin(self, step: str, steps_left: int) -> None:
        state, total = self.state, max(self.state.steps, steps_left)
        state.step, state.steps, state.done = step, total, total - steps_left
        self.tell()

    def tell(self, detail: str = "") -> None:
        """Report how far the present step has got."""
        self.report(self.state.step + detail, self.state.done, self.state.steps)

    def origin(self, world: World) -> BlockPos:
        """Where we set out, which is here if we have not."""
        self.state.origin = self.state.origin or world.pose.position.cell
        return self.state.origin

    def allows(self, world: World, cell: BlockPos) -> bool:
        """Whether it is within the user's limit, the leash and the border."""
        near = self.origin(world).centre.distance(cell.centre) <= world.limits.max_action_distance
        near = near and world.leash.around(self.origin(world)).allows(cell)
        return near and cell in world.border.inside

    def state_of(self, method: str, kind: type[State]) -> State:
        """A method's own saved state, to change in place: an attrs class with defaults."""
        return _state_of(self.state, method, kind)


def _state_of(saved: ObtainState, method: str, kind: type[State]) -> State:
    state = saved.methods.get(method, {})
    if not isinstance(state, kind):
        state = saved.methods[method] = cattrs.structure(state, kind)
    return state


def add_to(cells: list[BlockPos], *more: BlockPos, most: int = _MOST_CELLS) -> None:
    """Keeping only the latest, so that the saved state stays small."""
    cells[:] = [*cells, *more][-most:]


def remove_from(cells: list[BlockPos], cell: BlockPos) -> None:
    cells[:] = [other for other in cells if other != cell]
