import attrs

from actors import BodyError, Reason
from actors.runtime import off_loop
from gateway.calls.results import Outcome
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import BadArgument, argument
from gateway.common.quoting import quoted
from gateway.settings.config import read_config
from gateway.tools.shared.menus import lines_from_server, menu_opened


@attrs.frozen(kw_only=True)
class Arguments:
    command: str = argument("Starts with /", required=True)


async def run(call: Call, arguments: Arguments) -> Result:
    await as_step(call, arguments)
    call.to_continue = lambda: "it may have been sent; read mc_events before repeating it"
    with menu_opened(call.bot) as menu:
        sent = await call.bot.command(arguments.command.strip())
    return {
        "sent": sent.command,
        "replies": lines_from_server(sent.replies),
        **menu,
        "outcome": Outcome.UNKNOWN,
        "outcomeText": "sent; servers do not confirm commands, so judge by the replies",
    }


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    command = arguments.command.strip()
    name = command[1:].partition(" ")[0]
    if not command.startswith("/") or not name or not name.isprintable():
        raise BadArgument('"command" must be one line: "/", a name, then its arguments')
    config = await off_loop(lambda: read_config(call.session.environment))
    if not config.whitelist().allows(name):
        raise BodyError(
            f"the command {quoted(name, 60)} is not on the whitelist",
            reason=Reason.NOT_ALLOWED,
            hint="mc_capabilities lists those allowed; only the user may change commandWhitelist",
        )
    return None


TOOL = Tool(
    "mc_command",
    "Run a server command that the user has whitelisted.",
    Arguments,
    run,
    gated=True,
    as_step=as_step,
    reference="""
        `replies` holds the server's lines that followed, and `menu` one that opened.
        The outcome is always `unknown`, since
        nothing confirms a command. It must be on the whitelist, and heed protected areas and
        `ALLOW_PVP`; see [configuration](configuration.md#commands).
    """,
)
