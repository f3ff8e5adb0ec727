import itertools

import attrs

from actors import BlockPos, Vec3
from actors.survey import Map, Mode, Role, Run, Scope
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, Reading, argument
from gateway.common.quoting import quoted
from gateway.pictures.save import save_picture
from gateway.tools.shared.places import coordinates_in
from gateway.tools.shared.spots import legend_words, spot_view, spot_words, spots_words
from gateway.tools.shared.views import withholding

FEW_LISTED, MOST_LISTED = 3, 8
COLUMN_DEPTH = 24
_HEIGHTS = (-4096, 4096)


@attrs.frozen(kw_only=True)
class Arguments:
    mode: str = argument(default="floor", choices=(*Mode, "column"))
    radius: int = argument(default=32, clamp=(4, 96))
    format: str = argument(default="chars", choices=("chars", "image", "both"))
    purpose: str = argument(default="overview", choices=("overview", "navigation", "hazards"))
    target: str | None = argument("x,y,z")
    center: str | None = argument("x,z, x,y,z or a place", also=("centre", "place"))
    heights: bool | None = argument()
    layer: int | None = argument("y of the floor", within=_HEIGHTS)
    depth: int = argument(default=4, clamp=(0, 8))
    slab: int = argument(default=2, clamp=(1, 8))
    glyph_step: int = argument("Blocks a character", 2, clamp=(1, 192))
    y_top: int | None = argument("From the feet", within=_HEIGHTS)
    y_bottom: int | None = argument(within=_HEIGHTS)
    scale: int = argument("Pixels per block", 4, clamp=(1, 16))
    out: str | None = argument("PNG path")


async def run(call: Call, arguments: Arguments) -> Result:
    feet = call.bot.survey.feet
    target = _target(arguments.target, feet)
    if arguments.mode == "column":
        column = _column(call, target.cell if target else feet, arguments.y_bottom)
        return withholding(call.bot, column)
    scope = Scope(
        mode=Mode(arguments.mode),
        radius=arguments.radius,
        layer=arguments.layer,
        depth=arguments.depth,
        slab=arguments.slab,
        top=arguments.y_top,
        bottom=arguments.y_bottom,
    )
    centre = None
    if text := arguments.center:
        centre = coordinates_in(text) or await call.bot.recall.locate(text)
    drawn = await call.bot.survey.map(scope, target, centre)
    if scope.mode not in (drawn.mode, Mode.AUTO):
        call.notes.append("the center is not loaded, and only surfaces are remembered")
    heights = drawn.mode is Mode.SURFACE if arguments.heights is None else arguments.heights
    result, lines = _facts(drawn, arguments), [_heading(drawn)]
    if arguments.format != "image":
        glyphs = drawn.glyphs(step := arguments.glyph_step)
        lines += [f"a character is {step}x{step} blocks", *glyphs.rows, legend_words(glyphs.legend)]
        result["legend"] = glyphs.legend
        lines += _heights(drawn) if heights else []
    lines += _advice(drawn, arguments.purpose)
    if arguments.format != "chars":
        png = await drawn.png(arguments.scale, heights=heights)
        path = await save_picture(call, png, arguments.out, "mc-map")
        lines.append(f"saved {path}")
        result["image"] = {"file": str(path), "scale": arguments.scale}
    result = {"text": "\n".join(lines)} | result
    return withholding(call.bot, result) if drawn.mode is Mode.CAVE else result


def _target(text: str | None, feet: BlockPos) -> Vec3 | None:
    if text is None:
        return None
    if (point := coordinates_in(text)) is None:
        raise BadArgument(f'"target" must be "x,y,z" or "x,z", not {quoted(text, 40)}')
    x, y, z = point
    return Vec3(x, feet.y if y is None else y, z).cell.centre.offset(0, -0.5, 0)


def _heading(drawn: Map) -> str:
    low, high = drawn.low, drawn.high
    layer = "" if drawn.layer is None else f" of y {drawn.layer}"
    unloaded = f"; {drawn.unloaded} columns are not loaded" if drawn.unloaded else ""
    unloaded += f"; {drawn.remembered} columns are from memory" if drawn.remembered else ""
    return (
        f"{drawn.mode} map{layer} around {drawn.centre.cell}; x {low.x} to {high.x} left to right,"
        f" z {low.z} (north) to {high.z} top to bottom{unloaded}"
    )


def _heights(drawn: Map) -> list[str]:
    table = drawn.heights()
    rows = [["z\\x", *map(str, next(iter(table.values())))]]
    rows += [
        [str(z), *("?" if y is None else str(y) for y in ys.values())] for z, ys in table.items()
    ]
    first, width = (
        max(len(row[0]) for row in rows),
        max(len(each) for row in rows for each in row[1:]),
    )
    what = "ground, trees aside" if drawn.mode is Mode.SURFACE else "floor"
    lines = (" ".join([z.rjust(first), *(y.rjust(width) for y in ys)]) for z, *ys in rows)
    return [f"y of the {what}; feet are 1 higher", *lines]


