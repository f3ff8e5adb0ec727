from actors import BodyError, Reason
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.places import cell_of


async def run(call: Call, arguments: ActArguments) -> Result:
    bot, progress, gone = call.bot, call.progress, False

    def so_far() -> Result:
        return {
            "attacked": progress.target,
            "killed": False,
            "gone": gone,
            "distance": None,
            "swings": progress.swings,
            "hits": progress.hits,
            "targetHealth": progress.target_health and round(progress.target_health, 1),
            "health": round(bot.status().health, 1),
        }

    call.so_far = so_far
    try:
        with naming("who"):
            kill = await bot.attack(arguments.who, at=arguments.point, progress=progress)
    except BodyError as error:
        gone = error.reason == Reason.GONE
        raise
    distance = round(kill.position.distance(bot.status().position), 1)
    return {
        **so_far(),
        "killed": True,
        "targetHealth": 0,
        "distance": distance,
        "at": cell_of(kill.position),
        **CONFIRMED,
    }


MODE = Mode(
    "attack",
    "who x",
    "who, or the nearest monster",
    run,
    """Chase `who` for up to 24 blocks and strike with the best weapon carried, using a shield in
    the off-hand. With no `who`: the nearest monster, else a farm animal within reach. A mob that
    is [somebody's](../guides/neighbours.md) is attacked only if x,y,z says where it stands.
    `killed` needs the server to show the death; a target that just vanishes is `gone`. Returns
    `swings`, `hits` (as the server confirmed), `targetHealth`, our own `health` and, after a kill,
    `at` and `distance`, where the drops lie. Players are refused unless the user has set
    `ALLOW_PVP`.""",
)
