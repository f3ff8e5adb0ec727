"""Our bot on Minestom, judged by Minestom's own state.

MCBODY_MINESTOM names the versions to run, or is "all". See docs/internals/testing.md for what to
install.
"""

import os

import httpx2
import pytest
import trio

from actors import AccountStore, BlockPos, BodyError, BodyPart, EventKind, open_bot
from actors.game import Face
from actors.game.components import Effect
from actors.game.recipes import Cooking, Recipe, Smithing
from actors.game.tools import harvests, speed_on
from actors.inventory.clicks import Clicker
from actors.protocol import messages as m
from actors.protocol.adapters.context import Context
from actors.protocol.adapters.stacks import slot
from tests.connection.accounts.fakes import FakeAuth
from tests.connection.accounts.support import LOGIN, PASSWORD, only_loopback  # noqa: F401
from tests.interop.minestom import components
from tests.interop.minestom.joining import (
    CHEST_SLOTS,
    FEET,
    HOST,
    NAME,
    SETTINGS,
    VIEW,
    playing,
    visiting,
)
from tests.interop.minestom.launcher import running
from tests.interop.minestom.releases import chosen
from tests.support.recipes import cells

pytestmark = pytest.mark.interop

VERSIONS = chosen(os.environ.get("MCBODY_MINESTOM", "").split())
PACK_TAKEN = ["ACCEPTED", "DOWNLOADED", "SUCCESSFULLY_LOADED"]


@pytest.fixture(scope="module", params=VERSIONS)
def server(request, tmp_path_factory):
    with running(request.param, tmp_path_factory.mktemp("minestom")) as minestom:
        yield minestom


def heard(game, kind):
    return [event.text for event in game.bot.events.recent([kind])]


async def walk_and_compare(game, *target):
    await game.bot.walk_to(target)
    await game.server.until(
        lambda player: player["position"] == pytest.approx(game.bot.status().position, abs=1e-3),
        "player",
    )
    assert game.bot.status().position.distance(BlockPos(*map(int, target)).centre) < 2


# Joining, and being moved


async def test_we_find_its_version_and_join_with_its_resource_pack(server):
    async with playing(server) as game:
        state, player = game.bot.connection, await server.ask("player")
        assert (state.version.name, state.brand) == (server.version, "Minestom")
        assert (player["name"], player["view_distance"]) == (NAME, VIEW)
        assert player["position"] == [0.5, FEET, 0.5] == list(game.bot.status().position)
        assert await server.seen("handshake") == ["STATUS", "LOGIN"]
        assert await server.seen("configuration_pack") == PACK_TAKEN
        assert await server.seen("loaded") == [NAME]


async def test_we_take_resource_packs_in_play(server):
    async with playing(server):
        await server.ask("pack")
        await server.ask("pack")
        assert await server.seen("play_pack", 6) == PACK_TAKEN * 2


async def test_we_play_on_after_being_reconfigured(server):
    async with playing(server) as game:
        # Asked while it is still sending the first chunks, Minestom can stop answering altogether.
        await game.world.round_trip()
        await trio.sleep(0.5)
        await server.ask("reconfigure")
        await server.seen("loaded", 2)
        await game.until(lambda: game.bot.connection.online)
        assert [note["first"] for note in await server.seen("configuration")] == [True, False]
        assert await server.seen("handshake") == ["STATUS", "LOGIN"]
        await walk_and_compare(game, 0.5, FEET, 4.5)


async def test_we_follow_a_transfer_and_bring_its_cookie(server):
    async with playing(server) as game:
        await server.ask("transfer", cookie="seat 12")
        await server.seen("loaded", 2)
        await game.until(lambda: game.bot.connection.online)
        assert (await server.seen("handshake"))[-1] == "TRANSFER"
        assert [note["cookie"] for note in await server.seen("configuration")] == ["", "seat 12"]
        await walk_and_compare(game, 0.5, FEET, 4.5)


async def test_chat_and_commands_go_both_ways(server):
    async with playing(server) as game:
        await game.bot.say("hello 世界 🙂")
        await game.bot.command("/echo 3 ab")
        assert await server.seen("chat") == ["hello 世界 🙂"]
        assert await server.seen("command") == ["echo 3 ab"]
        await game.until(lambda: "ababab" in heard(game, EventKind.SYSTEM))
        assert any("hello 世界 🙂" in event.text for event in game.bot.events.recent())


