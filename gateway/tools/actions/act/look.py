from actors import Gaze
from actors.jobs import Repeat
from gateway.calls.tool import Call, Result
from gateway.common.arguments import missing, naming
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.places import exact, radians


async def run(call: Call, arguments: ActArguments) -> Result:
    point = arguments.point
    target = arguments.who or (point and point.centred)
    if target is None:
        raise missing("who", "look needs it, or x, y and z")
    with naming("who"):
        return gaze_view(await call.bot.look(target))


def gaze_view(gaze: Gaze) -> Result:
    return {
        "lookingAt": exact(gaze.target),
        "myEye": exact(gaze.eye),
        **radians(gaze.yaw, gaze.pitch),
        "note": "radians: yaw 0 is north and grows westwards; pitch grows upwards",
    }


MODE = Mode(
    "look",
    "who|x",
    "at who or x,y,z",
    run,
    """Face `who` (a player, or the nearest mob of a kind) or a point; whole numbers mean the middle
    of that block. Returns `lookingAt`, `myEye`, `yaw` and `pitch`.""",
    needs="who|point",
    as_step=lambda *_: Repeat(),
)
