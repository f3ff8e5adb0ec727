"""Writing what happens to the body into the event log, and telling the watchdog."""

from collections import Counter
from uuid import UUID

import trio

from actors.body import BodyParts
from actors.events import EventKind, EventLog, quoted
from actors.game import Vec3
from actors.gate import whose_drop
from actors.protocol import messages as m
from actors.runtime import BodyLock
from actors.watchdog.actor import Watchdog
from actors.watchdog.settings import Cause
from actors.world import Entity

LOW_HEALTH = 6
_TELEPORT_BLOCKS, _PUSH_BLOCKS = 24, 2
_MOST_BLOCK_EVENTS = 16
"""From one packet; an explosion or a fill is summed up."""
_DEATH_MESSAGE_SECONDS = 0.25
_PUSH_SECONDS = 1.0


class Senses:
    """`hear` listens to the world; `run` watches what shows only over time."""

    def __init__(
        self, parts: BodyParts, events: EventLog, watchdog: Watchdog, body_lock: BodyLock
    ) -> None:
        self._world, self._motor = parts.world, parts.motor
        self._events, self._watchdog, self._body_lock = events, watchdog, body_lock
        self._health: float | None = None
        self._cause, self._death_message = "", ""
        self._attacker: str | None = None
        self._players: dict[UUID, str] = {}
        self._seen: dict[int, Entity] = {}
        self._position: Vec3 | None = None
        self._settled = False

    def hear(self, message: m.Message) -> None:
        world = self._world
        match message:
            case m.Damage(entity_id=world.entity_id):
                attacker = world.entities.get(message.attacker_id)
                self._attacker = world.entities.name_of(attacker) if attacker else None
                self._cause = f" by {self._attacker}" if attacker else f" ({message.type})"
            case m.Death(entity_id=world.entity_id):
                self._death_message = message.message
            case m.Health():
                self._note_health()
            case m.Teleport() if self._position and self._motor.loaded:
                self._note_teleport(self._position)
            case m.ItemCollected(collector_id=world.entity_id):
                item = world.entities.get(message.item_id)
                if item and item.type.name == "item":
                    self._note_pickup(item, message.count)
            case m.PlayerInfo() | m.PlayersLeft() | m.PlayerChat():
                self._see_players()
            case m.BlockChanges():
                self._see_blocks(message)
            case m.SpawnEntity() if (entity := world.entities.get(message.id)) and entity.living:
                if entity.type.name != "armor_stand":  # Most are lines of holograms.
                    self._seen[entity.id] = entity
                    self._note_entity(entity, "came into range")
            case m.EntityStatus() if (entity := self._seen.get(message.id)) and entity.dead:
                self._note_entity(self._seen.pop(entity.id), "died")
            case m.RemoveEntities():
                for gone in filter(None, (self._seen.pop(number, None) for number in message.ids)):
                    self._note_entity(gone, "went out of range")
            case m.Respawn():
                self.forget()

    def forget(self) -> None:
        self._seen, self._position = {}, None

    async def run(self) -> None:
        world, motor = self._world, self._motor
        await motor.until(lambda: motor.loaded)
        resting: tuple[float, Vec3] | None = None
        while True:
            await motor.tick()
            now, self._position = trio.current_time(), world.pose.position
            if world.vitals.dead:
                await self._report_death()
            if self._body_lock.holder is not None or not motor.loaded or world.vitals.dead:
                resting = None
            elif resting is None or now - resting[0] >= _PUSH_SECONDS:
                self._settled = self._settled or resting is not None
                moved = self._position.distance(resting[1]) if resting else 0.0
                if _PUSH_BLOCKS <= moved <= _TELEPORT_BLOCKS:
                    where = self._position.cell
                    self._watchdog.trigger(Cause.PUSHED, f"pushed {moved:.0f} blocks, to {where}")
                resting = now, self._position

    def _note_pickup(self, drop: Entity, count: int) -> None:
        world, stack = self._world, drop.stack
        text = f"picked up {count} {stack.name if stack else 'items'}"
        if stack and not (whose := whose_drop(world, drop)).is_free:
            world.drops.note_taken(stack.name, count)
            text += f" in passing at {drop.position.cell}; we keep it for its owner: {whose.why}"
            self._events.add(EventKind.LIFECYCLE, text)
        self._watchdog.trigger(Cause.ITEM_PICKUP, text)

    async def _report_death(self) -> None:
        world, place = self._world, self._world.pose.position.cell
        await world.until(
            lambda: self._death_message or not world.vitals.dead, _DEATH_MESSAGE_SECONDS
        )
        text = f"died at {place}" + (
            f": {quoted(self._death_message, 100)}" if self._death_message else ""
        )
        self._events.add(EventKind.LIFECYCLE, text, topic="died")
        self._watchdog.trigger(Cause.DEATH, text)
        await self._motor.until(lambda: self._motor.loaded and not world.vitals.dead)
        self._death_message, self._position = "", world.pose.position
        self._events.add(
            EventKind.LIFECYCLE, f"respawned at {self._position.cell}", topic="respawned"
        )

    def _note_health(self) -> None:
        """Servers send the cause of a hurt just before the new health."""
        before, self._health = self._health, self._world.vitals.health
        if before is not None and self._health < before:
            text = f"hurt{self._cause}: health {before:.0f} to {self._health:.0f}"
            self._events.add(EventKind.DAMAGE, text, who=self._attacker)
            self._cause, self._attacker = "", None
            if 0 < self._health <= LOW_HEALTH:
                self._watchdog.trigger(Cause.DAMAGE, text)

    def _note_teleport(self, before: Vec3) -> None:
        now = self._position = self._world.pose.position
        if now.distance(before) > _TELEPORT_BLOCKS:
            self._watchdog.trigger(Cause.TELEPORT, f"teleported from {before.cell} to {now.cell}")

    def _see_players(self) -> None:
        before, self._players = self._players, dict(self._world.entities.players)
        for cause, verb, more, fewer in (
            (Cause.PLAYER_JOIN, "joined", self._players, before),
            (Cause.PLAYER_LEAVE, "left", before, self._players),
        ):
            for name in (name for uuid, name in more.items() if uuid not in fewer):
                if self._settled and name != self._world.name:
                    self._watchdog.trigger(cause, f"{quoted(name)} {verb} the game")

    def _see_blocks(self, message: m.BlockChanges) -> None:
        world, radius = self._world, self._watchdog.settings.near_radius
        near = [
            cell
            for cell, _ in message.changes
            if cell.centre.distance(world.pose.position) <= radius
        ]
        for cell in near[:_MOST_BLOCK_EVENTS]:
            self._events.add(EventKind.BLOCK, f"{cell} is {world.vision.block(cell).name}")
        if rest := Counter(world.vision.block(cell).name for cell in near[_MOST_BLOCK_EVENTS:]):
            mostly = rest.most_common(1)[0][0]
            self._events.add(
                EventKind.BLOCK, f"{rest.total()} more blocks changed, mostly to {mostly}"
            )

    def _note_entity(self, entity: Entity, what: str) -> None:
        name = self._world.entities.name_of(entity)
        self._events.add(EventKind.ENTITY, f"{name} {what} at {entity.position.cell}", who=name)
