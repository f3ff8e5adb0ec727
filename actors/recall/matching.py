"""Judging whether the world that we have come to is one that we know."""

import enum
import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import attrs

from actors.connection.address import Address
from actors.game import BlockPos, Vec3
from actors.recall.traces import kind_at, lasting_name
from actors.recall.worlds import Chunk, Fingerprint, Known, Traces, Visit
from actors.world import Terrain

UNSEEN = "nothing here is what we have seen before"
_LEAST_MARKS = 3
_LEAST_COLUMNS = 36
"""Four chunks' worth: one house may cover fewer."""
_SAME_SPOT = 4.0
"""A server's last record of us may be a few steps behind ours."""
_NEW_PLAYERS = 32
"""They appear within this of the world's spawn; the game rule's default is 10."""


class ArrivedBy(enum.Enum):
    """How we came."""

    LOGIN = enum.auto()
    RECONNECT = enum.auto()
    SWITCH = enum.auto()
    """The server moved us, as a proxy does."""
    TRAVEL = enum.auto()
    """By a death or to another dimension, which seldom leads out of a world."""


@attrs.frozen
class ArrivalFacts:
    way: ArrivedBy
    address: Address
    bot: str
    dimension: str
    hashed_seed: int
    position: Vec3
    spawn: BlockPos | None
    placed_anew: bool
    """We stand in the very middle of a block, as new players do and those who log back in don't."""


class Answer(enum.Enum):
    SAME = enum.auto()
    DOUBT = enum.auto()
    OTHER = enum.auto()


class Proof(NamedTuple):
    """What shows that it is this very save and not just one with its seed, weightiest first."""

    travelled: bool = False
    """We were in it a moment ago, and only died or took a portal."""
    returned: bool = False
    work_stands: bool = False
    unmoved: bool = False


class Verdict(NamedTuple):
    answer: Answer
    why: str = ""
    """Unless it is the same."""
    proof: Proof = Proof()


@attrs.define
class TerrainMatch:
    """How the terrain compares with one world's traces. A chunk counts as we first see it."""

    lost_since: float = math.inf
    """A crash may have undone the marks made after this."""
    floors: int = 0
    like_floors: int = 0
    patterned: bool = False
    columns: int = 0
    like_columns: int = 0
    built: int = 0
    dug: int = 0
    gone: int = 0

    def add(
        self,
        traces: Traces,
        terrain: Terrain,
        chunks: Collection[Chunk],
        fingerprint_at: Callable[[Chunk], Fingerprint],
    ) -> None:
        for chunk in traces.prints.keys() & chunks:
            then, now = traces.prints[chunk], fingerprint_at(chunk)
            self.floors += 1
            self.like_floors += then.floor == now.floor
            self.patterned |= then.patterned and then.floor == now.floor
            pairs = [pair for pair in zip(then.surface, now.surface, strict=True) if any(pair)]
            self.columns += len(pairs)
            self.like_columns += sum(one == other for one, other in pairs)
        for cell, mark in traces.marks.items():
            if cell.chunk not in chunks:
                continue
            if kind_at(terrain, cell) != lasting_name(mark.block):
                self.gone += mark.at < self.lost_since
            elif mark.block == "air":
                self.dug += 1
            else:
                self.built += 1

    @property
    def differs(self) -> bool:
        reshaped = self.columns >= _LEAST_COLUMNS and 4 * self.like_columns < self.columns
        return reshaped or 2 * self.like_floors < self.floors

    @property
    def stands(self) -> bool:
        """Most of our work does."""
        return self.built + self.dug > self.gone

    @property
    def is_built(self) -> bool:
        """Beyond coincidence."""
        return self.built >= _LEAST_MARKS and self.stands

    @property
    def is_undone(self) -> bool:
        return self.gone >= _LEAST_MARKS and self.gone > 3 * (self.built + self.dug)


def judge(known: Known, match: TerrainMatch, facts: ArrivalFacts, left: str | None) -> Verdict:
    """`left` is the key of the world that we were last in."""
    return _Evidence(known, match, facts).verdict(is_left=known.key == left)


