"""The figures are from recordings of the real client (exact), azalea, and the Parkour Wiki."""

import math
from uuid import UUID

import pytest

from actors.game import VERSIONS, Stack, Vec3
from actors.movement.physics import Physics
from actors.protocol.messages import Attribute, Keys, Modifier, Motions, MoveEntity, SpawnEntity
from actors.world.slots import FEET
from tests.support.bare_world import bare_world, fill
from tests.support.playing import virtual

FORWARD = Keys(forward=True)
SPRINT = Keys(forward=True, sprint=True)
SNEAK = Keys(forward=True, sneak=True)
EAST = 270.0


def run(physics, world, keys, ticks):
    positions = []
    for _ in range(ticks):
        physics.step(keys)
        positions.append(world.pose.position)
    return positions


def settled(world, keys=None, yaw=0.0):
    physics = Physics(world)
    world.pose.yaw = yaw
    run(physics, world, keys or Keys(), 3)
    return physics


@pytest.mark.parametrize("version", [version.name for version in VERSIONS])
def test_falling_matches_the_recording(version):
    world = bare_world(version, feet=111)
    heights = [position.y for position in run(Physics(world), world, Keys(), 14)]
    assert heights[:5] == [
        111.0,
        110.92159999847412,
        110.76636799395752,
        110.53584062504456,
        110.23152379758702,
    ]
    assert (heights[9], heights[13]) == (107.6537296175886, 104.40617885469534)


def test_standing_still_keeps_one_tick_of_gravity():
    world = bare_world()
    settled(world)
    assert (world.pose.velocity, world.pose.on_ground) == (Vec3(0, -0.0784000015258789, 0), True)


def test_falling_nears_the_terminal_speed():
    world = bare_world(floor="air", feet=300)
    run(Physics(world), world, Keys(), 500)
    assert world.pose.velocity.y == pytest.approx(-3.92, rel=1e-3)


def test_walking_matches_the_recording():
    world = bare_world()
    world.pose.yaw, world.pose.on_ground = EAST, True
    xs = [position.x for position in run(Physics(world), world, FORWARD, 10)]
    assert xs[:5] == [
        0.5980000033676625,
        0.6711080113648775,
        0.8356363039273395,
        1.0234687654683823,
        1.2240253047496652,
    ]
    assert xs[9] == 2.2858101848432377


def test_sprinting_and_sneaking_start_as_in_azalea():
    world = bare_world()
    sprint = run(settled(world), world, SPRINT, 2)
    assert [position.z for position in sprint] == [0.6274000124096872, 0.8243604396746886]
    world = bare_world()
    sneak = run(settled(world, Keys(sneak=True)), world, SNEAK, 3)
    assert [p.z for p in sneak] == [0.5294000033944846, 0.5748524105068866, 0.6290694310673044]


@pytest.mark.parametrize(
    ("floor", "speeds"),
    [
        ("stone", (4.317, 5.612, 1.295)),
        ("ice", (4.157, 5.404, 1.247)),
        ("packed_ice", (4.157, 5.404, 1.247)),
        ("blue_ice", (4.376, 5.689, 1.313)),
    ],
)
def test_steady_speeds(floor, speeds):
    for keys, speed in zip((FORWARD, SPRINT, SNEAK), speeds, strict=True):
        world = bare_world(floor=floor)
        *_, before, last = run(settled(world), world, keys, 120)
        assert (last.z - before.z) * 20 == pytest.approx(speed, rel=0.001)


def test_a_jump_follows_its_arc_and_lands_after_twelve_ticks():
    world = bare_world()
    physics = settled(world)
    arc = run(physics, world, Keys(jump=True), 1) + run(physics, world, Keys(), 10)
    assert arc[0].y == 64 + 0.41999998688697815
    assert [position.y - 64 for position in arc] == pytest.approx(
        [0.42, 0.7532, 1.001336, 1.166109, 1.249187, 1.252203, 1.176759, 1.024424, 0.796736,
         0.495201, 0.121297],
        abs=1e-6,
    )  # fmt: skip
    assert not world.pose.on_ground
    assert (run(physics, world, Keys(), 1)[0].y, world.pose.on_ground) == (64, True)


@pytest.mark.parametrize(
    ("floor", "effects", "lift"),
    [("stone", {"jump_boost": 2}, 0.62), ("honey_block", {}, 0.21)],
)
def test_what_changes_a_jump(floor, effects, lift):
    world = bare_world(floor=floor)
    world.vitals.effects |= effects
    physics = settled(world)
    start = world.pose.position.y
    assert run(physics, world, Keys(jump=True), 1)[0].y - start == pytest.approx(lift)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "1.21.11"])
def test_a_wall_stops_us_where_the_server_expects_and_a_step_takes_nine_ticks(version):
    world = bare_world(version)
    fill(world, (5, 64, -2), (9, 64, 2), "stone")
    physics = settled(world, yaw=EAST)
    assert run(physics, world, FORWARD, 40)[-1].x == 4.699999988079071
    run(physics, world, Keys(forward=True, jump=True), 8)
    assert not world.pose.on_ground
    assert (run(physics, world, FORWARD, 1)[0].y, world.pose.on_ground) == (65, True)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
