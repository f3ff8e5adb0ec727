"""A mirror filled from a source of chunks, through the wire's encoding but with no server."""

from actors.game import Vec3
from actors.protocol import Section, encode_sections
from actors.protocol import messages as m
from actors.sim.server.terrain import AnvilTerrain, biome_ids, by_section
from tests.support.bare_world import empty_world


def saved_world(folder, around, reach, version="1.21.11"):
    """The chunks within `reach` chunks of the point `around`, where we stand."""
    world = empty_world(version)
    world.terrain.biome_names = tuple(biome_ids(world.game))
    world.pose.position = Vec3(*around)
    source, (middle_x, middle_z) = AnvilTerrain(world.game, folder), Vec3(*around).cell.chunk
    for x in range(middle_x - reach, middle_x + reach + 1):
        for z in range(middle_z - reach, middle_z + reach + 1):
            if (column := source.column(x, z)) is not None:
                parts = column.reshape(-1, 16, 16, 16), by_section(source.biomes(x, z))
                sections = list(map(Section, *parts))
                world.apply(m.ChunkData(x, z, encode_sections(sections, world.game)))
    return world
