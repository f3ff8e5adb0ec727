import attrs

from actors import Bot, EventKind, Status
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument
from gateway.session.instructions import Instructions, memory_problems
from gateway.session.session import Session, Timings
from gateway.tools.shared import views
from gateway.tools.shared.places import exact


@attrs.frozen(kw_only=True)
class Arguments:
    reset_perf: bool = argument(default=False)


async def run(call: Call, arguments: Arguments) -> Result:
    bot, session = call.bot, call.session
    if arguments.reset_perf:
        session.timings = Timings()
    call.notes += [*session.problems, *memory_problems(session)]
    state, status, timings = bot.connection, views.status_or_none(bot), session.timings
    common = {
        **views.whereabouts(bot),
        **views.activity(bot),
        "watching": bot.watchdog.armed,
        "phase": state.phase,
        "lastError": state.last_error,
        "undecoded": dict(state.undecoded),
        "stats": _stats(session),
        "perf": {"calls": dict(timings.calls), "longestMs": dict(timings.longest_ms)},
        "promptInjection": _prompt(session.part(Instructions)),
    }
    if status is None:
        return common | {"terrainCache": None, "hint": views.offline_hint(bot)}
    return common | _body(bot, status)


def _body(bot: Bot, status: Status) -> Result:
    state, inside = bot.connection, bot.diagnostics()
    return {
        "version": state.version and state.version.name,
        "serverBrand": state.brand,
        "encrypted": state.encrypted,
        "chatSigned": state.chat_signed,
        "physicsEnabled": inside.physics_running,
        "controlState": dict.fromkeys(inside.keys, True),
        "position": exact(status.position),
        "velocity": exact(status.velocity),
        "onGround": status.on_ground,
        "inWater": status.in_water,
        "submerged": status.submerged,
        "ticks": inside.ticks,
        "worstTickLatenessMs": round(inside.worst_tick_lateness * 1000),
        "corrections": inside.corrections,
        "terrainCache": {"chunks": inside.chunks, "entities": inside.entities},
        "scheduler": {"doing": bot.doing},
    }


def _prompt(instructions: Instructions) -> Result:
    return {
        "items": [item.rel for item in instructions.prompt.items],
        "characters": len(instructions.text),
        "reason": instructions.reason,
    }


def _stats(session: Session) -> Result:
    recent, totals = session.bot.events.recent(), session.bot.events.totals
    return {
        "connects": session.bot.connection.connects,
        "deaths": totals["died"],
        "chats": totals[EventKind.CHAT],
        "lastEventAt": recent[-1].at if recent else None,
        "timeouts": session.budgets_spent,
    }


TOOL = Tool(
    "mc_diag",
    "Internal state, for debugging.",
    Arguments,
    run,
    read_only=True,
    reference="""
        The connection's `phase`, the kinds of packet that went `undecoded`, held keys
        (`controlState`), exact `position` and `velocity`, `corrections` (teleports since spawning),
        the worst tick lateness, and in `perf` each tool's calls and longest time.
        `promptInjection` says what memory added to the instructions.
    """,
)
