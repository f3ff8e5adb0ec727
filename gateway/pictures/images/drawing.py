"""SVG to pixels. resvg only warns of text that it leaves out, so we listen to its warnings."""

import functools
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import resvg_py
from PIL import Image, ImageFont

from gateway.pictures.images import markup, rasters
from gateway.pictures.images.limits import Refusal, broken, check_size

_FILES = (
    (
        "DejaVuSans.ttf",
        "Arial.ttf",
        "arial.ttf",
        "LiberationSans-Regular.ttf",
        "NotoSans-Regular.ttf",
    ),
    ("DejaVuSerif.ttf", "Times New Roman.ttf", "times.ttf", "LiberationSerif-Regular.ttf"),
    ("DejaVuSansMono.ttf", "Menlo.ttc", "consola.ttf", "LiberationMono-Regular.ttf"),
)
"""The usual sans-serif, serif and monospace fonts. Any installed font supplies what they lack."""
_NO_GLYPH = re.compile(r"No fonts with a .*?/U\+([0-9A-F]+) character")
_NO_FONT = re.compile(r"No match for .* font-family")
_NO_PICTURE = re.compile(r"Image has an invalid size|Failed to (?:decode|load)")
_FONT_HINT = (
    "have the user install a font, such as Noto Sans CJK, or name its folder in MCBODY_FONTS"
)


def drawn(
    svg: str,
    fonts: Sequence[str],
    width: int | None = None,
    height: int | None = None,
    scale: float = 1,
) -> tuple[bytes, Image.Image]:
    """A PNG within `width` and `height`, times `scale`. `fonts` folders replace the system's."""
    if size := markup.check(svg):
        fit = min(
            (goal / own for goal, own in zip((width, height), size, strict=True) if goal), default=1
        )
        check_size(size[0] * fit * scale, size[1] * fit * scale, "the picture")
    sans, serif, mono = _families(system=not fonts)
    try:
        with _captured_output() as warnings:
            png = resvg_py.svg_to_bytes(
                svg_string=svg,
                width=width and max(round(width * scale), 1),
                height=height and max(round(height * scale), 1),
                zoom=None if width or height else float(scale),
                dpi=96.0,
                log_information=True,
                skip_system_fonts=bool(fonts),
                font_dirs=list(fonts),
                font_files=[_own_font()[1]],
                font_family=sans,
                sans_serif_family=sans,
                serif_family=serif,
                monospace_family=mono,
                cursive_family=sans,
                fantasy_family=sans,
            )
    except ValueError as error:
        raise broken(f"the SVG cannot be drawn: {error}") from None
    _check_warnings(warnings[0])
    return png, rasters.decoded(png, "the picture")


def _check_warnings(warnings: str) -> None:
    if missing := list(dict.fromkeys(_NO_GLYPH.findall(warnings))):
        listed = ", ".join(f"{chr(int(code, 16))} (U+{code})" for code in missing[:5])
        raise Refusal(f"no installed font has {listed}", "no-font", _FONT_HINT)
    if _NO_FONT.search(warnings):
        raise Refusal("no installed font fits the text", "no-font", _FONT_HINT)
    if _NO_PICTURE.search(warnings):
        raise broken("an embedded picture cannot be drawn; check the type in its data: URI")


@functools.cache
def _families(*, system: bool) -> list[str]:
    families: list[str] = []
    for files in _FILES:
        family = next(filter(None, map(_family_in, files)), None) if system else None
        families.append(family or (families[0] if families else _own_font()[0]))
    return families


def _family_in(file: str) -> str | None:
    with suppress(OSError):  # It is not installed.
        return ImageFont.truetype(file).getname()[0]
    return None


@functools.cache
def _own_font() -> tuple[str, str]:
    """The family and a file of Pillow's Latin font, for machines that have none."""
    font = ImageFont.load_default(10)
    if not isinstance(font, ImageFont.FreeTypeFont):
        raise Refusal("Pillow was built without FreeType", "no-font", "have the user reinstall it")
    path = Path("pillow.ttf").absolute()
    path.write_bytes(font.font_bytes)
    return font.getname()[0] or "", str(path)


@contextmanager
def _captured_output() -> Iterator[list[str]]:
    """Afterwards the list holds what native code printed meanwhile."""
    heard: list[str] = []
    with tempfile.TemporaryFile(dir=".") as file:
        output = sys.stdout.fileno()
        before = os.dup(output)
        os.dup2(file.fileno(), output)
        try:
            yield heard
        finally:
            os.dup2(before, output)
            os.close(before)
        file.seek(0)
        heard.append(file.read().decode(errors="replace"))
