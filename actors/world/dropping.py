"""Telling where each dropped item came from.

A server does not say. It shows the item just before or just after the dig or the death that made
it, so a new item waits a moment for its cause, and a cause for its items.
"""

from __future__ import annotations

import enum
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Self
from uuid import UUID

import attrs
import trio

from actors.game import BlockPos, Vec3
from actors.protocol import messages as m
from actors.world.claiming import REACH
from actors.world.entities import Entity
from actors.world.part import WorldPart
from actors.world.slots import totals_of

if TYPE_CHECKING:
    from actors.world.mirror import World

_SAME_MOMENT, _AFTERMATH_SECONDS, _LATE_DIG_SECONDS = 1.0, 3.0, 10.0
_BELOW_THE_EYES = 0.3
"""Where a thrown item appears."""
_AT_HAND, _AT_A_BODY = 0.9, 2.5
"""With room for a step that we saw late."""
_THROW_BLOCKS, _FACING_DEGREES = 6.0, 35.0
_MOST_ORIGINS, _MOST_RECENT = 4096, 256


class Source(enum.Enum):
    US = enum.auto()
    GIFT = enum.auto()
    PLAYER = enum.auto()
    NATURE = enum.auto()
    """A block broke or a mob died, with no player near."""
    UNSEEN = enum.auto()


@attrs.frozen
class Origin:
    source: Source
    at: float
    """When we first saw the item, on Trio's clock."""
    story: str = ""
    """Of a player's: "Alex dropped it"."""
    dug: bool = False
    """It came of a block that we broke."""


@attrs.define
class DropRecord:
    """What outlasts a login."""

    origins: dict[UUID, Origin] = attrs.Factory(dict)
    died_at: float = -math.inf
    uncounted: set[UUID] = attrs.Factory(set)
    """Dug before a restart, and in no `Progress` yet."""


@attrs.frozen
class _Cause:
    covers: Callable[[Vec3], bool]
    until: float
    source: Source
    story: str = ""
    rank: int = 0
    """Of two that could explain an item, the higher does."""


@attrs.define
class _Newcomer:
    uuid: UUID
    point: Vec3
    at: float
    rank: int = -1


_NEARBY, _BESIDE_OUR_WORK, _KILL, _THROW, _OUR_DIG, _DEATH = range(6)


