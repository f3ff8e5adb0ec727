"""An example of every message, and connected wires to send them over."""

from typing import NamedTuple
from uuid import UUID

from actors.game import VERSIONS, BlockPos, Face, Feature, Stack, Vec3, game_data
from actors.protocol import Side, State, Wire
from actors.protocol import messages as m
from actors.protocol.codec.cursor import varint_bytes
from actors.protocol.schema import schema_for

CLIENT, SERVER = Side.CLIENT, Side.SERVER
NAMES = [version.name for version in VERSIONS]
ALEX = UUID("01234567-89ab-cdef-0123-456789abcdef")
HERE = Vec3(-100.5, 64.25, 2000.125)
CELL = BlockPos(-17, -60, 33)
SIGNATURE = bytes(range(256))


class Sample(NamedTuple):
    sender: Side
    state: State
    message: m.Message


def wire(game, side, state=State.PLAY, **options):
    made = Wire(game_data(game) if isinstance(game, str) else game, side, **options)
    made.incoming = made.outgoing = state
    return made


def framed(packet):
    return varint_bytes(len(packet)) + packet


def received(receiver, data):
    receiver.feed(data)
    return list(iter(receiver.next_message, None))


def delivered(game, message, sender=SERVER, state=State.PLAY):
    """What the other side reads when `sender` sends `message`."""
    data = wire(game, sender, state).send(message)
    return received(wire(game, sender.peer, state, thorough=True), data)


def packet_id(game, sender, name, state=State.PLAY):
    return varint_bytes(schema_for(game.version).find(sender, state, name).id)


def from_server(version, name, body, **options):
    """What a client reads from a play packet with this body: bytes, or a dict of fields."""
    game = game_data(version)
    if isinstance(body, dict):
        packet = schema_for(game.version).find(SERVER, State.PLAY, name).write(body)
    else:
        packet = packet_id(game, SERVER, name) + body
    return received(wire(game, CLIENT, **options), framed(packet))


def sword(game):
    return Stack(game.items.named("diamond_sword"), 1, 17, {"sharpness": 5}, "Sting 剑")


def book(game):
    return Stack(
        game.items.named("enchanted_book"), stored_enchantments={"mending": 1}, repair_cost=3
    )


def samples(game):
    """Messages that this version carries with nothing lost."""
    protocol = game.version.protocol
    groups = [
        (CLIENT, State.HANDSHAKE, [m.Handshake(protocol, "mc.example", 25565, m.Intent.LOGIN)]),
        (SERVER, State.PLAY, _displays(game)),
        (CLIENT, State.PLAY, _writing()),
        (CLIENT, State.STATUS, [m.StatusRequest(), m.StatusPing(-5)]),
        (SERVER, State.STATUS, [m.StatusResponse('{"a": 1}'), m.StatusPing(2**40)]),
        (CLIENT, State.LOGIN, _client_login(game)),
        (SERVER, State.LOGIN, _server_login(game)),
        (CLIENT, State.PLAY, [*_client_common(game), *_actions(game), *_client_chat(game)]),
        (CLIENT, State.PLAY, _client_windows(game)),
        (SERVER, State.PLAY, [*_server_common(game), *_player(game), *_world(game)]),
        (SERVER, State.PLAY, [*_entities(game), *_server_chat(game), *_server_windows(game)]),
    ]
    if game.version.has(Feature.CONFIGURATION):
        groups += [
            (CLIENT, State.CONFIGURATION, [*_client_common(game), *_client_configuration(game)]),
            (SERVER, State.CONFIGURATION, [*_server_common(game), *_server_configuration(game)]),
            (CLIENT, State.PLAY, [m.ConfigurationAcknowledged(), m.ChunkBatchReceived(9.5)]),
            (SERVER, State.PLAY, [m.StartConfiguration(), m.ChunkBatchStart()]),
            (SERVER, State.PLAY, [m.ChunkBatchFinished(12)]),
        ]
    return [Sample(side, state, message) for side, state, group in groups for message in group]


def _since(game, protocol, *messages):
    return messages if game.version.protocol >= protocol else ()


def _before(game, protocol, *messages):
    return messages if game.version.protocol < protocol else ()


def _client_login(game):
    return [
        m.LoginStart("Alex", ALEX),
        m.EncryptionResponse(b"secret", b"token"),
        m.LoginPluginResponse(3),
        m.LoginPluginResponse(4, b"yes"),
        *_since(game, 764, m.LoginAcknowledged()),
        *_since(game, 766, m.CookieResponse("a:b", None)),
    ]


def _server_login(game):
    return [
        m.Kick(
            "You are not white-listed on this server!", "multiplayer.disconnect.not_whitelisted"
        ),
        m.EncryptionRequest("", b"key", b"token"),
        m.SetCompression(256),
        m.LoginPluginRequest(3, "velocity:player_info", b"\x01"),
        m.LoginSuccess(ALEX, "Alex"),
        *_since(game, 766, m.CookieRequest("a:b"), m.EncryptionRequest("", b"k", b"t", False)),
    ]


