"""The actions on what the body remembers by itself: places, chat and events."""

from collections.abc import Awaitable, Callable, Mapping
from types import MappingProxyType

from actors import BodyError, EventKind, Reason
from gateway.calls.tool import Call, Result
from gateway.common.arguments import needed
from gateway.common.quoting import quoted
from gateway.tools.memory.kit_memory.fields import Arguments
from gateway.tools.shared import memories


async def _places(call: Call, arguments: Arguments) -> Result:
    if doubt := call.bot.recall.doubt:
        call.notes.append(
            f'this may be a world whose places we have, but {doubt}; if it is, call "sameWorld"'
        )
    return await memories.places(call.bot, arguments.query, arguments.limit)


async def _mark(call: Call, arguments: Arguments) -> Result:
    spot = await call.bot.recall.name_place(needed("name", arguments.name), arguments.point)
    return {"marked": spot.name, "position": spot.position._asdict()}


async def _forget(call: Call, arguments: Arguments) -> Result:
    what = arguments.name or arguments.needed_point('forget, without "name",').cell
    if not await call.bot.recall.forget(what):
        raise BodyError(
            f"no place {quoted(str(what), 80)} is remembered in this dimension",
            reason=Reason.NO_TARGET,
            hint='action "places" lists them',
        )
    return {"forgotten": str(what)}


async def _share(call: Call, arguments: Arguments) -> Result:
    recall, point = call.bot.recall, arguments.needed_point("share")
    if arguments.ok is not False:
        return {"shared": memories.share_row(await recall.share(point))}
    if not (ended := await recall.unshare(point)):
        raise BodyError(
            f"nothing is shared at {point.cell}",
            reason=Reason.NO_TARGET,
            hint='action "places" lists what is',
        )
    return {"unshared": list(map(memories.share_row, ended))}


async def _same_world(call: Call, _: Arguments) -> Result:
    await call.bot.recall.same_world()
    return {"text": "Its places, chests and jobs hold here."}


def _history(*kinds: EventKind) -> Callable[[Call, Arguments], Awaitable[Result]]:
    return lambda call, given: memories.history(
        call.bot, kinds, given.query, given.name, given.limit
    )


ACTIONS: Mapping[str, Callable[[Call, Arguments], Awaitable[Result]]] = MappingProxyType(
    {
        "places": _places,
        "mark": _mark,
        "forget": _forget,
        "share": _share,
        "sameWorld": _same_world,
        "chat": _history(EventKind.CHAT, EventKind.SYSTEM),
        "events": _history(EventKind.DAMAGE, EventKind.LIFECYCLE),
    }
)
