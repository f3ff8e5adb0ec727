"""The agent, its owner and a scripted API in one process, for tests in virtual time."""

import json
from contextlib import asynccontextmanager
from uuid import UUID

import attrs
import httpx2
import trio

from actors import Reflexes, Settings, game_data, open_bot
from actors.protocol import messages as m
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from gateway.agent.listener import play
from gateway.agent.settings import AgentSettings
from gateway.calls.actor import open_gateway
from gateway.llm import Llm
from gateway.settings.environment import Environment
from gateway.tools.sets import listed_tools
from tests.gateway.table import plain_errors

NAME, OWNER, KEY = "Robin", "Alex", "key-0123456789"
STALL = "stall"


def says(text):
    return {"choices": [{"message": {"role": "assistant", "content": text}}]}


def calls(*pairs):
    """Arguments that are a string are sent as they are. Every call has the same id."""
    functions = [
        {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)}
        for name, given in pairs
    ]
    wanted = [{"id": "same", "type": "function", "function": each} for each in functions]
    return {"choices": [{"message": {"content": None, "tool_calls": wanted}}]}


def check_history(messages):
    """As providers do: each call is followed by its result, and no result stands alone."""
    assert [each["role"] for each in messages[:2]] == ["system", "user"]
    awaited = []
    for message in messages:
        if message["role"] == "tool":
            assert message["tool_call_id"] == awaited.pop(0)
        else:
            assert not awaited
            awaited = [call["id"] for call in message.get("tool_calls", ())]
            assert len(set(awaited)) == len(awaited)
            for call in message.get("tool_calls", ()):
                assert isinstance(json.loads(call["function"]["arguments"]), dict)
    assert not awaited


class Api:
    """Answers in turn, and repeats the last answer."""

    def __init__(self, *script):
        self.script, self.requests, self.bodies, self.times = list(script), [], [], []
        self.llm = Llm("http://api/v1/chat/completions", "m", KEY, 30, httpx2.MockTransport(self))

    async def __call__(self, request):
        self.requests.append(request)
        self.bodies.append(json.loads(request.content))
        self.times.append(trio.current_time())
        answer = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        if answer is STALL:
            await trio.sleep_forever()
        if isinstance(answer, Exception):
            raise answer
        return answer if isinstance(answer, httpx2.Response) else httpx2.Response(200, json=answer)

    def results(self):
        return [each["content"] for each in self.bodies[-1]["messages"] if each["role"] == "tool"]


@attrs.define
class Company:
    server: object
    bot: object
    owner: object
    cursor: int = 0

    @property
    def player(self):
        return self.server.players[NAME]

    async def order(self, words):
        self.server.say(OWNER, f"{NAME}, {words}")
        return await self.answer()

    async def answer(self, seconds=120):
        """The next thing that the owner hears from the agent."""
        with trio.fail_after(seconds):
            while True:
                for event in await self.owner.events.wait(self.cursor, ["chat"]):
                    self.cursor = event.seq
                    if event.who == NAME:
                        return (
                            event.words if event.channel == "public" else ("whisper", event.words)
                        )

    def said(self):
        return [event.words for event in self.bot.events.recent(["chat"]) if event.own]

    def stranger(self, name, text, kind="chat", shown=None):
        uuid = UUID(bytes=name.encode().ljust(16))
        self.player.send(m.PlayerInfo((m.PlayerEntry(uuid, name, listed=True),)))
        self.player.hear(shown or name, uuid, text, kind)


@asynccontextmanager
async def in_company(folder, api=None, show=None, **settings):
    config = ServerConfig(view_distance=2, spawn=(0, 64, 0), op=True)
    environment = Environment(
        state_dir=folder, workspace=folder, host="sim", username=NAME, owner="aLEX", auto=False
    )
    still = Settings(username=OWNER, reflexes=Reflexes(enabled=False))
    async with (
        plain_errors(),
        open_server(config, FlatTerrain(game_data(config.version))) as server,
        open_bot("sim", settings=still, dial=server.dial) as owner,
        open_gateway(environment, listed_tools(environment), dial=server.dial) as gateway,
        trio.open_nursery() as nursery,
    ):
        server.players[OWNER].teleport(server.spawn_point.offset(0, 0, -4))
        await nursery.start(play, gateway, AgentSettings(llm=api and api.llm, **settings), show)
        await trio.sleep(0.5)
        yield Company(server, gateway.session.bot, owner)
        nursery.cancel_scope.cancel()
    for body in api.bodies if api else ():
        check_history(body["messages"])
