import trio

from actors.runtime import plain_failure
from actors.selftest import saved
from actors.selftest.scene import Scene


async def _glide_down(scene: Scene) -> None:
    """From under the roof, which is a fall that would hurt."""
    await scene.give("elytra")
    await scene.bot.equip("elytra")
    with plain_failure():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(scene.bot.glide)
            await scene.stand(0, 5, 0)


async def landing(scene: Scene) -> None:
    (before,) = await saved.numbers(scene.console, "Health")
    await _glide_down(scene)
    (after,) = await saved.numbers(scene.console, "Health")
    scene.expect(after >= before, "a glide from five blocks up is harmless", f"a health of {after}")
    await scene.expect_at(scene.at(0, 0, 0))


async def wear(scene: Scene) -> None:
    await _glide_down(scene)
    damage = (await scene.stack_of("elytra")).damage
    scene.expect(damage in (1, 2), "a second of gliding costs the elytra a point", damage)
