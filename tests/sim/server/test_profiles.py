"""Where vanilla and Paper differ, and what changed between releases."""

import pytest

from actors.game import BlockPos, Face, Vec3
from actors.protocol import messages as m
from actors.sim.server import Rule, ServerConfig
from tests.sim.server.scripted import scene

FLOOR, ABOVE = BlockPos(2, 63, 0), BlockPos(2, 64, 0)
STAB = m.PlayerAction(m.Action.STAB)


def click(client, cell=FLOOR):
    return m.UseItemOn(cell, Face.UP, Vec3(0.5, 1.0, 0.5), client.next_sequence())


def test_an_unknown_profile_is_refused():
    with pytest.raises(ValueError, match="'spigot' is not a valid Profile"):
        ServerConfig(profile="spigot")


@pytest.mark.parametrize(
    ("profile", "block", "wait", "facing"),
    [
        ("vanilla", "piston", 0, "north"),
        ("vanilla", "observer", 0, "south"),
        ("vanilla", "barrel", 0, "north"),
        ("vanilla", "piston", 1, "west"),
        ("vanilla", "furnace", 0, "west"),
        ("paper", "piston", 0, "west"),
    ],
)
async def test_vanillas_head_turns_on_the_next_tick(autojump_clock, profile, block, wait, facing):
    async with scene(profile=profile) as stage:
        client, world = await stage.join(), stage.server.world
        client.player.give(block)
        client.send(m.Move(None, (-90.0, 20.0), True))
        await client.ticks(wait)
        await client.do(click(client))
        assert world.blocks.properties(world.get(ABOVE))["facing"] == facing


@pytest.mark.parametrize(
    ("profile", "version", "wait", "left"),
    [
        ("vanilla", "1.21", 0, "netherrack"),
        ("vanilla", "1.21", 1, "air"),
        ("vanilla", "1.20.6", 0, "air"),
        ("paper", "1.21", 0, "air"),
    ],
)
async def test_vanilla_counts_efficiency_from_the_next_tick(
    autojump_clock, profile, version, wait, left
):
    async with scene(profile=profile, version=version) as stage:
        client = await stage.join()
        stage.server.set_block(ABOVE, "netherrack")
        client.player.give("stick")
        client.player.give("diamond_pickaxe", enchantments={"efficiency": 5})
        await client.ticks()
        client.send(m.SelectHotbar(1))
        await client.ticks(wait)
        await client.dig(ABOVE, 1)
        assert stage.server.block_name(ABOVE) == left
        if version == "1.21":
            told = client.got(m.Attributes)[-1].attributes["mining_efficiency"]
            assert [modifier.amount for modifier in told.modifiers] == [26.0]


async def spearman(stage, *distances):
    """He faces south, at a zombie whose box begins at each distance."""
    client = await stage.join()
    client.player.give("iron_spear")
    stage.server.freeze()
    await client.ticks(20)
    return client, [stage.server.summon("zombie", (0.5, 64, 0.8 + far)) for far in distances]


def armed(version="26.2"):
    return scene(version=version, difficulty="normal", spawn_mobs=False)


@pytest.mark.parametrize(("version", "broken"), [("26.1", []), ("26.2", [Rule.ATTACK])])
async def test_the_attack_packet_is_ignored_for_a_spear(autojump_clock, version, broken):
    async with armed(version) as stage:
        client, (zombie,) = await spearman(stage, 2.5)
        await client.do(m.Attack(zombie.id))
        assert (zombie.health == 20, stage.broken) == (bool(broken), broken)


@pytest.mark.parametrize("version", ["1.21.11", "26.3"])
async def test_a_stab_hits_everything_from_2_to_4_and_a_half_blocks(autojump_clock, version):
    async with armed(version) as stage:
        client, zombies = await spearman(stage, 1.2, 1.4, 4.6, 4.7)
        await client.do(STAB)
        assert [round(20 - each.health) for each in zombies] == [0, 3, 3, 0]
        assert (client.player.held.damage, stage.broken) == (2, [])


async def test_a_wall_stops_a_stab(autojump_clock):
    async with armed() as stage:
        client, (near, far) = await spearman(stage, 1.6, 4.0)
        stage.server.set_block((0, 65, 3), "glass")
        await client.do(STAB)
        assert near.health < far.health == 20


