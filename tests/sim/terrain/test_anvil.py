"""Reading saves that the tests write themselves."""

import random
import zlib

import numpy as np
import pytest

from actors.game import NEWEST, OLDEST, game_data
from actors.protocol import nbt
from actors.sim.server.terrain import MIN_Y, AnvilTerrain, WorldFileError
from tests.sim.terrain.saves import block, chunk, record, section, write_region

GOLD = chunk(section(0, [block("gold_block")]))


@pytest.fixture(scope="module")
def game():
    return game_data(NEWEST)


def load(game, folder, root):
    write_region(folder, {(0, 0): record(root)})
    return AnvilTerrain(game, folder)


def is_gold(game, column):
    return (column[-MIN_Y : 16 - MIN_Y] == game.blocks.state("gold_block")).all()


@pytest.mark.parametrize("kinds", [2, 16, 17, 33, 300])
def test_blocks_land_in_their_places(game, tmp_path, kinds):
    names = [each.name for each in game.blocks.all[:kinds]]
    indices = np.random.default_rng(kinds).integers(kinds, size=4096)
    terrain = load(game, tmp_path, chunk(section(-3, list(map(block, names)), indices)))
    expected = np.zeros((384, 16, 16), np.uint16)
    expected[16:32].flat = [game.blocks.state(names[index]) for index in indices]
    assert np.array_equal(terrain.column(0, 0), expected)


@pytest.mark.parametrize("compression", [1, 2, 3])
@pytest.mark.parametrize("external", [False, True])
def test_each_compression_is_read(game, tmp_path, compression, external):
    content = record(GOLD, compression)
    if external:
        (tmp_path / "c.-33.70.mcc").write_bytes(content[1:])
        content = bytes([128 + compression])
    write_region(tmp_path, {(-33, 70): content})
    assert is_gold(game, AnvilTerrain(game, tmp_path).column(-33, 70))


@pytest.mark.parametrize("inner", ["region", "dimensions/minecraft/overworld/region"])
def test_the_world_folder_will_do(game, tmp_path, inner):
    write_region(tmp_path / "我的 [world]" / inner, {(0, 0): record(GOLD)})
    assert is_gold(game, AnvilTerrain(game, str(tmp_path / "我的 [world]")).column(0, 0))


def test_only_full_chunks_exist(game, tmp_path):
    statuses = ["full", "minecraft:full", "minecraft:carvers"]
    write_region(tmp_path, {(x, 0): record(chunk(status=s)) for x, s in enumerate(statuses)})
    (tmp_path / "r.-1.0.mca").touch()
    (tmp_path / "r.1.0.mca.bak").write_text("not a region")
    terrain = AnvilTerrain(game, tmp_path)
    assert [x for x in range(-40, 40) if terrain.column(x, 0) is not None] == [0, 1]
    assert list(terrain.saved_chunks()) == [(0, 0), (1, 0), (2, 0)]


def test_sections_outside_the_world_or_without_blocks_are_skipped(game, tmp_path):
    outside = [section(y, [block("stone")]) for y in (-5, 20)]
    assert not load(game, tmp_path, chunk(*outside, {"Y": nbt.Byte(3)})).column(0, 0).any()


@pytest.mark.parametrize(
    ("version", "saved", "name", "properties"),
    [
        (NEWEST, block("grass"), "short_grass", {}),
        (OLDEST, block("short_grass"), "grass", {}),
        (NEWEST, block("chain", axis="x"), "iron_chain", {"axis": "x"}),
        (OLDEST, block("iron_chain", axis="z"), "chain", {"axis": "z"}),
        (
            OLDEST,
            block("zombie_head", powered="true", rotation="5"),
            "zombie_head",
            {"rotation": "5"},
        ),
        (NEWEST, block("oak_leaves", distance="2"), "oak_leaves", {"distance": "2"}),
        (OLDEST, block("note_block", instrument="trumpet", note="3"), "note_block", {"note": "3"}),
        (NEWEST, "minecraft:oak_slab", "oak_slab", {}),
        (NEWEST, {"": "minecraft:oak_slab"}, "oak_slab", {}),
        (
            NEWEST,
            {"id": "minecraft:oak_log", "properties": {"axis": "x"}},
            "oak_log",
            {"axis": "x"},
        ),
    ],
)
def test_blocks_are_mapped_into_the_served_version(tmp_path, version, saved, name, properties):
    game = game_data(version)
    terrain = load(game, tmp_path, chunk(section(0, [saved])))
    assert terrain.column(0, 0)[-MIN_Y, 0, 0] == game.blocks.state(name, **properties)
    assert not terrain.substituted


def test_unknown_blocks_become_stone_and_are_counted_once(tmp_path):
    game = game_data(OLDEST)
    palette = [block("air"), block("crafter"), block("mod:dirt"), block("vault")]
    terrain = load(game, tmp_path, chunk(section(0, palette, [1, 1, 1, 2])))
    terrain.column(0, 0)
    assert terrain.column(0, 0)[-MIN_Y, 0, :5].tolist() == [game.blocks.state("stone")] * 4 + [0]
    assert terrain.substituted == {"crafter": 3, "mod:dirt": 1}


