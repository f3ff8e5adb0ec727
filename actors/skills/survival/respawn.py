"""Coming back to life, and back from the End."""

from collections.abc import Callable
from typing import NoReturn

import trio

from actors.protocol import messages as m
from actors.world import World

_DEATH_SCREEN_SECONDS = 0.5
_RETRY_SECONDS = 2.0


async def respawn_when_dead(world: World, send: Callable[[m.Message], None]) -> NoReturn:
    def skip_credits(message: m.Message) -> None:
        if isinstance(message, m.GameEvent) and message.kind is m.GameEventKind.WIN_GAME:
            send(m.RequestRespawn())

    with world.listening(skip_credits):
        while True:
            await world.watch_for(lambda: world.vitals.dead)
            await trio.sleep(_DEATH_SCREEN_SECONDS)
            while world.vitals.dead:
                send(m.RequestRespawn())
                await world.until(lambda: not world.vitals.dead, _RETRY_SECONDS)
