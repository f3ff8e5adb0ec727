"""A job that is cut off at any point goes on from the file and the world, and finishes."""

import json
import os
import random
from functools import partial

import attrs
import pytest
import trio

from actors import BlockPos, ConnectionSettings, Reflexes, Settings, Vec3, game_data, open_bot
from actors.jobs.kinds.dragon_kit import GEAR
from actors.sim.scenarios import run_virtually
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from tests.gateway.processes import COMMAND
from tests.gateway.table import FEET, GROUND, NAME, at
from tests.gateway.transports.test_stdio import CHEST, port, running  # noqa: F401 (a fixture)
from tests.jobs.working import ledger_path
from tests.support.pens import pen, penned
from tests.support.playing import wild_logs
from tests.support.portals import portal

BLOWS = ("kill", "drop", "death", "call")
SEEDS = int(os.environ.get("MCBODY_JOB_SEEDS", "8"))


@attrs.frozen
class Case:
    kind: str
    spec: dict
    seconds: float
    """About how long it takes undisturbed."""
    arrange: object
    is_met: object
    shared: tuple = ()


def _logs(server, player):
    wild_logs(server, (3, FEET, -3), (3, FEET, 3))


def _field(server, player):
    server.fill((3, GROUND, 0), (4, GROUND, 1), "farmland", moisture=7)
    server.fill((3, FEET, 0), (4, FEET, 1), "carrots", age=7)


def _is_sown(server, player):
    sown = server.game.blocks.state("carrots", age="0")
    return all(server.world.get(BlockPos(x, FEET, z)) == sown for x in (3, 4) for z in (0, 1))


def _seed(server, player):
    for name, count in (("carrot", 8), ("wooden_hoe", 1), ("water_bucket", 1), ("torch", 1)):
        player.give(name, count)


def _is_made(server, player):
    names = [server.block_name((x, FEET, z)) for x in (3, 4, 5) for z in (-1, 0, 1)]
    return names.count("carrots") == 8 and server.block_name((4, GROUND, 0)) == "water"


def _chest(server, player):
    server.set_block((9, FEET, 0), "chest")
    player.give("coal", 70)


def _tree(server, player):
    server.fill((3, FEET, 0), (3, FEET + 3, 0), "oak_log")
    server.set_block((3, FEET + 4, 0), "oak_leaves", distance=1)


def _chickens(server, player):
    for x in (4.5, -5.5, 9.5, -9.5):
        server.summon("chicken", (x, FEET, 2.5))


def _pair(server, player):
    pen(server, None, "cow", 2)
    player.give("wheat", 8)


CASES = (
    Case("obtain", {"item": "stick", "count": 4}, 4, _tree, lambda _, p: p.count("stick") >= 4),
    Case(
        "hunt",
        {"who": "chicken", "count": 1},
        5,
        _chickens,
        lambda server, _: sum(mob.alive for mob in server.mobs) in (2, 3),
    ),
    Case("goto", {"point": (20, FEET, 4)}, 4, lambda *_: None, lambda _, p: p.position.x > 18.5),
    Case(
        "dig",
        {"item": "oak_log", "count": 3},
        11,
        _logs,
        lambda server, _: len(server.block_log) in (3, 4) and server.census()["oak_log"] >= 3,
    ),
    Case("breed", {"who": "cow"}, 7, _pair, lambda server, _: len(penned(server)) == 3),
    Case("farm", {}, 5, _field, _is_sown),
    Case("farm", {"item": "carrot", "radius": 1, "site": {"x": 4, "z": 0}}, 6, _seed, _is_made),
    Case(
        "store",
        {},
        2,
        _chest,
        lambda server, player: not player.count("coal") and server.census()["coal"] == 70,
    ),
)


