from pathlib import Path
from types import MappingProxyType

import attrs

from actors import BodyError
from actors.runtime import off_loop
from actors.runtime.files import LARGEST_FILE
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, Reading, argument, missing, needed
from gateway.common.values import Document
from gateway.pictures.images import sources
from gateway.pictures.images.limits import LONGEST_SIDE
from gateway.pictures.images.process import ImageWorker
from gateway.pictures.images.sheet import data_uri, image_tag
from gateway.pictures.images.sources import SVG, Source
from gateway.pictures.save import OUT_FOLDER, show, write_picture
from gateway.settings.environment import MEMORY_FOLDER

MOST_TILES, LONGEST_LABEL, LONGEST_TITLE = 64, 40, 120
LARGEST_EMBEDDED = 96 * 1024
_SUFFIXES = MappingProxyType(
    {
        "image/png": (".png",),
        "image/jpeg": (".jpg", ".jpeg"),
        "image/gif": (".gif",),
        "image/webp": (".webp",),
        SVG: (".svg",),
    }
)
_READS = MappingProxyType(
    {
        "info": "path",
        "embed": "path x y width height",
        "render": "svg svgPath|path width height scale out",
        "grid": "paths cols cell gap labels title out",
        "save": "svg path|svgPath out",
    }
)


@attrs.frozen(kw_only=True)
class Arguments:
    action: str | None = argument(choices=list(_READS))
    path: str | None = argument()
    out: str | None = argument()
    svg: Document | None = argument()  # noqa: RUF009
    svg_path: str | None = argument()
    width: int | None = argument(within=(1, LONGEST_SIDE))
    height: int | None = argument(within=(1, LONGEST_SIDE))
    scale: float = argument(default=1, within=(0.05, 16))
    x: float = argument(default=0)
    y: float = argument(default=0)
    paths: tuple[str, ...] = argument(default=())
    cols: int | None = argument(within=(1, MOST_TILES))
    cell: int = argument(default=256, within=(8, 4096))
    gap: int = argument(default=8, within=(0, 512))
    labels: tuple[str, ...] = argument(default=())
    title: str | None = argument()

    @property
    def wants_png(self) -> bool:
        return Path(self.out or "").suffix.lower() == ".png"


async def run(call: Call, arguments: Arguments) -> Result:
    actions = {"info": _info, "embed": _embed, "render": _render, "grid": _grid, "save": _save}
    return await actions[str(arguments.action)](call, arguments)


def reads(arguments: Arguments) -> Reading:
    if arguments.action is None:
        raise missing("action", f"give one of {', '.join(_READS)}")
    size = " width height scale" if arguments.action == "grid" and arguments.wants_png else ""
    return Reading(arguments.action, f"action {_READS[arguments.action]}{size}")


async def _read(call: Call, given: str | None) -> Source:
    path = needed("path", given)
    return await off_loop(lambda: sources.read(call.session.workspace, path))


async def _typed_or_read(call: Call, svg: str | None, given: str | None, key: str) -> Source:
    if bool(svg and svg.strip()) == bool(given):
        raise BadArgument(f'give either "svg" or "{key}"')
    return await _read(call, given) if given else sources.typed(svg or "")


async def _write(call: Call, data: bytes, mime: str, out: str | None, stem: str) -> Result:
    if len(data) > LARGEST_FILE:
        why = f"the result is over {LARGEST_FILE >> 20} MiB"
        raise BodyError(why, reason="too-large", hint="make it smaller")
    suffixes = _SUFFIXES[mime]
    name = out or f"{MEMORY_FOLDER}/{OUT_FOLDER}/{stem}{suffixes[0]}"
    path = await off_loop(lambda: write_picture(call.session.workspace, data, name, *suffixes))
    show(call, data)
    return {"file": str(path), "bytes": len(data)}


async def _info(call: Call, arguments: Arguments) -> Result:
    source = await _read(call, arguments.path)
    facts, _ = await call.session.part(ImageWorker).run("info", [source])
    show(call, source.data)
    kind = source.mime.removeprefix("image/").removesuffix("+xml")
    found = {"file": str(source.path), "format": kind, "bytes": source.stored_bytes}
    return found | facts | {"isSvg": source.mime == SVG}


