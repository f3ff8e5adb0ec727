"""What the world makes of a mod's blocks and entities, and of packets that it cannot read."""

import itertools
import random
from uuid import UUID

import attrs
import pytest

from actors.connection.chat.arguments import message_argument
from actors.game import BlockPos, Stack, Vec3, game_data
from actors.game.mods import Mods
from actors.game.numbering import Numbering
from actors.gate import whose_block, whose_mob
from actors.hands import aim
from actors.protocol import Side
from actors.protocol import messages as m
from actors.protocol.adapters.stacks import Patch
from actors.protocol.overlays import describe
from actors.runtime import BodyError
from tests.protocol.samples import from_server, received, wire
from tests.support.bare_world import bare_world, empty_world

VERSION = "1.21.11"
GAME = game_data(VERSION)
FIRST = GAME.blocks.state_count


def renumber(world, **registries):
    world.apply(m.Renumbered(Numbering().updated(registries)))


def with_blocks(world, names):
    renumber(world, block={name: len(GAME.blocks.all) + n for n, name in enumerate(names)})


def show(world, numbers):
    cells = {BlockPos(n % 16, 70, n // 16): number for n, number in enumerate(numbers)}
    unknown = world.game.blocks.unknown_state
    world.apply(m.BlockChanges(tuple((cell, unknown) for cell in cells), cells))
    return list(cells)


async def test_numbers_that_come_in_play_name_menus_and_earlier_tags():
    world = empty_world(VERSION)
    world.apply(m.Tags({"item": {"c:gems": (5000, 1)}}))
    renumber(world, item={"gems:ruby": 5000}, menu={"gems:press": 0})
    assert world.game.item_tags["c:gems"] == {"gems:ruby", "stone"}
    world.apply(m.OpenWindow(1, 0, "Press"))
    assert (world.slots.open.menu, world.slots.open.own_slots) == ("gems:press", None)


@pytest.mark.parametrize("seed", range(8))
async def test_a_state_is_never_given_a_wrong_name(seed):
    rng, world, names = random.Random(seed), bare_world(VERSION), [f"a:b{n}" for n in range(12)]
    counts = {name: rng.choice([1, 1, 2, 6]) for name in names}
    mods = Mods(fewest_states={name: rng.choice([1, n]) for name, n in counts.items()})
    world.game = world.game.renumbered(Numbering(), mods)
    with_blocks(world, names)
    truth = [name for name in names for _ in range(counts[name])]
    cells = show(world, range(FIRST, FIRST + len(truth)))
    for at in rng.sample(range(len(truth)), len(truth)):
        world.modded.learn(FIRST + at, truth[at])
        named = [world.terrain.block(cell).name for cell in cells]
        assert all(ours in ("unknown", real) for ours, real in zip(named, truth, strict=True))
    assert named == truth


async def test_one_known_state_names_those_that_it_leaves_no_room_for():
    world = bare_world(VERSION)
    with_blocks(world, ["a:a", "a:b", "a:c", "a:d"])
    cells = show(world, range(FIRST, FIRST + 5))
    world.modded.learn(FIRST + 2, "a:c")
    named = [world.terrain.block(cell).name for cell in cells]
    assert named == ["a:a", "a:b", "a:c", "unknown", "unknown"]
    world.modded.learn(FIRST + 2, "a:a")  # The mod has been updated.
    assert world.terrain.block(cells[1]).name == "a:a"
    assert not any(whose_block(world, cell).is_free for cell in cells)


async def test_what_was_learnt_with_other_blocks_is_not_used():
    world = bare_world(VERSION)
    with_blocks(world, ["a:a", "a:b"])
    world.modded.resume({"another digest": {FIRST + 3: "a:b"}}, print)
    assert world.terrain.block(*show(world, [FIRST + 3])).name == "unknown"


async def test_metadata_shows_whether_a_mods_entity_lives():
    world = bare_world(VERSION)
    renumber(world, entity_type={"a:cart": 900})
    for number, kind in ((5, 900), (6, 901)):
        kind = world.game.entities.of_id(kind)
        world.apply(m.SpawnEntity(number, UUID(int=number), kind, Vec3(3, 64, 3)))
    assert [mob.type.name for mob in world.entities.mobs] == ["a:cart"]
    world.apply(m.EntityData(5, {9: ("int", 1)}))
    world.apply(m.EntityData(6, {9: ("float", 8.0)}))
    assert [(mob.type.name, mob.health) for mob in world.entities.mobs] == [("unknown", 8.0)]


async def test_an_animal_whose_metadata_is_cut_short_may_be_tame():
    world = bare_world(VERSION)
    world.apply(m.SpawnEntity(5, UUID(int=5), GAME.entities.named("wolf"), Vec3(3, 64, 3)))
    assert whose_mob(world, world.entities.get(5)).is_free
    world.apply(*from_server(VERSION, "entity_metadata", b"\x05\x0a\x7f\x01\xff"))
    assert not whose_mob(world, world.entities.get(5)).is_free


async def test_an_unreadable_chunk_replaces_the_old_one_and_is_said_to_be_unreadable():
    world = bare_world(VERSION)
    (lost,) = from_server(VERSION, "map_chunk", bytes(8) + b"\x7f")
    world.apply(lost.salvaged)
    with pytest.raises(BodyError, match="could not read the chunk"):
        aim.known_block(world, BlockPos(1, 63, 1))


def test_whispers_are_still_signed_without_a_command_tree():
    (lost,) = from_server(VERSION, "declare_commands", b"\x01\x02\x00\x01a\x7f\x00")
    found = [message_argument(lost.salvaged, each) for each in ("w Ann a b", "me hops", "time set")]
    assert found == [("message", "a b"), ("action", "hops"), None]


def strange_wires():
    listed = describe(GAME.version).get("SlotComponentType")[1]["mappings"]
    numbers = {name.replace("map_id", "a:charge"): int(n) for n, name in listed.items()}
    server, client = wire(GAME, Side.SERVER), wire(GAME, Side.CLIENT)
    client.renumber(Numbering().updated({"data_component_type": numbers}))
    return server, client


STRANGE = Stack(GAME.items.named("bow"), damage=3, extra=Patch({"damage": 3, "map_id": 1}))
DIRT = Stack(GAME.items.named("dirt"), 9)


async def test_slots_are_kept_up_to_the_unreadable_one_and_later_ones_by_single_updates():
    (server, client), world = strange_wires(), empty_world(VERSION)
    slots = (*[None] * 42, DIRT, STRANGE, DIRT, None)
    world.apply(received(client, server.send(m.WindowItems(0, 7, slots)))[0].salvaged)
    bow = world.slots[43]
    assert (world.slots[42], bow.name, bow.damage, bow.is_precious) == (DIRT, "bow", 3, True)
    assert (world.slots.own.unread, world.slots.own.state_id) == ({44, 45}, 7)
    for update in (m.SetSlot(0, 8, 44, DIRT), m.SetInventorySlot(45, None), m.SetCursor(None)):
        assert world.slots.uncertain
        world.apply(update)
    assert not world.slots.uncertain


def test_a_dropped_item_with_an_unknown_component_is_still_named():
    server, client = strange_wires()
    (data,) = received(client, server.send(m.EntityData(5, {8: ("item_stack", STRANGE)})))
    assert (data.entries[8][1].name, data.partial) == ("bow", True)


def test_damage_around_an_unknown_component_never_raises():
    (server, client), rng = strange_wires(), random.Random(2)
    box = attrs.evolve(DIRT, contents=(STRANGE,))
    sent = m.WindowItems(0, 1, (DIRT, box, STRANGE, DIRT)), m.SetCursor(STRANGE)
    kinds = set()
    for message in itertools.islice(itertools.cycle(sent), 1500):
        data = bytearray(server.send(message))
        data[rng.randrange(2, len(data))] = rng.randrange(256)
        kinds |= {type(getattr(each, "salvaged", each)) for each in received(client, bytes(data))}
    assert kinds == {m.WindowItems, m.SetCursor, type(None)}