@pytest.mark.parametrize(
    ("block", "properties", "height"),
    [("oak_slab", {}, 64.5), ("snow", {"layers": "5"}, 64.5), ("snow", {"layers": "6"}, 64.0)],
)
def test_ledges_up_to_the_step_height_need_no_jump(version, block, properties, height):
    world = bare_world(version)
    fill(world, (2, 64, -2), (19, 64, 2), block, **properties)
    assert run(settled(world, yaw=EAST), world, FORWARD, 20)[-1].y == height


def test_sneaking_holds_at_an_edge():
    world = bare_world(feet=66)
    fill(world, (0, 65, 0), (0, 65, 0), "stone")
    end = run(settled(world, yaw=EAST), world, SNEAK, 60)[-1]
    assert end.y == 66 and 1.24 < end.x < 1.3


def test_ladders_climb_slide_and_hold():
    world = bare_world()
    fill(world, (0, 64, 0), (0, 90, 0), "ladder", facing="west")
    physics = settled(world, yaw=EAST)
    for keys, speed in ((FORWARD, 0.1176), (Keys(), -0.15), (Keys(sneak=True), 0.0)):
        *_, before, last = run(physics, world, keys, 80 if keys == FORWARD else 10)
        assert last.y - before.y == pytest.approx(speed, abs=1e-6)


def test_swimming_under_water_settles_at_push_over_drag():
    world = bare_world(floor="water", feet=20)
    *_, before, last = run(Physics(world), world, FORWARD, 100)
    assert (last.z - before.z) * 20 == pytest.approx(20 * 0.0196 / (1 - 0.8))


def test_a_current_pushes_as_in_the_recording():
    world = bare_world(at=(3.5, 64.0, 7.5))
    for x in range(8):
        fill(world, (x, 64, 8), (x, 64, 10), "water", level=str(x))
    world.pose.on_ground = True
    path = run(Physics(world), world, FORWARD, 13)
    assert [position.x for position in path[2:6]] == [
        3.5,
        3.521644000887871,
        3.552959201856184,
        3.5920113630041413,
    ]
    assert path[12].x == 3.9841809478896417
    assert path[12].z == pytest.approx(1880.866660873197 - 1872, abs=1e-11)


@pytest.mark.parametrize(("floor", "share"), [("soul_sand", 0.58), ("honey_block", 0.58)])
def test_sticky_floors_slow_a_walk(floor, share):
    world = bare_world(floor=floor)
    *_, before, last = run(settled(world), world, FORWARD, 40)
    assert (last.z - before.z) * 20 / 4.317 == pytest.approx(share, abs=0.005)


def test_slime_bounces_unless_we_sneak():
    for keys, bounces in ((Keys(), True), (Keys(sneak=True), False)):
        world = bare_world(floor="slime_block", feet=70)
        heights = [position.y for position in run(Physics(world), world, keys, 40)]
        assert (max(heights[heights.index(64) :]) > 67) == bounces


def test_a_cobweb_quarters_each_push_and_keeps_no_speed():
    world = bare_world()
    fill(world, (0, 64, 0), (0, 64, 9), "cobweb")
    *_, before, last = run(settled(world), world, FORWARD, 20)
    assert last.z - before.z == pytest.approx(0.098 * 0.25)


def test_the_servers_speed_attribute_sets_our_pace():
    world = bare_world()
    world.vitals.attributes["movement_speed"] = Attribute(0.2)
    *_, before, last = run(settled(world), world, FORWARD, 40)
    assert (last.z - before.z) * 20 == pytest.approx(2 * 4.317, rel=0.001)


def test_an_unloaded_chunk_is_a_wall():
    world = bare_world(at=(62.5, 64.0, 0.5))
    assert run(settled(world, yaw=EAST), world, FORWARD, 30)[-1].x == pytest.approx(63.7)


def test_treading_water_bobs_out_of_it_and_so_beats_swimming_under_it():
    world = bare_world(floor="water", at=(0.5, 63.0, -50.5))
    path = run(Physics(world), world, Keys(forward=True, jump=True), 700)
    assert (path[-1].z - path[99].z) / 30 == pytest.approx(2.34, abs=0.01)


def test_sprint_swimming_settles_at_push_over_its_lighter_drag():
    world = bare_world(floor="water", feet=20)
    *_, before, last = run(Physics(world), world, SPRINT, 200)
    assert (last.z - before.z) * 20 == pytest.approx(3.92, rel=1e-5)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "1.21.11"])
def test_using_an_item_leaves_a_fifth_of_the_pace_and_starts_no_sprint(version):
    world = bare_world(version)
    world.pose.using_item = True
    *_, before, last = run(settled(world), world, SPRINT, 40)
    assert (last.z - before.z) * 20 == pytest.approx(4.317 / 5, rel=0.001)
    assert not world.pose.sprinting


