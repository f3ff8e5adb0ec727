"""`mcbody doctor`: can we play on this server, and if not, where does it go wrong?"""

import os

import attrs
import trio

from actors import (
    AccountStore,
    AuthServices,
    BodyError,
    Bot,
    Dial,
    Reflexes,
    one_line,
    open_bot,
    parse_address,
)
from actors.runtime import off_loop
from gateway.common.checked import CHECKED_AGAINST
from gateway.common.quoting import quoted, word
from gateway.process.logs import start_logging
from gateway.session.session import Session
from gateway.settings.config import read_config
from gateway.settings.environment import Environment, Misuse, read_environment
from gateway.settings.flags import FAILURE, SUCCESS, Parser

_STEPS = ((2, 0), (-2, 0), (0, 2), (0, -2))
_STEP_SECONDS = 5.0
_LEAST_STEP = 0.5
_LISTENING_SECONDS = 2.0


@attrs.frozen
class Checkup:
    address: str
    version: str | None = None
    account: str | None = None


def main(words: list[str]) -> int:
    parser = Parser()
    parser.add_argument("address", metavar="HOST[:PORT]")
    parser.add_argument("--version")
    parser.add_argument("--account")
    flags = parser.parse_args(words)
    environment = read_environment(os.environ, flags.state_dir)
    start_logging(os.environ, environment.state_dir)
    checkup = Checkup(flags.address, flags.version, flags.account)
    return SUCCESS if trio.run(examine, environment, checkup) else FAILURE


async def examine(environment: Environment, checkup: Checkup, dial: Dial | None = None) -> bool:
    """Print each finding, and return whether we could play. Raises `Misuse`.

    It neither digs, builds nor speaks.
    """
    host, port, environment = aimed_at(checkup.address, environment)
    config = await off_loop(lambda: read_config(environment))
    for problem in config.problems:
        _report("warn", "config", problem)
    usual = config.values.settings(environment)
    settings = attrs.evolve(
        usual,
        connection=attrs.evolve(usual.connection, thorough=True, reconnect=False),
        travel=attrs.evolve(usual.travel, dig=False, place=False),
        reflexes=Reflexes(enabled=False),
        memory_dir=None,  # Or it would take up the unfinished jobs there.
    )
    services = AuthServices.from_environment(os.environ)
    store = AccountStore(environment.state_dir, environment.legacy_dir, services)
    async with open_bot(settings=settings, dial=dial) as bot:
        await _ping(bot, host, port)
        healthy = await _play(Session(bot, store, environment, config), host, port, checkup)
        _list_undecoded(bot)
        if quit := await bot.disconnect():
            how = "left" if quit.graceful else "the server did not let go, so we cut the link"
            _report("ok" if quit.graceful else "warn", "leave", how)
    return healthy


def aimed_at(address: str, environment: Environment) -> tuple[str, int | None, Environment]:
    """The host, the port, and `environment` without another host's login. Raises `Misuse`."""
    try:
        host, port = parse_address(address)
    except BodyError as error:
        raise Misuse(f"{error.why}; {error.hint}") from None
    login = environment.login_command if environment.may_log_in_to(host) else None
    return host, port, attrs.evolve(environment, login_command=login)


async def _ping(bot: Bot, host: str, port: int | None) -> None:
    """Only a warning if it fails, since some servers hide their status."""
    try:
        status = await bot.ping(host, port)
    except BodyError as error:
        _report("warn", "ping", error.why)
    else:
        players = f"{status.players_online}/{status.players_max} players"
        game = f"{quoted(status.version)}{_with(status.loader)}"
        _report("ok", "ping", f"{game}, protocol {status.protocol}, {players}")


async def _play(session: Session, host: str, port: int | None, checkup: Checkup) -> bool:
    bot, stage = session.bot, "join"
    try:
        await session.join(host, port, account=checkup.account, version=checkup.version)
        _report("ok", stage, _joined(bot))
        stage = "world"
        _report("ok", stage, _surroundings(bot))
        stage = "move"
        _report("ok", stage, await _step(bot))
        stage = "stay"
        await trio.sleep(_LISTENING_SECONDS)
        _report("ok", stage, f"still in the world after {bot.diagnostics().ticks} ticks")
    except BodyError as error:
        _report("FAILED", stage, error.why + (f" ({error.hint})" if error.hint else ""))
        return False
    return True


def _joined(bot: Bot) -> str:
    state = bot.connection
    if state.prompt and not state.online:
        raise BodyError(
            f"the server wants an answer to {quoted(state.prompt.title)}",
            hint="mc_connect can give one; acceptCodeOfConduct in config.json accepts rules",
        )
    version = state.version.name if state.version else "?"
    checked = ", ".join(CHECKED_AGAINST.get(version, ())) or "no other program"
    return (
        f"as {word(bot.status().name)} on {version}{_with(state.loader)} "
        f"(checked against {checked}); "
        f"brand {quoted(state.brand or '')}, {'' if state.encrypted else 'not '}encrypted"
    )


def _with(loader: str | None) -> str:
    return f" with the mod loader {loader}" if loader else ""


def _surroundings(bot: Bot) -> str:
    here = bot.status().position
    floor = bot.block_at(here.offset(0, -0.5, 0))
    return f"{bot.diagnostics().chunks} chunks; standing at {here.cell} on {floor}"


async def _step(bot: Bot) -> str:
    start, corrections = bot.status().position, bot.diagnostics().corrections
    failure = BodyError("no step in any direction got us anywhere", hint="move to open ground")
    for east, south in _STEPS:
        try:
            with trio.move_on_after(_STEP_SECONDS):
                await bot.walk_to(start.cell.offset(east, 0, south))
                if (moved := bot.status().position.distance(start)) >= _LEAST_STEP:
                    corrected = bot.diagnostics().corrections - corrections
                    return f"walked {moved:.1f} blocks with {corrected} corrections"
        except BodyError as error:
            failure = error
    raise failure


def _list_undecoded(bot: Bot) -> None:
    state = bot.connection
    for packet, why in state.undecoded.items():
        _report("warn", "decode", f"{packet}: {why}")
    if state.connects and not state.undecoded:
        _report("ok", "decode", "every packet was decoded")


def _report(verdict: str, stage: str, finding: str) -> None:
    print(f"{verdict:<7}{stage:<7}{one_line(finding, 1000)}")
