"""Carried shulker boxes are storage, and are never lost. The server's inventory is the judge."""

from collections import Counter

import pytest
import trio

from actors import BlockPos, BodyError, Cause, Stack, open_bot
from actors.protocol.adapters.stacks import Patch
from actors.protocol.messages import GameMode, UseItemOn
from tests.auto.reflexive import reflexive, told
from tests.gateway.table import STILL, open_table, settle, write_config
from tests.obtain.test_obtaining import obtain
from tests.support.playing import FEET, GROUND, playing, virtual

BOX = "red_shulker_box"


def give_box(game, name=None, **counts):
    inside = tuple(Stack(game.server.game.items.named(n), c) for n, c in counts.items())
    game.player.give(BOX, contents=inside, custom_name=name)


def boxed(game):
    """What each carried box holds."""
    boxes = [stack for stack in game.player.slots if stack and stack.name == BOX]
    return [sum((Counter({s.name: s.count}) for s in b.contents if s), Counter()) for b in boxes]


async def standing(game):
    """Until our box is open, and where."""
    await game.world.until(lambda: game.world.slots.open)
    (cell,) = game.world.claims.boxes
    return cell


async def cut_off(game, work):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(work)
        cell = await standing(game)
        nursery.cancel_scope.cancel()
    return cell


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
async def test_mc_chest_takes_from_and_puts_in_a_carried_box(version, tmp_path, autojump_clock):
    write_config(tmp_path, **STILL)
    async with open_table(tmp_path, world={"version": version}) as table:
        give_box(table, dirt=1)
        give_box(table, "Ores", diamond=10, coal=3)
        await table.give(flint=5)
        plan = await table.ok("mc_chest", action="take", name="diamond", dryRun=True)
        assert plan["text"] == f'Would take diamond from our {BOX} named "Ores"'
        took = await table.ok("mc_chest", action="take", name="diamond", count=4)
        assert (took["moved"], took["contents"]) == ({"diamond": 4}, {"diamond": 6, "coal": 3})
        assert "at" not in took and f"Our {BOX} (2/27 slots)" in took["text"]
        await table.put((3, FEET, 3), "chest")
        await table.ok("mc_chest", action="put", name="diamond", count=1, box=True)
        await table.ok("mc_chest", action="put", name="flint")
        await table.fails("mc_chest", "no-item", action="take", name="coal", box=False)
        await table.fails("mc_chest", "no-item", action="take", name="flint", box=True)
        await table.ok("mc_chest", action="take", name="coal")
        assert boxed(table) == [{"dirt": 1}, {"diamond": 7}]
        assert [s.custom_name for s in table.player.slots if s and s.name == BOX] == [None, "Ores"]
        assert "boxesLeft" not in await table.ok("mc_inventory")


async def test_a_chest_gives_a_stack_by_its_brew_or_the_name_it_shows(tmp_path, autojump_clock):
    write_config(tmp_path, **STILL)
    async with open_table(tmp_path) as table:
        item, chest = table.server.game.items.named, BlockPos(2, FEET, 0)
        await table.put(chest, "chest")
        potions = [Stack(item("potion"), potion=brew) for brew in ("harming", "healing")]
        bows = [Stack(item("bow")), Stack(item("bow"), custom_name="Old Faithful")]
        table.server.set_contents(chest, potions + bows)
        await settle()
        await table.ok("mc_chest", action="take", name="healing")
        await table.ok("mc_chest", action="take", name="old faithful")
        assert list(filter(None, table.server.contents(chest))) == [potions[0], bows[0]]
        await table.fails("mc_chest", "unknown-name", action="take", name="new faithful")


@virtual
async def test_obtain_draws_on_a_box_and_store_fills_one():
    async with playing(view_distance=2) as game:
        give_box(game, iron_ingot=9, dirt=5)
        await game.give(gravel=70)
        plan = await game.bot.jobs.preview("obtain", {"item": "shears"})
        assert plan.steps[0] == "take 2 iron_ingot from our shulker box"
        assert len(plan.steps) == 2 and not plan.materials
        assert (await obtain(game, "shears", seconds=30)).status == "done"
        job = await game.bot.jobs.start("store", {})
        assert (await game.bot.jobs.wait(job.id, 30)).status == "done"
        assert boxed(game) == [{"iron_ingot": 7, "dirt": 5, "gravel": 70}]


@virtual
async def test_a_slot_is_kept_for_the_box_and_made_if_something_fills_it():
    async with playing(view_distance=2) as game:
        give_box(game, diamond=64, coal=64, emerald=64)
        await game.give(dirt=34 * 64)
        work = await game.bot.workshop.take()
        assert (work.moved, work.no_room) == ({"diamond": 64}, True)
        assert boxed(game) == [{"coal": 64, "emerald": 64}]
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.workshop.put, "diamond", 1)
            await standing(game)
            game.player.give("flint")
        assert boxed(game) == [{"coal": 64, "emerald": 64, "diamond": 1, "dirt": 64}]


@virtual
async def test_a_box_comes_back_wherever_the_work_is_cut_off():
    async with reflexive() as game:
        give_box(game, diamond=64)
        await game.give("iron_pickaxe")
        game.server.faults.lag, left = 0.05, 0
        for ticks in range(1, 46, 4):
            with trio.move_on_after(ticks / 20):
                await game.bot.workshop.take("diamond", 1)
            left += bool(game.bot.belongings().boxes_left)
            await trio.sleep(4)
            (inside,) = boxed(game)
            assert inside["diamond"] + game.player.count("diamond") == 64, ticks
            assert not game.bot.belongings().boxes_left
        assert left >= 6


