"""Jobs on servers that leave out an attacker's id, or others' pickups."""

import pytest

from actors.protocol import messages as m
from tests.jobs.scenes import SCENES, finish, neighbour, staged
from tests.support.playing import FEET, playing, virtual


@virtual
async def test_a_kill_counts_where_no_attacker_is_named():
    async with staged(scene := SCENES["hunt"]) as game:
        game.server.faults.no_attacker_ids = True
        await finish(game, scene, await game.bot.jobs.start("hunt", scene.spec), 30)


@virtual
async def test_only_a_hit_that_follows_our_blow_is_taken_for_ours():
    async with playing() as game:
        world, heard = game.world, []
        pig = game.show("pig", (2, FEET, 0))
        await game.settle()
        with world.listening(heard.append):
            world.note_blow(world.entities.get(pig))
            for kind in ("fall", "generic", "generic"):
                world.apply(m.Damage(pig, kind))
        assert [damage.attacker_id for damage in heard] == [None, world.entity_id, None]


@pytest.mark.parametrize("bystander", [False, True])
@virtual
async def test_an_unannounced_pickup_counts_only_if_nobody_else_was_in_reach(bystander):
    async with staged(scene := SCENES["deliver"]) as game:
        game.server.faults.pickups_only_to_collector = True
        async with neighbour(game, "Other", (6.5, FEET, 0.9 if bystander else 9.5)):
            job = await game.bot.jobs.start("deliver", scene.spec)
            if bystander:
                job = await game.bot.jobs.wait(job.id, 30)
                assert (job.status, job.error.reason, job.done) == ("blocked", "astray", 0)
            else:
                job = await finish(game, scene, job, 8)
                assert (job.done, job.result["inferred"]) == (2, 2)
