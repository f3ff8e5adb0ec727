"""What node-minecraft-protocol should find in the packet for each message.

A key is a path into its fields; "a|b" means whichever the version has.
"""

import functools
import json

from actors.game import ZERO
from actors.protocol import messages as m

_OLD_DIMENSION_TYPES = "codec.value.minecraft:dimension_type.value.value.value.value"


def expected_fields(message, game):
    """The packet's possible names, and values by path."""
    table = {**_session(game), **_actions(game), **_chat(game), **_world(game)}
    table |= {**_entities(game), **_windows(game), **_displays(game)}
    names, fields = table[type(message)]
    return names, fields(message) if fields else {}


def _displays(game):
    def text(path, value):
        if not value:
            return {}
        if game.version.protocol < 765:
            return {path: json.dumps({"text": value})}
        return {f"{path}.value.text.value": value}

    def score(v):
        value = {} if v.value is None else {"value": v.value}
        fixed = text("display_name", v.label) | text("styling", v.number)
        return {"itemName|entity_name": v.holder} | value | fixed

    def team(v):
        members = {"players": list(v.members)} if v.members else {}
        colour = {"formatting": v.colour} if v.colour else {}
        return (
            {"team": v.name}
            | text("prefix", v.prefix)
            | text("suffix", v.suffix)
            | members
            | colour
        )

    return {
        m.SignText: (
            "tile_entity_data",
            lambda v: _at(v.position, "location.") | {"nbtData.value.is_waxed.value": 1},
        ),
        m.OpenSignEditor: ("open_sign_entity", lambda v: {"isFrontText": v.front}),
        m.OpenBook: ("open_book", None),
        m.UpdateSign: ("update_sign", lambda v: {"isFrontText": v.front, "text3": v.lines[2]}),
        m.EditBook: ("edit_book", lambda v: {"hand": v.slot, "pages": list(v.pages)}),
        m.Title: ("set_title_text set_title_subtitle", lambda v: text("text", v.text)),
        m.TitleTimes: ("set_title_time", lambda v: {"fadeIn": 1, "stay": 2, "fadeOut": 3}),
        m.ClearTitles: ("clear_titles", lambda v: {"reset": True}),
        m.BossBar: ("boss_bar", lambda v: text("title", v.title)),
        m.TabList: ("playerlist_header", lambda v: text("footer", v.footer)),
        m.Objective: ("scoreboard_objective", lambda v: text("displayText", v.title)),
        m.ShowObjective: ("scoreboard_display_objective", lambda v: {"position": v.slot}),
        m.Score: ("scoreboard_score reset_score", score),
        m.Team: ("teams", team),
    }


def _at(point, *prefixes):
    return {"|".join(p + axis for p in prefixes): n for axis, n in zip("xyz", point, strict=True)}


def _when(condition, fields):
    return fields if condition else {}


def _text(path, text, game):
    if game.version.protocol < 765:
        return {path: f'{{"text": "{text}"}}'}
    return {f"{path}.value.text.value": text}


