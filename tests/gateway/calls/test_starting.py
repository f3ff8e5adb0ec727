import threading

import pytest
import trio

from actors import game_data
from actors.movement import SEARCH, load_kernel
from actors.runtime import BUDGET_SECONDS, kernels
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from gateway.service.simulated import open_simulated
from gateway.settings.environment import Environment
from tests.gateway.table import FEET, GROUND, HOST, NAME, at, seated


@pytest.mark.slow
async def test_with_an_empty_cache_we_join_at_once_and_only_routes_wait(tmp_path, monkeypatch):
    """In real time. The child is held back, and then stands in with code compiled earlier."""
    search, compiling, compiled = {"advance": await load_kernel()}, [], threading.Event()
    monkeypatch.setenv(kernels.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(SEARCH, "_attempt", None)
    monkeypatch.setattr(kernels.compiling, "cached", lambda *_: search)
    monkeypatch.setattr(
        kernels, "_compile_in_child", lambda *what: (compiling.append(what), compiled.wait(120))
    )
    config = ServerConfig(view_distance=2, spawn=(0, FEET, 0))
    environment = Environment(state_dir=tmp_path, workspace=tmp_path, username=NAME)
    async with (
        open_server(config, FlatTerrain(game_data(config.version), GROUND)) as server,
        seated(environment, server.dial) as table,
    ):
        try:
            await table.ok("mc_connect", host=HOST)
            move = await table.call("mc_move", **at(3, FEET, 0), budgetMs=1000)
            assert (move["outcome"], move["reason"]) == ("unknown", "budget")
            assert "path search was being compiled" in move["why"]
            job = await table.call("mc_goal", action="goto", **at(3, FEET, 0), waitSec=0.3)
            assert job["status"] == "running"
        finally:
            compiled.set()
        job = await table.call("mc_task", action="get", taskId=job["taskId"], waitSec=9)
        assert job["status"] == "done"
        assert len(compiling) == 1


async def test_calls_say_why_the_embedded_world_is_late(tmp_path, autojump_clock):
    environment = Environment(state_dir=tmp_path, workspace=tmp_path)
    async with open_simulated(environment, seed=1, view_distance=2) as (gateway, _):
        for tool in ("mc_status", "mc_connect", "mc_disconnect"):
            with trio.fail_after(BUDGET_SECONDS):
                assert (await gateway.call(tool, {})).fields["reason"] == "starting"


async def test_waiting_for_the_embedded_world_counts_against_the_budget(tmp_path, autojump_clock):
    environment = Environment(state_dir=tmp_path, workspace=tmp_path)
    async with (
        open_simulated(environment, seed=1, view_distance=2) as (gateway, _),
        trio.open_nursery() as nursery,
    ):

        async def start_late():
            await trio.sleep(5)
            await gateway.start_up()

        nursery.start_soon(start_late)
        reply = await gateway.call("mc_move", {"mode": "jump", "budgetMs": 4000})
        assert reply.fields["reason"] == "budget"
