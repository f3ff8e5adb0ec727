"""A mod's items, mobs and blocks, through the tools."""

import pytest
import trio

from actors import BlockPos, Vec3
from actors.game import Stack, game_data
from actors.protocol import messages as m
from actors.protocol.adapters.stacks import Patch
from actors.protocol.overlays import describe
from actors.world.modded_blocks import ModdedBlocks
from tests.gateway.table import FEET, GROUND, HOST, NORMAL, STILL, at, open_table, settle
from tests.support.modded import add_mod, jar, loot_table, modded_game
from tests.support.recipes import shapeless

VERSION = "1.21.1"


async def carried(table):
    return {each["name"]: each["count"] for each in (await table.ok("mc_inventory"))["items"]}


async def names_near(table):
    return str(await table.ok("mc_scan", radius=8))


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
async def test_items_go_by_their_names_beside_the_games(
    version, tmp_path, monkeypatch, autojump_clock
):
    world = add_mod(monkeypatch, version)
    async with open_table(tmp_path, world=world, environment=STILL) as table:
        await table.give(**{"gems:ruby": 40, "gems:diamond": 1, "diamond": 2, "gems:crown": 1})
        await table.give(**{"gems:candy": 3})
        await table.ok("mc_act", mode="toss", name="diamond", count=1)
        await table.ok("mc_act", mode="toss", name="ruby", count=5)
        await table.ok("mc_act", mode="equip", name="gems:crown", to="head")
        table.player.food = 10
        await settle()
        assert (await table.ok("mc_act", mode="useitem", name="candy"))["count"] == 2
        await table.put((-2, FEET, 0), "chest")
        await table.ok("mc_chest", action="put", name="ruby", count=30, **at(-2, FEET, 0))
        stored = [(s.name, s.count) for s in table.server.contents(BlockPos(-2, FEET, 0)) if s]
        assert stored == [("gems:ruby", 30)]
        left = {"gems:ruby": 5, "gems:diamond": 1, "diamond": 1, "gems:candy": 2}
        assert await carried(table) == left
        await table.ok("mc_chest", action="take", name="gems:ruby", count=30, **at(-2, FEET, 0))
        assert (await carried(table))["gems:ruby"] == 35


async def test_a_reflex_eats_only_what_has_proved_to_be_food(tmp_path, monkeypatch, autojump_clock):
    async with open_table(tmp_path, world=add_mod(monkeypatch, VERSION) | NORMAL) as table:
        await table.give(**{"gems:candy": 9})
        table.player.food = 4
        await trio.sleep(5)
        assert await carried(table) == {"gems:candy": 9}
        await table.ok("mc_act", mode="useitem", name="candy")
        await trio.sleep(5)
        assert (await carried(table))["gems:candy"] < 8


async def test_ids_without_names_are_kept_apart(tmp_path, monkeypatch, autojump_clock):
    async with open_table(tmp_path, environment=STILL) as table:
        for number in (5000, 5001):
            table.player.give(f"unknown:{number}")
        await settle()
        await table.ok("mc_act", mode="toss", name="unknown:5001")
        assert await carried(table) == {"unknown:5000": 1}


async def test_a_mob_is_attacked_only_by_name_or_after_it_has_hurt_us(
    tmp_path, monkeypatch, autojump_clock
):
    async with open_table(tmp_path, world=add_mod(monkeypatch, VERSION) | NORMAL) as table:
        await table.give(diamond_sword=1)
        first = table.server.summon("pig", Vec3(2.5, FEET, 0.5))
        health = first.health
        await trio.sleep(2)
        await table.fails("mc_act", "no-target", mode="attack")
        assert first.health == health
        assert "gems:beetle" in str(await table.ok("mc_query", kind="entities"))
        await table.ok("mc_act", mode="attack", who="beetle")
        assert first.health <= 0
        second = table.server.summon("pig", table.player.position.offset(1, 0, 0))
        await settle()
        table.player.send(m.Damage(table.player.id, "mob_attack", second.id))
        await trio.sleep(2)
        assert second.health < health


async def test_blocks_are_named_by_digging_and_placing_and_remembered(
    tmp_path, monkeypatch, autojump_clock
):
    world = add_mod(monkeypatch, VERSION)
    async with open_table(tmp_path, world=world, environment=STILL) as table:
        await table.give(diamond_pickaxe=1, **{"gems:last": 1})
        for x, name in ((2, "vault"), (3, "vault"), (4, "last"), (5, "ruby_block")):
            await table.put((x, FEET, 2), f"gems:{name}")
        seen = await table.ok("mc_scan", radius=8)
        assert (seen["unknown"], "gems:ruby_block" in str(seen)) == (3, True)
        placed = await table.ok("mc_act", mode="place", name="last", **at(-2, FEET, 0))
        assert placed["changes"] == {"placed": ["gems:last at -2,64,0"]}
        assert (await table.ok("mc_scan", radius=8))["unknown"] == 2
        await table.call("mc_dig", **at(2, FEET, 2))  # Far harder than we guess.
        await trio.sleep(8)
        assert table.block(2, FEET, 2) == "air"
        assert len(table.server.violations) == 1  # We said too early that we had finished.
        table.server.violations.clear()
        assert (await table.ok("mc_scan", radius=8))["unknown"] == 0
        await table.fails("mc_dig", "not-ours", name="gems:vault")
        await table.ok("mc_disconnect")
        await table.ok("mc_connect", host=HOST)
        assert "gems:vault" in await names_near(table)
        await table.ok("mc_map")


