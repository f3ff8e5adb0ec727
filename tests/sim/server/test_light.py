"""Light, and the monsters that it keeps away."""

from actors import game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain


async def test_light_fades_round_corners_and_stops_spawning(autojump_clock):
    async with open_server(ServerConfig(), FlatTerrain(game_data("1.21.11"))) as server:
        level = server.overworld
        light, could_spawn = level.light, level.spawner.could_spawn_monster
        level.fill((-1, 63, -1), (30, 63, 30), "stone")
        assert (light.block((3, 64, 3)), light.sky((3, 64, 3))) == (0, 15)
        level.set_block((3, 64, 3), "torch")
        assert [light.block((x, 64, 3)) for x in (3, 4, 16, 17)] == [14, 13, 1, 0]
        assert [could_spawn((x, 64, 3)) for x in (16, 17)] == [False, True]
        assert [light.block((4, 64, 3), at_least) > at_least for at_least in (12, 13)] == [
            True,
            False,
        ]
        level.fill((5, 64, 2), (5, 65, 4), "stone")
        assert light.block((6, 64, 3)) == 7

        level.fill((20, 64, 20), (28, 66, 22), "stone")
        level.fill((21, 64, 21), (27, 65, 21), "air")
        assert light.sky((27, 64, 21)) == 0
        for roof, below in (("glass", 15), ("oak_leaves", 12), ("oak_slab", 0), ("air", 15)):
            level.set_block((21, 66, 21), roof)
            assert light.sky((21, 64, 21)) == below
        assert light.sky((27, 64, 21)) == light.at((27, 64, 21)) == 9
        assert [light.sky((27, 64, 21), at_least) for at_least in (8, 9, 10)] == [9, 9, 10]
        server.sky.set_time(18000)
        assert (light.at((21, 64, 21)), light.at((4, 64, 3))) == (4, 13)
