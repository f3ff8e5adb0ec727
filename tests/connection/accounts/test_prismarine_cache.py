import json
import subprocess
from pathlib import Path

import pytest
import trio
from trio.testing import MockClock

from actors.connection.accounts import AccountStore
from tests.interop.node import HERE, node_command

pytestmark = pytest.mark.interop


@pytest.mark.parametrize("login", ["Alex@example.com", "麦块é@example.com"])
def test_prismarine_auth_and_we_read_each_others_cache(state, offline_auth, login):
    async def sign_in():
        account = await store.add_microsoft(login, default=True)
        return await store.login(account.inner_id, lambda code: None)

    store = AccountStore(state, services=offline_auth.services())
    microsoft = offline_auth.microsoft
    account = trio.run(sign_in, clock=MockClock(autojump_threshold=0))
    ours = {kind: token for token, (kind, _) in microsoft.issued.items()}
    microsoft.revoke("refresh")
    script = Path(__file__).with_name("prismarine_cache.cjs")
    theirs = microsoft.issue("refresh", "live")
    command = node_command(script, HERE, state / "msa" / account.inner_id, login, theirs)
    seen = json.loads(subprocess.check_output(command, timeout=60))
    assert seen == {kind: ours[kind] for kind in ("minecraft", "microsoft", "refresh")}
    assert trio.run(store.identity).name == "Alex"
    assert theirs not in microsoft.issued
