import itertools
import json

import attrs
import pytest

from actors.game import VERSIONS, game_data
from actors.protocol import messages as m
from actors.sim.server.player.enchantments import ENCHANTMENTS, clash, is_of
from tests.sim.server.handling import (
    BLOCK,
    SHIFT,
    click,
    lay,
    properties,
    shown,
    stack,
    use,
)
from tests.sim.server.scripted import scene
from tests.support.needs import shared


def test_enchantments_have_the_games_figures():
    game = game_data("1.21.11")
    theirs = json.loads(shared("vanilla/data/1.21.11/enchantments.json").read_text())

    def tagged(tag):
        return game.item_tags[tag.removeprefix("#minecraft:")]

    assert len(theirs) == len(game.enchantments)
    for name, facts in theirs.items():
        ours = ENCHANTMENTS[name.removeprefix("minecraft:")]
        figures = [facts[key] for key in ("weight", "max_level", "anvil_cost")]
        assert [ours.weight, ours.max_level, ours.anvil_cost] == figures, name
        powers = [tuple(facts[key].values()) for key in ("min_cost", "max_cost")]
        assert [ours.least_power, ours.most_power] == powers, name
        fitting = {item.name for item in game.items if ours.fits(item)}
        assert fitting - {"recovery_compass", "piston_head"} == tagged(facts["supported_items"]), (
            name
        )
        if ours.at_table and "primary_items" in facts:
            offered = {item.name for item in game.items if is_of(item, ours.at_table)}
            assert offered == tagged(facts["primary_items"]), name


def test_every_versions_enchantments_are_known():
    assert {name for each in VERSIONS for name in game_data(each).enchantments} == set(ENCHANTMENTS)


async def at_table(client, item, shelves=False):
    if shelves:
        for x, z in itertools.product(range(5), range(-2, 3)):
            if x == 4 or abs(z) == 2:
                client.server.fill((x, 64, z), (x, 65, z), "bookshelf")
    await use(client, "enchanting_table")
    await lay(client, {2: item, 3: "lapis_lazuli 5"})
    for slot in (2, 3):
        await click(client, slot, 0, SHIFT)


@pytest.mark.parametrize("version", ["1.20.1", "1.20.6", "1.21.11", "26.3"])
async def test_the_third_offer_needs_thirty_levels_and_costs_three(autojump_clock, version):
    async with scene(version=version) as stage:
        client = await stage.join()
        client.player.give_levels(29)
        await at_table(client, "diamond_pickaxe", shelves=True)
        offered = properties(client)
        assert offered[2] == 30
        await client.do(m.ClickButton(1, 2))
        assert shown(client)[1] == "lapis_lazuli 5"
        client.player.give_levels(1)
        await client.do(m.ClickButton(1, 2))
        pick = next(each.stack for each in client.got(m.SetSlot)[::-1] if each.slot == 0)
        assert pick.enchantments[stage.server.game.enchantments[offered[6]]] == offered[9]
        assert set(pick.enchantments) <= {"efficiency", "unbreaking", "fortune", "silk_touch"}
        assert (shown(client)[1], client.got(m.Experience)[-1].level) == ("lapis_lazuli 2", 27)
        assert [properties(client)[row] for row in range(3)] == [0, 0, 0]
        assert stage.broken == []


async def test_books_go_in_one_at_a_time_and_never_get_rivals(autojump_clock, client):
    await at_table(client, "book 3", shelves=True)
    assert shown(client) == {0: "book", 1: "lapis_lazuli 5", 2: "book 2"}
    found = set()
    for _ in range(100):
        client.player.give_levels(30)
        await lay(client, {0: "book", 1: "lapis_lazuli 3"})
        await client.do(m.ClickButton(1, 2))
        stored = client.player.window[0].stored_enchantments
        assert shown(client)[0] == "enchanted_book"
        assert not any(itertools.starmap(clash, itertools.combinations(stored, 2)))
        found |= set(stored)
    assert len(found) > 20
    assert "mending" not in found


async def test_shelves_behind_something_do_not_count(autojump_clock, client, server):
    server.fill((1, 64, -1), (3, 65, 1), "glass")
    await at_table(client, "iron_sword", shelves=True)
    assert 0 < properties(client)[2] <= 8


def pick(**fields):
    return "diamond_pickaxe", fields


def book(**levels):
    return "enchanted_book", {"stored_enchantments": levels}


def sword(**levels):
    return "diamond_sword", {"enchantments": levels}


