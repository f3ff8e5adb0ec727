import trio

from actors.selftest.results import Unavailable
from actors.selftest.room import feet_at
from actors.selftest.scene import Scene


async def animal(scene: Scene) -> None:
    await _kill(scene, "pig", "iron_sword", "porkchop")


async def monster(scene: Scene) -> None:
    await scene.effect("resistance", 5)
    await scene.across((6, 6), (-4, 4))  # Or the sun would do the killing.
    await _kill(scene, "zombie", "diamond_sword")


async def axe(scene: Scene) -> None:
    await _kill(scene, "sheep", "iron_axe", "mutton")


async def carrying_a_spear(scene: Scene) -> None:
    """Newer servers ignore an ordinary blow from one."""
    await _kill(scene, "chicken", "iron_spear", "chicken")


async def bow(scene: Scene) -> None:
    await _shoot(scene, "bow")


async def crossbow(scene: Scene) -> None:
    await _shoot(scene, "crossbow")


async def _shoot(scene: Scene, weapon: str) -> None:
    """At full strength an arrow does at least 6, and a chicken has 4."""
    await scene.give(weapon)
    await scene.give("arrow", 3)
    await scene.stand(0, 0, 3)
    mob = await scene.summon("chicken", (0, 0, -1))
    if not await scene.judge.health(mob):
        raise Unavailable("the server does not show the chicken alive")
    scene.room.summoned.add("arrow")  # One that misses stays where it lands.
    volley = await scene.bot.shoot("chicken", count=3)
    health = await scene.judge.health(mob)
    scene.expect(not health and volley.hits == 1, "one arrow killed it", f"it at {health}")
    await scene.expect_counts(arrow=3 - volley.arrows)


async def _kill(scene: Scene, kind: str, weapon: str, drop: str | None = None) -> None:
    """A server that does not show its mobs can still show, by a sure `drop`, that one died."""
    await scene.give(weapon)
    mob = await scene.summon(kind, (0, 0, -3))
    try:
        shown = await scene.judge.health(mob) > 0
    except Unavailable:
        shown = False
    if not (shown or drop):
        raise Unavailable(f"the server does not show the {kind} alive")
    await scene.bot.attack(kind)
    if shown or not drop:
        health = await scene.judge.health(mob)
        scene.expect(not health, f"the {kind} is dead", f"it at a health of {health}")
        return
    await trio.sleep(1)
    for lying in scene.bot.survey.entities(kind="item"):
        if lying.spot.position.cell in scene.room.box.inside:
            await scene.console.teleport(feet_at(lying.spot.position.cell))
            await trio.sleep(0.5)
    await scene.console.until(lambda: drop in scene.bot.belongings().totals, 3)
    scene.expect(await scene.judge.count(drop), f"the {kind} left {drop}")
