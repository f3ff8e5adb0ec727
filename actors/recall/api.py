"""What is remembered, as other programs ask for it."""

import difflib
import logging
from collections.abc import Collection
from functools import partial
from sqlite3 import Connection

import attrs
import trio

from actors.context import BotContext, Point, cell_of
from actors.events import COARSE_KINDS, EventKind, now_ms, one_line, quoted
from actors.game import BlockPos
from actors.game.categories import loosely_meant
from actors.game.names import canonical
from actors.recall import claims, history, places, worlds
from actors.recall.finding import Found, found_among
from actors.recall.history import Recollection
from actors.recall.kept_claims import box_of, read_shares
from actors.recall.kept_works import Works
from actors.recall.landmarks import PlaceKind, kind_of
from actors.recall.places import MOST_LISTED, Place, Realm, Wanted, folded
from actors.recall.recorder import Recorder
from actors.recall.watcher import realm_of
from actors.runtime import BodyError, Reason, off_loop
from actors.runtime.text import is_visible
from actors.world import Terrain, World
from actors.world.claims import LISTED, Claims, Share
from actors.world.extents import share_at
from actors.world.limits import Area
from actors.world.portals import DIMENSIONS

HOME = "home"
LONGEST_NAME = 60
_FARTHEST = 30_000_000
_OTHER_WORDS = (("table", "crafting_table"), ("workbench", "crafting_table"), ("named", "spot"))

logger = logging.getLogger(__name__)


