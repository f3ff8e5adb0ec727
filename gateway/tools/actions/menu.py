import attrs

from actors import BodyError, Reason
from actors.menus import Clicked, Mouse
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import BadArgument, argument, by_action, missing
from gateway.common.quoting import quoted
from gateway.tools.connection import command
from gateway.tools.shared.menus import lines_from_server, links_view, page_view
from gateway.tools.shared.places import cell_of

_LAST_SLOT = 32767
_MOST_LINKS = 12


@attrs.frozen(kw_only=True)
class Arguments:
    action: str = argument(default="show", choices=["show", "click", "close"])
    label: str | None = argument(also=("name", "item"))
    slot: int | None = argument(within=(0, _LAST_SLOT))
    button: str = argument(default="left", choices=[each.value for each in Mouse])
    to: int | None = argument("Slot to move it to", within=(0, _LAST_SLOT))


async def run(call: Call, arguments: Arguments) -> Result:
    await as_step(call, arguments)
    if arguments.action == "click":
        return await _click(call, arguments)
    menu = call.bot.menu
    if arguments.action == "close":
        return {"closed": True} if await menu.close() else {"closed": False, **_gone(call)}
    if page := await menu.show():
        if arguments.slot is not None and page.button(arguments.slot) is None:
            raise BadArgument(f'"slot" {arguments.slot} of this menu shows nothing')
        return {"menu": page_view(page, arguments.slot)}
    links = {"clickable": links_view(menu.links[-_MOST_LINKS:])} if menu.links else {}
    return {"menu": None, **_gone(call), **links}


def _gone(call: Call) -> Result:
    return {"gone": why} if (why := call.bot.menu.why_gone) else {}


async def _click(call: Call, arguments: Arguments) -> Result:
    menu = call.bot.menu

    async def check(text: str) -> None:
        call.so_far = lambda: {"command": text}
        if command.TOOL.name not in call.session.tool_names:
            raise BodyError(
                f"that would run {quoted(text, 80)}, and the user has left commands out",
                reason=Reason.NOT_ALLOWED,
                hint="ask the user",
            )
        await command.as_step(call, command.Arguments(command=text))

    call.to_continue = lambda: "it may have been clicked; see mc_events before clicking again"
    try:
        clicked = await menu.click(
            arguments.label,
            slot=arguments.slot,
            button=Mouse(arguments.button),
            to=arguments.to,
            check=check,
            progress=call.progress,
        )
    except BodyError as error:
        # In a plan nobody would see the page, and resuming would click on it.
        needs_page = error.reason in (Reason.CHANGED, Reason.NO_TARGET) and not call.in_plan
        if needs_page and (page := await menu.show()):
            call.so_far = lambda: {"menu": page_view(page)}
        raise
    return _report(clicked)


def _report(clicked: Clicked) -> Result:
    rest = {
        "command": clicked.command,
        "menu": clicked.page and page_view(clicked.page),
        "chat": lines_from_server(clicked.chat),
        "gained": clicked.gained,
        "lost": clicked.lost,
        "levels": clicked.levels,
        "experience": clicked.experience,
        "position": clicked.position and cell_of(clicked.position),
    }
    return {
        "clicked": {"source": "server", "label": clicked.label, "slot": clicked.slot},
        "followed": clicked.followed,
        **CONFIRMED,
        **{key: value for key, value in rest.items() if value},
    }


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    if arguments.action == "click" and arguments.label is None and arguments.slot is None:
        raise missing("label", 'click needs it, or "slot"')
    return None


TOOL = Tool(
    "mc_menu",
    "The open window (selector, shop, machine), or clickable chat.",
    Arguments,
    run,
    reads=by_action(show="slot", click="label|slot button to", close=""),
    acts=True,
    gated=True,
    as_step=as_step,
    reference="""
        `show` returns `menu`: its `title`, `type`, `slots`, `buttons` with their labels and lore,
        and a machine's `properties`. With `slot` it gives that button's lore in full. If none is
        open, `gone` says why, and `clickable` lists recent chat that can be followed. `click`
        clicks once, and only if the page is still as last shown. It returns what `followed`, with
        the new `menu`, `chat`, `gained`, `lost`, `levels`, `experience` or `position`; if nothing
        did, the outcome is `unknown`. With `to` or a shift, `label` may name a carried item. A
        label that no menu has is looked for in chat, and its `command` must pass as `mc_command`'s
        does. See [menus](../guides/plugins.md#menus).
    """,
)
