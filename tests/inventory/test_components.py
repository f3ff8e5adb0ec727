"""A stack's components take the place of its item's defaults, wherever the bot asks for one."""

import ast
from pathlib import Path

import pytest
import trio

import actors
import gateway
from actors import BlockPos, BodyError, Stack
from actors.game.components import Components, Consumable, Effect, Food, Modifier, Tool, ToolRule
from tests.auto.reflexive import reflexive
from tests.obtain.test_obtaining import obtain
from tests.support.playing import FEET, playing, virtual

DEFAULTS = {
    *("stack_size", "max_damage", "worn_on", "tool", "breaks_in_creative", "nutrition"),
    *("saturation", "always_edible", "attack_damage", "attack_speed", "armour", "toughness"),
    *("default_speed", "consumable", "eat_seconds", "is_consumed", "is_food"),
}
DRILL = Components(tool=Tool((ToolRule("#mineable/pickaxe", 9.0, True),)))
CELL = BlockPos(2, FEET, 0)


def test_nothing_asks_a_stacks_item_for_what_a_component_can_replace():
    found = []
    for package in (actors, gateway):
        for path in Path(package.__file__).parent.rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            if ".item." in source and not {"sim", "game"} & set(path.parts[-5:-1]):
                found += [
                    f"{path.name}:{node.lineno}"
                    for node in ast.walk(ast.parse(source))
                    if isinstance(node, ast.Attribute) and node.attr in DEFAULTS
                    if getattr(node.value, "attr", None) == "item"
                ]
    assert found == []


@pytest.mark.parametrize("version", ["1.20.6", "26.3"])
@virtual
async def test_a_stacks_own_rules_choose_the_tool_and_time_the_dig(version):
    async with playing(version, view_distance=2) as game:
        game.player.give("netherite_pickaxe", components=Components(removed=("tool",)))
        game.player.give("stick", components=DRILL)
        await game.give("stone_pickaxe")
        await game.put(CELL, "diamond_ore")
        dug = await game.bot.mine(CELL)
        assert (dug.tool.name, dug.ticks, game.player.count("diamond")) == ("stick", 10, 1)


@virtual
async def test_a_default_speed_counts_where_no_rule_does():
    async with playing(view_distance=2) as game:
        game.player.give("bone", components=Components(tool=Tool(default_speed=5.0)))
        await game.put(CELL, "dirt")
        assert (await game.bot.mine(CELL)).ticks == 3


@virtual
async def test_obtain_plans_with_what_a_tool_really_harvests():
    async with playing(view_distance=2) as game:
        game.player.give("stick", components=DRILL)
        await game.put(CELL, "diamond_ore")
        assert (await obtain(game, "diamond", seconds=20)).status == "done"
    async with playing(view_distance=2) as game:
        game.player.give("iron_pickaxe", components=Components(removed=("tool",)))
        await game.give("crafting_table", stick=2, iron_ingot=3)
        await game.put(CELL, "diamond_ore")
        assert (await obtain(game, "diamond", seconds=30)).status == "done"
        assert game.player.count("iron_pickaxe") == 2


@pytest.mark.parametrize(
    ("version", "parts", "damage", "after"),
    [
        ("1.20.1", Components(unbreakable=True), 1560, 1560),
        ("1.21.11", Components(max_damage=3000), 1560, 1561),
        ("1.21.11", Components(max_damage=10), 7, None),
        ("1.21.11", Components(tool=Tool(DRILL.tool.rules, wear=50)), 1520, None),
    ],
)
@virtual
async def test_a_good_tool_is_put_aside_by_its_own_durability(version, parts, damage, after):
    async with playing(version, view_distance=2) as game:
        game.player.give("diamond_pickaxe", damage=damage, components=parts)
        await game.put(CELL, "stone")
        if after is None:
            with pytest.raises(BodyError, match="about to break"):
                await game.bot.mine(CELL)
        else:
            await game.bot.mine(CELL)
        assert game.player.slots[36].damage == (after or damage)


