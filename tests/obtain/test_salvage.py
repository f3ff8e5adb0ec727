"""`obtain` after a death."""

from contextlib import asynccontextmanager

import pytest
import trio

from actors import BlockPos
from actors.obtain import recover
from actors.protocol.messages import Damage, RemoveEntities
from tests.support.playing import FEET, GROUND, playing, virtual
from tests.workshop.workbench import carried

GRAVE = BlockPos(40, FEET, 0)


@asynccontextmanager
async def about_to_die():
    """Far from the spawn and with the only pickaxe, while a call has the body."""
    async with playing(view_distance=2) as game:
        await game.put((46, GROUND, 0), "coal_ore")
        await game.teleport(*GRAVE)
        await game.give("iron_pickaxe", diamond=2)
        job = await game.bot.jobs.start("obtain", {"item": "coal"})
        await trio.sleep(0.05)
        await game.bot.jump()
        yield game, job


def doing(game):
    return job.phase if (job := game.bot.jobs.current) else ""


async def sets_out(game):
    assert await game.server.ticked.until(lambda: doing(game).startswith("fetch our things"), 10)
    assert await game.server.ticked.until(lambda: 5 < game.player.position.x < 20, 10)


@virtual
async def test_it_goes_back_for_its_things_even_if_called_away():
    async with about_to_die() as (game, job):
        game.server.kill(game.player)
        await sets_out(game)
        await game.bot.jump()
        assert (await game.bot.jobs.wait(job.id, 40)).status == "done"
        assert carried(game) == {"iron_pickaxe": 1, "diamond": 2, "coal": 1}


@pytest.mark.parametrize(("kind", "spec"), [("breed", {"who": "cow"}), ("shelter", {})])
@virtual
async def test_other_jobs_go_back_too_though_we_have_picked_something_up(kind, spec):
    async with about_to_die() as (game, job):
        await game.bot.jobs.cancel(job.id)
        await game.bot.jobs.start(kind, spec)
        await game.settle(4)
        game.server.kill(game.player)
        game.player.give("dirt", 1)
        assert await game.server.ticked.until(lambda: game.player.count("diamond"), 30)


@pytest.mark.parametrize("danger", ["lava", "monster", "second death"])
@virtual
async def test_it_leaves_them_rather_than_die_again(danger):
    async with about_to_die() as (game, _):
        game.server.kill(game.player)
        await sets_out(game)
        if danger == "lava":
            await game.put(GRAVE.offset(0, -1, 0), "lava")
        elif danger == "monster":
            game.show("zombie", GRAVE.offset(3, 0, 0))
        else:
            game.server.kill(game.player)
        seconds = 15 + 30 * (danger == "monster")  # The sun may yet burn it.
        assert await game.server.ticked.until(lambda: doing(game).startswith("searching"), seconds)
        assert game.player.position.distance(GRAVE.centre) > 12 and not carried(game)


@virtual
async def test_it_waits_for_the_sun_to_clear_the_monsters_from_its_things():
    async with about_to_die() as (game, _):
        game.server.sky.set_time(23300)
        game.server.kill(game.player)
        await sets_out(game)
        zombie = game.show("zombie", GRAVE.offset(3, 0, 0))
        await game.settle(10)
        assert doing(game).startswith("fetch") and game.player.position.x < 25
        game.player.send(RemoveEntities((zombie,)))
        assert await game.server.ticked.until(lambda: game.player.count("diamond"), 15)


@pytest.mark.parametrize("when", ["before the job", "too long ago"])
@virtual
async def test_an_old_death_is_not_gone_back_to(when, monkeypatch):
    async with about_to_die() as (game, job):
        game.server.kill(game.player)
        if when == "before the job":
            await game.bot.jobs.cancel(job.id)
            await game.settle(1)
            job = await game.bot.jobs.start("obtain", {"item": "coal"})
        else:
            later = recover.now_ms() + 301_000
            monkeypatch.setattr(recover, "now_ms", lambda: later)
        phases = set()
        for _ in range(20):
            phases.add((await game.bot.jobs.wait(job.id, 0.3)).phase.split()[0])
        assert "searching," in phases and "fetch" not in phases


@virtual
async def test_what_it_fetches_is_never_taken_for_its_own_rubble():
    async with about_to_die() as (game, job):
        await game.give(redstone=40)
        game.server.kill(game.player)
        await game.server.ticked.until(lambda: carried(game).get("coal"), 40)
        state = game.bot.jobs._ledger.find(job.id).meta.state
        assert state["carried"]["redstone"] == 40


@virtual
async def test_where_deaths_drop_nothing_it_does_not_go_back():
    async with about_to_die() as (game, _):
        game.server.kill(game.player)
        game.player.give("iron_pickaxe", 1)
        assert not await game.server.ticked.until(lambda: doing(game).startswith("fetch"), 5)


@pytest.mark.parametrize("by_monster", [True, False])
@virtual
async def test_unarmed_it_keeps_out_of_a_cave_only_if_a_monster_killed_it_there(by_monster):
    async with about_to_die() as (game, _):
        await game.put(GRAVE.offset(0, 4, 0), "stone")
        if by_monster:
            zombie = game.show("zombie", GRAVE.offset(2, 0, 0))
            await game.settle(0.1)
            game.world.apply(Damage(game.world.entity_id, "mob_attack", attacker_id=zombie))
            game.player.send(RemoveEntities((zombie,)))
        game.server.kill(game.player)
        went_back = await game.server.ticked.until(lambda: game.player.count("diamond"), 14)
        assert bool(went_back) != by_monster
