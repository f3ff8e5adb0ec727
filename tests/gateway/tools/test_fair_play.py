"""Without `xray`, no answer may depend on ore, loot or spawners that we have not seen."""

import json
import re
from uuid import UUID

import attrs

from actors import BlockPos, Vec3
from actors.protocol.messages import SpawnEntity
from tests.gateway.table import FEET, GROUND, at, settle
from tests.support.playing import playing, virtual

ORE, OPEN_ORE = (0, GROUND - 6, 0), (8, GROUND - 9, 0)
CHEST, SPAWNER = (6, GROUND - 9, 0), (5, GROUND - 9, 0)
CHANGING = r'day \(\d+\)|"ms": \d+|t-\d+-\d+-\d+'
"""The time of day, the time taken and a job's id."""
HIDDEN = {
    ORE: "diamond_ore",
    OPEN_ORE: "diamond_ore",
    (-3, GROUND - 5, 0): "suspicious_gravel",
    (-3, GROUND - 7, 0): "raw_iron_block",
    CHEST: "chest",
    SPAWNER: "spawner",
}
WITHHOLDING = [
    ("mc_scan", {"height": 16}),
    *(("mc_scan", {"name": name, "height": 16}) for name in dict.fromkeys(HIDDEN.values())),
    *(("mc_query", {"kind": "block"} | at(*cell)) for cell in (ORE, OPEN_ORE, CHEST, SPAWNER)),
    ("mc_query", {"kind": "slice", "radius": 12}),
    ("mc_query", {"kind": "surroundings"}),
    ("mc_map", {"mode": "column"}),
    ("mc_map", {"mode": "cave", "layer": GROUND - 8, "glyphStep": 1}),
    *(("mc_kit_memory", {"action": "places", "query": kind}) for kind in ("ore", "chest")),
    ("mc_dig", {"name": "diamond_ore"}),
]
OTHERS = [
    ("mc_scan", {"name": "stone", "height": 16}),
    ("mc_query", {"kind": "entities"}),
    ("mc_query", {"kind": "can_see", "who": "chest_minecart"}),
    *(("mc_query", {"kind": "can_stand"} | at(*cell)) for cell in (ORE, CHEST)),
    ("mc_map", {"mode": "floor", "layer": GROUND - 10, "glyphStep": 1}),
    ("mc_find_path", at(0, GROUND - 8, 0)),
    ("mc_chest", {"action": "list"}),
]


async def test_every_answer_is_the_same_with_and_without_what_is_hidden(opened, autojump_clock):
    async with opened() as table:
        await table.fill((-6, GROUND - 12, -6), (10, GROUND - 2, 6), "stone")
        await table.fill((3, GROUND - 9, -2), (7, GROUND - 7, 2), "air")
        table.player.give("iron_pickaxe", 1)
        await settle()

        async def answers():
            results = [await table.call(tool, **given) for tool, given in WITHHOLDING + OTHERS]
            return [re.sub(CHANGING, "", json.dumps(each)) for each in results]

        before = await answers()
        for cell, name in HIDDEN.items():
            table.server.set_block(cell, name)
        cart = table.server.game.entities.named("chest_minecart")
        table.player.send(SpawnEntity(9000, UUID(int=9000), cart, Vec3(4.5, GROUND - 9, 1.5)))
        await settle()
        for call, was, now in zip(WITHHOLDING + OTHERS, before, await answers(), strict=True):
            assert was == now, call
            assert "bad-argument" not in now, call
            assert call in OTHERS or "withheld" in now, call

        table.player.teleport((3.5, GROUND - 9, 1.5))
        await settle()
        table.player.teleport((0.5, FEET, 0.5))
        await settle()
        for name, cell in (("diamond_ore", OPEN_ORE), ("chest", CHEST), ("spawner", SPAWNER)):
            found = await table.ok("mc_scan", name=name, height=16)
            assert found["found"] == [",".join(map(str, cell))]
        assert (await table.ok("mc_query", kind="entities"))["total"] == 1
        assert (await table.ok("mc_kit_memory", action="places", query="ore"))["total"] == 1


@virtual
async def test_a_camera_away_from_our_eyes_shows_no_ore_that_we_have_not_seen():
    async with playing(view_distance=2) as game:
        await game.fill((2, GROUND - 12, -3), (9, GROUND - 4, 3), "stone")
        await game.fill((3, GROUND - 9, -2), (7, GROUND - 7, 2), "air")
        await game.put(OPEN_ORE, "diamond_ore")
        eyes = game.bot.eyes
        camera = attrs.evolve(eyes.camera(32, 18, 70, 16), eye=Vec3(4.5, GROUND - 8, 0.5))

        async def pictured():
            frame = await eyes.render(eyes.scene(), camera)
            return frame.scene.terrain.block(BlockPos(*OPEN_ORE)).name

        assert await pictured() == "stone"
        await game.teleport(4, GROUND - 9, 0)
        await game.teleport(0, FEET, 0)
        assert await pictured() == "diamond_ore"