async def test_an_ore_is_named_by_the_statistics_and_then_collected(
    tmp_path, monkeypatch, autojump_clock
):
    world = add_mod(monkeypatch, VERSION)
    ore = modded_game(VERSION).blocks.named("gems:ruby_ore")
    async with open_table(tmp_path, world=world, environment=STILL) as table:
        await table.give(diamond_pickaxe=1)
        await table.fill((2, FEET, 0), (2, FEET, 2), ore.name)
        await table.put((-2, FEET, 0), "gems:fern")
        await table.ok("mc_act", mode="break", **at(-2, FEET, 0))
        send = table.player.send

        def with_figures(message):
            dug = message == m.Statistics() and table.block(2, FEET, 0) == "air"
            send(m.Statistics((ore.id,)) if dug else message)

        monkeypatch.setattr(type(table.player), "send", lambda _, message: with_figures(message))
        dug = await table.ok("mc_dig", **at(2, FEET, 0))
        assert dug["changes"] == {"dug": ["gems:ruby_ore at 2,64,0"]}
        await table.ok("mc_dig", name="ruby_ore", count=2)
        assert (await carried(table))["gems:ruby"] == 3


async def test_a_route_leaves_unknown_blocks_alone(tmp_path, monkeypatch, autojump_clock):
    async with open_table(
        tmp_path, world=add_mod(monkeypatch, VERSION), environment=STILL
    ) as table:
        await table.give(diamond_pickaxe=1)
        await table.fill((-1, GROUND, -1), (1, FEET + 2, 1), "gems:last")
        await table.fill((0, FEET, 0), (0, FEET + 1, 0), "air")
        result = await table.call("mc_move", **at(5, FEET, 0))
        assert (result["outcome"], result.get("changes")) == ("failed", None)


async def test_a_mods_folder_names_an_ore_by_its_drop_and_reports_a_bad_jar(
    tmp_path, monkeypatch, autojump_clock
):
    (mods := tmp_path / "mods").mkdir()
    files = {"data/gems/loot_table/blocks/ruby_ore.json": loot_table("gems:ruby")}
    (mods / "gems.jar").write_bytes(jar(files))
    (mods / "torn.jar").write_bytes(jar(files)[:-30])
    world, environment = add_mod(monkeypatch, VERSION), STILL | {"mods_dir": mods}
    async with open_table(tmp_path, world=world, environment=environment) as table:
        await table.give(diamond_pickaxe=1)
        await table.fill((2, FEET, 0), (2, FEET, 1), "gems:ruby_ore")
        await table.ok("mc_dig", **at(2, FEET, 0))
        assert "gems:ruby_ore" in await names_near(table)
        assert "torn.jar" in str(await table.ok("mc_events"))


async def test_a_mods_folder_gives_recipes_that_the_server_has_not_told(
    tmp_path, monkeypatch, autojump_clock
):
    (mods := tmp_path / "mods").mkdir()
    recipe = {"type": "minecraft:crafting_shapeless", "ingredients": ["#c:gems"]}
    files = {
        "data/gems/recipe/candy.json": recipe | {"result": {"id": "gems:candy", "count": 4}},
        "data/c/tags/item/gems.json": {"values": ["#c:gems", "gems:ruby"]},
        "data/gems/loot_table/blocks/ruby_ore.json": loot_table("gems:ruby"),
    }
    (mods / "gems.jar").write_bytes(jar(files))
    world, environment = add_mod(monkeypatch, "1.21.4"), STILL | {"mods_dir": mods}
    async with open_table(tmp_path, world=world, environment=environment) as table:
        candy = Stack(table.server.game.items.named("gems:candy"), 4)
        table.server.recipes.load([shapeless(candy, "gems:ruby")], unlocked=False)
        table.server.pack.loot["gems:ruby_ore"] = loot_table("gems:ruby")
        await table.give(diamond_pickaxe=1, **{"gems:ruby": 20})
        facts = await table.ok("mc_knowledge", kind="item", query="candy")
        assert (facts["modded"], facts["madeBy"]) == (True, ["crafting"])
        await table.ok("mc_craft", item="candy", count=80)
        assert (await carried(table))["gems:candy"] == 80
        await table.fill((2, FEET, 0), (2, FEET, 2), "gems:ruby_ore")
        await table.ok("mc_dig", **at(2, FEET, 0))
        await table.ok("mc_goal", action="obtain", item="candy", count=92)
        await trio.sleep(15)
        assert (await carried(table))["gems:candy"] == 92


