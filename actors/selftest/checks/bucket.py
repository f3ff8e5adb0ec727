from actors.game import BlockPos
from actors.selftest.results import Unavailable
from actors.selftest.room import feet_at
from actors.selftest.scene import Scene


async def pour_water(scene: Scene) -> None:
    if scene.bot.status().dimension == "the_nether":
        raise Unavailable("water boils away in the Nether")
    await _pour(scene, "water")


async def scoop_water(scene: Scene) -> None:
    await _scoop(scene, "water")


async def pour_lava(scene: Scene) -> None:
    await _pour(scene, "lava")


async def scoop_lava(scene: Scene) -> None:
    await _scoop(scene, "lava")


async def _pour(scene: Scene, fluid: str) -> None:
    basin = await _basin(scene)
    await scene.give(f"{fluid}_bucket")
    await scene.bot.use_item(f"{fluid}_bucket")
    await scene.expect_block(basin, fluid)
    await scene.expect_counts(bucket=1)


async def _scoop(scene: Scene, fluid: str) -> None:
    basin = await _basin(scene)
    await scene.put((0, 0, -1), fluid)
    await scene.give("bucket")
    await scene.bot.use_item("bucket")
    await scene.expect_block(basin, "air")
    await scene.expect_counts(**{f"{fluid}_bucket": 1})


async def _basin(scene: Scene) -> BlockPos:
    """A hole that nothing flows out of, with the bot on its rim and looking in."""
    await scene.effect("fire_resistance")
    await scene.stand(0, 0, 2)
    await scene.fill((-1, 0, -2), (1, 0, 0), "cobblestone")
    basin = await scene.put((0, 0, -1), "air")
    await scene.stand(0, 1, 0)
    await scene.bot.look(feet_at(basin).offset(0, 0, -0.2))
    return basin
