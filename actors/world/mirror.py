"""The world as the server has told it: one writer, free reads."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import attrs
import trio

from actors.connection.play import Play
from actors.game import Block, BlockPos, Feature, Item
from actors.protocol import DecodeError
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason, Signal
from actors.world.arrival import Arrival
from actors.world.atlas import Atlas
from actors.world.border import Border
from actors.world.claiming import Claimer
from actors.world.claims import Claims
from actors.world.dropping import DropRecord, Drops
from actors.world.entities import Entities, Entity, named_metadata
from actors.world.limits import Area, Limits
from actors.world.pose import Pose
from actors.world.refusals import Refusals, saying
from actors.world.respawning import Holdover
from actors.world.round_trips import RoundTrips
from actors.world.sky import Sky
from actors.world.slots import Slots
from actors.world.terrain import Terrain
from actors.world.vision import Vision
from actors.world.vitals import Vitals

Listener = Callable[[m.Message], None]

_QUIET_SECONDS = 1.25
"""A server at full speed reports its clock each second."""
_PROMPT_SECONDS = 0.5
_MOST_HOLD_UPS = 4
_AFTER_STALL_SECONDS = 5.0
_SPAWN_PROTECTION = "build.spawn_protection"
_LONGEST_DIG_SECONDS = 10.0
_BLOW_SECONDS = 1.5
_BLOWS = ("player_attack", "generic", "mace_smash", "spear")
"""The kinds of damage that a blow of ours may come back as. bareiron's is generic."""
_NO_BLOW: tuple[int | None, float] = None, -math.inf
_NO_OVERLAY = m.SystemChat("", overlay=True)
_ON_FIRE = _HAND_IN_USE = 0x01
_TALLEST_WORLD = 4064

logger = logging.getLogger(__name__)


