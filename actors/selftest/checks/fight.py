from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene


async def animal(scene: Scene) -> None:
    await _kill(scene, "pig", "iron_sword")


async def monster(scene: Scene) -> None:
    await scene.effect("resistance", 5)
    await scene.across((6, 6), (-4, 4))  # Or the sun would do the killing.
    await _kill(scene, "zombie", "diamond_sword")


async def axe(scene: Scene) -> None:
    await _kill(scene, "sheep", "iron_axe")


async def carrying_a_spear(scene: Scene) -> None:
    """Newer servers ignore an ordinary blow from one."""
    await _kill(scene, "chicken", "iron_spear")


async def _kill(scene: Scene, kind: str, weapon: str) -> None:
    await scene.give(weapon)
    mob = str(await scene.summon(kind, (0, 0, -3)))
    if not await scene.console.data("Health", mob):
        raise Unavailable(f"the server does not show the {kind} alive")
    await scene.bot.attack(kind)
    health = await scene.console.data("Health", mob)
    scene.expect(not health, f"the {kind} is dead", f"it at a health of {health}")
