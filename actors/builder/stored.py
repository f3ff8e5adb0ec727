"""A blueprint in few bytes, by names, so that it can be read on another game version."""

import json
import zlib

import attrs
import numpy as np

from actors.builder.blueprint import (
    BadBlueprint,
    Blueprint,
    Frame,
    Wanted,
    block_named,
    saved_state,
)
from actors.builder.grid import Grid
from actors.game import BlockPos, Blocks, UnknownName

_VERSION = 1


def to_bytes(blueprint: Blueprint) -> bytes:
    cells = blueprint.cells
    kinds = [
        kind
        and [kind.block.name, kind.properties, kind.text, kind.frame and attrs.astuple(kind.frame)]
        for kind in cells.kinds
    ]
    head = json.dumps([_VERSION, cells.low, cells.indices.shape, kinds, blueprint.substituted])
    return zlib.compress(head.encode() + b"\n" + cells.indices.astype("<u2").tobytes())


def from_bytes(blocks: Blocks, data: bytes) -> Blueprint:
    """Raises `BadBlueprint`."""
    try:
        head, _, body = zlib.decompress(data).partition(b"\n")
        version, *fields = json.loads(head)
        if version != _VERSION:
            raise BadBlueprint("the stored blueprint was written by a newer mcbody")
        low, shape, rows, substituted = fields
        kinds = [row and _wanted(blocks, *row) for row in rows]
        indices = np.frombuffer(body, "<u2").reshape(shape)
    except UnknownName as error:
        raise BadBlueprint(f"this game version lacks one of its blocks: {error}") from None
    except (zlib.error, ValueError, TypeError) as error:
        raise BadBlueprint(f"the stored blueprint is damaged: {error}") from None
    return Blueprint(Grid(BlockPos(*low), indices, kinds), tuple(substituted))


def _wanted(
    blocks: Blocks, name: str, properties: dict[str, str], text: list[str], frame: list[str] | None
) -> Wanted:
    wanted = saved_state(block_named(blocks, name), properties)
    return attrs.evolve(wanted, text=tuple(text), frame=Frame(*frame) if frame else None)
