"""Our physics against recordings of the real client, to the last bit."""

import tomllib
from pathlib import Path
from uuid import UUID

import numpy as np
import pytest

from actors.game import Stack, Vec3
from actors.game.floats import f32
from actors.movement.physics import Physics
from actors.protocol import messages as m
from actors.world.slots import FEET, LEGS
from tests.support.bare_world import empty_world, fill

RECORDINGS = tomllib.loads(Path(__file__).with_name("recordings.toml").read_text("utf-8"))
SETTLED = Vec3(0.0, -0.0784000015258789, 0.0)


def lay_ground(world, recording):
    blocks = world.game.blocks
    stone, air = blocks.state("stone"), blocks.state("air")
    top = np.full((16, 16, 16), air, np.uint16)
    top[:4], top[4] = stone, blocks.state(recording.get("floor", "stone"))
    x, z = Vec3(*recording["at"]).cell.chunk
    for dx in (-1, 0, 1):
        for dz in (-1, 0, 1):
            world.terrain.load((x + dx, z + dz), (*[stone] * 10, top, *[air] * 13))
    for words in map(str.split, recording.get("blocks", ())):
        corners = [int(word) for word in words[:6]]
        fill(world, corners[:3], corners[3:], words[6], **dict(w.split("=") for w in words[7:]))


def staged(version, recording):
    world = empty_world(version)
    game, pose = world.game, world.pose
    lay_ground(world, recording)
    pose.position, pose.on_ground = Vec3(*recording["at"]), True
    if recording.get("settled"):
        pose.velocity = SETTLED
    for field, value in recording.get("pose", {}).items():
        setattr(pose, field, Vec3(*value) if field == "velocity" else value)
    pose.yaw = f32(pose.yaw)
    for name, enchantments in recording.get("wear", {}).items():
        slot = FEET if name.endswith("boots") else LEGS
        world.slots.own.slots[slot] = Stack(game.items.named(name), enchantments=enchantments)
    if speed := recording.get("speed"):
        modifier = m.Modifier("effect", **speed)
        world.vitals.attributes["movement_speed"] = m.Attribute(f32(0.1), (modifier,))
    for name, at in recording.get("entities", {}).items():
        world.apply(m.SpawnEntity(2, UUID(int=2), game.entities.named(name), Vec3(*at)))
    return world


def play(physics, world, part):
    pose, held = world.pose, set(part.get("hold", "").split())
    keys = m.Keys(**dict.fromkeys(held - {"use"}, True))
    pose.using_item = "use" in held
    pose.velocity = Vec3(*part.get("knock", pose.velocity))
    world.vitals.effects |= part.get("effects", {})
    for _ in range(part["n"]):
        pose.yaw += part.get("turn", 0)
        physics.step(keys)


@pytest.mark.parametrize("name", RECORDINGS)
def test_we_move_exactly_as_the_client_did(name):
    recording = RECORDINGS[name]
    world = staged(name.split()[0], recording)
    physics, ours, recorded = Physics(world), [], []
    for part in recording["ticks"]:
        play(physics, world, part)
        for key, value in (("p", world.pose.position), ("v", world.pose.velocity)):
            if key in part:
                ours.append(list(value))
                recorded.append(part[key])
    assert recorded
    assert ours == recorded
