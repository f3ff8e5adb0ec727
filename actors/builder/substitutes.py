"""Putting one block in the place of another, as when the server's version lacks it."""

import re
from collections.abc import Mapping

import attrs

from actors.builder.blueprint import (
    OTHER_NAMES,
    BadBlueprint,
    Blueprint,
    Wanted,
    block_named,
    saved_state,
)
from actors.game import NEWEST, Block, Blocks, GameData, UnknownName, game_data
from actors.game.names import canonical, without_namespace

_AUTO = "auto"
_MOST_NAMED, _MOST_CHOSEN = 12, 1000
_PLAIN = ("oak", "stone", "white")
"""The varieties to prefer, where nothing else decides."""


class Substitutes:
    """`rules` reads "cherry_log=oak_log, auto". Raises `BadBlueprint`."""

    def __init__(self, blocks: Blocks, rules: str | None) -> None:
        self.blocks = blocks
        self._chosen: dict[str, Block] = {}
        self.is_automatic = False
        self._made: dict[str, str] = {}
        self._lacking: dict[str, None] = {}
        for rule in re.findall(r"[^\s,;]+", re.sub(r"\s?=\s?", "=", rules or "")):
            old, _, new = rule.partition("=")
            if rule.lower() == _AUTO:
                self.is_automatic = True
            elif not (old and new):
                why = f'substitute takes "{_AUTO}" or "old_block=new_block", not {rule[:60]!r}'
                raise BadBlueprint(why)
            else:
                try:
                    self._chosen[_plain(old)] = block_named(blocks, new)
                except UnknownName as error:
                    raise BadBlueprint(f"substitute: {error}") from None
        self._asked = list(self._chosen)

    def typed(self, name: str, properties: Mapping[str, str]) -> Wanted | None:
        """None if no other block stands in. A name that no version has is a slip of the pen."""
        name = _plain(name)
        is_new = self.is_automatic and not self._own(name) and name in game_data(NEWEST).blocks
        return self.saved(name, properties) if is_new or name in self._chosen else None

    def saved(self, name: str, properties: Mapping[str, str]) -> Wanted | None:
        """What a file means. None for a cell to leave alone, and for what `report` will refuse."""
        name = _plain(name)
        block = self._chosen.get(name) or self._own(name)
        if block is None and self.is_automatic and len(self._chosen) < _MOST_CHOSEN:
            block = self._chosen[name] = self._likest(name, properties)
        if block is None:
            self._lacking[name] = None
            return None
        if name in self._chosen:
            self._made[name] = block.name
        return None if block.name == "structure_void" else saved_state(block, properties)

    def report(self) -> tuple[str, ...]:
        """What was substituted. Raises `BadBlueprint` if a block is still lacking."""
        if self._lacking:
            names = [_shown(name) for name in self._lacking]
            more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
            raise BadBlueprint(
                f"this game version lacks {'one' if len(names) == 1 else 'some'} of its blocks: "
                f"{', '.join(names[:_MOST_NAMED])}{more}",
                hint=f'give "substitute":"{_AUTO}" for the likest, or "{names[0]}=stone,..."',
            )
        made = [f"{new} for {_shown(old)}" for old, new in self._made.items()]
        unused = [f"it has no {_shown(old)}" for old in self._asked if old not in self._made]
        lines, most = [*made, *unused], 2 * _MOST_NAMED
        return (*lines[:most], *[f"and {len(lines) - most} more"] * (len(lines) > most))

    def _own(self, name: str) -> Block | None:
        return self.blocks.by_name.get(name) or self.blocks.by_name.get(OTHER_NAMES.get(name, ""))

    def _likest(self, name: str, properties: Mapping[str, str]) -> Block:
        """By shape, properties and name. With no like, a cube becomes stone, and the rest air."""
        blocks, newest = self.blocks, game_data(NEWEST).blocks
        words = name.rpartition(":")[2][:80].split("_")
        known = newest.by_name.get(name)
        keys = known.properties.keys() if known else properties.keys()

        def build_of(block: Block, of: Blocks) -> tuple[bool, ...]:
            state = block.default_state
            return bool(of.is_cube[state]), bool(of.collision(state)), block.has_entity

        def likeness(block: Block) -> tuple[float, ...]:
            own = block.name.split("_")
            return (
                own[-1] == words[-1] and block.properties.keys() == keys,
                own[-1] == words[-1] != "block",
                len(set(own) & set(words)),
                known is None or block.needs_tool == known.needs_tool,
                own[0] in _PLAIN,
                -len(own),
            )

        build, said = known and build_of(known, newest), set(words) - {"block"}
        alike = [
            block
            for block in blocks
            if block.item and block.hardness >= 0 and not said.isdisjoint(block.name.split("_"))
            if build in (None, build_of(block, blocks))
        ]
        fallback = blocks.named("air" if build and not build[0] else "stone")
        return max(alike, key=likeness, default=fallback)


def with_known_items(game: GameData, blueprint: Blueprint, rules: str | None) -> Blueprint:
    """With "auto", a frame stays empty if this version lacks its item. Raises `BadBlueprint`."""
    lacking: dict[str, None] = {}

    def known(wanted: Wanted) -> Wanted:
        if not (frame := wanted.frame) or not frame.holds:
            return wanted
        names = (frame.holds, OTHER_NAMES.get(frame.holds, ""))
        if (holds := next((name for name in names if name in game.items), None)) is None:
            lacking[_shown(frame.holds)] = None
        return attrs.evolve(wanted, frame=attrs.evolve(frame, holds=holds))

    cells = blueprint.cells.mapped(known)
    if lacking and not Substitutes(game.blocks, rules).is_automatic:
        raise BadBlueprint(
            f"this game version has no item {next(iter(lacking))}, which a frame is to hold",
            hint=f'correct it, or give "substitute":"{_AUTO}" to leave the frame empty',
        )
    return Blueprint(cells, (*blueprint.substituted, *(f"nothing for {name}" for name in lacking)))


def _plain(name: str) -> str:
    """A mod's name may have a hyphen."""
    return without_namespace(name.strip().lower()) if ":" in name else canonical(name)


def _shown(name: str) -> str:
    """A file's words stay one word."""
    return re.sub(r"[^\w:.-]", "?", name[:60])
