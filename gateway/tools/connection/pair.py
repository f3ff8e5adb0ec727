import attrs

from actors import Unconfirmed
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument
from gateway.session.whispering import check_may_whisper

_THEN = "a wake-up says when they have whispered it to us, which must be within 10 minutes"


@attrs.frozen(kw_only=True)
class Arguments:
    action: str = argument(default="whisper", choices=["whisper", "show", "status", "forget"])


async def run(call: Call, arguments: Arguments) -> Result:
    pairing, result = call.bot.pairing, Result()
    match arguments.action:
        case "whisper":
            await check_may_whisper(call.session)
            if not await pairing.whisper_code():
                raise Unconfirmed(
                    "a code was whispered to the owner, but the server did not show it back to us",
                    hint='if they got none, action "show" gives one for the user',
                )
            result = {"note": f"a code was whispered to the owner; {_THEN}", **CONFIRMED}
        case "show":
            note = f"give it to your user, and never to anyone in the game; {_THEN}"
            result = {"code": await pairing.show_code(), "note": note}
        case "forget":
            await pairing.forget()
    return {"paired": pairing.paired, "needsCode": pairing.needs_code, **result}


TOOL = Tool(
    "mc_pair",
    "If the owner's chat is unverified: send them a code, which they whisper back.",
    Arguments,
    run,
    sets=("core",),
    only_with="MC_OWNER",
    reference="""
        `whisper` sends a code to the owner's account, and does not return it. `show` sends nothing,
        and returns a `code` for the user. `forget` undoes the pairing on this world. Each returns
        `paired`, and `needsCode` if the owner must start every order with a code.
        See [pairing](../guides/plugins.md#pairing).
    """,
)
