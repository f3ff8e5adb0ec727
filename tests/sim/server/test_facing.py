import pytest

from actors.game import BlockPos, Face, game_data
from tests.sim.server.handling import stack
from tests.sim.server.scripted import scene
from tests.support import facings

GAME = game_data(facings.VERSION)
CELL = BlockPos(3, 65, 0)


async def placed(client, block, face, yaw, pitch):
    """Its properties, if the click gives that block. There is a floor, and what is clicked."""
    server, clicked = client.server, CELL.beside(face.opposite)
    server.fill(CELL.offset(-1, 0, -1), CELL.offset(1, 1, 1), "air")
    for cell in (CELL.beside(Face.DOWN), clicked):
        server.set_block(cell, "jungle_log" if block.name == "cocoa" else "grass_block")
    client.player.slots[36] = stack(client, block.item)
    await client.look(yaw, pitch)
    await client.use_on(clicked, face)
    return server.world.properties(CELL) if server.world.block(CELL) is block else {}


def test_every_block_with_a_facing_is_in_one_family():
    found = {b.name: facings.family_of(b) for b in GAME.blocks if "facing" in b.properties}
    assert {name for name, families in found.items() if len(families) != 1} == facings.NEVER_PLACED
    assert {family for families in found.values() for family in families} == set(facings.FAMILIES)


@pytest.mark.parametrize("row", facings.FACINGS)
async def test_each_block_faces_as_in_the_game(autojump_clock, row):
    wrong = []
    async with scene(version=facings.VERSION) as stage:
        client = await stage.join()
        families = facings.FACINGS[row].split()
        blocks = [(each, block) for each in families for block in facings.members(GAME, each)[::12]]
        for quarters, (family, block) in enumerate(blocks * (4 if len(blocks) < 4 else 1)):
            for face, yaw, pitch, facing in facings.cases(family, quarters % 4):
                is_tall = "upper" in block.properties.get("half", ())
                if (is_tall and face is Face.DOWN) or (
                    family == "bed" and face.opposite.name.lower() == facing
                ):
                    facing = "-"  # What is clicked is in the way of its other half.
                got = (await placed(client, block, face, yaw, pitch)).get("facing", "-")
                if got != facing:
                    wrong.append(f"{block.name} on {face.name} at {yaw}, {pitch}: {got}")
    assert wrong == []


async def test_signs_and_heads_turn_as_in_the_game(autojump_clock):
    async with scene(version=facings.VERSION) as stage:
        client = await stage.join()
        for name, rotations in facings.ROTATIONS.items():
            block, face = GAME.blocks.named(name), Face.DOWN if "hanging" in name else Face.UP
            got = [await placed(client, block, face, yaw, 0.0) for yaw in (-90, 0, 90, 180)]
            assert tuple(each["rotation"] for each in got) == rotations, name