async def survive(case, blows, folder):
    settings = Settings(
        NAME,
        ConnectionSettings(view_distance=2),
        reflexes=Reflexes(enabled=False),
        memory_dir=folder,
    )
    config = ServerConfig(view_distance=2, spawn=(0, FEET, 0), random_tick_speed=0)
    ledger, job = folder / "tasks.json", None
    async with open_server(config, FlatTerrain(game_data(config.version), GROUND)) as server:
        while True:
            with trio.CancelScope() as process:
                async with open_bot("sim", settings=settings, dial=server.dial) as bot:
                    if job is None:
                        case.arrange(server, server.players[NAME])
                        await trio.sleep(0.3)
                        if case.kind == "store":
                            await bot.recall.share((9, FEET, 0))
                        if case.kind == "breed":
                            await bot.recall.share((6, FEET, 0))
                        for cell in case.shared:
                            await bot.recall.share(cell)
                        job = await bot.jobs.start(case.kind, case.spec)
                    if not await strike(server, bot, job, blows):
                        endless = case.kind == "guard"
                        job = await bot.jobs.wait(job.id, case.seconds if endless else 120)
                        assert job.status == ("running" if endless else "done"), job
                        await trio.sleep(0.3)
                        assert case.is_met(server, server.players[NAME]), job
                        assert not server.violations
                        return
                    last_saved = ledger.read_bytes()
                    server.players[NAME].cut()
                    process.cancel()
                    await trio.sleep_forever()
            # A killed process writes nothing on its way out.
            ledger.write_bytes(last_saved)


async def strike(server, bot, job, blows):
    """Deal each blow in turn, while the job lasts. True if the next is to kill the process."""
    while blows:
        blow, seconds = blows.pop(0)
        if not (await bot.jobs.wait(job.id, seconds)).status.live:
            break
        if blow == "kill":
            return True
        if blow == "drop":
            server.players[NAME].cut()
            await trio.sleep(0.2)
            await server.ticked.until(lambda: bot.connection.online and bot.jobs.current, 30)
        elif blow == "death":
            server.players[NAME].kill()
        else:
            await bot.walk_to((-3, FEET, -2))
            await trio.sleep(3)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_job_cut_off_at_any_point_resumes_and_finishes(seed, tmp_path):
    chance, case = random.Random(seed), CASES[seed % len(CASES)]
    order = chance.sample(BLOWS, len(BLOWS))
    blows = [(blow, chance.uniform(0, case.seconds / 2.5)) for blow in order]
    run_virtually(partial(survive, case, blows, tmp_path), seed=seed)


@pytest.mark.slow
def test_a_list_of_groups_outlasts_every_blow(tmp_path):
    def has_all(server, player):
        return player.count("oak_log") >= 1 and player.count("oak_planks") >= 5

    case = Case("obtain", {"items": {"logs": 1, "planks": 5}}, 11, _logs, has_all)
    blows = [("kill", 4), ("drop", 2), ("death", 2), ("call", 1)]
    run_virtually(partial(survive, case, blows, tmp_path))
    assert not blows


@pytest.mark.slow
def test_a_trip_to_the_nether_outlasts_every_blow_on_either_side(tmp_path):
    def is_there(server, player):
        return player.level.name == "the_nether" and player.position.x > 38

    spec = {"point": (40, FEET, 3), "dimension": "nether"}
    case = Case("goto", spec, 12, lambda s, _: portal(s.overworld, (2, FEET, 2)), is_there)
    blows = [("kill", 2), ("kill", 8), ("death", 1), ("drop", 3)]
    run_virtually(partial(survive, case, blows, tmp_path))
    assert not blows


@pytest.mark.slow
def test_obtaining_in_the_nether_outlasts_a_restart_on_either_side(tmp_path):
    def arrange(server, player):
        portal(server.overworld, (2, FEET, 2))
        server.level("the_nether").fill((6, FEET, -6), (6, FEET, -3), "soul_sand")
        player.give("dirt", 32)

    def is_home(server, player):
        return player.level is server.overworld and player.count("soul_sand") == 4

    case = Case("obtain", {"item": "soul_sand", "count": 4}, 25, arrange, is_home)
    blows = [("kill", 1), ("kill", 9), ("drop", 2), ("kill", 6)]
    run_virtually(partial(survive, case, blows, tmp_path))
    assert not blows