async def test_it_answers_a_request_for_statistics_after_what_came_before(server):
    async with playing(server) as game:
        answers = []
        await game.world.round_trip()  # or we might hear the answer to the one made on joining
        await trio.sleep(0.5)  # or to a repeat of either, sent as the server's clock ticked
        with game.world.listening(answers.append):
            game.send(m.UseItemOn(BlockPos(0, FEET - 1, 0), Face.UP, sequence=7))
            game.send(m.RequestStatistics())
            await game.until(lambda: m.Statistics() in answers)
        assert answers.index(m.BlockAck(7)) < answers.index(m.Statistics())


# Blocks


def parsed(state):
    name, _, listed = state.removeprefix("minecraft:").removesuffix("]").partition("[")
    return name, dict(pair.split("=") for pair in listed.split(",") if pair)


async def read_back(game, low, high):
    """Compare a box with Minestom's, and return the states in it."""
    await game.until(lambda: game.world.terrain.is_loaded(low))
    ours = game.bot.read_blocks(low, high, xray=True).ravel().tolist()
    theirs = await game.server.ask("blocks", low=low, high=high)
    blocks = game.world.game.blocks
    for state, named in set(zip(ours, theirs, strict=True)):
        assert (blocks.of_state(state).name, blocks.properties(state)) == parsed(named)
    return set(ours)


async def test_we_read_every_block_state_and_every_size_of_palette(server):
    async with playing(server) as game:
        every = await read_back(game, BlockPos(-32, -64, -32), BlockPos(-17, 79, -17))
        assert every == set(range(game.world.game.blocks.state_count))
        palettes = await read_back(game, BlockPos(-32, -64, -16), BlockPos(-17, 95, -1))
        assert len(palettes) == 512


async def test_we_see_blocks_change_at_both_ends_of_the_world(server):
    async with playing(server) as game:
        for y in (-64, 319):
            await game.fill((-3, y, -3), (-2, y, -2), "copper_bulb[lit=true]")
            assert len(await read_back(game, BlockPos(-4, y, -4), BlockPos(-1, y, -1))) == 2


async def walk_a_course(game, z, course):
    """East along a corridor, over blocks given by x and height. Returns the heights stood at."""
    end = max(x for x, _ in course) + 3
    for side in (z - 1, z + 1):
        await game.fill((-1, FEET, side), (end, FEET + 5, side), "glass")
    await game.fill((-1, FEET, z), (-1, FEET + 5, z), "glass")
    for (x, rise), block in course.items():
        await game.fill((x, FEET + rise, z), (x, FEET + rise, z), block)
    await game.teleport(0.5, FEET, z + 0.5)
    await walk_and_compare(game, end + 0.5, FEET, z + 0.5)
    moves = await game.server.seen("move")
    grounded = [move for move in moves if move["on_ground"]]
    assert [move for move in moves if move["in_a_block"]] == []
    assert [move for move in grounded if not move["over_a_block"]] == []
    return {move["to"][1] - FEET for move in grounded}


async def test_we_walk_over_uneven_ground_without_entering_a_block(server):
    course = {
        (2, 0): "oak_slab[type=bottom]",
        (3, 0): "dirt",
        (4, 1): "oak_stairs[facing=east]",
        (5, 2): "dirt",
        (6, 2): "dirt_path",
        (8, 0): "snow[layers=3]",
        (9, 0): "white_carpet",
        (10, 0): "dirt",
    }
    async with playing(server) as game:
        assert await walk_a_course(game, 20, course) >= {0, 0.5, 1, 2, 3}


async def test_we_jump_up_a_block_from_a_path(server):
    async with playing(server) as game:
        course = {(1, -1): "dirt_path", (2, -1): "dirt_path", (3, 0): "dirt"}
        assert await walk_a_course(game, 24, course) >= {-1 / 16, 1}


