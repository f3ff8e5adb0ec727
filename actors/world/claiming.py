"""Telling from the server's block changes who placed what."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self

import attrs
import trio

from actors.game import Block, BlockPos, Face, Item
from actors.game.halves import other_half
from actors.protocol import messages as m
from actors.world.claims import Chunk, Claim, Maker
from actors.world.entities import Entity
from actors.world.part import WorldPart
from actors.world.stowing import Stowing

if TYPE_CHECKING:
    from actors.world.mirror import World

REACH = 7.0
"""From a player's eyes to a cell's middle: the arm, half a block, and a step that we saw late."""
_CLICK_SECONDS = 15.0
"""How late a change may come and still be our click's."""
_MOST_FALLS = 32

_GROWS_INTO = {
    "pumpkin_stem": "attached_pumpkin_stem",
    "melon_stem": "attached_melon_stem",
    "torchflower_crop": "torchflower",
    "bamboo_sapling": "bamboo",
    "kelp": "kelp_plant",
    "cave_vines": "cave_vines_plant",
    "twisting_vines": "twisting_vines_plant",
    "weeping_vines": "weeping_vines_plant",
    "dirt": "grass_block",
    "chipped_anvil": "anvil",
    "damaged_anvil": "anvil",
    "water_cauldron": "cauldron",
    "lava_cauldron": "cauldron",
    "powder_snow_cauldron": "cauldron",
    "wet_sponge": "sponge",
}
"""What a block turns into with nobody's help, or with use. Each pair is one block to us."""
_AGES = ("waxed_", "exposed_", "weathered_", "oxidized_")
_SPROUTS = frozenset(
    {"cactus", "cactus_flower", "sugar_cane", "bamboo", "kelp", "cave_vines", "twisting_vines"}
    | {"weeping_vines", "chorus_flower", "chorus_plant", "pointed_dripstone"}
)
"""They grow out of their own kind."""
_APPEARS = frozenset(
    {"snow", "ice", "frosted_ice", "fire", "soul_fire", "vine", "sculk_vein", "bubble_column"}
    | {"moving_piston", "piston_head", "nether_portal", "small_amethyst_bud", "bee_nest"}
)
_SET_LAVA = frozenset({"cobblestone", "stone", "obsidian", "basalt"})
_WORKED_BY = {"farmland": "_hoe", "dirt_path": "_shovel"}
_POURED_FROM = {"water_bucket": "water", "lava_bucket": "lava"}
_TREE_PARTS = ("_log", "_leaves", "_stem", "_wart_block", "shroomlight", "mushroom_block", "_roots")
_SEEDLINGS = ("_sapling", "_propagule", "_fungus", "_mushroom", "azalea")


@attrs.frozen
class _Click:
    item: Item
    maker: Maker
    until: float


