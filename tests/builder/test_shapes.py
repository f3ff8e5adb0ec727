"""The words of a text beyond legend, layers and boxes."""

import re

import pytest

from actors.builder.blueprint import BadBlueprint, Frame
from actors.builder.text import parse_text, to_text
from actors.game import BlockPos
from tests.builder.test_blueprints import BLOCKS, drawn, parsed


def plan(text, y=0):
    """A layer from above: # for a block, . for air."""
    blueprint = parse_text(BLOCKS, text)
    xs, zs = (range(blueprint.low[axis], blueprint.high[axis] + 1) for axis in (0, 2))
    rows = ((blueprint.cells.get(BlockPos(x, y, z)) for x in xs) for z in zs)
    return " ".join("".join("#."[w.block.air] if w else "~" for w in row) for row in rows)


@pytest.mark.parametrize(
    ("text", "y", "rows"),
    [
        ("walls stone 0,0,0 3,1,2", 1, "#### #~~# ####"),
        ("cylinder stone 0,0,0 3,2,3", 2, "~##~ #### #### ~##~"),
        ("hollow cylinder stone 9,0,9 radius 2 height 3", 2, "~###~ ##.## #...# ##.## ~###~"),
        ("cylinder stone 0,0,0 radius 2 height 2 along x", 2, "~~ ## ## ## ~~"),
        ("hollow sphere glass 0,0,0 radius 2", 0, "~###~ #...# #...# #...# ~###~"),
        ("sphere glass 0,0,0 radius 2", -2, "~~~~~ ~###~ ~###~ ~###~ ~~~~~"),
        ("hollow dome glass 0,0,0 4,2,4", 0, "~###~ #...# #...# #...# ~###~"),
        ("hollow dome glass 0,0,0 4,2,4", 2, "~~~~~ ~###~ ~###~ ~###~ ~~~~~"),
        ("cone stone 0,0,0 3,9,3", 9, "~~~~ ~##~ ~##~ ~~~~"),
    ],
)
def test_round_shapes_and_walls(text, y, rows):
    assert plan(text, y) == rows


def test_a_gable_has_stairs_that_climb_to_a_ridge_of_slabs_and_filled_ends():
    cells = parsed("gable stone_brick_stairs 0,4,0 0,4,2 along x overhang 1 ends oak_planks")
    up = "stone_brick_stairs[half=bottom,facing={},shape=straight]".format
    assert {at[1:]: block for at, block in cells.items() if at[0] == 0} == {
        (3, -1): up("south"),
        (4, 0): up("south"),
        (4, 1): "oak_planks",
        (5, 1): "stone_brick_slab[type=bottom]",
        (4, 2): up("north"),
        (3, 3): up("north"),
    }
    assert cells[-1, 5, 1] == cells[1, 5, 1] == cells[0, 5, 1] and (1, 4, 1) not in cells


def test_a_hip_roof_turns_its_corners_and_may_be_cut_flat():
    cells = parse_text(BLOCKS, "hip oak_stairs 0,0,0 6,1,5").cells
    course = {at[::2]: w.properties for at, w in cells.items() if at.y == 0}
    sides = {(3, 0): "south", (3, 5): "north", (0, 2): "east", (6, 2): "west"}
    assert len(course) == 22 and {at: course[at]["facing"] for at in sides} == sides
    assert course[0, 0] == {"half": "bottom", "facing": "east", "shape": "outer_right"}
    assert cells.high.y == 1 and str(cells[BlockPos(3, 1, 2)]) == "oak_slab[type=top]"


@pytest.mark.parametrize(
    ("state", "in_x", "in_z"),
    [
        ("oak_stairs[facing=east,shape=inner_left]", "west inner_right", "east inner_right"),
        ("oak_door[facing=north,hinge=left]", "north right", "south right"),
        ("oak_sign[rotation=3]", "13", "5"),
        ("rail[shape=north_east]", "north_west", "south_east"),
        ("rail[shape=east_west]", "east_west", "east_west"),
        ("chest[facing=south,type=left]", "south right", "north right"),
        ("oak_log[axis=x]", "x", "x"),
    ],
)
def test_a_mirror_mirrors_the_blocks_too(state, in_x, in_z):
    text = (
        f"mirror x between 0 and 5\nset {state} 1,0,1\nend\nmirror z at 3\nset {state} 1,0,1\nend"
    )
    cells = parse_text(BLOCKS, text).cells
    for cell, expected in (((4, 0, 1), in_x), ((1, 0, 5), in_z)):
        values = [cells[BlockPos(*cell)].properties[key] for key in re.findall(r"(\w+)=", state)]
        assert " ".join(values) == expected


