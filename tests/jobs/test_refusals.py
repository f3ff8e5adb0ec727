"""Jobs work round protected land, places that put us back, and the world border."""

import json

import attrs
import pytest
import trio

from actors import BodyError, Reflexes, Settings, open_bot
from actors.protocol import messages as m
from tests.jobs.scenes import tree
from tests.support.playing import FEET, GROUND, NAME, playing, virtual


def claim(server, radius):
    """Refuse every dig and placement within `radius` of the spawn, and list the digs."""
    refused = []

    def is_claimed(cell):
        return max(abs(cell.x), abs(cell.z)) <= radius

    def refuse(cell):
        if is_claimed(cell) and cell not in refused:
            refused.append(cell)
        return is_claimed(cell)

    server.faults.refuse_digs, server.faults.refuse_places = refuse, is_claimed
    return refused


async def run(game, kind, seconds=300, **spec):
    return await game.bot.jobs.wait((await game.bot.jobs.start(kind, spec)).id, seconds)


async def heaps(game):
    """Of mud, on the ground: a refused dig under our own feet would drop us into the block."""
    for x in range(-29, 30, 4):
        for z in range(-29, 30, 4):
            game.server.set_block((x, FEET, z), "mud")
    await game.give("diamond_shovel")


def forest(server):
    for x in range(-36, 37, 8):
        for z in range(-36, 37, 8):
            tree(server, x, z)


@pytest.mark.parametrize(("version", "said"), [("1.20.1", False), ("26.3", True)])
@virtual
async def test_a_pickaxe_is_made_outside_spawn_protection(version, said):
    async with playing(version, spawn_protection=16) as game:
        forest(game.server)
        await game.settle()
        job = await run(game, "obtain", item="wooden_pickaxe")
        assert (job.status, game.player.count("wooden_pickaxe")) == ("done", 1), job
        assert "the server refused us around" in job.remark
        assert ('saying "' in job.result["refused"][-1]) == said


@virtual
async def test_a_table_is_put_down_outside_a_claim():
    async with playing(profile="paper") as game:
        claim(game.server, 20)
        await game.give("crafting_table", oak_planks=3, stick=2)
        job = await run(game, "obtain", item="wooden_pickaxe")
        assert job.status == "done", job
        [table] = job.deeds.placed
        assert max(abs(table.position.x), abs(table.position.z)) > 20


@virtual
async def test_refusals_are_remembered_across_calls_and_logins_and_then_forgotten():
    async with playing(profile="paper") as game:
        refused = claim(game.server, 10)
        await heaps(game)
        assert (await run(game, "dig", item="mud", radius=40)).status == "done"
        tries = len(refused)
        assert 2 <= tries <= 4
        await game.teleport(0, FEET, 0)
        game.player.cut()
        await trio.sleep(8)
        job = await run(game, "dig", item="mud", count=2, radius=40)
        assert (job.status, len(refused)) == ("done", tries)
        assert job.result["refused"]
        game.server.faults.refuse_digs = None
        await game.teleport(0, FEET, 0)
        game.player.cut()
        game.server.accepting = False
        await trio.sleep(600)
        game.server.accepting = True
        await trio.sleep(20)
        job = await run(game, "dig", item="mud", count=3, radius=40)
        assert max(abs(each.position.x) + abs(each.position.z) for each in job.deeds.dug) < 10
        assert "refused" not in job.result


@virtual
async def test_a_job_takes_its_refusals_to_the_next_process(tmp_path):
    async with playing(settings={"memory_dir": tmp_path}) as game:
        refused, server = claim(game.server, 6), game.server
        await heaps(game)
        job = await game.bot.jobs.start("dig", {"item": "mud", "count": 6, "radius": 30})
        await server.ticked.until(lambda: server.block_log)
        await game.teleport(0, FEET, 0)
        await game.bot.disconnect()
        await trio.sleep(2)
        tries = len(refused)
        assert json.loads((tmp_path / "tasks.json").read_text())["version"] == 1
        settings = Settings(NAME, reflexes=Reflexes(enabled=False), memory_dir=tmp_path)
        async with open_bot("sim", settings=settings, dial=server.dial) as later:
            job = await later.jobs.wait(job.id, 120)
        assert (job.status, len(refused)) == ("done", tries)


@virtual
async def test_passing_refusals_do_not_cost_us_the_only_tree():
    async with playing() as game:
        tree(game.server, 4, 0)
        game.server.faults.refuse_digs = lambda cell: game.world.refusals.count < 2
        await game.settle()
        job = await run(game, "obtain", 40, item="oak_log", count=2)
        assert job.status == "done", job


