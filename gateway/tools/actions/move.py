import attrs

from actors import Vec3
from actors.jobs import Repeat
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import Reading, argument
from gateway.settings.config import BUDGET_RANGE
from gateway.tools.shared.places import Destination, OnGround, cell_of, distance_to
from gateway.tools.shared.views import air_points


@attrs.frozen(kw_only=True)
class Arguments(OnGround):
    mode: str | None = argument(
        "Default: fly in creative, else walk. swim with no x,y,z surfaces",
        choices=("walk", "fly", "jump", "swim"),
    )
    budget_ms: int | None = argument(clamp=BUDGET_RANGE)


async def run(call: Call, arguments: Arguments) -> Result:
    call.shorten_budget(arguments.budget_ms or call.session.config.values.move_budget_ms)
    if arguments.mode == "jump":
        await call.bot.jump()
        return {"position": cell_of(call.bot.status().position)}
    if arguments.mode == "swim" and arguments.x is None:
        return await _surface(call)
    target = arguments.destination(arguments.mode or "moving")
    usual = "fly" if call.bot.status().game_mode in ("creative", "spectator") else "walk"
    return await (_fly if (arguments.mode or usual) == "fly" else _walk)(call, target)


async def _walk(call: Call, target: Destination) -> Result:
    bot, progress, start = call.bot, call.progress, call.bot.status().position

    def so_far() -> Result:
        extras = {
            "dug": len(progress.dug),
            "pillared": len(progress.placed),
            "repathCount": progress.replans,
            "swam": progress.swam,
        }
        return {
            **_journey(call, bot.ground_at(target)),
            "moved": round(bot.status().position.distance(start), 1),
            "via": "swim" if progress.swam else "pathfinder",
            **{key: value for key, value in extras.items() if value},
        }

    call.so_far = so_far
    call.to_continue = lambda: "repeat the call to continue; mc_goal goto needs only one call"
    await bot.walk_to(target, progress=progress)
    return {**so_far(), "arrived": True, **CONFIRMED}


async def _fly(call: Call, target: Destination) -> Result:
    def so_far() -> Result:
        x, y, z = target
        journey = _journey(call, call.bot.ground_at(target) if y is None else Vec3(x, y, z))
        return journey | {"distance": journey["remaining"]}

    call.so_far = so_far
    await call.bot.fly_to(target)
    return {**so_far(), "arrived": True, **CONFIRMED}


async def _surface(call: Call) -> Result:
    before = call.bot.status()

    def so_far() -> Result:
        now = call.bot.status()
        return {
            "inWater": now.in_water,
            "submerged": now.submerged,
            "air": air_points(now),
            "airBefore": air_points(before),
            "rose": round(now.position.y - before.position.y, 1),
            "position": cell_of(now.position),
        }

    call.so_far = so_far
    await call.bot.surface(progress=call.progress)
    return {**so_far(), **CONFIRMED}


def _journey(call: Call, target: Vec3) -> Result:
    here = call.bot.status().position
    return {
        "arrived": False,
        "position": cell_of(here),
        "remaining": distance_to(target, here),
        "ms": call.elapsed_ms,
    }


def reads(arguments: Arguments) -> Reading:
    place = "" if arguments.mode == "jump" else "x"
    return Reading(arguments.mode or "moving", f"mode {place} budgetMs")


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    if arguments.mode == "jump" or (arguments.mode == "swim" and arguments.x is None):
        return Repeat()
    point = arguments.destination(arguments.mode or "moving")
    return Repeat() if arguments.mode == "fly" else ("goto", {"point": point})


TOOL = Tool(
    "mc_move",
    "Go to a nearby x,z (y: feet, or else ground); may dig and place blocks. Far: mc_goal goto.",
    Arguments,
    run,
    reads=reads,
    acts=True,
    sets=("core",),
    gated=True,
    step_names={"move": {}, "goto": {}, "travel": {}} | {m: {"mode": m} for m in ("jump", "swim")},
    outcome_text=True,
    as_step=as_step,
    reference="""
        `arrived`, `position`, `remaining` (blocks, in a straight line) and `ms`. Walking ends
        within 1.6 blocks of the target and adds `moved`; it swims, climbs and opens doors as
        needed, so `swim` to a target is the same. Each block dug or placed is in `changes`.
        `fly` needs creative or spectator mode. With no `y`, or walking to one in mid-air, it ends
        on the ground there.
        Surfacing returns `inWater`, `submerged` and `air`.
    """,
)
