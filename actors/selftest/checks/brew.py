from actors.selftest.room import feet_at
from actors.selftest.scene import Scene


async def stand(scene: Scene) -> None:
    """Takes the 20 seconds of one brew. The effect of the drink shows what was brewed."""
    site = await scene.station("brewing_stand")
    await scene.fill((1, 0, -1), (3, 0, 1), "stone")
    await scene.put((2, 0, 0), "water")
    await scene.stand(1, 1, 0)
    for item in ("glass_bottle", "blaze_powder", "fermented_spider_eye"):
        await scene.give(item)
    await scene.bot.look(feet_at(scene.at(2, 1, 0)))
    await scene.bot.use_item("glass_bottle")
    await scene.bot.workshop.brew("potion of weakness", site=site)
    await scene.expect_counts(potion=1, blaze_powder=0, fermented_spider_eye=0)
    await scene.bot.use_item("potion")
    await scene.heard(lambda: "weakness" in scene.bot.status().effects, "the weakness")
    await scene.expect_counts(potion=0, glass_bottle=1)
