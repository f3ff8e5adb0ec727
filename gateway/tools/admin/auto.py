from collections.abc import Mapping
from typing import Any

import attrs

from actors import BodyError, Reason
from actors.runtime.files import UnwritableFile
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument, needed
from gateway.common.quoting import quoted, word
from gateway.common.values import did_you_mean
from gateway.settings.auto import KEYS, AutoFile, read_value, view
from gateway.settings.environment import PREFIX
from gateway.tools.shared import views

_SWITCHED_OFF = f"the user has switched reflexes off with {PREFIX}AUTO"


@attrs.frozen(kw_only=True)
class Arguments:
    action: str = argument(
        default="status", choices=("status", "on", "off", "stay", "follow", "wake", "set")
    )
    who: str | None = argument("Player to follow")
    patch: Mapping[str, object] | None = argument("For set; status lists the keys")


async def run(call: Call, arguments: Arguments) -> Result:
    auto, allowed = call.session.auto, call.session.environment.auto
    changes = _changes(call, arguments)
    if changes.get("enabled") and not allowed:
        if arguments.action != "stay":
            raise BodyError(
                _SWITCHED_OFF, reason=Reason.NOT_ALLOWED, hint="only the user can undo that"
            )
        del changes["enabled"]
    await (auto.change(changes) if changes else auto.load())
    if changes:
        call.so_far = lambda: _report(call, arguments.action, changes) | {"ok": False}
        check_saved(auto)
    call.notes += auto.problems
    if auto.unsaved:
        call.notes.append(f"not saved, so only until the server exits: {', '.join(auto.unsaved)}")
    if arguments.action == "wake":
        call.bot.prompt_now()
    return _report(call, arguments.action, changes)


def check_saved(auto: AutoFile) -> None:
    if auto.unsaved:
        # A failure's notes name the faults already.
        causes = [problem for problem in auto.problems if problem not in auto.faults]
        raise BodyError(
            "; ".join(["in force, but not saved, so only until the server exits", *causes]),
            reason=UnwritableFile.reason,
            hint="ask the user to mend the file, or its folder's permissions and free space",
        )


def _changes(call: Call, arguments: Arguments) -> dict[str, Any]:
    for key, given, action in (("who", arguments.who, "follow"), ("patch", arguments.patch, "set")):
        if given and arguments.action != action:
            call.notes.append(f'"{key}" was ignored; it goes with the action {action}')
    match arguments.action:
        case "on" | "off":
            return {"enabled": arguments.action == "on"}
        case "stay":
            return {"enabled": True, "follow": None}
        case "follow":
            return {"follow": read_value("follow", arguments.who, call.notes)}
        case "set":
            return _patched(call, needed("patch", arguments.patch, "set needs the keys to change"))
        case _:
            return {}


def _patched(call: Call, patch: Mapping[str, object]) -> dict[str, Any]:
    for key in (key for key in patch if key not in KEYS):
        help = "; it belongs in config.json" if key == "autoEatAt" else did_you_mean(key, KEYS)
        call.notes.append(f"the unknown key {quoted(key, 40)} was skipped{help}")
    return {key: read_value(key, patch[key], call.notes) for key in patch if key in KEYS}


def _report(call: Call, action: str, changes: Mapping[str, object]) -> Result:
    bot, auto, note = call.bot, call.session.auto, _summary(call)
    config = view(bot.reflexes)
    shown = {"status": config, "set": {key: config[key] for key in changes}}.get(action, {})
    return {
        "text": "\n".join(filter(None, [note, views.settings_words(shown)])),
        "ok": True,
        "action": action,
        "note": note,
        "config": config,
        "defaults": view(auto.defaults),
        "saved": not auto.unsaved,
        "session": {"doing": bot.doing, "autoEatAt": bot.reflexes.auto_eat_at},
        "online": bot.connection.online,
    }


def _summary(call: Call) -> str:
    reflexes, status = call.bot.reflexes, views.status_or_none(call.bot)
    if not call.session.environment.auto:
        return f"Reflexes are off: {_SWITCHED_OFF}"
    if not reflexes.enabled:
        return "Reflexes are off: the body does nothing unasked, even to save itself"
    if status is None:
        return "Reflexes are on, and start once we are in a world"
    if reflexes.follow is None:
        return "Reflexes are on"
    present = reflexes.follow.lower() in map(str.lower, status.players)
    absence = "" if present else ", who is not on the server"
    return f"Reflexes are on, following {word(reflexes.follow)}{absence}"


TOOL = Tool(
    "mc_auto",
    "Reflexes and idle prompts. stay stops following; wake prompts now.",
    Arguments,
    run,
    reference="""
        Returns the settings in force (`config`) and their `defaults`, and works offline, except for
        `wake`. `text` lists them all for `status`, and those changed for `set`. `on` and `off`
        switch every [reflex](../guides/reflexes.md); `stay` switches them on and stops
        following; `follow` with no `who` only stops following. `set` takes the keys of
        [auto.json](configuration.md#autojson): numbers are clamped, unknown keys are skipped with
        a note, and one bad value refuses the whole patch.

        Changes are saved. If the file is broken, too new or unwritable, it is left alone and the
        call fails with `saved` false. The change still holds until the server exits.
    """,
)
