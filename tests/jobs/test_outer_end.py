import math

import pytest
import trio

from actors import BlockPos, BodyError, Reflexes, Vec3
from actors.game import Box, Stack, game_data
from actors.gate import UNASKED, check_blow
from actors.sim.server import Profile
from actors.sim.server.entities.frames import ItemFrame
from actors.sim.server.terrain.end import EndTerrain
from tests.gateway.table import NORMAL
from tests.support.playing import playing, virtual


async def in_the_end(game, feet):
    end = game.server.level("the_end")
    game.player.teleport(feet, level=end)
    await game.settle(1.5)
    return end


async def done(game, kind, seconds, **spec):
    job = await game.bot.jobs.wait((await game.bot.jobs.start(kind, spec)).id, seconds)
    assert job.status == "done", job.error or job.phase
    return job


def test_the_outer_islands_begin_beyond_the_void_and_bear_chorus():
    game = game_data("1.21.11")
    terrain = EndTerrain(game, 2)
    assert not any(terrain.column(x, 0).any() for x in range(12, 54, 3))
    states = {s for x in (70, 71, 72) for s in terrain.column(x, 0).ravel().tolist()}
    names = {game.blocks.of_state(s).name for s in states}
    assert names == {"air", "end_stone", "chorus_plant", "chorus_flower"}


@pytest.mark.slow
@virtual
async def test_chorus_is_fetched_through_a_gateway_and_back():
    async with playing("1.20.1", profile=Profile.ANTICHEAT) as game:
        end = game.server.level("the_end")
        gateway = end.fight.gateways.open_next()
        assert gateway.y == 75 and 94 < math.hypot(gateway.x, gateway.z) < 98
        beyond = end.fight.gateways.take(Box(*gateway.centre, *gateway.centre).grown(0.1, 0.1, 0.1))
        root = beyond.cell.offset(-4, 0, 0)
        end.fill(root, root.offset(0, 11, 0), "chorus_plant", up=True, down=True)
        await game.give("iron_pickaxe", "ender_pearl", cobblestone=128)
        await in_the_end(game, start := Vec3(gateway.x + 5.5, 64, gateway.z + 0.5))
        dry = await game.bot.jobs.preview("obtain", {"item": "chorus_fruit"})
        assert "each way" in dry.shortages[0]
        job = await game.bot.jobs.start("obtain", {"item": "chorus_fruit"})
        assert "each way" in (await game.bot.jobs.wait(job.id, 20)).error.why
        await game.bot.jobs.cancel(job.id)
        await game.give("ender_pearl")
        await done(game, "obtain", 90, item="chorus_fruit")
        assert game.player.count("chorus_fruit") and not game.player.count("ender_pearl")
        assert game.player.position.distance(start) < 12
        assert end.block_name(root.offset(0, 11, 0)) == "air"


@pytest.mark.slow
@virtual
async def test_a_gap_is_bridged_with_stone_dug_for_it():
    async with playing(profile=Profile.ANTICHEAT) as game:
        end = game.server.level("the_end")
        end.fill((1108, 0, -50), (1115, 63, 50), "air")
        await game.give("diamond_pickaxe", cobblestone=16)
        await in_the_end(game, (1100.5, 64, 0.5))
        await done(game, "goto", 70, point=(1150, 64, 0))
        assert not game.server.damage_log


@virtual
async def test_a_ships_frame_is_wild_until_somebody_lives_there():
    async with playing("26.3", profile=Profile.ANTICHEAT) as game:
        game.server.add_level("the_end", terrain := EndTerrain(game.server.game, 1))
        ship = terrain.city_in(4, 1)[1]
        cell = BlockPos(*next(c for c, name in ship.held("air").items() if name == "item_frame"))
        end = await in_the_end(game, cell.centre.offset(-4.0, -1.5, 1.0))
        elytra = Stack(game.server.game.items.named("elytra"))
        end.entities.add(ItemFrame(end, cell.offset(-3, 0, 2), Stack(elytra.item, damage=9)))
        end.set_block(cell.offset(-5, -1, -1), "furnace")
        await game.settle()
        frames = [each for each in game.world.entities if each.type.name == "item_frame"]
        assert len(frames) == 2
        for frame in frames:
            with pytest.raises(BodyError, match="a player hung it"):
                check_blow(game.world, frame, UNASKED)
        end.set_block(cell.offset(-5, -1, -1), "air")
        await game.settle()
        await done(game, "obtain", 15, item="elytra")
        assert [s.damage for s in game.player.slots if s and s.name == "elytra"] == [0]


@virtual
async def test_a_bullet_lifts_the_bot_which_keeps_over_the_ledge_and_breaks_its_fall():
    settings = {"reflexes": Reflexes(on_threat="wake")}
    async with playing(settings=settings, **NORMAL) as game:
        await game.give("water_bucket")
        end = await in_the_end(game, (0.5, 64, 0.5))
        end.fill((1, 0, -3), (8, 63, 3), "air")
        shulker = end.summon("shulker", (-4.5, 64, 0.5))
        assert await game.parts.motor.until(lambda: game.player.effects.level("levitation"), 6)
        shulker.vanish()
        await trio.sleep(13)
        assert game.player.on_ground and game.player.position.y == 64
        ours = (hurt for hurt in game.server.damage_log if hurt.victim != "shulker")
        assert {(hurt.type, hurt.amount) for hurt in ours} == {("mob_projectile", 4)}
        game.player.food = 10
        await game.give("chorus_fruit")
        before = game.player.position
        await game.bot.use_item("chorus_fruit")
        assert 0 < game.player.position.distance(before) < 12