async def test_we_dig_for_as_long_as_it_expects_and_place(server):
    async with playing(server) as game:
        cell = (2, FEET, -2)
        await game.fill(cell, cell, "iron_ore")
        await game.give(20, "stone_pickaxe")
        await game.give(3, "cherry_planks", count=5)
        dug = await game.bot.break_block(cell)
        assert await server.ask("block", at=cell) == "minecraft:air"
        assert await server.seen("dig_ticks") == [dug.ticks]
        await game.bot.place(cell, "cherry_planks")
        assert await server.ask("block", at=cell) == "minecraft:cherry_planks"
        held = (await server.ask("player"))["held"]
        assert (held["id"], held["count"]) == ("cherry_planks", 4)
        await game.until(lambda: game.bot.belongings().totals["cherry_planks"] == 4)


# Items


async def test_we_put_on_a_helmet_and_take_a_tool_in_hand(server):
    async with playing(server) as game:
        await game.give(20, "iron_helmet")
        await game.give(21, "iron_axe")
        await game.bot.equip("iron_helmet")
        await game.bot.equip("iron_axe", BodyPart.HAND)
        player = await server.ask("player")
        assert (player["helmet"]["id"], player["held"]["id"]) == ("iron_helmet", "iron_axe")


async def click(game, slot, mode, done):
    Clicker(game.world, game.send).send(slot, 0, mode)
    await game.world.round_trip()
    await game.until(done)


async def test_we_move_an_enchanted_item_in_a_chest(server):
    parts = {name: components.HASHED[name] for name in ("enchantments", "damage", "custom_name")}
    async with playing(server) as game:
        (sword,), (theirs,) = await game.open_chest([{"id": "diamond_sword", "components": parts}])
        assert sword.enchantments == {"sharpness": 5, "mending": 1}
        assert (sword.name, sword.damage, sword.custom_name) == ("diamond_sword", 17, "Sting 剑!")
        slots = game.world.slots
        chest = slots.open

        await click(game, 0, m.ClickMode.PICKUP, lambda: slots.cursor == sword)
        assert (await server.ask("contents"))["cursor"] == theirs
        await click(game, 10, m.ClickMode.PICKUP, lambda: chest.slots[10])
        assert await server.seen("cursor_hash") == [True]
        assert (await server.ask("contents"))["chest"].index(theirs) == 10
        assert slots.cursor is None

        await click(game, 10, m.ClickMode.QUICK_MOVE, lambda: not chest.slots[10])
        assert (await server.ask("contents"))["carried"] == [theirs]


async def test_a_chest_sent_without_our_slots_leaves_our_inventory_alone(server):
    async with playing(server) as game:
        await game.give(0, "apple")
        await game.open_chest([{"id": "dirt"}] * CHEST_SLOTS)
        assert game.bot.belongings().totals == {"apple": 1}
        window = game.world.slots.open
        await click(game, 0, m.ClickMode.QUICK_MOVE, lambda: not window.slots[0])
        assert game.bot.belongings().totals == {"apple": 1, "dirt": 1}


def described(stack, game):
    fields = slot(stack, Context(game.world.game))
    added = sorted(component["type"] for component in fields["components"])
    return {"id": stack.name, "count": stack.count, "added": added}


def chestfuls(items):
    return [items[first : first + CHEST_SLOTS] for first in range(0, len(items), CHEST_SLOTS)]


async def sendable_components(server):
    return set(await server.ask("components")) - components.MISWRITTEN[server.version]


def carrying(samples, known):
    """A stick for each component."""
    names = [name for name in samples if name in known]
    return names, [{"id": "stick", "components": {name: samples[name]}} for name in names]


async def test_we_read_every_item_and_every_component(server):
    async with playing(server) as game:
        names, known = await server.ask("materials"), await sendable_components(server)
        assert names == sorted(item.name for item in game.world.game.items)
        # Defaults are never sent, so each item takes on those of the one before it.
        names.remove("air")
        but = list(components.MISWRITTEN[server.version])
        items = [{"id": name, "like": names[i - 1], "but": but} for i, name in enumerate(names)]
        items += carrying(components.HASHED | components.OTHERS, known)[1]
        met = set()
        for chestful in chestfuls(items):
            ours, theirs = await game.open_chest(chestful)
            assert [described(stack, game) for stack in ours] == theirs
            met.update(*(stack["added"] for stack in theirs))
        assert met == known


