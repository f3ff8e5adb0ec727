import gzip
import tracemalloc

import numpy as np
import pytest

from actors.builder.blueprint import BadBlueprint
from actors.builder.files import read_file
from actors.builder.text import parse_text
from actors.game import BlockPos, game_data
from actors.protocol import nbt
from tests.builder.sites import HOUSE

BLOCKS = game_data("1.21.11").blocks
TEXT = HOUSE.read_text(encoding="utf-8")


def drawn(blueprint):
    return {tuple(cell): str(wanted) for cell, wanted in blueprint.cells.items()}


def parsed(text, version="1.21.11"):
    return drawn(parse_text(game_data(version).blocks, text))


def saved(folder, data, name="plan.schem"):
    path = folder / name
    path.write_bytes(
        data if isinstance(data, bytes) else gzip.compress(nbt.write(data, named=True))
    )
    return path


def test_layers_go_up_rows_south_and_characters_east():
    assert parsed("# = stone\nlayer\n#.\n~~\nlayers 1-2\n~~\n~#") == {
        (0, 0, 0): "stone",
        (1, 0, 0): "air",
        (1, 1, 1): "stone",
        (1, 2, 1): "stone",
    }


def test_later_shapes_go_over_earlier_ones():
    cells = parsed("hollow box stone 2,2,2 0,0,0\nline glass 0,0,0 2,0,2\nbox air 0,1,1 0,1,1")
    assert len(cells) == 27
    assert [at for at in cells if cells[at] == "air"] == [(0, 1, 1), (1, 1, 1)]
    assert [at for at in cells if cells[at] == "glass"] == [(0, 0, 0), (1, 0, 1), (2, 0, 2)]


@pytest.mark.parametrize("upper", ["D", ".", "~"])
def test_a_door_is_whole_however_its_top_is_drawn(upper):
    assert parsed(f"D = oak_door[facing=east]\nlayer\nD\nlayer\n{upper}") == {
        (0, 0, 0): "oak_door[open=false,facing=east,half=lower]",
        (0, 1, 0): "oak_door[open=false,facing=east,half=upper]",
    }


@pytest.mark.parametrize(
    "data",
    [
        TEXT.upper().encode(),
        TEXT.replace("= ", "= Minecraft:").encode(),
        TEXT.replace("\n", " \t\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("=", "＝").replace(",", "， ").encode(),
        f"```text\n{TEXT}```".encode(),
    ],
    ids=["upper case", "prefixes", "CRLF and BOM", "UTF-16", "full width", "fenced"],
)
def test_other_ways_of_typing_give_the_same_house(tmp_path, data):
    assert drawn(read_file(BLOCKS, saved(tmp_path, data, "house.txt"))) == parsed(TEXT)


@pytest.mark.parametrize(
    ("version", "names"), [("1.20.1", ["grass", "chain"]), ("26.2", ["short_grass", "iron_chain"])]
)
@pytest.mark.parametrize("typed", [("grass", "chain"), ("short_grass", "iron_chain")])
def test_renamed_blocks_resolve(version, names, typed):
    cells = parsed("a={}\nb={}\nlayer\nab".format(*typed), version)
    assert [name.split("[")[0] for name in cells.values()] == names


def test_a_turn_moves_the_cells_and_turns_the_blocks():
    text = "a=oak_stairs[facing=north]\nb=oak_log[axis=x]\nc=oak_sign[rotation=14]\n"
    text += "d=rail[shape=north_east]\ne=oak_fence[west=true]\nlayer\nabc\nde~"
    blueprint = parse_text(BLOCKS, text)
    assert drawn(blueprint.rotated(90)) == {
        (1, 0, 0): "oak_stairs[half=bottom,facing=east]",
        (1, 0, 1): "oak_log[axis=z]",
        (1, 0, 2): "oak_sign[rotation=2]",
        (0, 0, 0): "rail[shape=south_east]",
        (0, 0, 1): "oak_fence[north=true]",
    }
    assert drawn(blueprint.rotated(90).rotated(-90)) == drawn(blueprint)
    with pytest.raises(BadBlueprint, match="not 45"):
        blueprint.rotated(45)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("S = oak_stares", "line 1: unknown block 'oak_stares'; did you mean oak_stairs"),
        ("S = oak_stairs[facing=up]", "facing of oak_stairs is one of north, south"),
        ("S = stone[axis=x]", "stone has no property 'axis'"),
        ("S = oak_stairs[facing=north", "is not a block like"),
        ("S = stone\nS = dirt", "line 2: 'S' is already stone"),
        ("SS = stone", "not a legend line of one character"),
        ("S = stone\nlayer\nSSS\nSQS", "line 4, character 2: 'Q' is not in the legend"),
        ("S = stone\nlayer\nSSS\nSS", "line 4: this row has 2 characters, the first 3"),
        ("S = stone\nlayer\nS S", "has a space"),
        ("S = stone\nlayer\nS\nS\nlayer\nS", "line 5: this layer has 1 rows, the first 2"),
        ("S = stone\nlayer 1\nS\nlayer 3\nS", "layer 2 comes next"),
        ("S = stone\nlayers 1-999999999\nS", "too large"),
        ("box stone 0,0,0 199,199,199", "too large"),
        ("line stone 0,0,0 999999999,0,0", "too large"),
        ("box stone 0,0,0 1,1", "is not a shape"),
        ("B = red_bed\nlayer\nB", "needs a facing"),
        ("D = oak_door\nS = stone\nlayer\nD\nlayer\nS", "also takes up 0,1,0"),
    ],
)
def test_a_faulty_text_is_refused_with_the_cause(text, cause):
    with pytest.raises(BadBlueprint, match=cause):
        parsed(text)


