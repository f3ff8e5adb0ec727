"""Writing on signs and in books."""

import re
from collections.abc import Sequence

import attrs
import trio

from actors.body.body import Body
from actors.game import BlockPos, Item, Stack
from actors.hands import aim
from actors.inventory import identity
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, BodyError, Catching, Reason, Unconfirmed
from actors.runtime.text import is_visible
from actors.skills.blocks.place import place_block
from actors.skills.items.windows import approach
from actors.world import World
from actors.world.signs import LONGEST_LINE, is_sign
from actors.world.slots import CARRIED, HOTBAR

MOST_PAGES, LONGEST_PAGE, LONGEST_TITLE = 100, 1023, 15
"""What the game's client lets a player type, in UTF-16 units. Servers take a title of 32."""
_PAGE_BYTES, _PAGE_SHARE = 2560, 0.98  # Paper's defaults; it kicks for a larger book
_BETWEEN_EDITS = 1.25
"""Paper kicks for two edits of books within a second."""
_SIGN_PIXELS, _HANGING_PIXELS = 90, 60
_NARROW = {2: "!',.:;i|", 3: "`l", 4: ' "()*I[]t{}', 5: "<>fk"}
_WIDE = re.compile("[\u2e80-\U0010ffff]")
_ACTS_ON_A_CLICK = ("_dye", "ink_sac", "honeycomb", "bucket", "flint_and_steel", "fire_charge")


@attrs.frozen
class WrittenSign:
    lines: tuple[str, ...]
    """As the server now shows them. A plugin may have changed some."""
    front: bool
    placed: bool
    clipped: tuple[int, ...]
    """The lines, from 1, that look too wide for players to see whole."""


@attrs.frozen
class WrittenBook:
    pages: int
    kept: int
    """How many of them it had before."""
    title: str | None


def sign_lines(lines: Sequence[str]) -> tuple[str, ...]:
    """Four of them. Raises `BodyError` for what a sign cannot take."""
    if len(lines) > len(m.BLANK_SIDE):
        raise _bad(f"a sign has 4 lines, not {len(lines)}")
    for number, line in enumerate(lines, 1):
        _check(f"line {number}", line, LONGEST_LINE)
    return (*lines, *m.BLANK_SIDE[len(lines) :])


def check_book(pages: Sequence[str], title: str | None) -> None:
    """Raises `BodyError` for what a book cannot take."""
    _check_size(pages)
    for number, page in enumerate(pages, 1):
        _check(f"page {number}", page.replace("\n", " "), LONGEST_PAGE)
    if title is not None:
        _check("the title", title, LONGEST_TITLE)
        if not title.strip():
            raise _bad("the title is blank")


async def write_sign(
    body: Body, cell: BlockPos, lines: tuple[str, ...], item: Item | None
) -> WrittenSign:
    """On the side that faces us. Where there is no sign, place `item` or any that we carry."""
    world, signs = body.world, body.world.signs
    is_there = is_sign(aim.known_block(world, cell).name)
    aim.check_may_build(world)
    world.check_may_change(cell)
    with signs.editing(cell):
        if is_there:
            await _open_editor(body, cell)
        else:
            aim.check_free(world, cell)
            await place_block(body, cell, _carried_sign(world, item))
        await world.until(lambda: signs.editor, ANSWER_SECONDS)
        if signs.editor is None:
            raise BodyError(
                f"the server did not let us edit the sign at {cell}"
                + ("" if is_there else ", which we placed"),
                reason=Reason.SERVER_REFUSED,
                hint="read the recent events; it may be protected, or somebody may be editing it",
            )
        front = signs.editor.front
        before = signs.side(cell, front)
        signs.submit(lines)
    await world.round_trip()
    await world.until(lambda: before == lines or signs.side(cell, front) != before, ANSWER_SECONDS)
    now = signs.side(cell, front)
    if now != lines and (now == before or not any(now)):
        raise BodyError(
            f"the server did not take our text for the sign at {cell}",
            reason=Reason.SERVER_REFUSED,
            hint="read the recent events; a plugin may forbid it",
        )
    room = _HANGING_PIXELS if "hanging" in world.terrain.block(cell).name else _SIGN_PIXELS
    clipped = tuple(n for n, line in enumerate(now, 1) if sum(map(_pixels, line)) > room)
    return WrittenSign(tuple(map(world.redact, now)), front, not is_there, clipped)


