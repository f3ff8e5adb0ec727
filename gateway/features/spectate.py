"""--spectate: a mirror for each bot; and --frames, which photographs the games that join them."""

import sys
from contextlib import AsyncExitStack
from typing import Any

import trio

from actors import BodyError, Bot, Mirror
from gateway.service.service import Service
from gateway.settings.environment import PREFIX, Failure, switch

MOST_MIRRORS = 8
"""Each holds a second copy of its bot's world."""


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    environment = service.environment
    if environment.spectate_port is None:
        task_status.started()
        return
    any_user = switch(environment.variables, f"{PREFIX}SPECTATE_ANY_USER", default=False)
    named = list(service.gateways.items())
    mirrors: dict[Bot, Mirror] = {}
    async with AsyncExitStack() as stack:
        for port, (name, gateway) in enumerate(named[:MOST_MIRRORS], environment.spectate_port):
            bot = gateway.session.bot
            try:
                mirrors[bot] = await stack.enter_async_context(
                    bot.spectate(port, any_user=any_user)
                )
            except BodyError as error:
                raise Failure(f"--spectate: {error.why}") from None
            _announce(f"to watch {name or 'the bot'}, join 127.0.0.1:{port} with your game")
        if len(named) > MOST_MIRRORS:
            _announce(f"only the first {MOST_MIRRORS} bots have a mirror")
        if environment.frames_port is None:
            task_status.started()
            await trio.sleep_forever()
        else:
            from gateway.pictures.game_frames import serve_frames

            await serve_frames(mirrors, environment, task_status=task_status)


def _announce(line: str) -> None:
    print(f"mcbody: {line}", file=sys.stderr, flush=True)