@pytest.mark.slow
def test_the_dragon_job_outlasts_every_blow(tmp_path):
    def arrange(server, player):
        _tree(server, player)
        for name, count in (dict.fromkeys(GEAR, 1) | {"bread": 16, "oak_log": 3}).items():
            player.give(name, count)
        player.give("blaze_rod", 7)
        player.give("ender_pearl", 13)

    def has_eyes(server, player):
        return player.count("ender_eye") == 13 and player.count("crafting_table") == 1

    case = Case("dragon", {"mode": "eyes"}, 20, arrange, has_eyes)
    blows = [("kill", 1), ("drop", 1), ("death", 1), ("call", 5)]
    run_virtually(partial(survive, case, blows, tmp_path))
    assert not blows


@pytest.mark.slow
def test_a_night_in_a_pit_outlasts_every_blow(tmp_path):
    def is_out(server, player):
        return player.position.y == FEET and len(server.block_log) >= 6

    case = Case("shelter", {"mode": "quick"}, 20, lambda s, _: s.sky.set_time(23200), is_out)
    blows = [("kill", 1.5), ("drop", 2), ("death", 3), ("kill", 5)]
    run_virtually(partial(survive, case, blows, tmp_path))
    assert not blows


@pytest.mark.slow
def test_a_guard_returns_to_its_post_after_every_blow(tmp_path):
    post = (9.5, FEET, 6.5)

    def is_back(server, player):
        return player.position.distance(post) < 4.1

    case = Case("guard", {"mode": "stay"}, 8, lambda _, p: p.teleport(Vec3(*post)), is_back)
    blows = [("drop", 1), ("call", 1), ("death", 3), ("kill", 0.5)]
    run_virtually(partial(survive, case, blows, tmp_path))
    assert not blows


@pytest.mark.slow
def test_a_job_outlives_a_real_kill(port, tmp_path):  # noqa: F811
    server = {"MC_HOST": "127.0.0.1", "MC_PORT": str(port), "MC_USERNAME": "Phoenix"}

    def call(program, tool, **arguments):
        return program.call(tool, **arguments)["structuredContent"]

    with running(COMMAND, tmp_path, **server) as program:
        program.greet()
        call(program, "mc_connect")
        start = call(program, "mc_status")["position"]
        # A first job waits for the path search to load.
        assert call(program, "mc_goal", action="goto", waitSec=50, **start)["status"] == "done"
        goal = start | {"x": start["x"] + 26}
        job = call(program, "mc_goal", action="goto", waitSec=1.5, **goal)
        program.process.kill()
    [_, task] = json.loads(ledger_path(tmp_path).read_text(encoding="utf-8"))["tasks"]
    assert (task["taskId"], task["status"]) == (job["taskId"], "running")
    with running(COMMAND, tmp_path, **server) as program:
        program.greet()
        call(program, "mc_connect")
        job = call(program, "mc_task", action="get", taskId=job["taskId"], waitSec=50)
        assert job["status"] == "done", job
        assert call(program, "mc_status")["position"] == goal


@pytest.mark.slow
def test_a_plan_outlives_a_real_kill(port, tmp_path):  # noqa: F811
    server = {"MC_HOST": "127.0.0.1", "MC_PORT": str(port), "MC_USERNAME": "Planner"}
    chest = at(*CHEST)

    def call(program, tool, **arguments):
        return program.call(tool, **arguments)["structuredContent"]

    with running(COMMAND, tmp_path, **server) as program:
        program.greet()
        call(program, "mc_connect")
        start = call(program, "mc_status")["position"]
        assert call(program, "mc_goal", action="goto", waitSec=50, **start)["status"] == "done"
        steps = [
            {"op": "obtain", "args": {"item": "dirt", "count": 3}},
            {"op": "goto", "args": start | {"x": start["x"] + 8}},
            {"op": "mc_chest", "args": {"action": "put", "name": "dirt", "count": 2, **chest}},
            {"op": "mc_say", "args": {"message": "stored"}},
        ]
        job = call(program, "mc_goal", action="plan", steps=steps, waitSec=1.5)
        program.process.kill()
    assert job["status"] == "running"
    with running(COMMAND, tmp_path, **server) as program:
        program.greet()
        call(program, "mc_connect")
        job = call(program, "mc_task", action="get", waitSec=50)
        assert job.get("outcome") == "confirmed" and "stored" in job["text"], job
        assert call(program, "mc_chest", **chest)["contents"] == {"dirt": 2}
