"""The world as the server has told it: one writer, free reads."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import attrs
import trio

from actors.connection.play import Play
from actors.game import BlockPos, Feature
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason, Signal, plain_failure
from actors.runtime.text import quoted
from actors.world.action_bar import SPAWN_PROTECTION, ActionBar
from actors.world.arrival import Arrival
from actors.world.atlas import Atlas
from actors.world.border import Border
from actors.world.claiming import Claimer
from actors.world.claims import Claims
from actors.world.dropping import DropRecord, DropTracker
from actors.world.entities import Entities, Entity
from actors.world.guesses import Guesses
from actors.world.journal import Journal
from actors.world.leash import Leash
from actors.world.limits import Area, Limits
from actors.world.loading import TerrainLoader
from actors.world.merchants import Merchant
from actors.world.modded_blocks import ModdedBlocks
from actors.world.part import WorldPart
from actors.world.portals import Portals
from actors.world.pose import Pose
from actors.world.recipe_book import RecipeBook
from actors.world.refusals import Refusals, saying
from actors.world.roster import Roster
from actors.world.round_trips import RoundTrips
from actors.world.scoreboard import Scoreboard
from actors.world.screen import Screen
from actors.world.signs import Signs
from actors.world.sky import Sky
from actors.world.slots import Slots
from actors.world.terrain import Terrain
from actors.world.vehicles import Vehicles
from actors.world.vision import Vision
from actors.world.vitals import Vitals

Listener = Callable[[m.Message], None]

_QUIET_SECONDS = 1.25
"""A server at full speed reports its clock each second."""
_PROMPT_SECONDS = 0.5
_MOST_HOLD_UPS = 4
_AFTER_STALL_SECONDS = 5.0
_BLOW_SECONDS = 1.5
_BLOWS = ("player_attack", "generic", "mace_smash", "spear")
"""The kinds of damage that a blow of ours may come back as. bareiron's is generic."""
_NO_BLOW: tuple[int | None, float] = None, -math.inf


