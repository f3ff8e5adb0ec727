from functools import partial
from typing import TYPE_CHECKING

import attrs

from actors import BodyError, Reason
from actors.runtime import BUDGET_SECONDS, off_loop
from gateway.calls.results import Outcome
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument, by_action, needed
from gateway.common.quoting import quoted

if TYPE_CHECKING:
    from gateway.instances import Status

_READY_SECONDS = BUDGET_SECONDS - 2


@attrs.frozen(kw_only=True)
class Arguments:
    """Jars, Java, its arguments, the address and the EULA are the user's: never add them here."""

    action: str = argument(
        default="list", choices=("list", "create", "start", "stop", "status", "reset")
    )
    name: str | None = argument()
    loader: str | None = argument(choices=("simulator", "vanilla", "paper", "fabric"))
    version: str | None = argument()
    preset: str = argument("test: flat, resettable", "test", choices=("test", "default"))
    seed: int | None = argument()
    port: int | None = argument(within=(1024, 65535))


async def run(call: Call, arguments: Arguments) -> Result:
    from gateway.instances import Instances

    if not call.session.environment.instances:  # Whoever embeds the gateway may list every tool.
        hint = "the user starts mcbody with --instances"
        raise BodyError("running servers is switched off", reason=Reason.NOT_ALLOWED, hint=hint)
    instances = Instances(call.session.environment.state_dir)
    if arguments.action == "list":
        listing = await off_loop(instances.list, abandon=True)
        call.notes += listing.problems
        shown = [_shown(status) for status in listing.instances]
        return {"instances": shown, "total": len(shown), "jars": listing.jars}
    name = needed("name", arguments.name, f"{arguments.action} needs it")
    work = {
        "create": partial(
            instances.create,
            loader=arguments.loader,
            version=arguments.version,
            preset=arguments.preset,
            seed=arguments.seed,
            port=arguments.port,
        ),
        "start": partial(instances.start, wait=_READY_SECONDS),
        "stop": partial(instances.stop),
        "status": partial(instances.status),
        "reset": partial(instances.reset),
    }[arguments.action]
    call.to_continue = lambda: 'it goes on; call mc_instance with action "status"'
    status = await off_loop(partial(work, name), abandon=True)
    result = _shown(status)
    if status.last_lines:
        result["serverLog"] = [quoted(line, 200) for line in status.last_lines]
    if arguments.action == "start" and not status.ready:
        waiting = {"outcomeText": "still starting", "hint": call.to_continue()}
        return result | {"outcome": Outcome.UNKNOWN} | waiting
    return result


def _shown(status: "Status") -> Result:
    keys = ("loader", "version", "preset", "host", "port")
    shown = {"name": status.name, "state": status.state}
    result: Result = shown | {key: getattr(status.manifest, key) for key in keys}
    if status.state == "running":
        result["ready"] = status.ready
    return result | ({"endedBy": status.ended_by} if status.ended_by else {})


TOOL = Tool(
    "mc_instance",
    "Create and run local servers. Join a ready one with mc_connect.",
    Arguments,
    run,
    reads=by_action(
        list="",
        create="name loader version preset seed port",
        **dict.fromkeys(("start", "stop", "status", "reset"), "name"),
    ),
    only_with="--instances",
    reference="""
        `name`, `state` (`free`, `running`, `stale` or `foreign`), `ready`, `host` and `port`.
        `create` makes a simulator, or uses one of the `jars` that `list` shows the user has
        supplied. No call can accept the EULA, name a jar or a Java, pass it arguments or listen
        beyond loopback. `reset` deletes the saves, of a stopped `test` server only. A slow start or
        stop goes on after the call. See [instances.md](../guides/instances.md).
    """,
)
