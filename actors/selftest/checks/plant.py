"""Plants. Random ticks are too slow to wait for, so growth is checked with bone meal.

Trees, huge mushrooms and lawns are left out: they could reach beyond the room.
"""

import trio

from actors.game import BlockPos
from actors.runtime import Catching, Reason
from actors.selftest.scene import Scene

_SOIL, _PLANT = (0, 0, -2), (0, 1, -2)


async def till_and_sow(scene: Scene) -> None:
    soil = await scene.put(_SOIL, "dirt")
    await scene.put((1, 1, -2), "glowstone")
    await scene.give("wooden_hoe")
    await scene.give("wheat_seeds", 2)
    await scene.bot.use_block(soil, "wooden_hoe")
    await scene.bot.place(scene.at(*_PLANT), "wheat_seeds")
    await scene.expect_counts(wheat_seeds=1)
    await scene.expect_block(scene.at(*_PLANT), "wheat")


async def crop(scene: Scene) -> None:
    await scene.expect_block(await _fed(scene, "farmland", "wheat", 4), "wheat[age=7]")


async def stem(scene: Scene) -> None:
    cell = await _fed(scene, "farmland", "melon_stem", 4)
    await scene.expect_block(cell, "melon_stem[age=7]")


async def cocoa(scene: Scene) -> None:
    await scene.put((0, 1, -3), "jungle_log")
    await scene.expect_block(await _fed(scene, "dirt", "cocoa[facing=north]", 2), "cocoa[age=2]")


async def bamboo(scene: Scene) -> None:
    await scene.put(_SOIL, "dirt")
    await scene.give("bamboo")
    await scene.give("bone_meal")
    await scene.bot.place(cell := scene.at(*_PLANT), "bamboo")
    await scene.expect_block(cell, "bamboo_sapling")
    await scene.bot.use_block(cell, "bone_meal")
    await scene.expect_block(cell.offset(0, 1, 0), "bamboo")


async def tall_grass(scene: Scene) -> None:
    await scene.expect_block(await _fed(scene, "dirt", "fern", 1), "large_fern")


async def tall_flower(scene: Scene) -> None:
    await scene.put(_SOIL, "dirt")
    await scene.give("peony")
    await scene.give("bone_meal")
    await scene.bot.place(cell := scene.at(*_PLANT), "peony")
    await scene.bot.use_block(cell, "bone_meal")
    await _collect(scene)
    await scene.expect_counts(peony=1, bone_meal=0)


async def berries(scene: Scene) -> None:
    await scene.put(_SOIL, "dirt")
    cell = await scene.put(_PLANT, "sweet_berry_bush[age=3]")
    await scene.bot.use_block(cell)
    await scene.put(_PLANT, "air")
    await _collect(scene)
    count = await scene.judge.count("sweet_berries")
    scene.expect(count in (2, 3), "a ripe bush gives 2 or 3 berries", count)


async def leaves(scene: Scene) -> None:
    await scene.put(_SOIL, "oak_log")
    cell = await scene.put(_PLANT, "oak_leaves[distance=1,persistent=true]")
    await scene.put(_SOIL, "air")
    await trio.sleep(0.5)
    await scene.expect_block(cell, "oak_leaves[distance=7]")


async def composter(scene: Scene) -> None:
    cell = await scene.put(_SOIL, "composter")
    await scene.give("pumpkin_pie", 7)
    for _ in range(7):
        await scene.bot.use_block(cell, "pumpkin_pie")
    await trio.sleep(2)
    await scene.bot.use_block(cell)
    await _collect(scene)
    await scene.expect_counts(pumpkin_pie=0, bone_meal=1)


async def _fed(scene: Scene, soil: str, plant: str, meals: int) -> BlockPos:
    await scene.put((1, 1, -2), "glowstone")
    await scene.put(_SOIL, soil)
    cell = await scene.put(_PLANT, plant)
    await scene.give("bone_meal", meals)
    for _ in range(meals):
        with Catching(Reason.UNCONFIRMED) as used:
            await scene.bot.use_block(cell, "bone_meal")
        if used.error:  # It is ripe already.
            break
    return cell


async def _collect(scene: Scene) -> None:
    """A drop may hop off the block to any side."""
    await trio.sleep(0.8)
    for x, y, z in ((0, 1, -2), (1, 0, -1), (1, 0, -3), (-1, 0, -3), (-1, 0, -1)):
        await scene.stand(x, y, z)
        await trio.sleep(0.2)