async def test_another_items_defaults_as_components_give_that_items_traits(server):
    models = ["diamond_pickaxe", "iron_sword", "netherite_chestplate", "golden_apple", "egg"]
    asked = ["stack_size", "max_damage", "worn_on", "nutrition", "saturation", "always_edible"]
    asked += ["is_food", "attack_damage", "attack_speed", "armour", "toughness"]
    async with playing(server) as game:
        data, but = game.world.game, list(components.MISWRITTEN[server.version])
        items = [{"id": "stick", "like": name, "but": but} for name in models]
        samples = carrying(components.OTHERS, {"potion_contents", "bundle_contents"})[1]
        (*ours, bundle, potion), _ = await game.open_chest(items + samples)
        for stack, model in zip(ours, map(data.items.named, models), strict=True):
            for name in asked:
                assert getattr(stack.traits, name) == pytest.approx(getattr(model, name)), name
            for block in map(data.blocks.named, ("obsidian", "cobweb", "dirt")):
                for ask in (harvests, speed_on):
                    assert ask(data, stack.traits, block) == ask(data, model, block)
        assert [(each.name, each.count) for each in bundle.contents] == [("arrow", 3)] * 2
        assert (potion.potion, potion.effects) == ("healing", (Effect("speed", 3, 90),))


async def test_it_reads_each_component_back_as_it_sent_it(server):
    async with playing(server) as game:
        await server.ask("game_mode", mode="CREATIVE")
        known = await sendable_components(server)
        for chestful in chestfuls(carrying(components.HASHED | components.OTHERS, known)[1]):
            before = len(await server.ask("notes", kind="copy_of"))
            ours, _ = await game.open_chest(chestful)
            for stack in ours:
                game.send(m.CreativeSlot(9, stack))
            copies = await server.seen("copy_of", before + len(ours))
            assert copies[before:] == list(range(len(ours)))


async def test_our_hashes_are_its_hashes(server):
    async with playing(server) as game:
        names, items = carrying(components.HASHED, await sendable_components(server))
        ours, _ = await game.open_chest(items)
        window = game.world.slots.open
        claims = [*enumerate(ours), (0, ours[1])]
        for claim in claims:
            game.send(m.Click(window.id, window.state_id, -1, 0, m.ClickMode.PICKUP, dict([claim])))
        *agreed, to_a_wrong_claim = await server.seen("slot_hash", len(claims))
        assert not to_a_wrong_claim
        assert {name for name, same in zip(names, agreed, strict=True) if not same} == set()


# Everything else that it can show


async def test_we_read_every_kind_of_entity_with_its_metadata(server):
    ours_for = {"AIR_TICKS": "air_supply", "HEALTH": "health", "POSE": "pose"}
    async with playing(server) as game:
        shown, entities = await server.ask("entities"), game.world.entities
        await game.until(lambda: (last := entities.get(shown[-1]["id"])) and "pose" in last.data)
        assert {it["name"] for it in shown} == set(game.world.game.entities.by_name)
        for theirs in shown:
            ours = entities.get(theirs["id"])
            x, y, z = theirs["position"]
            if theirs["name"].endswith("item_frame"):  # It hangs on its cell's north wall.
                x, y, z = x // 1 + 0.5, y // 1 + 0.25, z // 1 + 0.03125
            assert (ours.type.name, ours.position) == (theirs["name"], (x, y, z))
            assert [ours.type.width, ours.type.height] == pytest.approx(theirs["size"]), ours.type
            indices = {name: index for index, name in enumerate(ours.type.metadata)}
            for name in ours_for.keys() & theirs["metadata"].keys():
                assert indices.get(ours_for[name]) == theirs["metadata"][name], ours.type


async def test_we_read_every_particle(server):
    async with playing(server) as game:
        messages = []
        with game.world.listening(messages.append):
            names = await server.ask("particles")
            await game.until(lambda: any(map(swirls, messages)))
        (particles,) = filter(None, map(swirls, messages))
        assert [particle["type"].name for particle in particles] == names


def swirls(message):
    entries = message.entries.values() if isinstance(message, m.EntityData) else ()
    return next((value for kind, value in entries if kind == "particles"), None)


