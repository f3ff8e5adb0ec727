import math

from actors.game import BlockPos
from actors.game.names import with_namespace
from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene
from actors.world import Progress
from actors.world.portals import NETHER, OVERWORLD


async def light(scene: Scene) -> None:
    await _light(scene)
    # By hand, as Pumpkin's commands do not tell a portal that its frame has changed.
    await scene.console.set_mode("creative")
    await scene.bot.break_block(scene.at(2, 2, -2))
    await scene.expect_block(scene.at(0, 1, -2), "air")


async def round_trip(scene: Scene) -> None:
    """The far end that the server builds for it cannot be taken away."""
    jobs, home = scene.bot.jobs, scene.bot.status().dimension
    away = NETHER if home == OVERWORLD else OVERWORLD
    await _light(scene)
    await scene.effect("fire_resistance")
    await scene.effect("resistance", 5)
    await scene.give("cobblestone", 8)  # The far end may have no floor beside it.
    if len((await jobs.preview("goto", {"dimension": away})).steps) > 1:
        raise Unavailable(
            "the far end could be built in a protected area; the room is one in every dimension, "
            "so put it at least 64 blocks from 0,0"
        )
    for dimension in (away, home):
        await jobs.attempt("goto", {"dimension": dimension}, math.inf, Progress())
        actual = await scene.console.data("Dimension")
        scene.expect(actual == with_namespace(dimension), f"the bot is in {dimension}", actual)
    back = (await scene.judge.position()).cell
    scene.expect(back in scene.room.box.inside, "it came back by its own portal", f"it at {back}")


async def fire_charge(scene: Scene) -> None:
    sill = await _frame(scene)
    await scene.put((2, 2, -2), "air")
    await scene.give("fire_charge", 2)
    await scene.bot.use_block(sill, "fire_charge")
    await scene.expect_block(scene.at(0, 1, -2), "fire")
    await scene.expect_counts(fire_charge=1)


async def _light(scene: Scene) -> None:
    sill = await _frame(scene)
    await scene.give("flint_and_steel")
    await scene.bot.use_block(sill, "flint_and_steel")
    await scene.expect_block(scene.at(1, 3, -2), "nether_portal")


async def _frame(scene: Scene) -> BlockPos:
    """The bot sees only the top of the block that this returns."""
    if scene.bot.status().dimension not in (OVERWORLD, NETHER):
        raise Unavailable("no portal lights in this dimension")
    await scene.fill((-1, 0, -2), (2, 4, -2), "obsidian")
    await scene.fill((0, 1, -2), (1, 3, -2), "air")
    await scene.fill((-1, 0, -1), (2, 0, -1), "cobblestone")
    await scene.stand(0, 1, -1)
    return scene.at(0, 0, -2)
