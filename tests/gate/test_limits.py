"""The user's limits hold for whatever follows from an action, and what explodes is refused."""

import attrs
import pytest

from actors import Area, BlockPos, BodyError, Limits, Reflexes, Settings, Stack, Vec3, open_bot
from actors.game import Face
from actors.gate import UNASKED, Intent, check_dig, check_place, check_use_block, check_use_item
from actors.protocol import messages as m
from actors.world.sight import Hit
from tests.support.bare_world import bare_world, fill
from tests.support.playing import FEET, GROUND, playing, virtual

LIMITS = Limits(protected=(Area.parse("6,60,-3,12,70,3"),))
FORCE = Intent(force=True)


def guarded(**config):
    return playing(settings={"limits": LIMITS}, **config)


def scene(*blocks, held=None, limits=LIMITS, look=None, at=(2.5, 64.0, 0.5)):
    world = bare_world(at=at)
    world.limits = limits
    for cell, name, *state in blocks:
        low, high = cell if len(cell) == 2 else (cell, cell)
        fill(world, low, high, name, **(state[0] if state else {}))
    if held:
        world.apply(m.SetSlot(0, 0, 36, Stack(world.game.items.named(held))))
    if look:
        world.pose.yaw, world.pose.pitch = world.pose.angles_to(Vec3(*look))
    return world


def reason_of(check, *arguments):
    try:
        check(*arguments)
    except BodyError as error:
        return error.reason
    return None


def top_of(*cell):
    return Hit(BlockPos(*cell), Face.UP, BlockPos(*cell).centre.offset(0, 0.5, 0))


def named(*cell):
    return Intent(frozenset({BlockPos(*cell)}))


WALL = ((5, 64, -12), (5, 64, 12)), "stone"


@pytest.mark.parametrize(
    ("held", "x", "blocks", "reason"),
    [
        ("water_bucket", 0.5, [], "protected"),
        ("cod_bucket", 0.5, [], "protected"),
        ("water_bucket", 0.5, [WALL], None),
        ("lava_bucket", 4.5, [], "protected"),
        ("lava_bucket", 0.5, [], None),
        ("lava_bucket", 0.5, [(((3, 66, 2), (7, 66, 2)), "oak_planks")], "protected"),
        ("oak_boat", 6.4, [], "protected"),
        ("milk_bucket", 6.4, [], None),
    ],
)
def test_what_flows_or_burns_from_a_bucket_counts(held, x, blocks, reason):
    world = scene(*blocks, held=held, look=(x, 64, 0.5))
    assert reason_of(check_use_item, world, world.slots.held, UNASKED) == reason


def test_water_that_falls_runs_on_from_where_it_lands():
    pillar = ((-1, 64, 0), (-1, 80, 0)), "stone"
    world = scene(pillar, held="water_bucket", at=(-2.5, 81.0, 0.5), look=(-0.5, 81, 0.5))
    assert reason_of(check_use_item, world, world.slots.held, UNASKED) == "protected"


@pytest.mark.parametrize(
    ("blocks", "cell", "reason"),
    [
        ([], (5, 63, 0), None),
        ([((5, 64, 0), "red_bed", {"part": "foot", "facing": "east"})], (5, 64, 0), "protected"),
        ([((5, 64, 0), "red_bed", {"part": "foot", "facing": "west"})], (5, 64, 0), None),
        ([((6, 71, 0), "oak_door", {"half": "upper"})], (6, 71, 0), "protected"),
        ([((6, 60, 0), "sand")], (6, 59, 0), "protected"),
        ([((6, 60, 0), "torch")], (6, 59, 0), "protected"),
        ([((6, 71, 0), "dirt"), ((6, 72, 0), "gravel")], (6, 71, 0), "protected"),
        ([((6, 63, 0), "wall_torch", {"facing": "east"})], (5, 63, 0), "protected"),
        ([((6, 63, 0), "wall_torch", {"facing": "west"})], (5, 63, 0), None),
        ([((3, 64, 0), "dirt"), ((2, 64, 0), "water")], (3, 64, 0), "protected"),
        ([((3, 64, 0), "ice")], (3, 64, 0), "protected"),
        ([((3, 64, 0), "tnt", {"unstable": "true"})], (3, 64, 0), "dangerous"),
    ],
)
def test_what_falls_breaks_off_or_flows_after_a_dig_counts(blocks, cell, reason):
    assert reason_of(check_dig, scene(*blocks), BlockPos(*cell), named(*cell)) == reason


@pytest.mark.parametrize(
    ("name", "cell", "yaw", "blocks", "reason"),
    [
        ("red_bed", (5, 64, 0), -90, [], "protected"),
        ("red_bed", (5, 64, 0), 0, [], None),
        ("oak_door", (6, 59, 0), 0, [], "protected"),
        ("sunflower", (6, 59, 0), 0, [], "protected"),
        ("sand", (6, 75, 0), 0, [], "protected"),
        ("stone", (6, 75, 0), 0, [], None),
        ("tnt", (0, 64, 0), 0, [], None),
        ("tnt", (0, 64, 0), 0, [((1, 64, 0), "redstone_torch")], "dangerous"),
        ("redstone_block", (0, 64, 0), 0, [((1, 64, 0), "tnt")], "dangerous"),
        (
            "wither_skeleton_skull",
            (0, 65, 0),
            0,
            [
                (((0, 64, 0), (0, 64, 2)), "soul_sand"),
                (((0, 65, 1), (0, 65, 2)), "wither_skeleton_skull"),
            ],
            "dangerous",
        ),
    ],
)
def test_both_halves_and_the_landing_place_of_a_placed_block_count(name, cell, yaw, blocks, reason):
    world = scene(*blocks)
    block = world.game.blocks.named(name)
    assert reason_of(check_place, world, BlockPos(*cell), block, yaw, named(*cell)) == reason


