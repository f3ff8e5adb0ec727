import random

import pytest
from pytest_trio import trio_fixture

from actors.game import Vec3
from actors.protocol import messages as m
from tests.sim.server.scripted import scene


@trio_fixture
async def stage():
    async with scene(op=True) as opened:
        yield opened


async def test_give_and_clear(autojump_clock, client):
    assert await client.command("give @s minecraft:oak_log 70") == ["Gave 70 [Oak Log] to Alex"]
    assert await client.command("clear Alex oak_log 5") == ["Removed 5 item(s) from player Alex"]
    assert client.player.count("oak_log") == 65


@pytest.mark.parametrize(
    ("line", "position"),
    [
        ("tp 3 70 -4", Vec3(3.5, 70, -3.5)),
        ("tp @s ~1.5 ~ 2.0", Vec3(2, 64, 2)),
        ("teleport Alex ~ ~2 ~ 90 0", Vec3(0.5, 66, 0.5)),
    ],
)
async def test_teleport(autojump_clock, client, line, position):
    (answer,) = await client.command(line)
    assert answer.startswith("Teleported Alex to ")
    assert client.position == client.player.position == position


async def test_teleport_to_a_player(autojump_clock, stage, client):
    other = await stage.join("Sam")
    await other.put_at((9.5, 64, 0.5))
    assert await client.command("tp Sam") == ["Teleported Alex to Sam"]
    assert client.position == other.position


async def test_setblock_reads_states(autojump_clock, client, server):
    answer = await client.command("setblock ~2 ~ ~-1 oak_stairs[facing=east, half=top]")
    assert answer == ["Changed the block at 2, 64, -1"]
    expected = server.game.blocks.state("oak_stairs", facing="east", half="top")
    assert client.got(m.BlockChanges)[-1].changes == (((2, 64, -1), expected),)


async def test_sand_that_is_set_in_the_air_falls(autojump_clock, client, server):
    await client.command("setblock 3 70 0 sand")
    await client.ticks(30)
    assert [server.block_name((3, y, 0)) for y in (64, 70)] == ["sand", "air"]


@pytest.mark.parametrize(
    ("mode", "count"),
    [("", 27), ("keep", 18), ("outline", 26), ("hollow", 26), ("replace grass_block", 9)],
)
async def test_fill_modes(autojump_clock, client, mode, count):
    answer = await client.command(f"fill 5 65 5 3 63 3 glass {mode}".strip())
    assert answer == [f"Successfully filled {count} block(s)"]


async def test_summon_and_kill(autojump_clock, client):
    assert await client.command("summon zombie 4 66 0") == ["Unable to summon entity"]
    assert await client.command("summon cow 4 66 0") == ["Summoned new Cow"]
    await client.ticks(10)
    assert client.got(m.SpawnEntity)[-1].type.name == "cow"
    assert client.got(m.PlaceEntity)[-1].position == Vec3(4.5, 64, 0.5)
    assert await client.command("kill @e[type=!player]") == ["Killed Cow"]
    assert not client.server.mobs[0].alive


async def test_time_is_set_and_runs_on(autojump_clock, client):
    assert await client.command("time set night") == ["Set the time to 13000"]
    await client.ticks(40)
    assert 13020 < client.got(m.Time)[-1].time_of_day <= 13041


async def test_rain_fades_in_and_greets_newcomers(autojump_clock, stage, client):
    await client.command("weather rain")
    await client.ticks(110)
    for each in (client, await stage.join("Sam")):
        events = {event.kind: event.value for event in each.got(m.GameEvent)}
        assert m.GameEventKind.START_RAIN in events
        assert events[m.GameEventKind.RAIN_LEVEL] == 1


async def test_gamemode(autojump_clock, client):
    assert await client.command("gamemode creative") == ["Set own game mode to Creative Mode"]
    assert client.got(m.Abilities)[-1].may_fly


