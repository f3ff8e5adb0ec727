"""Comparing a site with what is remembered of it. All of it is safe in a thread."""

import functools
from collections.abc import Mapping

import attrs
import numpy as np

from actors.builder.blueprint import Blueprint, Wanted, block_named, saved_state, split_state
from actors.builder.site import BuildSite
from actors.game import Block, BlockPos, Blocks, Face, UnknownName
from actors.gate.effects import is_held_from
from actors.recall.works import MOST_CHANGES, Change, state_text
from actors.world import Terrain
from actors.world.claiming import lasting_name
from actors.world.claims import Claims

Changes = Mapping[BlockPos, Change]

_AIR = "air"
_THEIRS = ""
"""As a change's `after`: somebody has taken away what we left there."""
_POSTURE = ("facing", "axis", "half", "part", "face", "hanging", "rotation")


@attrs.define
class Differences:
    """Between a site and what it is to be again."""

    standing: dict[BlockPos, Wanted] = attrs.Factory(dict)
    """Our blocks that are to go."""
    gone: dict[BlockPos, Wanted] = attrs.Factory(dict)
    """What is to come back, the last to have gone first."""
    unloaded: dict[BlockPos, Wanted] = attrs.Factory(dict)
    """With what we left there."""
    in_turn: set[BlockPos] = attrs.Factory(set)
    """Of the `gone`, those that went after all that is `unloaded`."""
    theirs: dict[BlockPos, str] = attrs.Factory(dict)
    """Changed by somebody since, with what to say of it."""
    supports: dict[BlockPos, str] = attrs.Factory(dict)
    """Our blocks that something else hangs on, likewise."""


def found_on(
    terrain: Terrain, blueprint: Blueprint, origin: BlockPos, changes: Changes
) -> dict[BlockPos, Change] | None:
    """What stands in those of a blueprint's cells that we have yet to change, but for air.

    None if they are not all loaded, or are too many.
    """
    blocks, cells, low = terrain.blocks, blueprint.cells, origin.offset(*blueprint.low)
    states = terrain.region(low, origin.offset(*blueprint.high))
    taken = cells.mask(lambda _: True) & ~blocks.is_air[states]
    count = taken.sum() + cells.mask(lambda wanted: not wanted.block.air).sum()
    if count + len(changes) >= MOST_CHANGES or (states[taken] == blocks.unloaded_state).any():
        return None
    found = [low.offset(x, y, z) for y, z, x in np.argwhere(taken).tolist()]
    for cell in list(found):  # What stands on them may fall or break off.
        while _is_loose(blocks, terrain.state(*(cell := cell.beside(Face.UP)))):
            found.append(cell)
    return {
        cell: Change(state_text(blocks, terrain.state(*cell)))
        for cell in (*found, *changes)
        if cell not in changes or changes[cell].after is None
    }


def handed_over(
    terrain: Terrain,
    changes: Changes,
    old: BuildSite | None,
    new: BuildSite | None,
    *,
    is_surveyed: bool,
    stays: bool,
) -> dict[BlockPos, Change]:
    """Our changes once the `new` blueprint has replaced the `old`, with those that are then due.

    The old one makes up for changes that a crash kept from being written. If the build `stays`
    where it is, so does the way that we dug to it.
    """
    unlisted = (at for at, wanted in old if not wanted.block.air) if old and is_surveyed else ()
    rows = {}
    for cell, change in (dict.fromkeys(unlisted, Change(_AIR)) | dict(changes)).items():
        planned = old.wanted(cell) if old else None
        if (after := _as_we_left_it(terrain, cell, change, planned)) is None:
            continue
        if new and (wanted := new.wanted(cell)):
            is_due = not new.is_right(wanted, terrain.state(*cell))
        else:
            is_due = change.is_due or planned is not None or not stays
        rows[cell] = change._replace(after=after, is_due=is_due)
    return rows


