from actors.jobs import Repeat
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import BadArgument, missing, naming
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.places import cell_of
from gateway.tools.shared.writings import lines_view


async def run(call: Call, arguments: ActArguments) -> Result:
    point, lines = arguments.point, arguments.lines
    if lines is None and (point or not arguments.title):
        raise missing("lines", "write needs a sign's lines, or a book's pages")
    if point is None:
        with naming("name"):
            book = await call.bot.write_book(
                lines or (), arguments.name, title=arguments.title, replace=arguments.force
            )
        signed = book.title is not None
        return {"pages": book.pages, "keptPages": book.kept, "signed": signed, **CONFIRMED}
    if arguments.title:
        raise BadArgument('"title" signs a book, so it does not go with "x", "y" and "z"')
    call.so_far = lambda: {"at": cell_of(point)}
    with naming("name"):
        sign = await call.bot.write_sign(point, lines or (), arguments.name, progress=call.progress)
    return {
        "at": cell_of(point),
        "side": "front" if sign.front else "back",
        "lines": lines_view(sign.lines),
        "placed": sign.placed,
        **({"clipped": sign.clipped} if sign.clipped else {}),
        **CONFIRMED,
    }


MODE = Mode(
    "write",
    "x lines name title force",
    "lines on a sign at x,y,z, else a book's pages",
    run,
    """With x,y,z, put up to 4 `lines` on the side of that sign that faces us, first placing `name`
    or any carried sign if none is there. Returns the `lines` that the server shows, `side`,
    `placed`, and `clipped`: the lines too wide to be seen whole. Without x,y,z, each of `lines` is
    a page, added to a carried book and quill (`name`); `force` replaces its pages, and `title`
    signs it. Returns `pages`, `keptPages` and `signed`.""",
    needs="lines|title",
    as_step=lambda call, arguments: Repeat() if arguments.point else None,
)
