import attrs

from actors import NetworkError
from gateway.calls.hints import hint_for
from gateway.calls.tool import WAITING_BUDGET, Call, Result, Tool
from gateway.common.arguments import argument, missing


@attrs.frozen(kw_only=True)
class Arguments:
    address: str | None = argument()
    port: int | None = argument(within=(1, 65535))
    timeout_ms: int = argument(default=5000, clamp=(1000, 10000))
    subserver: str | None = argument()


async def run(call: Call, arguments: Arguments) -> Result:
    address = arguments.address or call.session.environment.host
    if not address:
        raise missing("address", "write host or host:port")
    usual_port = None if arguments.address else call.session.environment.port
    host, port = call.session.locate(address, arguments.port or usual_port)
    asked = {"host": host, "port": port, "timeoutMs": arguments.timeout_ms}
    try:
        status = await call.bot.ping(
            host, port, subserver=arguments.subserver, timeout=arguments.timeout_ms / 1000
        )
    except NetworkError as error:
        hint = hint_for(error, call.session.tool_names)
        why = {"error": error.why, "code": error.code, "hint": hint}
        return {"ok": False, **asked, "elapsedMs": call.elapsed_ms, **why}
    return {
        "ok": True,
        **asked,
        "port": status.port,
        "elapsedMs": status.elapsed_ms,
        "handshakeMs": status.handshake_ms,
        "statusMs": status.status_ms,
        "latencyMs": status.latency_ms,
        **({"loader": status.loader} if status.loader else {}),
        "source": "the strings that follow are the server's own words",
        "version": status.version,
        "protocol": status.protocol,
        "players": {
            "online": status.players_online,
            "max": status.players_max,
            "sample": status.sample,
        },
        "motd": status.motd,
        "motdRaw": status.motd_raw,
        "hasFavicon": status.has_favicon,
    }


TOOL = Tool(
    "mc_ping",
    "A server's version and players, without joining.",
    Arguments,
    run,
    read_only=True,
    budget=WAITING_BUDGET,
    reference="""
        `ok`, `version`, `protocol`, `players`, `motd` and timings, and `loader` for Forge and
        NeoForge (Fabric shows only on joining). A server that cannot be reached
        is an answer, not an error: `ok` is false, with `error`, `code` (such as `ECONNREFUSED`)
        and `hint`. `address` defaults to `MC_HOST`; write IPv6 as `[::1]:25565`.
    """,
)
