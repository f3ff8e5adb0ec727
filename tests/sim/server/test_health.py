import json

import pytest

from actors.game import Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.entities.damage import DAMAGE_TYPES
from tests.sim.server.scripted import scene
from tests.support.needs import shared

IRON = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots")


def gaps(injuries):
    return {b.tick - a.tick for a, b in zip(injuries, injuries[1:], strict=False)}  # noqa: RUF007


def test_damage_types_agree_with_the_games_data():
    real = json.loads(shared("vanilla/data/1.21.11/damage_types.json").read_text())
    for name, kind in DAMAGE_TYPES.items():
        assert (kind.message, 0.1 * kind.armoured) == (
            real[name]["message_id"],
            real[name]["exhaustion"],
        )


async def test_a_blow_sends_its_cause_then_the_knockback_and_health(autojump_clock, normal, alex):
    sam = await normal.join("Sam")
    await sam.put_at((2.5, 64, 0.5))
    alex.player.hurt(3, "player_attack", sam.player)
    await alex.ticks()
    damage, push, health = alex.got(m.Damage | m.EntityVelocity | m.Health)[-3:]
    assert damage == m.Damage(alex.player.id, "player_attack", sam.player.id)
    assert push.velocity == pytest.approx((-0.4, 0.3608, 0), abs=1e-3)
    assert health.health == 17
    assert alex.injuries[0][1:] == ("Alex", 3, "player_attack", "Sam")


async def test_for_ten_ticks_only_the_excess_of_a_harder_hit_counts(autojump_clock, alex):
    alex.player.hurt(3)
    await alex.ticks(9)
    assert [alex.player.hurt(amount) for amount in (3, 5)] == [False, True]
    await alex.ticks()
    alex.player.hurt(1)
    assert [injury.amount for injury in alex.injuries] == [3, 2, 1]


async def test_an_unknown_damage_type_is_refused(autojump_clock, alex):
    with pytest.raises(ValueError, match="no damage type 'boredom'"):
        alex.player.hurt(1, "boredom")


@pytest.mark.parametrize(("kind", "taken", "wear"), [("mob_attack", 6, 2), ("fall", 10, 0)])
async def test_armour_put_on_by_hand_lessens_blows_and_wears(
    autojump_clock, alex, kind, taken, wear
):
    for name in IRON:
        alex.player.give(name)
        await alex.use_item()
    alex.player.hurt(10, kind)
    assert alex.player.health == pytest.approx(20 - taken)
    assert [(s.name, s.damage) for s in alex.player.slots[5:9]] == [(n, wear) for n in IRON]


async def test_worn_out_armour_breaks(autojump_clock, alex):
    alex.player.slots[8] = Stack(alex.server.game.items.named("iron_boots"), damage=194)
    alex.player.hurt(1, "cactus")
    await alex.ticks()
    assert (alex.player.slots[8], alex.got(m.EntityStatus)[-1].status) == (None, 52)


async def test_death_names_its_cause_drops_everything_and_a_respawn_renews(autojump_clock, alex):
    alex.player.give("dirt", 5)
    await alex.put_at((9.5, 90, 0.5), on_ground=False)
    await alex.fall_to(64)
    assert alex.got(m.Death)[0].message == "Alex fell from a high place"
    assert [item.stack.count for item in alex.server.items] == [5]
    await alex.do(m.RequestRespawn())
    assert (alex.got(m.Health)[-1], alex.player.deaths) == (m.Health(20, 20, 5), 1)


async def test_setting_the_health_to_nothing_kills_once(autojump_clock, alex):
    alex.player.health = 0
    await alex.ticks(3)
    assert len(alex.got(m.Death)) == alex.player.deaths == 1


@pytest.mark.parametrize(
    ("height", "floor", "at_feet", "lost"),
    [
        (3, "stone", "air", 0),
        (4, "stone", "air", 1),
        (13, "stone", "air", 10),
        (13, "hay_block", "air", 2),
        (13, "slime_block", "air", 0),
        (40, "stone", "water", 0),
        (13, "stone", "cobweb", 0),
        (13, "stone", "vine", 0),
    ],
)
async def test_a_fall_costs_its_height_less_three(
    autojump_clock, alex, height, floor, at_feet, lost
):
    alex.server.set_block((0, 63, 0), floor)
    alex.server.set_block((0, 64, 0), at_feet)
    await alex.put_at((0.5, 64 + height, 0.5), on_ground=False)
    await alex.fall_to(64)
    assert alex.health == 20 - lost


async def test_honey_softens_a_fall(autojump_clock, alex):
    alex.server.set_block((0, 63, 0), "honey_block")
    await alex.put_at((0.5, 76.9375, 0.5), on_ground=False)
    await alex.fall_to(63.9375)
    assert alex.health == 18


