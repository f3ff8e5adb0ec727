from actors.inventory import BodyPart
from actors.selftest.scene import Scene


async def armour(scene: Scene) -> None:
    await scene.give("iron_chestplate")
    await scene.bot.equip("iron_chestplate")
    await scene.expect_in("armor.chest", "iron_chestplate")
    await scene.bot.take_off(BodyPart.TORSO)
    scene.expect("armor.chest" not in await scene.judge.stacks(), "it came off")
    await scene.expect_counts(iron_chestplate=1)


async def off_hand(scene: Scene) -> None:
    await scene.give("shield")
    await scene.bot.equip("shield", BodyPart.OFF_HAND)
    await scene.expect_in("weapon.offhand", "shield")


async def hold_with_full_hotbar(scene: Scene) -> None:
    await scene.give("wooden_hoe", 9)
    await scene.give("stick")
    await scene.bot.equip("stick", BodyPart.HAND)
    await scene.expect_in("hand", "stick")
    await scene.expect_counts(wooden_hoe=9)


async def toss(scene: Scene) -> None:
    await scene.give("stick", 10)
    await scene.expect_counts(stick=10)
    await scene.bot.toss("stick", 3)
    await scene.expect_counts(stick=7)


async def creative(scene: Scene) -> None:
    await scene.console.set_mode("creative")
    await scene.bot.conjure("oak_log", 5)
    await scene.expect_counts(oak_log=5)
