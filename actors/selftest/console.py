"""Sending commands, and knowing each one's answer by its translation key."""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import attrs
import trio

from actors.bot import Bot
from actors.events import one_line
from actors.game import Vec3
from actors.game.names import with_namespace
from actors.runtime import TICK, Disconnected, Unconfirmed, plain_failure
from actors.selftest import snbt
from actors.selftest.results import Refused, Unavailable
from actors.world.limits import Limits

PATIENCE_SECONDS = 10.0
_ERRORS = (
    *("command.unknown.", "command.failed", "command.expected.", "command.exception"),
    *("argument.", "arguments.", "parsing.", "permissions.", "slot.", "clear.failed."),
    "commands.help.failed",
)
_FAMILIES = (("tp", "teleport"), ("xp", "experience"), ("msg", "message"))
_ENTITY_DATA = "commands.data.entity.query"
_PAPER_PREFIX = "minecraft:"
"""Paper's way to the game's own command, where a plugin has taken its name."""


class Silence(Unconfirmed):
    """Its answer may still come, and be taken for the next command's."""


@attrs.frozen
class Answer:
    key: str
    """Empty if the server answered without one."""
    arguments: tuple[str, ...]
    text: str

    @property
    def succeeded(self) -> bool:
        return "success" in self.key.split(".")

    def number(self, index: int = 0) -> int:
        """Raises `Unavailable` if that argument is none."""
        try:
            return int(self.arguments[index])
        except (IndexError, ValueError):
            raise Unavailable(f"there is no number in the server's answer: {self.text}") from None


class Console:
    def __init__(self, bot: Bot, limits: Limits) -> None:
        self.bot = bot
        self._limits = limits
        self.paced = False
        self._prefix = ""
        self._takes_paths = True
        self._sent_at = -math.inf

    async def probe_server(self) -> None:
        """Find out how the server takes commands. It changes nothing. Raises `Refused`."""
        if (await self._probe(f"{_PAPER_PREFIX}data get entity @s Pos")).key == _ENTITY_DATA:
            self._prefix = _PAPER_PREFIX
            return
        if (answer := await self._probe("data get entity @s Pos")).key == _ENTITY_DATA:
            return
        if not answer.text:
            raise Refused(
                "the server does not answer commands",
                hint="turn on the game rule sendCommandFeedback (send_command_feedback)",
            )
        self._takes_paths = False
        if (await self._probe("data get entity @s")).key != _ENTITY_DATA:
            name = self.bot.status().name
            raise Refused(
                f"{name} is not an operator, or the server has no /data: it says {answer.text!r}",
                hint=f"run `op {name}` on the server's console",
            )

    async def ask(self, line: str, unless: Callable[[], object] | None = None) -> Answer:
        """`unless` ends the wait, for a command that some servers carry out without a word.

        A cancel waits for the answer. Raises `Silence` and `Disconnected`.
        """
        name = line.partition(" ")[0].removeprefix(_PAPER_PREFIX)
        names = {name, line.partition(" run ")[2].partition(" ")[0] or name}
        keys = (*(f"commands.{dict(_FAMILIES).get(each, each)}." for each in names), *_ERRORS)
        await trio.sleep_until(self._sent_at + TICK)  # Proxies limit commands to this rate.
        self._sent_at, sent = trio.current_time(), None

        async def watch(scope: trio.CancelScope) -> None:
            with contextlib.suppress(Disconnected):  # The command itself ends, and says so.
                if unless and await self.until(unless, math.inf):
                    scope.cancel()

        with trio.CancelScope(shield=True), plain_failure():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(watch, nursery.cancel_scope)
                sent = await self.bot.command(
                    self._prefix + line, keys=keys, paced=self.paced, limits=self._limits
                )
                nursery.cancel_scope.cancel()
        if sent is None:
            return Answer("", (), "")
        if feedback := sent.feedback:
            return Answer(feedback.key, feedback.arguments, one_line(feedback.text, 200))
        if not self.bot.connection.online:
            raise Disconnected(f"the connection ended: {self.bot.connection.last_error}")
        if not sent.replies:
            raise Silence(f"the server did not answer /{name}")
        return Answer("", (), one_line(sent.replies[0], 200))

    async def run(self, line: str, *harmless: str) -> Answer:
        """Raises `Unavailable` unless it succeeds, or fails with a key that is `harmless`."""
        answer = await self.ask(line)
        if not (answer.succeeded or answer.key in harmless):
            raise Unavailable(f"the server does not take /{line}: {answer.text}")
        return answer

    async def data(self, key: str, of: str = "@s") -> Any:
        """One key of an entity's saved data. None if it has no such key, or is gone."""
        answer = await self.ask(f"data get entity {of} {key if self._takes_paths else ''}".strip())
        if answer.key in ("arguments.nbtpath.nothing_found", "argument.entity.notfound.entity"):
            return None
        value = read_data(answer)
        if self._takes_paths:
            return value
        return value.get(key) if isinstance(value, dict) else None

    async def teleport(
        self, to: Vec3, yaw: float = 0, pitch: float = 0, dimension: str | None = None
    ) -> None:
        """Returns once the bot has heard of it. Raises `Unavailable`."""
        bot, line = self.bot, "tp @s " + " ".join(f"{each:.9f}" for each in (*to, yaw, pitch))
        if dimension not in (None, bot.status().dimension):
            line = f"execute in {with_namespace(dimension or '')} run {line}"
        before = bot.diagnostics().corrections

        def arrived() -> bool:
            near = bot.status().position.distance(to) < 1
            return near and bot.diagnostics().corrections != before

        answer = await self.ask(line, arrived)
        if not (answer.succeeded or arrived()) and answer.text:
            raise Unavailable(f"the server does not take /tp: {answer.text}")
        if not await self.until(arrived):
            raise Unconfirmed(f"the bot did not hear of its teleport to {to.cell}")

    async def set_mode(self, mode: str) -> None:
        def changed() -> bool:
            return self.bot.status().game_mode == mode

        if not changed():  # Vanilla would not answer.
            answer = await self.ask(f"gamemode {mode}", changed)
            if not await self.until(changed):
                raise Unavailable(f"the server did not change the mode to {mode}: {answer.text}")

    async def until(
        self, condition: Callable[[], object], seconds: float = PATIENCE_SECONDS
    ) -> bool:
        """For news to reach the bot. Raises `Disconnected` if `condition` does."""
        deadline = trio.current_time() + seconds
        while not condition():
            if trio.current_time() >= deadline:
                return False
            await trio.sleep(TICK / 2)
        return True

    async def _probe(self, line: str) -> Answer:
        try:
            return await self.ask(line)
        except Silence:
            return Answer("", (), "")


def read_data(answer: Answer) -> Any:
    """Raises `Unavailable` unless it is the answer to `/data get`."""
    if not (answer.key.startswith("commands.data.") and answer.key.endswith(".query")):
        raise Unavailable(f"the server does not give its data: {answer.text}")
    try:
        return snbt.parse(answer.arguments[-1])
    except (ValueError, IndexError) as error:
        raise Unavailable(f"the server's data is too long or cannot be read: {error}") from None
