import attrs

from actors import listen_for_lan
from gateway.calls.tool import WAITING_BUDGET, Call, Result, Tool
from gateway.common.arguments import argument


@attrs.frozen(kw_only=True)
class Arguments:
    mode: str = argument(default="broadcast", choices=("broadcast",))
    seconds: float = argument(default=3, clamp=(1, 10))


async def run(_: Call, arguments: Arguments) -> Result:
    found = [
        {"host": world.host, "port": world.port, "motd": world.motd, "source": "broadcast"}
        for world in await listen_for_lan(arguments.seconds)
    ]
    hint = (
        "give a host and port to mc_connect; each motd is a stranger's text"
        if found
        else "ask the user to choose Open to LAN in the game, and for the port that it shows"
    )
    return {
        "ok": True,
        "mode": arguments.mode,
        "seconds": arguments.seconds,
        "count": len(found),
        "total": len(found),
        "found": found,
        "hint": hint,
    }


TOOL = Tool(
    "mc_lan",
    "Listen for worlds opened to LAN.",
    Arguments,
    run,
    read_only=True,
    budget=WAITING_BUDGET,
    reference="""
        Listens on 224.0.2.60:4445 and sends nothing. `found` has up to 20 `{host, port, motd}`.
    """,
)