def _as_we_left_it(
    terrain: Terrain, cell: BlockPos, change: Change, planned: Wanted | None
) -> str | None:
    blocks, state, now = terrain.blocks, terrain.state(*cell), terrain.block(cell)
    was = _read(blocks, change.before)
    had_to_change = planned is not None and not _is_as(blocks, was, planned.state(blocks))
    if not terrain.is_loaded(cell):
        return str(planned) if change.after is None and had_to_change else change.after
    if _is_as(blocks, was, state):
        return change.after
    if planned and had_to_change and not now.air and _is_same(now, planned.block):
        return state_text(blocks, state)
    if now.replaceable and not change.is_due:
        if change.after is None:
            has_fallen = planned is None and _is_loose(blocks, was.state(blocks))
            return _AIR if had_to_change or has_fallen else None
        if not _read(blocks, change.after).block.replaceable and not was.block.air:
            return _THEIRS
    return change.after


def differences(
    terrain: Terrain, claims: Claims, changes: Changes, new: BuildSite | None
) -> Differences:
    """Of the changes that are due. In the cells of the `new` blueprint, nothing comes back."""
    blocks, found = terrain.blocks, Differences()
    due = [(cell, change) for cell, change in changes.items() if change.is_due]
    for cell, change in sorted(due, key=lambda row: (-row[1].turn, row[0].y)):
        was, ours = _read(blocks, change.before), _read(blocks, change.after or _AIR)
        state, now, claim = terrain.state(*cell), terrain.block(cell), claims.at(cell)
        wanted = new.wanted(cell) if new else None
        stands = _is_same(now, ours.block) and not _is_nothing(blocks, state)
        if not terrain.is_loaded(cell):
            found.unloaded[cell] = ours
        elif _is_as(blocks, was, state):
            continue
        elif (
            change.after == _THEIRS or (claim and not claim.ours) or not (stands or now.replaceable)
        ):
            if wanted is None:
                what = "emptied it" if now.air else f"put {now.name} there"
                found.theirs[cell] = f"somebody has {what} since"
        else:
            if stands and (not (new and wanted) or new.is_in_the_way(wanted, state)):
                found.standing[cell] = Wanted(now, blocks.properties(state))
            if wanted is None and not _is_nothing(blocks, was.state(blocks)):
                found.gone[cell] = was
                found.in_turn.update(() if found.unloaded else [cell])
    for cell in list(found.standing):
        for face in Face:
            at = cell.beside(face)
            is_ours = at in changes and changes[at].after and at not in found.theirs
            held = terrain.block(at)
            leans = is_held_from(terrain, at, face.opposite) or (face is Face.UP and held.falls)
            if leans and not (is_ours or held.replaceable):
                found.supports[cell] = f"it holds up the {held.name} that was put there since"
                found.standing.pop(cell, None)
                found.gone.pop(cell, None)
    return found


def drops_of_the_site(blocks: Blocks, changes: Changes) -> set[str]:
    """What digging it may have given."""
    return {
        drop for change in changes.values() for drop in _read(blocks, change.before).block.drops
    }


def posture_of(wanted: Wanted) -> dict[str, str]:
    """The properties that stay as a block was placed."""
    name, properties = wanted.block.name, wanted.properties
    keys = (*_POSTURE, "type") if name.endswith("_slab") else _POSTURE
    return {} if name.endswith("_gate") else {k: properties[k] for k in keys if k in properties}


@functools.lru_cache(1024)
def _read(blocks: Blocks, text: str) -> Wanted:
    name, properties = split_state(text or _AIR)
    try:
        return saved_state(block_named(blocks, name), properties)
    except UnknownName:
        return Wanted(blocks.of_state(blocks.unknown_state))


def _is_same(one: Block, other: Block) -> bool:
    return lasting_name(one.name) == lasting_name(other.name) or (one.air and other.air)


def _is_as(blocks: Blocks, was: Wanted, state: int) -> bool:
    now = blocks.of_state(state)
    if now.liquid and _is_nothing(blocks, state) != _is_nothing(blocks, was.state(blocks)):
        return False
    return _is_same(now, was.block) and posture_of(was).items() <= blocks.properties(state).items()


def _is_loose(blocks: Blocks, state: int) -> bool:
    block = blocks.of_state(state)
    return block.falls or (block.hardness == 0 and not (block.replaceable or block.air))


def _is_nothing(blocks: Blocks, state: int) -> bool:
    """Air, or a fluid that only flows through."""
    block = blocks.of_state(state)
    return block.air or (block.liquid and state != block.default_state)
