import pytest
import trio

from actors import Preempted
from tests.auto.reflexive import reflexive, told
from tests.support.playing import FEET, GROUND, virtual

DEEP = GROUND - 8


async def flooded_cave(game, *, sealed):
    """A winding tunnel full of water, with a shaft to the surface at its far end."""
    await game.fill((-2, DEEP - 2, -2), (9, GROUND, 7), "bedrock")
    await game.fill((0, DEEP, 0), (7, DEEP + 1, 0), "water")
    await game.fill((7, DEEP, 0), (7, DEEP + 1, 5), "water")
    if not sealed:
        await game.fill((7, DEEP, 5), (7, GROUND, 5), "water")
    await game.teleport(0, DEEP, 0)


@virtual
async def test_a_flooded_cave_is_escaped_and_reported_as_drowning():
    async with reflexive() as game:
        await flooded_cave(game, sealed=False)
        await trio.sleep(25)
        assert game.player.position.y > GROUND and game.player.air == 300
        assert not game.player.deaths
        assert told(game) == [f"drowning at 0,{DEEP},0: surfacing"]


@virtual
async def test_a_sealed_flooded_room_has_no_way_out():
    async with reflexive() as game:
        await flooded_cave(game, sealed=True)
        await trio.sleep(18)
        assert "no way out" in told(game)[1]
        assert "hurt (drown)" in " ".join(event.text for event in game.bot.events.unread())


@virtual
async def test_running_out_of_air_interrupts_a_dig():
    async with reflexive() as game:
        await game.fill((-2, GROUND - 5, -2), (2, GROUND, 2), "water")
        await game.put((0, GROUND - 3, 0), "stone")
        await game.teleport(0, GROUND - 5, 0)
        with pytest.raises(Preempted, match="interrupted by surfacing"):
            await game.bot.break_block((0, GROUND - 3, 0))
        await trio.sleep(8)
        assert game.player.digging is None
        assert (game.player.health, game.player.air) == (20, 300)


@virtual
async def test_lava_is_left_and_the_fire_put_out():
    async with reflexive() as game:
        await game.fill((3, GROUND, -1), (3, GROUND, 1), "water")
        await game.fill((0, GROUND, 0), (0, GROUND, 0), "lava")
        await trio.sleep(8)
        assert not game.player.deaths
        assert game.server.damage_log[-1].tick < game.server.tick - 80
        assert told(game)[0].startswith("in lava")


@pytest.mark.parametrize(
    ("block", "y"), [("fire", FEET), ("magma_block", GROUND), ("campfire", GROUND)]
)
@virtual
async def test_a_block_that_hurts_is_left(block, y):
    async with reflexive() as game:
        await game.put((0, y, 0), block)
        await trio.sleep(3)
        assert game.player.position.cell[::2] != (0, 0)
        assert any(block in text for text in told(game))


@virtual
async def test_a_buried_body_digs_itself_out():
    async with reflexive() as game:
        await game.fill((-1, FEET, -1), (1, FEET + 1, 1), "gravel")
        await trio.sleep(6)
        assert game.at(0, FEET + 1, 0) == "air" and not game.player.deaths
        assert told(game)[0].startswith("buried in gravel")
        assert "gravel at 0,65,0" in told(game)[1]


@virtual
async def test_with_reflexes_off_nothing_is_done():
    async with reflexive(enabled=False) as game:
        await flooded_cave(game, sealed=False)
        await trio.sleep(28)
        assert game.player.deaths == 1 and not told(game)


@virtual
async def test_ice_is_broken_to_breathe():
    async with reflexive() as game:
        await game.fill((-30, GROUND - 3, -30), (30, GROUND - 1, 30), "water")
        await game.fill((-30, GROUND, -30), (30, GROUND, 30), "ice")
        await game.give("iron_pickaxe")
        await game.teleport(0, GROUND - 3, 0)
        await trio.sleep(25)
        assert not game.player.deaths and "ice at " in told(game)[-1]


@virtual
async def test_a_hopeless_emergency_does_not_interrupt_the_models_own_rescue():
    async with reflexive() as game:
        await game.fill((-2, FEET, -2), (2, FEET + 2, 2), "glass")
        await game.fill((-1, FEET, -1), (1, FEET + 1, 1), "water")
        await game.fill((-2, GROUND, -2), (2, GROUND, 2), "bedrock")
        await game.bot.watchdog.woken.until(lambda: "no way out" in " ".join(told(game)))
        await game.bot.break_block((0, FEET + 2, 0))
        assert not game.player.deaths


@virtual
async def test_burning_with_no_water_near_interrupts_nothing():
    async with reflexive() as game:
        await game.put((0, GROUND, 0), "lava")
        await game.server.ticked.until(lambda: game.world.vitals.burning)
        await game.teleport(5, FEET, 0)
        await game.settle()
        await game.bot.walk_to((30, FEET, 0))
        assert "has to burn out" in " ".join(told(game))
