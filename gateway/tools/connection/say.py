import attrs

from actors import Unconfirmed
from actors.jobs import Repeat
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import argument
from gateway.session.whispering import check_may_whisper


@attrs.frozen(kw_only=True)
class Arguments:
    message: str = argument(required=True, also=("text",))
    to: str | None = argument("Whisper to this player", also=("player",))


async def run(call: Call, arguments: Arguments) -> Result:
    await as_step(call, arguments)
    said = call.progress.said

    def sent() -> Result:
        return {"sent": " ".join(said), "pieces": len(said)}

    call.so_far = sent
    call.to_continue = lambda: 'chat is paced; repeat the call with what is not in "sent"'
    if not (
        await call.bot.say(arguments.message, to=arguments.to, progress=call.progress)
    ).confirmed:
        if call.in_plan:  # Trying again could only say it twice.
            return sent()
        raise Unconfirmed(
            "the message was sent, but the server did not show it back to us",
            hint="we may be muted, or the player away; read mc_events before saying it again",
        )
    return {**sent(), **CONFIRMED}


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    call.bot.check_speech(arguments.message, arguments.to)
    if arguments.to is not None:
        await check_may_whisper(call.session)
    return Repeat()


TOOL = Tool(
    "mc_say",
    "Say something in chat.",
    Arguments,
    run,
    sets=("core",),
    step_names={"say": {}},
    as_step=as_step,
    reference="""
        Up to 2000 characters, put on one line, split into `pieces` that the game accepts and paced
        to avoid a kick. `sent` is what went out. It is confirmed when the server shows it back.
        A leading `/` is refused: use `mc_command`.

        `to` is an account name. A whisper needs the server's command for it, usually `msg`, on the
        whitelist. It is confirmed when the server shows it as sent to that player.
    """,
)
