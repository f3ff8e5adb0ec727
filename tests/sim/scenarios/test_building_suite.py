"""The building bench and its judge."""

import pytest

from actors.builder.text import parse_text
from actors.sim.scenarios.suites import Choice, building
from actors.sim.server import Profile
from actors.sim.server.records import BlockChange
from tests.support.playing import playing, virtual

TEXT = "set stripped_oak_log[axis=x] 0,0,0\nset dirt 1,0,0\nset oak_stairs[facing=east] 1,1,0"


@virtual
async def test_the_judge_counts_turned_blocks_as_wrong_and_strays_as_scaffolds():
    async with playing(view_distance=2) as game:
        server, at = game.server, building.ORIGIN.offset
        server.set_block(at(0, 0, 0), "stripped_oak_log", axis="x")
        server.set_block(at(1, 0, 0), "grass_block")
        server.set_block(at(1, 1, 0), "oak_stairs", facing="west")
        server.set_block(at(-1, 0, 0), "dirt")
        for cell in (at(-1, 0, 0), at(-1, 1, 0), at(1, 1, 0)):
            server.block_log.append(BlockChange(0, game.player.name, cell, 0, 1))
        assert building.judge(server, parse_text(server.game.blocks, TEXT)) == (2, 3, 1)


@pytest.mark.slow
def test_a_schematic_is_built_from_chests_that_hold_its_stripped_wood(tmp_path):
    (path := tmp_path / "step.txt").write_text(f"{TEXT}\nend")
    choice = Choice(profile=Profile.ANTICHEAT, schematics=[path])
    [trial] = building.SUITE.rows["schematics"](choice)
    result = trial.play()
    assert result.passed and result.ending.startswith("3 of 3 right, 0 scaffolds left; done")
    assert result.figures["rate"] == pytest.approx(3 * 60 / result.seconds)
