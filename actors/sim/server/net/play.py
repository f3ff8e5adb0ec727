"""Which rule answers each message of the play state, and a player's tick."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from actors.protocol import messages as m
from actors.sim.server.actions import (
    beds,
    bows,
    clicks,
    combat,
    digging,
    gliding,
    hands,
    holding,
    moving,
    using,
    writing,
)
from actors.sim.server.blocks import end_portals
from actors.sim.server.blocks.collision import between
from actors.sim.server.config import Behaviour
from actors.sim.server.entities import items, surroundings
from actors.sim.server.entities.vehicles import riding
from actors.sim.server.net import chat
from actors.sim.server.player import lifecycle, vitals
from actors.sim.server.player.player import Player
from actors.sim.server.windows import merchant, opening


def _loaded(player: Player, _: m.PlayerLoaded) -> None:
    player.loading_ticks = 0


def _batch_received(player: Player, message: m.ChunkBatchReceived) -> None:
    player.view.acknowledge(message.chunks_per_tick)


def _statistics(player: Player, _: m.RequestStatistics) -> None:
    if not player.server.faults.no_statistics:
        player.send(m.Statistics())


def _act(player: Player, message: m.PlayerAction) -> None:
    if not player.may_act(message):
        return
    match message.action:
        case m.Action.START_DIG | m.Action.ABORT_DIG | m.Action.FINISH_DIG:
            digging.handle(player, message)
        case m.Action.DROP_ONE | m.Action.DROP_STACK:
            hands.drop_held(player, whole_stack=message.action is m.Action.DROP_STACK)
        case m.Action.SWAP_HANDS:
            hands.swap(player)
        case m.Action.RELEASE_ITEM:
            bows.release(player)
        case m.Action.STAB:
            combat.stab(player)


HANDLERS: Mapping[type[m.Message], Callable[[Player, Any], None]] = MappingProxyType(
    {
        m.PlayerLoaded: _loaded,
        m.ChunkBatchReceived: _batch_received,
        m.RequestRespawn: lifecycle.respawn,
        m.RequestStatistics: _statistics,
        m.PingRequest: lambda player, ping: player.send(m.PingResponse(ping.id)),
        m.ConfirmTeleport: moving.confirm_teleport,
        m.Move: moving.move,
        m.MoveVehicle: riding.move,
        m.Steer: riding.steer,
        m.Paddle: lambda player, _: None,
        m.TickEnd: moving.end_tick,
        m.Keys: moving.set_keys,
        m.Sprint: moving.set_sprinting,
        m.Sneak: moving.set_sneaking,
        m.StartGliding: gliding.start,
        m.SetFlying: moving.set_flying,
        m.PlayerAction: _act,
        m.UseItemOn: using.use_on_block,
        m.UseItem: using.use_item,
        m.Attack: combat.attack,
        m.Swing: combat.swing,
        m.InteractAt: using.use_on_entity,
        m.Interact: using.use_on_entity,
        m.SelectHotbar: hands.select,
        m.CreativeSlot: hands.set_creative_slot,
        m.Click: clicks.handle,
        m.ClickButton: clicks.press,
        m.SelectOffer: merchant.select,
        m.UpdateSign: writing.update_sign,
        m.EditBook: writing.edit_book,
        m.RenameItem: clicks.rename,
        m.LeaveBed: lambda player, _: beds.wake(player),
        m.CloseWindow: lambda player, _: opening.close(player),
        m.ChatMessage: chat.message,
        m.ChatCommand: chat.command,
        m.ChatAck: chat.acknowledge,
    }
)


_RIGHT_CLICKS = m.UseItemOn | m.UseItem | m.Interact
_MAY_CHANGE_EQUIPMENT = m.SelectHotbar | m.PlayerAction | m.UseItemOn | m.Attack | m.Click
_MAY_CHANGE_ATTRIBUTES = _MAY_CHANGE_EQUIPMENT | m.CreativeSlot
_SETS_RIGHT_CLICKED = _RIGHT_CLICKS | m.Attack | m.PlayerAction | m.TickEnd
_NEEDS_HANDS = (
    _RIGHT_CLICKS | _MAY_CHANGE_EQUIPMENT | m.InteractAt | m.Swing | m.ClickButton | m.CloseWindow
)


def handle(player: Player, message: m.Message) -> None:
    if player.follows(Behaviour.RATE_LIMITS) and not player.limits.admit(message):
        return
    immobile = player.bed or not player.alive
    if (
        immobile
        and isinstance(message, _NEEDS_HANDS)
        and player.follows(Behaviour.IGNORES_THE_IMMOBILE)
    ):
        return
    HANDLERS[type(message)](player, message)
    if isinstance(message, _SETS_RIGHT_CLICKED):
        player.right_clicked = isinstance(message, _RIGHT_CLICKS)
    may_change = isinstance(message, _MAY_CHANGE_ATTRIBUTES)
    if may_change and player.follows(Behaviour.EQUIPMENT_AT_ONCE):
        _notice_equipment(player)


def _notice_equipment(player: Player) -> None:
    player.attributes.notice_equipment()
    combat.notice_weapon(player)


def tick(player: Player) -> None:
    player.head_yaw = player.yaw
    riding.tick(player)
    if player.loading_ticks:
        player.loading_ticks -= 1
    if player.spam:
        player.spam -= 1
    if player.alive:
        if player.bed:
            beds.tick(player)
        player.effects.tick()
        digging.tick(player)
        items.pick_up(player)
        holding.tick(player)
        player.charging_ticks += 1
        _notice_equipment(player)
        player.level.border.hurt(player)
        surroundings.act_on(player, between(player.motion.tick_began_at, player.position))
        vitals.tick(player)
        end_portals.tick(player)
    else:
        player.kill()  # In case a test has set its health to nothing.
    moving.tick(player)
    if player.alive:
        player.level.portals.tick(player)


def report(player: Player) -> None:
    """End the tick: what changed, and last the acknowledgement that lets a client judge by it."""
    moving.report(player)
    opening.check(player)
    player.window.settle()
    player.window.send_changes()
    vitals.report(player)
    player.attributes.update()
    player.view.tick()
    player.level.entities.look_around(player)
    if player.sequence_to_ack is not None:
        player.send(m.BlockAck(player.sequence_to_ack))
        player.sequence_to_ack = None
