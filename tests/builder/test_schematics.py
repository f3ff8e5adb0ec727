"""Files beyond the plainest: old, large, of other versions, and those that we write."""

import json
import tracemalloc

import numpy as np
import pytest

from actors.builder.blueprint import ORIGIN, BadBlueprint, Blueprint, Wanted
from actors.builder.files import SUFFIXES, read_file, write_file
from actors.builder.grid import Grid
from actors.builder.stored import from_bytes, to_bytes
from actors.builder.substitutes import with_known_items
from actors.builder.text import parse_text
from actors.game import BlockPos, game_data
from actors.protocol import nbt
from tests.builder.test_blueprints import BLOCKS, SIZE, SPONGE, V2, drawn, saved
from tests.support.needs import shared

GAME, OLD = game_data("1.21.11"), game_data("1.20.1")


def test_mcedit_ids_become_blocks_and_halves_tell_each_other_what_they_know(tmp_path):
    cells = [(53, 6), (64, 3), (175, 4), (68, 5), (200, 0), (35, 14), (64, 8), (175, 10), (0, 0)]
    ids, data = zip(*cells, (188, 0), strict=True)
    sign = {"x": 3, "y": 0, "z": 0, "Text1": '{"text":"Inn"}', "Text2": "open"}
    root = SIZE | {"Width": nbt.Short(5), "Materials": "Alpha", "TileEntities": [sign]}
    root |= {"Blocks": bytes(ids), "Data": bytes(data), "AddBlocks": bytes([0, 0, 1, 0, 0])}
    path = saved(tmp_path, root, "old.schematic")
    with pytest.raises(BadBlueprint, match="lacks one of its blocks: legacy:456"):
        read_file(BLOCKS, path)
    blueprint = read_file(BLOCKS, path, "legacy:456 = glass")
    assert list(drawn(blueprint).values()) == [
        "oak_stairs[half=top,facing=south]",
        "oak_door[hinge=left,half=lower,facing=north,open=false]",
        "rose_bush[half=lower]",
        "oak_wall_sign[facing=east]",
        "glass",
        "red_wool",
        "oak_door[hinge=left,half=upper,facing=north,open=false]",
        "rose_bush[half=upper]",
        "air",
        "spruce_fence",
    ]
    assert blueprint.cells[BlockPos(3, 0, 0)].text == ("Inn", "open")


def test_a_minecollab_task_gets_the_facings_that_it_leaves_out(tmp_path):
    plans = [["oak_door", "air"], ["red_bed", "red_bed"]], [["oak_door", "torch"], ["air", "stone"]]
    levels = [{"coordinates": [-9, y, 4], "placement": plan} for y, plan in enumerate(plans, -60)]
    task = {"blueprint": {"levels": levels}}
    cells = drawn(read_file(BLOCKS, saved(tmp_path, json.dumps({"a": task}).encode(), "a.json")))
    assert cells[0, 1, 0] == "oak_door[open=false,half=upper]"
    assert cells[1, 0, 1] == "red_bed[facing=east,part=head]"
    assert cells[1, 1, 0] == "wall_torch[facing=north]"
    for document, cause in (({"a": task, "b": task}, "2 tasks"), ({"a": 1}, "no MineCollab")):
        with pytest.raises(BadBlueprint, match=cause):
            read_file(BLOCKS, saved(tmp_path, json.dumps(document).encode(), "a.json"))


def test_lacking_blocks_are_all_named_or_substituted_and_reported(tmp_path):
    palette = {"air": 0, "crafter": 1, "tuff_brick_stairs[facing=west]": 200, "never:used": 7}
    path = saved(tmp_path, V2 | {"Palette": palette})
    with pytest.raises(BadBlueprint, match=r"its blocks: crafter, tuff_brick_stairs$"):
        read_file(OLD.blocks, path)
    blueprint = read_file(OLD.blocks, path, "auto, crafter=dropper, dirt=stone")
    assert drawn(blueprint)[1, 1, 0] == "stone_brick_stairs[facing=west]"
    made = "dropper for crafter", "stone_brick_stairs for tuff_brick_stairs", "it has no dirt"
    assert blueprint.substituted == from_bytes(BLOCKS, to_bytes(blueprint)).substituted == made
    text = "set pale_oak_log 0,0,0\nset item_frame[facing=up] 0,1,0 holds mace"
    blueprint = parse_text(OLD.blocks, text, substitute="auto")
    made = with_known_items(OLD, blueprint, "auto").substituted
    assert made == ("oak_log for pale_oak_log", "nothing for mace")
    with pytest.raises(BadBlueprint, match="no item mace"):
        with_known_items(OLD, blueprint, None)
    with pytest.raises(BadBlueprint, match="did you mean"):
        parse_text(OLD.blocks, "set oak_plamks 0,0,0", substitute="auto")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("game", [OLD, GAME], ids=["1.20.1", "1.21.11"])
def test_what_we_write_reads_back(tmp_path, game, suffix):
    text = """box stone 0,0,0 2,0,1\nbox air 0,1,0 1,1,1
    set oak_sign[rotation=2,waterlogged=true] 0,1,0 text "\\"a\\"" "" "[1]"
    set glow_item_frame[facing=up] 1,1,1 holds clock"""
    blueprint = parse_text(game.blocks, text)
    write_file(game, blueprint, path := tmp_path / f"plan{suffix}")
    assert read_file(game.blocks, path).cells == blueprint.cells


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".schem", ".litematic"])
def test_four_million_cells_are_read_and_turned_in_little_memory(tmp_path, suffix):
    states = BLOCKS.named("redstone_wire").states[:300]
    kinds = [Wanted(BLOCKS.of_state(state), BLOCKS.properties(state)) for state in states]
    indices = np.resize(np.arange(300, dtype=np.uint16), (16, 512, 512))
    write_file(GAME, Blueprint(Grid(ORIGIN, indices, kinds)), path := tmp_path / f"big{suffix}")
    tracemalloc.start()
    try:
        blueprint = read_file(BLOCKS, path)
        assert len(blueprint.rotated(90).cells) == 4_194_304
        assert tracemalloc.get_traced_memory()[1] < 64 << 20
    finally:
        tracemalloc.stop()
    table = np.array([kinds.index(kind) if kind else -1 for kind in blueprint.cells.kinds])
    assert (table[blueprint.cells.indices] == indices).all()


@pytest.mark.parametrize("sides", [(513, 1, 1), (512, 17, 512)])
def test_past_the_limits_the_size_alone_refuses_it(tmp_path, sides):
    size = dict(zip(SIZE, map(nbt.Short, sides), strict=True))
    with pytest.raises(BadBlueprint, match="limits are 512 a side and 4,194,304 cells"):
        read_file(BLOCKS, saved(tmp_path, size | {"Version": 2, "Palette": SPONGE}))


@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        # The litematics and MineCollab's tasks state these totals themselves.
        ("brewer.litematic", 1262),
        ("litematic-rose-farm.litematic", 979),
        ("quarry.litematic", 26231),
        ("church_one_agent.json", 337),
        ("pyramid.json", 168),
        ("Evaluator.schem", 5957),
        ("smallhouse1.schem", 3201),
        ("uss-texas.schem", 54273),
        ("viking-house1.schematic", 2492),
    ],
)
def test_other_peoples_files_load(name, blocks):
    counts = read_file(BLOCKS, shared(f"vanilla/schematics/{name}")).cells.counts()
    assert sum(count for kind, count in counts if not kind.block.air) == blocks
