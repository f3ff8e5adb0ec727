"""The generated Nether, against the game's figures and real saves."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from actors.game import VERSIONS, game_data
from actors.sim.server import Server, ServerConfig
from actors.sim.server.terrain import AnvilTerrain, FlatTerrain, SeededTerrain
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.nether import NetherTerrain, rooms
from actors.sim.server.terrain.nether.land import Land
from actors.sim.server.terrain.nether.pieces import Piece
from tests.sim.terrain import caverns
from tests.support.needs import shared

GAME = game_data("1.21.11")


def level_of(terrain):
    return Server(ServerConfig(), FlatTerrain(GAME)).add_level("the_nether", terrain)


@pytest.mark.parametrize("version", [VERSIONS[0].name, VERSIONS[-1].name])
def test_a_seeded_world_has_a_nether_between_bedrock(version):
    game = game_data(version)
    level = Server(ServerConfig(version=version, spawn=(0, 99, 0)), SeededTerrain(game, 3)).level(
        "the_nether"
    )
    column, (x, y, z) = level.world.column(-1, 2), level.terrain.spawn()
    assert (column[[0, 127]] == game.blocks.state("bedrock")).all()
    assert game.blocks.is_air[column[128:]].all()
    assert not game.blocks.is_air[column[:32]].any()
    assert [game.blocks.is_cube[level.world.get((x, y + up, z))] for up in (-1, 0, 1)] == [1, 0, 0]
    assert (column == NetherTerrain(game, 3).column(-1, 2)).all()
    assert (column != NetherTerrain(game, 4).column(-1, 2)).any()


def test_tiles_agree_where_they_overlap():
    west, east = (Land(1).tile(Area(x, -4, 56)).cells for x in (-4, 44))
    assert (west[:, :, 48:] == east[:, :, :8]).all()


def test_the_biomes_have_about_the_games_shares():
    """The figures are the Minecraft Wiki's, from memory."""
    blocks = np.arange(0, 16000, 160)
    shares = np.bincount(Land(2).biomes(blocks, blocks).ravel()) / len(blocks) ** 2
    assert shares == pytest.approx([0.36, 0.22, 0.085, 0.17, 0.16], abs=0.03)


def test_structures_are_as_rare_as_in_the_game():
    terrain = NetherTerrain(GAME, 5)
    starts = {square: terrain.start_in(*square) for square in product(range(-10, 10), repeat=2)}
    offsets = {start.chunk[0] - 27 * x for (x, _), start in starts.items()}
    assert offsets == set(range(23))
    # Two in five, and the bastions that would be in the deltas.
    assert 175 < Counter(each.structure for each in starts.values())["fortress"] < 225


def walked(level, structure, start):
    """The cells for the feet that steps of one up or down reach, with nothing dug."""
    get, blocks = level.world.get, GAME.blocks
    bars = np.array([bool(shape) for shape in blocks.shapes])[blocks.collision_ids] | blocks.is_lava
    bears = bars & ~(blocks.flags(["nether_brick_fence"]) | blocks.is_lava)
    seen, todo = {start}, [start]
    while todo:
        x, y, z = todo.pop()
        for (dx, dz), up in product(((1, 0), (-1, 0), (0, 1), (0, -1)), (0, 1, -1)):
            a, b, c = there = x + dx, y + up, z + dz
            if there in seen or not bears[get((a, b - 1, c))]:
                continue
            passed = there, (a, b + 1, c), (a, y + 1, c), (x, b + 1, z)
            if not any(bars[get(each)] for each in passed) and level.is_inside(structure, there):
                seen.add(there)
                todo.append(there)
    return seen


def is_beside(cell, feet):
    x, y, z = cell
    return any((x + dx, y, z + dz) in feet for dx, dz in product((-1, 0, 1), repeat=2))


def test_a_fortress_can_be_walked_from_its_spawners_to_its_chests_and_wart():
    terrain = NetherTerrain(GAME, 1)
    level, pieces = level_of(terrain), terrain.pieces_of(caverns.first_start(terrain, "fortress"))
    chunks = {chunk for piece in pieces for chunk in piece.chunks()}
    spawners, chests, wart = (
        [cell for chunk in chunks for cell in level.world.find(chunk, name)]
        for name in ("spawner", "chest", "nether_wart")
    )
    assert (len(spawners), len(wart)) == (2, 40)
    assert {terrain.spawner_kind(cell) for cell in spawners} == {"blaze"}
    assert {terrain.loot_table(cell) for cell in chests} == {"chests/nether_bridge"}
    assert any(level.contents(chests[0]))
    x, y, z = spawners[0]
    feet = walked(level, "fortress", (x + 1, y, z))
    assert [cell for cell in (*spawners, *chests, *wart) if not is_beside(cell, feet)] == []
    whole = [piece for piece in pieces if piece.drawing.length != rooms.broken_end().length]
    assert [each.low for each in whole if not any(each.meets(at, at) for at in feet)] == []
    assert not level.is_inside("fortress", (x, y + 40, z))
    assert not level.is_inside("bastion_remnant", (x, y, z))


def test_a_bastion_has_gold_piglins_and_chests_that_stairs_lead_to():
    terrain = NetherTerrain(GAME, 1)
    (piece,) = terrain.pieces_of(caverns.first_start(terrain, "bastion_remnant"))
    level, chunks = level_of(terrain), list(piece.chunks())
    chests = [cell for chunk in chunks for cell in level.world.find(chunk, "chest")]
    assert [terrain.loot_table(cell)[:15] for cell in chests] == ["chests/bastion_"] * 3
    assert all(any(level.contents(cell)) for cell in chests)
    assert sum(len(level.world.find(chunk, "gold_block")) for chunk in chunks) == 18
    mobs = [each for chunk in chunks for each in terrain.entities(chunk)]
    assert {name for name, _ in mobs} == {"piglin", "piglin_brute"}
    feet = walked(level, "bastion_remnant", tuple(mobs[0][1].cell))
    assert all(is_beside(cell, feet) for cell in (*chests, *(at.cell for _, at in mobs)))


def test_the_spawners_platform_is_block_for_block_a_real_one():
    real = level_of(AnvilTerrain(GAME, shared("vanilla/dimensions/nether-1.21.8"), "the_nether"))
    wrong = []
    for turns in range(4):
        piece = Piece.entered_at(rooms.spawner_platform(), turns, (8, 53, 8), 2)
        (x, y, z), drawing = next(iter(piece.held("spawner"))), piece.drawing
        cells = np.rot90(drawing.cells[1:], turns, (1, 2))
        low = [a + b - c for a, b, c in zip(piece.low, (-30, 56, -41), (x, y, z), strict=True)]
        wrong.append(
            sum(
                real.block_name((low[0] + x, low[1] + y, low[2] + z)).removeprefix("cave_")
                != drawing.legend[cells[y, z, x]][0]
                for y, z, x in np.argwhere(cells).tolist()
            )
        )
    assert min(wrong) == 0


@pytest.mark.slow
def test_it_resembles_real_saves():
    folders = [shared(f"vanilla/dimensions/{name}") for name in caverns.SAVES]
    real = caverns.survey(GAME, caverns.saved_chunks(GAME, folders))
    ours = caverns.survey(GAME, caverns.seeded_chunks(GAME, range(12), places=12))
    del real["chunks"], ours["chunks"]
    assert ours == pytest.approx(real, rel=0.35)
