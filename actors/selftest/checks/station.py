from actors.selftest import saved
from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene

_LEVELS = 30
_VISITS = 8
"""The bot waits only as long as the recipe should take, and a server may be slower."""


async def furnace(scene: Scene) -> None:
    await _smelt(scene, "furnace", "cobblestone", "stone")


async def blast_furnace(scene: Scene) -> None:
    await _smelt(scene, "blast_furnace", "raw_iron", "iron_ingot")


async def smoker(scene: Scene) -> None:
    await _smelt(scene, "smoker", "beef", "cooked_beef")


async def enchanting_table(scene: Scene) -> None:
    site, workshop = await scene.station("enchanting_table"), scene.bot.workshop
    await scene.levels(_LEVELS)
    await scene.give("iron_pickaxe")
    await scene.give("lapis_lazuli", 3)
    offers = (await workshop.enchant("iron_pickaxe", site=site)).offers
    option = max((index for index, offer in enumerate(offers) if offer), default=0)
    got = (await workshop.enchant("iron_pickaxe", option, site=site)).got
    actual = (await scene.stack_of("iron_pickaxe")).enchantments
    scene.expect(
        actual and got and actual == got.enchantments, "it is enchanted as the bot says", actual
    )
    await scene.expect_counts(lapis_lazuli=2 - option)
    await _expect_paid(scene, option + 1)


async def anvil_repair(scene: Scene) -> None:
    site = await scene.station("anvil")
    await scene.levels(_LEVELS)
    await scene.give("iron_pickaxe", efficiency=2)
    await scene.give("iron_ingot")
    await scene.bot.break_block(await scene.put((2, 0, 0), "stone"))
    if not (await scene.stack_of("iron_pickaxe")).damage:
        raise Unavailable("tools do not wear on this server")
    worked = await scene.bot.workshop.combine("iron_pickaxe", "iron_ingot", site=site)
    mended = await scene.stack_of("iron_pickaxe")
    whole = (mended.damage, mended.enchantments) == (0, {"efficiency": 2})
    scene.expect(whole, "it is mended and still enchanted", mended.data)
    await _expect_paid(scene, worked.levels)


async def anvil_rename(scene: Scene) -> None:
    site = await scene.station("anvil")
    await scene.levels(_LEVELS)
    await scene.give("iron_sword")
    await scene.bot.workshop.rename("iron_sword", "Selftest", site=site)
    scene.expect((await scene.stack_of("iron_sword")).is_named("Selftest"), "it has its new name")
    await _expect_paid(scene, 1)


async def smithing_table(scene: Scene) -> None:
    site = await scene.station("smithing_table")
    for item in ("diamond_sword", "netherite_ingot", "netherite_upgrade_smithing_template"):
        await scene.give(item)
    await scene.bot.workshop.smith("diamond_sword", site=site)
    await scene.expect_counts(netherite_sword=1, diamond_sword=0, netherite_ingot=0)


async def _smelt(scene: Scene, block: str, ingredient: str, result: str) -> None:
    site = await scene.station(block)
    await scene.give(ingredient)
    await scene.give("coal")
    for _ in range(_VISITS):
        if (await scene.bot.workshop.smelt(result, fuel="coal", furnace=site, wait=20)).got:
            break
    await scene.expect_counts(**{result: 1, ingredient: 0})


async def _expect_paid(scene: Scene, levels: int) -> None:
    paid = _LEVELS - await saved.experience(scene.console, "levels")
    scene.expect(paid == levels, f"it cost {levels} levels", paid)
