"""What a player does."""

from actors.game import Face, Vec3
from actors.protocol import messages as m
from actors.protocol.adapters.base import (
    CLIENT,
    SERVER,
    Packets,
    cell,
    plain,
    reads,
    vec,
    writes,
    xyz,
)
from actors.protocol.adapters.context import Context
from actors.protocol.codec.scalars import Fields
from actors.protocol.releases import V1_21_6, V1_21_11, V26_1, V26_3

_FLYING = 0x02
_INTERACT, _ATTACK, _INTERACT_AT = range(3)  # the uses of an entity, until 26.1 left only one
_MOVES = {  # by whether they carry a position, and a rotation
    (True, True): "position_look",
    (True, False): "position",
    (False, True): "look",
    (False, False): "flying",
}
_KEYS = {  # attribute: flag
    **{key: key for key in ("forward", "backward", "left", "right", "jump", "sprint")},
    "sneak": "shift",
}
_REQUESTS = {"perform_respawn": m.RequestRespawn(), "request_stats": m.RequestStatistics()}

PLAIN = (
    plain(CLIENT, m.TickEnd, "tick_end"),
    plain(CLIENT, m.PlayerLoaded, "player_loaded"),
    plain(CLIENT, m.ChunkBatchReceived, "chunk_batch_received", chunks_per_tick="chunksPerTick"),
)


def _read_pose(fields: Fields) -> tuple[Vec3 | None, tuple[float, float] | None]:
    rotation = (fields["yaw"], fields["pitch"]) if "yaw" in fields else None
    return vec(fields) if "x" in fields else None, rotation


def _pose(message: m.Move | m.ConfirmTeleport) -> Fields:
    fields = xyz(message.position) if message.position else {}
    if message.rotation:
        fields["yaw"], fields["pitch"] = message.rotation
    return fields


@reads(CLIENT, "teleport_confirm")
def read_confirm_teleport(fields: Fields, context: Context) -> m.ConfirmTeleport:
    return m.ConfirmTeleport(fields["teleportId"], *_read_pose(fields))


@writes(CLIENT, m.ConfirmTeleport)
def write_confirm_teleport(message: m.ConfirmTeleport, context: Context) -> Packets:
    yield "teleport_confirm", {"teleportId": message.id} | _pose(message)


@reads(CLIENT, *_MOVES.values())
def read_move(fields: Fields, context: Context) -> m.Move:
    flags = fields.get("flags", fields)
    return m.Move(
        *_read_pose(fields), flags["onGround"], flags.get("hasHorizontalCollision", False)
    )


@writes(CLIENT, m.Move)
def write_move(message: m.Move, context: Context) -> Packets:
    name = _MOVES[message.position is not None, message.rotation is not None]
    flags = {"onGround": message.on_ground, "hasHorizontalCollision": message.against_wall}
    yield name, _pose(message) | flags | {"flags": flags}


@reads(CLIENT, "player_input")
def read_keys(fields: Fields, context: Context) -> m.Keys:
    return m.Keys(**{key: fields["inputs"][flag] for key, flag in _KEYS.items()})


@writes(CLIENT, m.Keys)
def write_keys(message: m.Keys, context: Context) -> Packets:
    yield "player_input", {"inputs": {flag: getattr(message, key) for key, flag in _KEYS.items()}}


@reads(CLIENT, "entity_action")
def read_entity_action(fields: Fields, context: Context) -> m.Message | None:
    action = fields["actionId"].name
    if action is None:
        raise ValueError(f"unknown action {fields['actionId']}")
    if action.endswith("_sprinting"):
        return m.Sprint(fields["entityId"], action == "start_sprinting")
    if action.endswith("_sneaking"):
        return m.Sneak(fields["entityId"], action == "start_sneaking")
    if action == "start_fall_flying":
        return m.StartGliding(fields["entityId"])
    return m.LeaveBed(fields["entityId"]) if action == "stop_sleeping" else None


@writes(CLIENT, m.Sprint)
def write_sprint(message: m.Sprint, context: Context) -> Packets:
    action = "start_sprinting" if message.on else "stop_sprinting"
    yield "entity_action", {"entityId": message.entity_id, "actionId": action, "jumpBoost": 0}


@writes(CLIENT, m.Sneak)
def write_sneak(message: m.Sneak, context: Context) -> Packets:
    if context.protocol < V1_21_6:
        action = "start_sneaking" if message.on else "stop_sneaking"
        yield "entity_action", {"entityId": message.entity_id, "actionId": action, "jumpBoost": 0}


@writes(CLIENT, m.StartGliding)
def write_start_gliding(message: m.StartGliding, context: Context) -> Packets:
    fields = {"entityId": message.entity_id, "actionId": "start_fall_flying", "jumpBoost": 0}
    yield "entity_action", fields


@writes(CLIENT, m.LeaveBed)
def write_leave_bed(message: m.LeaveBed, context: Context) -> Packets:
    fields = {"entityId": message.entity_id, "actionId": "stop_sleeping", "jumpBoost": 0}
    yield "entity_action", fields


def _waking(context: Context) -> int:
    """Its number among the animations, which the swings have since left."""
    return 0 if context.protocol >= V26_3 else 2


@reads(SERVER, "animation")
def read_woke_up(fields: Fields, context: Context) -> m.WokeUp | None:
    return m.WokeUp(fields["entityId"]) if fields["animation"] == _waking(context) else None


@writes(SERVER, m.WokeUp)
def write_woke_up(message: m.WokeUp, context: Context) -> Packets:
    yield "animation", {"entityId": message.entity_id, "animation": _waking(context)}


