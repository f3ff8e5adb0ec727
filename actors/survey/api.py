"""The questions that a bot can be asked."""

from typing import cast

from actors.context import BotContext, Point, Where, cell_of, destination_of, point_of
from actors.game import BlockPos, Vec3
from actors.game.components import Book
from actors.game.secrets import is_secret
from actors.render.maps import Marker, Mode, Role, Scope, chart
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.travel.ground import on_ground
from actors.survey import cells, looking, reading, sections
from actors.survey.maps import Map
from actors.survey.sightings import Sighting, role_of, sightings
from actors.survey.surroundings import LARGEST_RADIUS, Surroundings, surroundings
from actors.world.glimpses import FARTHEST_SIGHT, faces_of, glimpsed
from actors.world.labels import find_shown
from actors.world.limits import Area

LONGEST_RAY = 256
LONGEST_COLUMN = 4096


class Survey:
    """It reads the mirror, needs no turn with the body, and raises `Disconnected` offline.

    Unless `Settings.xray` is on, the ore, loot and spawners that we have not seen read as what
    surrounds them. Each question raises `BodyError` for a size past its limit.
    """

    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._letters = sections.Letters()

    @property
    def feet(self) -> BlockPos:
        """The cell above our floor, even if that is lower than a full block."""
        return cells.cell_above_floor(self._context.world.pose.position)

    def block(self, position: Point) -> cells.CellFacts:
        return cells.facts_of(self._context.world, cell_of(position))

    def shows(self, position: Point) -> bool:
        """Whether `block` is sure not to be a disguise. This gives nothing away."""
        world, cell = self._context.world, cell_of(position)
        if not world.terrain.is_loaded(cell) or is_secret(world.vision.block(cell).name):
            return True
        return bool(glimpsed(world.terrain, world.pose.eye, faces_of(cell)))

    def can_stand(self, position: Point) -> cells.Footing:
        """With the feet in that cell."""
        return cells.footing_at(self._context.world, cell_of(position))

    def ray(self, towards: Point | None = None, distance: float = 64) -> looking.Ray:
        """From our eyes, through a point or the way that we are looking."""
        _check("a ray's length", distance, LONGEST_RAY)
        world = self._context.world
        eye = world.pose.eye
        if towards is None:
            end = looking.ahead(eye, world.pose.yaw, world.pose.pitch, distance)
        else:
            end = looking.along(eye, point_of(towards), distance)
        return looking.ray(world, eye, end)

    def can_see(self, target: Point | str) -> looking.Sight:
        """A block, a player or the nearest mob of a kind, whichever way we are facing."""
        world = self._context.world
        if isinstance(target, str):
            return looking.sight_of_entity(world, find_shown(world, target))
        _check("the distance to look", world.pose.eye.distance(point_of(target)), LONGEST_RAY)
        return looking.sight_of_cell(world, cell_of(target))

    def slice(
        self, centre: Point | None = None, plane: str = "xy", radius: int = 8
    ) -> sections.Slice:
        """A cut through a cell, or through our feet, in the plane xy, zy or xz."""
        _check("a slice's radius", radius, sections.LARGEST_SLICE)
        world = self._context.world
        cell = self.feet if centre is None else cell_of(centre)
        return sections.slice_through(world, cell, sections.Plane(plane), radius, self._letters)

    def column(self, top: Point, depth: int = 24) -> list[sections.Run]:
        """A cell and `depth` more below it."""
        _check("a column's depth", depth, LONGEST_COLUMN)
        cell = cell_of(top)
        return sections.column_of(self._context.world, cell, cell.y - depth)

    def entities(
        self, radius: float = 32, kind: str | None = None, *, decorations: bool = False
    ) -> list[Sighting]:
        """Nearest first. `kind` may be "npc". Markers, displays and the like are `decorations`."""
        world = self._context.world
        if kind and kind.strip().lower() == Role.NPC:
            return [each for each in sightings(world, radius) if each.role is Role.NPC]
        return sightings(
            world, radius, world.game.entities.named(kind) if kind else None, decorations
        )

    def writings(self, radius: float = 32, around: Point | None = None) -> list[reading.Writing]:
        """The signs, holograms and names near us or near a point, nearest first.

        Without `Settings.xray`, not those that only digging would show.
        """
        _check("the radius to read in", radius, FARTHEST_SIGHT)
        world = self._context.world
        centre = world.pose.position if around is None else point_of(around)
        return reading.writings_near(world, centre, radius)

    def sign(self, position: Point) -> reading.Writing | None:
        """None if there is none, or only digging would show it."""
        return reading.sign_at(self._context.world, cell_of(position))

    def display(self) -> reading.Display:
        """The title, the action bar, boss bars, the sidebar and the tab list."""
        return reading.display_of(self._context.world)

    def book(self, name: str) -> Book:
        """By title or item: one that we carry, that lies in the open window, or was last shown."""
        return reading.book_named(self._context.world, name)

    def surroundings(self, radius: int = 16) -> Surroundings:
        _check("the radius to look around", radius, LARGEST_RADIUS)
        return surroundings(self._context.world, radius)

    async def map(
        self, scope: Scope | None = None, target: Point | None = None, centre: Where | None = None
    ) -> Map:
        """Around us or a `centre`: by default of the surface, or of the cave that it is in.

        With a `centre`, a surface map shows the chunks that we have left as we last saw them. If
        the centre itself is not loaded, it is a surface map whatever `scope` says.
        """
        world, scope = self._context.world, scope or Scope()
        veil = await world.vision.look()
        game, here = world.game, world.pose.position
        markers = [Marker(Role.US, world.name, here, world.pose.yaw)]
        if target is not None:
            markers.append(Marker(Role.TARGET, "target", point_of(target)))
        others = [
            Marker(role, world.entities.name_of(entity), entity.position, entity.yaw)
            for entity in world.entities
            if not entity.dead and (role := role_of(world, entity))
        ]
        feet, recalled = cells.cell_above_floor(here), set[tuple[int, int]]()
        if centre is not None:
            feet = (
                on_ground(world, destination_of(centre)).cell
                if centre[1] is None
                else cell_of(cast(Point, centre))
            )
            here = Vec3(*feet).standing_point
            if not world.terrain.is_loaded(feet):
                scope = Scope(mode=Mode.SURFACE, radius=scope.radius)
        terrain = await off_loop(lambda: veil.around(feet, scope.radius, LONGEST_COLUMN))
        if centre is not None and scope == Scope(mode=Mode.SURFACE, radius=scope.radius):
            area = Area(feet, feet).grown(scope.radius)
            recalled = await self._context.remembered_surfaces(world, terrain, area)
        drawn = await off_loop(lambda: chart(game, terrain, feet, scope))
        markers += [
            other
            for other in others
            if other.role is Role.PLAYER or drawn.shows(other.position.cell)
        ]
        return Map(game, terrain, drawn, markers, here, recalled)


def _check(what: str, value: float, most: int) -> None:
    if not 0 <= value <= most:
        raise BodyError(
            f"{what} is at most {most} blocks, not {value:.0f}", reason=Reason.BAD_ARGUMENT
        )
