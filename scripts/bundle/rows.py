"""The rows that every table is made of, and finding one by a name that has changed."""

from typing import Any

Row = dict[str, Any]
Shape = tuple[tuple[float, ...], ...]

RENAMED = {"grass": "short_grass", "chain": "iron_chain", "scute": "turtle_scute"}


def lookup(table: Row, name: str) -> Any:
    """A row of a later version's table, which may know `name` by a newer one."""
    return table[name] if name in table else table[RENAMED[name]]
