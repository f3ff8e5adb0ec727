import pytest

from actors import BodyError
from gateway.settings.workspace import Workspace


@pytest.fixture
def home(tmp_path):
    """Started in the home folder, where everything lies inside the workspace."""
    state = tmp_path / ".mcp-mc-agent"
    return Workspace(tmp_path, state, state, tmp_path / "mcp-mc-agent")


@pytest.mark.parametrize(
    "path",
    [
        *(".env", ".ssh/id", "a/.git/config", "../beside", "C:\\x", "a\0b", " "),
        *("mcp-mc-agent/credentials.json", ".mcp-mc-agent/Accounts.JSON", ".mcp-mc-agent/msa/a/b"),
    ],
)
def test_secrets_and_the_outside_are_refused(home, path):
    with pytest.raises(BodyError) as refusal:
        home.resolve(path)
    assert refusal.value.reason == "not-allowed"


def test_pictures_in_the_memory_root_are_not_hidden(home):
    assert home.resolve(".mcp-mc-agent\\.out\\a.png") == home.memory / ".out" / "a.png"