def _session(game):
    protocol = game.version.protocol
    return {
        m.Handshake: (
            "set_protocol",
            lambda v: {
                "protocolVersion": protocol,
                "serverHost": v.host,
                "serverPort": v.port,
                "nextState": 2,
            },
        ),
        m.StatusRequest: ("ping_start", None),
        m.StatusResponse: ("server_info", lambda v: {"response": v.json}),
        m.StatusPing: ("ping", lambda v: {"time": v.token}),
        m.LoginStart: ("login_start", lambda v: {"username": v.name, "playerUUID": str(v.uuid)}),
        m.EncryptionRequest: (
            "encryption_begin",
            lambda v: (
                {"publicKey": v.public_key.hex(), "verifyToken": v.verify_token.hex()}
                | _when(protocol >= 766, {"shouldAuthenticate": v.authenticate})
            ),
        ),
        m.EncryptionResponse: (
            "encryption_begin",
            lambda v: {"sharedSecret": v.shared_secret.hex(), "verifyToken": v.verify_token.hex()},
        ),
        m.SetCompression: ("compress", lambda v: {"threshold": v.threshold}),
        m.LoginPluginRequest: (
            "login_plugin_request",
            lambda v: {"messageId": v.id, "channel": v.channel, "data": v.data.hex()},
        ),
        m.LoginPluginResponse: (
            "login_plugin_response",
            lambda v: {"messageId": v.id} | ({"data": v.data.hex()} if v.data else {}),
        ),
        m.LoginSuccess: ("success", lambda v: {"uuid": str(v.uuid), "username": v.name}),
        m.LoginAcknowledged: ("login_acknowledged", None),
        m.Kick: (
            "disconnect kick_disconnect",
            lambda v: (
                {"reason": f'{{"translate": "{v.key}"}}'}
                if v.key
                else _text("reason", v.reason, game)
            ),
        ),
        m.KeepAlive: ("keep_alive", lambda v: {"keepAliveId": v.id}),
        m.Ping: ("ping", lambda v: {"id": v.id}),
        m.PingRequest: ("ping_request", lambda v: {"id": v.id}),
        m.PingResponse: ("ping_response", lambda v: {"id": v.id}),
        m.Pong: ("pong", lambda v: {"id": v.id}),
        m.PluginMessage: ("custom_payload", lambda v: {"channel": v.channel, "data": v.data.hex()}),
        m.ClientSettings: (
            "settings",
            lambda v: {"locale": v.locale, "viewDistance": v.view_distance},
        ),
        m.KnownPacks: (
            "select_known_packs",
            lambda v: {"packs.0.id": "core", "packs.0.version": "1.21"},
        ),
        m.Registries: (
            "registry_data",
            lambda v: {f"entries.1.key|{_OLD_DIMENSION_TYPES}.1.name.value": "mod:moon"},
        ),
        m.Tags: (
            "tags",
            lambda v: {"tags.0.tags.0": {"tagName": "minecraft:logs", "entries": [1, 300]}},
        ),
        m.FeatureFlags: ("feature_flags", lambda v: {"features": ["minecraft:vanilla"]}),
        m.FinishConfiguration: ("finish_configuration", None),
        m.StartConfiguration: ("start_configuration", None),
        m.ConfigurationAcknowledged: ("configuration_acknowledged", None),
        m.ResourcePack: (
            "resource_pack_send add_resource_pack",
            lambda v: (
                {"url": v.url, "hash": v.hash, "forced": True} | _when(v.id, {"uuid": str(v.id)})
            ),
        ),
        m.ResourcePackStatus: (
            "resource_pack_receive",
            lambda v: {"result": 3} | _when(v.id, {"uuid": str(v.id)}),
        ),
        m.StoreCookie: ("store_cookie", lambda v: {"key": v.key, "value": v.value.hex()}),
        m.CookieRequest: ("cookie_request", lambda v: {"cookie": v.key}),
        m.CookieResponse: (
            "cookie_response",
            lambda v: {"key": v.key} | ({"value": v.value.hex()} if v.value else {}),
        ),
        m.Transfer: ("transfer", lambda v: {"host": v.host, "port": v.port}),
        m.ShowDialog: (
            "show_dialog",
            lambda v: (
                {"dialog.dialog": 2}
                if v.dialog == 2
                else {"dialog.value.title.value|dialog.data.value.title.value": "Hi"}
            ),
        ),
        m.ClearDialog: ("clear_dialog", None),
        m.CodeOfConduct: ("code_of_conduct", lambda v: {"contents": v.text}),
        m.AcceptCodeOfConduct: ("accept_code_of_conduct", None),
    }


def _move(move, protocol):
    return (
        {"onGround|flags.onGround": move.on_ground}
        | (_at(move.position, "") if move.position else {})
        | dict(zip(("yaw", "pitch"), move.rotation or (), strict=False))
        | _when(protocol >= 768, {"flags.hasHorizontalCollision": move.against_wall})
    )


