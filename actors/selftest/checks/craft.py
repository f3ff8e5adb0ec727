from actors.selftest.scene import Scene


async def grid(scene: Scene) -> None:
    await scene.give("oak_log", 3)
    await scene.bot.workshop.craft("oak_planks", 8, table=None)
    await scene.expect_counts(oak_planks=8, oak_log=1)


async def table(scene: Scene) -> None:
    site = await scene.station("crafting_table")
    await scene.give("cobblestone", 4)
    await scene.give("stick", 2)
    await scene.bot.workshop.craft("stone_pickaxe", table=site)
    await scene.expect_counts(stone_pickaxe=1, cobblestone=1, stick=0)


async def parts_first(scene: Scene) -> None:
    site = await scene.station("crafting_table")
    await scene.give("oak_log", 2)
    await scene.bot.workshop.craft("wooden_pickaxe", table=site)
    await scene.expect_counts(wooden_pickaxe=1, oak_log=0, oak_planks=3, stick=2)


async def more_than_a_stack(scene: Scene) -> None:
    await scene.give("oak_log", 20)
    await scene.bot.workshop.craft("oak_planks", 80, table=None)
    await scene.expect_counts(oak_planks=80, oak_log=0)
