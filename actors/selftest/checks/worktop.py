from actors.selftest.scene import Scene


async def stonecutter(scene: Scene) -> None:
    site = await scene.station("stonecutter")
    await scene.give("stone", 5)
    await scene.bot.workshop.cut("stone_brick_slab", 4, site=site)
    await scene.expect_counts(stone_brick_slab=4, stone=3)


async def loom(scene: Scene) -> None:
    site = await scene.station("loom")
    await scene.give("white_banner")
    await scene.give("red_dye", 2)
    await scene.bot.workshop.weave("white_banner", "red_dye", "border", site=site)
    await scene.expect_counts(white_banner=1, red_dye=1)
    saved = repr((await scene.stack_of("white_banner")).data)
    scene.expect("'minecraft:border'" in saved or "'bo'" in saved, "it has a border", saved)


async def trim(scene: Scene) -> None:
    site = await scene.station("smithing_table")
    for item in ("iron_helmet", "gold_ingot", "coast_armor_trim_smithing_template"):
        await scene.give(item)
    await scene.bot.workshop.smith("iron_helmet", "gold_ingot", site=site)
    await scene.expect_counts(iron_helmet=1, gold_ingot=0)
    saved = repr((await scene.stack_of("iron_helmet")).data)
    scene.expect("'minecraft:coast'" in saved, "it has the coast trim", saved)


async def grindstone(scene: Scene) -> None:
    site = await scene.station("grindstone")
    await scene.give("iron_pickaxe", efficiency=2)
    await scene.bot.workshop.grind("iron_pickaxe", site=site)
    left = (await scene.stack_of("iron_pickaxe")).enchantments
    scene.expect(not left, "it is no longer enchanted", left)
