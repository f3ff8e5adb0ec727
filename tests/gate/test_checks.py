"""The checks and the rules for mobs, at their edges, on a world with no server."""

import pytest

from actors import Area, BlockPos, BodyError, Limits, Stack, Vec3
from actors.gate import UNASKED, Intent, check_blow, check_dig, check_place, whose_mob
from actors.gate.items import in_line_of_fire
from actors.gate.mobs import is_owned
from actors.gate.pens import pen_around
from actors.protocol.messages import Equipment
from tests.skills.test_hunting import mob_in
from tests.support.bare_world import bare_world, fill

SIDES = [(1, 0), (-1, 0), (0, 1), (0, -1)]


@pytest.fixture
def world():
    return bare_world()


def test_somebodys_room_is_dug_or_built_in_only_where_a_call_names_the_cell(world):
    fill(world, (4, 64, -2), (8, 67, 2), "oak_planks")
    fill(world, (5, 64, -1), (7, 66, 1), "air")
    dirt = world.game.blocks.named("dirt")
    for cell, check in [
        (BlockPos(6, 64, 0), lambda at, intent: check_place(world, at, dirt, 0.0, intent)),
        (BlockPos(6, 63, 0), lambda at, intent: check_dig(world, at, intent)),
    ]:
        with pytest.raises(BodyError, match="in or under a building"):
            check(cell, UNASKED)
        check(cell, Intent(frozenset({cell})))
        check(cell.offset(-12, 0, 0), UNASKED)


async def test_a_named_monster_is_spared_in_a_protected_area_until_it_hurts_us(world):
    world.limits = Limits(protected=(Area.parse("overworld 0,60,-3,9,70,3"),))
    plain, named = mob_in(world, "zombie"), mob_in(world, "zombie", custom_name="Bob")
    intent = Intent(frozenset({plain, named}))
    check_blow(world, plain, intent)
    with pytest.raises(BodyError, match="protected"):
        check_blow(world, named, intent)
    named.hurt_us_at = 5.0
    check_blow(world, named, intent)


@pytest.mark.parametrize(
    ("kind", "owned_bits"), [("iron_golem", [1]), ("horse", [2, 4]), ("wolf", [4]), ("bee", [])]
)
async def test_each_family_has_its_own_bits_for_being_owned(world, kind, owned_bits):
    bits = [bit for bit in (0, 1, 2, 4, 8) if is_owned(mob_in(world, kind, flags=bit))]
    assert bits == owned_bits


@pytest.mark.parametrize(
    ("item", "hit", "missed"),
    [
        ("bow", [(0, 0, 30), (1, 0, 30), (0, -15, 30), (0, 3, 30)], [(3, 0, 30), (0, -25, 30)]),
        ("egg", [(0, 0, 60)], [(0, 0, 66), (0, 0, -3), (0, 5, 30), (0, -6, 5)]),
        ("splash_potion", [(3, 0, 11), (0, 0, -3)], [(0, 0, 13), (5, 0, 5), (0, 0, -5)]),
        ("stick", [], [(0, 0, 2)]),
    ],
)
async def test_a_shot_scatters_and_falls_with_distance(world, item, hit, missed):
    """We look south."""
    mobs = [mob_in(world, "player", world.pose.position.offset(*at)) for at in hit + missed]
    held = Stack(world.game.items.named(item), 1)
    assert list(in_line_of_fire(world, held)) == mobs[: len(hit)]


@pytest.mark.parametrize(("east", "south"), SIDES)
def test_a_gap_on_any_side_opens_a_pen_but_an_open_gate_does_not(world, east, south):
    fill(world, (-3, 64, -3), (3, 64, 3), "oak_fence")
    fill(world, (-2, 64, -2), (2, 64, 2), "air")
    gap, middle = (3 * east, 64, 3 * south), Vec3(0.5, 64.0, 0.5)
    fill(world, gap, gap, "oak_fence_gate", open="true")
    pen = pen_around(world, middle, 1.4, 16)
    assert (len(pen.floor), len(pen.walls)) == (25, 20)
    fill(world, gap, gap, "air")
    assert pen_around(world, middle, 1.4, 16) is None


@pytest.mark.parametrize(("apart", "is_led"), [(10, True), (11, False)])
async def test_a_player_with_wheat_leads_only_the_animals_nearby(world, apart, is_led):
    cow, player = mob_in(world, "cow", (0, 64, 0)), mob_in(world, "player", (apart, 64, 0))
    world.apply(Equipment(player.id, {0: Stack(world.game.items.named("wheat"), 1)}))
    assert whose_mob(world, cow).is_free != is_led
