"""Whose a block is, on a flat world whose ground is at y=63."""

import numpy as np
import pytest

from actors.game import BlockPos, game_data
from actors.gate import Land, Owner
from actors.gate.signs import Sign
from actors.world import Terrain
from actors.world.claims import Claim, Claims, Maker, Share
from actors.world.limits import Area

GAME = game_data("1.21.11")


class Plain:
    def __init__(self):
        self.terrain, self.claims = Terrain(GAME.blocks, 0, 128), Claims()
        column = np.zeros((128, 16, 16), np.uint16)
        for top, name in ((64, "grass_block"), (63, "dirt"), (60, "stone")):
            column[:top] = GAME.blocks.state(name)
        for x in range(-3, 3):
            for z in range(-3, 3):
                self.terrain.load((x, z), tuple(column.reshape(8, 16, 16, 16)))

    def fill(self, low, high, name, maker=None, **properties):
        cells = [
            BlockPos(*np.add(low, at).tolist()) for at in np.ndindex(*np.subtract(high, low) + 1)
        ]
        self.terrain.update((cell, GAME.blocks.state(name, **properties)) for cell in cells)
        self.claims.set_claims((cell, maker and Claim(name, maker)) for cell in cells)
        return cells

    def put(self, cell, name, maker=None):
        self.fill(cell, cell, name, maker)

    def hut(self, name, half=2, maker=None):
        self.fill((-half, 64, -half), (half, 67, half), name, maker)
        self.fill((1 - half, 64, 1 - half), (half - 1, 66, half - 1), "air")

    def tree(self, x, z):
        self.fill((x - 1, 67, z - 1), (x + 1, 69, z + 1), "oak_leaves")
        self.fill((x, 64, z), (x, 68, z), "oak_log")

    @property
    def land(self):
        return Land(GAME, self.terrain, self.claims)

    def owners(self, *cells):
        return {self.land.whose(BlockPos(*cell)).owner for cell in cells}


WILD, OURS, SOMEBODYS = ({owner} for owner in Owner)


@pytest.fixture
def plain():
    return Plain()


@pytest.mark.parametrize("half", [2, 6])
@pytest.mark.parametrize(
    "name", ["dirt", "sandstone", "terracotta", "stone", "oak_log", "snow_block", "white_wool"]
)
def test_a_bare_hut_is_somebodys_with_its_room_and_floor(plain, name, half):
    plain.hut(name, half)
    wall, corner, roof = (half, 64, 0), (half, 66, half), (0, 67, 0)
    assert plain.owners(wall, corner, roof, (0, 64, 0), (0, 63, 0), (0, 61, 0)) == SOMEBODYS
    assert plain.owners((half + 4, 63, 0), (half + 1, 64, 0), (0, 55, 0)) == WILD


@pytest.mark.parametrize(
    ("low", "high", "name"),
    [
        ((0, 64, 0), (0, 66, 0), "sand"),
        ((0, 64, 0), (7, 64, 0), "dirt"),
        ((0, 64, 0), (1, 65, 9), "stone"),
        ((0, 64, 0), (2, 68, 12), "stone"),
        ((0, 63, 0), (3, 63, 3), "sandstone"),
        ((0, 64, 0), (0, 65, 0), "spruce_log"),
        ((0, 64, 0), (5, 66, 0), "packed_ice"),
        ((0, 64, 0), (0, 64, 5), "poppy"),
        ((0, 64, 0), (0, 66, 5), "sugar_cane"),
        ((0, 63, 0), (0, 63, 0), "dirt_path"),
    ],
)
def test_what_nature_does_not_make_is_somebodys(plain, low, high, name):
    assert plain.owners(*plain.fill(low, high, name)) == SOMEBODYS


@pytest.mark.parametrize(
    ("low", "high", "name"),
    [
        ((0, 64, 0), (3, 66, 6), "stone"),
        ((0, 64, 0), (1, 65, 1), "dirt"),
        ((0, 63, 0), (5, 63, 5), "sand"),
        ((0, 64, 0), (0, 66, 1), "sugar_cane"),
        ((0, 64, 0), (0, 65, 4), "iron_ore"),
        ((0, 64, 0), (0, 69, 0), "packed_ice"),
    ],
)
def test_a_heap_or_a_patch_is_wild(plain, low, high, name):
    assert plain.owners(*plain.fill(low, high, name)) == WILD


