"""A pen on the simulator."""

from actors import BlockPos
from actors.world.claims import Claim, Maker
from tests.support.playing import FEET

GATE = BlockPos(3, FEET, 0)


def pen(server, claims, who=None, count=0):
    """Of 5 by 5 east of `GATE`, and ours if `claims` are given."""
    ring = [BlockPos(x, FEET, z) for x in range(3, 10) for z in range(-3, 4)]
    for cell in (cell for cell in ring if cell.x in (3, 9) or abs(cell.z) == 3):
        server.set_block(cell, "oak_fence")
        if claims:
            name = "oak_fence_gate" if cell == GATE else "oak_fence"
            claims.set_claims([(cell, Claim(name, Maker.US))])
    server.set_block(GATE, "oak_fence_gate", facing="east")
    server.update(ring[0], ring[-1])
    return [server.summon(who, (7.5, FEET, n - 1.5)) for n in range(count)]


def penned(server):
    """Those that the server's own routes cannot get far from."""
    return [mob for mob in server.mobs if mob.alive and mob.routes.is_shut_in(mob.position, 40)]
