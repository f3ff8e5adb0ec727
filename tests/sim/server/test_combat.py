import pytest

from actors.protocol import messages as m
from actors.sim.server import Rule
from actors.sim.server.actions.combat import reaches


async def armed(client, name="stone_sword", **fields):
    client.player.give(name, **fields)
    await client.ticks(26)
    return client.server.summon("cow", (0.5, 64, 2.5))


async def strike(client, target):
    await client.do(m.Attack(target.id), m.Swing())


def dealt(client):
    return [pytest.approx(i.amount) for i in client.server.damage_log if i.attacker == client.name]


@pytest.mark.parametrize(
    ("name", "enchantments", "amount", "wear"),
    [
        ("stone_sword", {}, 5, 1),
        ("iron_axe", {}, 9, 2),
        ("stick", {}, 1, 0),
        ("stone_sword", {"sharpness": 3}, 7, 1),
    ],
)
async def test_a_charged_blow_does_the_weapons_damage(
    autojump_clock, alex, name, enchantments, amount, wear
):
    cow = await armed(alex, name, enchantments=enchantments)
    await strike(alex, cow)
    assert alex.told(cow, "health") == [10, 10 - amount]
    assert alex.got(m.Damage) == [m.Damage(cow.id, "player_attack", alex.player.id)]
    assert (alex.player.held.damage, alex.player.exhaustion) == (wear, 0.1)


async def test_a_swing_or_a_change_of_item_spends_the_charge(autojump_clock, alex):
    cow = await armed(alex)
    await alex.do(m.Swing(), m.Attack(cow.id))
    await alex.ticks(20)
    await alex.do(m.SelectHotbar(1))
    await alex.do(m.SelectHotbar(0))
    await alex.ticks(5)
    await strike(alex, alex.server.summon("pig", (2.5, 64, 0.5)))
    assert dealt(alex) == [5 * (0.2 + 0.8 * (ticks / 12.5) ** 2) for ticks in (0.5, 5.5)]


async def test_a_blow_while_falling_is_critical(autojump_clock, alex):
    cow = await armed(alex)
    await alex.step(y=0.42, on_ground=False)
    await alex.step(y=-0.1, on_ground=False)
    await strike(alex, cow)
    assert dealt(alex) == [7.5]


@pytest.mark.parametrize(("sprinting", "speed"), [(False, 0.4), (True, 0.7)])
async def test_a_blow_knocks_back_and_a_sprint_more(autojump_clock, alex, sprinting, speed):
    cow = await armed(alex)
    await alex.do(m.Sprint(alex.player.id, sprinting), m.Attack(cow.id))
    assert alex.got(m.EntityVelocity)[0].velocity.z == pytest.approx(speed, abs=1e-3)
    assert cow.position.z == pytest.approx(2.5 + speed, abs=0.01)


async def test_a_sword_sweeps_those_beside_the_target(autojump_clock, alex):
    cow = await armed(alex)
    pig = alex.server.summon("pig", (1.5, 64, 2.5))
    await strike(alex, cow)
    assert pig.health == 9


@pytest.mark.parametrize(("z", "health", "broken"), [(4.8, 9, []), (5.1, 10, [Rule.REACH])])
async def test_reach_is_three_blocks_and_one_to_spare(
    autojump_clock, normal, alex, z, health, broken
):
    cow = alex.server.summon("cow", (0.5, 64, z))
    await strike(alex, cow)
    assert (cow.health, normal.broken) == (health, broken)


async def test_players_can_kill_each_other(autojump_clock, normal, alex):
    sam = await normal.join("Sam")
    sam.player.health = 1
    await strike(alex, sam.player)
    assert "Sam was slain by Alex" in alex.texts


async def test_a_dead_mob_leaves_loot_and_goes_after_twenty_ticks(autojump_clock, alex):
    cow = await armed(alex, "netherite_axe")
    await strike(alex, cow)
    assert alex.got(m.EntityStatus)[-1] == m.EntityStatus(cow.id, 3)
    assert "beef" in [item.stack.name for item in alex.server.items]
    await alex.ticks(18)
    assert alex.server.mobs == [cow]
    await alex.ticks()
    assert m.RemoveEntities((cow.id,)) in alex.heard


@pytest.mark.parametrize(("ticks", "yaw", "health"), [(4, 0, 17), (5, 80, 20), (5, 100, 17)])
async def test_a_shield_stops_blows_from_the_front_after_five_ticks(
    autojump_clock, alex, ticks, yaw, health
):
    alex.player.give("shield")
    await alex.do(m.PlayerAction(m.Action.SWAP_HANDS))
    await alex.look(yaw)
    await alex.use_item(off_hand=True)
    await alex.ticks(ticks - 1)
    alex.player.hurt(3, "mob_attack", alex.server.summon("zombie", (0.5, 64, 2.5)))
    assert (alex.player.health, alex.player.slots[45].damage) == (health, 4 * (health == 20))


async def test_attacking_behind_a_raised_shield_is_refused(autojump_clock, normal, alex):
    cow = await armed(alex, "shield")
    await alex.use_item()
    await strike(alex, cow)
    assert (cow.health, normal.broken) == (10, [Rule.ATTACK])


async def test_being_knocked_about_is_not_speeding(autojump_clock, normal, alex):
    for _ in range(12):
        alex.player.hurt(0.1, "mob_attack", origin=alex.position.offset(-1, 0, 0))
        await alex.ticks()
        for tick in range(10):
            await alex.step(0.28 + 0.4 * 0.91**tick)
    assert normal.broken == []


async def test_a_blow_at_what_has_teleported_is_no_fault_until_the_news_is_there(
    autojump_clock, normal, alex
):
    cow = alex.server.summon("cow", (0.5, 64, 2.5))
    await alex.server.ticked.wait()
    cow.position = cow.position.offset(20.0, 0.0, 0.0)
    cow.report(now=True)
    assert not reaches(alex.player, cow) and normal.broken == []
    await strike(alex, cow)
    await strike(alex, cow)
    assert cow.health == 10 and Rule.REACH in normal.broken