class DropTracker(WorldPart):
    handles = (m.SpawnEntity, m.EntityStatus, m.EntityData, m.Health, m.Time)

    def __init__(self, world: World) -> None:
        self._world = world
        self.record = DropRecord()
        self.of_others = world.slots.of_others
        """See `Slots.of_others`."""
        self._save: Callable[[], None] | None = None
        self._causes: deque[_Cause] = deque(maxlen=_MOST_RECENT)
        self._newcomers: deque[_Newcomer] = deque(maxlen=_MOST_RECENT)
        self._unsettled_at: float | None = None
        """When the slots last had yet to show what we carry. None until the server's next clock."""

    def origin(self, drop: Entity) -> Origin:
        return self.record.origins.get(drop.uuid) or Origin(Source.UNSEEN, -math.inf)

    def is_dug(self, drop: Entity) -> bool:
        """Whether it came of a block that we broke, and we have not thrown it away since."""
        return self.origin(drop).dug and not drop.thrown_by_us

    def is_from_before_death(self, drop: Entity) -> bool:
        """Whether it is ours and has lain there since we last died."""
        origin, moment = self.origin(drop), self._world.pace.scaled(_SAME_MOMENT)
        return origin.source is Source.US and origin.at <= self.record.died_at + moment

    def keep_of_others_in(self, counts: Counter[str], save: Callable[[], None]) -> None:
        """Those of this world, which outlast the process."""
        if self._save is None and self.of_others:  # Picked up as we joined.
            counts.update(self.of_others)
            save()
        self.of_others = self._world.slots.of_others = counts
        self._save = save

    def adopt(self, drop: Entity, since: float = -math.inf) -> None:
        """A job knows it for ours, unless we saw another's doing, or saw it before `since`."""
        origin = self.origin(drop)
        if origin.source in (Source.UNSEEN, Source.NATURE) and origin.at >= since:
            self.record.origins[drop.uuid] = Origin(Source.US, origin.at)

    def recall_dug(self, drops: Iterable[UUID]) -> None:
        """A job knows that an earlier process dug these."""
        origins = self.record.origins
        for uuid in drops:
            if uuid not in origins or origins[uuid].source is Source.UNSEEN:
                origins[uuid] = Origin(Source.US, trio.current_time() - _SAME_MOMENT, dug=True)
                self.record.uncounted.add(uuid)

    def note_taken(self, item: str, count: int) -> None:
        """The server has handed us somebody's."""
        self.of_others[item] += count
        self._unsettled_at = None
        if self._save:
            self._save()

    def look_after(self, counts: Mapping[str, int]) -> None:
        """From now on, so many of each of these items are not ours to use."""
        if any(self.of_others[item] != count for item, count in counts.items()):
            for item in counts:
                del self.of_others[item]
            self.of_others += Counter(counts)
            self._unsettled_at = None
            if self._save:
                self._save()

    def expect_dig(self, cell: BlockPos) -> None:
        """What comes of the block is ours, and of what leant on it or falls after it."""

        def is_beside(point: Vec3) -> bool:
            return abs(point.cell.x - cell.x) + abs(point.cell.z - cell.z) <= 1

        self._add(lambda point: point.cell == cell, _LATE_DIG_SECONDS, Source.US, "", _OUR_DIG)
        if not self._player_near(cell.centre):
            self._add(is_beside, _AFTERMATH_SECONDS, Source.US, "", _BESIDE_OUR_WORK)

    def expect_use(self, point: Vec3) -> None:
        """Such as berries or wool."""
        self._add(_around(point, _AT_A_BODY), _AFTERMATH_SECONDS, Source.US, "", _KILL)

    def apply(self, message: m.Message) -> None:
        world = self._world
        match message:
            case m.SpawnEntity() if message.type.name == "item":
                self._appear(message)
            case m.EntityStatus(status=3) | m.EntityData():
                if (dead := world.entities.get(message.id)) and dead.dead:
                    self._die(dead)
            case m.Health() if world.vitals.dead:
                self.record.died_at = trio.current_time()
            case m.Time():
                self._recount()

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> Self:
        self._causes.clear()
        self._unsettled_at = None
        return self

    def changed(self, before: Mapping[BlockPos, int]) -> None:
        """One message has changed these cells from these states."""
        terrain = self._world.terrain
        broken = {
            cell
            for cell, state in before.items()
            if not ((old := terrain.blocks.of_state(state)).air or old.liquid)
            and terrain.block(cell) is not old
        }
        if not broken:
            return
        player = self._player_near(min(broken).centre)
        source, story = (Source.PLAYER, f"{player} mined it") if player else (Source.NATURE, "")
        self._add(lambda point: point.cell in broken, _SAME_MOMENT, source, story, _NEARBY)

    def _appear(self, spawn: m.SpawnEntity) -> None:
        origins, now = self.record.origins, trio.current_time()
        if spawn.uuid in origins:
            return
        origins[spawn.uuid] = Origin(Source.UNSEEN, now)
        if len(origins) > _MOST_ORIGINS:
            del origins[next(iter(origins))]
        self._newcomers.append(new := _Newcomer(spawn.uuid, spawn.position, now))
        thrown = self._throw(spawn)
        for cause in (*self._causes, *([thrown] if thrown else [])):
            if cause.until >= now:
                self._explain(new, cause)

    def _throw(self, spawn: m.SpawnEntity) -> _Cause | None:
        world, point = self._world, spawn.position
        hand = point.offset(0.0, _BELOW_THE_EYES, 0.0)
        # What /give has no room for appears at our feet.
        ours = min(hand.distance(world.pose.eye), point.distance(world.pose.position) * 4)
        player = min(self._players(), key=lambda each: each.eye.distance(hand), default=None)
        theirs = player.eye.distance(hand) if player else math.inf
        if min(ours, theirs) > _AT_HAND:
            return None
        source, story = Source.US, ""
        if player and theirs < ours:
            source = Source.GIFT if self._is_aimed_at_us(player, spawn.velocity) else Source.PLAYER
            story = f"{world.entities.name_of(player)} dropped it"
        return _Cause(lambda _: True, math.inf, source, story, _THROW)

    def _is_aimed_at_us(self, player: Entity, velocity: Vec3) -> bool:
        here, there = self._world.pose.position, player.position
        dx, dz = here.x - there.x, here.z - there.z
        # The turn before a throw may reach us after the item.
        moving = math.hypot(velocity.x, velocity.z) > 0.05
        yaw = math.degrees(math.atan2(-velocity.x, velocity.z)) if moving else player.yaw
        off = abs((yaw - math.degrees(math.atan2(-dx, dz)) + 180) % 360 - 180)
        near = here.distance(there) <= _THROW_BLOCKS
        return near and (off <= _FACING_DEGREES or math.hypot(dx, dz) < 1.0)

    def _die(self, dead: Entity) -> None:
        world, entities = self._world, self._world.entities
        killer, rank = entities.get(dead.hit_by), _KILL
        if dead.type.name == "player":
            source, story, rank = Source.PLAYER, f"{entities.name_of(dead)} died there", _DEATH
        elif dead.hit_by == world.entity_id:
            source, story = Source.US, ""
        elif killer and killer.type.name == "player":
            source, story = Source.PLAYER, f"{entities.name_of(killer)} killed for it"
        elif player := self._player_near(dead.position):
            source, story, rank = Source.PLAYER, f"it fell beside {player}", _NEARBY
        else:
            source, story, rank = Source.NATURE, "", _NEARBY
        self._add(_around(dead.position, _AT_A_BODY), _SAME_MOMENT, source, story, rank)

    def _add(
        self, covers: Callable[[Vec3], bool], seconds: float, source: Source, story: str, rank: int
    ) -> None:
        now, scaled = trio.current_time(), self._world.pace.scaled
        while self._causes and self._causes[0].until < now:
            self._causes.popleft()
        while self._newcomers and self._newcomers[0].at < now - scaled(_SAME_MOMENT):
            self._newcomers.popleft()
        self._causes.append(cause := _Cause(covers, now + scaled(seconds), source, story, rank))
        # What we are only about to do explains nothing that is already there.
        if source is not Source.US or rank == _KILL:
            for new in self._newcomers:
                self._explain(new, cause)

    def _explain(self, new: _Newcomer, cause: _Cause) -> None:
        if cause.rank > new.rank and cause.covers(new.point):
            new.rank, dug = cause.rank, cause.rank in (_OUR_DIG, _BESIDE_OUR_WORK)
            self.record.origins[new.uuid] = Origin(cause.source, new.at, cause.story, dug)

    def _recount(self) -> None:
        """What has left us is no longer in our care."""
        slots, now = self._world.slots, trio.current_time()
        if self._unsettled_at is None:
            self._unsettled_at = now
        elif now - self._unsettled_at > _SAME_MOMENT and slots.open is None:
            gone = self.of_others - totals_of([*slots.own.slots, slots.cursor])
            # Until we know the world, this may be another's inventory.
            if gone and self._save and self._world.arrival.settled:
                self.of_others -= gone
                self._save()

    def _players(self) -> list[Entity]:
        return [each for each in self._world.entities if each.type.name == "player"]

    def _player_near(self, point: Vec3) -> str | None:
        near = (each for each in self._players() if each.eye.distance(point) <= REACH)
        return next(map(self._world.entities.name_of, near), None)


def _around(centre: Vec3, radius: float) -> Callable[[Vec3], bool]:
    return lambda point: point.distance(centre) <= radius
