import pytest

from actors.protocol import messages as m

ATE = 9


def meals(client):
    return sum(status.status == ATE for status in client.got(m.EntityStatus))


async def test_sprinting_forty_blocks_costs_a_point_and_walking_nothing(autojump_clock, alex):
    for _ in range(10):
        await alex.step(0.2)
    assert alex.player.exhaustion == 0
    await alex.do(m.Sprint(alex.player.id, True))
    for _ in range(159):
        await alex.step(0.25)
    assert alex.got(m.Health)[-1].food == 17
    for _ in range(2):
        await alex.step(0.25)
    assert alex.got(m.Health)[-1].food == 16


async def test_jumping_digging_and_swimming_tire(autojump_clock, alex):
    await alex.step(y=0.42, on_ground=False)
    await alex.fall_to(64)
    assert alex.player.exhaustion == pytest.approx(0.05)
    await alex.dig((1, 63, 0), 18)
    assert alex.player.exhaustion == pytest.approx(0.055)
    alex.server.set_block((0, 64, 0), "water")
    await alex.step(0.1)
    assert alex.player.exhaustion == pytest.approx(0.056)


@pytest.mark.parametrize(
    ("food", "saturation", "ticks", "health"),
    [(20, 20, 20, 12), (18, 0, 79, 10), (18, 0, 80, 11), (17, 0, 100, 10), (0, 0, 1000, 1)],
)
async def test_food_heals_and_its_lack_starves_to_half_a_heart(
    autojump_clock, alex, food, saturation, ticks, health
):
    alex.player.health, alex.player.food, alex.player.saturation = 10, food, saturation
    await alex.ticks(ticks)
    assert alex.health == health


async def test_peaceful_restores_health_and_food(autojump_clock, client):
    client.player.health, client.player.food = 10, 5
    await client.ticks(40)
    assert client.got(m.Health)[-1] == m.Health(12, 9, 5)


@pytest.mark.parametrize(
    ("name", "ticks", "food", "saturation", "left"),
    [
        ("bread", 32, 15, 6, None),
        ("carrot", 32, 13, 3.6, None),
        ("mushroom_stew", 32, 16, 7.2, "bowl"),
        ("dried_kelp", 16, 11, 0.6, None),
    ],
)
async def test_eating_takes_its_time(autojump_clock, alex, name, ticks, food, saturation, left):
    alex.player.food = 10
    alex.player.give(name)
    await alex.use_item()
    await alex.ticks(ticks - 2)
    assert meals(alex) == 0
    await alex.ticks()
    told = alex.got(m.Health)[-1]
    assert (meals(alex), told.food, told.saturation) == (1, food, pytest.approx(saturation))
    assert (alex.player.held and alex.player.held.name) == left
    assert alex.told(alex.player, "living_entity_flags") == [0, 1, 0]


@pytest.mark.parametrize(
    "interruption",
    [m.PlayerAction(m.Action.RELEASE_ITEM), m.SelectHotbar(1), m.PlayerAction(m.Action.SWAP_HANDS)],
)
async def test_letting_go_spoils_the_meal(autojump_clock, alex, interruption):
    alex.player.give("bread", 128)
    await alex.use_item()
    await alex.do(interruption)
    await alex.ticks(40)
    assert (alex.player.count("bread"), alex.player.food) == (128, 17)


@pytest.mark.parametrize(("name", "eaten"), [("bread", 0), ("golden_apple", 1)])
async def test_the_full_eat_only_what_is_always_edible(autojump_clock, client, name, eaten):
    client.player.give(name)
    await client.use_item()
    await client.ticks(32)
    assert (meals(client), client.player.absorption) == (eaten, 4 * eaten)


async def test_a_spider_eye_poisons(autojump_clock, alex):
    alex.player.food = 5
    alex.player.give("spider_eye")
    await alex.use_item()
    await alex.ticks(150)
    assert alex.health == 16
