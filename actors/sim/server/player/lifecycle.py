"""Joining, leaving, dying, respawning and changing level, in vanilla's order of packets."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING
from uuid import UUID

from actors.game import Feature, Vec3
from actors.protocol import messages as m
from actors.sim.server import commands
from actors.sim.server.actions import anchors, beds, moving
from actors.sim.server.anticheat.listener import AntiCheat
from actors.sim.server.config import Behaviour
from actors.sim.server.dimensions import DIMENSIONS
from actors.sim.server.entities import items, orbs
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.living import DIED, Living
from actors.sim.server.entities.surroundings import Contact
from actors.sim.server.entities.vehicles import riding
from actors.sim.server.player import vitals
from actors.sim.server.player.player import Player
from actors.sim.server.windows import opening

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.net.connection import Connection

_PERMISSION_LEVEL_0, _PERMISSION_LEVEL_4 = 24, 28  # entity statuses
_HIGH_PLACE = 5.0


def join(connection: Connection, name: str, uuid: UUID) -> None:
    server = connection.server
    player = connection.player = Player(connection, name, uuid)
    if earlier := server.departed.pop(name, None):
        player.inherit(earlier)
    if server.config.profile.has(Behaviour.ANTICHEAT):
        connection.anticheat = AntiCheat(player)
    configured = server.game.version.has(Feature.CONFIGURATION)
    registries = {} if configured else server.pack.registries
    place, view, names = _place(player), server.config.view_distance, tuple(DIMENSIONS)
    player.send(m.JoinGame(player.id, place, view, registries=registries, dimensions=names))
    player.send(player.abilities)
    player.send(m.SelectHotbar(player.inventory.hotbar_index))
    if not configured:
        player.send(server.pack.tags)
    server.recipes.send_to(player)
    _send_permissions(player)
    server.announce("multiplayer.player.joined", name)
    moving.teleport(player, player.position)
    if server.players:
        player.send(m.PlayerInfo(tuple(map(_entry, server.players.values()))))
    server.players[name] = player
    server.sort_players()
    server.broadcast(m.PlayerInfo((_entry(player),)))
    _enter_world(player)
    riding.bring_back(player, earlier)
    if not player.alive:
        player.send(m.Death(player.id, ""))


def leave(connection: Connection) -> None:
    player, server = connection.player, connection.server
    if player is None:
        return
    connection.player = connection.anticheat = None
    player.dig = player.delayed_dig = None
    beds.wake(player)
    del server.players[player.name]
    server.sort_players()
    riding.take_along(player)
    server.departed[player.name] = player
    opening.close_all(player)
    player.level.entities.remove(player)
    player.level.entities.untrack_all(player)
    player.view.forget()
    server.announce("multiplayer.player.left", player.name)
    server.broadcast(m.PlayersLeft((player.uuid,)))


def kill(player: Player, kind: DamageType, attacker: Living | None) -> None:
    if player.death_handled:
        return
    server, key = player.server, f"death.attack.{kind.message}"
    if kind.name == "fall" and player.fall_distance > _HIGH_PLACE:
        key = "death.fell.accident.generic"
    names = [player.name]
    if kind.is_blow and kind.name != "explosion":
        names.append(attacker.title if attacker else "something")
    player.health, player.fire_ticks, player.death_handled = 0.0, 0, True
    player.deaths += 1
    player.dig = player.delayed_dig = player.using = None
    player.send(m.Death(player.id, server.translate(key, *names)))
    server.announce(key, *names)
    beds.wake(player)
    riding.dismount(player)
    opening.close_all(player)
    if player.mode is not m.GameMode.SPECTATOR:
        items.scatter(player, player.inventory.take_all())
        orbs.from_death(player)
    player.tell_watchers(m.EntityStatus(player.id, DIED))
    vitals.report(player)


def respawn(player: Player, _: m.RequestRespawn) -> None:
    if player.alive and player.in_credits:
        player.in_credits, player.fall_distance = False, 0.0
        change_level(player, *anchors.respawn_place(player), (0.0, 0.0))
    if player.alive:
        return
    server, died_in = player.server, player.level
    level, feet = anchors.respawn_place(player)
    _move_into(player, level)
    player.renew()
    player.send(_place(player))
    moving.teleport(player, feet, (0.0, 0.0))
    if server.faults.respawn_resends_only_centre and died_in is player.level:
        player.view.forget_centre()
    else:
        player.view.forget()
    _send_permissions(player)
    player.send(player.abilities)
    _enter_world(player)


def change_level(
    player: Player, level: Level, position: Vec3, rotation: tuple[float, float] | None
) -> None:
    """The `Respawn`, and waiting for the client to load, are as in Pumpkin's `teleport_world`."""
    opening.close_all(player)
    _move_into(player, level)
    player.dig = player.delayed_dig = player.sequence_to_ack = None
    player.contact = Contact()
    player.expect_new_client_state()
    player.send(_place(player, keep_attributes=True))
    _send_permissions(player)
    moving.teleport(player, position, rotation)
    player.view.forget()
    player.send(player.abilities)
    player.send(m.SelectHotbar(player.hotbar_index))
    _enter_world(player)


def _move_into(player: Player, level: Level) -> None:
    """Nobody sees the player, who sees nothing, until `_enter_world`."""
    player.level.entities.remove(player)
    if shown := player.level.entities.untrack_all(player):
        player.send(m.RemoveEntities(shown))
    player.level = level
    player.server.sort_players()


def _enter_world(player: Player) -> None:
    server, level = player.server, player.level
    player.send(level.border.announcement)
    player.send(m.Difficulty(0 if server.peaceful else 2))
    player.send(server.sky.time)
    player.send(m.SpawnPosition(server.spawn))
    for event in server.sky.weather_events() if level.is_overworld else ():
        player.send(event)
    if server.game.version.has(Feature.CHUNK_WAIT_EVENT):
        player.send(m.GameEvent(m.GameEventKind.WAIT_FOR_CHUNKS))
    player.send(m.TickRate(server.clock.rate, server.clock.frozen))
    player.send(m.TickStep(server.clock.steps))
    player.view.follow()
    for chunk in player.view.sent:
        level.entities.review_chunk(player, *chunk)
    level.entities.add(player)
    player.effects.send_all()
    player.window.send_all()
    player.send(m.EntityData(player.id, player.metadata()))
    player.attributes.update()
    vitals.report(player)


def _send_permissions(player: Player) -> None:
    op = player.server.config.op
    player.send(m.EntityStatus(player.id, _PERMISSION_LEVEL_4 if op else _PERMISSION_LEVEL_0))
    player.send(commands.tree(op))


def _place(player: Player, *, keep_attributes: bool = False) -> m.Respawn:
    config, name = player.server.config, player.level.name
    hashed = 0 if config.hide_seed else _hashed(config.seed)
    return m.Respawn(name, name, player.mode, keep_attributes, hashed)


def _hashed(seed: int) -> int:
    """As Pumpkin's `hash_seed`."""
    digest = hashlib.sha256((seed % 2**64).to_bytes(8, "little")).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


def _entry(player: Player) -> m.PlayerEntry:
    return m.PlayerEntry(player.uuid, player.name, player.mode, listed=True)
