"""node-minecraft-protocol reads what we write, and we read what it writes."""

import functools
import json
import subprocess

import attrs
import pytest

from actors.game import VERSIONS, Stack, game_data
from actors.game.components import Components
from actors.protocol import State
from actors.protocol import messages as m
from actors.protocol.codec.cursor import Cursor
from tests.interop.node import node_command
from tests.protocol.node_fields import expected_fields
from tests.protocol.samples import ALEX, CLIENT, SERVER, framed, received, samples, wire

pytestmark = pytest.mark.interop

NEWEST_IT_HAS = 775
NAMES = [version.name for version in VERSIONS if version.protocol <= NEWEST_IT_HAS]
ITS_NAMES = {"26.1.2": "26.1"}


def ask_node(version, jobs):
    jobs = [job | {"version": ITS_NAMES.get(version, version)} for job in jobs]
    output = subprocess.check_output(
        node_command("node_protocol.js"), input=json.dumps(jobs).encode(), timeout=120
    )
    return json.loads(output)


def misdescribed(message, protocol):
    """Where ViaVersion and Minestom side with us; test_moved_meanings.py pins those bytes."""
    if isinstance(message, m.Explosion):
        return protocol == 765 or (protocol == 768 and any(message.knockback))
    return isinstance(message, m.DialogAnswer)


def written_by_node(game):
    """Packets with parts that we never send, and the messages that they mean."""
    protocol = game.version.protocol
    actions = ("add_player", "update_game_mode", "update_listed", "update_latency", "update_hat")
    entry = {
        "uuid": str(ALEX),
        "player": {"name": "Alex", "properties": [{"name": "textures", "value": "e30="}]},
        "gamemode": 3,
        "listed": 1,
        "latency": 300,
        "listPriority": 300,
        "showHat": True,
    }
    action = dict.fromkeys((*actions, "update_list_order"), True)
    info = m.PlayerInfo((m.PlayerEntry(ALEX, "Alex", m.GameMode.SPECTATOR, True, "e30="),) * 2)
    yield "player_info", {"action": action, "data": [entry, entry]}, info

    pick = game.items.named("iron_pickaxe")
    tag = {"Damage": {"type": "int", "value": 9}, "RepairCost": {"type": "int", "value": 1}}
    tag["Unbreakable"] = {"type": "byte", "value": 1}
    item = {
        "present": True,
        "itemId": pick.id,
        "itemCount": 1,
        "nbtData": {"type": "compound", "name": "", "value": tag},
        "addedComponentCount": 2,
        "removedComponentCount": 1,
        "components": [{"type": "repair_cost", "data": 1}, {"type": "damage", "data": 9}],
        "removeComponents": [{"type": "tool"}],
    }
    params = {"windowId": 0, "stateId": 5, "slot": 36, "item": item}
    parts = Components(removed=("tool",)) if protocol >= 766 else Components(unbreakable=True)
    stack = Stack(pick, damage=9, repair_cost=1, components=parts)
    yield "set_slot", params, m.SetSlot(0, 5, 36, stack)

    key = "multiplayer.player.left"
    arguments = {"type": "list", "value": {"type": "string", "value": ["Alex"]}}
    tag = {"translate": {"type": "string", "value": key}, "with": arguments}
    as_json = json.dumps({"translate": key, "with": ["Alex"]})
    content = {"type": "compound", "value": tag} if protocol >= 765 else as_json
    left = m.SystemChat("Alex left the game", key=key)
    yield "system_chat", {"content": content, "isActionBar": False}, left


@functools.cache
def answers(version):
    """Node's answer for each sample that we send, and for each packet that it is to write."""
    game = game_data(version)
    ours = [item for item in samples(game) if not misdescribed(item.message, game.version.protocol)]
    jobs = []
    for sender, state, message in ours:
        frame = Cursor(wire(game, sender, state).send(message))
        packet = frame.take(frame.varint())
        jobs.append({"state": state.value, "fromServer": sender is SERVER, "hex": packet.hex()})
    theirs = list(written_by_node(game))
    for name, params, _ in theirs:
        jobs.append({"state": "play", "fromServer": True, "name": name, "params": params})
    replies = ask_node(version, jobs)
    for job, reply in zip(jobs, replies, strict=True):
        assert "error" not in reply, job
    meanings = [message for _, _, message in theirs]
    return list(zip(ours, replies, strict=False)), list(
        zip(meanings, replies[len(ours) :], strict=True)
    )


def find(value, path):
    """The values at those of the "|"-separated paths that exist."""
    for alternative in path.split("|"):
        found = value
        try:
            for step in alternative.split("."):
                found = found[int(step) if step.isdigit() else step]
        except (LookupError, TypeError):
            continue
        return [found]
    return []


@pytest.mark.parametrize("version", NAMES)
def test_it_reads_each_message_whole_and_with_the_right_values(version):
    game = game_data(version)
    for sample, reply in answers(version)[0]:
        assert reply["unread"] == 0, sample
        names, fields = expected_fields(sample.message, game)
        assert reply["name"] in names.split(), sample
        for path, value in fields.items():
            assert find(reply["params"], path) == [value], (path, sample, reply["params"])


@pytest.mark.parametrize("version", NAMES)
def test_we_read_each_message_as_it_writes_it(version):
    for (sender, state, message), reply in answers(version)[0]:
        receiver = wire(version, sender.peer, state, thorough=True)
        assert received(receiver, framed(bytes.fromhex(reply["hex"]))) == [message]


@pytest.mark.parametrize("version", NAMES)
def test_we_read_its_packets_with_parts_that_we_never_send(version):
    for expected, reply in answers(version)[1]:
        client = wire(version, CLIENT, State.PLAY, thorough=True)
        (message,) = received(client, framed(bytes.fromhex(reply["hex"])))
        if isinstance(message, m.SetSlot):
            assert message.stack.extra is not None
            message = attrs.evolve(message, stack=attrs.evolve(message.stack, extra=None))
        assert message == expected
