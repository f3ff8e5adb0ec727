"""What the tests of crafting, smelting and storing share."""

import itertools
from collections import Counter

from actors import BlockPos
from actors.game import Stack
from actors.planning import plan_crafting
from actors.protocol.messages import Click
from tests.support.playing import FEET

TABLE, FURNACE, CHEST = (BlockPos(2, FEET, z) for z in (-2, 0, 2))


async def act(game, skill, *arguments, **named):
    """As a call does, it names the cells that it is given."""
    cells = [each for each in arguments if isinstance(each, BlockPos)]
    return await game.bot._context.act(
        "testing", lambda body: skill(body.naming(*cells), *arguments, **named)
    )


async def furnish(game):
    for cell, name in {TABLE: "crafting_table", FURNACE: "furnace", CHEST: "chest"}.items():
        game.server.set_block(cell, name)
    await game.settle(0.1)


def stack(game, name, count=1, **fields):
    return Stack(game.server.game.items.named(name), count, **fields)


def counted(stacks):
    return sum((Counter({each.name: each.count}) for each in stacks if each), Counter())


def carried(game):
    """By the server's count."""
    return counted(game.player.slots[9:])


def steps_for(game, item, count=1):
    plan = plan_crafting(game.world.game, item, count, carried(game))
    assert not plan.shortages
    return plan.steps


def ignore_click(game, number):
    """Have the server ignore one click, after letting so many pass."""
    clicks = itertools.count()
    game.server.faults.drop = lambda sent: isinstance(sent, Click) and next(clicks) == number


def assert_tidy(game):
    """Nothing is open, loose or on the ground, and we know what we carry."""
    player, slots = game.player, game.world.slots
    assert player.window is player.own_window and slots.open is None
    assert player.cursor is None and slots.cursor is None
    assert not any(player.slots[:5]) and not game.server.items
    assert [each and (each.name, each.count) for each in slots.own.slots] == [
        each and (each.name, each.count) for each in player.slots
    ]