class _Evidence:
    def __init__(self, known: Known, match: TerrainMatch, facts: ArrivalFacts) -> None:
        self._match, self._facts = match, facts
        visits = [each for each in known.visits if each.dimension == facts.dimension]
        self._is_new_dimension = not visits
        self._last: Visit | None = visits[-1] if visits else None
        self._addresses = {Address.read(each.address) for each in known.visits}
        # Paper has a seed for each dimension, so another's can only speak for a world.
        seeds = {each.hashed_seed for each in visits or known.visits} - {0}
        self._same_seed = facts.hashed_seed in seeds
        shown = bool(visits and seeds and facts.hashed_seed) and not known.randomises
        self._other_seed = shown and not self._same_seed and not match.patterned
        ours = [each.position for each in visits if each.bot == facts.bot]
        off = facts.position.distance(ours[-1]) if ours else math.inf
        self._returned = off <= _SAME_SPOT and not facts.placed_anew
        self._unmoved = self._returned or off < 1 / 16
        self._is_newcomer = bool(ours) and facts.placed_anew and not self._unmoved

    def verdict(self, *, is_left: bool) -> Verdict:
        match, way = self._match, self._facts.way
        if match.differs and not (self._returned and self._same_seed):
            may_be = match.patterned or (self._returned and not self._other_seed)
            answer = Answer.DOUBT if may_be else Answer.OTHER
            return Verdict(answer, "the terrain is different")
        if is_left and way is ArrivedBy.TRAVEL:
            if self._other_seed and not match.stands:
                return Verdict(Answer.DOUBT, "the seed is different")
            return self._same(travelled=self._same_seed or not self._is_new_dimension)
        if not any(map(self._facts.address.is_beside, self._addresses)):
            return self._at_another_host()
        logged_back_in = self._returned and way is not ArrivedBy.SWITCH
        if self._other_seed and not (match.is_built or logged_back_in):
            return Verdict(Answer.OTHER, "the seed is different")
        if self._returned:
            return self._same()
        if match.is_undone or (match.gone and not match.stands and not self._is_alike):
            return Verdict(Answer.DOUBT, "what we dug and built here is undone")
        return self._same() if match.stands else self._without_proof(is_left=is_left)

    @property
    def _is_alike(self) -> bool:
        return self._same_seed or self._match.patterned

    def _same(self, *, travelled: bool = False) -> Verdict:
        proof = Proof(travelled, self._returned, self._match.stands, self._unmoved)
        return Verdict(Answer.SAME, proof=proof)

    def _at_another_host(self) -> Verdict:
        """Anyone may start a world from a popular seed."""
        if self._is_alike and (self._returned or self._match.is_built):
            return self._same()
        is_local = self._facts.address.is_local and any(each.is_local for each in self._addresses)
        answer = Answer.DOUBT if self._is_alike and is_local else Answer.OTHER
        return Verdict(answer, "it is at another host")

    def _without_proof(self, *, is_left: bool) -> Verdict:
        facts, last = self._facts, self._last
        if is_left and facts.way is ArrivedBy.SWITCH and (self._match.gone or not self._unmoved):
            return Verdict(Answer.DOUBT, "the server has moved us, as to another of its worlds")
        is_usual = facts.address in self._addresses
        if not is_usual and (self._is_newcomer or not (facts.address.is_local or self._unmoved)):
            return Verdict(Answer.DOUBT, "it is on another port, and we are not where we left")
        if self._is_alike:
            return self._same()
        if 2 * self._match.like_columns < self._match.columns:
            return Verdict(Answer.DOUBT, "the terrain is different")
        if self._match.floors:
            if self._is_newcomer:
                return Verdict(Answer.DOUBT, "it shows no seed, and we are not where we left")
            return self._same()
        same_spawn = last is not None and last.spawn == facts.spawn
        far = facts.spawn and facts.position.distance(facts.spawn.centre) > _NEW_PLAYERS
        return self._same() if is_usual and same_spawn and far else Verdict(Answer.DOUBT, UNSEEN)
