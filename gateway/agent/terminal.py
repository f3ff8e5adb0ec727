"""Running the agent in a terminal. With --sim, a second player speaks for whoever types there."""

import sys

import trio

from actors import Bot, EventKind
from actors.runtime import plain_failure
from gateway.agent.listener import play
from gateway.agent.settings import AgentSettings
from gateway.calls.actor import Gateway
from gateway.common.stdio_pipe import take_stdin
from gateway.service.service import Service


async def serve(settings: AgentSettings, service: Service) -> None:
    await service.start_up()
    agent, *owners_bot = service.gateways.values()
    bot = agent.session.bot
    show = print if sys.stdout.isatty() else None  # Anything else may be a log.
    with plain_failure():
        async with trio.open_nursery() as nursery:
            await nursery.start(play, agent, settings, show)
            name, owner = bot.connection.name, service.environment.owner
            how = "Type orders here" if owners_bot else f'{owner} can say "{name} help"'
            print(f"{name} is in the game. {how}; Ctrl-C leaves.")
            nursery.start_soon(_show_chat, bot, bot.events.last_seq)
            if owners_bot:
                await _speak_for_owner(owners_bot[0], f"{name}")


async def _show_chat(bot: Bot, cursor: int) -> None:
    while True:
        for event in await bot.events.wait(cursor, [EventKind.CHAT]):
            cursor = event.seq
            if event.own or event.addressed:
                print(event.text)


async def _speak_for_owner(player: Gateway, agent: str) -> None:
    # Never closed: that would wait for the thread which is left reading it.
    stdin = open(take_stdin(), encoding=sys.stdin.encoding, errors="replace", closefd=False)  # noqa: ASYNC230, SIM115
    while line := await trio.to_thread.run_sync(stdin.readline, abandon_on_cancel=True):
        if words := line.strip():
            reply = await player.call("mc_say", {"message": f"{agent}, {words}"})
            if reply.is_error:
                print(f"not said: {reply.fields['why']}", file=sys.stderr)
