from actors.workshop import Offer
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.common.quoting import word
from gateway.tools.actions.act.mode import STATION_RADIUS, ActArguments, Mode
from gateway.tools.shared.items import described, enchantments_of, site_of


async def run(call: Call, arguments: ActArguments) -> Result:
    site, option = site_of(arguments, STATION_RADIUS), arguments.option
    with naming("item" if arguments.item else "name"):
        done = await call.bot.workshop.enchant(
            arguments.item or arguments.name, option, site=site, progress=call.progress
        )
    offers = {index: offer for index, offer in enumerate(done.offers) if offer}
    result = {
        "text": "\n".join(_line(index, offer) for index, offer in offers.items()),
        "at": done.at._asdict(),
        "target": done.used[0].name,
        "lapisIn": sum(stack.count for stack in done.used[1:]),
        "options": [
            {"option": index, "level": o.level, "enchant": o.enchantment, "strength": o.strength}
            for index, o in offers.items()
        ],
        **CONFIRMED,
    }
    if done.got is None:
        return result
    return result | {
        "text": f"Got {described(done.got)} for {done.levels} levels and lapis",
        "enchanted": True,
        "option": option,
        "got": done.got.name,
        "enchants": enchantments_of(done.got),
    }


def _line(index: int, offer: Offer) -> str:
    clue = f"{word(offer.enchantment)} {offer.strength}" if offer.enchantment else "unknown"
    return f"option {index}: {clue}; needs level {offer.level}, costs {offer.price}"


MODE = Mode(
    "enchant",
    "x item|name option",
    "item, option (omit to see offers)",
    run,
    """At the enchanting table at x,y,z or within 8 blocks, list the `options` for `item`, or buy
    `option`, which costs one more than its number in levels and in lapis. Returns what it `got`
    and its `enchants`.""",
)
