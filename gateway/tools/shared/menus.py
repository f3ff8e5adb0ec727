"""Menus and clickable chat, as results show them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import attrs

from actors import Bot, Clickable
from actors.menus import Button, Page
from gateway.calls.tool import Result

MOST_ROWS, LORE_CHARACTERS = 64, 4000


def page_view(page: Page, only: int | None = None) -> Result:
    """Equal buttons share a row, and lore is cut evenly. `only` is a slot, to show whole."""
    alike: dict[Button, list[int]] = {}
    for button in page.buttons:
        if button.slot == only or (only is None and not button.is_filler):
            alike.setdefault(attrs.evolve(button, slot=0), []).append(button.slot)
    shown = list(alike)[:MOST_ROWS]
    lines = max((len(button.lore) for button in shown), default=0)
    while sum(len(line) for each in shown for line in each.lore[:lines]) > LORE_CHARACTERS:
        lines -= 1
    rest = {
        "moreButtons": len(alike) - len(shown),
        "filler": sum(button.is_filler for button in page.buttons),
        "properties": page.properties,
    }
    return {
        "source": "server",
        "title": page.title,
        "type": page.kind or "unknown",
        "slots": f"{page.slots[0]}-{page.slots[-1]}" if page.slots else "none",
        "buttons": [_row(button, alike[button], lines) for button in shown],
        **{key: value for key, value in rest.items() if value},
    }


def _row(button: Button, slots: list[int], lines: int) -> Result:
    rest = {
        "count": button.count if button.count > 1 else None,
        "label": button.label,
        "lore": button.lore[:lines],
        "moreLore": len(button.lore[lines:]),
        "alsoIn": slots[1:],
    }
    return {"slot": slots[0], "item": button.item} | {k: v for k, v in rest.items() if v}


def lines_from_server(lines: Sequence[str]) -> list[Result]:
    return [{"source": "server", "text": line} for line in lines]


def links_view(links: Sequence[Clickable]) -> list[Result]:
    return [{"source": "server", "label": link.label, "command": link.command} for link in links]


@contextmanager
def menu_opened(bot: Bot) -> Iterator[Result]:
    """After the block, the keys that tell of a menu that it opened."""
    before, keys = bot.menu.seen, dict[str, object]()
    yield keys
    if (page := bot.menu.seen) and page is not before:
        keys["menu"] = page_view(page)