@pytest.mark.parametrize(
    ("version", "goes_on"), [("1.21.3", True), ("1.21.4", False), ("1.21.5", True)]
)
def test_only_one_version_ends_a_sprint_for_an_item(version, goes_on):
    world = bare_world(version)
    physics = settled(world, SPRINT)
    world.pose.using_item = True
    physics.step(SPRINT)
    assert world.pose.sprinting == goes_on


def test_an_enchantment_counts_for_nothing_where_the_server_sends_attributes():
    speeds = []
    for enchantments in ({}, {"depth_strider": 3}):
        world = bare_world("1.21.1", floor="water", feet=20)
        boots = Stack(world.game.items.named("iron_boots"), enchantments=enchantments)
        world.slots.own.slots[FEET] = boots
        speeds.append(run(Physics(world), world, FORWARD, 10)[-1].z)
    world = bare_world("1.21.1", floor="water", feet=20)
    world.vitals.attributes["water_movement_efficiency"] = Attribute(1.0)
    assert speeds[0] == speeds[1] < run(Physics(world), world, FORWARD, 10)[-1].z


@pytest.mark.parametrize(
    "speed", [Attribute(0.1, (Modifier("slowness", -1.5, 2),)), Attribute(math.nan)]
)
def test_a_speed_below_nothing_stops_us(speed):
    world = bare_world()
    world.vitals.attributes["movement_speed"] = speed
    assert run(settled(world), world, FORWARD, 5)[-1] == (0.5, 64, 0.5)


def test_an_absurd_speed_moves_us_ten_blocks_a_tick():
    world = bare_world()
    world.vitals.attributes["movement_speed"] = Attribute(1e300)
    assert run(settled(world), world, FORWARD, 2)[-1] == (0.5, 64, 20.5)


@pytest.mark.parametrize(
    ("kind", "pushes"),
    [("zombie", True), ("player", True), ("armor_stand", False), ("item", False)],
)
@virtual
async def test_who_pushes_a_body_that_stands_still(kind, pushes):
    world = bare_world()
    physics = settled(world)
    world.apply(SpawnEntity(2, UUID(int=2), world.game.entities.named(kind), Vec3(0.3, 64, 0.5)))
    end = run(physics, world, Keys(), 40)[-1]
    assert end.x > 0.9 if pushes else end.x == 0.5


def test_a_mob_pushes_only_once_it_has_glided_up_to_us():
    world = bare_world()
    physics = settled(world)
    world.apply(SpawnEntity(2, UUID(int=2), world.game.entities.named("cow"), Vec3(-2.7, 64, 0.5)))
    world.apply(Motions([MoveEntity(2, Vec3(3.0, 0.0, 0.0))]))
    pushed = []
    for _ in range(3):
        physics.step(Keys())
        world.entities.ticks += 1
        pushed.append(world.pose.velocity.x > 0)
    assert pushed == [False, False, True]


@pytest.mark.parametrize(("block", "pushes"), [("stone", True), ("glass", False)])
def test_only_a_block_that_smothers_pushes_us_out(block, pushes):
    world = bare_world(at=(0.9, 64.0, 0.5))
    fill(world, (0, 64, 0), (0, 64, 0), block)
    assert (run(Physics(world), world, Keys(), 3)[-1].x > 0.9) == pushes


def test_the_friction_modifier_scales_what_the_floor_takes():
    slick, icy = bare_world("26.2"), bare_world("26.2", floor="ice")
    slick.vitals.attributes["friction_modifier"] = Attribute(0.02 / 0.4)
    ends = [run(settled(world), world, FORWARD, 30)[-1].z for world in (slick, icy)]
    assert ends[0] == pytest.approx(ends[1], rel=1e-5)


def test_without_air_drag_a_body_keeps_its_speed():
    world = bare_world("26.2", feet=200)
    world.vitals.attributes["air_drag_modifier"] = Attribute(0.0)
    world.pose.velocity = Vec3(0.5, 0.0, 0.0)
    run(Physics(world), world, Keys(), 10)
    assert world.pose.velocity == pytest.approx((0.5, -0.8, 0.0))


def test_a_bouncy_body_comes_back_off_a_wall():
    world = bare_world("26.2", feet=70)
    fill(world, (1, 64, 0), (1, 75, 0), "stone")
    world.vitals.attributes["bounciness"] = Attribute(0.5)
    world.pose.velocity = Vec3(1.0, 0.0, 0.0)
    Physics(world).step(Keys())
    assert world.pose.velocity.x == pytest.approx(-0.5 * 0.91)


@pytest.mark.parametrize(("floor", "bounces"), [("stone", True), ("honey_block", False)])
def test_a_bouncy_body_comes_back_off_any_floor_but_honey(floor, bounces):
    world = bare_world("26.2", floor=floor, feet=70)
    world.vitals.attributes["bounciness"] = Attribute(0.8)
    assert (run(Physics(world), world, Keys(), 22)[-1].y > 65) == bounces
