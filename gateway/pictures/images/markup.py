"""Checking an SVG before resvg sees it, because resvg reads any local file that one names."""

import base64
import binascii
import re
from types import MappingProxyType
from urllib.parse import unquote_to_bytes
from xml.parsers import expat

from gateway.pictures.images.limits import MOST_PIXELS, Refusal, broken, too_large
from gateway.pictures.images.rasters import decoded

MOST_ELEMENTS, DEEPEST, MOST_NESTED = 100_000, 200, 3

_FRAGMENT = re.compile(r"#[\w.:-]+")
_DATA = re.compile(
    r"data:image/(png|jpe?g|gif|webp|svg\+xml)((?:;[\w=-]{1,40}){0,3}),(.*)", re.DOTALL
)
_CSS_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", re.DOTALL)
_CSS_URL = re.compile(r"""url\(\s*(?:"([^"]*)|'([^']*)|([^)\s]*))""", re.IGNORECASE)
_CSS_FETCH = re.compile(r"@import|image-set\(|\bsrc\(", re.IGNORECASE)
_LENGTH = re.compile(r"\s*(\+?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)([a-z%]*)\s*")
_PIXELS_PER = MappingProxyType(
    {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96, "em": 16}
)
_UNDRAWN = ("script", "foreignObject")


def check(svg: str) -> tuple[float, float] | None:
    """Raises `Refusal`. Returns the size, if the root element states one."""
    return _size(_Checker().read(svg.encode(errors="replace"), 0))


class _Checker:
    """Its counts run over a document and all that is embedded in it."""

    def __init__(self) -> None:
        self._elements = self._pixels = 0

    def read(self, svg: bytes, nesting: int) -> dict[str, str]:
        """The root's attributes."""
        root: dict[str, str] = {}
        path: list[str] = []
        style: list[str] = []

        def start(qualified: str, attributes: dict[str, str]) -> None:
            name = qualified.rpartition(" ")[2]
            if not path:
                if name != "svg":
                    raise broken(f"the root element is <{name[:40]}>, not <svg>")
                root.update(attributes)
            path.append(name)
            self._elements += 1
            if self._elements > MOST_ELEMENTS or len(path) > DEEPEST:
                why = f"the SVG has over {MOST_ELEMENTS} elements, or is over {DEEPEST} deep"
                raise Refusal(why, "too-large", "simplify it")
            self._element(name, attributes, nesting)

        def text(content: str) -> None:
            if "style" in path:
                style.append(content)

        # With no subset in the doctype there are no entities or defaults for parsers to differ on.
        def doctype(name: str, system: str | None, public: str | None, subset: int) -> None:
            if subset:
                raise _forbidden("declares entities in its doctype")

        def instruction(target: str, data: str) -> None:
            if target == "xml-stylesheet":
                raise _forbidden("links a style sheet")

        parser = expat.ParserCreate("utf-8", " ")
        parser.StartElementHandler, parser.EndElementHandler = start, lambda name: path.pop()
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, doctype
        parser.ProcessingInstructionHandler = instruction
        try:
            parser.Parse(svg, True)
        except expat.ExpatError as error:
            raise broken(
                f"{'an embedded' if nesting else 'the'} SVG is not valid XML: {error}"
            ) from None
        self._css("".join(style), nesting)
        return root

    def _element(self, name: str, attributes: dict[str, str], nesting: int) -> None:
        if name in _UNDRAWN:
            raise Refusal(f"<{name}> cannot be drawn", "not-allowed", "use shapes and <text>")
        for key, value in attributes.items():
            if key.rpartition(" ")[2].lower() not in ("href", "src", "base"):
                self._css(value, nesting)
            elif name == "image" and value.startswith("#"):
                raise _forbidden(f"has an <image> of {value[:60]!r}, which would be a file's name")
            else:
                self._reference(value, nesting)

    def _css(self, text: str, nesting: int) -> None:
        plain = _CSS_ESCAPE.sub(lambda m: m[2] or chr(min(int(m[1], 16), 0xFFFD)), text)
        if fetch := _CSS_FETCH.search(plain):
            raise _forbidden(f"uses {fetch[0]}")
        for match in _CSS_URL.finditer(plain):
            self._reference(match[1] or match[2] or match[3] or "", nesting)

    def _reference(self, target: str, nesting: int) -> None:
        if _FRAGMENT.fullmatch(target):
            return
        if not (match := _DATA.fullmatch(target)):
            raise _forbidden(f"refers to {target[:60]!r}")
        # What follows a # is no part of the data, for resvg or a browser.
        data = unquote_to_bytes(match[3].partition("#")[0])
        try:
            if match[2].lower().endswith(";base64"):
                data = base64.b64decode(b"".join(data.split()), validate=True)
        except binascii.Error as error:
            raise broken(f"a data: URI is not valid base64: {error}") from None
        if match[1] != "svg+xml":
            image = decoded(data, "an embedded picture")
            self._pixels += image.width * image.height
            if self._pixels > MOST_PIXELS:
                raise too_large("the embedded pictures are too large together")
        elif nesting < MOST_NESTED:
            self.read(data, nesting + 1)
        else:
            raise Refusal(f"SVGs are nested over {MOST_NESTED} deep", "too-large", "flatten them")


def _forbidden(fault: str) -> Refusal:
    return Refusal(
        f"the SVG {fault}; only #id and data:image/ references are allowed",
        "not-allowed",
        'the action "embed" makes a tag for a picture in a file',
    )


def _size(root: dict[str, str]) -> tuple[float, float] | None:
    box = [_pixels(part) for part in root.get("viewBox", "").replace(",", " ").split()[2:]]
    box_width, box_height = box if len(box) == 2 else (None, None)
    width, height = _pixels(root.get("width"), box_width), _pixels(root.get("height"), box_height)
    if box_width and box_height:
        width = width or (height * box_width / box_height if height else box_width)
        height = height or width * box_height / box_width
    return (width, height) if width and height else None


def _pixels(length: str | None, whole: float | None = None) -> float | None:
    if not (match := _LENGTH.fullmatch((length or "")[:64])):
        return None
    unit = whole and whole / 100 if match[2] == "%" else _PIXELS_PER.get(match[2])
    return unit and float(match[1]) * unit
