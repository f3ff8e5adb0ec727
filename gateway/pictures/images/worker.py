"""The child process. Its folder holds `request.json`, and it leaves `reply.json` and `output`."""

import faulthandler
import json
import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

from gateway.pictures.images import markup, rasters
from gateway.pictures.images.drawing import drawn
from gateway.pictures.images.limits import Refusal, check_size
from gateway.pictures.images.sheet import Grid, data_uri

Reply = tuple[dict[str, Any], bytes]


class _Source:
    """One of the inputs, which are files named for their places in the request."""

    def __init__(self, index: int, label: str, mime: str, fonts: list[str]) -> None:
        self.label, self.mime, self._fonts = label, mime, fonts
        self.is_svg = mime == "image/svg+xml"
        self._path = Path(f"input-{index}")

    @property
    def data(self) -> bytes:
        return self._path.read_bytes()

    def draw(
        self, width: int | None, height: int | None, scale: float = 1
    ) -> tuple[bytes, Image.Image]:
        return drawn(self.data.decode(), self._fonts, width, height, scale)

    def fitted(self, width: int | None, height: int | None) -> tuple[bytes, str]:
        """No larger than that, and its type."""
        if self.is_svg:
            return self.draw(width, height)[0], "image/png"
        image = ImageOps.exif_transpose(rasters.decoded(self.data, self.label))
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((width or image.width, height or image.height))
        if self.mime == "image/jpeg":
            return rasters.encoded(image, "JPEG"), self.mime
        return rasters.encoded(image), "image/png"


def _info(sources: list[_Source]) -> Reply:
    [source] = sources
    if source.is_svg:
        size = markup.check(source.data.decode()) or source.draw(None, None)[1].size
        check_size(size[0], size[1], source.label)
        width, height, alpha, channels = round(size[0]), round(size[1]), True, 4
    else:
        image = rasters.decoded(source.data, source.label)
        width, height, alpha = image.width, image.height, image.has_transparency_data
        channels = 3 + alpha if image.mode == "P" else len(image.getbands())
    return {"width": width, "height": height, "channels": channels, "hasAlpha": alpha}, b""


def _embed(sources: list[_Source], width: int | None, height: int | None) -> Reply:
    [source], (own, _) = sources, _info(sources)
    goals = (width, own["width"]), (height, own["height"])
    fit = min((goal / max(size, 1) for goal, size in goals if goal), default=1)
    shrinks = fit < 1 and not source.is_svg
    data, mime = source.fitted(width, height) if shrinks else (source.data, source.mime)
    size = {
        "width": width or round(own["width"] * fit),
        "height": height or round(own["height"] * fit),
    }
    return size | {"mime": mime}, data


def _render(sources: list[_Source], width: int | None, height: int | None, scale: float) -> Reply:
    png, image = sources[0].draw(width, height, scale)
    return {"width": image.width, "height": image.height}, png


def _grid(
    sources: list[_Source], columns: int | None, cell: int, gap: int, labels: list[str], title: str
) -> Reply:
    columns = min(columns or math.ceil(math.sqrt(len(sources))), len(sources))
    grid = Grid(len(sources), columns, cell, gap, labels, title)
    check_size(grid.width, grid.height, "the grid")
    svg = grid.svg([data_uri(*source.fitted(cell, cell)) for source in sources])
    return {
        "width": grid.width,
        "height": grid.height,
        "columns": columns,
        "rows": grid.rows,
    }, svg.encode()


def _cap_memory(most: int) -> None:
    """The parent watches too, but a single allocation can outrun it."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # A lower cap is set already, or macOS has none.
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    request = json.loads(Path("request.json").read_bytes())
    _cap_memory(request["memory"])
    # In case the parent is killed before it can kill us.
    faulthandler.dump_traceback_later(2 * request["seconds"], exit=True)
    actions: dict[str, Any] = {"info": _info, "embed": _embed, "render": _render, "grid": _grid}
    sources = [
        _Source(i, label, mime, request["fonts"])
        for i, (label, mime) in enumerate(request["inputs"])
    ]
    try:
        facts, output = actions[request["action"]](sources, **request["options"])
    except Refusal as refusal:
        facts, output = {"refusal": refusal.args}, b""
    Path("output").write_bytes(output)
    Path("reply.json").write_text(json.dumps(facts), encoding="utf-8")


if __name__ == "__main__":
    main()
