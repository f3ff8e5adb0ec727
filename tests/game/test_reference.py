"""The bundle against data that other projects took from the game."""

import io
import json

import pytest

from actors.game import game_data
from actors.game.bundle import read_table
from tests.support.needs import shared

BOTH = pytest.mark.parametrize("version", ["1.21.11", "26.2"])


def reference(version, table):
    return json.loads(shared(f"vanilla/data/{version}/{table}.json").read_bytes())


def bare(name):
    return name.replace("minecraft:", "")


def test_blocks_have_their_states_and_hardness():
    def theirs(row):
        properties = {p["name"]: p.get("values", ["true", "false"]) for p in row["states"]}
        return row["name"], row["minStateId"], row["maxStateId"], properties, row["hardness"]

    ours = [
        (block.name, block.states[0], block.states[-1], block.properties, block.hardness)
        for block in game_data("26.2").blocks
    ]
    assert ours == list(map(theirs, reference("26.2", "blocks")))


def test_blocks_have_their_physical_properties():
    theirs = reference("1.21.11", "block_properties")
    fields = {
        "hardness": "destroyTime",
        "needs_tool": "requiresCorrectToolForDrops",
        "friction": "friction",
        "speed_factor": "speedFactor",
        "jump_factor": "jumpFactor",
        "replaceable": "replaceable",
        "liquid": "liquid",
    }
    blocks = game_data("1.21.11").blocks
    for field, key in fields.items():
        expected = {name: row[key] for name, row in theirs.items()}
        assert {block.name: getattr(block, field) for block in blocks} == expected, field


def test_every_state_has_its_collision_shape():
    theirs, blocks = reference("26.2", "blockCollisionShapes"), game_data("26.2").blocks
    for block in blocks:
        ids = theirs["blocks"][block.name]
        ids = ids if isinstance(ids, list) else [ids] * block.state_count
        for state, shape in zip(block.states, ids, strict=True):
            x, z = blocks.offset(state, 0, 0)  # theirs were recorded at the origin
            ours = [list(box.moved(x, 0, z)) for box in blocks.collision(state)]
            assert sorted(ours) == sorted(theirs["shapes"][str(shape)]), block.name


def test_entities_have_their_ids_and_sizes():
    # This reference missed two changes of size; Pumpkin's data has them as we do.
    resized = {"bee": (0.55, 0.5), "rabbit": (0.49, 0.6)}
    theirs = [
        (row["id"], row["name"], resized.get(row["name"], (row["width"], row["height"])))
        for row in reference("26.2", "entities")
    ]
    assert [(e.id, e.name, (e.width, e.height)) for e in game_data("26.2").entities.all] == theirs


def test_items_have_their_ids_stack_sizes_and_durability():
    def theirs(row):
        size, damage = (f"minecraft:max_{key}" for key in ("stack_size", "damage"))
        return row["id"], row["components"][size], row["components"].get(damage, 0)

    ours = {i.name: (i.id, i.stack_size, i.max_damage) for i in game_data("26.2").items}
    assert ours == {name: theirs(row) for name, row in reference("26.2", "items").items()}


def test_tools_have_their_rules():
    items = game_data("26.2").items
    for name, row in reference("26.2", "items").items():
        rules = row["components"].get("minecraft:tool", {}).get("rules", [])
        theirs = [(bare(r["blocks"]), r.get("speed"), r.get("correct_for_drops")) for r in rules]
        assert [(r.blocks, r.speed, r.correct_for_drops) for r in items.named(name).tool] == theirs


@BOTH
@pytest.mark.parametrize("kind", ["block", "item"])
def test_tags_have_their_members(version, kind):
    nested = reference(version, f"tags_{kind}")

    def members(name):
        if not name.startswith("#"):
            return {name}
        return set().union(*(members(bare(member)) for member in nested[name[1:]]))

    ours = getattr(game_data(version), f"{kind}_tags")
    assert {tag: ours.get(tag) for tag in nested} == {tag: members(f"#{tag}") for tag in nested}


@BOTH
def test_loot_tables_are_the_games(version):
    theirs = reference(version, "loot_blocks")
    ours = read_table(game_data(version).version, "loot")
    assert {name: ours.get(name) for name in theirs} == theirs


@BOTH
@pytest.mark.parametrize("registry", ["damage_type", "dimension_type", "enchantment"])
def test_registries_have_their_names(version, registry):
    ours = read_table(game_data(version).version, "registries")[registry]
    assert list(ours) == sorted(reference(version, f"{registry}s"))


def captured_tags(version):
    """Registry to tag to ids, from the packet that a server sent."""
    lines = shared(f"vanilla/packets/{version}.jsonl").read_text("utf-8").splitlines()
    (packet,) = (row for row in map(json.loads, lines) if row["name"] == "tags")
    stream = io.BytesIO(bytes.fromhex(packet["hex"]))

    def number():
        byte = stream.read(1)[0]
        return byte if byte < 128 else byte - 128 + (number() << 7)

    def named(read):
        return {bare(stream.read(number()).decode()): read() for _ in range(number())}

    number()  # the packet's id
    return named(lambda: named(lambda: {number() for _ in range(number())}))


@pytest.mark.parametrize("version", ["1.20.1", "1.21.8"])
@pytest.mark.parametrize("kind", ["block", "item"])
def test_tags_have_the_ids_that_a_server_sent(version, kind):
    game, theirs = game_data(version), captured_tags(version)[kind]
    things, tags = getattr(game, f"{kind}s"), getattr(game, f"{kind}_tags")
    assert {tag: {things.named(name).id for name in tags[tag]} for tag in theirs} == theirs