@reads(CLIENT, "abilities")
def read_flying(fields: Fields, context: Context) -> m.SetFlying:
    return m.SetFlying(bool(fields["flags"] & _FLYING))


@writes(CLIENT, m.SetFlying)
def write_flying(message: m.SetFlying, context: Context) -> Packets:
    yield "abilities", {"flags": _FLYING if message.on else 0}


@reads(CLIENT, "client_command")
def read_request(fields: Fields, context: Context) -> m.Message | None:
    return _REQUESTS.get(fields["actionId"].name)


@writes(CLIENT, m.RequestRespawn)
def write_respawn_request(message: m.RequestRespawn, context: Context) -> Packets:
    yield "client_command", {"actionId": "perform_respawn"}


@writes(CLIENT, m.RequestStatistics)
def write_statistics_request(message: m.RequestStatistics, context: Context) -> Packets:
    yield "client_command", {"actionId": "request_stats"}


@reads(CLIENT, "block_dig")
def read_player_action(fields: Fields, context: Context) -> m.PlayerAction | None:
    if fields["status"].name is None:
        raise ValueError(f"unknown action {fields['status']}")
    action = m.Action.__members__.get(fields["status"].name.upper())
    if action is None:
        return None
    face = Face(fields["face"] % len(Face))  # as the game does; some clients send -1 for "none"
    return m.PlayerAction(action, cell(fields["location"]), face, fields["sequence"])


@writes(CLIENT, m.PlayerAction)
def write_player_action(message: m.PlayerAction, context: Context) -> Packets:
    if message.action is m.Action.STAB and context.protocol < V1_21_11:
        return
    fields = {
        "status": message.action.name.lower(),
        "location": xyz(message.position),
        "face": message.face,
        "sequence": message.sequence,
    }
    yield "block_dig", fields


@reads(CLIENT, "block_place")
def read_use_item_on(fields: Fields, context: Context) -> m.UseItemOn:
    return m.UseItemOn(
        cell(fields["location"]),
        Face(fields["direction"]),
        Vec3(fields["cursorX"], fields["cursorY"], fields["cursorZ"]),
        fields["sequence"],
        bool(fields["hand"]),
    )


@writes(CLIENT, m.UseItemOn)
def write_use_item_on(message: m.UseItemOn, context: Context) -> Packets:
    fields = {
        "hand": int(message.off_hand),
        "location": xyz(message.position),
        "direction": message.face,
        **dict(zip(("cursorX", "cursorY", "cursorZ"), message.cursor, strict=True)),
        "insideBlock": False,
        "worldBorderHit": False,
        "sequence": message.sequence,
    }
    yield "block_place", fields


@reads(CLIENT, "use_item")
def read_use_item(fields: Fields, context: Context) -> m.UseItem:
    rotation = fields.get("rotation", {"x": 0.0, "y": 0.0})
    return m.UseItem(fields["sequence"], rotation["x"], rotation["y"], bool(fields["hand"]))


@writes(CLIENT, m.UseItem)
def write_use_item(message: m.UseItem, context: Context) -> Packets:
    rotation = {"x": message.yaw, "y": message.pitch}
    hand = int(message.off_hand)
    yield "use_item", {"hand": hand, "sequence": message.sequence, "rotation": rotation}


@reads(CLIENT, "arm_animation", "punch")
def read_swing(fields: Fields, context: Context) -> m.Swing:
    return m.Swing(bool(fields.get("hand")))


@writes(CLIENT, m.Swing)
def write_swing(message: m.Swing, context: Context) -> Packets:
    if context.protocol < V26_3:
        yield "arm_animation", {"hand": int(message.off_hand)}
    elif not message.off_hand:  # only left clicks are reported now; the server does the rest
        yield "punch", {}


@reads(CLIENT, "attack")
def read_attack(fields: Fields, context: Context) -> m.Attack:
    return m.Attack(fields["entityId"])


@reads(CLIENT, "use_entity")
def read_use_entity(fields: Fields, context: Context) -> m.Message | None:
    target, sneaking, use = fields["target"], fields["sneaking"], fields.get("mouse")
    if use is None:
        return m.Interact(target, vec(fields["location"]), sneaking)
    if use == _ATTACK:
        return m.Attack(target, sneaking)
    if use == _INTERACT_AT:
        return m.InteractAt(target, vec(fields), sneaking)
    return m.Interact(target, sneaking=sneaking) if use == _INTERACT else None


@writes(CLIENT, m.Interact)
def write_interact(message: m.Interact, context: Context) -> Packets:
    fields = {"target": message.entity_id, "sneaking": message.sneaking}
    if context.protocol >= V26_1:
        yield "use_entity", fields | {"hand": "main_hand", "location": xyz(message.point)}
    else:
        yield "use_entity", fields | {"hand": 0, "mouse": _INTERACT}


@writes(CLIENT, m.InteractAt)
def write_interact_at(message: m.InteractAt, context: Context) -> Packets:
    if context.protocol < V26_1:
        fields = {"target": message.entity_id, "sneaking": message.sneaking, "hand": 0}
        yield "use_entity", fields | {"mouse": _INTERACT_AT} | xyz(message.point)


@writes(CLIENT, m.Attack)
def write_attack(message: m.Attack, context: Context) -> Packets:
    target = message.entity_id
    if context.protocol >= V26_1:
        yield "attack", {"entityId": target}
    else:
        yield "use_entity", {"target": target, "mouse": _ATTACK, "sneaking": message.sneaking}
