import logging
from collections.abc import Mapping

import attrs

from actors import BodyError, Reason
from gateway.calls.jobs import unfinished_jobs
from gateway.calls.results import CONFIRMED, Outcome
from gateway.calls.tool import NO_BUDGET, Call, Result, Tool
from gateway.common.arguments import argument, missing
from gateway.session.instance_marker import InstanceMarker
from gateway.tools.shared import views

logger = logging.getLogger(__name__)


@attrs.frozen(kw_only=True)
class Arguments:
    host: str | None = argument("Default: the user's")
    port: int | None = argument(within=(1, 65535))
    subserver: str | None = argument("Handshake host, for proxies")
    account: str | None = argument("innerID")
    version: str | None = argument()
    force: bool = argument(default=False)
    button: str | None = argument("Answers the server's prompt")
    values: Mapping[str, str | bool | float] | None = argument("Its fields, by key")


async def run(call: Call, arguments: Arguments) -> Result:
    bot, session = call.bot, call.session
    call.notes += (known := session.problems)
    if session.environment.login_command and not session.environment.host:
        call.notes.append("MC_LOGIN_COMMAND is not sent until the user sets MC_HOST to its server")
    call.so_far = lambda: {"connected": bot.connection.online}
    if arguments.button or arguments.values:
        await bot.answer(arguments.button, arguments.values)
    else:
        await _join(call, arguments)
    call.notes += [problem for problem in session.problems if problem not in known]
    state = views.presence(bot)
    result = {"connected": state["online"], "account": session.account_in_use} | state
    if not state["online"]:
        reason = "prompt" if "prompt" in state else Reason.OFFLINE
        waiting = {"outcome": Outcome.UNKNOWN, "reason": reason, "hint": views.offline_hint(bot)}
        return result | waiting | {"outcomeText": "not in the world yet"}
    try:
        await session.part(InstanceMarker).write()
    except BodyError as error:
        logger.warning("%s", error.why)
    ready = bot.diagnostics().physics_running
    call.notes.extend(await unfinished_jobs(call))
    return result | {"chunksReady": ready, "watchdog": views.watchdog_word(bot), **CONFIRMED}


async def _join(call: Call, arguments: Arguments) -> None:
    session, defaults = call.session, call.session.environment
    if arguments.host:
        host, port = session.locate(arguments.host, arguments.port or defaults.port)
    elif defaults.host:
        host, port = session.locate(defaults.host, defaults.port)
        port = arguments.port or port
    else:
        raise missing("host", "MC_HOST is not set either (mc_lan finds worlds opened to LAN)")
    await session.join(
        host,
        port,
        account=arguments.account,
        version=arguments.version,
        subserver=arguments.subserver or defaults.subserver,
        force=arguments.force,
    )


TOOL = Tool(
    "mc_connect",
    "Join a server.",
    Arguments,
    run,
    budget=NO_BUDGET,
    sets=("core", "readonly"),
    reference="""
        Waits up to 45 s to spawn, then returns `connected`, `account`, `chunksReady`, `watchdog`
        (`armed` or `disarmed`) and what `mc_status` says of the bot; `notes` names any unfinished
        jobs. Asking again for the same server and account changes nothing unless `force`
        is set. `host` may carry a port. `MC_HOST`, `MC_PORT` and `MC_SUBSERVER` are the defaults;
        with no port at all, the host's SRV record is used, then 25565.

        The player is `account`, else the one chosen with `mc_accounts`, else the offline player
        `MC_USERNAME`, else the default account.

        On a modded server `loader` is `fabric`, `forge` or `neoforge`, here and in `mc_status`.

        If the server shows a dialog or a code of conduct, the result has `prompt`, with its
        `fields` and `buttons`. Call again with `button` (a label) and `values` to answer it.
    """,
)
