import pytest
import trio

from actors import BodyError, Limits, Stack, Vec3
from actors.gate.shots import flight, is_bystander
from actors.skills.combat.archery import launch
from actors.world.limits import Area
from tests.auto.reflexive import nightfall, reflexive
from tests.support.playing import FEET, playing, virtual


def arrows(game):
    return [e for e in game.server.overworld.entities.by_id.values() if e.type.name == "arrow"]


def test_a_shot_allows_for_drop_and_lead():
    # By hand, 10 ticks at a drag of 0.99 carry 9.562 times the speed, and fall 2.191.
    velocity, ticks = launch(Vec3(28.686, -2.191, -2.0), Vec3(0.0, 0.0, 0.2), 3.0)
    assert (*velocity, ticks) == pytest.approx((3, 0, 0, 10), abs=0.03)
    assert launch(Vec3(140, 0, 0), Vec3(0, 0, 0), 3.0) is None


@pytest.mark.parametrize(
    ("version", "bow"), [("1.20.1", "crossbow"), ("1.21.11", "bow"), ("26.3", "crossbow")]
)
@virtual
async def test_a_far_target_that_moves_across_is_hit(version, bow):
    async with playing(version, profile="anticheat", view_distance=2) as game:
        await game.give(bow, arrow=3)
        cow = game.server.summon("cow", (22.5, FEET, -7.5))
        cow.navigation.route = [Vec3(22.5, FEET, z + 0.5) for z in range(14, -8, -1)]
        cow.navigation._pace = 1.5
        await game.settle(0.2)
        volley = await game.bot.shoot("cow")
        assert (volley.arrows, volley.hits, game.player.count("arrow")) == (1, 1, 2)
        assert 6 <= game.server.damage_log[0].amount <= 10
        assert (game.player.held.damage, game.player.held.charged) == (1, ())


@virtual
async def test_no_arrow_is_loosed_at_a_risk_to_a_bystander_or_by_a_cancelled_call():
    async with playing(view_distance=2) as game:
        await game.give("bow", arrow=3)
        game.server.summon("cow", (8.5, FEET, 0.5))
        await game.settle(0.1)
        with trio.move_on_after(0.8):
            await game.bot.shoot("cow")
        await game.settle(0.2)
        assert game.player.using is None

        async def step_behind():
            await game.server.ticked.until(lambda: game.player.using)
            game.show("villager", (11.5, FEET, 0.5))

        async with trio.open_nursery() as nursery:
            nursery.start_soon(step_behind)
            with pytest.raises(BodyError, match="could hit villager"):
                await game.bot.shoot("cow")
        await game.fill((-4, FEET, -2), (-4, FEET + 3, 2), "stone")
        with pytest.raises(BodyError, match="in the arrow's way"):
            await game.bot.shoot(at=(-9, FEET, 0))
        assert not arrows(game) and game.player.count("arrow") == 3


@virtual
async def test_an_arrow_flies_by_the_draw_and_is_picked_up_again():
    async with playing(view_distance=2) as game:
        await game.give("bow", arrow=2)
        await game.put((6, FEET + 1, 0), "hay_block")
        await game.bot.shoot(at=(6, FEET + 1, 0))
        await game.settle(0.3)
        assert arrows(game)[0].position == pytest.approx((6, FEET + 1.5, 0.5), abs=0.2)
        assert flight(game.world, Vec3(3, 0, 0))[-1] == pytest.approx(
            (6, FEET + 1.47, 0.5), abs=0.1
        )
        await game.teleport(5, FEET, 0)
        assert game.player.count("arrow") == 2 and not arrows(game)
        await game.bot.look((-40, FEET + 1.6, 0))
        await game.bot.use_item("bow", 0.45)
        # Half drawn, it leaves at 1.25 blocks a tick, and meets the ground after 8 ticks.
        await game.settle()
        assert 8 < 5.5 - arrows(game)[0].position.x < 12


@virtual
async def test_a_creeper_is_shot_before_it_comes_near():
    async with reflexive(enabled=False) as game:
        await nightfall(game)
        await game.give("bow", "iron_sword", arrow=9)
        game.server.summon("creeper", (15.5, FEET, 0.5))
        await game.settle(0.1)
        await game.bot.attack()
        assert [hurt.type for hurt in game.server.damage_log][:2] == ["arrow", "arrow"]
        assert game.player.health == 20


@virtual
async def test_an_arrow_keeps_to_the_limits_and_breaks_or_lights_nothing():
    limits = Limits(max_action_distance=12, protected=(Area.parse("-9,60,-3,-5,70,3"),))
    async with playing(view_distance=2, settings={"limits": limits}) as game:
        game.player.slots[36] = Stack(
            game.server.game.items.named("bow"), enchantments={"flame": 1}
        )
        await game.give(arrow=3)
        for cell, name in {(6, 0): "tnt", (-6, 0): "target", (1, 6): "decorated_pot"}.items():
            game.server.set_block((cell[0], FEET, cell[1]), name)
        game.server.summon("cow", (-7.5, FEET, 2.5))
        game.server.summon("pig", (0.5, FEET, -15.5))
        await game.put((0, FEET, 6), "hay_block")
        for x, z, why in ((6, 0, "light the TNT"), (-6, 0, "protected"), (0, 6, "decorated_pot")):
            with pytest.raises(BodyError, match=why):
                await game.bot.shoot(at=(x, FEET, z))
        with pytest.raises(BodyError, match="MAX_ACTION_DISTANCE"):
            await game.bot.shoot("pig")
        spared = [mob for mob in game.world.entities.mobs if is_bystander(game.world, mob)]
        assert [mob.type.name for mob in spared] == ["cow"] and not arrows(game)