def _actions(game):
    protocol = game.version.protocol
    hands = ("main_hand", "off_hand") if protocol >= 775 else (0, 1)
    switch = ("stop", "start")
    return {
        m.ConfirmTeleport: ("teleport_confirm", lambda v: {"teleportId": v.id}),
        m.Move: ("position position_look look flying", lambda v: _move(v, protocol)),
        m.MoveVehicle: (
            "vehicle_move",
            lambda v: (
                {"x": v.position.x, "yaw": 90, "pitch": -45}
                | _when(v.on_ground, {"onGround": True})
            ),
        ),
        m.Paddle: ("steer_boat", lambda v: {"leftPaddle": True, "rightPaddle": False}),
        m.Steer: ("steer_vehicle", lambda v: {"sideways": -0.5, "forward": 1, "jump": 2}),
        m.Keys: (
            "player_input",
            lambda v: {
                "inputs.forward": v.forward,
                "inputs.left": v.left,
                "inputs.jump": v.jump,
                "inputs.shift": v.sneak,
            },
        ),
        m.Sprint: (
            "entity_action",
            lambda v: {"entityId": 7, "actionId": f"{switch[v.on]}_sprinting"},
        ),
        m.Sneak: (
            "entity_action",
            lambda v: {"entityId": 7, "actionId": f"{switch[v.on]}_sneaking"},
        ),
        m.LeaveBed: ("entity_action", lambda v: {"entityId": 7, "actionId": "stop_sleeping"}),
        m.StartGliding: (
            "entity_action",
            lambda v: {"entityId": 7, "actionId": "start_fall_flying"},
        ),
        m.SetFlying: ("abilities", lambda v: {"flags": 2}),
        m.TickEnd: ("tick_end", None),
        m.PlayerLoaded: ("player_loaded", None),
        m.RequestRespawn: ("client_command", lambda v: {"actionId": "perform_respawn"}),
        m.RequestStatistics: ("client_command", lambda v: {"actionId": "request_stats"}),
        m.ChunkBatchReceived: ("chunk_batch_received", lambda v: {"chunksPerTick": 9.5}),
        m.PlayerAction: (
            "block_dig",
            lambda v: (
                {"status": list(m.Action).index(v.action), "face": 4, "sequence": 9}
                | _at(v.position, "location.")
            ),
        ),
        m.UseItemOn: (
            "block_place",
            lambda v: (
                {
                    "hand": hands[1],
                    "direction": 3,
                    "cursorX": 0.25,
                    "cursorY": 0.5,
                    "cursorZ": 1,
                    "sequence": 10,
                }
                | _at(v.position, "location.")
            ),
        ),
        m.UseItem: (
            "use_item",
            lambda v: (
                {"hand": hands[v.off_hand], "sequence": 11}
                | _when(protocol >= 767, {"rotation": {"x": v.yaw, "y": v.pitch}})
            ),
        ),
        m.Swing: ("arm_animation", lambda v: {"hand": hands[v.off_hand]}),
        m.Interact: (
            "use_entity",
            lambda v: (
                {"target": 300, "sneaking": v.sneaking}
                | ({"mouse": 0} if protocol < 775 else _at(v.point, "location."))
            ),
        ),
        m.InteractAt: (
            "use_entity",
            lambda v: {"target": 300, "mouse": 2, "sneaking": True} | _at(v.point, ""),
        ),
        m.Attack: (
            "attack" if protocol >= 775 else "use_entity",
            lambda v: (
                {"entityId|target": 300}
                | _when(protocol < 775, {"mouse": 1, "sneaking": v.sneaking})
            ),
        ),
    }


def _signed(message, protocol):
    checksum = 200 - 256 if protocol == 774 and isinstance(message, m.ChatCommand) else 200
    return _when(
        message.timestamp,
        {
            "timestamp": message.timestamp,
            "salt": -9,
            "offset|messageCount": 3,
            "acknowledged": "010408",
        }
        | {"signature|argumentSignatures.0.signature": bytes(range(256)).hex()}
        | _when(protocol >= 770, {"checksum": checksum}),
    )


def _player_chat(said, game):
    if said.sender is None:
        return _text("message", said.text, game) | _text("name", said.sender_name, game)
    fields = {"senderUuid": str(said.sender), "plainMessage": said.text, "index": 2, "salt": -9}
    return fields | {"type.chatType|type": 2} | _text("networkName", said.sender_name, game)


