from actors.inventory import BodyPart
from actors.selftest import box
from actors.selftest.checks.monster import _health
from actors.selftest.room import spelled
from actors.selftest.scene import Scene


async def hoglin(scene: Scene) -> None:
    await _health(scene, "hoglin", 40)


async def blaze(scene: Scene) -> None:
    """It dies of the bot's sword."""
    await scene.effect("fire_resistance")
    await scene.effect("resistance", 5)
    await scene.give("diamond_sword")
    await scene.summon("blaze", (0, 0, -3))
    kill = await scene.bot.attack("blaze")
    scene.expect(kill.name == "blaze", "the blaze is dead")


async def wither(scene: Scene) -> None:
    await scene.effect("resistance", 4)
    await scene.summon("wither_skeleton", (0, 0, -1))
    withers = await scene.console.until(lambda: "wither" in scene.bot.status().effects, 5)
    scene.expect(withers, "a wither skeleton's blow withers")


async def zombified_piglin(scene: Scene) -> None:
    await scene.summon("zombified_piglin", (0, 0, -1))
    hurt = await scene.console.until(lambda: scene.bot.status().health < 20, 2)
    scene.expect(not hurt, "the zombified piglin has not attacked")


async def barter(scene: Scene) -> None:
    """A piglin leaves alone whoever wears gold, and throws something for an ingot."""
    bot = scene.bot
    await scene.give("golden_boots")
    await bot.equip("golden_boots")
    await scene.give("gold_ingot")
    await bot.equip("gold_ingot", BodyPart.HAND)
    await scene.summon("piglin", (0, 0, -2))
    await bot.use_entity("piglin")
    await scene.expect_counts(gold_ingot=0)

    def has_paid() -> bool:
        return bool(_count(scene, "item") or bot.belongings().totals.keys() - {"golden_boots"})

    scene.expect(await scene.console.until(has_paid, 9), "the piglin has paid")
    scene.expect(bot.status().health == 20, "the piglin has not attacked")


async def spawner(scene: Scene) -> None:
    """Of magma cubes, which come in any light."""
    await scene.effect("resistance", 5)
    await scene.stand(3, 0, 3)
    scene.room.check()
    scene.room.summoned.add("magma_cube")
    cell = spelled(scene.at(0, 0, 0))
    await scene.console.run(f'setblock {cell} spawner{{SpawnData:{{entity:{{id:"magma_cube"}}}}}}')
    came = await scene.console.until(lambda: _count(scene, "magma_cube"), 4)
    await scene.put((0, 0, 0), "air")
    scene.expect(came, "magma cubes come from the spawner")


def _count(scene: Scene, kind: str) -> int:
    return sum(each.spot.name == kind for each in box.entities_in(scene.bot, scene.room.box.inside))