# The target, the sacrifice, the name typed; the levels, and what changes if there is a result.
WORK = {
    "a diamond mends a quarter": (pick(damage=1000), ("diamond 2", {}), "", 2, {"damage": 220}),
    "nothing to mend": (pick(), ("diamond", {}), "", 0, None),
    "the wrong material": (pick(damage=9), ("iron_ingot", {}), "", 0, None),
    "two make one, and 12% more": (pick(damage=1400), pick(damage=1000), "", 2, {"damage": 652}),
    "a book costs half": (pick(), book(fortune=3), "", 6, {"enchantments": {"fortune": 3}}),
    "a book that does not fit": (pick(), book(sharpness=1), "", 0, None),
    "equal levels rise": (
        sword(sharpness=3, knockback=2, looting=3),
        sword(sharpness=3, looting=3),
        "",
        16,
        {"enchantments": {"sharpness": 4, "knockback": 2, "looting": 3}},
    ),
    "a rival is lost, for a level": (
        sword(sharpness=2, looting=2),
        sword(smite=5, looting=2),
        "",
        13,
        {"enchantments": {"sharpness": 2, "looting": 3}},
    ),
    "books add up": (book(power=1), book(power=1), "", 2, {"stored_enchantments": {"power": 2}}),
    "earlier work is paid for": (
        pick(damage=9, repair_cost=3),
        ("diamond", {}),
        "Pick",
        5,
        {"damage": 0, "repair_cost": 7, "custom_name": "Pick"},
    ),
    "too expensive": (pick(damage=9, repair_cost=63), ("diamond", {}), "", 64, None),
    "naming never is": (
        pick(repair_cost=63),
        None,
        "Pick",
        39,
        {"custom_name": "Pick", "repair_cost": 63},
    ),
    "a name not repeated goes": (
        pick(custom_name="Pick"),
        None,
        "",
        1,
        {"custom_name": None, "repair_cost": 0},
    ),
    "a name too long": (pick(), None, "x" * 51, 0, None),
}


@pytest.mark.parametrize(
    ("target", "sacrifice", "name", "cost", "changes"), WORK.values(), ids=WORK
)
async def test_the_anvils_prices(autojump_clock, client, target, sacrifice, name, cost, changes):
    await use(client, "anvil")
    laid = [each and stack(client, each[0], **each[1]) for each in (target, sacrifice)]
    await lay(client, dict(enumerate(laid)))
    await client.do(m.RenameItem(name))
    expected = changes and attrs.evolve(laid[0], **{"repair_cost": 1} | changes)
    assert (properties(client)[0], client.player.window[2]) == (cost, expected)


async def test_an_anvil_takes_levels_and_only_the_material_needed(autojump_clock, client):
    await use(client, "anvil")
    await lay(client, {0: stack(client, "iron_pickaxe", damage=100), 1: "iron_ingot 5"})
    client.player.give_levels(1)
    await click(client, 2, 0, SHIFT)
    assert shown(client) == {0: "iron_pickaxe", 1: "iron_ingot 5", 2: "iron_pickaxe"}
    client.player.give_levels(1)
    await click(client, 2, 0, SHIFT)
    assert shown(client) == {1: "iron_ingot 3", 38: "iron_pickaxe"}
    assert (client.player.slots[44].damage, client.player.experience.level) == (0, 0)


async def test_an_anvil_wears_out_and_only_then_closes(autojump_clock, client, server):
    await use(client, "anvil")
    client.player.give_levels(200)
    await client.do(m.RenameItem("Rock"))
    stages = {}
    for _ in range(200):
        if client.got(m.CloseWindow):
            break
        await lay(client, {0: "stone"})
        await click(client, 2, 0, SHIFT)
        stages[server.block_name(BLOCK)] = None
    assert list(stages)[-3:] == ["chipped_anvil", "damaged_anvil", "air"]


async def test_an_upgrade_keeps_what_the_item_had(autojump_clock, client):
    await use(client, "smithing_table")
    marks = {"damage": 5, "enchantments": {"fortune": 2}, "custom_name": "Pick"}
    parts = ["netherite_ingot 2", stack(client, "diamond_pickaxe", **marks), "dirt"]
    await lay(client, dict(enumerate([*parts, "netherite_upgrade_smithing_template"], start=4)))
    for slot in (4, 5, 6, 7, 3):
        await click(client, slot, 0, SHIFT)
    assert shown(client) == {2: "netherite_ingot", 31: "dirt", 39: "netherite_pickaxe"}
    assert client.player.slots[44] == stack(client, "netherite_pickaxe", **marks)


async def test_experience_is_commanded_and_lost_by_dying(autojump_clock):
    async with scene(op=True) as stage:
        client = await stage.join()
        await client.command("xp add @s 1395")
        assert client.got(m.Experience)[-1] == m.Experience(30, 0.0, 1395)
        await client.command("xp add @s -1")
        assert await client.command("xp query @s points") == ["Alex has 106 experience points"]
        assert await client.command("xp set @s 5 levels") == ["Set 5 experience levels on Alex"]
        assert "Cannot set" in (await client.command("xp set @s 17"))[0]
        assert client.got(m.Experience)[-1].level == 5
        client.player.kill()
        await client.do(m.RequestRespawn())
        # It comes back among its own orbs, which hold 7 points for each level.
        assert client.got(m.Experience)[-1].total == 35


async def test_an_anvil_ignores_an_enchantment_that_the_game_lacks(autojump_clock):
    async with scene(version="1.20.1") as stage:  # Its items may name any.
        client = await stage.join()
        await use(client, "anvil")
        book = stack(client, "enchanted_book", stored_enchantments={"glow": 1, "unbreaking": 1})
        await lay(client, {0: "iron_pickaxe", 1: book})
        assert client.player.window[2].enchantments == {"unbreaking": 1}