class Recall:
    """Places are those of this world and dimension, so asking for them raises `Disconnected`
    while we are not in a world. Trouble with the database raises `BodyError`.
    """

    def __init__(self, context: BotContext) -> None:
        self._context, self._recorder = context, Recorder(context)
        self._writer, self._worlds = self._recorder.writer, self._recorder.worlds
        self.works = Works(context, self._recorder)
        context.arrivals.append(self._tie_leash)

    @property
    def problems(self) -> list[str]:
        """What is or was wrong with the database."""
        return self._writer.problems

    async def run(self) -> None:
        """As long as the bot lives."""
        try:
            await self._writer.run()
        except trio.Cancelled:
            with trio.CancelScope(shield=True):
                await self._writer.close()
            raise

    async def locate(self, name: str) -> BlockPos:
        """The spot of that name, in any case; else the nearest of that kind or block, or our mount.

        Raises `BodyError` with near names if there is none.
        """
        name, realm = one_line(name, 2 * LONGEST_NAME), await self._realm()
        kind, block = kind_named(name), canonical(name)
        meanings = [Wanted(PlaceKind.SPOT, name=name or " ")]
        if kind or kind_of(block):
            meanings.append(Wanted(kind, None if kind else (block, f"deepslate_{block}")))
        for wanted in meanings:
            if found := await self._nearest(wanted, 1):
                return found[0].position
        if self._context.in_world and (left := self._context.world.vehicles.left_at(block)):
            return left
        spots = await self._writer.read(partial(places.spot_names, server=realm.server))
        doubted = self._context.whereabouts.doubted
        if await self._writer.read(lambda db: worlds.with_spot(db, doubted, folded(name))):
            raise BodyError(
                f"{quoted(name, LONGEST_NAME)} is remembered in a world that this may be",
                reason=Reason.NO_TARGET,
                hint="if we have been in this world before, say that it is the same world",
            )
        raise _unknown(name, realm, spots, is_kind=len(meanings) > 1)

    async def elsewhere(self, name: str) -> tuple[str, BlockPos] | None:
        """The dimension and position of the spot of that name, if this dimension has none."""
        realm, wanted = await self._realm(), Wanted(PlaceKind.SPOT, name=one_line(name) or " ")

        def find(db: Connection) -> tuple[str, BlockPos] | None:
            for dimension in dict.fromkeys((realm.dimension, *DIMENSIONS)):
                there = realm._replace(dimension=dimension)
                if found := places.nearest(db, there, BlockPos(0, 0, 0), wanted, 1):
                    return None if there == realm else (dimension, found[0].position)
            return None

        return await self._writer.read(find) if realm.dimension in DIMENSIONS else None

    async def may_store_in(self, dimension: str) -> bool:
        """Whether we remember a chest of our own there, or something that is shared with us."""
        realm = (await self._realm())._replace(dimension=dimension)

        def find(db: Connection) -> bool:
            is_shared = dimension in read_shares(db, realm.server)
            return is_shared or places.has_own(db, realm, PlaceKind.CHEST)

        listed = (area.dimension for area in self._context.world.limits.shared)
        return not {None, dimension}.isdisjoint(listed) or await self._writer.read(find)

    async def home(self) -> BlockPos | None:
        """The spot named "home" in this dimension, if there is one."""
        return await self._read_home(await self._context.settled())

    async def last_death(self) -> tuple[str, int] | None:
        """In any dimension: which that was, and when, in milliseconds since the epoch."""
        realm = await self._realm()
        return await self._writer.read(partial(places.last_death, server=realm.server))

    async def _read_home(self, world: World) -> BlockPos | None:
        realm, wanted = realm_of(self._worlds.key, world), Wanted(PlaceKind.SPOT, name=HOME)
        here = world.pose.position.cell
        found = await self._writer.read(lambda db: places.nearest(db, realm, here, wanted, 1))
        world.leash.home = found[0].position if found else None
        return world.leash.home

    async def _tie_leash(self, world: World) -> None:
        world.leash.home = None
        try:
            await self._read_home(world)
        except BodyError as error:
            logger.warning("could not read where home is: %s", error.why)

    @property
    def doubt(self) -> str | None:
        """Why we cannot tell whether this is a world that we know, if it may be."""
        known = self._worlds.known
        return next(reversed(known.maybe.values()), None) if known else None

    async def same_world(self, key: str | None = None) -> None:
        """Say that this is the world that we `doubt`, or the one of that key.

        What is kept of the two becomes one, for good. Raises `BodyError`.
        """
        await self._realm()
        known = self._worlds.known
        key = key or (next(reversed(known.maybe), None) if known else None)
        if key is None:
            raise BodyError("there is no doubt about which world this is", reason=Reason.NO_TARGET)
        await self._worlds.unite(key)
        await self.home()

    async def places(
        self,
        kind: str | None = None,
        *,
        block: str | Collection[str] | None = None,
        holding: str | None = None,
        ours: bool | None = None,
        limit: int = 10,
    ) -> list[Place]:
        """Nearest first. `block` is one name or several; `holding`, an item last seen inside.

        `ours` is what we placed. A block or item that the game lacks raises `UnknownName`.
        """
        return await self._nearest(self._wanted(kind, block, holding, ours), limit)

    async def find(self, name: str) -> Found:
        """Where an item, a group or a category is; "iron" is iron in all its forms.

        Containers are as we last saw them, in this dimension. Raises `UnknownName`.
        """
        items = frozenset(loosely_meant(self._context.world.game, name))
        opened = await self._nearest(Wanted(opened=True), MOST_LISTED)
        return found_among(self._context.world, items, opened)

    async def count(
        self,
        kind: str | None = None,
        *,
        block: str | Collection[str] | None = None,
        holding: str | None = None,
        ours: bool | None = None,
    ) -> int:
        """How many `places` there are."""
        wanted = self._wanted(kind, block, holding, ours)
        wanted = await self._fair(wanted)
        realm = await self._realm()
        return await self._writer.read(partial(places.count, realm=realm, wanted=wanted))

    async def name_place(self, name: str, position: Point | None = None) -> Place:
        """Name a position, or where we stand. A name that is in use moves."""
        name = name.strip()
        if not (folded(name) and is_visible(name) and len(name) <= LONGEST_NAME):
            raise BodyError(
                f"a place's name is one line of 1 to {LONGEST_NAME} characters",
                reason=Reason.BAD_ARGUMENT,
            )
        realm = await self._realm()
        cell = self._here if position is None else _cell(position)
        spot = Place(PlaceKind.SPOT, cell, name=name, seen_at=now_ms())
        await self._writer.write(partial(places.add_spot, realm=realm, spot=spot))
        if folded(name) == HOME:
            await self.home()
        return spot

    async def forget(self, what: str | Point) -> bool:
        """A named spot, or all that is remembered at a position. False if there was nothing.

        A block that still stands is noticed again, though no longer as ours.
        """
        target = one_line(what or " ") if isinstance(what, str) else _cell(what)
        realm, world = await self._realm(), self._context.world
        known = world.claims

        def remove(db: Connection) -> int:
            if isinstance(target, BlockPos):
                claims.save(db, realm, world.name, target, (None, None), now_ms())
            return places.remove(db, realm, target)

        removed = await self._writer.write(remove)
        if isinstance(target, BlockPos):
            removed += bool(known.at(target) or known.store_at(target))
            known.set_claims((half, None) for half in world.terrain.halves(target))
            known.set_stores((half, None) for half in world.terrain.halves(target))
        await self.home()
        return bool(removed)

    @property
    def shares(self) -> tuple[Share, ...]:
        """What the user has shared with us in this dimension."""
        return self._context.world.claims.shares

    async def share(self, position: Point) -> Share:
        """Let us use the container, station, field, pen or vehicle there as if it were ours."""
        realm, world = await self._realm(), self._context.world
        if vehicle := world.vehicles.at(cell := _cell(position)):
            share = Share(Area.around([cell, vehicle.position.cell]), vehicle.type.name)
            world.vehicles.note(vehicle, lent=True)
        else:
            share = await off_loop(partial(share_at, world.terrain.frozen(), cell))
        await self._recorder.change_shares(
            lambda db: claims.add_share(db, realm, box_of(share.area), share.what)
        )
        self._context.world.vision.note([_cell(position)])
        return share

    async def unshare(self, position: Point) -> list[Share]:
        """End every share that takes in `position`, else the cell above it, and return those."""
        realm, cell = await self._realm(), _cell(position)
        await self._recorder.take_shares()
        ended = [each for each in self.shares if cell in each.area] or [
            each for each in self.shares if cell.offset(0, 1, 0) in each.area
        ]
        if listed := [each.area for each in ended if each.what == LISTED]:
            raise BodyError(
                f"the settings share the area from {listed[0]}",
                reason=Reason.NOT_ALLOWED,
                hint="remove it from sharedAreas in config.json",
            )
        boxes = [box_of(each.area) for each in ended]
        await self._recorder.change_shares(lambda db: claims.remove_shares(db, realm, boxes))
        return ended

    async def history(
        self,
        words: str | None = None,
        *,
        who: str | None = None,
        kinds: Collection[EventKind] = COARSE_KINDS,
        limit: int = 20,
    ) -> Recollection:
        """Kept chat and events that contain `words`, in any case.

        They are of the world that we last joined or, before we have joined one, of all.
        """
        search = partial(
            history.search,
            servers=self._recorder.history_keys,
            kinds=kinds,
            words=words and one_line(words),
            who=who and one_line(who),
            limit=_checked(limit),
        )
        return await self._writer.read(search)

    async def _realm(self) -> Realm:
        world = await self._context.settled()
        return realm_of(self._worlds.key, world)

    @property
    def _here(self) -> BlockPos:
        return self._context.world.pose.position.cell

    def _wanted(
        self,
        kind: str | None,
        block: str | Collection[str] | None,
        holding: str | None,
        ours: bool | None,
    ) -> Wanted:
        game, names = self._context.world.game, [block] if isinstance(block, str) else block
        known = kind_named(kind) if kind else None
        if kind and known is None:
            raise BodyError(
                f"{quoted(kind, 40)} is no kind of place; there are {', '.join(PlaceKind)}",
                reason=Reason.BAD_ARGUMENT,
            )
        blocks = None if names is None else {game.blocks.named(name).name for name in names}
        wanted = Wanted(known, blocks, game.items.named(holding).name if holding else None)
        if ours is None:
            return wanted
        world = self._context.world
        placed = partial(_is_ours, world.claims.frozen(), world.terrain.frozen())
        return attrs.evolve(wanted, where=lambda cell: placed(cell) == ours)

    async def _fair(self, wanted: Wanted) -> Wanted:
        veil = await self._context.world.vision.look()
        return attrs.evolve(wanted, only_seen=veil.seen is not None)

    async def _nearest(self, wanted: Wanted, limit: int) -> list[Place]:
        wanted = await self._fair(wanted)
        realm, here, limit = await self._realm(), self._here, _checked(limit)
        known, terrain = self._context.world.claims, self._context.world.terrain
        found = await self._writer.read(lambda db: places.nearest(db, realm, here, wanted, limit))
        return [
            attrs.evolve(
                place,
                ours=_is_ours(known, terrain, place.position),
                stored=dict(known.stored_in(place.position, place.contents)),
                shared=known.is_shared(place.position),
            )
            if place.block
            else place
            for place in found
        ]


