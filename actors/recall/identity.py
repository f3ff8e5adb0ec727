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
from actors.recall.matching import (
    UNSEEN,
    Answer,
    ArrivalFacts,
    ArrivedBy,
    Proof,
    TerrainMatch,
    Verdict,
    judge,
)
from actors.recall.traces import Tracer, fingerprint_of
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
class _Comparison:
    """One arrival's comparison of the terrain with every world that we know."""

    world: World
    facts: ArrivalFacts
    left: str | None
    known: dict[str, Known] = attrs.Factory(dict)
    unadopted: list[str] = attrs.Factory(list)
    matches: dict[str, TerrainMatch] = attrs.Factory(dict)
    seen: set[Chunk] = attrs.Factory(set)
    respawns: int = attrs.Factory(lambda self: self.world.arrival.respawns, takes_self=True)
    unreadable: bool = False
    presumed: bool = False
    """We took it for a known world with nothing to show that it is that very save."""

    @property
    def is_current(self) -> bool:
        return self.respawns == self.world.arrival.respawns

    def unseen(self) -> set[Chunk]:
        (x, z), terrain = self.world.pose.position.cell.chunk, self.world.terrain
        span = range(-_COMPARED_CHUNKS, _COMPARED_CHUNKS + 1)
        near = {(x + east, z + south) for east in span for south in span} - self.seen
        return {chunk for chunk in near & self.world.arrival.fresh if terrain.column(chunk)}

    async def look(self, writer: MemoryWriter) -> None:
        """Raises `BodyError`."""
        chunks, terrain = self.unseen(), self.world.terrain.frozen()
        around = self.facts.dimension, self.world.pose.position.cell.chunk, _COMPARED_CHUNKS
        found: Mapping[str, Traces] = await writer.read_now(lambda db: worlds.traces(db, *around))
        chunks -= self.seen
        fingerprint_at = functools.cache(functools.partial(fingerprint_of, terrain))
        for key, traces in found.items():
            self.of(key).add(traces, terrain, chunks, fingerprint_at)
        self.seen |= chunks

    def of(self, key: str) -> TerrainMatch:
        crashed = self.facts.way is ArrivedBy.RECONNECT and key == self.left
        visits = self.known[key].visits if crashed and key in self.known else []
        lost_since = visits[-1].at - _UNSAVED_MS if visits else math.inf
        return self.matches.setdefault(key, TerrainMatch(lost_since))

    def verdict(self, key: str) -> Verdict:
        return judge(self.known[key], self.of(key), self.facts, self.left)


