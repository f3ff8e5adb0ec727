import pytest

from actors.game import game_data
from tests.protocol.samples import NAMES, delivered, samples


@pytest.mark.parametrize("version", NAMES)
def test_every_message_arrives_as_it_was_sent(version):
    game = game_data(version)
    for sender, state, message in samples(game):
        assert delivered(game, message, sender, state) == [message]
