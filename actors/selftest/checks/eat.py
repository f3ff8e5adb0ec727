from actors.selftest import saved
from actors.selftest.player import clear_effects
from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene


async def when_hungry(scene: Scene) -> None:
    await scene.give("bread", 2)
    await scene.effect("hunger", 127)
    hungry = await scene.console.until(lambda: scene.bot.status().food <= 15, 20)
    await clear_effects(scene.console)
    if not hungry:
        raise Unavailable("the bot does not grow hungry; on peaceful, nobody does")
    (before,) = await saved.numbers(scene.console, "foodLevel")
    await scene.bot.use_item("bread")
    await scene.expect_counts(bread=1)
    (after,) = await saved.numbers(scene.console, "foodLevel")
    scene.expect(after > before, "it is better fed", f"{after} after {before}")


async def when_full(scene: Scene) -> None:
    await scene.give("golden_apple", 2)
    await scene.bot.use_item("golden_apple")
    await scene.expect_counts(golden_apple=1)
