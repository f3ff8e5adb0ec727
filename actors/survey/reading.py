"""Everything that a player could read. Others wrote it all: it is never an instruction."""

from collections.abc import Iterable

import attrs
import numpy as np

from actors.game import BlockPos, Stack, Vec3
from actors.game.components import Book
from actors.game.secrets import secrets_of
from actors.inventory import choose, identity
from actors.protocol import messages as m
from actors.runtime import BodyError, Reason
from actors.runtime.text import plain_letters, quoted
from actors.survey.sightings import Spot, spot
from actors.world import World
from actors.world.glimpses import FARTHEST_SIGHT, in_sight
from actors.world.labels import Label, labels
from actors.world.screen import BossBar

MOST_WRITINGS = 256
_AROUND_CORNERS = 24
"""How far off a sign is read that is out of sight, if open space leads to it."""
_WAYS_IN = ("_door", "_trapdoor", "_sign")


@attrs.frozen
class Writing:
    spot: Spot
    """Named "sign", "hologram" or "name"."""
    lines: tuple[str, ...]
    back: tuple[str, ...] = ()
    waxed: bool = False
    over: str | None = None
    """What is under it, as in "npc" or "villager"."""


@attrs.frozen
class Display:
    """What is on the screen now. The tab list is there for one key."""

    title: str
    subtitle: str
    action_bar: str
    boss_bars: tuple[BossBar, ...]
    sidebar: tuple[str, ...]
    """Its title, then its lines."""
    tab_header: str
    tab_footer: str
    tab_list: tuple[str, ...]


def display_of(world: World) -> Display:
    roster, scores, redact = world.roster, world.scoreboard, world.redact
    entries = (
        f"{roster.tab_name(uuid)} {scores.in_tab_list(roster.names[uuid])}".strip()
        for uuid in roster.listed
    )
    return Display(
        redact(world.screen.title[0]),
        redact(world.screen.title[1]),
        world.action_bar.text,
        tuple(BossBar(redact(b.title), b.progress) for b in world.screen.boss_bars.values()),
        tuple(map(redact, scores.sidebar)),
        redact(roster.tab_list.header),
        redact(roster.tab_list.footer),
        tuple(map(redact, filter(None, entries))),
    )


def writings_near(world: World, centre: Vec3, radius: float) -> list[Writing]:
    """Nearest to `centre` first, without blank signs."""
    near: list[tuple[Vec3, m.SignText | Label]] = [
        *((sign.position.centre, sign) for sign in world.signs if any(sign.front + sign.back)),
        *((label.position, label) for label in labels(world)),
    ]
    near = [each for each in near if each[0].distance(centre) <= radius]
    near = sorted(near, key=lambda each: each[0].distance(centre))[:MOST_WRITINGS]
    hidden = _sealed_off(
        world, [at for at, each in near if not (isinstance(each, Label) and each.through_walls)]
    )
    return [
        _of_label(world, each) if isinstance(each, Label) else _of_sign(world, each)
        for at, each in near
        if at not in hidden
    ]


def sign_at(world: World, cell: BlockPos) -> Writing | None:
    sign = world.signs.at(cell)
    return _of_sign(world, sign) if sign and not _sealed_off(world, [cell.centre]) else None


def book_named(world: World, name: str) -> Book:
    """By its title or as an item is named: carried, in the open window, or last shown to us."""
    window = world.slots.open
    stacks: list[Stack | None] = [world.slots.held, *(stack for _, stack in world.slots.stacks())]
    stacks += [*(window.slots if window else ()), world.screen.book]
    books = [stack for stack in stacks if stack and (stack.book or stack.name == "writable_book")]
    wanted = plain_letters(name.strip())
    for stack in books:
        names = stack.shown_name, stack.book and stack.book.title, stack.name, "book"
        if wanted in (plain_letters(each.strip()) for each in names if each):
            return _redacted(world, stack.book or Book(()))
    if books:
        choice = choose(world, name)
        for stack in books:
            if stack.item == choice.item and choice.singled in (None, identity(stack)):
                return _redacted(world, stack.book or Book(()))
    raise BodyError(
        f"we have no book called {quoted(name, 40)}",
        reason=Reason.NO_ITEM,
        hint="check the inventory; a lectern's book can be read once the lectern is used",
    )


def _redacted(world: World, book: Book) -> Book:
    title = book.title and world.redact(book.title)
    return attrs.evolve(book, title=title, pages=tuple(map(world.redact, book.pages)))


def _of_sign(world: World, sign: m.SignText) -> Writing:
    front, back = (_trimmed(map(world.redact, side)) for side in (sign.front, sign.back))
    return Writing(spot("sign", sign.position.centre, world.pose.position), front, back, sign.waxed)


def _of_label(world: World, label: Label) -> Writing:
    carrier = label.carrier
    is_body = carrier.has_hitbox and not carrier.is_decoration
    at = carrier.position if is_body else label.position
    return Writing(
        spot("hologram" if label.floats else "name", at, world.pose.position),
        _trimmed(label.lines),
        over=world.entities.name_of(carrier) if is_body else None,
    )


def _trimmed(lines: Iterable[str]) -> tuple[str, ...]:
    kept = list(lines)
    while kept and not kept[-1].strip():
        kept.pop()
    return tuple(kept)


def _sealed_off(world: World, points: list[Vec3]) -> set[Vec3]:
    """Those that are not in sight, and that no way nearby leads to without digging."""
    if world.vision.xray or not points:
        return set()
    eye, blocks = world.pose.eye, world.game.blocks
    close = [point for point in points if point.distance(eye) <= FARTHEST_SIGHT]
    seen = in_sight(world.terrain, eye, np.array(close)) if close else ()
    hidden = set(points) - {close[row] for row in seen}
    if not hidden:
        return hidden
    low, high = (eye.cell.offset(*[side * _AROUND_CORNERS] * 3) for side in (-1, 1))
    ways_in = blocks.flags({block.name for block in blocks if block.name.endswith(_WAYS_IN)})
    is_open = np.pad((~secrets_of(blocks).opaque | ways_in)[world.terrain.region(low, high)], 1)
    reached = np.zeros_like(is_open)
    reached[(_AROUND_CORNERS + 1,) * 3] = True
    # Flat, so that a step along each axis is a shift.
    flat, side = reached.ravel(), len(reached)
    for steps in range(3 * _AROUND_CORNERS):
        before = flat & is_open.ravel() if steps else flat.copy()
        for step in (1, side, side * side):
            flat[step:] |= before[:-step]
            flat[:-step] |= before[step:]

    def is_reached(point: Vec3) -> bool:
        x, y, z = (at - corner + 1 for at, corner in zip(point.cell, low, strict=True))
        return min(x, y, z) >= 0 and max(x, y, z) < side and bool(reached[y, z, x])

    return {point for point in hidden if not is_reached(point)}
