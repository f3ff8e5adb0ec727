from actors import Opened, Vec3, one_line
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act import useitem
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.menus import lines_from_server, menu_opened
from gateway.tools.shared.places import cell_of

_SWITCHES = frozenset({"open", "powered"})


async def run(call: Call, arguments: ActArguments) -> Result:
    target = arguments.who or arguments.point
    if target is None:
        return await useitem.run(call, arguments)
    if arguments.name:
        with naming("name"):
            call.bot.item_named(arguments.name)
    with menu_opened(call.bot) as menu:
        if isinstance(target, str):
            result = await _entity(call, target, arguments)
        else:
            result = await _block(call, target, arguments)
    return result | menu


async def _block(call: Call, point: Vec3, arguments: ActArguments) -> Result:
    call.so_far = lambda: {"at": cell_of(point)}
    used = await call.bot.use_block(
        point, arguments.name, force=arguments.force, progress=call.progress
    )
    return {
        "usedBlock": used.block,
        "at": cell_of(point),
        "now": used.now,
        "changed": used.changed,
        "toggled": not _SWITCHES.isdisjoint(used.changed),
        **_window(used.opened),
        **CONFIRMED,
    }


async def _entity(call: Call, who: str, arguments: ActArguments) -> Result:
    with naming("who"):
        used = await call.bot.use_entity(
            who, arguments.name, force=arguments.force, progress=call.progress
        )
    return {
        "usedEntity": used.name,
        "distance": round(used.distance, 1),
        "effects": used.effects,
        **({"chat": lines_from_server(used.chat)} if used.chat else {}),
        **_window(used.opened),
        **CONFIRMED,
    }


def _window(opened: Opened | None) -> Result:
    if opened is None:
        return {}
    return {
        "opened": {"source": "server", "title": one_line(opened.title, 100)},
        "slots": opened.slots,
        "contents": opened.contents,
        "note": "the window stays open until it is closed or the body is needed",
    }


MODE = Mode(
    "use",
    "who|x|hold name force",
    "right-click who or x,y,z",
    run,
    """Walk into reach of `who` or the block at x,y,z and right-click, holding `name` if given. A
    block returns `usedBlock`, `now`, the properties that `changed` and `toggled`; an entity
    `usedEntity`, the `effects` seen and the server's `chat`. A window is read (`opened`, `slots`,
    `contents`, `menu`) and stays open for `mc_menu`. If the server shows no effect, the outcome is
    `unknown`. A bucket fills or empties the cell at x,y,z, here and in `place`. With no target
    it is `useitem`. What is known to explode or kill, such as a bed in the Nether, needs `force`,
    here and in `useitem` and `place`.""",
)
