"""Fishing, and catching fish in a bucket."""

import pytest
import trio

from actors import BodyError, Vec3
from actors.sim.server.entities.bobbers import Bobber, is_open_water
from tests.obtain.test_obtaining import carried, succeeds
from tests.obtain.test_reworking import OLD_AND_NEW
from tests.support.playing import FEET, GROUND, playing, virtual


def bobbers(game):
    return [e for e in game.server.overworld.entities.by_id.values() if isinstance(e, Bobber)]


@pytest.mark.parametrize("version", OLD_AND_NEW)
@virtual
async def test_a_fish_is_caught_with_a_rod_and_another_with_a_bucket(version):
    async with playing(version, profile="anticheat", view_distance=2) as game:
        await game.fill((3, GROUND, -3), (8, GROUND, 3), "water")
        game.player.give("fishing_rod", enchantments={"lure": 3})
        await game.give("water_bucket")
        assert (await game.bot.jobs.preview("obtain", {"item": "cod"})).steps == [
            "fish for 1 cod, about 2 catches (fishing_rod)"
        ]
        await succeeds(game, "cod", seconds=120)
        assert not bobbers(game) and not game.server.items
        game.server.summon("salmon", (5.5, GROUND + 0.2, 0.5))
        await game.settle()
        await succeeds(game, "salmon_bucket", seconds=40)
        assert not carried(game)["water_bucket"] and not game.server.mobs


@virtual
async def test_treasure_is_fished_for_in_open_water_and_nothing_is_pulled():
    async with playing(view_distance=2) as game:
        await game.fill((-6, GROUND, -3), (-2, GROUND, 3), "water")
        await game.fill((9, GROUND - 1, -4), (18, GROUND, 4), "water")
        await game.give("fishing_rod")
        await game.bot.jobs.start("obtain", {"item": "nautilus_shell"})
        assert await game.server.ticked.until(lambda: bobbers(game), 30)
        await trio.sleep(3)
        [bobber] = bobbers(game)
        assert is_open_water(game.server.world, bobber.position.cell)
        bobber.hooked = game.server.summon("cow", (30, FEET, 0))
        assert await game.server.ticked.until(lambda: bobber not in bobbers(game), 2)
        assert [s.damage for s in game.player.slots if s] == [0]


@virtual
async def test_the_rod_is_not_cast_at_somebodys_animal():
    async with playing(view_distance=2) as game:
        await game.fill((3, FEET, -1), (5, FEET, 1), "oak_fence")
        await game.put((4, FEET, 0), "air")
        game.server.summon("cow", (4.5, FEET, 0.5))
        await game.give("fishing_rod")
        await game.bot.look(Vec3(4.5, FEET + 1, 0.5))
        with pytest.raises(BodyError, match="the hook could catch") as refused:
            await game.bot.use_item("fishing_rod")
        assert refused.value.reason == "not-ours" and not bobbers(game)
