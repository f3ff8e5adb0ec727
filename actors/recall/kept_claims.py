"""Carrying `World.claims`, and what we have seen, to the database and back."""

import functools
from collections import Counter, defaultdict
from collections.abc import Mapping
from sqlite3 import Connection
from uuid import UUID

import attrs

from actors.events import now_ms, one_line
from actors.game import BlockPos
from actors.recall import claims as tables
from actors.recall import modded_states, portals, seen, vehicles, works
from actors.recall.claims import ANY_BOT, ClaimRow, StoreRow
from actors.recall.places import Realm
from actors.recall.writer import MemoryWriter
from actors.world import World
from actors.world.claims import Claim, Claims, Maker, Share, Stored
from actors.world.journal import Work
from actors.world.limits import Area
from actors.world.portals import Portal
from actors.world.vehicles import Kept
from actors.world.vision import Seen


def realm_named(server: str, dimension: str) -> Realm:
    return Realm(server, one_line(dimension, 200))


def box_of(area: Area) -> str:
    return ",".join(map(str, (*area.low, *area.high)))


@attrs.define
class Record:
    """What the database holds for one bot in one world, by dimension."""

    placed: dict[str, dict[BlockPos, Claim]] = attrs.Factory(lambda: defaultdict(dict))
    stored: dict[str, dict[BlockPos, Stored]] = attrs.Factory(lambda: defaultdict(dict))
    shares: dict[str, list[Share]] = attrs.Factory(dict)
    seen: defaultdict[str, Seen] = attrs.Factory(lambda: defaultdict(Seen))
    of_others: Counter[str] = attrs.Factory(Counter)
    vehicles: dict[UUID, Kept] = attrs.Factory(dict)
    portals: dict[tuple[str, BlockPos], Portal] = attrs.Factory(dict)
    modded: dict[str, Mapping[int, str]] = attrs.Factory(dict)


def read_record(db: Connection, server: str, bot: str) -> Record:
    """What another bot placed is another player's work."""
    record, claim = Record(shares=read_shares(db, server)), functools.cache(Claim)
    for dimension, cell, whose, row in tables.claims_in(db, server):
        placed = record.placed[dimension]
        if whose in (bot, ANY_BOT):
            placed[cell] = claim(row.block, Maker(row.maker), row.player)
        elif not (cell in placed and placed[cell].block == row.block) and row.player != bot:
            player = row.player if row.maker == Maker.OTHER else whose
            placed[cell] = claim(row.block, Maker.OTHER, player)
    for dimension, cell, store in tables.stores_in(db, server, bot):
        record.stored[dimension][cell] = Stored(*store)
    record.of_others.update(tables.of_others(db, server, bot))
    record.vehicles = vehicles.of_bot(db, server, bot)
    record.portals = portals.used_in(db, server)
    record.modded = modded_states.in_world(db, server)
    sighted = defaultdict[str, dict[BlockPos, str]](dict)
    for dimension, cell, block in seen.in_world(db, server):
        sighted[dimension][cell] = block
    for dimension, blocks in sighted.items():
        record.seen[dimension].add(blocks)
    return record


def read_shares(db: Connection, server: str) -> dict[str, list[Share]]:
    shares = defaultdict(list)
    for dimension, box, what in tables.shares_in(db, server):
        shares[dimension].append(Share(Area.parse(box), what))
    return shares


class KeptClaims(dict[str, Claims]):
    """By dimension. Each is made when first asked for, and its changes are saved."""

    def __init__(self, writer: MemoryWriter, server: str, bot: str, record: Record) -> None:
        super().__init__()
        self.server, self.bot = server, bot
        self._writer, self._record = writer, record
        for dimension, placed in list(record.placed.items()):
            if any(claim.maker is Maker.CARRIED for claim in placed.values()):
                self.__missing__(dimension)  # A box that we left there is reported everywhere.

    def __missing__(self, dimension: str) -> Claims:
        realm, claims = realm_named(self.server, dimension), Claims()
        claims.set_claims(self._record.placed.pop(realm.dimension, {}).items())
        claims.set_stores(self._record.stored.pop(realm.dimension, {}).items())
        claims.set_shares(self._shares_in(dimension))
        claims.changed = functools.partial(self._save, realm, claims)
        self[dimension] = claims
        return claims

    def hand_to(self, world: World) -> None:
        def save(blocks: Mapping[BlockPos, str]) -> None:
            realm, at = realm_named(self.server, world.dimension), now_ms()
            self._writer.enter(lambda db: seen.add(db, realm, blocks, at))
            for chunk in {cell.chunk for cell in blocks}:
                self._writer.see(realm, world.terrain, chunk, urgent=True)

        def note(work: Work, cell: BlockPos, *states: int) -> None:
            realm = realm_named(self.server, world.dimension)
            before, after = (works.state_text(world.game.blocks, state) for state in states)
            self._writer.enter(
                lambda db: works.note(db, realm, self.bot, work, cell, before, after),
                at_once=work.restores or works.is_build(work.key),
            )

        world.journal.save = note
        world.modded.resume(self._record.modded, self._save_modded)
        world.keep_claims_in(self)
        world.drops.keep_of_others_in(self._record.of_others, self._save_of_others)
        world.vehicles.keep_in(self._record.vehicles, self._save_vehicles)
        world.vision.resume(self._record.seen, save)
        world.portals.keep_in(self._record.portals, self._save_portal)
        world.portals.remembered = lambda: self._writer.read(
            lambda db: portals.seen_in(db, self.server)
        )

    def take_shares(self, shares: dict[str, list[Share]]) -> None:
        self._record.shares = shares
        for dimension, claims in self.items():
            claims.set_shares(self._shares_in(dimension))

    def _shares_in(self, dimension: str) -> list[Share]:
        return self._record.shares.get(realm_named(self.server, dimension).dimension, [])

    def _save_modded(self, registry: str, names: Mapping[int, str]) -> None:
        self._record.modded = {registry: names}
        self._writer.enter(lambda db: modded_states.replace(db, self.server, registry, names))

    def _save_portal(self, portal: Portal, is_kept: bool) -> None:
        self._writer.enter(lambda db: portals.save(db, self.server, portal, is_kept))

    def _save_vehicles(self) -> None:
        kept = dict(self._record.vehicles)
        self._writer.enter(lambda db: vehicles.save(db, self.server, self.bot, kept))

    def _save_of_others(self) -> None:
        counts = dict(self._record.of_others)
        self._writer.enter(lambda db: tables.save_of_others(db, self.server, self.bot, counts))

    def _save(self, realm: Realm, claims: Claims, cell: BlockPos) -> None:
        claim, store = claims.at(cell), claims.store_at(cell)
        rows = (
            ClaimRow(claim.block, claim.maker.value, claim.player) if claim else None,
            StoreRow(store.block, store.counts) if store else None,
        )
        self._writer.claim(realm, self.bot, cell, rows)
