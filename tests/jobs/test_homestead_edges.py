"""The homestead's jobs at the user's limits, beside water, and over a restart."""

from functools import partial

import pytest

from actors import BodyError, Limits, Reason, Stack
from actors.sim.scenarios import run_virtually
from tests.jobs.test_resuming import Case, survive
from tests.support.chests import held, stock
from tests.support.playing import FEET, GROUND, playing, virtual

STILL = {"view_distance": 2, "random_tick_speed": 0}


async def ended(game, kind, **spec):
    return await game.bot.jobs.wait((await game.bot.jobs.start(kind, spec)).id, 90)


@virtual
async def test_no_part_of_the_work_lies_beyond_the_farthest_action():
    async with playing(**STILL, settings={"limits": Limits(max_action_distance=8)}) as game:
        for kind, spec, reason in (
            ("flatten", {"corner": (20, 0)}, Reason.NOT_ALLOWED),
            ("flatten", {"corner": (900, 0)}, Reason.BAD_ARGUMENT),
            ("light", {}, Reason.NOT_ALLOWED),
            ("tunnel", {"mode": "mine", "depth": FEET, "count": 3, "radius": 20}, "not-allowed"),
        ):
            for call in (game.bot.jobs.start, game.bot.jobs.preview):
                with pytest.raises(BodyError) as refusal:
                    await call(kind, spec)
                assert refusal.value.reason == reason
        game.server.drop(Stack(game.server.game.items.named("apple")), (0, FEET, 13))
        for x in (3, 13):
            stock(game.server, (x, FEET, 0), coal=1)
            await game.settle()
            await game.bot.recall.share((x, FEET, 0))
        assert "no drops within 8 blocks" in (await ended(game, "pickup")).remark
        assert len((await ended(game, "sort")).result["chests"]) == 1
        assert held(game.server, (13, FEET, 0)) == {"coal": 1}


@virtual
async def test_no_water_is_let_out_and_an_unseen_area_is_not_called_lit():
    async with playing(**STILL) as game:
        await game.give("iron_pickaxe", "wooden_hoe", "water_bucket", carrot=8, dirt=4)
        await game.put((-3, FEET, 0), "ice")
        job = await ended(game, "flatten", site={"x": -3, "y": FEET, "z": 0}, radius=1)
        assert (job.result["skipped"], game.at(-3, FEET, 0)) == (1, "ice")
        far = await game.bot.jobs.preview("light", {"site": {"x": 300, "z": 0}})
        assert far.steps[0].startswith("go to 300,")
        await game.put((5, GROUND, 0), "torch")
        job = await ended(game, "farm", item="carrot", radius=1, site={"x": 4, "y": FEET, "z": 0})
        assert "would run out at 5,63,0" in job.error.why and game.at(5, GROUND, 0) == "torch"


@virtual
async def test_deep_open_water_is_refused_at_once_as_the_dry_run_says():
    async with playing(**STILL) as game:
        await game.fill((4, GROUND - 7, -2), (8, GROUND, 2), "water")
        spec = {"site": {"x": 6, "z": 0}, "radius": 1}
        assert "no bank" in (await game.bot.jobs.preview("flatten", spec)).shortages[0]
        assert not (await game.bot.jobs.preview("flatten", spec | {"radius": 2})).shortages
        assert "no bank" in (await ended(game, "flatten", **spec)).error.why


@virtual
async def test_a_tunnel_is_lit_again_where_it_has_lost_a_torch():
    async with playing(**STILL) as game:
        server = game.server
        server.fill((-4, FEET, -4), (20, FEET + 6, 4), "stone")
        server.fill((0, FEET, 0), (0, FEET + 1, 0), "air")
        await game.give("netherite_pickaxe", torch=8)
        job = await game.bot.jobs.start("tunnel", {"direction": "east", "count": 16})
        assert await server.ticked.until(lambda: game.player.position.x > 15, 40), (
            await game.bot.jobs.get(job.id)
        )
        server.fill((0, FEET, 0), (15, FEET, 0), "air")
        assert (await game.bot.jobs.wait(job.id, 30)).status == "done"
        assert not any(
            server.overworld.spawner.could_spawn_monster((x, FEET, 0)) for x in range(17)
        )


def test_drops_that_lay_there_at_a_restart_are_fetched(tmp_path):
    def arrange(server, player):
        server.fill((4, FEET, -2), (4, FEET, 2), "dirt")

    spec = {"site": {"x": 4, "y": FEET, "z": -2}, "corner": (4, 2)}
    case = Case("flatten", spec, 0, arrange, lambda _, player: player.count("dirt") == 5)
    run_virtually(partial(survive, case, [("kill", 4.1)], tmp_path))