class World:
    """`run` applies the server's messages in wire order. Everyone else only reads, or waits."""

    def __init__(
        self, play: Play, limits: Limits | None = None, atlas: Atlas | None = None
    ) -> None:
        self._play, place = play, play.join.place
        self.set_limits(limits or Limits())
        self._listeners: list[Listener] = []
        self._changed = Signal()
        self._patience: list[Callable[[], bool]] = []
        self._heard_at = self._stalled_at = -math.inf
        self._refusals: dict[str, Refusals] = {}
        self._claims: dict[str, Claims] = defaultdict(Claims)
        self._claims_for, self._no_claims = 0, Claims()
        self._blow = _NO_BLOW
        self.attacked_at: BlockPos | None = None
        """Where a mob last hurt us. It outlasts a death."""
        self.game = play.game
        """The bundle, overridden by what this server has sent. A reload may replace it."""
        self._tags: dict[str, Mapping[str, tuple[int, ...]]] = {}
        self._take_tags(play.tags)
        self.name = play.name
        self.redact = play.redact
        self.entity_id = play.join.entity_id
        self.dimension = place.dimension
        self.dimension_type = place.dimension_type
        """A server may have many worlds of the type "overworld", each with a name of its own."""
        self.spawn: BlockPos | None = None
        self.arrival = Arrival(play.switched, place.hashed_seed)
        self.pace = play.pace
        self.pose = Pose()
        self.leash = Leash()
        self.vision = Vision(self)
        self.journal = Journal(self)
        self.modded = ModdedBlocks(self)
        self.heard = 0
        """How many messages have been applied."""
        self.predicted: dict[BlockPos, int] = {}
        """Blocks just placed and not yet answered. Physics stands on them; they prove nothing."""

        # The parts. Each message goes to those that handle it, in this order.
        player, version = self.game.entities.named("player"), self.game.version
        self.portals = Portals(self)
        self._loader = TerrainLoader(self, play, atlas or Atlas())
        self.vitals = Vitals(self.entity_id, player, place.game_mode)
        self.roster = Roster(play.uuid)
        self.entities = Entities(self.entity_id, player, self.roster)
        self.slots = Slots(self.game)
        self.recipes = RecipeBook(self)
        self.guesses = Guesses(self)
        self.merchants: dict[str, Merchant] = {}
        """Those whose offers we have seen, by UUID, the latest last."""
        self.sky = Sky()
        self.border = Border()
        self.action_bar = ActionBar()
        self.screen = Screen(lambda: self.slots)
        self.scoreboard = Scoreboard(self.name, self.roster)
        self.signs = Signs(self, play.send)
        may_ping = version.has(Feature.PING_REQUEST)
        self._round_trips = RoundTrips(play.send, self.until, may_ping=may_ping)
        self.claimer = Claimer(self)
        self.drops = DropTracker(self)
        self.vehicles = Vehicles(self)

        self.terrain: Terrain = self._loader.empty_terrain(place)
        self._handled_by: dict[type[m.Message], list[str]] = {}
        for name, part in self._parts():
            for kind in part.handles:
                self._handled_by.setdefault(kind, []).append(name)

    async def run(self) -> None:
        with plain_failure():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self.recipes.run)
                await self._apply_incoming()

    async def _apply_incoming(self) -> None:
        incoming = self._play.incoming
        async for message in incoming:
            self._heard_at = trio.current_time()
            if self.pace.stalled:
                self._stalled_at = self._heard_at
            self.apply(message)
            # Those who wait need no turn after each step of a crowd.
            with suppress(trio.WouldBlock, trio.EndOfChannel):
                while self._concerns_another(message):
                    self.apply(message := incoming.receive_nowait())
        await trio.sleep_forever()

    def release(self) -> None:
        """Free the terrain and the entities of a world that we have left.

        The rest is small. It waits for the collector, since the tracebacks of the stay's cancelled
        tasks hold it in cycles.
        """
        for chunk in self.terrain.chunks:
            self.terrain.unload(chunk)
        self._loader.holdover = None
        self.modded.forget()
        self.entities.clear()
        self.vision.release()

    def _concerns_another(self, message: m.Message) -> bool:
        if isinstance(message, m.EntityData):
            return message.id != self.entity_id
        return isinstance(message, m.Motions)

    async def until(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Wait until `condition`, tested after each message, holds.

        False after `timeout`, which is stretched while the server runs slow. See also `patience`.
        """
        for _ in range(_MOST_HOLD_UPS):
            if await self._changed.until(condition, self.pace.scaled(timeout)):
                return True
            if not (self._is_patient() and await self._was_held_up(condition)):
                break
        return False

    async def watch_for(self, condition: Callable[[], object]) -> None:
        """`until`, for a wait that may last all the stay. It is tested as a listener is called."""
        holds = Signal()
        with self.listening(lambda _: holds.fire() if condition() else None):
            await holds.until(condition)

    @contextmanager
    def patience(self, applies: Callable[[], bool]) -> Iterator[None]:
        """While it `applies`, a wait that runs out in a stall or a freeze starts anew after it."""
        self._patience.append(applies)
        try:
            yield
        finally:
            self._patience.remove(applies)

    def _is_patient(self) -> bool:
        return any(applies() for applies in self._patience)

    async def _was_held_up(self, condition: Callable[[], object]) -> bool:
        pace, heard, now = self.pace, self.heard, trio.current_time()
        if pace.frozen:
            await self._changed.until(
                lambda: condition() or not (pace.frozen and self._is_patient())
            )
            return True
        quiet = self.answers_round_trips and now - self._heard_at > _QUIET_SECONDS
        if not (quiet or pace.stalled):
            return False
        self._round_trips.ask()
        await self._changed.until(lambda: self.heard > heard)
        return bool(condition()) or trio.current_time() - now > pace.scaled(_PROMPT_SECONDS)

    @property
    def is_held_up(self) -> bool:
        """The server is frozen, is stalled or has just been, so a failure proves nothing."""
        lately = trio.current_time() - self._stalled_at < _AFTER_STALL_SECONDS
        return self.pace.frozen or self.pace.stalled or lately

    async def wait_out(self) -> None:
        """With `patience`, wait until the server is neither stalled nor frozen."""
        await self.until(lambda: not (self.pace.frozen or self.pace.stalled), 0.0)

    async def round_trip(self) -> bool:
        """Wait until the server has dealt with all that we have sent. False if it does not say."""
        return await self._round_trips.make()

    @property
    def answers_round_trips(self) -> bool:
        return self._round_trips.are_answered

    @property
    def refusals(self) -> Refusals:
        return self._refusals.setdefault(self.dimension, Refusals())

    def keep_refusals_in(self, by_dimension: dict[str, Refusals]) -> None:
        """So that they outlast this stay, and we know those of earlier ones."""
        self._refusals = by_dimension

    def keep_drops_in(self, record: DropRecord) -> None:
        """So that we know our own drops in the next stay too."""
        record.origins = self.drops.record.origins | record.origins
        self.drops.record = record

    @property
    def claims(self) -> Claims:
        # Another world's chunks would make ours lapse.
        is_ours = self._claims_for == self.arrival.upsets
        claims = self._claims[self.dimension] if is_ours else self._no_claims
        claims.list_shared(self.limits.shared, self.dimension)
        return claims

    def boxes_left(self) -> list[str]:
        """In words, the shulker boxes that we have yet to take back, in any dimension."""
        return [
            f"our {name} is still at {cell}"
            + f" in {quoted(where, 64)}" * (where != self.dimension)
            for where, claims in self._claims.items()
            for cell, name in claims.boxes.items()
        ]

    def keep_claims_in(self, by_dimension: dict[str, Claims]) -> None:
        """So that they outlast this stay. It makes those of a dimension that it lacks."""
        self._claims, self._claims_for = by_dimension, self.arrival.upsets
        for chunk in self.terrain.chunks:
            self.claimer.check_chunk(chunk)

    def refused(self, cell: BlockPos, action: str, since: float) -> BodyError:
        """Remember that the server refused `action`, begun at `since`, and return the error."""
        overlay = self.action_bar.shown_since(since)
        if overlay.key == SPAWN_PROTECTION and self.spawn is not None:
            self.refusals.note_spawn_protection(cell, self.spawn, overlay.text)
        else:
            self.refusals.note(cell, overlay.text or None)
        return BodyError(
            f"the server refused {action}{saying(overlay.text)}",
            reason=Reason.SERVER_REFUSED,
            hint="the area may be protected, or the block cannot stay there; try somewhere else",
        )

    def set_limits(self, limits: Limits) -> None:
        join = self._play.join
        self.limits = limits.among((join.place.dimension, *join.dimensions))

    def check_may_change(self, cell: BlockPos) -> None:
        """Raises `BodyError` if the user protects it, or it is beyond the border."""
        self.limits.check_unprotected(cell, self.dimension)
        if self.border.leaves_out(cell.centre, 0.0):
            self.border.check(cell)

    def is_off_limits(self, cell: BlockPos) -> bool:
        return self.limits.protects(cell, self.dimension) or cell not in self.border.inside

    @property
    def off_limits(self) -> list[Area]:
        return [*self.limits.areas_in(self.dimension), *self.border.beyond]

    @property
    def dimensions(self) -> tuple[str, ...]:
        """Those that the server says it has."""
        return self._play.join.dimensions

    @property
    def enchantments(self) -> tuple[str, ...]:
        """In id order, which a server's data packs may change."""
        return tuple(self._play.registries.get("enchantment") or self.game.enchantments)

    @property
    def vehicle(self) -> Entity | None:
        """What we are riding."""
        return self.entities.our_vehicle

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """Show `listener` each message but `Motions` and pings, right after it is applied."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def note_blow(self, entity: Entity) -> None:
        """We are striking it. A hit that follows at once is ours if the server names nobody."""
        self._blow, entity.hit_by = (entity.id, trio.current_time()), self.entity_id

    def _credit_blow(self, damage: m.Damage) -> m.Damage:
        target, struck_at = self._blow
        if damage.entity_id != target or damage.type not in _BLOWS:
            return damage
        self._blow = _NO_BLOW
        prompt = trio.current_time() - struck_at <= self.pace.scaled(_BLOW_SECONDS)
        unnamed = damage.attacker_id is None
        return attrs.evolve(damage, attacker_id=self.entity_id) if prompt and unnamed else damage

    def apply(self, message: m.Message) -> None:
        self.heard += 1
        self.pace.apply(message)
        if isinstance(message, m.Motions):
            self.entities.move(message.each)
            self._changed.fire()
            return
        if isinstance(message, m.Ping):  # An anti-cheat sends one every tick.
            self._play.outbox.write(m.Pong(message.id))
            self._changed.fire()
            return
        self.arrival.apply(message, dead=self.vitals.dead)
        match message:
            case m.Damage():
                message = self._credit_blow(message)
                foe = self.entities.get(message.attacker_id)
                if message.entity_id == self.entity_id and foe and foe.type.name != "player":
                    self.attacked_at = self.pose.position.cell
            case m.Respawn():
                self._respawn(message)
            case m.SpawnPosition():
                self.spawn = message.position
            case m.Renumbered():
                self.game = self.game.renumbered(message.numbering)
                self._take_tags(self._tags)
            case m.Tags():
                self._take_tags(message.tags)
        for name in self._handled_by.get(type(message), ()):
            getattr(self, name).apply(message)
        if holdover := self._loader.holdover:
            holdover.apply(message, self.pose.position.cell)
            self._loader.holdover = None if holdover.is_over else holdover
        for listener in tuple(self._listeners):
            listener(message)
        self._changed.fire()

    def _parts(self) -> list[tuple[str, WorldPart]]:
        return [(name, part) for name, part in vars(self).items() if isinstance(part, WorldPart)]

    def _respawn(self, place: m.Respawn) -> None:
        moved = (place.dimension, place.dimension_type) != (self.dimension, self.dimension_type)
        self.dimension, self.dimension_type = place.dimension, place.dimension_type
        for name, part in self._parts():
            setattr(self, name, part.reset(place, new_dimension=moved))

    def _take_tags(self, tags: Mapping[str, Mapping[str, tuple[int, ...]]]) -> None:
        self._tags |= tags
        self.game = self.game.overridden(
            block_tags=_named(tags.get("block", {}), self.game.numbered("block")),
            item_tags=_named(tags.get("item", {}), self.game.numbered("item")),
        )


def _named(
    tags: Mapping[str, tuple[int, ...]], known: Mapping[int, str]
) -> dict[str, frozenset[str]]:
    return {
        tag: frozenset(known[number] for number in ids if number in known)
        for tag, ids in tags.items()
    }