def test_parts_repeats_and_parameters_together():
    text = """param n = 2 from 1 to 3
    param wood = oak
    w = {wood}_fence[west=true]
    W = glass
    part post
      layer
      wW
    end part
    move 10,0,0
    repeat n by 3,0,0 as i
      place post 0,i,0 turn 90
      if i == n-1
        place post (0, i, (n+1)*2) mirror x
        set w 0,i+1,0
      end if
    end repeat"""
    assert drawn(parse_text(BLOCKS, text, values={"wood": "birch"})) == {
        (10, 0, 0): "birch_fence[north=true]",
        (10, 0, 1): "glass",
        (13, 1, 0): "birch_fence[north=true]",
        (13, 1, 1): "glass",
        (13, 1, 6): "glass",
        (14, 1, 6): "birch_fence[east=true]",
        (13, 2, 0): "birch_fence[west=true]",
    }


def test_a_mix_keeps_its_shares_and_each_cell_its_block_when_the_text_is_edited():
    wall = parsed("box 70% stone, 20%andesite + tuff -20,0,0 19,49,0")
    shares = [sum(b == name for b in wall.values()) / 20 for name in ("stone", "andesite", "tuff")]
    assert shares == pytest.approx([70, 20, 10], abs=2.5)
    edited = parsed("M = 70%stone,20%andesite,10%tuff\nset dirt 0,-1,0\nbox M -20,0,0 25,49,0")
    assert wall.items() <= edited.items()
    row = "".join(wall[x, 0, 0][0] for x in range(16))
    assert row == "sssaasastsssssss"  # Or an upgrade would rebuild every mixed wall.


def test_signs_and_frames_keep_their_words_and_read_back_from_text():
    text = r"""S = oak_sign[facing=south] TEXT "A  // \"ｂ\"" "" “{c}” "" // a comment
    set item_frame[facing=west] 1,0,0 holds Diamond Sword
    layer
    S"""
    blueprint = parse_text(BLOCKS, text)
    sign, air = blueprint.cells.values()
    assert (sign.block.name, sign.text) == ("oak_wall_sign", ('A  // "ｂ"', "", "{c}"))
    assert air.block.air and air.frame == Frame("item_frame", "west", "diamond_sword")
    assert blueprint.rotated(90).cells[BlockPos(0, 0, 1)].frame.facing == "north"
    assert parse_text(BLOCKS, to_text(blueprint), needs_end=True).cells == blueprint.cells


def test_the_new_words_may_still_be_rows():
    legend = "".join(f"{letter} = stone\n" for letter in "endifst{}")
    assert len(parsed(f"{legend}layer\nend\nset\n{{i}}\nend")) == 9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("set stone 0,0,0\nrepeat 2 by 1,0,0\nset stone 0,0,0", 'line 2: this has no "end repeat"'),
        ("repeat 2 by 1,0,0\nend part", "line 2: 'end part' ends no part"),
        ("part a\nplace a 0,0,0\nend part", "line 2: no part a is defined above"),
        ("if 1\n" * 9, "line 9: this is nested more than 8"),
        ("repeat 500 by 0,9,0\n\nset stone 0,0,0\nend", "line 3: the blueprint is too large: 1 x"),
        ("repeat 99 as i\nbox stone 0,0,0 150,150,150\nend", "line 2: .* repeats too much"),
        ("repeat 512 as i\n" * 4 + "end\n" * 4, "line 4: .* repeats too much"),
        ("sphere stone 0,0,0 radius 255", "line 1: the blueprint is too large"),
        ("set stone 9**9**9,0,0", "is not a whole number"),
        ("set stone abs(1),0,0", "is not a whole number"),
        ("let a = 999999\nlet a = a*a", r"line 2: 'a\*a' is too large"),
        ("let a = 0\nset stone 1/a,0,0", "line 2: '1/a' divides by zero"),
        ("set stone w,0,0", "'w' is not a number"),
        ("param w = 4 from 5 to 9", "w is a whole number from 5 to 9"),
        ("hollow gable oak_stairs 0,0,0 4,0,4", "gable does not go with 'hollow'"),
        ("box 100%stone,dirt 0,0,0 1,1,1", "leaves no share"),
        ('S = stone text "a"', "only a sign has text"),
        ('S = oak_sign text "a', "a sign ends its line with"),
        ("F = item_frame", "a frame needs a facing"),
    ],
)
def test_a_fault_names_its_line(text, cause):
    with pytest.raises(BadBlueprint, match=cause):
        parsed(text)