def _facts(drawn: Map, arguments: Arguments) -> Result:
    low, high = drawn.low, drawn.high
    most = FEW_LISTED if arguments.purpose == "overview" else MOST_LISTED
    return ({} if drawn.layer is None else {"layer": drawn.layer}) | {
        "mode": drawn.mode,
        "format": arguments.format,
        "purpose": arguments.purpose,
        "center": drawn.centre.cell._asdict(),
        "radius": arguments.radius,
        "cellSize": 1 if arguments.format == "image" else arguments.glyph_step,
        "origin": {"x": low.x, "z": low.z},
        "bounds": {"minX": low.x, "maxX": high.x, "minZ": low.z, "maxZ": high.z},
        "unloadedTiles": drawn.unloaded,
        "complete": not drawn.unloaded,
        "legend": {},
        "tiles": drawn.tiles,
        "hazards": [spot_view(spot) for spot in drawn.hazards()[:most]],
        "nearbyTargets": [spot_view(spot) for _, spot in drawn.marked()[:most]],
    }


def _advice(drawn: Map, purpose: str) -> list[str]:
    marked = drawn.marked()
    lines = [
        f"{spot_words(spot)}: {drawn.tile_at(spot.position) or 'off the map'}"
        for role, spot in marked
        if role is Role.TARGET
    ]
    if purpose == "navigation":
        others = [spot for role, spot in marked if role is not Role.TARGET]
        lines.append(f"nearby: {spots_words(others, MOST_LISTED)}")
    if purpose == "hazards":
        hostile = [spot for role, spot in marked if role is Role.HOSTILE]
        lines.append(f"hazards: {spots_words(drawn.hazards(), 2 * MOST_LISTED)}")
        lines.append(f"hostile: {spots_words(hostile, MOST_LISTED)}")
    return lines


def _column(call: Call, feet: BlockPos, y_bottom: int | None) -> Result:
    depth = COLUMN_DEPTH if y_bottom is None else -y_bottom
    if depth < 1:
        raise BadArgument('"yBottom" counts from the feet, so for a column it must be negative')
    runs = call.bot.survey.column(feet.offset(0, -1, 0), depth - 1)
    solid_run = sum(run.length for run in itertools.takewhile(lambda run: run.solid, runs))
    gaps = [_run_view(run) for run in runs if run.known and not run.solid]
    unloaded = sum(run.length for run in runs if run.name == "unloaded")
    lines = [
        f"below {feet}: {solid_run} solid in a row",
        *(
            f"y {run.top}{f' to {run.bottom}' if run.length > 1 else ''}: {run.name}"
            f"{' (harmful)' if run.harmful else ''}"
            for run in runs
        ),
    ]
    return {
        "text": "\n".join(lines),
        "mode": "column",
        "x": feet.x,
        "z": feet.z,
        "feetY": feet.y,
        "from": feet.y - 1,
        "to": feet.y - depth,
        "solidRun": solid_run,
        "firstGap": gaps[0] if gaps else None,
        "gaps": gaps,
        "hazards": [_run_view(run) for run in runs if run.harmful],
        "unloaded": unloaded,
        "complete": not unloaded,
        "runs": list(map(_run_view, runs)),
        "layers": depth,
    }


def _run_view(run: Run) -> Result:
    return {"name": run.name, "from": run.top, "to": run.bottom}


def reads(arguments: Arguments) -> Reading:
    mode, shown = arguments.mode, arguments.format
    if mode == "column":
        return Reading(mode, "mode target yBottom")
    own = {"floor": "layer depth", "cave": "layer slab", "surface": "yTop yBottom"}
    own["auto"] = f"{own['cave']} {own['surface']}"
    drawing = {"chars": "glyphStep", "image": "scale out", "both": "glyphStep scale out"}
    keys = f"mode radius format purpose target center heights {own[mode]} {drawing[shown]}"
    return Reading(f"{mode} with format {shown}", keys)


TOOL = Tool(
    "mc_map",
    "A top-down map, as text or a picture. mode column lists the blocks below.",
    Arguments,
    run,
    reads=reads,
    sets=("pictures",),
    reference="""
        `floor` shows where you can walk at `layer`, looking `depth` blocks down. `cave` shows
        floors within `slab` of it, and seen ores. `surface` shows the top of everything, or what
        lies between `yBottom` and `yTop`. `auto` chooses between those two. `column` lists what is
        under your feet or under `target`, down to `yBottom` (-24).

        `center` moves it to a point or a remembered place; where that is not loaded, it shows the
        surface as last seen. `heights` adds the ground's y, as `surface` does by default.

        The `text` has the map and its legend; `purpose` adds who is near, or the hazards. A picture
        is shown and saved to `out`, or under `.mcp-mc-agent/.out/`. See
        [maps.md](../guides/maps.md).
    """,
)
