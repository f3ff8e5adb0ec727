"""The box that a run may change, and whether it can be put back as it is.

Its outermost layer is only looked at: whatever rests on the room or would flow into it stands
there. Inside that is the room's glass shell, and inside that the scenes are played.
"""

from collections.abc import Iterator

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.bot import Bot
from actors.game import Block, BlockPos, Face, GameData
from actors.gate.materials import natural_blocks
from actors.selftest.results import Refused
from actors.survey.sightings import Sighting
from actors.world.limits import Area, Limits

HALF_WIDTH, HEIGHT = 4, 7
"""Of the space inside the shell."""
_ELSEWHERE = "choose open ground or empty sky"
_HIGHEST_SUGGESTION = 100
_COVER = frozenset(
    {
        *("grass", "short_grass", "tall_grass", "fern", "large_fern", "dead_bush", "bush"),
        *("short_dry_grass", "tall_dry_grass", "firefly_bush", "leaf_litter", "wildflowers"),
        *("pink_petals", "snow", "moss_carpet", "dandelion", "poppy", "blue_orchid", "allium"),
        *("azure_bluet", "red_tulip", "orange_tulip", "white_tulip", "pink_tulip", "oxeye_daisy"),
        *("cornflower", "lily_of_the_valley", "sunflower", "lilac", "rose_bush", "peony"),
    }
)
"""What lies on the ground and needs nothing else."""
_ALIVE = ("leaves", "coral", "mushroom", "mangrove_roots", "azalea", "bamboo", "cocoa", "dripleaf")
"""Natural, but tied to blocks that may be outside the box."""


@attrs.frozen
class Box:
    at: BlockPos
    """Where the feet are, in the middle of the room's floor."""

    @property
    def inside(self) -> Area:
        return self._grown(0)

    @property
    def room(self) -> Area:
        return self._grown(1)

    @property
    def whole(self) -> Area:
        return self._grown(2)

    @property
    def around(self) -> Area:
        return self._grown(3)

    @property
    def walls(self) -> tuple[Area, ...]:
        """The six sides of the shell."""
        low, high = self.room.low, self.room.high
        return tuple(
            Area(low._replace(**{axis: side}), high._replace(**{axis: side}))
            for axis, *sides in zip("xyz", low, high, strict=True)
            for side in sides
        )

    def _grown(self, by: int) -> Area:
        side = HALF_WIDTH + by
        return Area(self.at.offset(-side, -by, -side), self.at.offset(side, HEIGHT - 1 + by, side))


@attrs.frozen
class Patch:
    """A cuboid of one state."""

    area: Area
    state: int
    block: Block

    @property
    def is_cover(self) -> bool:
        return self.block.name in _COVER

    @property
    def volume(self) -> int:
        return int(np.prod(np.subtract(self.area.high, self.area.low) + 1))


def read(bot: Bot, area: Area) -> NDArray[np.uint16]:
    return bot.read_blocks(area.low, area.high, xray=True)


def is_loaded(bot: Bot, game: GameData, box: Box) -> bool:
    return not (read(bot, box.around) == game.blocks.unloaded_state).any()


def entities_in(bot: Bot, area: Area) -> list[Sighting]:
    return [
        each
        for each in bot.survey.entities(np.inf, decorations=True)
        if each.spot.position.cell in area
    ]


def check_place(bot: Bot, game: GameData, box: Box, limits: Limits) -> None:
    """What can be told from afar. Raises `Refused`."""
    if (read(bot, box.whole) == game.blocks.outside_state).any():
        raise Refused(f"the box from {box.whole} reaches out of the world", hint="choose another Y")
    for area in limits.areas_in(bot.status().dimension):
        ends = zip(area.low, area.high, box.whole.low, box.whole.high, strict=True)
        if all(low <= our_high and our_low <= high for low, high, our_low, our_high in ends):
            raise Refused(f"the box from {box.whole} overlaps the protected area from {area}")


def survey(bot: Bot, game: GameData, box: Box) -> list[Patch]:
    """What the room will replace, bottom first. Raises `Refused` if that could not be undone."""
    if not is_loaded(bot, game, box):
        raise Refused(f"the box from {box.whole} is not loaded")
    states = dict(_cells(read(bot, box.around), box.around.low))
    objections = [
        f"{each.spot.name} is at {each.spot.position.cell}" for each in entities_in(bot, box.around)
    ]
    if objection := next(_objections(game, box, states), None) or next(iter(objections), None):
        raise Refused(
            f"the box from {box.whole} is not free: {objection}", hint=_suggestion(bot, game, box)
        )
    room, blocks = box.room, game.blocks
    chosen = {
        cell: state
        for cell, state in states.items()
        if cell in room
        # A tall plant whose top is in the floor goes whole.
        or (cell.beside(Face.UP) in room and blocks.properties(state).get("half") == "lower")
    }
    return [Patch(area, state, blocks.of_state(state)) for area, state in _cuboids(chosen)]


def _objections(game: GameData, box: Box, states: dict[BlockPos, int]) -> Iterator[str]:
    blocks, whole, room = game.blocks, box.whole, box.room
    natural = natural_blocks(game) | {"bedrock"}
    ground = {name for name in natural - _COVER if not any(part in name for part in _ALIVE)}
    still_water = blocks.state("water")

    def is_open(cell: BlockPos) -> bool:
        return not blocks.collision(states[cell])

    for cell, state in states.items():
        block = blocks.of_state(state)
        if cell not in whole or block.air:
            continue
        below = cell.beside(Face.DOWN)
        if block.name in _COVER:
            if cell not in room and below in room:
                yield f"the {block.name} at {cell} would lose its ground"
        elif state == still_water:
            beside = (cell.beside(face) for face in Face if face is not Face.UP)
            if any(is_open(each) and states[each] != still_water for each in beside):
                yield f"the water at {cell} could flow"
        elif block.name not in ground or block.has_entity:
            yield f"the {block.name} at {cell} is built, or could not be put back"
        elif block.falls and is_open(below):
            yield f"the {block.name} at {cell} could fall"


def _suggestion(bot: Bot, game: GameData, box: Box) -> str:
    for rise in range(1, _HIGHEST_SUGGESTION):
        higher = Box(box.at.offset(0, rise, 0))
        if game.blocks.is_air[read(bot, higher.around)].all():
            return f"{_ELSEWHERE}, such as --at {','.join(map(str, higher.at))}"
    return _ELSEWHERE


def _cells(states: NDArray[np.uint16], low: BlockPos) -> Iterator[tuple[BlockPos, int]]:
    return ((low.offset(x, y, z), int(state)) for (y, z, x), state in np.ndenumerate(states))


def _cuboids(cells: dict[BlockPos, int]) -> Iterator[tuple[Area, int]]:
    """Few of them, so that few commands are needed. `cells` is in the order y, z, x."""
    left = dict(cells)
    while left:
        low, state = next(iter(left.items()))
        members, high = [low], low
        for step in ((1, 0, 0), (0, 0, 1), (0, 1, 0)):
            edge = [cell.offset(*step) for cell in members]
            while all(left.get(cell) == state for cell in edge):
                members, high = members + edge, high.offset(*step)
                edge = [cell.offset(*step) for cell in edge]
        for cell in members:
            del left[cell]
        yield Area(low, high), state