def _pack_id(game):
    return ALEX if game.version.protocol >= 765 else None


def _client_common(game):
    return [
        m.KeepAlive(-(2**50)),
        m.Pong(-7),
        m.PluginMessage("minecraft:brand", b"\x06mcbody"),
        m.ClientSettings(8, "zh_cn"),
        m.ResourcePackStatus(_pack_id(game), m.PackResult.ACCEPTED),
        *_since(game, 766, m.CookieResponse("a:b", b"crumb")),
        *_since(game, 771, m.DialogAnswer("a:login", {"password": "x"}), m.DialogAnswer("a:no")),
    ]


def _server_common(game):
    return [
        m.Kick("Go away 走"),
        m.KeepAlive(2**50),
        m.Ping(-7),
        m.PluginMessage("minecraft:brand", b"\x03sim"),
        m.Tags({"block": {"logs": (1, 300), "mod:ores": ()}}),
        m.ResourcePack(_pack_id(game), "http://localhost/pack.zip", "ab" * 20, True),
        *_since(game, 766, m.StoreCookie("a:b", b"crumb"), m.CookieRequest("a:b")),
        *_since(game, 766, m.Transfer("other.example", 25566)),
        *_since(game, 771, m.ShowDialog({"type": "notice", "title": "Hi"}), m.ClearDialog()),
    ]


PACKS = m.KnownPacks((("minecraft", "core", "1.21"),))
REGISTRIES = {"dimension_type": {"overworld": {"height": 384}, "mod:moon": {"height": 64}}}


def _client_configuration(game):
    return [
        m.FinishConfiguration(),
        *_since(game, 766, PACKS),
        *_since(game, 773, m.AcceptCodeOfConduct()),
    ]


def _server_configuration(game):
    return [
        m.Registries(REGISTRIES),
        m.FeatureFlags(("vanilla",)),
        m.FinishConfiguration(),
        *_since(game, 766, PACKS, m.ResetChat()),
        *_since(game, 773, m.CodeOfConduct("Be kind")),
    ]


def _actions(game):
    return [
        *_before(game, 777, m.ConfirmTeleport(300)),
        *_since(game, 777, m.ConfirmTeleport(300, HERE, (90.0, -45.0))),
        m.Move(HERE, (90.0, -45.0), True),
        m.Move(HERE, None, False),
        m.Move(None, (90.0, -45.0), True),
        m.Move(None, None, True),
        m.Sprint(7, True),
        m.Sprint(7, False),
        m.LeaveBed(7),
        m.StartGliding(7),
        m.MoveVehicle(HERE, 90.0, -45.0, game.version.protocol >= 769),
        m.Paddle(True, False),
        *_before(game, 768, m.Steer(-0.5, 1.0, sneak=True)),
        m.SetFlying(True),
        m.RequestRespawn(),
        m.RequestStatistics(),
        *_since(game, 764, m.PingRequest(2**40)),
        *(m.PlayerAction(action, CELL, Face.WEST, 9) for action in list(m.Action)[:-1]),
        *_since(game, 774, m.PlayerAction(m.Action.STAB, CELL, Face.WEST, 9)),
        m.UseItemOn(CELL, Face.SOUTH, Vec3(0.25, 0.5, 1.0), 10, True),
        m.UseItem(11, off_hand=True),
        m.Swing(),
        m.Attack(300),
        m.Interact(300, sneaking=True),
        *_before(game, 775, m.InteractAt(300, Vec3(0.25, 1.5, -0.25), True)),
        *_since(game, 775, m.Interact(300, Vec3(0.0, 1.0, -1.0))),
        *_before(game, 771, m.Sneak(7, True), m.Sneak(7, False)),
        *_before(game, 775, m.Attack(300, sneaking=True)),
        *_before(game, 777, m.Swing(off_hand=True)),
        *_since(game, 767, m.UseItem(11, 90.0, -45.0)),
        *_since(game, 768, m.TickEnd(), m.Move(None, None, False, against_wall=True)),
        *_since(game, 768, m.Keys(forward=True, left=True, sneak=True), m.Keys(jump=True)),
        *_since(game, 769, m.PlayerLoaded()),
    ]


def _client_chat(game):
    seen = m.LastSeen(3, 0x80401, 200 if game.version.protocol >= 770 else 0)
    return [
        m.ChatMessage("hello 世界", 1700000000000, -9, SIGNATURE, seen),
        m.ChatMessage("unsigned"),
        m.ChatCommand("msg Steve hi", 1700000000000, -9, (("message", SIGNATURE),), seen),
        m.ChatSession(ALEX, 1700000000000, b"key", b"signature"),
        m.ChatAck(65),
        *_since(game, 766, m.ChatCommand("help")),
    ]