async def test_names_like_the_games_mislead_nothing(tmp_path, monkeypatch, autojump_clock):
    """Each has one state here, and none of the properties that its name suggests."""
    kinds = "door red_bed chest slab stairs log leaves fence_gate furnace shulker_box sign anvil"
    names = [f"a:{'x_' * n}{kind}" for kind in kinds.split() for n in (0, 1)]
    blocks = game_data(VERSION).blocks
    sent = {name: len(blocks.all) + n for n, name in enumerate(names)}
    world = add_mod(monkeypatch, VERSION, block=sent)
    async with open_table(tmp_path, world=world) as table:
        cells = [BlockPos(n % 6 - 3, FEET, n // 6 + 2) for n in range(len(names))]
        numbers = range(blocks.state_count, blocks.state_count + len(names))
        learn = ModdedBlocks.take_changes

        def knowing(self, *changes):
            self.learn(numbers[-1], names[-1])
            return learn(self, *changes)

        monkeypatch.setattr(ModdedBlocks, "take_changes", knowing)
        table.player.send(m.BlockChanges(tuple(zip(cells, numbers, strict=True))))
        await table.give(**{"gems:last": 1})
        table.server.drop(Stack(table.server.game.items.named("gems:ruby")), Vec3(3, FEET, 3))
        assert "a:x_door" in await names_near(table)
        results = [await table.call(tool) for tool in ("mc_map", "mc_observe", "mc_status")]
        for cell in cells:
            results.append(await table.call("mc_query", kind="block", **at(*cell)))
            results.append(await table.call("mc_find_path", **at(*cell.offset(0, 1, 0))))
        for cell in cells[:6]:
            results.append(await table.call("mc_act", mode="use", **at(*cell)))
            results.append(await table.call("mc_chest", action="list", **at(*cell)))
        assert not [each for each in results if each.get("reason") in ("crashed", "bad-argument")]
        table.server.violations.clear()  # The simulator has air there.


def with_unknown_component(monkeypatch, version):
    """The number that the simulator gives to "map_id" is a mod's, as far as the bot is told."""
    listed = describe(modded_game(version).version).get("SlotComponentType")[1]["mappings"]
    numbers = {name.replace("map_id", "gems:charge"): int(n) for n, name in listed.items()}
    charged = Stack(modded_game(version).items.named("gems:ruby"), extra=Patch({"map_id": 300}))
    return add_mod(monkeypatch, version, data_component_type=numbers), charged


def forgive_absurd_claims(server):
    server.violations[:] = [v for v in server.violations if "slot -1 mispredicted" not in str(v)]


@pytest.mark.parametrize("version", ["1.20.6", "1.21.4", "26.3"])
async def test_an_unreadable_item_hides_no_other(version, tmp_path, monkeypatch, autojump_clock):
    world, charged = with_unknown_component(monkeypatch, version)
    async with open_table(tmp_path, world=world, environment=STILL) as table:
        table.player.give(charged.name, extra=charged.extra)
        await table.give(bread=5, oak_log=2)
        await table.ok("mc_disconnect")
        await table.ok("mc_connect", host=HOST)
        await settle()
        assert await carried(table) == {"gems:ruby": 1, "bread": 5, "oak_log": 2}
        await table.ok("mc_act", mode="toss", name="bread", count=2)
        await table.ok("mc_craft", item="oak_planks", count=4)
        await table.ok("mc_act", mode="equip", name="ruby")
        chest = BlockPos(-2, FEET, 0)
        await table.put(chest, "chest")
        table.server.set_contents(chest, [charged, Stack(table.server.game.items.named("coal"), 7)])
        await table.ok("mc_chest", action="take", name="coal", count=7, **at(*chest))
        inventory = await table.ok("mc_inventory")
        assert (inventory["uncertain"], inventory["precious"][0]["name"]) == (False, "gems:ruby")
        expected = {"gems:ruby": 1, "bread": 3, "oak_log": 1, "oak_planks": 4, "coal": 7}
        assert await carried(table) == expected
        forgive_absurd_claims(table.server)


async def test_slots_that_stay_unread_are_said_to_be_and_never_clicked(
    tmp_path, monkeypatch, autojump_clock
):
    world, charged = with_unknown_component(monkeypatch, VERSION)
    async with open_table(tmp_path, world=world, environment=STILL) as table:
        table.player.give(charged.name, extra=charged.extra)
        await table.give(dirt=5)
        table.server.faults.refuse_clicks = True  # It answers each click with the whole window.
        table.player.give("diamond", 5)
        table.player.window.send_all()
        await trio.sleep(2)
        tossed = await table.fails("mc_act", "changed", mode="toss", name="dirt")
        assert "could not be read" in tossed["notes"][0]
        missing = await table.fails("mc_act", "no-item", mode="equip", name="diamond")
        assert "cannot read" in missing["why"]
