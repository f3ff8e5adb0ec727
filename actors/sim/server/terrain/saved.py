"""What a saved chunk holds besides blocks. An entry that is malformed is passed over."""

from collections.abc import Iterator
from typing import Any

from actors.game import Box, Vec3
from actors.game.names import with_namespace, without_namespace
from actors.sim.server.terrain.base import Cell, Chunk

Nbt = dict[str, Any]


def loot_tables(chunk: Nbt) -> dict[Cell, str]:
    return _of_block_entities(chunk, "LootTable")


def spawners(chunk: Nbt) -> dict[Cell, str]:
    return _of_block_entities(chunk, "SpawnData", "entity", "id")


def entities(chunk: Nbt) -> list[tuple[str, Vec3]]:
    """Of a chunk in the `entities` folder."""
    return [
        (without_namespace(name), Vec3(*position))
        for each in _list(chunk, "Entities")
        if isinstance(name := _at(each, "id"), str) and (position := _numbers(each, "Pos", 3))
    ]


def starts(chunk: Nbt, structure: str) -> Iterator[Chunk]:
    """The chunks in which the structures of that name that reach this one begin."""
    for packed in _list(chunk, "structures", "References", with_namespace(structure)):
        if isinstance(packed, int):
            yield (packed + 2**31) % 2**32 - 2**31, packed >> 32


def pieces(chunk: Nbt, structure: str) -> list[Box]:
    """Of the structure of that name that begins in this chunk."""
    children = _list(chunk, "structures", "starts", with_namespace(structure), "Children")
    corners = filter(None, (_numbers(child, "BB", 6) for child in children))
    return [Box(*each[:3], *(high + 1 for high in each[3:])) for each in corners]


def _of_block_entities(chunk: Nbt, *path: str) -> dict[Cell, str]:
    return {
        (each["x"], each["y"], each["z"]): without_namespace(name)
        for each in _list(chunk, "block_entities")
        if isinstance(name := _at(each, *path), str)
        and all(isinstance(each.get(axis), int) for axis in "xyz")
    }


def _numbers(compound: object, key: str, count: int) -> list[float] | None:
    numbers = [each for each in _list(compound, key) if isinstance(each, int | float)]
    return numbers if len(numbers) == count else None


def _list(compound: object, *path: str) -> list[Any]:
    found = _at(compound, *path)
    return list(found) if isinstance(found, list | tuple) else []


def _at(compound: object, *path: str) -> object:
    for key in path:
        compound = compound.get(key) if isinstance(compound, dict) else None
    return compound
