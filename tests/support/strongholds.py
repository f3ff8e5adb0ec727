"""A plain with strongholds where a test wants them."""

from actors.sim.server.terrain import FlatTerrain
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.stronghold_pieces import PORTAL_ROOM
from actors.sim.server.terrain.strongholds import Strongholds


class PlainWithStrongholds(FlatTerrain):
    def __init__(self, game, seed, *starts):
        super().__init__(game)
        self.strongholds = Strongholds(game, seed, starts=starts)
        self.nearest_stronghold = self.strongholds.nearest
        self.loot_table = self.strongholds.loot_table

    def column(self, chunk_x, chunk_z):
        states = super().column(chunk_x, chunk_z)
        self.strongholds.add(states, Area(16 * chunk_x, 16 * chunk_z, 16))
        return states

    def spawner_kind(self, cell):
        return "silverfish"


def portal_room(plan):
    return next(piece for piece in plan if piece.kind is PORTAL_ROOM)
