"""mineflayer plays on the simulator, so the simulator is not just a mirror of our own client."""

import contextlib
import json
import subprocess
from functools import partial

import pytest
import trio

from actors.game import VERSIONS, Feature, Stack, game_data
from actors.sim.server import Rule, ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from tests.interop.node import node_command

pytestmark = pytest.mark.interop

NEWEST_IN_MINEFLAYER = 775
# mineflayer sends no tick ends and does not number its digs. Vanilla accepts both, as we do.
HABITS = {Rule.TICK_ORDER, Rule.SEQUENCE}


@pytest.fixture(scope="module")
def node():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(node_command("mineflayer.js"), text=True, **pipes) as process:
        yield process
        process.kill()


async def ask(node, command, name=None, **arguments):
    print(json.dumps({"command": command, "name": name, **arguments}), file=node.stdin, flush=True)
    answer = json.loads(await trio.to_thread.run_sync(node.stdout.readline))
    assert "error" not in answer, answer["error"]
    return answer["result"]


@contextlib.asynccontextmanager
async def serving(version, **settings):
    config = ServerConfig(version=version, view_distance=2, **settings)
    async with (
        open_server(config, FlatTerrain(game_data(version))) as server,
        trio.open_nursery() as nursery,
    ):
        listen = partial(trio.serve_tcp, server.serve_stream, 0, host="127.0.0.1")
        (listener,) = await nursery.start(listen)
        yield server, listener.socket.getsockname()[1]
        nursery.cancel_scope.cancel()


def unusual(server):
    return [violation for violation in server.violations if violation.rule not in HABITS]


@pytest.mark.parametrize("version", ["1.21.4", "1.21.11"])
async def test_it_walks_digs_picks_up_places_and_is_seen(node, version):
    async with serving(version) as (server, port):
        for name in ("Alex", "Sam"):
            await ask(node, "join", name, port=port, version=version)
        alex = server.players["Alex"]
        server.set_block((6, 64, 0), "oak_log")
        alex.slots[20] = Stack(server.game.items.named("iron_axe"))

        stopped_at = await ask(node, "walk", "Alex", to=[4.5, 64, 0.5])
        assert alex.position == pytest.approx(stopped_at, abs=0.01)
        assert alex.position.x > 4
        assert await ask(node, "sees", "Sam", other="Alex") == pytest.approx(stopped_at, abs=0.01)
        assert await ask(node, "sees", "Alex", other="Sam") == [0.5, 64, 0.5]

        await ask(node, "hold", "Alex", item="iron_axe")
        assert alex.held.name == "iron_axe"
        await ask(node, "dig", "Alex", cell=[6, 64, 0])
        await ask(node, "walk", "Alex", to=[6.5, 64, 0.5])
        await ask(node, "hold", "Alex", item="oak_log")
        assert (server.block_name((6, 64, 0)), alex.count("oak_log")) == ("air", 1)

        await ask(node, "place", "Alex", on=[6, 63, 2])
        assert (server.block_name((6, 64, 2)), alex.count("oak_log")) == ("oak_log", 0)
        assert await ask(node, "say", "Alex", text="hello", to="Sam") == ["Alex", "hello"]
        assert await ask(node, "blocks", "Sam", cells=[[6, 64, 0], [6, 64, 2]]) == [
            "air",
            "oak_log",
        ]

        for name in ("Alex", "Sam"):
            await ask(node, "quit", name)
        assert await ask(node, "problems") == unusual(server) == []