def _client_windows(game):
    dirt = Stack(game.items.named("dirt"), 64)
    held = sword(game)
    if game.version.has(Feature.HASHED_SLOTS):
        held = m.HashedStack(held.item.id, 1, {"damage": 2**32 - 5}, ("tool",))
    return [
        m.SelectHotbar(8),
        m.CloseWindow(3),
        m.Click(3, 200, m.OUTSIDE_WINDOW, 1, m.ClickMode.THROW),
        m.Click(3, 200, 5, 0, m.ClickMode.PICKUP, {5: None, 40: held}, held),
        m.ClickButton(3, 2),
        m.RenameItem("Sting 剑"),
        m.SelectOffer(2),
        m.CreativeSlot(36, dirt),
        m.CreativeSlot(37, sword(game)),
        m.CreativeSlot(38, None),
    ]


def _player(game):
    old = game.version.protocol < 764
    nether = m.Respawn("the_nether", "the_nether", m.GameMode.ADVENTURE, hashed_seed=2**40)
    drifting = m.Relative.Y | m.Relative.VELOCITY_Y | m.Relative.PITCH
    return [
        m.JoinGame(7, nether, 10, game.version.protocol >= 766, REGISTRIES if old else {}),
        m.Respawn("mod:moon", "overworld", m.GameMode.CREATIVE, True, -(2**45)),
        m.Teleport(300, HERE, 90.0, -45.0, relative=drifting),
        m.Health(12.5, 17, 2.5),
        m.Experience(30, 0.5, 1400),
        m.Cooldown("ender_pearl", 20),
        m.Abilities(True, False, True, False, 0.25, 0.5),
        m.Statistics(),
        *_since(game, 764, m.PingResponse(2**40)),
        m.Death(7, "Alex fell"),
        m.PlayerInfo((m.PlayerEntry(ALEX, "Alex", m.GameMode.CREATIVE, True),)),
        m.PlayerInfo((m.PlayerEntry(ALEX, listed=False),)),
        m.PlayersLeft((ALEX,)),
        *_before(game, 764, m.FeatureFlags(("vanilla",))),
        *_since(game, 768, m.Teleport(1, HERE, velocity=Vec3(1.0, 2.0, 3.0)), m.Rotate(9.0, 4.5)),
        *_since(game, 771, m.ShowDialog(2)),
        *_since(game, 773, m.Rotate(9.0, 4.5, m.Relative.PITCH)),
    ]


def _world(game):
    push = Vec3(0.5, 0.25, -1.0)
    return [
        m.ChunkData(-3, 4, b"sections"),
        m.UnloadChunk(-3, 4),
        m.ViewCentre(-3, 4),
        m.BlockChanges(((CELL, 1),)),
        m.BlockChanges(((CELL, 20000), (CELL.offset(-1, 2, 3), 0))),
        m.BlockAck(9),
        m.SpawnPosition(CELL),
        m.Time(5000, 6000),
        m.Time(5000, 6000, advancing=False),
        m.GameEvent(m.GameEventKind.RAIN_LEVEL, 0.5),
        m.Explosion(HERE, push),
        m.Explosion(HERE),
        m.WorldBorder(-8.5, 40.0, 200.0, 50.0, 30.0),
        m.BorderCentre(-8.5, 40.0),
        m.BorderSize(200.0),
        m.BorderLerp(200.0, 50.0, 30.0),
        m.Difficulty(3, True),
        *_since(game, 765, m.TickRate(2.5, True), m.TickStep(300)),
        *_before(game, 768, m.Explosion(HERE, push, (HERE.cell.offset(1, -2, 3),))),
        *_since(game, 765, m.GameEvent(m.GameEventKind.WAIT_FOR_CHUNKS)),
        *_since(game, 775, m.Time(5000, None)),
    ]


def _displays(game):
    sign = m.SignText(CELL, ("Shop", "", '"剑"', "[1]"), ("", "back", "", ""), True)
    return [
        m.ChunkData(-2, 2, b"sections", (sign,)),
        sign,
        m.OpenSignEditor(CELL, False),
        m.OpenBook(True),
        m.Title("Welcome"),
        m.Title("to the lobby", subtitle=True),
        m.TitleTimes(1, 2, 3),
        m.ClearTitles(True),
        m.BossBar(ALEX, "Raid", 0.5),
        m.BossBar(ALEX, "Victory"),
        m.BossBar(ALEX, progress=0.0),
        m.BossBar(ALEX),
        m.TabList("top", "bottom"),
        m.PlayerInfo((m.PlayerEntry(ALEX, display_name="[VIP] Alex"),)),
        m.PlayerInfo((m.PlayerEntry(ALEX, display_name=""),)),
        m.Objective("side", "Stats"),
        m.Objective("side", "Stats", is_new=False),
        m.Objective("side", None),
        m.ShowObjective(1, "side"),
        m.Score("§a", "side", -3),
        m.Score("§a", "side", None),
        m.Score("§a", "", None),
        m.Team("vip", m.TeamMode.ADD, "[VIP] ", "!", ("Alex", "§a"), False, 12),
        m.Team("vip", m.TeamMode.CHANGE, "[MVP] "),
        m.Team("vip", m.TeamMode.JOIN, members=("Alex",)),
        m.Team("vip", m.TeamMode.LEAVE, members=("Alex",)),
        m.Team("vip", m.TeamMode.REMOVE),
        *_since(game, 765, m.Objective("side", "Stats", ""), m.Score("1", "side", 2, "Coins", "9")),
    ]


