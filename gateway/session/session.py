"""What the gateway keeps between calls."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import attrs
import trio

from actors import AccountStore, BodyError, Bot, EventKind, Reason, parse_address
from gateway.settings.auto import AutoFile
from gateway.settings.config import ConfigFile
from gateway.settings.environment import Environment
from gateway.settings.workspace import Workspace

Part = TypeVar("Part")


@attrs.define
class Timings:
    calls: Counter[str] = attrs.Factory(Counter)
    longest_ms: dict[str, int] = attrs.Factory(dict)

    def add(self, tool: str, ms: int) -> None:
        self.calls[tool] += 1
        self.longest_ms[tool] = max(ms, self.longest_ms.get(tool, 0))


@attrs.define
class Session:
    bot: Bot
    accounts: AccountStore
    environment: Environment
    config: ConfigFile
    """As it was when we started, but for what `LimitsReloader` has reloaded since."""
    tool_names: tuple[str, ...] = ()
    selected_account: str | None = None
    account_in_use: Mapping[str, Any] | None = None
    drops_reported: dict[EventKind, int] = attrs.Factory(dict)
    acting: int = 0
    """How many running calls may want the body."""
    budgets_spent: int = 0
    timings: Timings = attrs.Factory(Timings)
    background: trio.Nursery = attrs.field(init=False)
    """Of a gateway's session, and as long-lived."""
    auto: AutoFile = attrs.field(init=False)
    workspace: Workspace = attrs.field(init=False)
    _parts: dict[object, Any] = attrs.field(factory=dict, init=False)

    def __attrs_post_init__(self) -> None:
        self.auto = AutoFile(self.bot, self.environment, self.config.values)
        self.workspace = self.config.values.workspace(self.environment)

    def part(self, kind: Callable[["Session"], Part]) -> Part:
        """This session's one `kind(session)`, made when first wanted."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        part: Part = self._parts[kind]
        return part

    @property
    def problems(self) -> list[str]:
        """With the files of settings, when they were last read."""
        problems, halted = [*self.config.problems, *self.auto.problems], self.bot.limits.halted
        if halted and not any(problem in halted for problem in problems):
            problems.append(halted)
        return problems + ["nothing in the world is changed until that is mended"] * bool(halted)

    async def join(
        self,
        host: str,
        port: int | None,
        *,
        account: str | None = None,
        version: str | None = None,
        subserver: str | None = None,
        force: bool = False,
    ) -> None:
        """As `account`, else the selected one, else MC_USERNAME, else the store's default."""
        self._check_password_stays_home(host)
        connect = partial(
            self.bot.connect, host, port, version=version, subserver=subserver, force=force
        )
        chosen, offline_name = account or self.selected_account, self.environment.username
        if chosen is None and offline_name:
            await connect()
            self.account_in_use = {"innerID": None, "name": offline_name, "type": "offline"}
            return
        view = await self.accounts.find(chosen)
        await connect(
            identity=partial(self.accounts.identity, view.inner_id), account=view.inner_id
        )
        self.account_in_use = {"innerID": view.inner_id, "name": view.name, "type": view.type}

    def locate(self, address: str, port: int | None) -> tuple[str, int | None]:
        """The host and port, a port in `address` winning. Raises `BodyError`."""
        host, own_port = parse_address(address)
        if self.environment.simulated and host.lower() != self.environment.host:
            raise BodyError(
                f"{host} cannot be reached: with --sim there is only the embedded world",
                reason="simulated",
                hint=f'use the host "{self.environment.host}", or have the user drop --sim',
            )
        return host, own_port or port

    def _check_password_stays_home(self, host: str) -> None:
        if self.environment.login_command and not self.environment.may_log_in_to(host):
            raise BodyError(
                f"joining {host} would send it the login command meant for {self.environment.host}",
                reason=Reason.NOT_ALLOWED,
                hint="call mc_connect without a host, or have the user unset MC_LOGIN_COMMAND",
            )