def _chat(game):
    protocol = game.version.protocol
    return {
        m.ChatMessage: ("chat_message", lambda v: {"message": v.text} | _signed(v, protocol)),
        m.ChatCommand: (
            "chat_command chat_command_signed",
            lambda v: {"command": v.command} | _signed(v, protocol),
        ),
        m.ChatSession: (
            "chat_session_update",
            lambda v: {
                "sessionUUID": str(v.id),
                "expireTime": v.expires_at,
                "publicKey": v.public_key.hex(),
            },
        ),
        m.ChatAck: ("message_acknowledgement", lambda v: {"count": 65}),
        m.ResetChat: ("reset_chat", None),
        m.SecureChatEnforced: ("server_data", lambda v: {"enforcesSecureChat": True}),
        m.SystemChat: (
            "system_chat action_bar",
            lambda v: (
                _text("text", v.text, game)
                if v.action_bar
                else {"isActionBar": v.overlay} | _when(not v.key, _text("content", v.text, game))
            ),
        ),
        m.PlayerChat: ("player_chat profileless_chat", lambda v: _player_chat(v, game)),
        m.Commands: (
            "declare_commands",
            lambda v: {
                "nodes.3.extraNodeData.parser": "minecraft:message",
                "nodes.4.redirectNode": 1,
            },
        ),
    }


def _place(place, protocol):
    mode = place.game_mode.name.lower() if protocol >= 766 else place.game_mode
    name = place.dimension if ":" in place.dimension else f"minecraft:{place.dimension}"
    return {
        "worldState.name|worldName": name,
        "worldState.gamemode|gameMode|gamemode": mode,
        "worldState.hashedSeed|hashedSeed": place.hashed_seed,
    }


def _teleport(teleport, protocol):
    relative = teleport.relative if protocol >= 768 else teleport.relative & 31
    fields = {"teleportId": teleport.id, "yaw": teleport.yaw, "flags._value|flags": relative}
    return fields | _at(teleport.position, "") | _when(protocol >= 768, _at(teleport.velocity, "d"))


def _time(time, protocol):
    of_day = -time.time_of_day if protocol < 768 and not time.advancing else time.time_of_day
    return {"age": time.age} | _when(of_day, {"time|clockUpdates.0.totalTicks": of_day})


def _block_changes(changes):
    if len(changes) == 1:
        return {"type": changes[0][1]} | _at(changes[0][0], "location.")
    return {"records": [20000 << 12 | 0xF14, 0xE46]} | _at((-2, -4, 2), "chunkCoordinates.")


def _explosion(explosion):
    push = {"playerKnockback.z|playerMotionZ": explosion.knockback.z}
    return _at(explosion.centre, "", "center.") | _when(explosion.knockback != ZERO, push)


def _world(game):
    protocol = game.version.protocol
    events = {7: "rain_level_change", 13: "level_chunks_load_start"}
    lerp = {"oldDiameter": 200, "newDiameter": 50, "speed": 600 if protocol >= 774 else 30000}
    return {
        m.JoinGame: (
            "login",
            lambda v: {"entityId": 7, "viewDistance": 10} | _place(v.place, protocol),
        ),
        m.Respawn: ("respawn", lambda v: {"copyMetadata": 1} | _place(v, protocol)),
        m.Teleport: ("position", lambda v: _teleport(v, protocol)),
        m.Rotate: (
            "player_rotation",
            lambda v: {"yaw": 9, "pitch": 4.5} | _when(v.relative, {"relativePitch": True}),
        ),
        m.Health: ("update_health", lambda v: {"health": 12.5, "food": 17, "foodSaturation": 2.5}),
        m.Experience: (
            "experience",
            lambda v: {"level": 30, "experienceBar": 0.5, "totalExperience": 1400},
        ),
        m.Cooldown: ("set_cooldown", lambda v: {"cooldownTicks": 20}),
        m.Statistics: ("statistics", lambda v: {"entries": []}),
        m.Abilities: (
            "abilities",
            lambda v: {"flags": 5, "flyingSpeed": 0.25, "walkingSpeed": 0.5},
        ),
        m.Death: (
            "death_combat_event",
            lambda v: {"playerId": 7} | _text("message", v.message, game),
        ),
        m.PlayerInfo: (
            "player_info",
            lambda v: (
                _when(v.entries[0].listed is not None, {"data.0.listed": v.entries[0].listed})
                | {"action.update_display_name": v.entries[0].display_name is not None}
                | _when(v.entries[0].name, {"data.0.player.name": "Alex", "data.0.gamemode": 1})
            ),
        ),
        m.PlayersLeft: ("player_remove", lambda v: {"players": [str(v.uuids[0])]}),
        m.ChunkData: ("map_chunk", lambda v: {"x": v.x, "z": v.z, "chunkData": v.sections.hex()}),
        m.UnloadChunk: ("unload_chunk", lambda v: {"chunkX": -3, "chunkZ": 4}),
        m.ViewCentre: ("update_view_position", lambda v: {"chunkX": -3, "chunkZ": 4}),
        m.ChunkBatchStart: ("chunk_batch_start", None),
        m.ChunkBatchFinished: ("chunk_batch_finished", lambda v: {"batchSize": 12}),
        m.BlockChanges: ("block_change multi_block_change", lambda v: _block_changes(v.changes)),
        m.BlockAck: ("acknowledge_player_digging", lambda v: {"sequenceId": 9}),
        m.SpawnPosition: (
            "spawn_position",
            lambda v: _at(v.position, "location.", "globalPos.location."),
        ),
        m.Time: ("update_time", lambda v: _time(v, protocol)),
        m.TickRate: ("set_ticking_state", lambda v: {"tick_rate": 2.5, "is_frozen": True}),
        m.Difficulty: ("difficulty", lambda v: {"difficulty": "hard", "difficultyLocked": True}),
        m.TickStep: ("step_tick", lambda v: {"tick_steps": 300}),
        m.WorldBorder: ("initialize_world_border", lambda v: {"x": -8.5, "z": 40} | lerp),
        m.BorderCentre: ("world_border_center", lambda v: {"x": -8.5, "z": 40}),
        m.BorderSize: ("world_border_size", lambda v: {"diameter": 200}),
        m.BorderLerp: ("world_border_lerp_size", lambda v: lerp),
        m.GameEvent: (
            "game_state_change",
            lambda v: {"reason": events[v.kind], "gameMode": v.value},
        ),
        m.Explosion: ("explosion", _explosion),
    }