async def test_we_read_every_effect_and_attribute(server):
    async with playing(server) as game:
        theirs, vitals = await server.ask("conditions"), game.world.vitals
        await game.bot.command("/echo 1 done")
        await game.until(lambda: "done" in heard(game, EventKind.SYSTEM))
        assert game.bot.status().effects == theirs["effects"]
        assert {name: it.base for name, it in vitals.attributes.items()} == theirs["attributes"]


async def test_we_read_the_trappings_of_a_lobby(server):
    async with playing(server) as game:
        await server.ask("decorate")
        await game.until(lambda: "Lobby joined the game" in heard(game, EventKind.SYSTEM))


# Online mode


@pytest.fixture(scope="module")
def auth():
    fakes = FakeAuth()
    fakes.yggdrasil.add_user(LOGIN, PASSWORD, "Steve")
    with fakes.on_loopback():
        yield fakes


@pytest.fixture(scope="module")
def online_server(auth, tmp_path_factory):
    folder = tmp_path_factory.mktemp("minestom")
    with running(VERSIONS[-1], folder, auth.has_joined_url) as minestom:
        yield minestom


@pytest.fixture
async def store(auth, tmp_path):
    accounts = AccountStore(tmp_path / "state", tmp_path / "legacy", auth.services())
    await accounts.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD, default=True)
    auth.requests.clear()
    return accounts


async def test_in_online_mode_the_session_server_vouches_for_us(online_server, auth, store):
    async with visiting(online_server) as game:
        state = await game.bot.connect(HOST, online_server.port, identity=store.identity)
        player = await online_server.ask("player")
        assert (player["name"], player["uuid"]) == ("Steve", str((await store.identity()).uuid))
        assert state.encrypted
        assert len(auth.calls("/hasJoined")) == 1
        assert await online_server.seen("chat_key") == ["RSA"]
        await game.bot.say("signed and sealed")
        assert await online_server.seen("chat") == ["signed and sealed"]
        assert game.bot.connection.chat_signed
        await walk_and_compare(game, 0.5, FEET, 4.5)


async def test_a_session_server_that_bans_us_ends_the_login(
    online_server, auth, store, monkeypatch
):
    monkeypatch.setattr(auth.sessions, "restriction", "UserBannedException")
    async with visiting(online_server) as game:
        with pytest.raises(BodyError, match="banned"):
            await game.bot.connect(HOST, online_server.port, identity=store.identity)
        assert auth.calls("/hasJoined") == []


async def test_an_offline_player_is_told_that_the_server_is_in_online_mode(online_server, auth):
    auth.script("/session/minecraft/hasJoined", httpx2.Response(204))
    await online_server.ask("forget")
    async with open_bot(settings=SETTINGS) as bot:
        with pytest.raises(BodyError, match="is an offline account"):
            await bot.connect(HOST, online_server.port)
    assert len(await online_server.seen("problem")) == 1


async def test_a_session_server_that_disowns_us_ends_the_login(online_server, auth, store):
    """Minestom sends this kick in the clear after we have begun to decrypt, so it is noise."""
    auth.script("/session/minecraft/hasJoined", httpx2.Response(204))
    await online_server.ask("forget")
    async with open_bot(settings=SETTINGS) as bot:
        with pytest.raises(BodyError):
            await bot.connect(HOST, online_server.port, identity=store.identity)
    (problem,) = await online_server.seen("problem")
    assert "authenticateSession" in problem
    assert await online_server.ask("notes", kind="configuration") == []


async def test_its_recipes_join_the_bundled_ones(server):
    async with playing(server) as game:
        await server.ask("recipes")
        await game.until(lambda: game.world.game.recipes.products)
        recipes, coals = game.world.game.recipes, "coal|charcoal"
        shape = cells(coals, "", "bone|stick", "milk_bucket")
        wand = Recipe('stick named "Magic Wand"', 2, shape, 2)
        assert game.bot.workshop.recipes("Magic Wand") == [wand]
        assert recipes.making("elytra") == (Recipe("elytra", 1, cells(coals), 0),)
        leather = Cooking("smoker", *cells("rotten_flesh"), "leather", 70, 0.25)
        assert recipes.cooking_of("rotten_flesh") == (leather,)
        assert Smithing(*cells("paper", "bone|stick", "diamond"), "trident") in recipes.smithing
        assert [recipe.count for recipe in recipes.making("oak_planks")] == [4]
