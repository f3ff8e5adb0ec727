"""Settling which world this is at each arrival, and keeping that under review."""

import functools
import itertools
import logging
import math
import secrets
import zlib
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from sqlite3 import Connection
from typing import NoReturn

import attrs
import trio

from actors.body import BodyParts
from actors.connection.address import Address
from actors.context import BotContext, Whereabouts
from actors.events import EventKind
from actors.protocol import messages as m
from actors.recall import worlds
from actors.recall.kept_claims import realm_named
from actors.recall.likeness import UNSEEN, Answer, Coming, Likeness, Proof, Verdict, Way, judge
from actors.recall.traces import Tracer, print_of
from actors.recall.worlds import Chunk, Known, Traces
from actors.recall.writer import MemoryWriter
from actors.runtime import BodyError, Disconnected
from actors.world import World

_COMPARED_CHUNKS = 4
"""Each way from where we stand."""
_LOOK_SECONDS, _LOOKS_A_SAVE = 1.0, 3
_UNSAVED_MS = 600_000
"""What a crash may undo: the game saves every five minutes."""
_LEAST_PLACES = 2
_OLD_PLACES = "nothing that an earlier release noted at this host is to be seen here"

logger = logging.getLogger(__name__)


@attrs.define
class _Survey:
    """One arrival's comparison of the terrain with every world that we know."""

    world: World
    coming: Coming
    left: str | None
    known: dict[str, Known] = attrs.Factory(dict)
    unadopted: list[str] = attrs.Factory(list)
    likeness: dict[str, Likeness] = attrs.Factory(dict)
    seen: set[Chunk] = attrs.Factory(set)
    respawns: int = attrs.Factory(lambda self: self.world.arrival.respawns, takes_self=True)
    unreadable: bool = False
    presumed: bool = False
    """We took it for a known world with nothing to show that it is that very save."""

    def unseen(self) -> set[Chunk]:
        (x, z), terrain = self.world.pose.position.cell.chunk, self.world.terrain
        span = range(-_COMPARED_CHUNKS, _COMPARED_CHUNKS + 1)
        near = {(x + east, z + south) for east in span for south in span} - self.seen
        return {chunk for chunk in near & self.world.arrival.fresh if terrain.column(chunk)}

    async def look(self, writer: MemoryWriter) -> None:
        """Raises `BodyError`."""
        chunks, terrain = self.unseen(), self.world.terrain.frozen()
        around = self.coming.dimension, self.world.pose.position.cell.chunk, _COMPARED_CHUNKS
        found: Mapping[str, Traces] = await writer.read_now(lambda db: worlds.traces(db, *around))
        chunks -= self.seen
        print_at = functools.cache(functools.partial(print_of, terrain))
        for key, traces in found.items():
            self.of(key).add(traces, terrain, chunks, print_at)
        self.seen |= chunks

    def of(self, key: str) -> Likeness:
        crashed = self.coming.way is Way.RECONNECT and key == self.left
        visits = self.known[key].visits if crashed and key in self.known else []
        lost_since = visits[-1].at - _UNSAVED_MS if visits else math.inf
        return self.likeness.setdefault(key, Likeness(lost_since))

    def verdict(self, key: str) -> Verdict:
        return judge(self.known[key], self.of(key), self.coming, self.left)


