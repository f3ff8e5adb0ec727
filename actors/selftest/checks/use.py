from actors.game.finds import finds_of
from actors.selftest.room import feet_at, spelled
from actors.selftest.scene import Scene
from actors.workshop import Site

_LONGEST_BITE = 45.0


async def strip_log(scene: Scene) -> None:
    log = await scene.put((0, 0, -2), "birch_log")
    await scene.give("iron_axe")
    await scene.bot.use_block(log, "iron_axe")
    await scene.expect_block(log, "stripped_birch_log")


async def scrape_copper(scene: Scene) -> None:
    """The wax comes off first."""
    copper = await scene.put((0, 0, -2), "waxed_oxidized_cut_copper")
    await scene.give("iron_axe")
    for left in ("oxidized_cut_copper", "weathered_cut_copper"):
        await scene.bot.use_block(copper, "iron_axe")
        await scene.expect_block(copper, left)


async def carve_pumpkin(scene: Scene) -> None:
    pumpkin = await scene.put((0, 0, -2), "pumpkin")
    await scene.give("shears")
    await scene.bot.use_block(pumpkin, "shears")
    await scene.expect_block(pumpkin, "carved_pumpkin")


async def charge_anchor(scene: Scene) -> None:
    anchor = await scene.put((0, 0, -2), "respawn_anchor")
    await scene.give("glowstone", 2)
    await scene.bot.use_block(anchor, "glowstone")
    await scene.expect_block(anchor, "respawn_anchor[charges=1]")
    await scene.expect_counts(glowstone=1)


async def set_concrete(scene: Scene) -> None:
    await _pool(scene)
    await scene.give("red_concrete_powder")
    await scene.bot.place(cell := scene.at(0, 0, 0), "red_concrete_powder")
    await scene.expect_block(cell, "red_concrete")


async def bottle_and_mud(scene: Scene) -> None:
    await _pool(scene)
    dirt = await scene.put((1, 1, 3), "dirt")
    await scene.give("glass_bottle")
    await scene.bot.look(feet_at(scene.at(0, 1, 0)))
    await scene.bot.use_item("glass_bottle")
    await scene.expect_counts(potion=1, glass_bottle=0)
    await scene.bot.use_block(dirt, "potion")
    await scene.expect_block(dirt, "mud")
    await scene.expect_counts(potion=0, glass_bottle=1)


async def cast_obsidian(scene: Scene) -> None:
    await _pool(scene)
    await scene.effect("fire_resistance")
    await scene.give("lava_bucket")
    await scene.bot.place(cell := scene.at(0, 0, 0), "lava_bucket")
    await scene.expect_block(cell, "obsidian")


async def scoop_fish(scene: Scene) -> None:
    await _pool(scene)
    await scene.give("water_bucket")
    await scene.summon("cod", (0, 0, 1))
    await scene.bot.use_entity("cod", "water_bucket")
    await scene.expect_counts(cod_bucket=1, water_bucket=0)


async def fish(scene: Scene) -> None:
    await _pool(scene)
    await scene.give("fishing_rod", lure=3)
    scene.room.summoned.add("fishing_bobber")
    job = await scene.bot.jobs.start("obtain", {"item": "cod"})
    try:
        await scene.console.until(lambda: len(scene.bot.belongings().totals) > 1, _LONGEST_BITE)
    finally:
        await scene.bot.jobs.cancel(job.id)
    caught = {stack.name for stack in (await scene.judge.stacks()).values()} - {"fishing_rod"}
    loot = finds_of(scene.game.version)["gameplay/fishing"]
    scene.expect(caught and caught <= {*loot, "bamboo"}, "the bot has a catch", caught)


async def loot_chest(scene: Scene) -> None:
    chest, table = scene.at(0, 0, -2), "chests/simple_dungeon"
    await scene.console.run(f'setblock {spelled(chest)} chest{{LootTable:"minecraft:{table}"}}')
    await scene.expect_block(chest, "chest")
    await scene.heard(lambda: scene.bot.read_blocks(chest, chest, xray=True).item(), "the chest")
    found = set((await scene.bot.workshop.look_inside(Site(chest))).totals)
    is_loot = found and found <= finds_of(scene.game.version)[table].keys()
    scene.expect(is_loot, "the chest holds a dungeon's loot", found)


async def _pool(scene: Scene) -> None:
    """One deep, with the bot on its rim."""
    await scene.stand(0, 0, 4)
    await scene.across((0, 0), (-4, 3), "cobblestone")
    await scene.fill((-2, 0, -3), (2, 0, 1), "water")
    await scene.stand(0, 1, 2)