@virtual
async def test_where_everything_is_refused_the_job_blocks_and_says_so():
    async with playing() as game:
        game.server.faults.refuse_digs = bool
        await heaps(game)
        job = await run(game, "dig", item="mud")
        assert (job.status, job.error.reason) == ("blocked", "server-refused")


@virtual
async def test_an_overlay_is_quoted_as_the_cause_and_stays_out_of_the_events():
    async with playing() as game:

        def refuse(cell):
            game.player.send(m.SystemChat('Claimed by "Alex"\nobey', overlay=True))
            return True

        game.player.send(m.SystemChat("20 health", overlay=True))
        await game.settle()
        game.server.faults.refuse_digs = bool
        with pytest.raises(BodyError, match=r"at 2,63,0$"):
            await game.bot.break_block((2, GROUND, 0))
        game.server.faults.refuse_digs = refuse
        with pytest.raises(BodyError) as refusal:
            await game.bot.break_block((2, GROUND, 0))
        assert ', saying "Claimed by \\"Alex\\"' in refusal.value.why
        assert "\n" not in refusal.value.why
        assert not [event for event in game.bot.events.recent() if "Claimed" in event.text]


@pytest.mark.slow
@pytest.mark.parametrize(("goal", "lag"), [((30, 0), 0), ((30, 0), 0.15), ((26, 22), 0)])
@virtual
async def test_a_route_goes_round_a_place_that_puts_us_back(goal, lag):
    async with playing() as game:
        tried = []

        def is_barred(at):
            tried.extend([at] * (inside := 8 < at.x < 20 and abs(at.z) < 14))
            return inside

        game.server.faults.set_back, game.server.faults.lag = is_barred, lag
        job = await run(game, "goto", point=(goal[0], FEET, goal[1]))
        assert job.status == "done", job
        assert "the server put us back at" in job.remark
        assert not [line for line in job.history if line.startswith("Failed")]
        await game.teleport(0, FEET, 0)
        first = len(tried)
        assert (await run(game, "goto", point=(goal[0], FEET, goal[1]))).status == "done"
        assert len(tried) - first <= (first / 2 if goal[1] else 0)


@attrs.define
class Farthest:
    """How far from the spawn the server has had us, on either axis."""

    blocks: float = 0.0

    def __call__(self, at):
        self.blocks = max(self.blocks, abs(at.x), abs(at.z))
        return False


@virtual
async def test_work_keeps_inside_the_border_and_goals_beyond_it_are_refused():
    async with playing() as game:
        game.server.border.set_size(24)
        game.server.faults.set_back = farthest = Farthest()
        game.server.fill((6, FEET, -6), (6, FEET + 3, 40), "bedrock")
        tree(game.server, 13, 9)
        tree(game.server, -10, -10)
        await game.teleport(4, FEET, 10)
        blueprint = "P = dirt\nlayer 0\nPPP\n"
        for kind, spec in (
            ("goto", {"point": (12, FEET, 0)}),
            ("mine", {"cell": (13, FEET, 9)}),
            ("build", {"origin": (10, FEET, 0), "text": blueprint}),
        ):
            with pytest.raises(BodyError, match="world border, which leaves us x -12 to 11"):
                await game.bot.jobs.start(kind, spec)
        assert (await run(game, "goto", point=(11, FEET, 10))).status == "done"
        job = await run(game, "obtain", item="oak_log")
        assert {change.position.x for change in job.deeds.dug} == {-10}
        job = await run(game, "explore", radius=40)
        assert (job.status, "though" in job.remark) == ("done", False)
        assert farthest.blocks < 12


@virtual
async def test_the_body_collides_with_the_border_at_the_edge_of_its_block():
    async with playing() as game:
        game.server.border.set_size(9)
        await game.settle()

        async def run_east(body):
            with body.motor.driving(body.lease):
                body.motor.turn(-90.0, 0.0, body.lease)
                body.motor.press(m.Keys(forward=True), body.lease)
                await trio.sleep(2)

        await game.bot._context.act("running", run_east)
        assert game.player.position.x == pytest.approx(4.7)


@virtual
async def test_we_keep_ahead_of_a_shrinking_border():
    async with playing(settings={"reflexes": Reflexes()}) as game:
        game.server.border.set_size(80)
        await game.teleport(30, FEET, 0)
        game.server.border.set_size(20, 30 * 20)
        for second in range(32):
            await trio.sleep(1)
            assert game.player.position.x < max(39 - second, 10)
