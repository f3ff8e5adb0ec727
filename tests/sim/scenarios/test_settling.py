"""The judge of the homestead bench, and the plan that it plays."""

import json
import re
from pathlib import Path

from actors.game import BlockPos, Stack
from actors.sim.scenarios.suites import settling
from actors.sim.scenarios.suites.holding import ARMOUR, Holding
from actors.sim.server.records import BlockChange
from tests.support.playing import FEET, GROUND, playing, virtual

BED, DOOR, TORCH, ROOF = (3, FEET, 3), (2, FEET, 1), (2, FEET, 4), (3, FEET + 2, 3)
CHESTS, GATE, PLOT = ((4, FEET, 2), (4, FEET, 4)), (-5, FEET, -8), (2, FEET, -8)


def settled(game):
    """Returns a parent and the calf."""
    server = game.server

    def place(cell, name, **properties):
        server.set_block(cell, name, **properties)
        change = BlockChange(0, game.player.name, BlockPos(*cell), 0, server.world.get(cell))
        server.block_log.append(change)

    server.fill((1, FEET, 1), (5, FEET + 2, 5), "oak_planks")
    server.fill((2, FEET, 2), (4, FEET + 1, 4), "air")
    place(DOOR, "oak_door")
    place((2, FEET + 1, 1), "oak_door", half="upper")
    place(BED, "white_bed")
    place(TORCH, "torch")
    for cell, name in zip(CHESTS, ("cobblestone", "oak_log"), strict=True):
        place(cell, "chest")
        store(game, cell, name)
    server.fill((2, GROUND, -8), (4, GROUND, -6), "farmland")
    for number in range(9):
        place((2 + number % 3, FEET, -8 + number // 3), "wheat")
    server.fill((-8, FEET, -8), (-2, FEET, -2), "oak_fence")
    server.fill((-7, FEET, -7), (-3, FEET, -3), "air")
    place(GATE, "oak_fence_gate")
    for piece in ARMOUR:
        game.player.give(piece, 1)
    _, parent, calf = (server.summon("cow", (x, FEET, -4.5)) for x in (-5.5, -4.5, -3.5))
    calf.baby = True
    return parent, calf


def store(game, cell, *names):
    game.server.set_contents(cell, [Stack(game.server.game.items.named(n)) for n in names])


@virtual
async def test_the_judge_fails_a_homestead_that_lacks_any_one_thing():
    async with playing(view_distance=2) as game:
        server, (parent, calf) = game.server, settled(game)

        def lacks():
            return Holding(server, game.player).lacks()

        assert lacks() == []
        is_open, is_loose = "the bed is not in a closed room with a door", "are not shut in a pen"
        for cell, name, properties, fault in (
            (BED, "air", {}, "no bed"),
            (ROOF, "air", {}, is_open),
            (DOOR, "oak_door", {"open": "true"}, is_open),
            (TORCH, "air", {}, "the room is dark"),
            (PLOT, "air", {}, "only 8 wheat on farmland"),
            ((2, GROUND, -8), "dirt", {}, "only 8 wheat on farmland"),
            (GATE, "oak_fence_gate", {"open": "true"}, is_loose),
            ((-8, FEET, -5), "air", {}, is_loose),
        ):
            was = server.world.get(cell)
            server.set_block(cell, name, **properties)
            [found] = lacks()
            assert found.endswith(fault)
            server.world.set(cell, was)

        store(game, CHESTS[1], "oak_log", "granite")
        assert lacks() == ["more than one chest holds stone"]
        store(game, CHESTS[1])
        assert lacks() == ["fewer than two chests hold anything"]
        store(game, CHESTS[1], "oak_log")

        watching = Holding(server, game.player)
        watching.watch()
        calf.baby = False
        assert lacks() == ["no calf was born"] and watching.lacks() == []
        parent.position = parent.position.offset(-6.0, 0.0, 0.0)
        game.player.slots[[s and s.name for s in game.player.slots].index("iron_boots")] = None
        assert watching.lacks() == [f"the calf and its parents {is_loose}", "no iron_boots"]


def test_the_bench_plays_the_plan_that_the_guide_gives():
    guide = (Path(__file__).parents[3] / "docs/guides/homestead.md").read_text("utf-8")
    given = re.search(r'mc_goal (\{"action": "plan".*?)\n```', guide, re.DOTALL)
    assert json.loads(given[1])["steps"] == list(settling.PLAN)