def _writing():
    return [
        m.UpdateSign(CELL, False, ("a", "", "剑", "d")),
        m.EditBook(3, ("one", "two\nlines")),
        m.EditBook(40, ("one",), "Diary"),
    ]


def _entities(game):
    velocity = Vec3(1.0, 0.0, -1.0)
    speed = m.Attribute(0.1, (m.Modifier("sprinting", 0.3, 2),))
    data = {
        0: ("byte", 0x22),
        1: ("int", 300),
        2: ("optional_component", "Dinnerbone"),
        6: ("pose", 5),
        8: ("item_stack", sword(game)),
        9: ("float", 2.5),
        14: ("optional_block_pos", CELL),
    }
    return [
        m.SpawnEntity(9, ALEX, game.entities.named("zombie"), HERE, 90.0, -45.0, velocity),
        m.SpawnEntity(9, ALEX, game.entities.named("player"), HERE, 90.0, -45.0),
        m.SpawnEntity(9, UUID(int=9), game.entities.named("experience_orb"), HERE),
        m.MoveEntity(9, Vec3(0.5, -7.25, 1 / 4096)),
        m.MoveEntity(9, Vec3(0.5, -7.25, 1 / 4096), 90.0, -45.0, False),
        m.MoveEntity(9, yaw=90.0, pitch=-45.0),
        m.PlaceEntity(9, HERE, 90.0, -45.0, False),
        m.EntityVelocity(9, velocity),
        m.EntityData(9, data),
        m.EntityStatus(9, 3),
        m.WokeUp(9),
        m.RemoveEntities((9, 300)),
        m.Passengers(9, (7, 300)),
        m.Leash(9, 7),
        m.MoveVehicle(HERE, 90.0, -45.0),
        m.Equipment(9, {0: None}),
        m.ItemCollected(9, 7, 3),
        m.Attributes(7, {"movement_speed": speed, "max_health": m.Attribute(20.0)}),
        m.EffectAdded(7, "haste", 1, 600),
        m.EffectRemoved(7, "haste"),
        m.Damage(7, "mob_attack", 9),
        m.Damage(7, "drown"),
        *_since(game, 768, m.PlaceEntity(9, HERE, 1.5, 2.5, True, m.Relative.X | m.Relative.YAW)),
    ]


def _server_chat(game):
    number = 5 if game.version.protocol >= 770 else 0
    nodes = (
        m.CommandNode(None, None, (1, 4)),
        m.CommandNode("msg", None, (2,)),
        m.CommandNode("targets", "minecraft:entity", (3,)),
        m.CommandNode("message", "minecraft:message", executable=True),
        m.CommandNode("w", None, redirect=1),
    )
    return [
        m.SystemChat("Saved", overlay=True),
        m.SystemChat("Claimed", overlay=True, action_bar=True),
        m.SystemChat("Alex joined the game", key="multiplayer.player.joined"),
        m.PlayerChat(ALEX, "Alex", "hi", "msg_command_incoming", SIGNATURE, 2, number, 17, -9),
        m.PlayerChat(None, "Server", "restarting", "say_command"),
        m.Commands(nodes, 0),
        *_before(game, 766, m.SecureChatEnforced()),
    ]


def _server_windows(game):
    dirt = Stack(game.items.named("dirt"), 64)
    return [
        m.WindowItems(3, 200, (None, dirt, sword(game)), dirt),
        m.SetSlot(3, 201, 40, sword(game)),
        m.SetSlot(3, 201, 40, book(game)),
        m.Offers(3, (m.Offer((dirt,), sword(game)), m.Offer((dirt, dirt), dirt, True))),
        m.WindowProperty(3, 4, -1),
        m.WindowProperty(100, 0, 1600),
        m.SetCursor(dirt),
        m.SetInventorySlot(36, dirt),
        m.SetInventorySlot(5, None),
        m.SelectHotbar(8),
        m.OpenWindow(3, 2, "Chest"),
        m.CloseWindow(3),
    ]