async def _open_editor(body: Body, cell: BlockPos) -> None:
    world = body.world
    if (sign := world.signs.at(cell)) and sign.waxed:
        raise BodyError(
            f"the sign at {cell} is waxed, so it cannot be edited",
            reason=Reason.NOT_ALLOWED,
            hint="write on another sign",
        )
    await approach(body, cell)

    def risk(slot: int) -> tuple[bool, bool]:
        """A dye would colour the sign, and a block be placed if the sign ignored the click."""
        stack = world.slots[slot]
        return bool(stack and stack.name.endswith(_ACTS_ON_A_CLICK)), bool(
            stack and stack.item.block
        )

    empty = world.slots.empty_slot(HOTBAR)
    await body.hold(empty or min((slot for slot, _ in world.slots.stacks(CARRIED)), key=risk))
    with Catching(Reason.UNCONFIRMED):
        await body.use(cell)


def _carried_sign(world: World, item: Item | None) -> Item:
    if item and not is_sign(item.name):
        raise _bad(f"{item.name} is not a sign")
    carried = [s.item for _, s in world.slots.stacks() if is_sign(s.name) and not s.is_precious]
    if found := item or min(carried, key=lambda each: "hanging" in each.name, default=None):
        return found
    raise BodyError(
        "there is no sign there, and we carry none",
        reason=Reason.NO_ITEM,
        hint="craft one, or give the place of a sign",
    )


async def write_book(
    body: Body, item: Item | None, pages: Sequence[str], title: str | None, replace: bool
) -> WrittenBook:
    """After the pages that it has, unless we `replace` those. A `title` signs it for good."""
    world, slots = body.world, body.world.slots
    if item and item.name != "writable_book":
        raise _bad(f"only a book and quill (writable_book) can be written in, not {item.name}")
    if not (pages or title or replace):
        raise _bad("there are no pages to write")
    await body.hold(_book_slot(world, body.intent.singled))
    await trio.sleep_until(world.screen.book_edited_at + world.pace.scaled(_BETWEEN_EDITS))
    slot, before = slots.held_slot, slots.held
    if before is None or before.name != "writable_book":
        raise BodyError("the book has left our hand", reason=Reason.CHANGED, hint="try again")
    kept = [] if replace or before.book is None else list(before.book.pages)
    while kept and not kept[-1]:
        kept.pop()
    if any(_units(page) > LONGEST_PAGE + 1 for page in kept):
        raise _bad("a page that the book already has is too long to be sent back")
    whole = (*kept, *pages)
    _check_size(whole)

    def is_written() -> bool:
        book = (stack := slots[slot]) and stack.book
        return (book.pages, book.title) == (whole, title) if book else False

    body.hands.edit_book(m.EditBook(HOTBAR.index(slot), whole, title), body.lease)
    await world.round_trip()
    world.screen.book_edited_at = trio.current_time()  # It may have been held up on its way.
    await world.until(lambda: is_written() or slots[slot] != before, ANSWER_SECONDS)
    now = slots[slot]
    if now is None or now.book is None or (now.book == before.book and not is_written()):
        raise Unconfirmed("the server did not show the book as written", hint="read it, to see")
    return WrittenBook(len(now.book.pages), len(kept), now.book.title)


def _book_slot(world: World, singled: str | None) -> int:
    """The one that is named, else the held one, else a blank one if there is any."""
    slots = world.slots

    def reluctance(found: tuple[int, Stack]) -> tuple[bool, bool]:
        return found[0] != slots.held_slot, bool(found[1].book and any(found[1].book.pages))

    books = [
        (slot, stack)
        for slot, stack in slots.stacks()
        if stack.name == "writable_book" and singled in (None, identity(stack))
    ]
    if not books:
        raise BodyError(
            "we carry no book and quill (writable_book)",
            reason=Reason.NO_ITEM,
            hint="craft one, or give x, y and z to write a sign",
        )
    return min(books, key=reluctance)[0]


def _check(what: str, text: str, longest: int) -> None:
    if _units(text) > longest:
        raise _bad(f"{what} has {_units(text)} characters; the limit is {longest}")
    if "§" in text or not is_visible(text):
        raise _bad(f"{what} has '§', a line break or another character that cannot be typed")


def _check_size(pages: Sequence[str]) -> None:
    if len(pages) > MOST_PAGES:
        raise _bad(f"the book would have {len(pages)} pages; the limit is {MOST_PAGES}")
    room = _PAGE_BYTES
    for page in pages:
        units, size = _units(page), len(page.encode(errors="replace"))
        room += int(_PAGE_BYTES * _PAGE_SHARE * min(max(units / 255, 0.1), 1))
        room -= size + units - sum(map(str.isascii, page))
    if room < 0:
        raise _bad("the book would be too large for servers to take; use shorter pages")


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _pixels(character: str) -> int:
    usual = 9 if _WIDE.match(character) else 6
    return next((width for width, narrow in _NARROW.items() if character in narrow), usual)


def _bad(why: str) -> BodyError:
    return BodyError(why, reason=Reason.BAD_ARGUMENT, hint="correct that, and write again")
