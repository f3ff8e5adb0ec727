import pytest

from actors.game import VERSIONS, game_data


@pytest.fixture(params=VERSIONS, ids=lambda version: version.name)
def game(request):
    """Each version's data in turn."""
    return game_data(request.param)
