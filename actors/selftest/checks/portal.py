"""None goes through a portal: the server would build a far end that could not be taken away."""

from actors.game import BlockPos
from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene


async def light(scene: Scene) -> None:
    sill = await _frame(scene)
    await scene.give("flint_and_steel")
    await scene.bot.use_block(sill, "flint_and_steel")
    await scene.expect_block(scene.at(1, 3, -2), "nether_portal")
    await scene.put((2, 2, -2), "air")
    await scene.expect_block(scene.at(0, 1, -2), "air")


async def fire_charge(scene: Scene) -> None:
    sill = await _frame(scene)
    await scene.put((2, 2, -2), "air")
    await scene.give("fire_charge", 2)
    await scene.bot.use_block(sill, "fire_charge")
    await scene.expect_block(scene.at(0, 1, -2), "fire")
    await scene.expect_counts(fire_charge=1)


async def _frame(scene: Scene) -> BlockPos:
    """The bot sees only the top of the block that this returns."""
    if scene.bot.status().dimension not in ("overworld", "the_nether"):
        raise Unavailable("no portal lights in this dimension")
    await scene.fill((-1, 0, -2), (2, 4, -2), "obsidian")
    await scene.fill((0, 1, -2), (1, 3, -2), "air")
    await scene.fill((-1, 0, -1), (2, 0, -1), "cobblestone")
    await scene.stand(0, 1, -1)
    return scene.at(0, 0, -2)
