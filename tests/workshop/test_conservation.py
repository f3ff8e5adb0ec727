"""No item is lost or made wherever a cancel, lag, a refused click or a disconnect falls."""

import contextlib
import random

import pytest
import trio

from actors import BodyError
from actors.runtime import Priority
from actors.runtime.mailbox import CLEANUP_SECONDS
from tests.support.playing import FEET, playing, virtual
from tests.workshop.workbench import CHEST, FURNACE, assert_tidy, furnish, ignore_click, stack

WORTH = {
    "oak_log": 8,
    "birch_log": 8,
    "oak_planks": 2,
    "birch_planks": 2,
    "stick": 1,
    "wooden_pickaxe": 8,
    "wooden_axe": 8,
    "chest": 16,
    "crafting_table": 8,
}
"""In sticks, so that crafting keeps the sum."""
ROUNDS = 12


def wealth(game):
    """By the server's count, the ground included. Sand counts as the glass that it becomes."""
    census = game.server.census()
    wood = sum(WORTH[name] * census.pop(name, 0) for name in WORTH)
    return wood, census.pop("sand", 0) + census.pop("glass", 0), +census


def any_work(workshop, dice):
    return dice.choice(
        [
            lambda: workshop.craft("wooden_pickaxe", more=True),
            lambda: workshop.craft("chest", 2, more=True),
            lambda: workshop.craft("stick", dice.randint(1, 30), more=True),
            lambda: workshop.put(dice.choice(["planks", "dirt", "axe"]), dice.randint(1, 70)),
            lambda: workshop.take(dice.choice(["planks", "dirt", "axe"]), dice.randint(1, 70)),
            lambda: workshop.smelt("sand", dice.randint(1, 40)),
        ]
    )


async def attempt(work):
    with contextlib.suppress(BodyError):
        await work()


async def upset(game, how, work, seconds):
    with trio.fail_after(30):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(attempt, work)
            await trio.sleep(seconds)
            began = trio.current_time()
            if how == "cancel":
                nursery.cancel_scope.cancel()
            elif how == "emergency":
                async with game.bot._context.body_lock.take(Priority.EMERGENCY, "fleeing"):
                    assert trio.current_time() - began <= CLEANUP_SECONDS
            elif how == "disconnect":
                game.player.cut()
    assert how != "cancel" or trio.current_time() - began <= CLEANUP_SECONDS


@pytest.mark.parametrize("seed", range(6))
@virtual
async def test_no_item_is_lost_or_duplicated(seed):
    dice = random.Random(seed)
    async with playing(("1.20.1", "1.21.4", "1.21.11")[seed % 3], view_distance=2) as game:
        await furnish(game)
        game.player.give("wooden_axe", damage=9, enchantments={"unbreaking": 1})
        await game.give(oak_log=20, birch_log=9, oak_planks=5, dirt=100, sand=50)
        game.server.set_contents(CHEST, [stack(game, "birch_planks", 33)])
        game.server.set_contents(FURNACE, [stack(game, "sand"), stack(game, "lava_bucket")])
        await game.settle(0.1)
        before, faults = wealth(game), game.server.faults
        for _ in range(ROUNDS):
            how = dice.choice(["cancel", "cancel", "emergency", "disconnect", "refusal"])
            faults.lag = dice.choice([0, 0.05, 0.3])
            if how == "refusal":
                ignore_click(game, dice.randrange(12))
            moment = dice.uniform(0, 0.15 + 8 * faults.lag)
            await upset(game, how, any_work(game.bot.workshop, dice), moment)
            await game.settle(0.5 + 4 * faults.lag)
            faults.lag, faults.drop = 0, None
            assert wealth(game) == before
            if how == "disconnect":
                while not game.bot._context.in_world:
                    await game.settle(0.05)
                await game.settle(3)  # as in the game, a grid spills when its player vanishes
                for item in list(game.server.items):
                    await game.teleport(*item.position.cell)
                await game.teleport(0, FEET, 0)
            assert_tidy(game)


@virtual
async def test_what_falls_from_a_grid_because_a_gift_took_its_room_is_reported():
    async with playing() as game:
        await game.give(oak_log=1, stone=64 * 34)

        def give_once_laid_out(_):
            if any(game.player.slots[1:5]) and not game.player.count("dirt"):
                game.player.give("dirt", 128)
            return False

        game.server.faults.drop = give_once_laid_out
        with pytest.raises(BodyError, match="1 oak_log fell from the grid") as failure:
            await game.bot.workshop.craft("oak_planks", 4)
        await game.settle()
        assert failure.value.reason == "full"
        assert [item.stack.name for item in game.server.items] == ["oak_log"]
