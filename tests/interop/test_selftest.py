"""`mcbody selftest` on other people's servers, given commands by our harnesses.

MCBODY_SELFTEST names the checks as --only does, or is "all". `pytest -s` shows each result.
"""

import os

import pytest

from actors import BlockPos, ConnectionSettings, Settings
from actors.selftest import Box, Outcome, SelfTest
from gateway.cli.commands.selftest import chosen
from tests.interop.minestom.launcher import running
from tests.interop.test_flying_squid import flying_squid

pytestmark = pytest.mark.interop

SAMPLE = ("move.jump", "dig.pickaxe", "place.block", "chat.public")


async def check(port, at):
    only = os.environ.get("MCBODY_SELFTEST", ",".join(SAMPLE))
    report = await SelfTest(
        lambda bot: bot.connect("127.0.0.1", port),
        Box(BlockPos(*at)),
        Settings("Tester", ConnectionSettings(view_distance=3)),
        checks=chosen(None if only == "all" else only),
        on_result=lambda result: print(
            result.name, result.outcome, result.detail[:200], flush=True
        ),
    ).run()
    print(report.server, *(f"{report.counts[outcome]} {outcome}" for outcome in Outcome))
    outcomes = {result.name: result.outcome for result in report.results}
    assert report.stopped is None
    assert "restore" not in outcomes, report.results[-1]
    assert {outcomes[name] for name in SAMPLE if name in outcomes} == {Outcome.PASS}


async def test_on_minestom(tmp_path):
    with running("1.21.11", tmp_path) as minestom:
        await minestom.ask("operators")
        await check(minestom.port, (8, 64, 8))
        assert await minestom.ask("block", at=(8, 63, 8)) == "minecraft:stone"


async def test_on_flying_squid():
    async with flying_squid("1.21.4") as squid:
        await squid.ask("operators")
        await check(squid.port, (8, 110, 8))
        assert await squid.ask("block", 8, 109, 8) == "air"
