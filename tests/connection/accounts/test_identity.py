import subprocess
import sys
from uuid import UUID

import pytest

from actors.connection.accounts import OfflineIdentity
from tests.connection.accounts.support import fails
from tests.support.needs import ROOT


def test_an_offline_player_has_the_uuid_that_vanilla_gives():
    assert OfflineIdentity("Notch").uuid == UUID("b50ad385-829d-3141-a216-7e7d7539ba7f")


def test_a_given_uuid_is_kept_even_if_it_is_nil():
    assert OfflineIdentity("Notch", UUID(int=0)).uuid == UUID(int=0)


@pytest.mark.parametrize(
    "name", ["", "a b", "a\n", "a\x7f", "a\u3000b", "\ud800", "x" * 17, "😀" * 9], ids=ascii
)
def test_an_impossible_name_is_refused(name):
    with fails("bad-name"):
        OfflineIdentity(name)


@pytest.mark.parametrize("name", ["x", "x" * 16, "麦块", ".Bedrock"])
def test_a_possible_name_is_accepted(name):
    assert OfflineIdentity(name).name == name


async def test_an_offline_player_is_told_how_to_get_a_real_account():
    player = OfflineIdentity("Bob")
    assert not player.online
    assert await player.chat_keys() is None
    with fails("account-required", "needs a real account.*accounts add microsoft"):
        await player.join_session("-1a2b")


def test_importing_accounts_loads_neither_http_nor_locking():
    code = "import sys, actors.connection.accounts; print({'httpx2', 'filelock'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"