async def _embed(call: Call, arguments: Arguments) -> Result:
    source, image_worker = await _read(call, arguments.path), call.session.part(ImageWorker)
    facts, data = await image_worker.run(
        "embed", [source], width=arguments.width, height=arguments.height
    )
    if len(data) > LARGEST_EMBEDDED:
        raise BodyError(
            f"the tag would hold {len(data) >> 10} KiB, and the limit is {LARGEST_EMBEDDED >> 10}",
            reason="too-large",
            hint='give a smaller "width", or use the action "grid", which takes paths',
        )
    uri = data_uri(data, facts["mime"])
    show(call, data)
    return {
        "file": str(source.path),
        "mime": facts["mime"],
        "bytes": len(data),
        "dataUriLength": len(uri),
        "tag": image_tag(uri, arguments.x, arguments.y, facts["width"], facts["height"]),
        "note": "put the tag inside an <svg>, then render it",
    }


async def _render(call: Call, arguments: Arguments) -> Result:
    source = await _typed_or_read(
        call, arguments.svg, arguments.svg_path or arguments.path, "svgPath"
    )
    if source.mime != SVG:
        raise BadArgument(f"{source.label} is not an SVG")
    return await _rendered(call, source, arguments, "mc-image")


async def _rendered(call: Call, source: Source, arguments: Arguments, stem: str) -> Result:
    size = {"width": arguments.width, "height": arguments.height, "scale": arguments.scale}
    facts, png = await call.session.part(ImageWorker).run("render", [source], **size)
    saved = await _write(call, png, "image/png", arguments.out, stem)
    return {"rendered": f"{facts['width']}x{facts['height']}"} | saved


async def _grid(call: Call, arguments: Arguments) -> Result:
    paths, workspace = arguments.paths, call.session.workspace
    if not 1 <= len(paths) <= MOST_TILES:
        raise BadArgument(f'"paths" needs from 1 to {MOST_TILES} pictures, not {len(paths)}')
    facts, svg = await call.session.part(ImageWorker).run(
        "grid",
        (sources.read(workspace, path) for path in paths),
        columns=arguments.cols,
        cell=arguments.cell,
        gap=arguments.gap,
        labels=[label[:LONGEST_LABEL] for label in arguments.labels[: len(paths)]],
        title=(arguments.title or "")[:LONGEST_TITLE],
    )
    layout = {
        "svg": f"{facts['width']}x{facts['height']}",
        "cells": len(paths),
        "layout": f"{facts['columns']}x{facts['rows']}",
    }
    if arguments.wants_png:
        drawn = await _rendered(call, Source("the grid", SVG, svg), arguments, "mc-grid")
        return layout | drawn | {"note": "rendered as a PNG"}
    saved = await _write(call, svg, SVG, arguments.out, "mc-grid")
    return layout | saved | {"note": 'to see it, render this file as "svgPath"'}


async def _save(call: Call, arguments: Arguments) -> Result:
    source = await _typed_or_read(call, arguments.svg, arguments.path or arguments.svg_path, "path")
    await call.session.part(ImageWorker).run("info", [source])
    saved = await _write(call, source.data, source.mime, arguments.out, "mc-image")
    return saved | ({"kind": "copy", "from": str(source.path)} if source.path else {"kind": "svg"})


TOOL = Tool(
    "mc_kit_image",
    "Inspect, tile or copy pictures, and render SVG to PNG.",
    Arguments,
    run,
    reads=reads,
    sets=("pictures",),
    reference="""
        | `action` | Takes | Gives |
        |---|---|---|
        | `info` | `path` | `format`, `width`, `height`, `channels`, `hasAlpha`, `isSvg` |
        | `embed` | `path`; `x`, `y`, `width`, `height` | An `<image>` `tag` for an SVG |
        | `render` | `svg` or `svgPath`; `width`, `height`, `scale` | A PNG, `rendered` |
        | `grid` | `paths`; `cols`, `cell`, `gap`, `labels`, `title` | An SVG or a PNG |
        | `save` | `svg` or `path` | A checked copy |

        Each gives the `file` and its `bytes`; `out` names it. Paths stay inside the workspace. An
        SVG may refer only to `#id` and `data:`. See [images.md](../guides/images.md).
    """,
)
