"""One small piece of work for each kind of job, and how the server judges it."""

from contextlib import AsyncExitStack, asynccontextmanager

import attrs
import trio

from actors import BlockPos, Reflexes, Settings, Stack, Vec3, open_bot
from tests.support.chests import held, stock
from tests.support.pens import pen, penned
from tests.support.playing import FEET, GROUND, playing


def tree(server, x, z):
    server.fill((x, FEET + 4, z), (x, FEET + 4, z), "oak_leaves", persistent=False, distance=1)
    server.fill((x, FEET, z), (x, FEET + 3, z), "oak_log")


@attrs.frozen
class Scene:
    kind: str
    spec: dict
    seconds: float
    """About how long it takes undisturbed."""
    arrange: object
    is_met: object
    """Of the game and the ended job."""


async def _nothing(game):
    pass


async def _rock(game):
    game.server.fill((-6, FEET, -3), (-3, FEET + 1, 3), "stone")
    await game.give("stone_pickaxe")


async def _ore(game):
    game.server.fill((4, FEET, 0), (4, FEET, 1), "iron_ore")
    await game.give("stone_pickaxe", "furnace", coal=1)


async def _field(game):
    game.server.fill((3, GROUND, 0), (4, GROUND, 1), "farmland", moisture=7)
    await game.fill((3, FEET, 0), (4, FEET, 1), "carrots", age=7)


def _is_sown(game, job):
    sown = game.server.game.blocks.state("carrots", age="0")
    cells = (BlockPos(x, FEET, z) for x in (3, 4) for z in (0, 1))
    return job.done == 4 and all(game.server.world.get(cell) == sown for cell in cells)


async def _chest(game):
    game.server.set_block((7, FEET, 0), "chest")
    await game.give(coal=70)
    await game.bot.recall.share((7, FEET, 0))


async def _chickens(game):
    for x in (4.5, -5.5, 9.5, -9.5):
        game.server.summon("chicken", (x, FEET, 2.5))
    await game.settle()


async def _pair(game):
    pen(game.server, game.world.claims, "cow", 2)
    await game.give(wheat=2)


async def _furnace(game):
    game.server.set_block((2, FEET, 0), "furnace")
    await game.give(raw_iron=2, coal=1)
    await game.bot.workshop.smelt("raw_iron", 2)


async def _bed(game):
    await game.give("red_bed")
    await game.bot.command("/time set 13000")
    await game.settle(1.5)


async def _diamonds(game):
    await game.give(diamond=5)


async def _timber(game):
    await game.give("oak_door", oak_planks=80, torch=2, dirt=4)


async def _planks(game):
    await game.give(oak_planks=6)


async def _hillside(game):
    game.server.fill((2, FEET, -2), (6, FEET + 2, 2), "stone")
    await game.give("iron_pickaxe", torch=8)


async def _bump_and_hole(game):
    game.server.fill((1, FEET, 0), (1, FEET, 1), "dirt")
    await game.put((-1, GROUND, 0), "air")


def _is_level(game, job):
    return (game.at(1, FEET, 0), game.at(1, FEET, 1), game.at(-1, GROUND, 0)) == (
        "air",
        "air",
        "dirt",
    )


def _is_lit(game, job):
    could_spawn = game.server.overworld.spawner.could_spawn_monster
    return not any(could_spawn((x, FEET, z)) for x in range(-8, 9) for z in range(-8, 9))


def _is_tunnelled(game, job):
    cells = (game.at(x, FEET + y, 0) for x in range(1, 5) for y in (0, 1))
    return set(cells) <= {"air", "torch"} and game.at(5, FEET, 0) == "stone"


async def _muddle(game):
    for z, counts in ((-4, {"coal": 70, "oak_log": 3}), (4, {"coal": 5, "oak_log": 70})):
        stock(game.server, (5, FEET, z), **counts)
    await game.settle()
    for z in (-4, 4):
        await game.bot.recall.share((5, FEET, z))


def _is_sorted(game, job):
    return [held(game.server, (5, FEET, z)) for z in (-4, 4)] == [{"coal": 75}, {"oak_log": 73}]


