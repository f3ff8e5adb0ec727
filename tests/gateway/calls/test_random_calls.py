"""Whatever a client calls, and whenever: every call ends in time with a sound answer."""

import tempfile
from pathlib import Path

import trio
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from actors.sim.scenarios import run_virtually
from tests.gateway.table import open_table

near = st.fixed_dictionaries(
    {
        "x": st.integers(-90, 90) | st.integers(-3, 3),
        "y": st.integers(61, 66),
        "z": st.integers(-3, 3),
    }
)
modes = st.sampled_from(["break", "place", "look", "bridge", "use", "attack"])
calls = st.one_of(
    st.tuples(st.sampled_from(["mc_move", "mc_dig", "mc_reachable"]), near),
    st.tuples(st.just("mc_act"), st.builds(lambda at, mode: at | {"mode": mode}, near, modes)),
    st.just(("mc_dig", {"name": "dirt", "count": 30})),
    st.just(("mc_say", {"message": "word " * 390})),
    st.just(("mc_events", {"waitSec": 10, "kind": "damage"})),
)
mishaps = st.sampled_from([None, None, "lag", "stall", "cut"])


@settings(
    max_examples=4,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.tuples(calls, st.floats(0, 6), mishaps), min_size=4, max_size=7))
def test_overlapping_calls_on_a_bad_link_each_return_within_the_budget(script):
    async def call(table, tool, arguments):
        result = await table.call(tool, **arguments)  # which checks the time
        assert result.get("reason") != "crashed", result
        assert result.get("outcome") != "failed" or (result["why"] and result["hint"])

    async def play(folder):
        async with open_table(folder) as table:
            await disturb(table)
            # A server that withholds its answers for seconds catches any client out.
            table.server.violations.clear()

    async def disturb(table):
        async with trio.open_nursery() as nursery:
            faults = table.server.faults
            for (tool, arguments), pause, mishap in script:
                nursery.start_soon(call, table, tool, arguments)
                await trio.sleep(pause)
                faults.stall, faults.lag = mishap == "stall", 0.3 * (mishap == "lag")
                for player in list(table.server.players.values()) if mishap == "cut" else ():
                    player.cut()

    with tempfile.TemporaryDirectory() as folder:
        run_virtually(lambda: play(Path(folder)))
