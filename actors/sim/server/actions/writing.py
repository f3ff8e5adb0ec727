"""Editing signs and books, as in Paper's SignBlock, SignBlockEntity and packet listener."""

import math
import re

import attrs

from actors.game import BlockPos
from actors.game.components import Book
from actors.protocol import messages as m
from actors.sim.server.config import Behaviour
from actors.sim.server.player.inventory import HOTBAR, OFF_HAND
from actors.sim.server.player.player import Player
from actors.sim.server.records import Rule

_FACING_YAWS = {"south": 0.0, "west": 90.0, "north": 180.0, "east": 270.0}
_WALL_OFFSET = 0.4375  # from the middle of the cell to that of a wall sign's board
_FORMATTING = re.compile("§[0-9a-fk-or]", re.IGNORECASE)
_OFF_HAND_KEY = 40


def use_sign(player: Player, cell: BlockPos) -> None:
    if player.may_build and not player.level.signs.at(cell).waxed:
        open_editor(player, cell, _faces_front(player, cell))


def open_editor(player: Player, cell: BlockPos, front: bool) -> None:
    player.level.signs.editors[cell] = player.uuid
    player.resend_block(cell)
    player.send(m.OpenSignEditor(cell, front))


def _faces_front(player: Player, cell: BlockPos) -> bool:
    world = player.level.world
    state = world.properties(cell)
    yaw = 22.5 * int(state["rotation"]) if "rotation" in state else _FACING_YAWS[state["facing"]]
    x, z = -math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    behind = _WALL_OFFSET if world.name(cell).endswith("_wall_sign") else 0.0
    ahead = (player.position.x - cell.centre.x) * x + (player.position.z - cell.centre.z) * z
    return ahead + behind >= 0


def update_sign(player: Player, message: m.UpdateSign) -> None:
    signs, cell = player.level.signs, message.position
    if max(map(_length, message.lines)) > 384:
        player.violate(Rule.PROTOCOL, "a sign's line is longer than 384 characters")
    elif player.level.world.name(cell).endswith("_sign"):
        if signs.at(cell).waxed or signs.editors.pop(cell, None) != player.uuid:
            player.violate(Rule.PLACE, f"changed the sign at {cell} without its editor")
            return
        lines = tuple(_FORMATTING.sub("", line) for line in message.lines)
        sign = signs.at(cell)
        signs.put(
            attrs.evolve(sign, front=lines) if message.front else attrs.evolve(sign, back=lines)
        )


def edit_book(player: Player, message: m.EditBook) -> None:
    pages, title = message.pages, message.title
    if len(pages) > 100 or any(_length(page) > 1024 for page in pages) or _length(title or "") > 32:
        player.violate(Rule.PROTOCOL, "a book is beyond the limits of its packet")
        return
    if player.follows(Behaviour.RATE_LIMITS):
        if _is_too_large(pages):
            player.kick("Book too large!")
            return
        if player.book_edited_on + 20 > player.server.tick:
            player.kick("Book edited too quickly!")
            return
        player.book_edited_on = player.server.tick
    slot = {**dict(enumerate(HOTBAR)), _OFF_HAND_KEY: OFF_HAND}.get(message.slot)
    if slot and (stack := player.slots[slot]) and stack.name == "writable_book":
        item = stack.item if title is None else player.server.game.items.named("written_book")
        book = Book(pages, title, None if title is None else player.name)
        player.slots[slot] = attrs.evolve(stack, item=item, book=book, extra=None)


def _is_too_large(pages: tuple[str, ...]) -> bool:
    allowed = 2560
    for page in pages:
        allowed = int(allowed + 2560 * min(max(_length(page) / 255, 0.1), 1) * 0.98)
        multibyte = sum(_length(character) for character in page if ord(character) > 127)
        allowed -= multibyte if multibyte > 1 else 0
    return sum(len(page.encode()) for page in pages) > allowed


def _length(text: str) -> int:
    """As Java counts."""
    return len(text.encode("utf-16-be")) // 2