@pytest.mark.parametrize("version", ["1.21.1", "1.21.11"])
@virtual
async def test_hunger_is_met_by_what_components_make_safe_food(version):
    async with reflexive(config={"version": version}) as game:
        feast, give = Food(8, 20.0), game.player.give
        poison = Consumable(effects=(Effect("wither", 1, 200),))
        give("cooked_beef", item_name="Shop")
        give("cooked_porkchop", components=Components(removed=("food",)))
        give("bread", components=Components(food=feast, consumable=poison))
        give("apple", components=Components(food=feast, consumable=Consumable(30.0)))
        give("paper")
        give("paper", components=Components(food=Food(7, 1.0), consumable=Consumable(4.5)))
        await game.settle()
        game.player.food = 10
        await trio.sleep(4)
        assert game.player.food == 10
        await trio.sleep(2)
        left = [stack and stack.name for stack in game.player.slots[36:42]]
        assert left == ["cooked_beef", "cooked_porkchop", "bread", "apple", "paper", None]
        assert game.player.food == 17


@virtual
async def test_food_without_a_way_to_consume_it_is_not_eaten():
    async with reflexive() as game:
        game.player.give("stick", components=Components(food=Food(8, 20.0)))
        game.player.food = 10
        await trio.sleep(1.5)
        assert (game.bot.doing, game.world.pose.using_item) == (None, False)


@pytest.mark.parametrize(("size", "stored"), [(5, [5, 5, 2]), (99, [12])])
@virtual
async def test_clicks_and_room_go_by_a_stacks_own_size(size, stored):
    async with playing(view_distance=2) as game:
        parts = Components(max_stack_size=size)
        game.player.give("iron_shovel" if size > 64 else "flint", 14, components=parts)
        await game.put(CELL, "chest")
        await game.bot.workshop.put(None, 12)
        assert [each.count for each in game.server.contents(CELL) if each] == stored
        await game.give(dirt=35 * 64)
        (kept,) = (stack for _, stack in game.world.slots.stacks() if stack.name != "dirt")
        assert game.world.slots.has_room_for(kept) and not game.world.slots.has_room_for(kept.name)


@virtual
async def test_armour_and_weapons_are_judged_by_their_modifiers():
    def worth(attribute, amount, slot, **more):
        return Components(attribute_modifiers=(Modifier(attribute, amount, 0, slot),), **more)

    async with reflexive() as game:
        give = game.player.give
        give("diamond_helmet", components=Components(removed=("equippable",)))
        give("diamond_boots", components=worth("armor", 9.0, "head"))
        give("paper")
        give("paper", components=worth("armor", 5.0, "armor", equippable="chest"))
        give("diamond_sword", components=Components(attribute_modifiers=()))
        give("blaze_rod", components=worth("attack_damage", 19.0, "mainhand"))
        await game.give("wooden_sword")
        await trio.sleep(20)
        worn = [stack and stack.name for stack in game.player.slots[5:9]]
        assert worn == [None, "paper", None, None]
        cow = game.server.summon("cow", (2.5, FEET, 0.5))
        await game.settle()
        await game.bot.attack("cow")
        assert (game.player.held.name, cow.health <= 0) == ("blaze_rod", True)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
@virtual
async def test_a_stack_is_chosen_by_the_name_that_it_shows_and_a_potion_by_its_brew(version):
    async with playing(version, view_distance=2) as game:
        name = {"custom_name" if version == "1.20.1" else "item_name": "Game  Selector"}
        game.player.give("compass")
        game.player.give("compass", **name)
        for item, brew in (("splash_potion", "healing"), ("potion", "harming")):
            game.player.give(item, potion=brew)
        game.player.give("potion", potion="strong_healing")
        await game.settle()
        for typed, slot in (("game selector", 37), ("Potion of Healing", 40), ("harming", 39)):
            await game.bot.equip(typed)
            assert game.player.inventory.held_slot == slot
        await game.bot.equip("splash healing potion")
        assert game.player.held == Stack(game.player.held.item, potion="healing")
        with pytest.raises(BodyError, match="no swiftness in the inventory"):
            await game.bot.equip("swiftness")
