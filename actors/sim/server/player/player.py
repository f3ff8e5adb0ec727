"""A player on the server: the state that the rules share, and the handle that tests hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from uuid import UUID

from actors.game import BlockPos, Box, Feature, Stack, Vec3
from actors.game.geometry import FULL_CUBE, wrap_degrees
from actors.protocol import messages as m
from actors.sim.server.actions import beds, combat, moving
from actors.sim.server.actions.holding import Use
from actors.sim.server.blocks.rays import gap_to
from actors.sim.server.config import Behaviour
from actors.sim.server.entities import items
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.entities import Metadata
from actors.sim.server.entities.living import ON_FIRE, Living
from actors.sim.server.entities.tracking import TrackedEntities
from actors.sim.server.entities.vehicles import riding
from actors.sim.server.net.limits import Limits
from actors.sim.server.net.view import View
from actors.sim.server.player import equipment, vitals
from actors.sim.server.player.attributes import PlayerAttributes
from actors.sim.server.player.effects import Effects
from actors.sim.server.player.experience import Experience
from actors.sim.server.player.inventory import RESULT, Inventory
from actors.sim.server.player.posture import Pose
from actors.sim.server.records import BlockChange, Rule
from actors.sim.server.windows.crafting import OwnWindow
from actors.sim.server.windows.window import Window

if TYPE_CHECKING:
    from actors.sim.server.actions.digging import Dig
    from actors.sim.server.level import Level
    from actors.sim.server.net.connection import Connection

LOADING_TICKS = 60
REACH_MARGIN = 1.0
OLD_REACH_TO_CENTRE = 6.0
_SNEAKING, _SPRINTING, _SWIMMING, GLIDING = 0x02, 0x08, 0x10, 0x80


class Player(Living):
    """One login's player. After a rejoin, `Server.players` has a new one."""

    report_every = 2
    fireproof_ticks = 20

    def __init__(self, connection: Connection, name: str, uuid: UUID) -> None:
        server = connection.server
        super().__init__(server.overworld, "player", server.spawn_point, uuid=uuid)
        self.connection = connection
        self.name = name
        self.mode = server.config.mode
        self.inventory = Inventory()
        self.own_window = OwnWindow(self)
        self.window: Window = self.own_window
        self.last_window_id = 0
        self.shut_window_id: int | None = None
        self.enchanting_seed = 0
        self.bed: BlockPos | None = None
        """The head of the bed that it is sleeping in."""
        self.lay_down_on = 0
        self.respawn_bed: BlockPos | None = None
        self.respawn_anchor: tuple[Level, BlockPos] | None = None
        self.view = View(self)
        self.motion = moving.Motion(self.position)
        self.dig: Dig | None = None
        self.delayed_dig: Dig | None = None
        self.refused_dig: BlockPos | None = None
        """A client cannot know of the refusal in time not to finish it."""
        self.head_yaw = self.yaw
        self.right_clicked = False
        self.book_edited_on = -20
        """It is the last click of the client's tick so far."""
        self.limits = Limits(self)
        self.sequence_to_ack: int | None = None
        self.tracked = TrackedEntities(self.position)
        self.portal_ticks = self.portal_cooldown = 0
        self.deaths: int = 0
        self.spam = self._chats_heard = 0
        self.last_death = ""
        self.renew()

    def renew(self) -> None:
        """Reset what does not survive a death."""
        self.revive()
        self.death_handled = self.in_credits = False
        self.rested_on = self.server.age
        """The server's age when it last died or lay in a bed. Phantoms go by this."""
        self.food, self.saturation = vitals.FULL_FOOD, vitals.FIRST_SATURATION
        self.exhaustion = self.absorption = 0.0
        self.food_timer = self.next_pearl_on = self.next_shield_on = 0
        self.experience = Experience()
        self.weapon, self.charging_ticks = combat.FIST, 0
        self.flying = self.mode is m.GameMode.SPECTATOR
        self.effects = Effects(self)
        self.attributes = PlayerAttributes(self)
        self.expect_new_client_state()

    def expect_new_client_state(self) -> None:
        """Reset what a client starts afresh after a `JoinGame` or a `Respawn`."""
        waits = self.server.game.version.has(Feature.PLAYER_LOADED)
        self.loading_ticks = LOADING_TICKS if waits else 0
        self.vitals_sent: tuple[object, ...] = ()
        self.experience_sent: Experience | None = None
        self.using: Use | None = None
        self.keys, self.pose = m.Keys(), Pose.STANDING
        self.sprinting = self.sneaking = self.swimming = self.gliding = False
        self.glided_ticks = 0
        self._last_sequence = 0

    def inherit(self, earlier: Player) -> None:
        """Take over what a server saves when a player leaves."""
        self.position, self.yaw, self.pitch = earlier.position, earlier.yaw, earlier.pitch
        self.mode, self.flying, self.health = earlier.mode, earlier.flying, earlier.health
        self.food, self.saturation = earlier.food, earlier.saturation
        self.exhaustion, self.fall_distance = earlier.exhaustion, earlier.fall_distance
        self.air, self.fire_ticks, self.gliding = earlier.air, earlier.fire_ticks, earlier.gliding
        self.rested_on, self.portal_cooldown = earlier.rested_on, earlier.portal_cooldown
        self.deaths, self.death_handled = earlier.deaths, earlier.death_handled
        self.experience, self.enchanting_seed = earlier.experience, earlier.enchanting_seed
        self.level, self.respawn_bed = earlier.level, earlier.respawn_bed
        self.respawn_anchor = earlier.respawn_anchor
        self.effects.active, self.absorption = earlier.effects.active, earlier.absorption
        self.inventory.slots[:] = earlier.slots
        self.inventory.hotbar_index = earlier.hotbar_index

    # For tests to look at.

    @property
    def slots(self) -> list[Stack | None]:
        """Numbered as in window 0. A change to it reaches the client on the next tick."""
        return self.inventory.slots

    @property
    def held(self) -> Stack | None:
        """The stack in the main hand."""
        return self.inventory.slots[self.inventory.held_slot]

    @property
    def hotbar_index(self) -> int:
        return self.inventory.hotbar_index

    @property
    def cursor(self) -> Stack | None:
        return self.inventory.cursor

    @property
    def digging(self) -> BlockPos | None:
        return self.dig.position if self.dig else None

    @property
    def loaded_chunks(self) -> frozenset[tuple[int, int]]:
        return frozenset(self.view.sent)

    @property
    def blocking(self) -> bool:
        use = self.using
        is_up = use and use.item.name == "shield" and use.ticks >= equipment.SHIELD_DELAY
        return bool(is_up) and self.server.tick >= self.next_shield_on

    def count(self, item_name: str) -> int:
        item = self.server.game.items.named(item_name)
        return sum(
            stack.count for stack in self.slots[RESULT + 1 :] if stack and stack.item == item
        )

    # For tests to arrange things with.

    def give(self, name: str, count: int = 1, **stack_fields: Any) -> None:
        """What does not fit is dropped at the player's feet."""
        items.give(self, Stack(self.server.game.items.named(name), count, **stack_fields))

    def give_levels(self, levels: int) -> None:
        self.experience.add_levels(levels)

    def teleport(
        self,
        position: tuple[float, float, float],
        rotation: tuple[float, float] | None = None,
        level: Level | None = None,
    ) -> None:
        """To another `level` it is a `Respawn`, with everything kept."""
        beds.wake(self)
        riding.dismount(self)
        self.fall_distance, point = 0.0, Vec3(*map(float, position))
        if level is None or level is self.level:
            moving.teleport(self, point, rotation)
        else:
            self.server.change_level(self, level, point, rotation)

    def set_mode(self, mode: m.GameMode) -> None:
        self.mode = mode
        self.flying = self.spectator or (self.flying and self.may_fly)
        self.send(self.abilities)
        self.server.broadcast(m.PlayerInfo((m.PlayerEntry(self.uuid, game_mode=mode),)))
        self.send(m.GameEvent(m.GameEventKind.GAME_MODE, float(mode)))
        self.send(self.abilities)

    def kill(self) -> None:
        self.server.kill(self)

    def kick(self, reason: str, key: str | None = None) -> None:
        self.connection.kick(reason, key)

    def cut(self) -> None:
        """The socket closes without a word."""
        self.connection.cut()

    def reconfigure(self) -> None:
        """Back to the configuration state and in again, as when a proxy switches servers."""
        if not self.server.game.version.has(Feature.CONFIGURATION):
            raise ValueError(f"{self.server.config.version} has no configuration state")
        self.connection.login.reconfigure()

    def send(self, message: m.Message) -> None:
        self.connection.send(message)

    def send_raw(self, packet: bytes) -> None:
        """A packet's id and body. They are framed and compressed, but not checked."""
        self.connection.send_raw(packet)

    # For the rules.

    @property
    def creative(self) -> bool:
        return self.mode is m.GameMode.CREATIVE

    @property
    def spectator(self) -> bool:
        return self.mode is m.GameMode.SPECTATOR

    @property
    def may_fly(self) -> bool:
        return self.creative or self.spectator

    @property
    def may_build(self) -> bool:
        return self.creative or self.mode is m.GameMode.SURVIVAL

    @property
    def abilities(self) -> m.Abilities:
        return m.Abilities(self.may_fly, self.flying, self.may_fly, self.creative)

    @property
    def box(self) -> Box:
        return self.pose.box_at(self.position)

    @property
    def eyes(self) -> Vec3:
        return self.position.offset(0.0, self.pose.eye_height, 0.0)

    @property
    def invulnerable(self) -> bool:
        return self.may_fly or self.loading_ticks > 0

    def follows(self, behaviour: Behaviour) -> bool:
        return self.server.config.profile.has(behaviour)

    def turn(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch = wrap_degrees(yaw), max(-90.0, min(wrap_degrees(pitch), 90.0))
        if self.follows(Behaviour.HEAD_TURNS_AT_ONCE):
            self.head_yaw = self.yaw

    def effect_level(self, name: str) -> int:
        return self.effects.level(name)

    def shield_stops(self, amount: float, origin: Vec3) -> bool:
        return equipment.shield_stops(self, amount, origin)

    def lessened(self, amount: float, kind: DamageType) -> float:
        return equipment.lessened(self, amount, kind)

    def hurt_by(self, attacker: Living | None) -> None:
        beds.wake(self)

    def mark_velocity_changed(self) -> None:
        self.motion.velocity_changed = True

    def die(self, kind: DamageType, attacker: Living | None) -> None:
        self.last_death = attacker.title if attacker else kind.name
        self.server.kill(self, kind.name, attacker)

    def violate(self, rule: Rule, detail: str, *unless_dropped: type[m.Message]) -> None:
        self.connection.violate(rule, detail, *unless_dropped)

    def tell(self, key: str, *arguments: object, overlay: bool = False) -> None:
        self.send(m.SystemChat(self.server.translate(key, *arguments), overlay, key))

    def hear(self, name: str, uuid: UUID, text: str, kind: str = "chat") -> None:
        self.send(m.PlayerChat(uuid, name, text, kind, global_index=self._chats_heard))
        self._chats_heard += 1

    def tell_watchers(self, message: m.Message) -> None:
        super().tell_watchers(message)
        if not isinstance(message, m.MoveEntity | m.PlaceEntity):
            self.send(message)

    def may_act(self, message: m.Message) -> bool:
        """The dead are ignored, and so are those whose world has not loaded."""
        if self.loading_ticks and self.alive:
            detail = f"{type(message).__name__} before player_loaded"
            self.violate(Rule.NOT_LOADED, detail, m.PlayerLoaded)
        return self.alive and not self.loading_ticks

    @property
    def reach(self) -> float:
        return self.attributes.reach("block")

    def can_reach(self, cell: BlockPos) -> bool:
        eyes = self.eyes
        if not self.server.game.version.has(Feature.REACH_ATTRIBUTES):
            return eyes.distance(cell.centre) <= OLD_REACH_TO_CENTRE
        return gap_to(FULL_CUBE.moved(*cell), eyes) < self.reach + REACH_MARGIN

    def refuse_reach(self, cell: BlockPos) -> None:
        if self.motion.awaited is None:  # Otherwise the client acted from where it used to be.
            distance = self.eyes.distance(cell.centre)
            self.violate(Rule.REACH, f"{cell} is {distance:.2f} from the eyes", m.Move)

    def acknowledge(self, sequence: int, *, predicted: bool = True) -> None:
        """Each action whose result a client predicts carries a number higher than the last."""
        if predicted:
            if sequence <= self._last_sequence:
                self.violate(Rule.SEQUENCE, f"sequence {sequence} after {self._last_sequence}")
            self._last_sequence = sequence
        self.sequence_to_ack = max(sequence, self.sequence_to_ack or 0)

    def change_block(self, cell: BlockPos, state: int) -> None:
        old = self.level.world.get(cell)
        self.level.world.set(cell, state)
        self.server.block_log.append(BlockChange(self.server.tick, self.name, cell, old, state))

    def resend_block(self, cell: BlockPos) -> None:
        self.send(m.BlockChanges(((cell, self.level.world.visible(cell)),)))

    def metadata(self) -> Metadata:
        flags = _SNEAKING * self.sneaking | _SPRINTING * self.sprinting | _SWIMMING * self.swimming
        return self.indexed(
            shared_flags=("byte", flags | ON_FIRE * self.burning | GLIDING * self.gliding),
            air_supply=("int", self.air),
            pose=("pose", self.pose.number),
            ticks_frozen=("int", self.frozen_ticks),
            living_entity_flags=("byte", self.using.flags if self.using else 0),
            sleeping_pos=("optional_block_pos", self.bed),
            health=("float", self.health),
            player_absorption=("float", self.absorption),
        )
