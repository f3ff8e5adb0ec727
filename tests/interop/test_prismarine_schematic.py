import itertools
import json
import subprocess

import pytest

from actors import BlockPos
from actors.sim.scenarios import run_virtually
from tests.builder.sites import state_at
from tests.gateway.table import FEET, at, open_table, settle
from tests.interop.node import node_command

pytestmark = pytest.mark.interop

LOW, HIGH = BlockPos(2, FEET, -3), BlockPos(9, FEET + 5, 1)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
def test_a_captured_schem_opens_with_the_servers_blocks(tmp_path, version):
    async def captured():
        async with open_table(tmp_path, world={"version": version}) as table:
            server, blocks = table.server, table.server.game.blocks
            # More than 128 states, so that some numbers take two bytes.
            logs = [
                s
                for block in blocks
                if block.name.endswith(("_log", "_wood"))
                for s in block.states
            ]
            states = iter([*logs, *blocks.named("red_glazed_terracotta").states] * 2)
            cells = [
                BlockPos(*each)
                for each in itertools.product(*map(range, LOW, HIGH.offset(1, 1, 1)))
            ]
            states = itertools.chain(blocks.named("oak_trapdoor").states[1::2], states)
            for cell, state in zip(cells[1:], states, strict=False):
                server.set_block(cell, blocks.of_state(state).name, **blocks.properties(state))
            await settle()
            far = {"x2": HIGH.x, "y2": HIGH.y, "z2": HIGH.z}
            await table.ok("mc_goal", action="capture", **at(*LOW), **far, file="out.schem")
            return {cell.offset(*(-n for n in LOW)): state_at(server, cell) for cell in cells}

    command = node_command("prismarine_schematic.js", tmp_path / "out.schem")
    expected = run_virtually(captured, wall_seconds=120)
    read = json.loads(subprocess.check_output(command))
    assert read["version"] == version and len({str(each) for each in expected.values()}) > 128
    assert expected == {
        tuple(cell): {"name": name} | {key: str(value).lower() for key, value in properties.items()}
        for cell, name, properties in read["blocks"]
    }
