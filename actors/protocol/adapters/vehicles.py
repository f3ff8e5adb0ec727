"""Steering what a player rides."""

from actors.protocol import messages as m
from actors.protocol.adapters.base import CLIENT, SERVER, Packets, plain, reads, vec, writes, xyz
from actors.protocol.adapters.context import Context
from actors.protocol.codec.scalars import Fields

_JUMP, _SNEAK = 0x01, 0x02

PLAIN = (plain(CLIENT, m.Paddle, "steer_boat", left="leftPaddle", right="rightPaddle"),)


def _read_move(fields: Fields, context: Context) -> m.MoveVehicle:
    return m.MoveVehicle(vec(fields), fields["yaw"], fields["pitch"], fields.get("onGround", False))


def _write_move(message: m.MoveVehicle, context: Context) -> Packets:
    fields = {"yaw": message.yaw, "pitch": message.pitch, "onGround": message.on_ground}
    yield "vehicle_move", xyz(message.position) | fields


read_move = reads(CLIENT, "vehicle_move")(_read_move)
write_move = writes(CLIENT, m.MoveVehicle)(_write_move)
read_correction = reads(SERVER, "vehicle_move")(_read_move)
write_correction = writes(SERVER, m.MoveVehicle)(_write_move)


@reads(CLIENT, "steer_vehicle")
def read_steer(fields: Fields, context: Context) -> m.Steer:
    flags = fields["jump"]
    return m.Steer(fields["sideways"], fields["forward"], bool(flags & _JUMP), bool(flags & _SNEAK))


@writes(CLIENT, m.Steer)
def write_steer(message: m.Steer, context: Context) -> Packets:
    flags = _JUMP * message.jump | _SNEAK * message.sneak
    yield "steer_vehicle", {"sideways": message.left, "forward": message.ahead, "jump": flags}


@reads(SERVER, "move_minecart")
def read_minecart(fields: Fields, context: Context) -> m.PlaceEntity | None:
    """Worlds with the minecart experiment send a cart's way instead of its moves."""
    if not fields["steps"]:
        return None
    last = fields["steps"][-1]
    yaw, pitch = (last[angle] * 360 / 256 for angle in ("yaw", "pitch"))
    return m.PlaceEntity(fields["entityId"], vec(last["position"]), yaw, pitch, False)