class Claimer(WorldPart):
    """Keeps `World.claims` true to the world."""

    handles = (m.ChunkData, m.SpawnEntity, m.WindowItems, m.SetSlot, m.ItemCollected)

    def __init__(self, world: World) -> None:
        self._world = world
        self.stowing = Stowing(world)
        self._clicks: dict[BlockPos | None, _Click] = {}
        self._falls: deque[tuple[BlockPos, float]] = deque(maxlen=_MOST_FALLS)

    def expect(self, cell: BlockPos | None, *, scaffold: bool = False) -> None:
        """What the held item makes in `cell` shortly is ours, even if the call is cut off.

        A bucket names no cell, since the server finds it.
        """
        world, now = self._world, trio.current_time()
        self._clicks = {at: click for at, click in self._clicks.items() if click.until > now}
        if (held := world.slots.held) and (cell is not None or held.name in _POURED_FROM):
            maker = Maker.SCAFFOLD if scaffold else Maker.US
            self._clicks[cell] = _Click(held.item, maker, now + world.pace.scaled(_CLICK_SECONDS))

    def apply(self, message: m.Message) -> None:
        match message:
            case m.ChunkData():
                self.check_chunk((message.x, message.z))
            case m.SpawnEntity() if message.type.name == "falling_block":
                self._falls.append((message.position.cell, trio.current_time()))
            case m.WindowItems() | m.SetSlot():
                self.stowing.look_inside(message.window)
            case m.ItemCollected() if message.collector_id == self._world.entity_id:
                self._note_box_taken(self._world.entities.get(message.item_id))

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> Self:
        self.stowing = Stowing(self._world)
        self._clicks.clear()
        return self

    def check_chunk(self, chunk: Chunk) -> None:
        """Drop the claims on what has changed while we were away."""
        claims, terrain = self._world.claims, self._world.terrain
        if terrain.column(chunk) is not None:
            self._lapse([*claims.in_chunk(chunk), *claims.stores_in_chunk(chunk)])

    def changed(self, before: Mapping[BlockPos, int]) -> None:
        """One message has changed these cells from these states."""
        world, blocks = self._world, self._world.game.blocks
        self._note_dug(before)
        self._lapse(list(before))
        was = {cell: blocks.of_state(state) for cell, state in before.items()}
        grew = any(self._is_tree_growing(cell, block) for cell, block in was.items())
        players = [each for each in world.entities if each.type.name == "player"]
        made: dict[BlockPos, Claim | None] = {}
        for cell, old in was.items() if players or self._clicks or world.predicted else ():
            new = world.terrain.block(cell)
            if not world.terrain.is_loaded(cell) or world.claims.boxes.get(cell) == new.name:
                continue
            if lasting_name(old.name) == lasting_name(new.name) and not self._was_filled(
                cell, before[cell]
            ):
                continue
            if claim := self._our_claim(cell, old, new):
                made[cell] = claim
            elif grew and new.name.endswith(_TREE_PARTS):
                continue
            elif (player := self._nearest(players, cell)) and self._looks_placed(cell, old, new):
                made[cell] = Claim(new.name, Maker.OTHER, player)
        world.claims.set_claims(made.items())
        world.journal.changed(before, [at for at in before if self._is_our_doing(at, made.get(at))])
        for cell in before:
            self.stowing.note_joined(cell)

    def _is_our_doing(self, cell: BlockPos, claim: Claim | None) -> bool:
        """It has this new claim, or else a click has reworked it, as an axe does a log."""
        if claim:
            return claim.ours
        is_clicked = cell in self._clicks and self._clicks[cell].until > trio.current_time()
        return is_clicked and not self._world.terrain.block(cell).replaceable

    def _note_box_taken(self, drop: Entity | None) -> None:
        world = self._world
        for cell, name in world.claims.boxes.items():
            is_broken = world.terrain.is_loaded(cell) and world.terrain.block(cell).name != name
            if is_broken and drop and drop.stack and drop.stack.name == name:
                world.drops.adopt(drop)
                world.claims.set_claims([(cell, None)])
                return

    def _note_dug(self, before: Mapping[BlockPos, int]) -> None:
        """What we have dug, and the sand that falls for it."""
        world, claims = self._world, self._world.claims
        for cell, state in before.items():
            old = world.game.blocks.of_state(state)
            if old.replaceable or not world.terrain.block(cell).replaceable or claims.at(cell):
                continue
            undermined = old.falls and cell.beside(Face.DOWN) in claims.dug_in_chunk(cell.chunk)
            if undermined or cell in world.predicted:
                claims.note_dug(cell, state)

    def _lapse(self, cells: Sequence[BlockPos]) -> None:
        claims, terrain = self._world.claims, self._world.terrain

        def is_gone(cell: BlockPos, block: str) -> bool:
            now = terrain.block(cell)
            # A mod's block may be named later than it was claimed, or the other way round.
            if now.name == "unloaded" or (
                now.modded and "unknown" in (now.name, block) and _is_modded(block)
            ):
                return False
            return lasting_name(now.name) != lasting_name(block) or (
                now.liquid and not self._is_source(cell)
            )

        claims.set_claims(
            (cell, None)
            for cell in cells
            if (c := claims.at(cell)) and cell not in claims.boxes and is_gone(cell, c.block)
        )
        claims.set_stores(
            (cell, None)
            for cell in cells
            if (s := claims.store_at(cell)) and is_gone(cell, s.block)
        )

    def _our_claim(self, cell: BlockPos, old: Block, new: Block) -> Claim | None:
        world = self._world
        state = world.terrain.state(*cell)
        twin = other_half(world.game.blocks, cell, state) if "type" not in new.properties else None
        if twin and (first := world.claims.at(twin)) and first.ours and first.block == new.name:
            return first
        poured = self._is_source(cell) and cell.centre.distance(world.pose.eye) <= REACH
        for key in (cell, *([twin] if twin else []), *([None] if poured else [])):
            click = self._clicks.get(key)
            if click and click.until > trio.current_time() and _makes(click.item, old, new):
                if key != twin or key is None:
                    del self._clicks[key]
                below = cell.beside(Face.DOWN)
                sown = world.terrain.block(below).name == "farmland" and new.hardness == 0
                if sown and not world.claims.is_ours(below):
                    return Claim(new.name, Maker.OTHER)  # Replanting does not make a field ours.
                return Claim(new.name, click.maker)
        return None

    def _looks_placed(self, cell: BlockPos, old: Block, new: Block) -> bool:
        """Rather than grown, flowed, fallen or pushed."""
        if new.name in _WORKED_BY:
            return True
        if new.air or new.name in _APPEARS or not old.replaceable:
            return False
        around = {self._world.terrain.block(cell.beside(face)).name for face in Face}
        if new.liquid:
            # Water between two sources becomes one, and ice melts.
            return self._is_source(cell) and not old.liquid and "water" not in around
        if new.name in _SET_LAVA and (old.name == "lava" or "lava" in around):
            return False
        if lasting_name(new.name) in map(lasting_name, _SPROUTS):
            return not any(lasting_name(name) in map(lasting_name, _SPROUTS) for name in around)
        if around & {f"{new.name}_stem", f"attached_{new.name}_stem"}:
            return False
        return not (new.falls and self._has_fallen(cell))

    def _nearest(self, players: Sequence[Entity], cell: BlockPos) -> str | None:
        """The name of the one who could best reach it."""
        entities, middle = self._world.entities, cell.centre
        near = [
            (distance, entities.name_of(each))
            for each in players
            if (distance := each.eye.distance(middle)) <= REACH
        ]
        return min(near)[1] if near else None

    def _is_tree_growing(self, cell: BlockPos, old: Block) -> bool:
        terrain = self._world.terrain
        if not (new := terrain.block(cell)).name.endswith(_TREE_PARTS) or new is old:
            return False
        wild_leaves = terrain.blocks.properties(terrain.state(*cell)).get("persistent") == "false"
        return wild_leaves or old.name.endswith(_SEEDLINGS)

    def _has_fallen(self, cell: BlockPos) -> bool:
        since = trio.current_time() - self._world.pace.scaled(_CLICK_SECONDS)
        return any(
            (start.x, start.z) == (cell.x, cell.z) and start.y >= cell.y and at > since
            for start, at in self._falls
        )

    def _is_source(self, cell: BlockPos) -> bool:
        terrain = self._world.terrain
        return (block := terrain.block(cell)).liquid and terrain.state(*cell) == block.default_state

    def _was_filled(self, cell: BlockPos, before: int) -> bool:
        """Flowing fluid has become a source."""
        return self._is_source(cell) and self._world.terrain.state(*cell) != before


def _is_modded(block: str) -> bool:
    return ":" in block or block == "unknown"


def lasting_name(block: str) -> str:
    """One name for a block at every age."""
    if "copper" in block:
        for age in _AGES:
            block = block.removeprefix(age)
        return block.removesuffix("_block")
    return _GROWS_INTO.get(block, block.removesuffix("_powder"))


def _makes(item: Item, old: Block, new: Block) -> bool:
    if new.name in _WORKED_BY and item.name.endswith(_WORKED_BY[new.name]):
        return True
    is_from = new.name in (item.block, _POURED_FROM.get(item.name)) or new.item == item.name
    is_from |= (item.name, new.name) == ("bamboo", "bamboo_sapling")
    is_from |= item.name == f"{new.name}_powder"
    return (is_from or (item.modded and new.modded)) and old.replaceable
