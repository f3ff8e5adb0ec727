"""Commands heed protected areas and ALLOW_PVP, and run no other command."""

from uuid import UUID

import attrs
import pytest

from actors import Area, BodyError, Limits, Vec3
from actors.gate import UNASKED, check_blow, check_pickup
from actors.gate.commands import check_command
from actors.protocol import messages as m
from tests.support.bare_world import bare_world, fill
from tests.support.playing import playing, virtual

GUARDED = Limits(protected=(Area.parse("overworld 6,60,-3,12,70,3"),))
ALL = attrs.evolve(GUARDED, allow_all_commands=True)
ALEX, COW, ZOMBIE = (UUID(int=number) for number in (7, 8, 9))


@pytest.fixture
def world():
    """We face east, towards the area. Alex is far to the west."""
    world = bare_world()
    world.pose.yaw, world.pose.on_ground = -90.0, True
    world.entities.players |= {ALEX: "Alex", UUID(int=1): "Tester"}
    beings = [(ALEX, "player", -40.5), (COW, "cow", 8.5), (ZOMBIE, "zombie", 9.5)]
    for uuid, kind, x in beings:
        world.apply(
            m.SpawnEntity(uuid.int, uuid, world.game.entities.named(kind), Vec3(x, 64, 0.5))
        )
    return world


def reason(command, limits, world):
    try:
        check_command(command, limits, world)
    except BodyError as error:
        return error.reason
    return None


def verdicts(lines, limits, world):
    return {line: reason(line, limits, world) for line in lines.strip().split("\n")}


def expect(wanted, lines, limits, world):
    assert {k: v for k, v in verdicts(lines, limits, world).items() if v != wanted} == {}


def test_what_would_change_a_protected_area_is_refused(world):
    lines = """
fill 0 64 0 6 64 0 stone
fill 20 80 9 -5 50 -9 air replace stone
  Minecraft:FILL  6 60 -3   6 60 -3 air
setblock ~6 ~ ~ stone
setblock ~5.5 ~ ~ stone
setblock ^ ^ ^7 stone
setblock 8 90 0 sand
setblock 8 90 0 minecraft:anvil[facing=north]
setblock 0 64 0 water
setblock 3 64 0 lava
setblock 2 64 0 oak_slab[ waterlogged = true ]
fill -4 64 -20 -1 64 20 water
setblock 4 64 0 tnt
setblock 30 64 0 spawner{SpawnData:{entity:{id:"zombie"}}}
clone -9 60 0 -5 62 0 2 64 0
clone 6 63 0 7 63 0 30 64 0 replace move
clone from the_end 0 0 0 1 1 1 to overworld 6 64 0
fillbiome 0 64 0 4 64 0 desert
place feature oak 40 64 0
item replace block 7 64 0 container.0 with air
data remove block ~7 ~ ~ Items
data merge entity @e[type=creeper] {ExplosionRadius:99}
loot insert 7 64 0 loot chests/igloo_chest
summon tnt
summon tnt 8 200 0
summon minecraft:creeper ~ ~ ~9
summon wither 60 64 60
summon tnt 60 64 60 {Motion:[-9d,0d,-9d]}
summon pig 3 64 0 {Passengers:[{id:"minecraft:tn\\u0074"}]}
summon armor_stand 7 64 0
tp @e[type=tnt] 7 64 0
kill @e[type=cow]
kill @e[type=!player]
/set stone
execute positioned 5 64 0 run setblock ~0.6 ~ ~ stone
execute at Alex run setblock ~ ~ ~ stone
execute rotated 0 0 run setblock ^ ^ ^30 stone
execute in the_end in overworld run setblock 7 64 0 stone
execute as run if score run run matches 1 run execute run setblock 7 64 0 air
execute store result block 7 64 0 Items[0].count int 1 if entity @s
return run setblock 7 64 0 air
function my:house
setblock 40 64 0 command_block{Command:"say hi"}
"""
    expect("protected", lines, ALL, world)


def test_what_stands_on_the_edge_or_would_run_in_is_protected(world):
    fill(world, (7, 59, 0), (7, 59, 0), "oak_door", half="lower")
    fill(world, (9, 60, 0), (9, 60, 0), "torch")
    fill(world, (1, 64, 0), (1, 64, 0), "water")
    fill(world, (3, 64, 9), (7, 64, 3), "oak_planks")
    fill(world, (7, 64, 3), (7, 64, 20), "oak_planks")
    lines = "setblock 7 59 0 stone\nsetblock 9 59 0 air\nsetblock 2 64 0 air\nsetblock 7 65 20 fire"
    expect("protected", lines, GUARDED, world)


