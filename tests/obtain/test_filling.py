"""Buckets and bottles."""

import pytest

from tests.obtain.test_obtaining import carried, succeeds
from tests.obtain.test_reworking import OLD_AND_NEW
from tests.support.playing import GROUND, playing, virtual


@pytest.mark.parametrize("version", OLD_AND_NEW)
@virtual
async def test_each_is_filled_from_the_bank_at_a_wild_source(version):
    async with playing(version, profile="anticheat", view_distance=2) as game:
        await game.put((0, GROUND, 3), "water")
        await game.put((1, GROUND, 3), "farmland")
        await game.fill((-5, GROUND, 0), (-3, GROUND, 0), "water", level="3")
        await game.fill((-6, GROUND, -4), (-6, GROUND, -3), "water")
        await game.put((6, GROUND, -4), "lava")
        await game.put((0, GROUND, -8), "powder_snow")
        await game.give(bucket=3, glass_bottle=2)
        await succeeds(game, "potion", 2)
        assert [s.potion for s in game.player.slots if s and s.name == "potion"] == ["water"] * 2
        filled = ("water_bucket", "lava_bucket", "powder_snow_bucket")
        for item in filled:
            await succeeds(game, item)
        assert carried(game) == dict.fromkeys(filled, 1) | {"potion": 2}
        assert game.at(0, GROUND, 3) == "water" and game.at(6, GROUND, -4) == "air"
        assert not game.server.damage_log
