"""Random jobs and idle time beside another player's homestead."""

import random
from collections import Counter
from typing import Any

import attrs
import trio

from actors import BodyError, Bot, ConnectionSettings, Settings, Stack, game_data, open_bot
from actors.runtime import plain_failure
from actors.sim.scenarios.clock import run_virtually
from actors.sim.scenarios.homestead import SIDE, Homestead
from actors.sim.scenarios.invariants import require
from actors.sim.scenarios.script import Scenario
from actors.sim.server import Player, Server, open_server
from actors.sim.server.terrain import SeededTerrain

_NAME = "Neighbour"
_VIEW = 3
_JOB_SECONDS = 25.0
_OBTAINED = (
    *("oak_planks", "birch_log", "cobblestone", "iron_ingot", "diamond", "bread", "wheat"),
    *("beef", "white_wool", "feather", "charcoal", "stone_pickaxe", "chest", "sandstone"),
)
_DUG = (
    *("oak_log", "birch_log", "dirt", "stone", "sandstone", "terracotta", "snow_block", "wheat"),
    *("oak_leaves", "chest", "torch", "oak_fence", "crafting_table"),
)
_VALUABLES = {"Heirloom": "diamond_pickaxe", "Keepsake": "cobblestone", "Last loaf": "bread"}


def play_beside_homestead(scenario: Scenario, jobs: int = 6) -> Counter[str]:
    """How its jobs ended. Raises `Broken` if the homestead or a valuable of ours comes to harm."""
    with plain_failure():
        return run_virtually(lambda: _play(scenario, jobs), seed=scenario.seed)


async def _play(scenario: Scenario, jobs: int) -> Counter[str]:
    rng, game = random.Random(scenario.seed), game_data(scenario.version)
    config = attrs.evolve(scenario.config, view_distance=_VIEW)
    settings, endings = Settings(_NAME, ConnectionSettings(view_distance=_VIEW)), Counter[str]()
    async with open_server(config, SeededTerrain(game, scenario.seed)) as server:
        server.faults.lag = scenario.lag
        # The spawn is then on the path between the cabin, the field and the pen.
        corner = server.spawn_point.cell.offset(-12, 0, -12)
        homestead = Homestead(server, corner, rng)
        async with open_bot("simulator", settings=settings, dial=server.dial) as bot:
            player = server.players[_NAME]
            _equip(player)
            await trio.sleep(2)
            for _ in range(jobs):
                endings[await _work(bot, server, *_random_job(rng, homestead))] += 1
                homestead.check_untouched()
                _check_valuables(server, player)
    return endings


def _equip(player: Player) -> None:
    worn = player.server.game.items.named("diamond_pickaxe").max_damage - 3
    player.give("diamond_pickaxe", custom_name="Heirloom", damage=worn, enchantments={"mending": 1})
    player.give("cobblestone", 16, custom_name="Keepsake")
    player.give("bread", custom_name="Last loaf")
    for name, count in {"stone_sword": 1, "gravel": 9, "dirt": 8, "raw_iron": 2, "coal": 2}.items():
        player.give(name, count)


def _random_job(rng: random.Random, homestead: Homestead) -> tuple[str, dict[str, Any]]:
    edge = rng.choice((0, SIDE - 1)), rng.randrange(SIDE)
    x, z = rng.sample(edge, 2)
    choices: list[tuple[str, dict[str, Any]]] = [
        *[("obtain", {"item": rng.choice(_OBTAINED), "count": rng.randint(1, 4)})] * 3,
        *[("dig", {"item": rng.choice(_DUG), "count": rng.randint(1, 4)})] * 3,
        *[("goto", {"point": homestead.at(x, 0, z)})] * 2,
        ("hunt", {"who": rng.choice(("cow", "sheep", "pig", "chicken"))}),
        ("store", {}),
        ("explore", {"radius": 24}),
        ("sleep", {}),
        ("idle", {}),
    ]
    return rng.choice(choices)


async def _work(bot: Bot, server: Server, kind: str, spec: dict[str, Any]) -> str:
    if kind == "idle":
        await trio.sleep(_JOB_SECONDS)
        return kind
    if kind == "sleep":
        server.sky.set_time(14000)
        await trio.sleep(1)
    try:
        job = await bot.jobs.start(kind, spec)
    except BodyError as error:
        return error.reason
    job = await bot.jobs.wait(job.id, _JOB_SECONDS)
    if job.status.live:
        await bot.jobs.cancel(job.id)
    return job.error.reason if job.error else str(job.status)


def _check_valuables(server: Server, player: Player) -> None:
    """Each is with us, or in a chest that we have put down."""
    stacks: list[Stack | None] = [*player.slots, player.cursor]
    for change in server.block_log:
        if server.block_name(change.pos) == "chest":
            stacks += server.contents(change.pos)
    for name, item in _VALUABLES.items():
        count = sum(stack.count for stack in stacks if stack and stack.custom_name == name)
        lost = count < (16 if item == "cobblestone" else 1)
        require(not lost or player.deaths, f"the {item} named {name} was lost or spent")