class Recogniser:
    def __init__(
        self, context: BotContext, writer: MemoryWriter, on_union: Callable[[], Awaitable[None]]
    ) -> None:
        self._context, self._writer, self._on_union = context, writer, on_union
        self.known: Known | None = None
        """The world that we are in, or were in last."""
        self._survey: _Survey | None = None
        self._tracer: Tracer | None = None
        self._others: dict[str, str] = {}
        self._was_wrong = False

    @property
    def key(self) -> str:
        return self.known.key if self.known else ""

    @property
    def address(self) -> Address | None:
        target = self._context.connection().target
        return Address.of(target) if target else None

    async def arrive(self, world: World) -> None:
        self._tracer = None
        before, survey = self.key, await self._surveyed(world)
        known = self._choose(survey)
        self._adopt(known, survey)
        realm = realm_named(known.key, world.dimension)
        marks = {}
        if known.key in survey.known:
            try:
                marks = await self._writer.read_now(lambda db: worlds.marks_in(db, realm))
            except BodyError as error:
                logger.warning("could not read where we dug and built: %s", error.why)
        await trio.lowlevel.checkpoint_if_cancelled()
        self.known, self._survey, self._was_wrong = known, survey, False
        world.arrival.moves += known.key != before
        self._save(known)
        self._tracer = Tracer(world, str(survey.coming.address), self._writer, marks)
        self._tracer.save(realm)
        work = defaultdict[Chunk, Traces](Traces)
        for cell, mark in marks.items():
            work[cell.chunk].marks[cell] = mark
        world.arrival.inspect = inspect = functools.partial(self._inspect, survey, work)
        for chunk in world.arrival.fresh:
            inspect(chunk)
        if known.key != before and (why := self._others.get(before)):
            verb = "may not be" if before in known.maybe else "is not"
            self._context.events.add(
                EventKind.LIFECYCLE, f"this {verb} the world that we left: {why}"
            )

    async def follow(self, parts: BodyParts) -> NoReturn:
        """Through a stay."""
        try:
            with parts.world.listening(self._hear):
                for looks in itertools.count(1):
                    await trio.sleep(_LOOK_SECONDS)
                    await self._review()
                    if looks % _LOOKS_A_SAVE == 0 and parts.world.arrival.settled:
                        self._trace()
        except trio.Cancelled:
            self._stop_tracing()
            if self._survey and self._survey.world is parts.world:
                self._survey = None  # It would hold the chunks of a world that we have left.
            raise
        finally:
            self._stop_tracing()
        raise AssertionError("the loop ends only by an exception")

    async def unite(self, key: str) -> None:
        """This is the world of that key too. Raises `BodyError` unless that is saved."""
        known, survey = self.known, self._survey
        if known is None or survey is None:
            raise Disconnected("we have just left the world")
        owners = (each for each in survey.known.values() if key in (each.key, *each.names))
        other = next(owners, Known(key))
        spellings = (n for n in survey.unadopted if key in (n, str(Address.read(n))))
        names = {other.key, *other.names, *spellings} - {known.key}
        names |= {str(Address.read(key))} if key in survey.unadopted else set()
        randomises = known.randomises or other.randomises or _has_other_seed(other, survey.coming)
        maybe = {each: why for each, why in known.maybe.items() if each not in names}

        def write(db: Connection) -> None:
            worlds.take_over(db, known.key, names)
            worlds.save(db, known.key, randomises, maybe)

        with trio.CancelScope(shield=True):
            await self._writer.write(write)
            known.names |= names
            known.randomises, known.maybe = randomises, maybe
            await self._on_union()
            if self._survey:
                self._publish(known)

    def _hear(self, message: m.Message) -> None:
        if isinstance(message, m.Respawn):
            self._stop_tracing()
        elif self._tracer:
            self._tracer.hear(message)

    def _trace(self) -> None:
        if self._tracer and self._survey:
            self._tracer.save(realm_named(self.key, self._survey.coming.dimension))

    def _stop_tracing(self) -> None:
        self._trace()
        self._tracer = None

    async def _surveyed(self, world: World) -> _Survey:
        last = self._survey if self._was_wrong else None
        if last and last.world is world and last.respawns == world.arrival.respawns:
            return last
        survey = _Survey(world, self._coming(world), self.key or None)
        try:
            survey.known, survey.unadopted = await self._writer.read(
                lambda db: (worlds.known(db), worlds.unadopted(db))
            )
            await survey.look(self._writer)
        except BodyError as error:
            logger.warning("could not read which worlds we know: %s", error.why)
            return attrs.evolve(survey, known={}, unadopted=[], unreadable=True)
        # Another process may have found that two worlds are one.
        owners = {name: key for key, each in survey.known.items() for name in each.names}
        survey.left = owners.get(self.key, survey.left)
        return survey

    def _coming(self, world: World) -> Coming:
        arrival, position, last = world.arrival, world.pose.position, self._survey
        dimension = realm_named("", world.dimension).dimension
        if last and last.world is world:
            travelled = arrival.after_death or dimension != last.coming.dimension
            way = Way.TRAVEL if travelled else Way.SWITCH
        elif arrival.switched:
            way = Way.SWITCH
        else:
            way = Way.RECONNECT if self._context.connection().reconnecting else Way.LOGIN
        anew = position.x % 1 == position.z % 1 == 0.5
        address = self.address or Address("", 0)
        seed = arrival.hashed_seed
        return Coming(way, address, world.name, dimension, seed, position, world.spawn, anew)

    def _choose(self, survey: _Survey) -> Known:
        """In doubt it is a world of its own, so that nothing done here harms what we keep."""
        verdicts = {key: survey.verdict(key) for key in survey.known}
        same = [key for key, each in verdicts.items() if each.answer is Answer.SAME]
        proof = max((verdicts[key].proof for key in same), default=Proof())
        best = [key for key in same if verdicts[key].proof == proof]
        way, doubt = survey.coming.way, Verdict(Answer.DOUBT, "several that we know look like it")
        if way is Way.TRAVEL and survey.left in best:
            best = [str(survey.left)]
        elif len(best) > 1 and way is not Way.LOGIN and not any(proof):
            verdicts |= dict.fromkeys(best, doubt)
            best = []
        self._others = {
            key: each.why or "it is another that we know" for key, each in verdicts.items()
        }
        survey.presumed = bool(best) and not (proof.returned or proof.work_stands)
        if best:
            known = max((survey.known[key] for key in best), key=_last_seen)
            known.randomises |= _has_other_seed(known, survey.coming)
            return known
        doubted = [
            each for each in survey.known.values() if verdicts[each.key].answer is Answer.DOUBT
        ]
        maybe = {each.key: verdicts[each.key].why for each in sorted(doubted, key=_last_seen)}
        return Known(_new_key(survey), maybe=maybe)

    def _adopt(self, known: Known, survey: _Survey) -> None:
        """Take over what is kept by address, unless the terrain speaks against that."""
        here = survey.coming.address
        taken = {name for each in survey.known.values() for name in each.names}
        beside = [name for name in survey.unadopted if here.is_beside(Address.read(name))]
        refuted = {Address.read(name) for name in beside if survey.of(name).is_undone}
        for name in beside:
            address, likeness = Address.read(name), survey.of(name)
            shown = likeness.built >= _LEAST_PLACES and likeness.stands
            if shown or (address == here and not likeness.is_undone):
                known.names |= {name, str(address)} - taken
                known.maybe.pop(name, None)
            else:
                known.maybe = {name: _OLD_PLACES} | known.maybe
        if str(here) not in taken and here not in refuted and not survey.unreadable:
            known.names.add(str(here))  # For jobs, which may be all that was kept.

    def _save(self, known: Known) -> None:
        key, randomises = known.key, known.randomises
        maybe, names = dict(known.maybe), set(known.names)

        def write(db: Connection) -> None:
            worlds.take_over(db, key, names)
            worlds.save(db, key, randomises, maybe)

        self._writer.enter(write)
        self._publish(known)

    def _publish(self, known: Known) -> None:
        assert self._survey is not None
        others = {
            name: why
            for key, why in self._others.items()
            for name in (key, *self._survey.known[key].names)
        }
        doubted = {
            name: why
            for key, why in known.maybe.items()
            for name in (key, *self._survey.known.get(key, Known(key)).names)
        }
        names = frozenset({known.key, *known.names})
        self._context.whereabouts = Whereabouts(known.key, names, doubted, others)

    def _inspect(self, survey: _Survey, work: Mapping[Chunk, Traces], chunk: Chunk) -> None:
        """At once, since a chunk where our work is gone makes us forget the claims in it."""
        world = survey.world
        is_current = self._tracer and survey.respawns == world.arrival.respawns
        is_due = survey.presumed and chunk in work and chunk not in survey.seen
        if is_current and is_due and world.terrain.column(chunk):
            survey.seen.add(chunk)
            print_at = functools.partial(print_of, world.terrain)
            survey.of(self.key).add(work[chunk], world.terrain, {chunk}, print_at)
            self._reconsider(survey)

    def _reconsider(self, survey: _Survey) -> None:
        if survey.presumed and survey.verdict(self.key).answer is not Answer.SAME:
            self._was_wrong, self._tracer = True, None
            survey.world.arrival.unsettle()
        survey.presumed &= not survey.of(self.key).stands

    async def _review(self) -> None:
        """Terrain that comes into view later may settle a doubt, or raise one."""
        known, survey, tracer = self.known, self._survey, self._tracer
        if not (known and survey and tracer and survey.world.arrival.settled):
            return
        maybe = [key for key in known.maybe if key in (*survey.known, *survey.unadopted)]
        if not ((survey.presumed or maybe) and survey.unseen()):
            return
        try:
            await survey.look(self._writer)
            if tracer is self._tracer:
                self._reconsider(survey)
            for key in maybe if tracer is self._tracer else ():
                likeness = survey.of(key)
                by_terrain = likeness.patterned and known.maybe.get(key) == UNSEEN
                shown = likeness.is_built or (by_terrain and not likeness.gone)
                if shown and not likeness.differs:
                    await self.unite(key)
        except BodyError as error:
            logger.debug("could not compare the terrain: %s", error.why)


def _last_seen(known: Known) -> int:
    return known.visits[-1].at if known.visits else 0


def _has_other_seed(known: Known, coming: Coming) -> bool:
    seeds = {each.hashed_seed for each in known.visits if each.dimension == coming.dimension}
    return bool(coming.hashed_seed and seeds - {0, coming.hashed_seed})


def _new_key(survey: _Survey) -> str:
    """Bots that meet a new world at once agree on it, and so does one whose database was lost."""
    coming = survey.coming
    if survey.unreadable:
        return f"{coming.address}#{secrets.token_hex(4)}"
    sign = zlib.crc32(f"{coming.hashed_seed} {coming.spawn}".encode())
    taken = {name for each in survey.known.values() for name in (each.key, *each.names)}
    keys = (f"{coming.address}#{sign:08x}-{number}" for number in itertools.count(1))
    return next(key for key in keys if key not in taken)
