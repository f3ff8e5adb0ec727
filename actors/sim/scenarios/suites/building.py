"""One `build` in survival, on a plain, with the materials in chests beside the site."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import trio

from actors import BlockPos, game_data
from actors.builder import Blueprint, all_designs
from actors.builder.files import read_file
from actors.game import Stack
from actors.sim.scenarios.suites.goals import following
from actors.sim.scenarios.suites.trial import Choice, Joined, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION
from actors.sim.server import Server, ServerConfig
from actors.sim.server.blocks.containers import CHEST_SLOTS
from actors.sim.server.terrain import FlatTerrain
from actors.workshop import Site

LIMIT_SECONDS, LEAST_RIGHT = 120 * 60, 0.99
ORIGIN = BlockPos(4, 64, 4)
KIT = {"diamond_pickaxe": 1, "diamond_axe": 1, "diamond_shovel": 1, "dirt": 128}
_JUDGED = ("facing", "axis", "half", "type", "part", "hinge", "open", "hanging", "face", "rotation")
_ALIKE = {"grass_block": "dirt", "cave_air": "air"}
"""Grass spreads and dies by itself."""


def trial(name: str, spec: Mapping[str, str], choice: Choice) -> Trial:
    config = ServerConfig(version=VERSION, view_distance=3, profile=choice.profile)
    return Trial(name, partial(_play, spec, config, choice.verbose), profile=choice.profile)


async def _play(spec: Mapping[str, str], config: ServerConfig, verbose: bool) -> Result:
    async with joined(config, FlatTerrain(game_data(VERSION)), reflexes=True) as game:
        builder, path = game.bot.builder, spec.get("path")
        blueprint = await (builder.load(Path(path)) if path else builder.design(spec["design"]))
        await _stock(game, blueprint)
        began = trio.current_time()
        job = await game.bot.jobs.start("build", {**spec, "origin": ORIGIN})
        ending = await following(game, job, LIMIT_SECONDS, verbose=verbose)
        seconds = trio.current_time() - began
        right, blocks, scaffolds = judge(game.server, blueprint)
    figures = {"right": right / blocks, "rate": right * 60 / seconds, "scaffolds": scaffolds}
    ending = f"{right} of {blocks} right, {scaffolds} scaffolds left; {ending}"
    passed = right >= LEAST_RIGHT * blocks and not scaffolds
    return Result(passed, ending, seconds, figures, game.objections)


async def _stock(game: Joined, blueprint: Blueprint) -> None:
    """Chests that the bot may use and has looked into, with stripped wood ready-made."""
    bot, world, items = game.bot, game.server.world, game.server.game.items
    needed = (await bot.builder.bill(blueprint, ORIGIN)).needed - Counter(KIT.keys() - {"dirt"})
    for wanted, count in blueprint.cells.counts():
        if (name := wanted.block.name).startswith("stripped_"):
            needed -= Counter({name.removeprefix("stripped_"): count})
            needed[name] += count
    stacks = [
        Stack(item, min(left, item.stack_size))
        for item in map(items.named, sorted(needed))
        for left in range(needed[item.name], 0, -item.stack_size)
    ]
    await game.give(KIT)
    for number, first in enumerate(range(0, len(stacks), CHEST_SLOTS)):
        chest = ORIGIN.offset(number, 0, -6)
        world.set(chest, game.server.game.blocks.state("chest"))
        game.player.level.set_contents(chest, stacks[first : first + CHEST_SLOTS])
        await trio.sleep(0.5)
        await bot.recall.share(chest)
        await bot.workshop.look_inside(Site(chest))


def judge(server: Server, blueprint: Blueprint) -> tuple[int, int, int]:
    """How many blocks are right, out of how many, and how many stand where none was drawn."""
    blocks = server.game.blocks

    def name_at(cell: BlockPos) -> str:
        return _ALIKE.get(name := server.block_name(cell), name)

    drawn = {ORIGIN.offset(*at): w for at, w in blueprint.cells.items() if not w.block.air}
    right = 0
    for cell, wanted in drawn.items():
        now, name = blocks.properties(server.world.get(cell)), wanted.block.name
        is_turned = all(now.get(key) == wanted.properties.get(key, now.get(key)) for key in _JUDGED)
        right += name_at(cell) == _ALIKE.get(name, name) and is_turned
    changed = {BlockPos(*change.pos) for change in server.block_log} - drawn.keys()
    return right, len(drawn), sum(name_at(cell) != "air" for cell in changed)


def _designs(choice: Choice) -> list[Trial]:
    names = sorted(all_designs())[choice.first :][: choice.count]
    return [trial(name, {"design": name}, choice) for name in names]


def _schematics(choice: Choice) -> list[Trial]:
    for path in choice.schematics:
        read_file(game_data(VERSION).blocks, path)  # A bad one is refused before any is played.
    paths = choice.schematics[: choice.count]
    return [trial(path.name, {"path": str(path)}, choice) for path in paths]


def _summarise(results: Sequence[Result]) -> str:
    if not (figures := [result.figures for result in results if result.figures]):
        return ""
    return (
        f"median {median(each['rate'] for each in figures):.0f} blocks a minute; "
        f"at worst {min(each['right'] for each in figures):.1%} right; "
        f"{sum(each['scaffolds'] for each in figures):.0f} scaffolds left"
    )


SUITE = Suite(
    "building", {"designs": _designs, "schematics": _schematics}, _summarise, "Building in survival"
)