def _spawn(spawn, protocol):
    fields = {"entityId": 9} | _at(spawn.position, "") | _when(spawn.yaw, {"yaw": 64, "pitch": -32})
    moving = {"type": spawn.type.id} | _velocity(spawn.velocity, protocol)
    return fields | _when(spawn.velocity != ZERO, moving)


def _velocity(velocity, protocol):
    return _at([along * (1 if protocol >= 773 else 8000) for along in velocity], "velocity.")


def _entities(game):
    protocol = game.version.protocol
    haste = 3 if protocol < 764 else 2
    return {
        m.SpawnEntity: (
            "spawn_entity named_entity_spawn spawn_entity_experience_orb",
            lambda v: _spawn(v, protocol),
        ),
        m.MoveEntity: (
            "rel_entity_move entity_move_look entity_look",
            lambda v: (
                {"onGround": v.on_ground}
                | _when(v.delta != ZERO, {"dX": 2048, "dY": -29696, "dZ": 1})
                | _when(v.yaw, {"yaw": 64, "pitch": -32})
            ),
        ),
        m.PlaceEntity: (
            "entity_teleport sync_entity_position",
            lambda v: (
                {"yaw": v.yaw if protocol >= 768 else 64, "onGround": v.on_ground}
                | _at(v.position, "")
            ),
        ),
        m.EntityVelocity: ("entity_velocity", lambda v: _velocity(v.velocity, protocol)),
        m.EntityData: (
            "entity_metadata",
            lambda v: (
                {"metadata.1": {"key": 1, "type": "int", "value": 300}, "metadata.6.value.y": -60}
                | _stack("metadata.4.value", v.entries[8][1], game)
            ),
        ),
        m.EntityStatus: ("entity_status", lambda v: {"entityId": 9, "entityStatus": 3}),
        m.WokeUp: ("animation", lambda v: {"entityId": 9, "animation": 2}),
        m.RemoveEntities: ("entity_destroy", lambda v: {"entityIds": [9, 300]}),
        m.Leash: ("attach_entity", lambda v: {"entityId": 9, "vehicleId": 7}),
        m.Equipment: ("entity_equipment", lambda v: {"entityId": 9}),
        m.Passengers: ("set_passengers", lambda v: {"entityId": 9, "passengers": [7, 300]}),
        m.ItemCollected: (
            "collect",
            lambda v: {"collectedEntityId": 9, "collectorEntityId": 7, "pickupItemCount": 3},
        ),
        m.Attributes: (
            "entity_update_attributes",
            lambda v: (
                {"properties.0.value": 0.1, "properties.0.modifiers.0.amount": 0.3}
                | _when(protocol < 766, {"properties.0.name": "minecraft:generic.movement_speed"})
            ),
        ),
        m.EffectAdded: (
            "entity_effect",
            lambda v: {"effectId": haste, "amplifier": 1, "duration": 600},
        ),
        m.EffectRemoved: ("remove_entity_effect", lambda v: {"entityId": 7, "effectId": haste}),
        m.Damage: (
            "damage_event",
            lambda v: {"entityId": 7, "sourceCauseId": 10 if v.attacker_id else 0},
        ),
    }


