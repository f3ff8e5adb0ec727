"""The life of a serving process, whatever the mode: its bots, its features and its signals."""

import logging
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Any, Protocol

import attrs
import trio

from actors import AuthServices, BodyError
from actors.runtime import files, off_loop, plain_failure
from gateway.calls.actor import Gateway, open_gateway
from gateway.process.tuning import tune_collector
from gateway.session.session import Session
from gateway.settings.config import read_config
from gateway.settings.environment import Environment, Failure
from gateway.tools.sets import listed_tools

Opener = Callable[[Environment], AbstractAsyncContextManager[Gateway]]

_FILES, _FILES_A_BOT = 256, 10
"""A bot holds its link, a database with two logs, its jobs' locks and its clients' sockets."""

logger = logging.getLogger(__name__)


@attrs.frozen
class Service:
    environment: Environment
    gateways: Mapping[str, Gateway]
    """By the names of --bots. Without that flag there is one, named ""."""

    @property
    def gateway(self) -> Gateway:
        """The first, or the only one."""
        return next(iter(self.gateways.values()))

    async def start_up(self) -> None:
        """Get ready to play, and join the embedded world if there is one. Call it once."""
        for gateway in self.gateways.values():
            await gateway.start_up()
        tune_collector()
        self.gateway.session.background.start_soon(self._prepare)

    async def _prepare(self) -> None:
        """Have the path search ready before the first move needs it."""
        sessions = [gateway.session for gateway in self.gateways.values()]
        try:
            await sessions[0].bot.prepare()
        except BodyError as error:
            logger.warning("%s", error.why)
        # A world that is frozen with numba's objects could never be freed.
        if all(each.environment.simulated or not each.bot.connection.online for each in sessions):
            tune_collector()


Work = Callable[[Service], Awaitable[None]]


class Feature(Protocol):
    """Something that runs beside the bots, and is cancelled before they leave."""

    async def __call__(self, service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
        """Until it has started, it may raise `Misuse` or `Failure`. If unwanted, it returns."""


async def run(
    work: Work,
    features: Sequence[Feature],
    environment: Environment,
    sim_seed: int | None = None,
    bots: Sequence[str] = (),
) -> None:
    """Until `work` returns or a signal comes; then leave the game. Raises `Misuse` or `Failure`."""
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals, plain_failure():
        async with (
            open_service(features, environment, sim_seed, bots) as service,
            trio.open_nursery() as nursery,
        ):

            async def stop_on_signal() -> None:
                logger.info("stopping on %s", signal.Signals(await anext(signals)).name)
                nursery.cancel_scope.cancel()

            nursery.start_soon(stop_on_signal)
            await work(service)
            nursery.cancel_scope.cancel()


@asynccontextmanager
async def open_service(
    features: Sequence[Feature],
    environment: Environment,
    sim_seed: int | None = None,
    bots: Sequence[str] = (),
) -> AsyncIterator[Service]:
    """The bots, with the features running beside them."""
    _allow_files(_FILES + _FILES_A_BOT * len(bots))
    own = await _environments(environment, bots) if bots else {"": environment}
    with plain_failure():
        async with (
            _open_opener(environment, sim_seed) as opener,
            trio.open_nursery() as gateway_tasks,
        ):
            # A task each, so that they all leave the game at once.
            closing = trio.Event()
            gateways = {
                name: await gateway_tasks.start(_hold_open, opener(each), closing)
                for name, each in own.items()
            }
            service = Service(environment, gateways)
            if bots and sim_seed is None:
                for name, gateway in gateways.items():
                    await _select_account(name, gateway.session)
            async with trio.open_nursery() as nursery:
                for feature in features:
                    await nursery.start(feature, service)
                yield service
                nursery.cancel_scope.cancel()
            closing.set()


@asynccontextmanager
async def _open_opener(environment: Environment, sim_seed: int | None) -> AsyncIterator[Opener]:
    if sim_seed is None:
        services = AuthServices.from_environment(environment.variables)
        yield partial(open_gateway, services=services, tools=listed_tools(environment))
    else:
        from gateway.service import simulated  # Slow to import, and rarely wanted.

        async with simulated.open_world(sim_seed) as server:
            yield partial(simulated.open_gateway_in, server)


async def _hold_open(
    opening: AbstractAsyncContextManager[Gateway],
    closing: trio.Event,
    *,
    task_status: trio.TaskStatus[Gateway],
) -> None:
    async with opening as gateway:
        task_status.started(gateway)
        await closing.wait()


async def _environments(environment: Environment, bots: Sequence[str]) -> dict[str, Environment]:
    config = await off_loop(lambda: read_config(environment))
    shared = attrs.evolve(config.values, memory_per_session=False).memory_root(environment)
    return {
        name: attrs.evolve(environment, username=name, memory_dir=shared / "bots" / _folder(name))
        for name in bots
    }


def _folder(bot: str) -> str:
    return f"{bot}-bot" if files.WINDOWS and files.is_device(bot) else bot


def _allow_files(count: int) -> None:
    """macOS starts a process with 256, and Linux with 1024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def _select_account(name: str, session: Session) -> None:
    """With no stored account of that name, the bot is that offline player."""
    try:
        session.selected_account = (await session.accounts.find(name)).inner_id
    except BodyError as error:
        if error.reason != "unknown-account":
            raise Failure(f"--bots {name}: {error.why}") from None