@pytest.mark.parametrize(
    ("name", "held", "cell", "reason"),
    [
        ("oak_log", "iron_axe", (6, 64, 0), "protected"),
        ("lever", None, (6, 64, 0), "protected"),
        ("cake", None, (6, 64, 0), "protected"),
        ("stone", "dirt", (6, 59, 0), "protected"),
        ("grass_block", "bone_meal", (2, 63, 0), "protected"),
        ("wheat", "bone_meal", (5, 64, 0), None),
        ("oak_door", "dirt", (6, 64, 0), None),
        ("iron_door", "dirt", (6, 64, 0), "protected"),
        ("crafting_table", "dirt", (6, 64, 0), None),
        ("tnt", "flint_and_steel", (-9, 64, 0), "dangerous"),
    ],
)
def test_a_right_click_changes_nothing_protected(name, held, cell, reason):
    world = scene((cell, name), held=held)
    assert reason_of(check_use_block, world, top_of(*cell), named(*cell)) == reason


@pytest.mark.parametrize(("trees", "reason"), [((-3, 0, 3, 6), "protected"), ((-3, 0, 6), None)])
def test_fire_counts_as_far_as_it_can_spread(trees, reason):
    wood = [(((x, 64, 2), (x + 1, 64, 2)), "oak_leaves") for x in trees]
    world = scene(*wood, held="flint_and_steel")
    assert reason_of(check_use_block, world, top_of(-4, 63, 2), named(-4, 63, 2)) == reason


@pytest.mark.parametrize(
    ("dimension", "name", "state", "explodes"),
    [
        ("the_nether", "red_bed", {}, True),
        ("the_end", "red_bed", {}, True),
        ("overworld", "red_bed", {}, False),
        ("overworld", "respawn_anchor", {"charges": "1"}, True),
        ("overworld", "respawn_anchor", {"charges": "0"}, False),
        ("the_nether", "respawn_anchor", {"charges": "1"}, False),
    ],
)
def test_what_explodes_needs_force_and_still_spares_protected_areas(
    dimension, name, state, explodes
):
    world = scene(((-9, 64, 0), name, state), ((3, 64, 0), name, state))
    world.dimension_type = dimension

    def reason(x, force):
        intent = attrs.evolve(named(x, 64, 0), force=force)
        return reason_of(check_use_block, world, top_of(x, 64, 0), intent)

    assert reason(-9, force=False) == ("dangerous" if explodes else None)
    assert reason(-9, force=True) is None
    assert reason(3, force=True) == ("protected" if explodes else None)


def test_lava_at_our_own_feet_and_a_last_ender_pearl_need_force():
    world = scene(held="lava_bucket", look=(2.5, 64, 0.5), limits=Limits())
    assert reason_of(check_use_item, world, world.slots.held, UNASKED) == "dangerous"
    assert reason_of(check_use_item, world, world.slots.held, FORCE) is None
    world = scene(held="ender_pearl")
    assert reason_of(check_use_item, world, world.slots.held, UNASKED) is None
    world.vitals.health = 4
    assert reason_of(check_use_item, world, world.slots.held, UNASKED) == "dangerous"


@virtual
async def test_the_hands_ask_the_gate_on_every_path():
    async with guarded() as game:
        await game.put((7, FEET, 2), "lever", face="floor")
        cow = game.server.summon("cow", (8.5, FEET, 0.5))
        await game.give("water_bucket", "red_bed", "iron_sword")
        await game.teleport(3, FEET, 0)
        await game.bot.look((1.5, FEET, 0.5))
        for call in (
            lambda: game.bot.use_item("water_bucket"),
            lambda: game.bot.place((5, FEET, 0), "red_bed"),
            lambda: game.bot.attack("cow"),
            lambda: game.bot.use_block((7, FEET, 2)),
            lambda: game.bot.break_block((6, GROUND, 0)),
        ):
            with pytest.raises(BodyError) as raised:
                await call()
            assert raised.value.reason == "protected"
        assert not game.server.block_log and cow.health == 10


@pytest.mark.parametrize("item", ["lava_bucket", "bow", "splash_potion"])
@virtual
async def test_another_player_is_not_burnt_or_shot(item):
    async with playing() as game:
        other = Settings("Alex", reflexes=Reflexes(enabled=False))
        async with open_bot("sim", settings=other, dial=game.server.dial):
            game.server.players["Alex"].teleport((5.5, FEET, 0.5))
            await game.give(item)
            await game.bot.look((3.5, FEET, 0.5) if item == "lava_bucket" else "Alex")
            with pytest.raises(BodyError, match="Alex, and harming players is switched off"):
                await game.bot.use_item(item)