@pytest.mark.parametrize("broken", [False, True])
@virtual
async def test_a_box_is_reported_and_fetched_after_a_restart(broken, tmp_path):
    async with playing(view_distance=2, settings={"memory_dir": tmp_path}) as game:
        give_box(game, diamond=5)
        await game.settle()
        cell = await cut_off(game, lambda: game.bot.workshop.take("diamond", 1))
        await game.teleport(20, FEET, 0)
        await game.bot.disconnect()
        await game.settle(2)
        if broken:
            box = Stack(game.server.game.items.named(BOX))
            box = game.server.overworld.containers.packed(cell, box)
            game.server.set_block(cell, "air")
            game.server.drop(box, cell.centre)
        async with open_bot("sim", settings=game.bot.settings, dial=game.server.dial) as bot:
            assert bot.belongings().boxes_left == (f"our {BOX} is still at {cell}",)
            await bot.workshop.take("diamond")
            assert (boxed(game), game.player.count("diamond")) == ([{}], 5)
            assert not bot.belongings().boxes_left and not bot._context.world.slots.of_others


@virtual
async def test_a_box_is_fetched_after_a_death():
    async with reflexive(pickup=False) as game:
        give_box(game, diamond=5, coal=1)
        await game.teleport(25, FEET, 0)
        async with trio.open_nursery() as nursery:

            async def die():
                await standing(game)
                game.player.kill()

            nursery.start_soon(die)
            with pytest.raises(BodyError, match="died"):
                await game.bot.workshop.take("coal")
        await trio.sleep(20)
        assert boxed(game)[0]["diamond"] == 5


@pytest.mark.parametrize(
    ("floor", "why"),
    [("lava", "lava near"), ("water", "water near"), ("air", "over an edge"), (None, "refused us")],
)
@virtual
async def test_a_box_is_not_put_down_where_it_could_be_lost(floor, why):
    async with playing(view_distance=2, trace=True) as game:
        give_box(game, diamond=5)
        if floor:
            await game.fill((-7, GROUND - 5, -7), (7, GROUND, 7), floor)
            await game.fill((0, GROUND - 5, 0), (1, GROUND, 0), "stone")
        else:
            game.world.refusals.note(BlockPos(2, FEET, 0))
            game.world.refusals.note(BlockPos(1, FEET, 0))
        await game.teleport(0, FEET, 0)
        with pytest.raises(BodyError, match=f"did not put our {BOX} down.*{why}"):
            await game.bot.workshop.take("diamond")
        assert not game.sent(UseItemOn) and not game.bot.belongings().boxes_left


@virtual
async def test_a_box_that_placing_would_spoil_or_copy_is_not_used():
    async with playing(view_distance=2) as game:
        game.player.give(BOX, lore=("Kit",))
        game.player.give(BOX, extra=Patch({"custom_data": {"backpack": 7}}))
        await game.give("flint")
        for _ in range(2):
            with pytest.raises(BodyError, match="no shulker box that we may put down"):
                await game.bot.workshop.put("flint", box=True)
            give_box(game)
            game.player.set_mode(GameMode.CREATIVE)
            await game.settle()


@pytest.mark.parametrize("trouble", ["refused", "lava near"])
@virtual
async def test_a_box_that_cannot_be_taken_back_stays_whole_and_is_reported(trouble):
    async with reflexive() as game:
        give_box(game, diamond=5)
        await game.settle()
        async with trio.open_nursery() as nursery:

            async def spoil():
                cell = await standing(game)
                if trouble == "refused":
                    game.server.faults.refuse_digs = lambda _: True
                else:
                    game.server.set_block(cell.offset(0, -2, 0), "lava")

            nursery.start_soon(spoil)
            with pytest.raises(BodyError, match=f"our {BOX} is still at .*{trouble}"):
                await game.bot.workshop.take("diamond", 1)
        await trio.sleep(5)
        (cell,) = game.world.claims.boxes
        assert game.server.contents(cell)[0].count == 4
        assert f"our {BOX} is still at {cell}" in " ".join(told(game, Cause.WARNING))


@virtual
async def test_a_refused_placing_leaves_no_record_and_a_stolen_box_is_reported_once():
    async with playing(view_distance=2) as game:
        give_box(game, diamond=5)
        await game.settle()
        game.server.faults.refuse_places = lambda _: True
        with pytest.raises(BodyError, match="refused"):
            await game.bot.workshop.take("diamond")
        assert not game.bot.belongings().boxes_left
        game.server.faults.refuse_places = None
        await game.put(await cut_off(game, game.bot.workshop.take), "air")
        job = await obtain(game, "dirt", seconds=20)
        assert "is gone from" in str(job) and not game.bot.belongings().boxes_left


@virtual
async def test_a_lost_box_is_reported_though_we_carry_another_like_it():
    async with playing(view_distance=2) as game:
        give_box(game, diamond=5)
        give_box(game, dirt=1)
        await game.settle()

        async def steal():
            await game.server.ticked.until(lambda: game.server.items)
            (drop,) = game.server.items
            drop.level.entities.remove(drop)

        async with trio.open_nursery() as nursery:
            nursery.start_soon(steal)
            with pytest.raises(BodyError, match=f"our {BOX} is gone"):
                await game.bot.workshop.take("diamond", 1)
