"""What is met in a stronghold: iron doors and silverfish."""

from tests.support.playing import FEET, playing, virtual


@virtual
async def test_a_button_opens_an_iron_door_for_a_second():
    async with playing(view_distance=2) as game:
        server, door = game.server, (0, FEET, 2)
        server.set_block(door, "iron_door", half="lower")
        server.set_block((0, FEET + 1, 2), "iron_door", half="upper")
        server.set_block((1, FEET + 1, 2), "stone_bricks")
        await game.put((1, FEET + 1, 1), "stone_button", face="wall", facing="north")
        await game.bot.use_block((1, FEET + 1, 1))
        assert server.world.properties(door)["open"] == "true"
        await game.settle(1.1)
        assert server.world.properties(door)["open"] == "false"


@virtual
async def test_an_infested_block_lets_out_a_silverfish_that_wakes_another():
    async with playing(view_distance=2, difficulty="normal", spawn_mobs=False) as game:
        server = game.server
        await game.fill((0, FEET, 3), (0, FEET, 4), "infested_stone_bricks")
        await game.give("iron_pickaxe")
        await game.bot.break_block((0, FEET, 3))
        [silverfish] = server.mobs
        silverfish.hurt(1, "player_attack", game.player)
        await game.settle(1.1)
        assert [mob.name for mob in server.mobs] == ["silverfish"] * 2
        assert game.at(0, FEET, 4) == "air"
