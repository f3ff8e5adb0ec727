from actors.workshop import Trading
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.items import described

_MOST_SHOWN = 40


async def run(call: Call, arguments: ActArguments) -> Result:
    work, option = Trading(), arguments.option
    call.so_far = lambda: {"times": work.times} if work.times else {}
    call.to_continue = lambda: f"repeat the call with count {max(arguments.count - work.times, 1)}"
    await call.bot.workshop.trade(
        arguments.who, option, arguments.count, report=work, progress=call.progress
    )
    terms = [
        f"{' and '.join(map(described, offer.price))} for {described(offer.goods)}"
        + " (sold out)" * offer.sold_out
        for offer in work.offers
    ]
    result = {"merchant": work.profession, **CONFIRMED}
    if option is None:
        lines = [f"option {number}: {line}" for number, line in enumerate(terms[:_MOST_SHOWN])]
        text = "\n".join([f"The {work.profession} takes:", *lines])
        return result | {"text": text, "total": len(terms)}
    text = f"Traded {terms[option]}, {work.times} of {arguments.count} times"
    return result | {"text": text + "; it has sold out" * work.sold_out, "times": work.times}


MODE = Mode(
    "trade",
    "who option count",
    "as enchant, with who",
    run,
    """List the offers of `who`, or take `option` `count` times. `who` is a profession such as
    `farmer`, `wandering_trader` or a name; by default, the merchant last asked, else the nearest.
    Returns how many `times` it traded, which is fewer if the offer sells out.""",
)
