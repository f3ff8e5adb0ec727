"""One run, from joining to leaving everything as it was found."""

import logging
from collections.abc import Awaitable, Callable, Mapping

import attrs
import trio

from actors.auto import Reflexes
from actors.bot import Bot, open_bot
from actors.connection import Dial
from actors.game import game_data
from actors.movement import TravelRules
from actors.runtime import BodyError, Disconnected, Reason, plain_failure
from actors.selftest.box import Box, check_place
from actors.selftest.checks import CHECKS, Check
from actors.selftest.console import Console, Silence
from actors.selftest.judge import Judge
from actors.selftest.player import Player, clear_effects, clear_inventory
from actors.selftest.results import NotInVersion, Outcome, Refused, Report, Result, Unavailable
from actors.selftest.room import Room
from actors.selftest.scene import Scene
from actors.settings import Settings

CHECK_SECONDS = 90.0
REJOIN_SECONDS = 120.0
RESTORE = "restore"
"""The name of the failure that is added if something could not be put back."""
_BETWEEN_JOINS_SECONDS = 5.0
"""Paper turns away a second connection within four."""
_LOGIN_SECONDS = 2.0
_RESTORE_ATTEMPTS = 5
_FULL = 20

logger = logging.getLogger(__name__)


@attrs.define
class SelfTest:
    """`join` connects the bot that it is given, at the start and after a lost connection."""

    join: Callable[[Bot], Awaitable[object]]
    box: Box
    settings: Settings = attrs.Factory(Settings)
    dial: Dial | None = None
    checks: Mapping[str, Check] = CHECKS
    on_result: Callable[[Result], object] = lambda _: None
    report: Report = attrs.field(factory=Report, init=False)
    _playing: trio.CancelScope = attrs.field(factory=trio.CancelScope, init=False)
    _untried: list[str] = attrs.field(factory=list, init=False)
    _console: Console = attrs.field(init=False)
    _room: Room | None = attrs.field(default=None, init=False)
    _player: Player | None = attrs.field(default=None, init=False)

    def stop(self) -> None:
        """Skip the remaining checks. `run` returns once everything is put back."""
        self._playing.cancel()

    async def run(self) -> Report:
        """A cancel acts as `stop` does, and `report` is then still complete."""

        async def stop_when_cancelled() -> None:
            try:
                await trio.sleep_forever()
            finally:
                self.stop()

        self._untried = list(self.checks)
        with plain_failure():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(stop_when_cancelled)
                with trio.CancelScope(shield=True):
                    async with open_bot(settings=self._bot_settings(), dial=self.dial) as bot:
                        await self._run(bot)
                nursery.cancel_scope.cancel()
        return self.report

    def _bot_settings(self) -> Settings:
        usual = self.settings
        return attrs.evolve(
            usual,
            connection=attrs.evolve(usual.connection, reconnect=False),
            travel=TravelRules(parkour=True),
            reflexes=Reflexes(enabled=False),
            limits=attrs.evolve(
                usual.limits,
                protected=usual.limits.protected + self.box.walls,
                shared=(self.box.room,),
                staged=(self.box.room,),
            ),
            memory_dir=None,  # Or it would take up the unfinished jobs there.
        )

    async def _run(self, bot: Bot) -> None:
        # The box's walls are protected from the bot's hands, but commands build them.
        limits = attrs.evolve(self.settings.limits, allow_all_commands=True)
        self._console, report = Console(bot, limits), self.report
        try:
            with self._playing:
                await self._play(bot)
            if self._playing.cancelled_caught:
                report.stopped = "interrupted"
        except BodyError as error:
            report.stopped = _worded(error)
            if isinstance(error, Silence):
                await bot.disconnect()
        finally:
            report.results += [
                Result(name, Outcome.SKIP, f"not run: {report.stopped}") for name in self._untried
            ]
            await self._restore()

    async def _play(self, bot: Bot) -> None:
        console = self._console
        await self.join(bot)
        state = bot.connection
        if not (state.online and state.version):
            raise Refused("the server shows a prompt", hint="see acceptCodeOfConduct")
        game = game_data(state.version.name)
        self.report.server = {
            "version": state.version.name,
            "protocol": state.version.protocol,
            "brand": state.brand,
        }
        if self.settings.connection.login_command:
            await trio.sleep(_LOGIN_SECONDS)
        await console.probe_server()
        check_place(bot, game, self.box, self.settings.limits)
        player, room = await Player.read(console, game, self.box), Room(console, game, self.box)
        self._room = room
        if not await console.until(lambda: room.is_in_sight, 2):
            self._player = player
            await room.visit()
        await room.inspect()
        await player.check_can_stash()
        self._player = player
        await room.visit()
        await room.build()
        await player.stash_inventory()
        await room.empty()
        judge = Judge(console)
        await judge.try_controls(self.box.at)
        while self._untried:
            name = self._untried[0]
            result = await self._try(name, Scene(console, judge, room, game))
            del self._untried[0]
            if result:
                self.report.results.append(result)
                self.on_result(result)
            await self._rejoin_if_lost()

    async def _try(self, name: str, scene: Scene) -> Result | None:
        try:
            await self._reset(scene.room)
            with trio.move_on_after(CHECK_SECONDS) as scope:
                await self.checks[name](scene)
        except Refused:
            raise
        except NotInVersion:
            return None
        except Silence as error:
            await self._console.bot.disconnect()  # So that a late answer cannot reach us.
            return Result(name, Outcome.SKIP, error.why)
        except BodyError as error:
            skipped = isinstance(error, Unavailable) or error.reason == Reason.NOT_ALLOWED
            return Result(name, Outcome.SKIP if skipped else Outcome.FAIL, error.why)
        except Exception as error:
            logger.exception("the check %s crashed", name)
            return Result(name, Outcome.FAIL, f"crashed: {error!r}")
        if scope.cancelled_caught:
            return Result(name, Outcome.FAIL, f"not done after {CHECK_SECONDS:g} s")
        if not scene.confirmed:
            return Result(name, Outcome.SKIP, "the server confirmed nothing")
        return Result(name, Outcome.PASS, "; ".join(scene.confirmed))

    async def _reset(self, room: Room) -> None:
        console = self._console
        await room.empty()
        await clear_inventory(console)
        await console.until(lambda: not console.bot.belongings().slots)
        if console.bot.status().effects:
            await clear_effects(console)
        await self._refresh()

    async def _refresh(self) -> None:
        status = self._console.bot.status()
        if status.health < _FULL:
            await self._console.ask("effect give @s instant_health 1 3 true")
        if status.food < _FULL:
            await self._console.ask(f"effect give @s saturation 1 {_FULL - 1} true")

    async def _rejoin_if_lost(self) -> None:
        bot = self._console.bot
        deadline = trio.current_time() + REJOIN_SECONDS
        # A permissions plugin can pass a player off as an operator, whom the server then kicks.
        self._console.paced |= "spam" in (bot.connection.last_error or "").lower()
        while not bot.connection.online:
            await trio.sleep(_BETWEEN_JOINS_SECONDS)
            try:
                await self.join(bot)
            except BodyError as error:
                problem = error.why
            else:
                problem = "the server shows a prompt"
            if not bot.connection.online and trio.current_time() > deadline:
                raise Refused(f"the connection was lost, and we cannot join again: {problem}")

    async def _restore(self) -> None:
        room, player = self._room, self._player
        if room is None or player is None:
            return
        problem = ""
        for _ in range(_RESTORE_ATTEMPTS):
            try:
                await self._rejoin_if_lost()
            except Refused as error:
                problem = error.why
                break
            try:
                await self._put_back(room, player)
                return
            except BodyError as error:
                problem = error.why
                if isinstance(error, Silence | Disconnected):
                    await self._console.bot.disconnect()
        self.report.results.append(Result(RESTORE, Outcome.FAIL, _by_hand(problem, room, player)))

    async def _put_back(self, room: Room, player: Player) -> None:
        try:
            if player.stashed:
                await self._reselect_slot(room, player)
                await room.visit()
                await player.restore_inventory()
            await room.close()  # Not while the barrels hold the only copies.
        finally:
            if self._console.bot.connection.online:
                await player.restore_place_and_mode()
                await player.restore_levels_and_effects()

    async def _reselect_slot(self, room: Room, player: Player) -> None:
        """It needs a working bot, and getting the inventory back must not depend on that."""
        try:
            try:
                await self._reset(room)
            except Refused:
                await room.visit()
            if self._console.bot.belongings().held_slot != player.held_slot:
                with trio.move_on_after(CHECK_SECONDS):
                    await player.reselect_slot()
        except Silence:
            raise
        except Exception:
            logger.exception("the hotbar slot could not be selected again")


def _worded(error: BodyError) -> str:
    return error.why + (f" ({error.hint})" if error.hint else "")


def _by_hand(problem: str, room: Room, player: Player) -> str:
    parts = [f"not everything was put back: {problem}"]
    if player.stashed:
        if player.barrels:
            barrels = " and ".join(map(str, player.barrels))
            parts.append(f"The bot's items are in the barrel at {barrels}; take them out first")
        parts.append(f"It had {player.levels} levels")
    if commands := room.commands_to_close():
        parts.append(f"These put the box back: {' ; '.join(commands)}")
    found = player.status
    parts.append(
        f"The bot was at {player.position.cell} in {found.dimension}, in {found.game_mode}"
    )
    return ". ".join(parts)
