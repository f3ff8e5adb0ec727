"""Bytes and numbers that other people recorded from the game."""

import collections
import json
from uuid import UUID

import numpy as np
import pytest

from actors.game import Stack, game_data, version_named
from actors.protocol import Side, State, decode_sections, encode_sections
from actors.protocol import messages as m
from actors.protocol.adapters import reading_for
from actors.protocol.codec.composites import Named
from actors.protocol.codec.cursor import Cursor
from actors.protocol.schema import schema_for
from tests.protocol.captures import RECORDED, captures
from tests.protocol.samples import framed, received, wire
from tests.support.needs import shared


def parsed(version, sender, state, data):
    cursor = Cursor(data)
    packet = schema_for(version_named(version)).find(sender, state, cursor.varint())
    fields = packet.read(cursor)
    assert (cursor.remaining, cursor.gave_up) == (0, None), packet.name
    return packet, fields


def messages(version, name):
    return [
        message
        for sender, state, data, record in captures(version)
        if record["name"] == name
        for message in received(wire(version, sender.peer, state), framed(data))
    ]


@pytest.mark.parametrize("version", RECORDED)
def test_captures_are_read_whole_and_written_back_identically(version):
    for sender, state, data, record in captures(version):
        packet, fields = parsed(version, sender, state, data)
        assert packet.name == record["name"]
        assert packet.write(fields) == data, packet.name


@pytest.mark.parametrize("version", RECORDED)
def test_wanted_captures_become_messages(version):
    for sender, state, data, record in captures(version):
        read = received(wire(version, sender.peer, state, thorough=True), framed(data))
        assert not any(isinstance(message, m.Undecoded) for message in read), read
        may_be_skipped = record["name"] in ("game_state_change", "server_data")
        if reading_for(sender, state, record["name"]) and not may_be_skipped:
            assert len(read) == 1, record["name"]


def plain_nbt(tag):
    """prismarine-nbt's {"type", "value"} trees as plain values."""
    kind, value = tag["type"], tag["value"]
    if kind == "compound":
        return {name: plain_nbt(child) for name, child in value.items()}
    if kind == "list":
        return [plain_nbt({"type": value["type"], "value": item}) for item in value["value"]]
    return value


def assert_same(ours, theirs, where):
    """`theirs` is how node-minecraft-protocol printed the value when it was recorded."""
    if isinstance(theirs, dict) and theirs.get("type") == "Buffer":
        theirs = theirs["data"]
    if isinstance(theirs, dict) and theirs.keys() == {"type", "name", "value"}:
        theirs = plain_nbt(theirs)
    if isinstance(ours, dict) and isinstance(theirs, int):  # named flags
        ours = sum(on << bit for bit, on in enumerate(ours.values()))
    if isinstance(theirs, dict):
        for key, value in theirs.items():
            assert_same(*field(ours, key, value), f"{where}.{key}")
    elif isinstance(theirs, list) and isinstance(ours, int):
        assert ours == theirs[0] << 32 | theirs[1] & 0xFFFFFFFF, where
    elif isinstance(theirs, list):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{where}[{index}]")
    elif isinstance(theirs, str) and isinstance(ours, Named):
        assert ours.name == theirs, where
    else:
        assert (str(ours) if isinstance(ours, UUID) else ours) == theirs, where


def field(ours, key, value):
    """The fields that minecraft-data has renamed or reshaped since the recording."""
    if key in ("velocityX", "velocityY", "velocityZ"):
        return ours["velocity"][key[-1].lower()], value
    if key == "soundId" and "sound" in ours:
        return ours["sound"] + 1, value
    if key == "key" and "modifiers" in ours:
        return ours["name"], value
    if key == "data" and "channel" in ours:
        return ours["data"][1:].decode(), value
    return ours[key], value


def test_fields_equal_the_recorded_values():
    compared = 0
    for sender, state, data, record in captures("1.20.1"):
        if "parsed" in record:
            packet, fields = parsed("1.20.1", sender, state, data)
            assert_same(fields, record["parsed"], packet.name)
            compared += 1
    assert compared > 200


def test_a_real_login_brings_its_registries():
    (join,) = messages("1.20.1", "login")
    assert join.place == m.Respawn(
        "overworld", "overworld", m.GameMode.SURVIVAL, hashed_seed=-6924863131633574092
    )
    assert join.registries["dimension_type"]["overworld"]["min_y"] == -64


def test_real_chat_is_readable():
    assert (
        messages("1.20.1", "system_chat")[0].text == "[Server: Made nmptestbot a server operator]"
    )
    (said,) = messages("1.20.1", "player_chat")
    assert (said.sender_name, said.text, said.type) == ("nmptestbot", "hi", "chat")


def test_a_real_item_with_many_components_is_sent_back_unchanged():
    records = captures("1.21.11")
    (data,) = (data for _, _, data, record in records if record["name"] == "set_creative_slot")
    (message,) = messages("1.21.11", "set_creative_slot")
    assert (message.stack.name, message.stack.custom_name) == ("iron_sword", "po")
    assert wire("1.21.11", Side.CLIENT).send(message) == framed(data)


