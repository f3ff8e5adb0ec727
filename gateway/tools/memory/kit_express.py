import attrs

from actors.runtime import off_loop
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument
from gateway.pictures.links import FOLDER, Sharing


@attrs.frozen(kw_only=True)
class Arguments:
    path: str = argument(required=True)


async def run(call: Call, arguments: Arguments) -> Result:
    sharing = call.session.part(Sharing)
    path, inside = await off_loop(lambda: sharing.find(arguments.path))
    url = await sharing.link(path) if sharing.enabled else None
    notice = f'sharing is off ("expressEnabled" in config.json); the file is {path}'
    return {
        "text": url or notice,
        "enabled": sharing.enabled,
        "url": url or notice,
        "rel": f"{FOLDER}/{inside}",
        "abs": str(path),
    }


TOOL = Tool(
    "mc_kit_express",
    "A link for the user to a file in .mcp-mc-agent/.express/.",
    Arguments,
    run,
    sets=("pictures",),
    reference="""
        `path` is absolute, or starts at the workspace or the memory root. With `expressEnabled` the
        `url` is served until this server ends. Without, `enabled` is false and `url` is a notice
        that says where the file is. See [images.md](../guides/images.md#sharing).
    """,
)
