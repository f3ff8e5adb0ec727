"""Saving a blueprint for the game's usual tools."""

import gzip
import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from actors.builder.blueprint import ORIGIN, BadBlueprint, Blueprint, Wanted
from actors.builder.files.entities import Compound, Placed
from actors.builder.files.packing import to_longs, to_varints
from actors.builder.grid import Grid, Indices
from actors.builder.text import to_text
from actors.game import Face, Feature, GameData
from actors.game.names import with_namespace
from actors.protocol import nbt
from actors.runtime.files import write_atomic

SUFFIXES = (".txt", ".schem", ".litematic")

_AIR, _VOID = "minecraft:air", "minecraft:structure_void"
_OFF_CENTRE = 15 / 32
"""How far a frame's middle is from that of its cell."""


def write_file(game: GameData, blueprint: Blueprint, path: Path) -> None:
    """In one step, as its suffix says. It blocks. Raises `BadBlueprint` or `UnwritableFile`."""
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise BadBlueprint(f"{path.name} does not end in {', '.join(SUFFIXES)}")
    if suffix == ".txt":
        return write_atomic(path, to_text(blueprint))
    grid = blueprint.cells.at(ORIGIN)
    if suffix == ".schem":
        # WorldEdit insists on the root's name, for which `write` leaves an empty one.
        data = b"\x0a\x00\x09Schematic" + nbt.write(_sponge(game, grid))[1:]
    else:
        data = nbt.write(_litematic(game, grid, path.stem), named=True)
    return write_atomic(path, gzip.compress(data, 6))


def _sponge(game: GameData, grid: Grid[Wanted]) -> Compound:
    """Version 2, which more programs read than version 3."""
    states, numbers = _numbered(game, grid)
    height, length, width = map(nbt.Short, grid.indices.shape)
    return {
        "Version": 2,
        "DataVersion": game.version.data_version,
        "Width": width,
        "Height": height,
        "Length": length,
        "Offset": nbt.IntArray(ORIGIN),
        "PaletteMax": len(states),
        "Palette": {_spelt(*state): number for number, state in enumerate(states)},
        "BlockData": to_varints(numbers),
        "BlockEntities": [
            {"Id": sign.pop("id"), "Pos": nbt.IntArray(at), **sign}
            for at, sign in _signs(game, grid)
        ],
        "Entities": [{"Id": frame.pop("id"), **frame} for frame in _frames(grid)],
    }


def _litematic(game: GameData, grid: Grid[Wanted], name: str) -> Compound:
    states, numbers = _numbered(game, grid)
    size, now = grid.high.offset(1, 1, 1)._asdict(), nbt.Long(time.time() * 1000)
    region = {
        "Position": ORIGIN._asdict(),
        "Size": size,
        "BlockStatePalette": [
            {"Name": block} | ({"Properties": dict(properties)} if properties else {})
            for block, properties in states
        ],
        "BlockStates": to_longs(numbers, len(states)),
        "TileEntities": [at._asdict() | sign for at, sign in _signs(game, grid)],
        "Entities": list(_frames(grid)),
        "PendingBlockTicks": [],
        "PendingFluidTicks": [],
    }
    return {
        "Version": 7 if game.version.has(Feature.ITEM_COMPONENTS) else 6,
        "SubVersion": 1,
        "MinecraftDataVersion": game.version.data_version,
        "Metadata": {
            "Name": name,
            "Author": "mcbody",
            "Description": "",
            "RegionCount": 1,
            "EnclosingSize": size,
            "TotalVolume": len(numbers),
            "TotalBlocks": int(grid.mask(lambda each: not each.block.air).sum()),
            "TimeCreated": now,
            "TimeModified": now,
        },
        "Regions": {name: region},
    }


_State = tuple[str, tuple[tuple[str, str], ...]]


def _numbered(game: GameData, grid: Grid[Wanted]) -> tuple[list[_State], Indices]:
    """Whole states, with air first as Litematica has it. A cell left alone is a structure void."""
    states: dict[_State, int] = {(_AIR, ()): 0}
    table = np.zeros(len(grid.kinds), np.uint16)
    table[grid.indices] = 1
    for index in np.flatnonzero(table):
        state: _State = (_VOID, ())
        if kind := grid.kinds[index]:
            properties = game.blocks.properties(kind.state(game.blocks))
            state = with_namespace(kind.block.name), tuple(properties.items())
        table[index] = states.setdefault(state, len(states))
    return list(states), table[grid.indices].ravel()


def _spelt(name: str, properties: tuple[tuple[str, str], ...]) -> str:
    return f"{name}[{','.join(map('='.join, properties))}]" if properties else name


def _signs(game: GameData, grid: Grid[Wanted]) -> Iterator[Placed]:
    def side(text: tuple[str, ...]) -> Compound:
        lines = [*text, "", "", "", ""][:4]
        messages = (
            lines if game.version.has(Feature.EQUIPMENT_TAG) else list(map(json.dumps, lines))
        )
        return {"messages": messages, "color": "black", "has_glowing_text": False}

    for cell, sign in grid.where(lambda each: each.text):
        kind = "hanging_sign" if sign.block.name.endswith("hanging_sign") else "sign"
        yield (
            cell,
            {"id": with_namespace(kind), "front_text": side(sign.text), "back_text": side(())},
        )


def _frames(grid: Grid[Wanted]) -> Iterator[Compound]:
    for cell, wanted in grid.where(lambda each: each.frame):
        assert wanted.frame
        facing, holds = Face[wanted.frame.facing.upper()], wanted.frame.holds
        item = {"id": with_namespace(holds), "Count": nbt.Byte(1), "count": 1} if holds else None
        yield {
            "id": with_namespace(wanted.frame.item),
            "Pos": list(cell.centre.offset(*(-_OFF_CENTRE * each for each in facing.normal))),
            "Rotation": [nbt.Float(0), nbt.Float(0)],
            "Facing": nbt.Byte(facing),
            **dict(zip(("TileX", "TileY", "TileZ"), cell, strict=True)),
            "block_pos": nbt.IntArray(cell),
            **({"Item": item} if item else {}),
        }