class World:
    """`run` applies the server's messages in wire order. Everyone else only reads, or waits."""

    def __init__(
        self, play: Play, limits: Limits | None = None, atlas: Atlas | None = None
    ) -> None:
        self._play = play
        self._atlas = atlas or Atlas()
        self.heed(limits or Limits())
        self._listeners: list[Listener] = []
        self._changed = Signal()
        may_ping = play.game.version.has(Feature.PING_REQUEST)
        self._round_trips = RoundTrips(play.send, self.until, may_ping=may_ping)
        self._patience: list[Callable[[], bool]] = []
        self._heard_at = self._stalled_at = -math.inf
        self._refusals: dict[str, Refusals] = {}
        self._claims: dict[str, Claims] = defaultdict(Claims)
        self._claims_for, self._no_claims = 0, Claims()
        self.claimer = Claimer(self)
        self.drops = Drops(self)
        self._overlay = -math.inf, _NO_OVERLAY
        self.spawn: BlockPos | None = None
        self.arrival = Arrival(play.switched, play.join.place.hashed_seed)
        self._blow = _NO_BLOW
        self._place = play.join.place
        self._holdover: Holdover | None = None
        self._vehicle_id: int | None = None
        self.game = play.game
        """The bundle, overridden by what this server has sent. A reload may replace it."""
        self.name = play.name
        self.entity_id = play.join.entity_id
        self._take_tags(play.tags)
        self.dimension = play.join.place.dimension
        self.terrain = self._empty_terrain(play.join.place)
        self.entities = Entities(self.game.entities.named("player"))
        self.slots = Slots(self.game.version, self.drops.of_others)
        self.vitals = Vitals(play.join.place.game_mode)
        self.sky = Sky()
        self.pace = play.pace
        self.border = Border()
        self.pose = Pose()
        self.vision = Vision(self)
        self.heard = 0
        """How many messages have been applied."""
        self.predicted: dict[BlockPos, int] = {}
        """Blocks just placed and not yet answered. Physics stands on them; they prove nothing."""

    async def run(self) -> None:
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

    def keep_claims_in(self, by_dimension: dict[str, Claims]) -> None:
        """So that they outlast this stay. It makes those of a dimension that it lacks."""
        self._claims, self._claims_for = by_dimension, self.arrival.upsets
        for chunk in self.terrain.chunks:
            self.claimer.check_chunk(chunk)

    def refused(self, cell: BlockPos, action: str, since: float) -> BodyError:
        """Remember that the server refused `action`, begun at `since`, and return the error."""
        shown_at, overlay = self._overlay
        if shown_at < since or not overlay.text.strip():
            overlay = _NO_OVERLAY
        if overlay.key == _SPAWN_PROTECTION and self.spawn is not None:
            self.refusals.note_spawn_protection(cell, self.spawn, overlay.text)
        else:
            self.refusals.note(cell, overlay.text or None)
        return BodyError(
            f"the server refused {action}{saying(overlay.text)}",
            reason=Reason.SERVER_REFUSED,
            hint="the area may be protected, or the block cannot stay there; try somewhere else",
        )

    def heed(self, limits: Limits) -> None:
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
    def dimension_type(self) -> str:
        """A server may have many worlds of the type "overworld", each with a name of its own."""
        return self._place.dimension_type

    @property
    def enchantments(self) -> tuple[str, ...]:
        """In id order, which a server's data packs may change."""
        return tuple(self._play.registries.get("enchantment") or self.game.enchantments)

    @property
    def vehicle(self) -> Entity | None:
        """What we are riding."""
        return self.entities.get(self._vehicle_id)

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """Show `listener` each message but `Motions`, right after it is applied."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def tagged(self, tag: str) -> frozenset[str]:
        return self.game.tagged(tag)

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
        if isinstance(message, m.Damage):
            message = self._credit_blow(message)
        self.pace.apply(message)
        self.arrival.apply(message, dead=self.vitals.dead)
        match message:
            case m.Motions():
                self.entities.move(message.each)
                self._changed.fire()
                return
            case m.EntityData() if message.id != self.entity_id:
                self.entities.apply(message)
            case m.ChunkData():
                self._load_chunk(message)
            case m.UnloadChunk():
                self.terrain.unload((message.x, message.z))
            case m.BlockChanges():
                known = self.game.blocks.known
                self._change_blocks({cell: known(state) for cell, state in message.changes})
            case m.Explosion():
                air = self.game.blocks.state("air")
                self._change_blocks(dict.fromkeys(message.destroyed, air))
            case m.Respawn():
                self._respawn(message)
            case m.Passengers():
                self.entities.apply(message)
                if self.entity_id in message.ids:
                    self._vehicle_id = message.vehicle_id
                elif message.vehicle_id == self._vehicle_id:
                    self._vehicle_id = None
            case m.SpawnPosition():
                self.spawn = message.position
            case m.SystemChat(overlay=True):
                self._note_overlay(message)
            case m.Tags():
                self._take_tags(message.tags)
            case _:
                self._apply_to_vitals(message)
                self.entities.apply(message)
                self.slots.apply(message)
                self.sky.apply(message)
                self.border.apply(message)
                self._round_trips.apply(message)
        if self._holdover:
            self._holdover.apply(message, self.pose.position.cell)
            self._holdover = None if self._holdover.is_over else self._holdover
        self.claimer.hear(message)
        self.drops.hear(message)
        for listener in tuple(self._listeners):
            listener(message)
        self._changed.fire()

    def _change_blocks(self, states: Mapping[BlockPos, int]) -> None:
        before = {cell: self.terrain.state(*cell) for cell in states}
        self.terrain.update(states.items())
        before = {cell: old for cell, old in before.items() if old != states[cell]}
        self.claimer.changed(before)
        self.drops.changed(before)

    def _note_overlay(self, overlay: m.SystemChat) -> None:
        """The game's own word on building is not displaced by a plugin's running display."""
        now, (shown_at, last) = trio.current_time(), self._overlay
        if overlay.key or last.key != _SPAWN_PROTECTION or now - shown_at > _LONGEST_DIG_SECONDS:
            self._overlay = now, overlay

    def _apply_to_vitals(self, message: m.Message) -> None:
        vitals = self.vitals
        match message:
            case m.Health():
                vitals.health = max(message.health, 0.0) if math.isfinite(message.health) else 0.0
                vitals.food, vitals.saturation = message.food, message.saturation
            case m.Death(entity_id=self.entity_id):
                vitals.health = 0.0
            case m.Damage(entity_id=self.entity_id):
                vitals.hurt_at, vitals.hurt_by = trio.current_time(), message.type
                if attacker := self.entities.get(message.attacker_id):
                    attacker.hurt_us_at = vitals.hurt_at
            case m.Experience():
                vitals.level = message.level
            case m.Abilities():
                vitals.abilities = message
            case m.GameEvent(kind=m.GameEventKind.GAME_MODE) if message.value in range(4):
                vitals.game_mode = m.GameMode(int(message.value))
            case m.Attributes(id=self.entity_id):
                vitals.attributes |= message.attributes
            case m.EffectAdded(id=self.entity_id):
                vitals.effects[message.effect] = message.amplifier + 1
            case m.EffectRemoved(id=self.entity_id):
                vitals.effects.pop(message.effect, None)
            case m.EntityData(id=self.entity_id):
                data = named_metadata(self.game.entities.named("player"), message)
                if isinstance(air := data.get("air_supply"), int):
                    vitals.air = air
                if isinstance(flags := data.get("shared_flags"), int):
                    vitals.burning = bool(flags & _ON_FIRE)
                if isinstance(flags := data.get("living_entity_flags"), int):
                    vitals.using_item = bool(flags & _HAND_IN_USE)

    def _load_chunk(self, chunk: m.ChunkData) -> None:
        try:
            sheet = self._atlas.read(chunk, self.dimension, self.terrain.section_count, self.game)
        except DecodeError as error:
            logger.warning("chunk %d,%d stays unloaded: %s", chunk.x, chunk.z, error)
            self.terrain.unload((chunk.x, chunk.z))
        else:
            self.terrain.load_sheet((chunk.x, chunk.z), sheet)
            if self.arrival.inspect:
                self.arrival.inspect((chunk.x, chunk.z))

    def _respawn(self, place: m.Respawn) -> None:
        before, terrain, self._place = self._place, self.terrain, place
        if (place.dimension, place.dimension_type) != (before.dimension, before.dimension_type):
            self.dimension, self.terrain = place.dimension, self._empty_terrain(place)
            self.border, self._holdover = Border(), None
            self.entities.clear()
        else:
            if place.hashed_seed != before.hashed_seed:
                self.terrain = self._empty_terrain(place)
            here, view = self.pose.position.cell, self._play.join.view_distance
            self._holdover = Holdover(terrain, self.terrain, self.entities, here, view)
        kept = self.vitals.attributes if place.keep_attributes else {}
        self.vitals = Vitals(place.game_mode, attributes=kept)
        self.slots = Slots(self.game.version, self.drops.of_others)
        self._vehicle_id = None

    def _empty_terrain(self, place: m.Respawn) -> Terrain:
        registries = {**self._play.registries, **self._play.join.registries}
        stated = registries.get("dimension_type", {}).get(place.dimension_type)
        if stated is None:
            # Left to the vanilla data pack.
            has_sky = place.dimension_type.startswith("overworld")
            low, height = (-64, 384) if has_sky else (0, 256)
        else:
            has_sky = bool(stated.get("has_skylight", True))
            low, height = int(stated["min_y"]), int(stated["height"])
        if low % 16 or height % 16 or not 0 < height <= _TALLEST_WORLD:
            raise DecodeError(f"the server's world is {height} high from {low}, which cannot be")
        biomes = tuple(registries.get("worldgen/biome", ()))
        return Terrain(self.game.blocks, low, height, biomes, has_sky=has_sky, atlas=self._atlas)

    def _take_tags(self, tags: Mapping[str, Mapping[str, tuple[int, ...]]]) -> None:
        self.game = self.game.overridden(
            block_tags=_named(tags.get("block", {}), self.game.blocks.all),
            item_tags=_named(tags.get("item", {}), self.game.items.all),
        )


def _named(
    tags: Mapping[str, tuple[int, ...]], known: Sequence[Block | Item]
) -> dict[str, frozenset[str]]:
    return {
        tag: frozenset(known[number].name for number in ids if 0 <= number < len(known))
        for tag, ids in tags.items()
    }
