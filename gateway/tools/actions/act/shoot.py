from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act.mode import ActArguments, Mode


async def run(call: Call, arguments: ActArguments) -> Result:
    progress = call.progress

    def so_far() -> Result:
        return {
            "target": progress.target,
            "arrows": progress.swings,
            "hits": progress.hits,
            "killed": False,
            "targetHealth": progress.target_health and round(progress.target_health, 1),
        }

    call.so_far = so_far
    with naming("who"):
        volley = await call.bot.shoot(
            arguments.who, at=arguments.point, count=arguments.count, progress=progress
        )
    return {**so_far(), "killed": volley.killed, **CONFIRMED}


MODE = Mode(
    "shoot",
    "who x count",
    "count arrows at who or x,y,z",
    run,
    """Shoot up to `count` arrows from a bow or a crossbow, from where the bot stands: at `who`,
    else at the point x,y,z, else at the nearest monster. With both, x,y,z says which `who`. It
    allows for drop and movement, and refuses if a player, a pet or a villager is in the line or
    behind the target. Returns the `arrows` and `hits` that the server showed, `killed` and
    `targetHealth`.""",
)
