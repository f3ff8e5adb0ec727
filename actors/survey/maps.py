"""A map of one moment."""

from collections.abc import Collection

import numpy as np

from actors.game import GameData, Vec3
from actors.render import maps
from actors.render.maps import GLYPHS, Chart, Glyphs, Marker, Role, Tile
from actors.runtime import BodyError, Reason, off_loop
from actors.survey.sightings import Spot, spot
from actors.world import Terrain

LARGEST_SCALE = 16

_DANGERS = (Tile.LAVA, Tile.HAZARD, Tile.DROP, Tile.WATER)


class Map:
    """Get one from `Survey.map`. North is up, and east is to the right."""

    def __init__(
        self,
        game: GameData,
        terrain: Terrain,
        chart: Chart,
        markers: list[Marker],
        centre: Vec3,
        recalled: Collection[tuple[int, int]] = (),
    ) -> None:
        self._game, self._terrain, self._chart, self._markers = game, terrain, chart, markers
        self.mode = chart.mode
        """Never auto."""
        self.low, self.high = chart.low, chart.high
        """The corners of what was examined."""
        self.layer = chart.layer
        self.centre = centre
        """Distances and bearings count from it."""
        xs, zs = (np.arange(self.low[axis], self.high[axis] + 1) >> 4 for axis in (0, 2))
        self.remembered = sum(int((xs == x).sum() * (zs == z).sum()) for x, z in recalled)
        """How many columns are not loaded, and drawn as we last saw them."""

    @property
    def tiles(self) -> dict[str, int]:
        """How many columns there are of each kind, by its words in the legend."""
        kinds, counts = np.unique(self._chart.tiles, return_counts=True)
        return {GLYPHS[kind][1]: int(count) for kind, count in zip(kinds, counts, strict=True)}

    @property
    def unloaded(self) -> int:
        return int(np.count_nonzero(self._chart.tiles == Tile.UNLOADED))

    def heights(self, most: int = 16) -> dict[int, dict[int, int | None]]:
        """By z and then x, the y of the floor or of the ground under the trees, if there is one.

        The columns are evenly spaced, and at `most` so many each way.
        """
        ground, low = self._chart.ground, self.low
        step = -(-len(ground) // max(most, 1))
        places = range(len(ground) // 2 % step, len(ground), step)
        return {
            low.z + row: {
                low.x + column: None if np.isnan(y := ground[row, column]) else int(y)
                for column in places
            }
            for row in places
        }

    def tile_at(self, point: Vec3) -> str | None:
        """Its words in the legend; None off the map."""
        place = self._chart.place_of(point.cell)
        return None if place is None else GLYPHS[self._chart.tiles[place]][1]

    def marked(self) -> list[tuple[Role, Spot]]:
        """The target, then the players and mobs on the map from the nearest."""
        found = [
            (marker.role, spot(marker.name, marker.position, self.centre))
            for marker in self._markers
            if marker.role is not Role.US
            if marker.role is Role.TARGET or self._chart.place_of(marker.position.cell)
        ]
        return sorted(found, key=lambda each: (each[0] is not Role.TARGET, each[1].distance))

    def hazards(self) -> list[Spot]:
        """The nearest lava, harmful block, drop and water in each quarter of the map."""
        chart, found = self._chart, []
        east = np.arange(len(chart.tiles)) - len(chart.tiles) // 2
        south = east[:, None]
        quarters = (east > south) + 2 * (east > -south)
        distances = east**2 + south**2
        for tile in _DANGERS:
            for quarter in range(4):
                inside = (chart.tiles == tile) & (quarters == quarter)
                places = np.argwhere(inside)
                if len(places):
                    row, column = places[int(distances[inside].argmin())].tolist()
                    block = self._game.blocks.of_state(chart.states.item(row, column))
                    name = block.name if tile is Tile.HAZARD else GLYPHS[tile][1]
                    cell = chart.cell(row, column)
                    if tile is Tile.DROP:
                        cell = cell._replace(
                            y=self.centre.cell.y if self.layer is None else self.layer
                        )
                    found.append(spot(name, cell.centre, self.centre, len(places)))
        return sorted(found, key=lambda each: each.distance)

    def glyphs(self, step: int = 2) -> Glyphs:
        """With one character for every `step` x `step` blocks."""
        if step < 1:
            raise BodyError("a character covers at least 1 block", reason=Reason.BAD_ARGUMENT)
        return maps.glyphs(self._chart, self._markers, step)

    async def png(self, scale: int = 4, *, heights: bool = False) -> bytes:
        """With `scale` pixels to a block, inside a frame that has the coordinates and the key."""
        if not 1 <= scale <= LARGEST_SCALE:
            raise BodyError(
                f"a map's scale is from 1 to {LARGEST_SCALE}", reason=Reason.BAD_ARGUMENT
            )

        def draw() -> bytes:
            from actors.render.maps.picture import picture

            return picture(self._game, self._terrain, self._chart, self._markers, scale, heights)

        return await off_loop(draw, abandon=True)
