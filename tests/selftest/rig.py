"""A run on the simulator in virtual time, and what the world looked like around it."""

import copy
from collections import Counter

import attrs
import numpy as np
import pytest
import trio

from actors import BlockPos, ConnectionSettings, Settings, Stack, game_data, open_bot
from actors.protocol.messages import GameMode
from actors.selftest import ALL_CHECKS, CHECKS, Box, Outcome, Report, SelfTest
from actors.sim.scenarios.clock import run_virtually
from actors.sim.server import Server, ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain

NAME = "Tester"
AT = BlockPos(-10, 64, 5)
SETTINGS = Settings(NAME, ConnectionSettings(view_distance=2))


@attrs.frozen
class Run:
    report: Report
    server: Server
    before: dict
    after: dict

    @property
    def outcomes(self):
        return {result.name: result.outcome.value for result in self.report.results}

    @property
    def troubles(self):
        return [result for result in self.report.results if result.outcome is not Outcome.PASS]

    @property
    def commands(self):
        return [line.text for line in self.server.chat_log]

    def assert_as_found(self):
        for key, found in self.before.items():
            assert self.after[key] == found, (key, found, self.after[key], self.report)
        assert "restore" not in self.outcomes, self.report.results[-1]


def burden(server, player):
    """More stacks than a barrel holds, in every kind of slot, and all that else is to be kept."""
    item = server.game.items.named
    player.slots[9:45] = [Stack(item("cobblestone"), count) for count in range(1, 37)]
    player.slots[5] = Stack(item("iron_helmet"), damage=9, enchantments={"binding_curse": 1})
    player.slots[8] = Stack(item("golden_boots"))
    player.slots[20] = Stack(item("enchanted_book"), stored_enchantments={"mending": 1})
    player.slots[37] = None
    player.slots[38] = Stack(
        item("bow"), damage=3, custom_name="""Al's "x", {y}: \\""", repair_cost=3
    )
    player.slots[45] = Stack(item("shield"), damage=100)
    player.inventory.hotbar_index = 6
    player.experience.add_points(200)
    player.effects.add("night_vision", 0, -1)
    player.effects.add("luck", 2, -1)
    player.set_mode(GameMode.ADVENTURE)
    player.teleport((0.25, 64.0, -0.75), (45.0, 10.0))


def lightly(server, player):
    player.give("iron_helmet", damage=3)


def snapshot(server, at):
    x, z = at.chunk
    columns = [server.world.column(x + i, z + k) for i in (-1, 0, 1) for k in (-1, 0, 1)]
    player = server.departed[NAME]
    return {
        "blocks": hash(np.array(columns).tobytes()),
        "items": +Counter(server.census()),
        "entities": sorted(server.overworld.entities.by_id),
        "slots": list(player.slots),
        "held": player.hotbar_index,
        "place": (tuple(round(along, 6) for along in player.position), player.yaw, player.pitch),
        "mode": (player.mode, player.flying),
        "experience": (player.experience.level, player.experience.points),
        "effects": copy.deepcopy(player.effects.active),
    }


def play(*names, arrange=lightly, during=None, at=AT, settings=SETTINGS, checks=None, **config):
    """`arrange(server, player)` comes first, and `during(server, test, scope)` runs beside it."""
    usual = {"op": True, "difficulty": "normal", "spawn_mobs": False, "random_tick_speed": 0}
    config = ServerConfig(view_distance=2, **usual | config)
    checks = checks or {name: ALL_CHECKS[name] for name in names or CHECKS}

    async def main():
        async with open_server(config, FlatTerrain(game_data(config.version))) as server:
            async with open_bot("sim", settings=SETTINGS, dial=server.dial):
                arrange(server, server.players[NAME])
                await trio.sleep(0.5)
            await trio.sleep(0.5)
            before = snapshot(server, at)
            test = SelfTest(lambda bot: bot.connect("sim"), Box(at), settings, server.dial, checks)
            async with trio.open_nursery() as nursery:
                if during:
                    nursery.start_soon(during, server, test, nursery.cancel_scope)
                await test.run()
                nursery.cancel_scope.cancel()
            await trio.sleep(3)  # For whatever would still flow, fall or drop.
            return Run(test.report, server, before, snapshot(server, at))

    return run_virtually(main)


def mostly_slow(cases, *quick):
    """`make test` plays only the cases at these indexes."""
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else (case,)),
            marks=() if index in quick else pytest.mark.slow,
        )
        for index, case in enumerate(cases)
    ]


async def until_sent(server, words):
    await server.ticked.until(lambda: any(words in line.text for line in server.chat_log[-3:]))