def test_placed_leaves_are_somebodys_and_grown_ones_wild(plain):
    plain.fill((0, 64, 0), (0, 64, 0), "oak_leaves", persistent="true")
    plain.tree(8, 0)
    assert plain.owners((0, 64, 0)) == SOMEBODYS
    assert plain.owners((8, 64, 0), (8, 68, 0), (9, 68, 0)) == WILD


def test_trees_in_a_row_are_an_orchard(plain):
    for x in (0, 4, 8, 12):
        plain.tree(x, 0)
    plain.tree(5, 9)
    assert plain.owners((0, 64, 0), (12, 68, 0), (4, 63, 0)) == SOMEBODYS
    assert plain.owners((5, 64, 9)) == WILD


def test_a_cabin_under_a_tree_is_no_tree(plain):
    plain.hut("oak_log")
    plain.fill((-3, 68, -3), (3, 69, 3), "oak_leaves")
    assert plain.owners((2, 64, 2), (0, 67, 0)) == SOMEBODYS


def test_a_field_has_its_water_and_only_its_crops_are_shared(plain):
    plain.fill((0, 63, 0), (4, 63, 4), "farmland")
    plain.fill((0, 64, 0), (4, 64, 1), "wheat")
    plain.put((2, 63, 2), "water")
    crop, soil = (1, 64, 1), (1, 63, 1)
    assert plain.owners(crop, soil, (2, 63, 2), (3, 64, 3)) == SOMEBODYS
    plain.claims.set_shares([Share(Area(BlockPos(0, 63, 0), BlockPos(4, 64, 4)), "field")])
    assert (plain.owners(crop), plain.owners(soil)) == (OURS, SOMEBODYS)


def test_a_fence_makes_a_yard(plain):
    plain.fill((-9, 64, -9), (9, 64, 9), "oak_fence")
    plain.fill((-8, 64, -8), (8, 64, 8), "air")
    plain.tree(3, 3)
    assert plain.owners((0, 64, 0), (0, 63, 0), (3, 68, 3)) == SOMEBODYS
    assert plain.owners((13, 63, 0), (10, 64, 0)) == WILD


def test_ore_by_a_house_is_on_display_and_ore_by_a_miners_torch_is_not(plain):
    plain.hut("spruce_planks")
    plain.put((6, 64, 0), "diamond_ore")
    plain.fill((0, 20, 0), (9, 21, 0), "air")
    plain.put((3, 20, 0), "torch")
    plain.put((4, 20, 1), "diamond_ore")
    assert (plain.owners((6, 64, 0)), plain.owners((4, 20, 1))) == (SOMEBODYS, WILD)


def test_a_mineshaft_is_nobodys_until_somebody_moves_in(plain):
    plain.fill((-9, 20, -1), (9, 22, 1), "cave_air")
    plain.fill((0, 22, -1), (0, 22, 1), "oak_planks")
    plain.fill((0, 20, 1), (0, 21, 1), "oak_fence")
    plain.fill((-9, 20, 0), (9, 20, 0), "rail")
    plain.put((1, 22, 0), "wall_torch")
    plain.put((0, 21, 2), "iron_ore")
    cells = (0, 22, 0), (0, 21, 2), (0, 19, 0), (1, 21, -2)
    assert plain.owners(*cells) == WILD
    plain.put((1, 20, -1), "red_bed")
    assert plain.owners(*cells) == SOMEBODYS