@pytest.mark.parametrize(("ticks", "hits"), [(14, False), (15, True)])
async def test_a_stab_needs_all_but_5_ticks_of_its_charge(autojump_clock, ticks, hits):
    async with armed() as stage:
        client, (zombie,) = await spearman(stage, 3.0)
        client.send(m.Swing())
        await client.ticks(ticks)
        await client.do(STAB)
        assert (zombie.health < 20) == hits


@pytest.mark.parametrize(
    ("version", "between", "broken"),
    [("26.2", [], []), ("26.3", [], [Rule.PUNCH]), ("26.3", [m.TickEnd()], [])],
)
async def test_a_right_click_is_not_followed_by_a_punch(autojump_clock, version, between, broken):
    async with scene(version=version) as stage:
        client = await stage.join()
        await client.do(click(client), *between, m.Swing())
        assert stage.broken == broken


@pytest.mark.parametrize(
    ("settings", "hashed"),
    [
        # The first two are from Pumpkin's tests.
        ({"seed": 0}, 8794265229978523055),
        ({"seed": -777}, -1087248400229165450),
        ({"seed": -777, "hide_seed": True}, 0),
    ],
)
async def test_joining_and_respawning_give_the_hashed_seed(autojump_clock, settings, hashed):
    async with scene(**settings) as stage:
        client = await stage.join()
        client.player.kill()
        await client.do(m.RequestRespawn())
        places = client.got(m.JoinGame)[0].place, *client.got(m.Respawn)
        assert [place.hashed_seed for place in places] == [hashed, hashed]


@pytest.mark.parametrize(
    ("profile", "acknowledged", "broken"), [("vanilla", 12, []), ("paper", 9, [Rule.SPAM])]
)
async def test_paper_takes_9_right_clicks_in_300_ms(autojump_clock, profile, acknowledged, broken):
    async with scene(profile=profile) as stage:
        client = await stage.join()
        await client.do(*(click(client) for _ in range(12)))
        await client.ticks(6)
        await client.do(click(client))
        assert client.got(m.BlockAck) == [m.BlockAck(acknowledged), m.BlockAck(13)]
        assert stage.broken == broken


@pytest.mark.parametrize("profile", ["vanilla", "paper"])
@pytest.mark.parametrize(
    ("messages", "kick"),
    [
        ([m.PlayerAction(m.Action.DROP_ONE)] * 20, None),
        ([m.PlayerAction(m.Action.DROP_ONE)] * 21, "You dropped your items too quickly (Hacking?)"),
        ([m.SelectHotbar(9)], "Invalid hotbar selection (Hacking?)"),
        ([m.Interact(1)], "Cannot interact with self!"),
        ([m.TickEnd()] * 3400, None),
        ([m.TickEnd()] * 3501, "disconnect.exceeded_packet_rate"),
    ],
)
async def test_what_only_paper_kicks_for(autojump_clock, profile, messages, kick):
    async with scene(profile=profile) as stage:
        client = await stage.join()
        await client.do(*messages)
        assert client.kick == (kick if profile == "paper" else None)


@pytest.mark.parametrize(("profile", "blocking"), [("vanilla", True), ("paper", False)])
async def test_on_paper_a_click_on_a_block_lowers_the_shield(autojump_clock, profile, blocking):
    async with scene(profile=profile) as stage:
        client = await stage.join()
        client.player.give("shield")
        await client.use_item()
        await client.ticks(5)
        await client.do(click(client))
        assert client.player.blocking == blocking


async def test_a_click_on_an_entity_says_whether_we_sneak(autojump_clock, client, server):
    await client.do(m.Keys(sneak=True))
    await client.do(m.Interact(server.summon("cow", (2, 64, 0)).id, sneaking=False))
    assert not client.player.sneaking


@pytest.mark.parametrize(("profile", "index"), [("vanilla", 3), ("paper", 0)])
async def test_paper_ignores_a_choice_of_slot_by_the_dead(autojump_clock, profile, index):
    async with scene(profile=profile) as stage:
        client = await stage.join()
        client.player.kill()
        await client.do(m.SelectHotbar(3))
        assert client.player.hotbar_index == index