async def _litter(game):
    for x in (-6, 6):
        drop = game.server.drop(Stack(game.server.game.items.named("apple"), 2), (x, FEET, 3))
        drop.expires += 12_000  # The simulator ticks on through an outage.


SCENES = {
    scene.kind: scene
    for scene in (
        Scene("goto", {"point": (40, FEET, 0)}, 7, _nothing, lambda g, _: g.player.position.x > 38),
        Scene(
            "dig",
            {"item": "stone", "count": 4},
            5,
            _rock,
            lambda g, job: job.done == g.player.count("cobblestone") in (4, 5),
        ),
        Scene("mine", {"cell": (-3, FEET, 0)}, 1.5, _rock, lambda g, _: g.at(-3, FEET, 0) == "air"),
        Scene(
            "obtain", {"item": "iron_ingot"}, 16, _ore, lambda g, _: g.player.count("iron_ingot")
        ),
        Scene("farm", {}, 5, _field, _is_sown),
        Scene(
            "store",
            {},
            1.5,
            _chest,
            lambda g, job: (job.done, g.player.count("coal")) == (70, 0),
        ),
        Scene(
            "hunt",
            {"who": "chicken"},
            4,
            _chickens,
            lambda g, job: job.done == 1 and sum(mob.alive for mob in g.server.mobs) in (2, 3),
        ),
        Scene(
            "smelt",
            {"cell": (2, FEET, 0), "item": "iron_ingot", "count": 2},
            21,
            _furnace,
            lambda g, job: job.done == g.player.count("iron_ingot") == 2,
        ),
        Scene("sleep", {}, 6, _bed, lambda g, _: g.server.sky.time.time_of_day % 24000 < 13000),
        Scene("shelter", {"mode": "no_bed"}, 30, _timber, lambda g, job: job.result["home"]),
        Scene("tunnel", {"direction": "east", "count": 4}, 7, _hillside, _is_tunnelled),
        Scene("flatten", {"radius": 1}, 4, _bump_and_hole, _is_level),
        Scene("light", {"radius": 8}, 2, lambda game: game.give(torch=8), _is_lit),
        Scene("sort", {}, 3, _muddle, _is_sorted),
        Scene("pickup", {}, 4, _litter, lambda g, _: g.player.count("apple") == 4),
        Scene("breed", {"who": "cow"}, 7, _pair, lambda g, _: len(penned(g.server)) == 3),
        Scene("explore", {"radius": 16}, 10, _nothing, lambda _, job: "though" not in job.remark),
        Scene(
            "deliver",
            {"item": "diamond", "count": 2, "who": "Alex"},
            3.5,
            _diamonds,
            lambda g, _: (
                (g.player.count("diamond"), g.server.players["Alex"].count("diamond")) == (3, 2)
            ),
        ),
        Scene(
            "build",
            {"origin": (3, FEET, 3), "text": "P = oak_planks\nlayer 0\nPPP\nPPP\n"},
            2,
            _planks,
            lambda g, job: job.done == 6 and not g.player.count("oak_planks"),
        ),
    )
}


@asynccontextmanager
async def neighbour(game, name, position):
    settings = Settings(name, reflexes=Reflexes(enabled=False))
    async with open_bot("sim", settings=settings, dial=game.server.dial) as other:
        game.server.players[name].teleport(Vec3(*position))
        await game.settle()
        yield other


@asynccontextmanager
async def staged(scene, **config):
    config = {"op": True, "random_tick_speed": 0, "view_distance": 2} | config
    async with playing(**config) as game, AsyncExitStack() as others:
        if "who" in scene.spec and scene.kind not in ("breed", "hunt"):
            await others.enter_async_context(neighbour(game, "Alex", (6.5, FEET, 0.5)))
        await trio.sleep(2)
        await scene.arrange(game)
        await trio.sleep(3)
        yield game


async def finish(game, scene, job, seconds):
    job = await game.bot.jobs.wait(job.id, seconds)
    assert job.status == "done", job
    await game.settle()
    assert scene.is_met(game, job), job
    return job