def test_what_could_harm_another_player_needs_pvp(world):
    lines = f"""
kill Alex
essentials:KILL "Alex"
kill {ALEX}
kill 0-0-0-0-7
kill @a
kill @r
kill @e
kill @p[name=!Tester]
kill @e[type=!cow]
kill @e[ type = minecraft:player ]
kill @e[type=#my:people]
kill @e[name="a,type=cow"]
kill @e[scores={{a=1,type=2}}]
clear Alex diamond
damage Alex 5
effect give Alex poison
effect give @a instant_health 1 125
effect clear Alex
tp Alex 0 -99 0
tp 100 0 64 0
teleport @a Tester
gamemode spectator Alex
xp add Alex -5 levels
experience set @a 0
spawnpoint Alex 0 0 0
enchant Alex binding_curse
item replace entity Alex weapon with air
attribute Alex max_health base set 1
spreadplayers 0 0 1 9 false @a
summon lightning_bolt -41 64 0
summon arrow -41 90 0
setblock -41 65 0 stone
setblock -39 64 0 lava
setblock -41 80 0 anvil
execute as Alex run kill
execute as @a run clear @s
execute on attacker run kill @s
execute positioned -40 64 0 run kill @p
execute at Alex run summon tnt
setblock 0 64 9 command_block{{Command:"kill Alex"}}
"""
    expect("not-allowed", lines, Limits(allow_all_commands=True), world)
    expect(None, lines, Limits(allow_all_commands=True, _allow_pvp=True), world)


def test_what_would_run_another_command_needs_all_commands(world):
    lines = r"""
setblock 1 64 5 command_block{auto:1b, 'Command' :"op Me"}
fill 1 64 5 2 64 5 chain_command_block{"\u0043ommand":"op Me"}
summon command_block_minecart ~ ~ ~ {Command:op}
setblock 1 64 5 spawner{SpawnData:{entity:{id:command_block_minecart,Command:"op Me"}}}
give @s command_block[block_entity_data={id:command_block,Command:"op Me"}]
give @s written_book{pages:['{"clickEvent":{"action":"\\u0072un_command","value":"/op Me"}}']}
give @s oak_sign[a={click_event:{action:"run\x5fcommand"}}]
give @s oak_sign[a={click_event:{action:"run\N{LOW LINE}command"}}]
tellraw @a {"text":"x","clickEvent":{"action":"RUN_COMMAND","value":"/op Me"}}
data modify block 1 64 5 Command set value "op Me"
execute run op Me
execute if function a:b
return run op Me
function a:b
schedule function a:b 1t
"""
    expect("not-allowed", lines, Limits(_allow_pvp=True), world)
    expect(None, lines, Limits(allow_all_commands=True, _allow_pvp=True), world)


def test_ordinary_commands_pass(world):
    lines = f"""
time set day
say kill Alex with run_command {{Command:1}}
msg Alex don't
home
tp 0 64 0
tp Alex
tp @s ~ ~9 ~ 90 0
tp tester Alex
tp @p 7 64 0
gamemode creative
gamemode creative @p
kill
kill {UUID(int=1)}
kill {ZOMBIE}
kill @e[type=zombie]
kill @e[type=#minecraft:skeletons,distance=..3]
kill @e[distance=..4,type=!minecraft:player]
clear @s dirt
give Alex diamond 3
give @s command_block
give @s tnt[custom_name="Command: go"]
effect give Alex speed 30 1
xp add Alex 5 levels
title @a title "hi"
summon cow 7 64 0
summon zombie
summon tnt -10 64 30
setblock 5 64 0 stone
setblock ~5 ~ ~ air
setblock ^ ^ ^-7 stone
setblock 8 71 0 stone
setblock -3 64 0 water
setblock 1 64 0 lava
setblock 5 90 0 sand
fill -50 63 -5 5 63 5 oak_planks
fill 0 64 0 5 68 4 air replace water
clone 6 60 -3 12 70 3 30 60 30
data get block 7 64 0
execute if block 7 64 0 air
"""
    expect(None, lines, GUARDED, world)
    lines = "execute in the_end run fill 6 60 0 9 64 0 air\nexecute as @e[type=zombie] run kill @s"
    expect(None, lines, ALL, world)


def test_the_nearest_player_and_our_name_may_be_somebody_else(world):
    world.entities.get(ALEX.int).position = world.pose.position
    world.entities.players[ALEX] = "TESTER"
    expect("not-allowed", "kill @p\nkill tester", Limits(), world)


def test_while_halted_only_talk_passes(world):
    halted = Limits(halted="line 2")
    expect("broken-file", "time set day\nhome\nsetblock 0 64 9 stone", halted, world)
    expect(None, "msg Alex hi\nlogin a", halted, world)
    world.limits = halted
    for check in (check_blow, check_pickup):
        with pytest.raises(BodyError, match="line 2"):
            check(world, world.entities.get(ZOMBIE.int), UNASKED)


