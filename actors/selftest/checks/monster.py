import trio

from actors.selftest import box
from actors.selftest.scene import Scene


async def spider(scene: Scene) -> None:
    await _health(scene, "spider", 16)


async def witch(scene: Scene) -> None:
    await _health(scene, "witch", 26)


async def drowned(scene: Scene) -> None:
    await _health(scene, "drowned", 20)


async def phantom(scene: Scene) -> None:
    await _health(scene, "phantom", 20)


async def enderman(scene: Scene) -> None:
    """Told to look it in the face, the bot looks lower, and so is left alone."""
    await _roof(scene)
    await scene.stand(0, 0, 3)
    await scene.summon("enderman", (0, 0, -3))
    await scene.bot.look("enderman")
    await trio.sleep(0.5)
    await scene.bot.look(scene.at(0, 0, 3))  # An angry one stands still while it is stared at.
    hurt = await scene.console.until(lambda: scene.bot.status().health < 20, 2)
    scene.expect(not hurt, "the enderman has not attacked")


async def slime(scene: Scene) -> None:
    """One of size 2 leaves two to four of size 1."""
    await scene.effect("resistance", 5)
    await scene.give("iron_sword")
    mob = await scene.summon("slime", (0, 0, -3), "{Size:1}")
    await scene.bot.attack("slime")

    def pieces() -> int:
        inside = box.entities_in(scene.bot, scene.room.box.inside)
        return sum(each.spot.name == "slime" and each.uuid != mob for each in inside)

    await scene.console.until(lambda: pieces() >= 2, 3)
    scene.expect(2 <= pieces() <= 4, "it split into two to four", pieces())


async def _roof(scene: Scene) -> None:
    """Against the sun and the rain."""
    await scene.across((6, 6), (-4, 4))


async def _health(scene: Scene, kind: str, expected: int) -> None:
    await scene.effect("resistance", 5)
    await _roof(scene)
    health = await scene.judge.health(await scene.summon(kind, (0, 0, -3)))
    scene.expect(health == expected, f"a {kind} has {expected} health", health)


async def guardian(scene: Scene) -> None:
    await _health(scene, "guardian", 30)