def _stack(path, stack, game):
    if stack is None:
        return {f"{path}.present|{path}.itemCount": 0}
    if isinstance(stack, m.HashedStack):
        return {
            f"{path}.itemId": stack.item_id,
            f"{path}.components": [{"type": "damage", "hash": -5}],
        }
    opaque = path == "item" and game.version.protocol >= 770 and stack.damage
    damage = f"{path}.nbtData.value.Damage.value|{path}.components.0.data"
    old_level = f"{path}.nbtData.value.Enchantments.value.value.0.lvl.value"
    level = f"{old_level}|{path}.components.1.data.enchantments.0.level"
    fields = {f"{path}.itemId": stack.item.id, f"{path}.itemCount": stack.count}
    if stack.stored_enchantments:
        old_level = f"{path}.nbtData.value.StoredEnchantments.value.value.0.lvl.value"
        cost = f"{path}.nbtData.value.RepairCost.value|{path}.components.1.data"
        return fields | {f"{old_level}|{path}.components.0.data.enchantments.0.level": 1, cost: 3}
    return fields | _when(stack.damage and not opaque, {damage: stack.damage, level: 5})


def _windows(game):
    stack = functools.partial(_stack, game=game)
    return {
        m.WindowItems: (
            "window_items",
            lambda v: (
                {"windowId": 3, "stateId": 200}
                | stack("items.2", v.slots[2])
                | stack("carriedItem", v.cursor)
            ),
        ),
        m.SetSlot: (
            "set_slot",
            lambda v: {"windowId": 3, "stateId": 201, "slot": 40} | stack("item", v.stack),
        ),
        m.SetCursor: (
            "set_slot set_cursor_item",
            lambda v: {"item.itemCount|contents.itemCount": 64},
        ),
        m.SetInventorySlot: (
            "set_slot set_player_inventory",
            lambda v: {"slot|slotId": {36: 0, 5: 39}[v.slot]},
        ),
        m.SelectHotbar: ("held_item_slot", lambda v: {"slot|slotId": 8}),
        m.OpenWindow: (
            "open_window",
            lambda v: {"windowId": 3, "inventoryType": 2} | _text("windowTitle", "Chest", game),
        ),
        m.CloseWindow: ("close_window", lambda v: {"windowId": 3}),
        m.WindowProperty: (
            "craft_progress_bar",
            lambda v: {"windowId": v.window, "property": v.property, "value": v.value},
        ),
        m.Offers: (
            "trade_list",
            lambda v: (
                {"trades.0.inputItem1.itemCount": 64, "trades.1.inputItem2.itemCount": 64}
                | {"windowId": 3, "trades.1.tradeDisabled": True}
                | stack("trades.0.outputItem", v.offers[0].goods)
            ),
        ),
        m.SelectOffer: ("select_trade", lambda v: {"slot": 2}),
        m.ClickButton: ("enchant_item", lambda v: {"windowId": 3, "enchantment": 2}),
        m.RenameItem: ("name_item", lambda v: {"name": v.name}),
        m.Click: (
            "window_click",
            lambda v: (
                {
                    "windowId": 3,
                    "stateId": 200,
                    "slot": v.slot,
                    "mouseButton": v.button,
                    "mode": v.mode,
                }
                | (
                    stack("changedSlots.1.item", v.cursor) | stack("cursorItem", v.cursor)
                    if v.cursor
                    else {}
                )
            ),
        ),
        m.CreativeSlot: ("set_creative_slot", lambda v: {"slot": v.slot} | stack("item", v.stack)),
    }