def test_who_placed_it_outweighs_how_it_stands(plain):
    plain.hut("oak_planks", maker=Maker.US)
    plain.put((0, 64, 0), "torch", Maker.US)
    plain.put((9, 64, 0), "dirt", Maker.OTHER)
    plain.put((-9, 64, 0), "dirt", Maker.SCAFFOLD)
    wall, scaffold, land = BlockPos(2, 64, 0), BlockPos(-9, 64, 0), plain.land
    assert plain.owners(wall, scaffold) == OURS
    assert plain.owners((1, 63, 0), (3, 63, 0), (1, 64, 0)) == WILD
    assert plain.owners((9, 64, 0)) == SOMEBODYS
    assert not land.may_take(wall) and not land.may_take(scaffold)
    assert land.spares(wall) and not land.spares(scaffold)
    floor, outside = BlockPos(1, 63, 0), BlockPos(3, 63, 0)
    assert land.spares(floor) and not land.may_take(floor) and land.may_take(outside)


def test_what_our_own_digging_leaves_standing_stays_wild(plain):
    for x in (0, 2):
        for cell in plain.fill((x, 61, 0), (x, 63, 8), "air"):
            plain.claims.note_dug(cell, GAME.blocks.state("dirt"))
    assert plain.owners((1, 62, 4)) == WILD
    plain.claims = Claims()
    assert plain.owners((1, 62, 4)) == SOMEBODYS


def test_a_section_is_judged_as_its_cells_are(plain):
    plain.hut("dirt")
    plain.put((5, 64, 5), "dirt", Maker.US)
    plain.put((1, 64, 1), "dirt", Maker.SCAFFOLD)
    land = plain.land
    one_by_one = [land.spares(BlockPos(x, 64 + y, z)) for y, z, x in np.ndindex(16, 16, 16)]
    assert any(one_by_one) and land.spared((0, 4, 0)).ravel().tolist() == one_by_one


@pytest.mark.parametrize(("east", "south"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
@pytest.mark.parametrize(
    ("upper_arms", "filled_in", "is_wall"), [(4, False, True), (3, False, False), (4, True, False)]
)
def test_a_corner_is_a_wall_if_both_arms_are_thin_four_long_and_two_high(
    plain, east, south, upper_arms, filled_in, is_wall
):
    def put(x, y, z):
        plain.put((east * x, y, south * z), "dirt")

    for y, arms in ((64, 4), (65, upper_arms)):
        for along in range(arms):
            put(along, y, 0)
            put(0, y, along)
        put(2, y, -2)  # One block of air beside it is enough.
        put(-2, y, 2)
    for x, z in np.ndindex(4, 4) if filled_in else ():
        put(x, 64, z)
    assert {plain.land.sign(BlockPos(east, y, 0)) is Sign.WALL for y in (64, 65)} == {is_wall}


def test_a_search_is_asked_again_only_while_it_finds_nothing_that_we_may_take(plain):
    plain.hut("oak_log")
    plain.tree(9, 0)
    wall, trunk = BlockPos(2, 64, 0), BlockPos(9, 64, 0)

    def sift(nearest):
        found = []

        def search(terrain):
            found.append([c for c in (wall, trunk) if terrain.block(c).name == "oak_log"][:nearest])
            return found[-1]

        return plain.land.sift(plain.terrain.frozen(), search, 5), found

    assert sift(2) == (([trunk], wall), [[wall, trunk]])
    assert sift(1) == (([trunk], wall), [[wall], [trunk]])


def test_a_room_dug_out_round_a_bed_has_its_walls(plain):
    plain.fill((0, 20, 0), (5, 22, 5), "air")
    plain.put((0, 20, 0), "red_bed")
    signs = [plain.land.sign(BlockPos(*at)) for at in ((5, 20, 0), (6, 20, 0), (7, 20, 0))]
    assert signs == [Sign.ROOM, Sign.ROOM, None]


FENCES = {
    "w": ((-6, 64, -6), (-6, 64, 6)),
    "e": ((6, 64, -6), (6, 64, 6)),
    "n": ((-6, 64, -6), (6, 64, -6)),
    "s": ((-6, 64, 6), (6, 64, 6)),
}


@pytest.mark.parametrize("sides", ["wen", "wes", "nsw", "nse", "we", "ns", "wn", "es"])
def test_it_takes_three_fences_to_make_a_yard(plain, sides):
    for side in sides:
        plain.fill(*FENCES[side], "oak_fence")
    assert plain.owners((0, 63, 0)) == (SOMEBODYS if len(sides) == 3 else WILD)