def test_spawn_is_in_the_middle_of_the_full_chunks(game, tmp_path):
    ground = section(0, [block("grass_block")])
    statuses = {(x, z): "full" if max(x, z) < 5 else "biomes" for x in range(16) for z in range(16)}
    write_region(tmp_path, {at: record(chunk(ground, status=s)) for at, s in statuses.items()})
    x, y, z = AnvilTerrain(game, tmp_path).spawn()
    assert (x // 16, y, z // 16) == (2, 16, 2)


def test_spawn_leaves_the_middle_for_dry_land(game, tmp_path):
    tops = ["sand", "lava", "water", "oak_log", "water"]
    chunks = [chunk(section(0, [block("stone")]), section(1, [block(top)])) for top in tops]
    write_region(tmp_path, {(x, 0): record(root) for x, root in enumerate(chunks)})
    x, y, z = AnvilTerrain(game, tmp_path).spawn()
    assert (x // 16, y, z // 16) == (0, 32, 0)


def test_spawn_is_on_the_surface_of_a_world_of_water(game, tmp_path):
    assert load(game, tmp_path, chunk(section(3, [block("water")]))).spawn()[1] == 64


def test_a_world_with_no_full_chunk_has_no_spawn(game, tmp_path):
    with pytest.raises(WorldFileError, match="no chunk is fully generated"):
        load(game, tmp_path, chunk(status="biomes")).spawn()


def test_a_folder_without_a_world_is_refused(game, tmp_path):
    with pytest.raises(WorldFileError, match="nowhere: no such folder"):
        AnvilTerrain(game, tmp_path / "nowhere")
    with pytest.raises(WorldFileError, match="no region files"):
        AnvilTerrain(game, tmp_path)
    (tmp_path / "r.0.0.mca").touch()
    with pytest.raises(WorldFileError, match="hold no chunks"):
        AnvilTerrain(game, tmp_path)


@pytest.mark.parametrize("root", [{"Level": {"Status": "full"}}, GOLD | {"DataVersion": 2844}])
def test_an_old_world_is_refused_on_opening(game, tmp_path, root):
    with pytest.raises(WorldFileError, match=r"r\.0\.0\.mca: chunk 0, 0 .* before 1\.18"):
        load(game, tmp_path, root)


def states(container):
    return record(chunk({"Y": nbt.Byte(0), "block_states": container}))


TWO = [block("air"), block("stone")]
BAD_RECORDS = {
    "LZ4": b"\4LZ4Block",
    "unknown compression type 9": b"\x09abc",
    "length of 0": b"",
    "cut short inside its compressed data": record(GOLD)[:-6],
    "incorrect header check": b"\2not zlib",
    "NBT ends too early": record(GOLD, 3)[:-9],
    "'Status' is missing": record({"DataVersion": 3465, "Entities": []}),
    "'sections' is missing or of the wrong type": record(GOLD | {"sections": 3}),
    "'Name' is missing": states({"palette": [7]}),
    "'axis' is missing or of the wrong type": states({"palette": [block("oak_log", axis=[1])]}),
    "empty palette": states({"palette": []}),
    "'data' is missing": states({"palette": TWO}),
    "5 longs instead of 256": states({"palette": TWO, "data": np.zeros(5, np.int64)}),
    "not in its section's palette": record(chunk(section(0, TWO, [2]))),
}


@pytest.mark.parametrize("cause", BAD_RECORDS)
def test_a_bad_chunk_is_named_and_spares_the_others(game, tmp_path, cause):
    write_region(tmp_path, {(0, 0): record(GOLD), (3, 4): BAD_RECORDS[cause]})
    terrain = AnvilTerrain(game, tmp_path)
    with pytest.raises(WorldFileError, match=rf"r\.0\.0\.mca: chunk 3, 4 .*{cause}"):
        terrain.column(3, 4)
    assert is_gold(game, terrain.column(0, 0))


def test_inflation_is_bounded(game, tmp_path):
    write_region(tmp_path, {(0, 0): b"\2" + zlib.compress(bytes(33 * 2**20), 1)})
    with pytest.raises(WorldFileError, match="larger than the limit of 32 MiB"):
        AnvilTerrain(game, tmp_path)


def test_a_missing_external_file_is_named(game, tmp_path):
    write_region(tmp_path, {(1, 2): bytes([130])})
    with pytest.raises(WorldFileError, match=r"c\.1\.2\.mcc: cannot be read"):
        AnvilTerrain(game, tmp_path)


@pytest.mark.parametrize("length", [1, 4096, 8192, 8194, 8197, -1])
def test_a_cut_file_is_named(game, tmp_path, length):
    path = write_region(tmp_path, {(0, 0): record(GOLD)})
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(WorldFileError, match=r"r\.0\.0\.mca: .*cut short"):
        AnvilTerrain(game, tmp_path)


def test_random_damage_raises_nothing_but_world_file_errors(game, tmp_path):
    root = chunk(section(0, [block("oak_log", axis="x")]), section(1, [block("stone")]))
    path = write_region(tmp_path, {(0, 0): record(root, 3)})
    whole, rng, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[rng.choice([*range(4), *range(8192, len(whole))])] = rng.randrange(256)
        path.write_bytes(damaged)
        try:
            AnvilTerrain(game, tmp_path).column(0, 0)
        except WorldFileError as error:
            assert str(tmp_path) in str(error)
            refused += 1
    assert refused > 100
