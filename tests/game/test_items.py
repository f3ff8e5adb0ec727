import pytest

from actors.game import Stack


def ruling(game, tool, block, field):
    for rule in game.items.named(tool).tool:
        covered = game.block_tags[rule.blocks[1:]] if rule.blocks[0] == "#" else {rule.blocks}
        if block in covered and getattr(rule, field) is not None:
            return getattr(rule, field)
    return None


@pytest.mark.parametrize(
    ("tool", "block", "speed", "harvests"),
    [
        ("wooden_pickaxe", "stone", 2, True),
        ("wooden_pickaxe", "iron_ore", 2, False),
        ("stone_pickaxe", "iron_ore", 4, True),
        ("golden_pickaxe", "iron_ore", 12, False),
        ("iron_pickaxe", "obsidian", 6, False),
        ("diamond_pickaxe", "obsidian", 8, True),
        ("netherite_axe", "oak_log", 9, True),
        ("iron_shovel", "snow_block", 6, True),
        ("iron_shovel", "stone", None, None),
        ("iron_sword", "cobweb", 15, True),
        ("shears", "oak_leaves", 15, None),
        ("shears", "red_wool", 5, None),
        ("stick", "stone", None, None),
    ],
)
def test_tool_rules_give_speed_and_harvest(game, tool, block, speed, harvests):
    assert ruling(game, tool, block, "speed") == speed
    assert ruling(game, tool, block, "correct_for_drops") is harvests


def test_tool_rules_name_only_tags_and_blocks_of_their_version(game):
    known = {f"#{tag}" for tag in game.block_tags} | set(game.blocks.by_name)
    assert {rule.blocks for item in game.items for rule in item.tool} - known == set()


def test_items_place_only_blocks_of_their_version(game):
    assert game.items.named("redstone").block == "redstone_wire"
    assert {item.block for item in game.items} - set(game.blocks.by_name) == {None}


def test_stack_sizes_and_durability(game):
    items = map(game.items.named, ("dirt", "ender_pearl", "iron_pickaxe"))
    assert [(item.stack_size, item.max_damage) for item in items] == [(64, 0), (16, 0), (1, 250)]


def test_only_what_a_player_wears_has_a_slot(game):
    names = ("iron_helmet", "elytra", "shield", "saddle", "stone")
    slots = [game.items.named(name).worn_on for name in names]
    assert slots == ["head", "chest", "offhand", None, None]


def test_a_sword_breaks_nothing_in_creative(game):
    assert not game.items.named("iron_sword").breaks_in_creative
    assert game.items.named("iron_axe").breaks_in_creative


def test_an_id_that_the_version_lacks_is_an_unknown_item(game):
    assert [game.items.of_id(n).name for n in (-1, 5000)] == ["unknown:-1", "unknown:5000"]


def test_stacks_merge_when_only_their_counts_differ(game):
    pick = game.items.named("iron_pickaxe")
    assert Stack(pick, 1).stacks_with(Stack(pick, 3))
    assert not Stack(pick).stacks_with(Stack(pick, damage=1))
    assert Stack(pick).with_count(0) is None


def test_tags_are_flattened(game):
    logs = {"oak_log", "stripped_cherry_wood", "warped_stem"}
    assert (
        logs <= game.block_tags["logs"] & game.item_tags["logs"] & game.block_tags["mineable/axe"]
    )


def test_tags_hold_only_names_of_their_version(game):
    assert set().union(*game.block_tags.values()) <= set(game.blocks.by_name)
    assert set().union(*game.item_tags.values()) <= set(game.items.by_name)