def test_real_clicks_are_sent_back_unchanged():
    clicks = [item for item in captures("1.21.11") if item[3]["name"] == "window_click"]
    for click, (_, _, data, _) in zip(messages("1.21.11", "window_click"), clicks, strict=True):
        assert wire("1.21.11", Side.CLIENT).send(click) == framed(data)
    held = Stack(game_data("1.21.11").items.of_id(134), 64)
    assert wire("1.21.11", Side.SERVER).matches(
        messages("1.21.11", "window_click")[1].changed[81], held
    )


def block_counts(sections, game):
    counts = collections.Counter()
    for section in sections:
        states, amounts = np.unique(np.broadcast_to(section.blocks, (16,) * 3), return_counts=True)
        for state, amount in zip(states, amounts, strict=True):
            counts[game.blocks.of_state(state).name] += int(amount)
    return counts


def test_chunk_dumps_hold_the_recorded_blocks():
    game = game_data("1.20.1")
    dumps = sorted(shared("vanilla/chunks/1.20").glob("*.dump"))
    assert dumps
    for dump in dumps:
        recorded = json.loads(dump.with_suffix(".meta.json").read_text())["blockCounts"]
        assert block_counts(decode_sections(dump.read_bytes(), 24, game), game) == recorded


@pytest.mark.parametrize("version", RECORDED)
def test_real_chunks_stand_on_bedrock(version):
    game = game_data(version)
    for chunk in messages(version, "map_chunk"):
        sections = decode_sections(chunk.sections, 24, game)
        assert (sections[0].blocks[0] == game.blocks.state("bedrock")).all()
        assert "unknown" not in block_counts(sections, game)
        # A section starts with its count of blocks that are not air.
        assert encode_sections(sections, game)[:2] == chunk.sections[:2]


# The game's names for the packets that we use, where minecraft-data's differ.
OUR_NAMES = {
    "handshake.serverbound": "intention=set_protocol",
    "status.serverbound": "status_request=ping_start ping_request=ping",
    "status.clientbound": "status_response=server_info pong_response=ping",
    "login.serverbound": """hello=login_start key=encryption_begin
        custom_query_answer=login_plugin_response""",
    "login.clientbound": """login_disconnect=disconnect hello=encryption_begin
        login_finished=success login_compression=compress custom_query=login_plugin_request""",
    "configuration.serverbound": "client_information=settings resource_pack=resource_pack_receive",
    "configuration.clientbound": """resource_pack_push=add_resource_pack update_tags=tags
        update_enabled_features=feature_flags""",
    "play.serverbound": """accept_teleportation=teleport_confirm chat_ack=message_acknowledgement
        chat=chat_message client_information=settings container_click=window_click
        container_close=close_window interact=use_entity move_player_pos=position
        move_player_pos_rot=position_look move_player_rot=look move_player_status_only=flying
        player_abilities=abilities player_action=block_dig player_command=entity_action
        resource_pack=resource_pack_receive set_carried_item=held_item_slot swing=arm_animation
        set_creative_mode_slot=set_creative_slot use_item_on=block_place
        client_tick_end=tick_end""",
    "play.clientbound": """add_entity=spawn_entity block_changed_ack=acknowledge_player_digging
        block_update=block_change commands=declare_commands container_set_content=window_items
        container_set_slot=set_slot container_close=close_window disconnect=kick_disconnect
        disguised_chat=profileless_chat entity_event=entity_status explode=explosion
        forget_level_chunk=unload_chunk game_event=game_state_change
        level_chunk_with_light=map_chunk move_entity_pos=rel_entity_move
        move_entity_pos_rot=entity_move_look move_entity_rot=entity_look open_screen=open_window
        player_abilities=abilities player_combat_kill=death_combat_event
        player_info_remove=player_remove player_info_update=player_info player_position=position
        remove_entities=entity_destroy remove_mob_effect=remove_entity_effect
        resource_pack_push=add_resource_pack section_blocks_update=multi_block_change
        set_chunk_cache_center=update_view_position set_default_spawn_position=spawn_position
        set_entity_data=entity_metadata set_entity_motion=entity_velocity set_experience=experience
        set_health=update_health set_time=update_time take_item_entity=collect update_tags=tags
        teleport_entity=entity_teleport update_attributes=entity_update_attributes
        update_mob_effect=entity_effect entity_position_sync=sync_entity_position
        set_held_slot=held_item_slot""",
}


def listed_ids(states):
    for state_name, directions in states.items():
        state = State[state_name.upper()]
        for direction, ids in directions.items():
            sender = Side.SERVER if direction == "clientbound" else Side.CLIENT
            ours = dict(pair.split("=") for pair in OUR_NAMES[f"{state_name}.{direction}"].split())
            if "chat_command" in ids and "chat_command_signed" not in ids:
                ours["chat_command"] = "chat_command_signed"  # the list merges the two
            for name, number in ids.items():
                yield sender, state, ours.get(name, name), number


def test_packet_ids_are_the_games():
    releases = json.loads(shared("vanilla/data/packet_ids.json").read_text())
    assert "26.2" in releases
    for release, states in releases.items():
        schema, checked = schema_for(version_named(release)), 0
        for sender, state, name, number in listed_ids(states):
            assert schema.find(sender, state, number), (release, name)
            if reading_for(sender, state, name) and (packet := schema.find(sender, state, name)):
                assert packet.id == number, (release, name)
                checked += 1
        assert checked > 110, release