@pytest.mark.parametrize("version", ["1.21.4", "1.21.11"])
async def test_it_crafts_smelts_stores_enchants_names_and_sleeps(node, version):
    table, furnace, chest, enchanter, anvil = ([x, 64, 2] for x in (-3, -2, -1, 1, 2))
    async with serving(version) as (server, port):
        server.set_block(table, "crafting_table")
        server.set_block(furnace, "blast_furnace")
        server.set_block(chest, "chest", type="left")
        server.set_block((0, 64, 2), "chest", type="right")
        server.set_contents(chest, [Stack(server.game.items.named("lapis_lazuli"), 5)])
        server.set_block(enchanter, "enchanting_table")
        server.set_block(anvil, "anvil")
        for x, part in ((2, "foot"), (3, "head")):
            server.set_block((x, 64, -1), "red_bed", facing="east", part=part)
        await ask(node, "join", "Alex", port=port, version=version)
        alex = server.players["Alex"]
        alex.give("oak_log", 2)
        alex.give("raw_iron")
        alex.give_levels(10)

        await ask(node, "craft", "Alex", item="oak_planks", times=2)
        await ask(node, "craft", "Alex", item="stick", times=1)
        await ask(node, "craft", "Alex", item="wooden_pickaxe", times=1, table=table)
        made = {"oak_planks": 3, "stick": 2, "wooden_pickaxe": 1, "raw_iron": 1}
        assert await ask(node, "carries", "Alex") == made
        assert server.census() == made | {"lapis_lazuli": 5}

        load = {"input": "raw_iron", "fuel": "oak_planks"}
        assert await ask(node, "smelt", "Alex", cell=furnace, **load) == "iron_ingot"
        assert (alex.count("iron_ingot"), server.contents(furnace)) == (1, [None] * 3)

        deal = {"put": ["stick", 2], "take": ["lapis_lazuli", 3]}
        assert await ask(node, "trade", "Alex", cell=chest, **deal) == 54
        stored = filter(None, server.contents((0, 64, 2)) + server.contents(chest))
        assert {stack.name: stack.count for stack in stored} == {"stick": 2, "lapis_lazuli": 2}
        assert unusual(server) == []

        clue, level = await ask(node, "enchant", "Alex", cell=enchanter, item="wooden_pickaxe")
        assert await ask(node, "rename", "Alex", cell=anvil, item="wooden_pickaxe", to="Ada") == 8
        (pick,) = (stack for stack in alex.slots if stack and stack.name == "wooden_pickaxe")
        assert (pick.custom_name, pick.enchantments[clue]) == ("Ada", level)
        left = {"oak_planks": 2, "iron_ingot": 1, "wooden_pickaxe": 1, "lapis_lazuli": 2}
        assert (
            await ask(node, "carries", "Alex") == {name: alex.count(name) for name in left} == left
        )

        server.sky.set_time(14000)
        assert await ask(node, "sleep", "Alex", cell=[2, 64, -1]) is True

        await ask(node, "quit", "Alex")
        assert await ask(node, "problems") == []
        # It gives 0 for the hash of each component, so it mispredicts the enchanted pickaxe.
        excused = {Rule.CLICK} if server.game.version.has(Feature.HASHED_SLOTS) else set()
        assert {violation.rule for violation in unusual(server)} <= excused


async def test_it_is_hurt_by_a_zombie_kills_a_cow_and_eats(node):
    async with serving("1.21.11", difficulty="normal", spawn_mobs=False) as (server, port):
        server.sky.set_time(14000)
        server.fill((-1, 64, -1), (1, 65, 2), "glass")  # A pen, so that no blow parts them.
        server.fill((0, 64, 0), (0, 65, 1), "air")
        await ask(node, "join", "Alex", port=port, version="1.21.11")
        alex = server.players["Alex"]
        alex.food, alex.saturation = 10, 0.0
        alex.give("netherite_axe")

        zombie = server.summon("zombie", (0.5, 64, 1.5))
        assert await ask(node, "healthBelow", "Alex", limit=20) == 17
        zombie.vanish()

        cow = server.summon("cow", (0.5, 64, 1.1))
        await ask(node, "hold", "Alex", item="netherite_axe")
        await trio.sleep(0.5)  # The cow is announced with a later tick.
        await ask(node, "kill", "Alex", kind="cow")
        assert not cow.alive
        await ask(node, "walk", "Alex", to=[0.5, 64, 1.5])
        await ask(node, "hold", "Alex", item="beef")
        assert await ask(node, "eat", "Alex") == alex.food == 13

        await ask(node, "quit", "Alex")
        assert await ask(node, "problems") == []
        assert {violation.rule for violation in unusual(server)} <= {Rule.GRAZED}


@pytest.mark.parametrize(
    "version", [version.name for version in VERSIONS if version.protocol <= NEWEST_IN_MINEFLAYER]
)
async def test_it_spawns_among_the_right_blocks(node, version):
    async with serving(version) as (server, port):
        server.set_block((-17, 70, 20), "diamond_ore")
        assert await ask(node, "join", "Alex", port=port, version=version) == [0.5, 64, 0.5]
        cells = [[0, 64, 0], [0, 63, 0], [3, 61, -9], [0, 0, 0], [20, -64, 0], [-17, 70, 20]]
        names = ["air", "grass_block", "dirt", "stone", "bedrock", "diamond_ore"]
        assert await ask(node, "blocks", "Alex", cells=cells) == names
        await ask(node, "quit", "Alex")
        assert await ask(node, "problems") == unusual(server) == []
