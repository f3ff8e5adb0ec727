"""NPCs neither join the game nor keep the bot company."""

import pytest

from actors.auto.habits import nearest_player
from actors.watchdog.settings import Cause, WatchSettings
from tests.support.playing import FEET, playing, virtual
from tests.support.showing import Plugin


@pytest.mark.parametrize(
    ("version", "listed", "counts"), [(4, True, True), (2, True, False), (4, False, False)]
)
@virtual
async def test_only_a_person_joins_and_is_near(version, listed, counts):
    async with playing() as game:
        game.bot.watchdog.settings = WatchSettings(wake_on=frozenset({Cause.PLAYER_JOIN}))
        game.bot.watchdog.arm()
        await game.settle(3)
        plugin = Plugin(game.server.game, game.player.send)
        plugin.player("Alex", (2.5, FEET, 0.5), version=version, listed=listed)
        await game.settle(3)
        assert [each.cause for each in game.bot.watchdog.unread] == [Cause.PLAYER_JOIN] * counts
        assert bool(nearest_player(game.world, 8)) == counts
