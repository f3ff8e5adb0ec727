import trio

from actors.runtime import Catching, Reason
from actors.selftest import saved
from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene

_SECONDS_TO_TAKE_A_JOB = 15


async def ore_experience(scene: Scene) -> None:
    """A diamond ore gives at least 3 points."""
    await scene.levels(0)
    await scene.console.run("xp set @s 0 points")
    await scene.give("iron_pickaxe")
    await scene.bot.break_block(await scene.put((1, 0, 0), "diamond_ore"))
    await trio.sleep(2)
    levels, points = [await saved.experience(scene.console, u) for u in ("levels", "points")]
    scene.expect(levels or points >= 3, "the ore gave experience", points)


async def wandering_trader(scene: Scene) -> None:
    await scene.summon("wandering_trader", (0, 0, -2))
    await _trade(scene, "wandering_trader", 1)


async def villager(scene: Scene) -> None:
    await scene.station("fletching_table")
    await scene.summon("villager", (1, 0, -2))
    await _trade(scene, "villager", _SECONDS_TO_TAKE_A_JOB)


async def _trade(scene: Scene, who: str, seconds: float) -> None:
    workshop, until = scene.bot.workshop, trio.current_time() + seconds
    while True:
        with Catching(Reason.NOT_OPENED):
            offers = (await workshop.trade(who)).offers
            break
        if trio.current_time() > until:
            raise Unavailable(f"the {who} offers nothing")
        await trio.sleep(1)
    offer = offers[-1]
    for stack in offer.price:
        await scene.give(stack.name, stack.count + 1)
    await workshop.trade(who, len(offers) - 1)
    left = dict.fromkeys((stack.name for stack in offer.price), 1)
    await scene.expect_counts(**left, **{offer.goods.name: offer.goods.count})
