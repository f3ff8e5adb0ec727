from actors.selftest import saved
from actors.selftest.results import Unavailable
from actors.selftest.room import feet_at
from actors.selftest.scene import Scene


async def respawn_and_walk(scene: Scene) -> None:
    """It dies as a spectator, who drops nothing and picks up nothing where it respawns."""
    bot, console = scene.bot, scene.console
    await _check_harmless(scene)
    spot = feet_at(scene.at(3, 3, 3)).offset(0.25, 0.25, 0.25)  # Nobody respawns just there.
    await console.set_mode("spectator")
    await console.teleport(spot)
    await console.run("kill @s")
    await console.until(lambda: bot.status().health > 0 and bot.status().position != spot)
    (health,) = await saved.numbers(console, "Health")
    moved = (await scene.judge.position()).distance(spot) > 0.1
    scene.expect(health > 0 and moved, "the bot died and respawned", f"a health of {health}")
    await scene.room.empty()
    await bot.walk_to(feet_at(scene.at(-3, 0, -3)))
    await scene.expect_at(scene.at(-3, 0, -3))


async def _check_harmless(scene: Scene) -> None:
    if scene.bot.connection.hardcore:
        raise Unavailable("the world is hardcore, where a death is for good")
    point = await scene.console.data("respawn") or {}
    dimension = point.get("dimension") or await scene.console.data("SpawnDimension")
    if dimension not in (None, "minecraft:overworld"):
        raise Unavailable("a death could use up a charge of the bot's respawn anchor")
