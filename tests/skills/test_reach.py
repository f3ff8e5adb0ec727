"""Approaching and clicking agree on reach, and no click is on a face turned away from the eyes."""

from contextlib import asynccontextmanager

import pytest

from actors import BlockPos, BodyError
from actors.protocol import messages as m
from tests.builder.sites import build
from tests.support.playing import FEET, GROUND, playing, virtual

Y = FEET


@asynccontextmanager
async def judged(reach=None, *, creative=False, **options):
    """Each click is judged from where the server has us, with none of vanilla's margin."""
    async with playing(view_distance=2, **options) as game:
        player, faults, clicks = game.player, [], []
        if reach:
            player.attributes.set_base("block_interaction_range", reach)
        if creative:
            player.set_mode(m.GameMode.CREATIVE)

        def watch(message):
            if isinstance(message, m.UseItemOn):
                point, eyes = message.cursor.offset(*message.position), player.eyes
                depth = sum((eyes[i] - point[i]) * message.face.normal[i] for i in range(3))
                clicks.append(message)
                if depth <= 0 or eyes.distance(point) > (reach or 4.5) + 0.5 * creative + 1e-3:
                    faults.append((message, eyes))
            return False

        game.server.faults.drop = watch
        await game.settle()
        yield game, clicks
        assert not faults


@pytest.mark.parametrize(("reach", "creative"), [(2.5, False), (2.0, True), (9.0, False)])
@virtual
async def test_whatever_is_approached_can_be_clicked(reach, creative):
    async with judged(reach, creative=creative) as (game, clicks):
        await game.give("stone_pickaxe", stone=4, dirt=16)
        for cell, block in (((12, Y, 0), "stone"), ((0, Y, 12), "white_carpet")):
            await game.put(cell, block)
            await game.bot.mine(cell)
            assert game.at(*cell) == "air"
        await game.put((-9, Y, 0), "chest")
        assert (await game.bot.use_block((-9, Y, 0))).opened
        await game.put((3, Y, -9), "lever", face="floor")
        assert (await game.bot.use_block((3, Y, -9))).changed == {"powered": "true"}
        for cell in ((-9, Y + 1, 0), (9, Y, 9), (9, Y + 1, 9), (9, Y + 2, 9)):
            await game.bot.place(cell, "stone")
            assert game.at(*cell) == "stone"
        await game.bot.walk_to((9, Y + 3, 9))
        assert len(clicks) >= 7


@pytest.mark.parametrize(("reach", "gap"), [(None, 3), (20.0, 18)])
@virtual
async def test_an_approach_uses_all_the_reach_that_there_is(reach, gap):
    async with judged(reach, rules={"dig": False, "place": False}) as (game, _):
        await game.teleport(-20, Y, 0)
        await game.fill((-gap + 9, GROUND - 5, -gap - 3), (gap + 12, GROUND, gap + 3), "air")
        await game.put((9, Y, 0), "chest")
        assert (await game.bot.use_block((9, Y, 0))).opened


@virtual
async def test_a_top_above_the_eyes_is_climbed_to_or_else_refused_with_its_cause():
    async with judged() as (game, clicks):
        await game.give("oak_planks")
        await game.fill((2, Y, 0), (2, Y + 1, 0), "bedrock")
        with pytest.raises(BodyError, match="turned away from our eyes"):
            await game.bot.place((2, Y + 2, 0), "oak_planks")
        assert not clicks
        await game.put((4, Y, 2), "bedrock")
        await game.bot.place((2, Y + 2, 0), "oak_planks")
        assert game.at(2, Y + 2, 0) == "oak_planks" and game.player.position.y == Y + 1


@virtual
async def test_we_walk_round_to_the_side_that_takes_the_block():
    async with judged() as (game, _):
        await game.give("oak_planks")
        await game.put((2, Y + 1, 0), "bedrock")
        await game.bot.place((3, Y + 1, 0), "oak_planks")
        assert game.player.position.x > 3


@virtual
async def test_a_bridge_is_built_on_the_side_of_its_last_block():
    async with judged(2.5) as (game, clicks):
        await game.give(dirt=8)
        await game.fill((1, GROUND - 5, -2), (6, GROUND, 2), "air")
        await game.bot.bridge((4, GROUND, 0))
        assert [click.face.name for click in clicks] == ["EAST"] * 4


@pytest.mark.parametrize("reach", [None, 2.5])
@virtual
async def test_the_builder_shows_itself_the_face_for_an_overhang(reach):
    stairs = "line oak_stairs[facing=east,half=top] 5,6,0 5,6,0"
    text = f"line stone 0,0,0 0,6,0\nline stone 0,6,0 4,6,0\n{stairs}"
    async with judged(reach) as (game, clicks):
        await build(game, text, dirt=48)
        assert len(clicks) >= 12


@pytest.mark.parametrize("reach", [1.5, 6.0])
@virtual
async def test_a_mob_is_struck_from_within_the_entity_reach(reach):
    async with playing(view_distance=2, op=True) as game:
        game.player.attributes.set_base("entity_interaction_range", reach)
        await game.give("iron_sword")
        await game.bot.command(f"/summon cow 9 {Y} 0")
        await game.settle()
        assert (await game.bot.attack("cow")).name == "cow"


@virtual
async def test_a_mob_that_cannot_be_walked_up_to_is_struck_across_the_gap():
    async with playing(view_distance=2, op=True) as game:
        game.player.attributes.set_base("entity_interaction_range", 7.0)
        await game.give("iron_sword")
        await game.fill((7, GROUND - 6, -5), (17, GROUND, 5), "air")
        await game.put((12, GROUND, 0), "stone")
        await game.bot.command(f"/summon chicken 12 {Y} 0")
        await game.settle()
        assert (await game.bot.attack("chicken", at=(12, Y, 0))).name == "chicken"


@virtual
async def test_an_anticheat_has_nothing_against_an_overhang_a_pillar_or_a_bridge():
    async with judged(profile="anticheat") as (game, clicks):
        await build(game, "line stone 0,0,0 0,6,0\nline stone 0,6,0 3,6,0", dirt=32)
        await game.put((6, Y + 2, 0), "bedrock")
        await game.bot.walk_to((6, Y + 3, 0))
        await game.bot.bridge((8, Y + 2, 1))
        assert len(clicks) >= 15 and not game.server.violations


@virtual
async def test_the_builder_leans_over_an_edge_where_no_scaffold_can_stand():
    async with judged() as (game, _):
        await game.fill((1, GROUND - 12, -8), (14, GROUND, 8), "air")
        game.server.block_log.clear()
        await build(game, "line stone 0,0,0 6,0,0", BlockPos(1, GROUND, 0), dirt=0)
        assert game.player.position.y == Y
