"""The SVG of pictures placed by a tag, and of a grid of them."""

import base64
import html
import unicodedata

_CAPTION, _HEADING = 24, 40
_PAPER, _INK = "#ffffff", "#202428"


def data_uri(data: bytes, mime: str) -> str:
    return f"data:{mime};base64,{base64.b64encode(data).decode()}"


def image_tag(uri: str, x: float, y: float, width: float, height: float) -> str:
    return f'<image x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" href="{uri}"/>'


class Grid:
    def __init__(
        self, count: int, columns: int, cell: int, gap: int, labels: list[str], title: str
    ) -> None:
        self._columns, self._cell, self._gap = columns, cell, gap
        self._labels, self._title = labels, title
        self._top = gap + (_HEADING if title else 0)
        self._pitch = cell + gap + (_CAPTION if any(labels) else 0)
        self.rows = -(-count // columns)
        self.width = gap + columns * (cell + gap)
        self.height = self._top + self.rows * self._pitch

    def svg(self, uris: list[str]) -> str:
        cell, gap = self._cell, self._gap
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}"'
            f' font-family="sans-serif" text-anchor="middle" fill="{_INK}">',
            f'<rect width="100%" height="100%" fill="{_PAPER}"/>',
            _text(self._title, self.width / 2, gap + 26, 22, self.width),
        ]
        for index, uri in enumerate(uris):
            row, column = divmod(index, self._columns)
            x, y = gap + column * (cell + gap), self._top + row * self._pitch
            label = self._labels[index] if index < len(self._labels) else ""
            parts += (
                image_tag(uri, x, y, cell, cell),
                _text(label, x + cell / 2, y + cell + 17, 14, cell),
            )
        return "\n".join([*filter(None, parts), "</svg>\n"])


def _ems(character: str) -> float:
    if character in "MWmw@%" or unicodedata.east_asian_width(character) in ("W", "F"):
        return 1
    return 0.75 if character.isupper() else 0.62


def _text(words: str, x: float, y: float, size: float, room: float) -> str:
    """Smaller than `size` if it would not fit."""
    words = "".join(each if each.isprintable() else " " for each in words).strip()
    if not words:
        return ""
    fitting = min(size, room / sum(map(_ems, words)))
    return f'<text x="{x:g}" y="{y:g}" font-size="{fitting:.1f}">{html.escape(words)}</text>'