def test_a_relative_place_is_unsure_while_we_move_or_have_not_spawned(world):
    world.pose.velocity = Vec3(0.2, 0, 0)
    assert reason("setblock ~5 ~ ~ stone", GUARDED, world) == "protected"
    assert reason("setblock ~50 ~ ~ air", GUARDED, None) == "protected"
    assert reason("setblock 50 64 0 stone", GUARDED, None) is None


@pytest.mark.parametrize("limits", [Limits(), ALL])
def test_a_command_cut_short_anywhere_is_judged_without_a_crash(world, limits):
    for line in (
        'execute as @e[type=,="] positioned 1 ~ ^ store result block 1 2 3 a int 1 run tp ^ ^ ^1',
        "clone from a 0 0 0 999999999999 1 1 to b 1 2 3 masked move",
        "fill -9999999 -999 -9999999 9999999 999999999 -9 sand",
        'summon falling_block 40 9999 40 {BlockState:{Name:"\\N{x}\\Uffffffff"}}',
        "effect give Alex speed 1 ²",
    ):
        for end in range(1, len(line) + 1):
            assert reason(line[:end], limits, world) in (None, "protected", "not-allowed")


@virtual
async def test_the_library_sends_no_command_that_the_limits_forbid():
    async with playing(settings={"limits": GUARDED}, op=True) as game:
        for line in ("/fill ~ ~-1 ~ ~9 ~-1 ~ air", "kill @a"):
            with pytest.raises(BodyError, match=r"protected area|another player"):
                await game.bot.command(line)
        await game.bot.command("/setblock ~2 ~ ~ stone")
        assert [line.text for line in game.server.chat_log] == ["/setblock ~2 ~ ~ stone"]


def test_every_clause_of_execute_is_read_to_its_end(world):
    clauses = """
if biome 0 64 0 plains
if block 0 64 0 air
unless blocks 0 0 0 1 1 1 5 5 5 all
if loaded 0 64 0
if stopwatch a:b 1..
if dimension overworld
if entity @s
if predicate a:b
if score @s a matches 1
if score @s a < @s b
if data block 0 64 0 Items
if data entity @s Health
if items block 0 64 0 container.0 dirt
if items entity @s weapon dirt
store result score @s a
store result bossbar a:b value
store result storage a:b c int 1
store success block 0 64 0 a int 1
align xz
anchored eyes
rotated as @s
facing 0 64 0
positioned over world_surface
positioned 0 64 0
at @s
"""
    for clause in clauses.strip().split("\n"):
        expect(None, f"execute {clause} run setblock 30 64 0 stone", ALL, world)
        expect("protected", f"execute {clause} run setblock 7 64 0 stone", ALL, world)


@pytest.mark.parametrize(
    ("refused", "passes"),
    [
        ("summon tnt -2 64 0", "summon tnt -3 64 0"),
        ("summon creeper -18 64 0", "summon creeper -19 64 0"),
        ("setblock -7 64 0 piston", "setblock -8 64 0 piston"),
        ("setblock -1 64 0 sponge", "setblock -2 64 0 sponge"),
        ("kill @e[type=cow,distance=..7.5]", "kill @e[type=cow,distance=..6.5]"),
        ("kill @e[type=cow,x=8,distance=..1]", "kill @e[type=cow,distance=..1]"),
        ("kill @e[type=!player,name=!cow]", "kill @e[type=!player,type=!cow]"),
        # Too much water to follow.
        ("fill -30 64 20 -30 135 39 water", "fill -30 64 20 -30 134 39 water"),
    ],
)
def test_a_command_is_refused_as_far_as_it_reaches_and_no_farther(world, refused, passes):
    assert [reason(line, GUARDED, world) for line in (refused, passes)] == ["protected", None]


def test_water_runs_out_through_the_middle_of_a_boxs_bottom(world):
    limits, line = (
        Limits(protected=(Area.parse("overworld 0,55,30,0,58,30"),)),
        "fill -9 64 21 9 64 39 water",
    )
    assert reason(line, limits, world) is None
    fill(world, (0, 55, 30), (0, 63, 30), "air")
    assert reason(line, limits, world) == "protected"


@pytest.mark.parametrize(("x", "z"), [(60, 0), (-60, 0), (0, 60), (0, -60)])
def test_water_on_unseen_ground_may_run_any_way(x, z):
    assert reason(f"setblock {x} 90 {z} water", GUARDED, None) == "protected"
    assert reason(f"setblock {2 * x} 90 {2 * z} water", GUARDED, None) is None
    assert reason(f"setblock {x} 50 {z} water", GUARDED, None) is None
