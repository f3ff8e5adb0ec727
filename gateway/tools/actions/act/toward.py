from actors.jobs import Repeat
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming, needed
from gateway.tools.actions.act.look import gaze_view
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.places import cell_of


async def run(call: Call, arguments: ActArguments) -> Result:
    who = needed("who", arguments.who, "toward needs a player or mob (mc_move goes to x, y and z)")
    bot = call.bot
    call.shorten_budget(arguments.budget_ms or call.session.config.values.move_budget_ms)
    call.so_far = lambda: {"position": cell_of(bot.status().position)}
    with naming("who"):
        if not arguments.approach:
            return gaze_view(await bot.look(who)) | call.so_far()
        gaze = await bot.approach(who, progress=call.progress)
    return {**gaze_view(gaze), **call.so_far(), **CONFIRMED}


MODE = Mode(
    "toward",
    "who approach",
    "walk up to who",
    run,
    """Walk up to `who`, wherever they go meanwhile, and face them; with `approach` false, only face
    them. Returns the keys of `look`, and `position`.""",
    needs="who",
    as_step=lambda *_: Repeat(),
)
