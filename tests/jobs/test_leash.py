"""Home, and how far the bot strays from it."""

import math

from actors import BlockPos
from actors.world.leash import Leash
from tests.gateway.table import FEET, at
from tests.jobs.working import achieve, pursue


def test_by_default_there_is_a_leash_only_from_home():
    start, near, far = (BlockPos(x, 64, 0) for x in (100, 256, 257))
    assert Leash().around(start).allows(far.offset(9000, 0, 0))
    tied = Leash(home=BlockPos(0, 64, 0)).around(start)
    assert tied.allows(near) and not tied.allows(far)


async def test_the_leash_holds_searches_and_hunts_but_not_a_goto(opened, autojump_clock):
    async with opened(world={"view_distance": 2}) as table:
        server, player, farthest = table.server, table.player, 0.0

        def note(_):
            nonlocal farthest
            farthest = max(farthest, math.hypot(player.position.x, player.position.z))

        server.faults.drop = note
        await table.fails("mc_goal", "no-target", action="goto", place="home")
        await table.ok("mc_kit_memory", action="mark", name="home", **at(0, FEET, 0))
        await table.ok("mc_auto", action="set", patch={"leash": 12})
        server.fill((25, FEET, -1), (27, FEET, 1), "sand")
        server.summon("chicken", (30.5, FEET, 0.5))
        for action, asked in (("hunt", {"who": "chicken"}), ("obtain", {"item": "sand"})):
            job = await pursue(table, action, **asked)
            assert job["status"] == "blocked" and "leash, 12 blocks from home" in job["why"]
            await table.ok("mc_task", action="cancel")
        assert "leash" in (await achieve(table, "explore")).block
        assert 1 < farthest < 14

        await achieve(table, "goto", x=32, z=0)
        await achieve(table, "obtain", item="sand")
        await achieve(table, "goto", place="home")
        assert player.position.cell == (0, FEET, 0)