def kind_named(typed: str) -> PlaceKind | None:
    """The kind that "Beds", "table" or "箱子" means."""
    name = canonical(typed).removesuffix("s")
    name = dict(_OTHER_WORDS).get(name, name)
    return next((kind for kind in PlaceKind if kind == name), None)


def _is_ours(known: Claims, terrain: Terrain, cell: BlockPos) -> bool:
    """Adding a half to somebody's chest does not make it ours."""
    is_bed = terrain.block(cell).name.endswith("_bed")
    return all(map(known.is_ours, [cell] if is_bed else terrain.halves(cell)))


def _cell(position: Point) -> BlockPos:
    cell = cell_of(position)
    if max(map(abs, cell)) > _FARTHEST:
        raise BodyError("that position is outside any world", reason=Reason.BAD_ARGUMENT)
    return cell


def _checked(limit: int) -> int:
    if not 0 <= limit <= MOST_LISTED:
        raise BodyError(f"a limit is from 0 to {MOST_LISTED}", reason=Reason.BAD_ARGUMENT)
    return limit


def _unknown(name: str, realm: Realm, spots: list[tuple[str, str]], *, is_kind: bool) -> BodyError:
    here = {folded(spot): spot for spot, dimension in spots if dimension == realm.dimension}
    elsewhere = [dimension for spot, dimension in spots if folded(spot) == folded(name)]
    why = f"no place called {quoted(name, LONGEST_NAME)} is remembered in {realm.dimension}"
    if elsewhere:
        why += f"; there is one in {elsewhere[0]}"
    elif not is_kind:
        known = {folded(kind): kind.value for kind in PlaceKind} | here
        near = [known[each] for each in difflib.get_close_matches(folded(name), known)]
        if near:
            why += f"; did you mean {' or '.join(map(quoted, near))}?"
        elif here:
            why += f"; the newest names are {', '.join(map(quoted, list(here.values())[:5]))}"
    return BodyError(why, reason=Reason.NO_TARGET, hint="list the remembered places")