def test_a_text_file_cut_between_layers_is_refused(tmp_path):
    with pytest.raises(BadBlueprint, match="may have been cut"):
        read_file(BLOCKS, saved(tmp_path, TEXT.partition("layer 6")[0].encode(), "house.txt"))


STAIRS = {"Name": "minecraft:oak_stairs", "Properties": {"facing": "west", "since": "later"}}
PALETTE = [{"Name": "minecraft:air"}, {"Name": "minecraft:stone"}, STAIRS]
SPONGE = {"minecraft:air": 0, "minecraft:stone": 1, "minecraft:oak_stairs[facing=west]": 200}
SIZE = {"Width": nbt.Short(2), "Height": nbt.Short(2), "Length": nbt.Short(1)}
VARINTS = bytes([1, 0, 0, 0xC8, 0x01])
V2 = SIZE | {"Version": 2, "Palette": SPONGE, "BlockData": VARINTS}
V3 = {"Schematic": SIZE | {"Version": 3, "Blocks": {"Palette": SPONGE, "Data": VARINTS}}}
STRUCTURE = {
    "size": [2, 2, 1],
    "palette": PALETTE,
    "blocks": [{"pos": [n % 2, n // 2, 0], "state": s} for n, s in enumerate((1, 0, 0, 2))],
}


def region(position, size, palette, packed):
    return {
        "Position": dict(zip("xyz", position, strict=True)),
        "Size": dict(zip("xyz", size, strict=True)),
        "BlockStatePalette": palette,
        "BlockStates": np.array(packed, np.uint64).view(np.int64),
    }


LITEMATIC = {
    "Regions": {
        "floor": region((5, 7, -3), (2, 1, 1), PALETTE, [0b00_01]),
        "roof": region((6, 8, -3), (-2, -1, -1), PALETTE, [0b10_00]),
    }
}
FILES = {"v2": V2, "v3": V3, "structure": STRUCTURE, "litematic": LITEMATIC}


@pytest.mark.parametrize("kind", FILES)
def test_each_format_gives_the_same_cells(tmp_path, kind):
    assert drawn(read_file(BLOCKS, saved(tmp_path, FILES[kind]))) == {
        (0, 0, 0): "stone",
        (1, 0, 0): "air",
        (0, 1, 0): "air",
        (1, 1, 0): "oak_stairs[facing=west]",
    }


def test_a_litematic_value_may_straddle_two_longs(tmp_path):
    palette = [{"Name": name} for name in ("air", "dirt", "sand", "clay", "ice", "glass")]
    root = {"Regions": {"r": region((0, 0, 0), (22, 1, 1), palette, [1 << 63, 0b10])}}
    assert read_file(BLOCKS, saved(tmp_path, root)).cells[BlockPos(21, 0, 0)].block.name == "glass"


@pytest.mark.parametrize("kind", FILES)
def test_a_file_cut_anywhere_is_refused_and_no_damage_crashes(tmp_path, kind):
    plain = nbt.write(FILES[kind], named=True)
    packed = gzip.compress(plain)
    for data in [whole[:end] for whole in (plain, packed) for end in range(2, len(whole), 7)]:
        with pytest.raises(BadBlueprint, match="cut short"):
            read_file(BLOCKS, saved(tmp_path, data))
    refused = 0
    for at in range(0, len(plain), 3):
        try:
            read_file(BLOCKS, saved(tmp_path, plain[:at] + b"\x07" + plain[at + 1 :]))
        except BadBlueprint:
            refused += 1
    assert refused > len(plain) / 6


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (V2 | {"Width": nbt.Short(-1)}, "too large: 65535 x 2 x 1"),
        (V2 | {"Version": 4}, "version 4"),
        (V2 | {"BlockData": VARINTS[:2]}, "holds 2 blocks, and its size takes 4"),
        (V2 | {"Palette": {"stone": 0}}, "block number 1 is not in its palette"),
        (V2 | {"Palette": SPONGE | {"create:cog": 1}}, "lacks one of its blocks.*create:cog"),
        (STRUCTURE | {"size": [2**30] * 3}, "too large"),
        ({"Regions": {"r": region((0, 0, 0), (-(2**30), 9, 9), PALETTE, [0])}}, "too large"),
        ({"Materials": "Pocket", "Width": 1}, "Pocket edition"),
        ({"Data": {}}, "not a Sponge schematic"),
        (b"\x89PNG", "not a Java Edition NBT file"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, data, cause):
    with pytest.raises(BadBlueprint, match=f"plan.schem: .*{cause}"):
        read_file(BLOCKS, saved(tmp_path, data))


def test_a_gzip_bomb_is_not_unpacked(tmp_path):
    path = saved(tmp_path, gzip.compress(bytes(64 << 20), 1))
    tracemalloc.start()
    try:
        with pytest.raises(BadBlueprint, match="over 16 MiB"):
            read_file(BLOCKS, path)
        assert tracemalloc.get_traced_memory()[1] < 32 << 20
    finally:
        tracemalloc.stop()
