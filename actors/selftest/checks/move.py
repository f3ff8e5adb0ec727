"""Each course spans the room, so that only the move in question gets the bot across."""

import trio

from actors.selftest import saved
from actors.selftest.judge import Topic
from actors.selftest.results import Denied, Unavailable
from actors.selftest.room import feet_at
from actors.selftest.scene import Cell, Scene
from actors.world import Progress

_EXHAUSTION_A_POINT = 4.0
_EXHAUSTION_OF_A_SPRINT = 0.3
"""Three blocks' worth. Walking costs none."""


async def walk(scene: Scene) -> None:
    await _go(scene, (-3, 0, 3), (3, 0, -3))


async def sprint(scene: Scene) -> None:
    async def exhaustion() -> float:
        return (await saved.numbers(scene.console, "foodExhaustionLevel"))[0]

    await scene.stand(-4, 0, 4)
    before = await exhaustion()
    await trio.sleep(0.6)
    if await exhaustion() != before:
        raise Unavailable("the bot tires while it stands, so tiring shows no sprint")
    await _go(scene, None, (4, 0, -4))
    spent = (await exhaustion() - before) % _EXHAUSTION_A_POINT
    scene.expect(spent >= _EXHAUSTION_OF_A_SPRINT, "it tired as a sprinter does", f"{spent:.2f}")


async def jump(scene: Scene) -> None:
    await scene.stand(0, 0, 3)
    await scene.across((0, 0), (-4, 1))
    await scene.across((1, 1), (-4, -1))
    await _go(scene, None, (0, 2, -3))


async def slab(scene: Scene) -> None:
    await scene.stand(0, 0, 3)
    await scene.across((0, 0), (-4, -1))
    await scene.across((0, 0), (0, 1), "oak_slab")
    await _go(scene, None, (0, 1, -3))


async def stairs(scene: Scene) -> None:
    await scene.stand(0, 0, 3)
    for y in (0, 1):
        await scene.across((y, y), (-4, -y))
        await scene.across((y, y), (1 - y, 1 - y), "oak_stairs")
    await _go(scene, None, (0, 2, -3))


async def drop(scene: Scene) -> None:
    await scene.across((0, 2), (2, 4))
    (before,) = await saved.numbers(scene.console, "Health")
    await _go(scene, (0, 3, 3), (0, 0, -2))
    (after,) = await saved.numbers(scene.console, "Health")
    scene.expect(after >= before, "it is unhurt", f"a health of {after}")


async def leap(scene: Scene) -> None:
    await scene.across((0, 2), (1, 4))
    await scene.stand(0, 3, 3)
    await scene.across((0, 2), (-4, -2))
    await _go(scene, None, (0, 3, -4))


async def swim(scene: Scene) -> None:
    await scene.across((0, 2), (3, 4))
    await scene.stand(0, 3, 3)
    await scene.across((0, 2), (-4, -3))
    await scene.across((0, 2), (-2, 2), "water")
    await _go(scene, None, (0, 3, -4))


async def surface(scene: Scene) -> None:
    await scene.flood(5)
    await scene.bot.surface()
    height = (await scene.judge.position()).y - scene.at(0, 0, 0).y
    scene.expect(height > 2.5, "the bot swam up", f"it {height:.1f} above the floor")


async def ladder(scene: Scene) -> None:
    await scene.across((0, 3), (2, 4))
    await scene.fill((0, 0, 1), (0, 3, 1), "ladder")
    await _go(scene, (0, 0, -2), (0, 4, 3))
    await _go(scene, None, (0, 0, -2))


async def door(scene: Scene) -> None:
    await _doorway(scene)
    if scene.judge.knows(Topic.STATES):
        await scene.put((0, 0, 0), "oak_door[half=lower]")
        await scene.put((0, 1, 0), "oak_door[half=upper]")
    else:
        await scene.give("oak_door")
        await scene.bot.place(scene.at(0, 0, 0), "oak_door")
        await scene.heard(lambda: scene.bot.block_at(scene.at(0, 1, 0)) == "oak_door", "its top")
    await _go(scene, None, (0, 0, -3))


async def gate(scene: Scene) -> None:
    await _doorway(scene)
    await scene.put((0, 0, 0), "oak_fence_gate")
    await _go(scene, None, (0, 0, -3))


async def pillar(scene: Scene) -> None:
    await scene.across((0, 3), (-4, -1))
    await scene.give("dirt", 8)
    progress = await _go(scene, None, (0, 4, -3))
    await scene.expect_counts(dirt=8 - len(progress.placed))
    for change in progress.placed:
        await scene.expect_block(change.position, "dirt")


async def bridge(scene: Scene) -> None:
    await scene.across((0, 2), (3, 4))
    await scene.stand(0, 3, 3)
    await scene.give("cobblestone", 8)
    await scene.bot.bridge(scene.at(0, 2, -1), "cobblestone")
    await scene.expect_at(scene.at(0, 3, -1))
    await scene.expect_counts(cobblestone=4)
    for z in range(-1, 3):
        await scene.expect_block(scene.at(0, 2, z), "cobblestone")


async def dig_through(scene: Scene) -> None:
    await scene.stand(0, 0, 3)
    await scene.across((0, 6), (-1, 0), "stone")
    await scene.give("diamond_pickaxe")
    for change in (await _go(scene, None, (0, 0, -3), digging=True)).dug:
        await scene.expect_block(change.position, "air")


async def speed(scene: Scene) -> None:
    await scene.effect("speed", 2)
    await _go(scene, (-3, 0, 3), (2, 0, -2))


async def slowness(scene: Scene) -> None:
    await scene.effect("slowness", 2)
    await _go(scene, (0, 0, 2), (0, 0, -2))


async def ice(scene: Scene) -> None:
    await _cross_floor(scene, "packed_ice")


async def soul_sand(scene: Scene) -> None:
    await _cross_floor(scene, "soul_sand")


async def fly(scene: Scene) -> None:
    await scene.console.set_mode("creative")
    await scene.bot.fly_to(feet_at(scene.at(2, 4, -2)))
    await scene.expect_at(scene.at(2, 4, -2))


async def _go(scene: Scene, start: Cell | None, end: Cell, *, digging: bool = False) -> Progress:
    bot, progress = scene.bot, Progress()
    if start:
        await scene.stand(*start)
    before = bot.diagnostics().corrections
    await bot.walk_to(feet_at(scene.at(*end)), progress=progress)
    await scene.expect_at(scene.at(*end))
    if progress.dug and not digging:
        raise Denied("the bot dug its way there instead")
    setbacks = bot.diagnostics().corrections - before
    scene.expect(not setbacks, "every move was accepted", f"set the bot back {setbacks} times")
    return progress


async def _cross_floor(scene: Scene, block: str) -> None:
    await scene.put((0, 0, 3), block)
    await scene.stand(0, 1, 3)
    await scene.across((0, 0), (-4, 2), block)
    await _go(scene, None, (1, 1, -2))


async def _doorway(scene: Scene) -> None:
    await scene.stand(0, 0, 2)
    await scene.across((0, 6), (0, 0))
    await scene.fill((0, 0, 0), (0, 1, 0), "air")
