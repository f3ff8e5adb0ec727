"""Building on the simulator, and judging the result by the server's own blocks."""

from pathlib import Path

from actors import BlockPos
from actors.protocol.messages import GameMode
from tests.support.playing import FEET

HOUSE = Path(__file__).parents[2] / "examples" / "house.txt"
ORIGIN = BlockPos(-2, FEET, -2)
"""We spawn on the site."""


async def supply(game, blueprint, origin=ORIGIN, *, creative=False, dirt=16):
    if creative:
        game.player.set_mode(GameMode.CREATIVE)
        await game.settle()
    else:
        needed = (await game.bot.builder.bill(blueprint, origin, replace=True)).needed
        await game.give(**needed + type(needed)(dirt=dirt))


async def build(game, text, origin=ORIGIN, *, creative=False, dirt=16, **options):
    blueprint = await game.bot.builder.parse(text)
    await supply(game, blueprint, origin, creative=creative, dirt=dirt)
    report = await game.bot.builder.build(blueprint, origin, **options)
    assert_built(game.server, blueprint, origin)
    return report


def state_at(server, cell):
    state = server.world.get(cell)
    return {"name": server.block_name(BlockPos(*cell))} | server.game.blocks.properties(state)


def assert_built(server, blueprint, origin=ORIGIN):
    """Every cell is as drawn, and every other cell that we changed is as it was."""
    cells = {origin.offset(*cell): wanted for cell, wanted in blueprint.cells.items()}
    for cell, wanted in cells.items():
        expected = {"name": wanted.block.name, **wanted.properties}
        assert expected.items() <= state_at(server, cell).items(), cell
    assert strays(server, cells) == []


def strays(server, cells):
    blocks = server.game.blocks
    before = {change.pos: change.old for change in reversed(server.block_log)}
    return [
        cell
        for cell, old in before.items()
        if cell not in cells
        and server.world.get(cell) != old
        and not (blocks.of_state(old).replaceable and server.block_name(cell) == "air")
    ]


def is_outside(game, blueprint, origin=ORIGIN):
    x, _, z = game.player.position.cell.offset(*(-at for at in origin))
    return not (0 <= x < blueprint.size.x and 0 <= z < blueprint.size.z)