async def test_climbing_down_a_ladder_is_no_fall(autojump_clock, alex):
    alex.server.fill((0, 64, 0), (0, 70, 0), "ladder")
    await alex.put_at((0.5, 70, 0.5), on_ground=False)
    for left in reversed(range(48)):
        await alex.step(y=-0.125, on_ground=not left)
    assert (alex.player.position.y, alex.injuries) == (64, [])


async def test_air_lasts_fifteen_seconds_and_comes_back_four_times_as_fast(autojump_clock, alex):
    alex.server.fill((0, 64, 0), (0, 65, 0), "water")
    began = alex.server.tick
    await alex.ticks(340)
    assert [(i.tick - began, i.amount, i.type) for i in alex.injuries] == [
        (320, 2, "drown"),
        (340, 2, "drown"),
    ]
    assert alex.told(alex.player, "air_supply")[:3] == [300, 299, 298]
    assert alex.got(m.EntityVelocity) == []
    alex.server.set_block((0, 65, 0), "air")
    await alex.ticks(10)
    assert alex.player.air == 40


@pytest.mark.parametrize(
    ("block", "cell", "amount", "kind"),
    [
        ("lava", (0, 64, 0), 4, "lava"),
        ("fire", (0, 64, 0), 1, "in_fire"),
        ("soul_fire", (0, 64, 0), 2, "in_fire"),
        ("campfire", (0, 64, 0), 1, "campfire"),
        ("magma_block", (0, 63, 0), 1, "hot_floor"),
        ("sand", (0, 64, 0), 1, "in_wall"),
        ("cactus", (0, 64, 0), 1, "cactus"),
    ],
)
async def test_a_harmful_block_hurts_twice_a_second(
    autojump_clock, alex, block, cell, amount, kind
):
    alex.server.fill(cell, (0, 65, 0) if block == "sand" else cell, block)
    await alex.ticks(15)
    assert [(i.amount, i.type) for i in alex.injuries] == [(amount, kind)] * 2
    assert gaps(alex.injuries) == {10}
    assert alex.got(m.Damage)[0].type == kind


async def test_glass_does_not_smother_and_sneaking_spares_the_feet(autojump_clock, alex):
    await alex.do(m.Keys(sneak=True))
    alex.server.set_block((0, 63, 0), "magma_block")
    alex.server.fill((0, 64, 0), (0, 65, 0), "glass")
    await alex.ticks(3)
    assert alex.injuries == []


async def test_an_old_release_calls_a_campfire_a_fire(autojump_clock):
    async with scene(version="1.20.1") as stage:
        client = await stage.join()
        stage.server.set_block((0, 64, 0), "campfire")
        await client.ticks()
        assert client.got(m.Damage)[0].type == "in_fire"


async def test_a_berry_bush_pricks_only_those_who_move(autojump_clock, alex):
    alex.server.set_block((0, 64, 0), "sweet_berry_bush", age=2)
    await alex.ticks(3)
    assert alex.injuries == []
    await alex.step(0.05)
    assert alex.injuries[0].type == "sweet_berry_bush"


async def test_lava_leaves_a_player_burning_until_water_puts_it_out(autojump_clock, alex):
    alex.server.set_block((0, 64, 0), "lava")
    await alex.ticks()
    alex.server.set_block((0, 64, 0), "air")
    await alex.ticks(65)
    assert [injury.type for injury in alex.injuries] == ["lava"] + ["on_fire"] * 3
    alex.server.set_block((0, 64, 0), "water")
    await alex.ticks()
    assert alex.told(alex.player, "shared_flags") == [0, 1, 0]


async def test_powder_snow_freezes_after_seven_seconds(autojump_clock, alex):
    alex.server.set_block((0, 64, 0), "powder_snow")
    await alex.ticks(139)
    assert alex.injuries == []
    await alex.ticks(41)
    assert alex.injuries[0].type == "freeze"


async def test_the_void_hurts_even_in_creative_where_lava_does_not(autojump_clock, alex):
    alex.player.set_mode(m.GameMode.CREATIVE)
    assert not alex.player.hurt(4, "lava")
    await alex.put_at(Vec3(0.5, -130, 0.5), on_ground=False)
    await alex.ticks(41)
    assert [injury.amount for injury in alex.injuries] == [4] * 5
    assert alex.got(m.Death)[0].message == "Alex fell out of the world"


async def test_rejoining_does_not_refill_absorption(autojump_clock, normal, alex):
    alex.player.effects.add("absorption")
    alex.player.hurt(3)
    again = await normal.join()
    assert again.player.absorption == 1
    assert [added.effect for added in again.got(m.EffectAdded)] == ["absorption"]
