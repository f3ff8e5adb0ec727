from uuid import UUID

import trio

from actors.game import Vec3
from actors.runtime import Catching, Reason
from actors.selftest import box as boxes
from actors.selftest.results import Unavailable
from actors.selftest.room import feet_at
from actors.selftest.scene import Scene

_LONGEST_WALK = 8.0


async def follows_food(scene: Scene) -> None:
    """Up to a fence, and then through its gate."""
    await scene.across((0, 0), (0, 0), "oak_fence")
    gate = await scene.put((0, 0, 0), "oak_fence_gate")
    await scene.stand(0, 0, 3)
    await scene.give("wheat")
    cow = await scene.summon("cow", (0, 0, -4))
    await scene.bot.equip("wheat")
    came = await scene.console.until(lambda: _place(scene, cow).z > gate.z - 1.2, _LONGEST_WALK)
    scene.expect(came, "the cow comes to the wheat")
    await scene.stand(0, 0, 4)
    await trio.sleep(1)
    scene.expect(_place(scene, cow).z < gate.z + 0.5, "the shut gate holds the cow")
    await scene.bot.use_block(gate)
    came = await scene.console.until(lambda: _place(scene, cow).z > gate.z + 1, _LONGEST_WALK)
    scene.expect(came, "the cow comes through the open gate")


async def breeding(scene: Scene) -> None:
    """`use` feeds the nearest, so the second comes when the first has eaten."""
    await scene.give("carrot", 2)
    for x in (-3, 3):
        await scene.stand(x, 0, 0)
        await scene.summon("pig", (x, 0, -1))
        await scene.bot.use_entity("pig", "carrot")
    await scene.expect_counts(carrot=0)
    born = await scene.console.until(lambda: len(_all(scene, "pig")) == 3, _LONGEST_WALK)
    scene.expect(born, "a piglet is born")


async def milk(scene: Scene) -> None:
    await scene.give("bucket")
    await scene.summon("cow", (0, 0, -2))
    await scene.bot.use_entity("cow", "bucket")
    await scene.expect_counts(bucket=0, milk_bucket=1)


async def shearing(scene: Scene) -> None:
    await scene.give("shears")
    await scene.summon("sheep", (0, 0, -2))
    await scene.bot.use_entity("sheep", "shears")
    await _sweep_up(scene)
    scene.expect(1 <= await scene.judge.count("white_wool") <= 3, "the sheep gave 1 to 3 wool")


async def lead(scene: Scene) -> None:
    await scene.give("lead")
    await scene.summon("pig", (0, 0, -2))
    post = await scene.put((1, 0, 0), "oak_fence")
    await scene.bot.use_entity("pig", "lead")
    await scene.expect_counts(lead=0)
    scene.room.summoned.add("leash_knot")
    with Catching(Reason.UNCONFIRMED):  # The fence itself does not change.
        await scene.bot.use_block(post)
    scene.expect(await scene.console.until(lambda: _all(scene, "leash_knot"), 2), "a knot is tied")


async def honey(scene: Scene) -> None:
    for item, tool, count in ("honey_bottle", "glass_bottle", 1), ("honeycomb", "shears", 3):
        nest = await scene.put((0, 1, -2), "bee_nest[honey_level=5]")
        await scene.give(tool)
        await scene.bot.use_block(nest, tool)
        await scene.expect_block(nest, "bee_nest[honey_level=0]")
        await _sweep_up(scene)
        await scene.expect_counts(**{item: count})


def _all(scene: Scene, kind: str) -> list[Vec3]:
    inside = boxes.entities_in(scene.bot, scene.room.box.inside)
    return [each.spot.position for each in inside if each.spot.name == kind]


def _place(scene: Scene, mob: UUID) -> Vec3:
    for each in boxes.entities_in(scene.bot, scene.room.box.inside):
        if each.uuid == mob:
            return each.spot.position
    raise Unavailable("the server no longer shows the animal")


async def _sweep_up(scene: Scene) -> None:
    await trio.sleep(1.2)
    for place in _all(scene, "item"):
        await scene.console.teleport(feet_at(place.cell))
        await trio.sleep(0.3)
