from functools import partial

import attrs

from actors.runtime import off_loop
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, argument, by_action, missing, needed
from gateway.settings import edit
from gateway.settings.config import Config, read_config


@attrs.frozen(kw_only=True)
class Arguments:
    action: str = argument(default="get", choices=["get", "set", "unset", "reset", "list"])
    path: str | None = argument()
    value: object = argument("Any JSON")


async def run(call: Call, arguments: Arguments) -> Result:
    environment, action = call.session.environment, arguments.action
    key = arguments.path and edit.known_key(arguments.path)
    if action == "reset":
        if key:
            raise BadArgument('"reset" restores every key; use "unset" for one')
        await off_loop(partial(edit.unset_keys, environment))
    elif action == "unset":
        key = needed("path", key, "unset needs a key")
        await off_loop(partial(edit.unset_keys, environment, key))
    elif action == "set":
        key = needed("path", key, "set needs a key")
        if arguments.value is None:
            raise missing("value", '"unset" restores the default')
        await off_loop(partial(edit.set_key, environment, key, arguments.value))
    config = await off_loop(partial(read_config, environment))
    values = edit.shown(config.values)
    result: Result = {"file": str(config.path), "lastError": "; ".join(config.problems) or None}
    if waiting := edit.needing_restart(call.session.config.values, config.values):
        result["restartNeeded"] = waiting
    if action == "list":
        return result | {"values": values, "defaults": edit.shown(Config())}
    if key:
        return result | {"path": key, "value": values[key]}
    return result | ({"reset": True} if action == "reset" else {}) | {"values": values}


TOOL = Tool(
    "mc_admin_config",
    "Read or change config.json. It cannot widen your permissions.",
    Arguments,
    run,
    reads=by_action(get="path", list="path", set="path value", unset="path", reset="path"),
    reference="""
        `get` returns `values`, or one `value` given `path`; `list` adds `defaults`. `set` checks
        `value` against [the key](configuration.md#configjson), `unset` restores one default and
        `reset` all. Comments and unknown keys are kept, and a file that cannot be parsed is never
        rewritten; `lastError` says what is wrong with it.

        `commandWhitelist`, `allowAllCommands` and a new protected area apply at once. Anything else
        needs a restart, and `restartNeeded` lists the other keys that differ from the start.

        Without `--allow-admin`, a change that would [widen what the model may
        do](../guides/security.md#permissions) fails with `not-allowed`, by `unset` and `reset` too.
    """,
)
