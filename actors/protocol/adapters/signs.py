"""Signs and books."""

import json
from typing import Any

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.protocol import text
from actors.protocol.adapters.base import CLIENT, SERVER, Packets, cell, reads, writes, xyz
from actors.protocol.adapters.context import Context
from actors.protocol.codec.scalars import Fields
from actors.protocol.releases import V1_21_5

SIGN_MARK = b"front_text"
"""Every sign's data has it, whatever number a server gives to that type of block entity."""
MOST_SIGNS_IN_A_CHUNK = 1024
LONGEST_LINE = 384
LONGEST_LINE_JSON = 16384
_SIGN_TYPE = 7
_LINES = ("text1", "text2", "text3", "text4")


def signs_in(chunk: Fields, context: Context) -> tuple[m.SignText, ...]:
    x, z = 16 * chunk["x"], 16 * chunk["z"]
    found = [each for each in chunk.get("blockEntities", ()) if _is_sign(each["nbtData"])]
    return tuple(
        _read_sign(BlockPos(x + each["x"], each["y"], z + each["z"]), each["nbtData"], context)
        for each in found[:MOST_SIGNS_IN_A_CHUNK]
    )


def block_entity(sign: m.SignText, context: Context) -> Fields:
    x, y, z = sign.position
    return xyz((x & 15, y, z & 15)) | {"type": _SIGN_TYPE, "nbtData": _data(sign, context)}


def _is_sign(data: Any) -> bool:
    return isinstance(data, dict) and SIGN_MARK.decode() in data


def _read_sign(position: BlockPos, data: Fields, context: Context) -> m.SignText:
    front, back = (_read_side(data.get(side), context) for side in ("front_text", "back_text"))
    return m.SignText(position, front, back, data.get("is_waxed") == 1)


def _read_side(side: Any, context: Context) -> tuple[str, ...]:
    lines = side.get("messages") if isinstance(side, dict) else m.BLANK_SIDE
    if not isinstance(lines, list | tuple) or len(lines) != len(_LINES):
        return ()
    if context.protocol < V1_21_5:  # JSON, though other text has been NBT since 1.20.3
        if not all(isinstance(line, str) and len(line) <= LONGEST_LINE_JSON for line in lines):
            return ()
        lines = list(map(text.from_json, lines))
    language = context.game.language
    return tuple(
        text.render_parsed(line, language)[:LONGEST_LINE] if line else "" for line in lines
    )


def _data(sign: m.SignText, context: Context) -> Fields:
    def side(lines: tuple[str, ...]) -> Fields:
        messages = lines if context.protocol >= V1_21_5 else list(map(json.dumps, lines))
        return {"messages": messages, "color": "black", "has_glowing_text": False}

    return {"front_text": side(sign.front), "back_text": side(sign.back), "is_waxed": sign.waxed}


@reads(SERVER, "tile_entity_data")
def read_sign(fields: Fields, context: Context) -> m.SignText | None:
    data = fields["nbtData"]
    return _read_sign(cell(fields["location"]), data, context) if _is_sign(data) else None


@writes(SERVER, m.SignText)
def write_sign(message: m.SignText, context: Context) -> Packets:
    fields = {"location": xyz(message.position), "action": _SIGN_TYPE}
    yield "tile_entity_data", fields | {"nbtData": _data(message, context)}


@reads(SERVER, "open_sign_entity")
def read_editor(fields: Fields, context: Context) -> m.OpenSignEditor:
    return m.OpenSignEditor(cell(fields["location"]), fields["isFrontText"])


@writes(SERVER, m.OpenSignEditor)
def write_editor(message: m.OpenSignEditor, context: Context) -> Packets:
    yield "open_sign_entity", {"location": xyz(message.position), "isFrontText": message.front}


@reads(SERVER, "open_book")
def read_open_book(fields: Fields, context: Context) -> m.OpenBook:
    return m.OpenBook(fields["hand"] == 1)


@writes(SERVER, m.OpenBook)
def write_open_book(message: m.OpenBook, context: Context) -> Packets:
    yield "open_book", {"hand": int(message.off_hand)}


@reads(CLIENT, "update_sign")
def read_update_sign(fields: Fields, context: Context) -> m.UpdateSign:
    lines = tuple(fields[line] for line in _LINES)
    return m.UpdateSign(cell(fields["location"]), fields["isFrontText"], lines)


@writes(CLIENT, m.UpdateSign)
def write_update_sign(message: m.UpdateSign, context: Context) -> Packets:
    fields = {"location": xyz(message.position), "isFrontText": message.front}
    yield "update_sign", fields | dict(zip(_LINES, message.lines, strict=True))


@reads(CLIENT, "edit_book")
def read_edit_book(fields: Fields, context: Context) -> m.EditBook:
    return m.EditBook(fields["hand"], tuple(fields["pages"]), fields["title"])


@writes(CLIENT, m.EditBook)
def write_edit_book(message: m.EditBook, context: Context) -> Packets:
    yield "edit_book", {"hand": message.slot, "pages": message.pages, "title": message.title}