class WorldIdentifier:
    def __init__(
        self, context: BotContext, writer: MemoryWriter, on_union: Callable[[], Awaitable[None]]
    ) -> None:
        self._context, self._writer, self._on_union = context, writer, on_union
        self.known: Known | None = None
        """The world that we are in, or were in last."""
        self._comparison: _Comparison | None = None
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
        before, comparison = self.key, await self._compared(world)
        known = self._choose(comparison)
        self._adopt(known, comparison)
        realm = realm_named(known.key, world.dimension)
        marks = {}
        if known.key in comparison.known:
            try:
                marks = await self._writer.read_now(lambda db: worlds.marks_in(db, realm))
            except BodyError as error:
                logger.warning("could not read where we dug and built: %s", error.why)
        await trio.lowlevel.checkpoint_if_cancelled()
        self.known, self._comparison, self._was_wrong = known, comparison, False
        world.arrival.moves += known.key != before
        self._save(known)
        self._tracer = Tracer(world, str(comparison.facts.address), self._writer, marks)
        self._tracer.save(realm)
        work = defaultdict[Chunk, Traces](Traces)
        for cell, mark in marks.items():
            work[cell.chunk].marks[cell] = mark
        world.arrival.inspect = inspect = functools.partial(self._inspect, comparison, work)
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
            if self._comparison and self._comparison.world is parts.world:
                self._comparison = None  # It would hold the chunks of a world that we have left.
            raise
        finally:
            self._stop_tracing()
        raise AssertionError("the loop ends only by an exception")

    async def unite(self, key: str) -> None:
        """This is the world of that key too. Raises `BodyError` unless that is saved."""
        known, comparison = self.known, self._comparison
        if known is None or comparison is None:
            raise Disconnected("we have just left the world")
        owners = (each for each in comparison.known.values() if key in (each.key, *each.names))
        other = next(owners, Known(key))
        spellings = (n for n in comparison.unadopted if key in (n, str(Address.read(n))))
        names = {other.key, *other.names, *spellings} - {known.key}
        names |= {str(Address.read(key))} if key in comparison.unadopted else set()
        randomises = (
            known.randomises or other.randomises or _has_other_seed(other, comparison.facts)
        )
        maybe = {each: why for each, why in known.maybe.items() if each not in names}

        def write(db: Connection) -> None:
            worlds.take_over(db, known.key, names)
            worlds.save(db, known.key, randomises, maybe)

        with trio.CancelScope(shield=True):
            await self._writer.write(write)
            known.names |= names
            known.randomises, known.maybe = randomises, maybe
            await self._on_union()
            if self._comparison:
                self._publish(known)

    def _hear(self, message: m.Message) -> None:
        if isinstance(message, m.Respawn):
            self._stop_tracing()
        elif self._comparison and not self._comparison.is_current:
            self._tracer = None  # Too late to save: the terrain may be another world's.
        elif self._tracer:
            self._tracer.hear(message)

    def _trace(self) -> None:
        if self._tracer and self._comparison:
            self._tracer.save(realm_named(self.key, self._comparison.facts.dimension))

    def _stop_tracing(self) -> None:
        self._trace()
        self._tracer = None

    async def _compared(self, world: World) -> _Comparison:
        last = self._comparison if self._was_wrong else None
        if last and last.world is world and last.is_current:
            return last
        comparison = _Comparison(world, self._facts(world), self.key or None)
        try:
            comparison.known, comparison.unadopted = await self._writer.read(
                lambda db: (worlds.known(db), worlds.unadopted(db))
            )
            await comparison.look(self._writer)
        except BodyError as error:
            logger.warning("could not read which worlds we know: %s", error.why)
            return attrs.evolve(comparison, known={}, unadopted=[], unreadable=True)
        # Another process may have found that two worlds are one.
        owners = {name: key for key, each in comparison.known.items() for name in each.names}
        comparison.left = owners.get(self.key, comparison.left)
        return comparison

    def _facts(self, world: World) -> ArrivalFacts:
        arrival, position, last = world.arrival, world.pose.position, self._comparison
        dimension = realm_named("", world.dimension).dimension
        if last and last.world is world:
            travelled = arrival.after_death or dimension != last.facts.dimension
            way = ArrivedBy.TRAVEL if travelled else ArrivedBy.SWITCH
        elif arrival.switched:
            way = ArrivedBy.SWITCH
        else:
            way = (
                ArrivedBy.RECONNECT if self._context.connection().reconnecting else ArrivedBy.LOGIN
            )
        anew = position.x % 1 == position.z % 1 == 0.5
        address = self.address or Address("", 0)
        seed = arrival.hashed_seed
        return ArrivalFacts(way, address, world.name, dimension, seed, position, world.spawn, anew)

    def _choose(self, comparison: _Comparison) -> Known:
        """In doubt it is a world of its own, so that nothing done here harms what we keep."""
        verdicts = {key: comparison.verdict(key) for key in comparison.known}
        same = [key for key, each in verdicts.items() if each.answer is Answer.SAME]
        proof = max((verdicts[key].proof for key in same), default=Proof())
        best = [key for key in same if verdicts[key].proof == proof]
        way, doubt = (
            comparison.facts.way,
            Verdict(Answer.DOUBT, "several that we know look like it"),
        )
        if way is ArrivedBy.TRAVEL and comparison.left in best:
            best = [str(comparison.left)]
        elif len(best) > 1 and way is not ArrivedBy.LOGIN and not any(proof):
            verdicts |= dict.fromkeys(best, doubt)
            best = []
        self._others = {
            key: each.why or "it is another that we know" for key, each in verdicts.items()
        }
        comparison.presumed = bool(best) and not (proof.returned or proof.work_stands)
        if best:
            known = max((comparison.known[key] for key in best), key=_last_seen)
            known.randomises |= _has_other_seed(known, comparison.facts)
            return known
        doubted = [
            each for each in comparison.known.values() if verdicts[each.key].answer is Answer.DOUBT
        ]
        maybe = {each.key: verdicts[each.key].why for each in sorted(doubted, key=_last_seen)}
        return Known(_new_key(comparison), maybe=maybe)

    def _adopt(self, known: Known, comparison: _Comparison) -> None:
        """Take over what is kept by address, unless the terrain speaks against that."""
        here = comparison.facts.address
        taken = {name for each in comparison.known.values() for name in each.names}
        beside = [name for name in comparison.unadopted if here.is_beside(Address.read(name))]
        refuted = {Address.read(name) for name in beside if comparison.of(name).is_undone}
        for name in beside:
            address, match = Address.read(name), comparison.of(name)
            shown = match.built >= _LEAST_PLACES and match.stands
            if shown or (address == here and not match.is_undone):
                known.names |= {name, str(address)} - taken
                known.maybe.pop(name, None)
            else:
                known.maybe = {name: _OLD_PLACES} | known.maybe
        if str(here) not in taken and here not in refuted and not comparison.unreadable:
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
        assert self._comparison is not None
        others = {
            name: why
            for key, why in self._others.items()
            for name in (key, *self._comparison.known[key].names)
        }
        doubted = {
            name: why
            for key, why in known.maybe.items()
            for name in (key, *self._comparison.known.get(key, Known(key)).names)
        }
        names = frozenset({known.key, *known.names})
        self._context.whereabouts = Whereabouts(known.key, names, doubted, others)

    def _inspect(self, comparison: _Comparison, work: Mapping[Chunk, Traces], chunk: Chunk) -> None:
        """At once, since a chunk where our work is gone makes us forget the claims in it."""
        world = comparison.world
        is_current = self._tracer and comparison.is_current
        is_due = comparison.presumed and chunk in work and chunk not in comparison.seen
        if is_current and is_due and world.terrain.column(chunk):
            comparison.seen.add(chunk)
            fingerprint_at = functools.partial(fingerprint_of, world.terrain)
            comparison.of(self.key).add(work[chunk], world.terrain, {chunk}, fingerprint_at)
            self._reconsider(comparison)

    def _reconsider(self, comparison: _Comparison) -> None:
        if comparison.presumed and comparison.verdict(self.key).answer is not Answer.SAME:
            self._was_wrong, self._tracer = True, None
            comparison.world.arrival.unsettle()
        comparison.presumed &= not comparison.of(self.key).stands

    async def _review(self) -> None:
        """Terrain that comes into view later may settle a doubt, or raise one."""
        known, comparison, tracer = self.known, self._comparison, self._tracer
        if not (known and comparison and tracer and comparison.world.arrival.settled):
            return
        maybe = [key for key in known.maybe if key in (*comparison.known, *comparison.unadopted)]
        if not ((comparison.presumed or maybe) and comparison.unseen()):
            return
        try:
            await comparison.look(self._writer)
            if tracer is self._tracer:
                self._reconsider(comparison)
            for key in maybe if tracer is self._tracer else ():
                match = comparison.of(key)
                by_terrain = match.patterned and known.maybe.get(key) == UNSEEN
                shown = match.is_built or (by_terrain and not match.gone)
                if shown and not match.differs:
                    await self.unite(key)
        except BodyError as error:
            logger.debug("could not compare the terrain: %s", error.why)


def _last_seen(known: Known) -> int:
    return known.visits[-1].at if known.visits else 0


def _has_other_seed(known: Known, facts: ArrivalFacts) -> bool:
    seeds = {each.hashed_seed for each in known.visits if each.dimension == facts.dimension}
    return bool(facts.hashed_seed and seeds - {0, facts.hashed_seed})


def _new_key(comparison: _Comparison) -> str:
    """Bots that meet a new world at once agree on it, and so does one whose database was lost."""
    facts = comparison.facts
    if comparison.unreadable:
        return f"{facts.address}#{secrets.token_hex(4)}"
    sign = zlib.crc32(f"{facts.hashed_seed} {facts.spawn}".encode())
    taken = {name for each in comparison.known.values() for name in (each.key, *each.names)}
    keys = (f"{facts.address}#{sign:08x}-{number}" for number in itertools.count(1))
    return next(key for key in keys if key not in taken)
