"""The world as the server has told it: one writer, free reads."""

import logging
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import trio

from actors.connection.play import Play
from actors.game import BlockPos
from actors.protocol import DecodeError
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, Signal
from actors.world.atlas import Atlas
from actors.world.entities import Entities, Entity, named_metadata
from actors.world.limits import Limits
from actors.world.pace import Pace
from actors.world.pose import Pose
from actors.world.sky import Sky
from actors.world.slots import Slots
from actors.world.terrain import Terrain
from actors.world.vitals import Vitals

Listener = Callable[[m.Message], None]

_UNANSWERED_SECONDS = 1.5
_MOST_MADE_UP = 8
_WRITTEN_OFF_SECONDS = 60.0
"""A server that is this far behind has been stopped by its own watchdog."""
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
        self.limits = limits or Limits()
        self._listeners: list[Listener] = []
        self._changed = Signal()
        self._questions = self._answers = 0
        self._asked_at = -math.inf
        self._vehicle_id: int | None = None
        self.game = play.game
        self.name = play.name
        self.entity_id = play.join.entity_id
        self.block_tags: Mapping[str, frozenset[str]] = self.game.block_tags
        self._take_tags(play.tags)
        self.dimension = play.join.place.dimension
        self.terrain = self._empty_terrain(play.join.place)
        self.entities = Entities(self.game.entities.named("player"))
        self.slots = Slots(self.game.version)
        self.vitals = Vitals(play.join.place.game_mode)
        self.sky = Sky()
        self.pace = Pace()
        self.pose = Pose()
        self.heard = 0
        """How many messages have been applied."""
        self.predicted: dict[BlockPos, int] = {}
        """Blocks just placed and not yet answered. Physics stands on them; they prove nothing."""

    async def run(self) -> None:
        incoming = self._play.incoming
        async for message in incoming:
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

        False after `timeout`, which is stretched while the server runs slow.
        """
        return await self._changed.until(condition, self.pace.scaled(timeout))

    async def round_trip(self) -> bool:
        """Wait until the server has dealt with all that we have sent. False if it does not say.

        Asking for our statistics changes nothing, and is answered in turn. Answers bear no number,
        so a lost one cannot be told from a late one. Hence the only proof is more answers than
        there were earlier questions, and we make up for missing ones by asking a few more.
        """
        if self._questions and trio.current_time() - self._asked_at > _WRITTEN_OFF_SECONDS:
            self._questions = self._answers
        enough, heard = self._questions + 1, self._answers
        patience = ANSWER_SECONDS if self.answers_round_trips else _UNANSWERED_SECONDS
        self._ask(1)
        if not await self.until(lambda: self._answers > heard, patience):
            return False
        if self._answers >= enough:
            return True
        if (missing := enough - self._answers) <= _MOST_MADE_UP:
            self._ask(missing)
        return await self.until(lambda: self._answers >= enough, ANSWER_SECONDS)

    def _ask(self, times: int) -> None:
        self._asked_at = trio.current_time()
        for _ in range(times):
            self._play.send(m.RequestStatistics())
            self._questions += 1

    @property
    def answers_round_trips(self) -> bool:
        return self._answers > 0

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
        return self.block_tags.get(tag, frozenset())

    def apply(self, message: m.Message) -> None:
        self.heard += 1
        self.pace.apply(message)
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
                self.terrain.update((cell, known(state)) for cell, state in message.changes)
            case m.Explosion():
                air = self.game.blocks.state("air")
                self.terrain.update((cell, air) for cell in message.destroyed)
            case m.Respawn():
                self._respawn(message)
            case m.Passengers() if self.entity_id in message.ids:
                self._vehicle_id = message.vehicle_id
            case m.Passengers() if message.vehicle_id == self._vehicle_id:
                self._vehicle_id = None
            case m.Statistics():
                # One that nobody asked for must not answer the next question in advance.
                self._answers = min(self._answers + 1, self._questions)
            case m.Tags():
                self._take_tags(message.tags)
            case _:
                self._apply_to_vitals(message)
                self.entities.apply(message)
                self.slots.apply(message)
                self.sky.apply(message)
        for listener in tuple(self._listeners):
            listener(message)
        self._changed.fire()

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

    def _respawn(self, place: m.Respawn) -> None:
        # After a death servers send everything anew, without unloading what we had.
        if place.dimension != self.dimension or self.vitals.dead:
            self.dimension = place.dimension
            self.terrain = self._empty_terrain(place)
            self.entities.clear()
        kept = self.vitals.attributes if place.keep_attributes else {}
        self.vitals = Vitals(place.game_mode, attributes=kept)
        self.slots = Slots(self.game.version)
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
        blocks = self.game.blocks.all
        stated = {
            tag: frozenset(blocks[number].name for number in ids if 0 <= number < len(blocks))
            for tag, ids in tags.get("block", {}).items()
        }
        changed = {tag: names for tag, names in stated.items() if names != self.tagged(tag)}
        if changed:
            self.block_tags = {**self.block_tags, **changed}