async def test_an_effect_runs_out(autojump_clock, client):
    await client.command("effect give @s speed 1 2")
    assert client.got(m.EffectAdded) == [m.EffectAdded(client.player.id, "speed", 2, 20)]
    await client.ticks(20)
    assert client.got(m.EffectRemoved) == [m.EffectRemoved(client.player.id, "speed")]


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("give @s unobtainium", "Unknown item 'minecraft:unobtainium'"),
        ("give @s dirt 0", "Integer must not be less than 1"),
        ("give @s dirt 6401", "Can't give more than 6400 of [Dirt]"),
        ("give Nobody dirt", "No player was found"),
        ("setblock 1 64 1 nope", "Unknown block type 'minecraft:nope'"),
        ("setblock 1 64 1 stone[a=b]", "Block minecraft:stone does not have property 'a'"),
        ("setblock 1 64 1 oak_log[axis=w]", "Block minecraft:oak_log does not accept 'w' for axis"),
        ("setblock 1 64 1 stone extra", "Incorrect argument for command"),
        ("setblock 1 320 1 stone", "That position is out of this world!"),
        ("setblock 900 64 1 stone", "That position is not loaded"),
        ("setblock 1 64 1 air", "Could not set the block"),
        ("setblock 1.5 64 1 stone", "Expected a block position"),
        ("fill 0 0 0 32 32 32 stone", "Too many blocks in the specified area (maximum 32768"),
        ("tp nan 0 0", "Expected a coordinate"),
        ("tp 99999999 0 0", "Invalid position for teleport"),
        ("summon dragon", "Can't find element 'minecraft:dragon'"),
        ("gamemode god", "Unknown game mode: god"),
        ("time set 5x", "Invalid unit"),
        ("", "Unknown or incomplete command"),
    ],
)
async def test_an_error_names_its_cause_and_changes_nothing(
    autojump_clock, client, server, line, error
):
    assert (await client.command(line))[0].startswith(error)
    assert server.world.revision == 0
    assert not any(client.player.slots)


async def test_jumbled_commands_never_harm_the_server(autojump_clock, client, server):
    names = "give tp setblock fill summon time gamemode weather clear effect msg"
    names += " data enchant execute item"
    words = "@s @e @x Alex ~ ~1 ^ 1 -3 64 1e9 . - stone air[ ] pig set add give speed rain"
    client.player.set_mode(m.GameMode.CREATIVE)  # Or a teleport into the air ends in a kick.
    dice = random.Random(1)
    for _ in range(600):
        line = " ".join(
            [dice.choice(names.split()), *dice.choices(words.split(), k=dice.randrange(7))]
        )
        assert await client.command(line), line
    assert client.kick is None


async def test_clear_with_a_count_of_zero_only_counts(autojump_clock, client):
    client.player.give("dirt", 70)
    assert await client.command("clear @s dirt 0") == ["Found 70 matching item(s) on player Alex"]
    assert client.player.count("dirt") == 70
    await client.command("clear @s stone 0")
    assert client.got(m.SystemChat)[-1].key == "clear.failed.single"


@pytest.mark.parametrize(
    ("condition", "answer"),
    [
        ("if block 1 64 1 oak_stairs[facing=east]", "Test passed"),
        ("if block 1 64 1 oak_stairs[facing=west]", "Test failed"),
        ("unless block 1 64 1 air", "Test passed"),
        ("if entity @e[type=!player,x=4,y=64,z=4,dx=0,dy=0,dz=0]", "Test passed. Count: 1"),
        ("if entity @e[x=6,y=64,z=4,dx=3,dy=3,dz=3]", "Test failed"),
        ("if block 1 64 1 oak_stairs in overworld run kill @e[type=pig]", "Killed Pig"),
    ],
)
async def test_execute(autojump_clock, client, server, condition, answer):
    server.set_block((1, 64, 1), "oak_stairs", facing="east")
    server.summon("pig", (4.5, 64, 4.5))
    assert await client.command(f"execute {condition}") == [answer]


async def test_item_replace_copies_a_stack_whole(autojump_clock, client, server):
    server.set_block((1, 64, 1), "barrel")
    client.player.give("iron_helmet", damage=7, custom_name="Pot")
    await client.command("enchant @s respiration 2")
    await client.command("item replace block 1 64 1 container.26 from entity @s hotbar.0")
    await client.command("item replace entity @s armor.head from block 1 64 1 container.26")
    worn = client.player.slots[5]
    assert (worn.damage, worn.custom_name, worn.enchantments) == (7, "Pot", {"respiration": 2})
    assert server.contents((1, 64, 1))[26] == worn


@pytest.mark.parametrize(
    ("version", "saved"),
    [
        ("1.20.1", 'Count: 1b, tag: {Enchantments: [{id: "minecraft:fortune", lvl: 3s}]}'),
        (
            "1.21.4",
            'count: 1, components: {"minecraft:enchantments": {levels: {"minecraft:fortune": 3}}}',
        ),
        ("1.21.11", 'count: 1, components: {"minecraft:enchantments": {"minecraft:fortune": 3}}'),
    ],
)
async def test_data_get_words_a_stack_as_its_version_does(autojump_clock, version, saved):
    async with scene(version=version, op=True) as stage:
        client = await stage.join()
        client.player.give("iron_hoe", enchantments={"fortune": 3})
        assert await client.command("data get entity @s Inventory") == [
            f'Alex has the following entity data: [{{Slot: 0b, id: "minecraft:iron_hoe", {saved}}}]'
        ]
