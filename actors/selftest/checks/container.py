from actors.selftest.judge import Topic
from actors.selftest.scene import Scene
from actors.workshop import Site


async def chest(scene: Scene) -> None:
    await _put_and_take(scene, await scene.station("chest"))


async def barrel(scene: Scene) -> None:
    await _put_and_take(scene, await scene.station("barrel"))


async def large_chest(scene: Scene) -> None:
    """More than one half holds."""
    site = await scene.station("chest[facing=south,type=left]")
    await scene.put((-1, 0, -2), "chest[facing=south,type=right]")
    await scene.give("snowball", 30 * 16)
    await scene.bot.workshop.put("snowball", site=site)
    await scene.expect_counts(snowball=0)
    await scene.bot.workshop.take("snowball", site=site)
    await scene.expect_counts(snowball=30 * 16)


async def enchanted_item(scene: Scene) -> None:
    site = await scene.station("chest")
    await scene.give("iron_pickaxe", unbreaking=2)
    await scene.bot.workshop.put("iron_pickaxe", site=site)
    await scene.expect_counts(iron_pickaxe=0)
    await scene.bot.workshop.take("iron_pickaxe", site=site)
    kept = (await scene.stack_of("iron_pickaxe")).enchantments
    scene.expect(kept == {"unbreaking": 2}, "it kept Unbreaking II", kept)


async def _put_and_take(scene: Scene, site: Site) -> None:
    workshop = scene.bot.workshop
    await scene.give("cobblestone", 100)
    await workshop.put("cobblestone", 70, site=site)
    await scene.expect_counts(cobblestone=30)
    await workshop.take("cobblestone", 5, site=site)
    await scene.expect_counts(cobblestone=35)
    seen = await workshop.look_inside(site)
    scene.expect(seen.totals == {"cobblestone": 65}, "it shows 65 inside", dict(seen.totals))
    if scene.judge.knows(Topic.CONTENTS):
        held = await scene.judge.contents(seen.at)
        scene.expect(held == seen.totals, f"the {seen.block} holds them", dict(held))
