"""A player's bow and crossbow, with the figures of Pumpkin's bow.rs and crossbow.rs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from actors.game import Stack, Vec3
from actors.sim.server.actions import holding
from actors.sim.server.blocks.rays import look_vector
from actors.sim.server.entities.arrows import Arrow
from actors.sim.server.player import equipment
from actors.sim.server.player.enchantments import enchantment_level
from actors.sim.server.player.inventory import HOTBAR, MAIN, OFF_HAND, fewer

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

ARROWS = ("arrow", "tipped_arrow", "spectral_arrow")
BOW_SPEED, FULL_DRAW_TICKS, WEAKEST_DRAW = 3.0, 20, 0.1
CROSSBOW_SPEED, LOADING_TICKS, QUICK_CHARGE_TICKS, MULTISHOT_DEGREES = 3.15, 25, 5, 10.0


def can_draw(player: Player, stack: Stack) -> bool:
    """Whether a right click with it begins a use that lasts."""
    empty_bow = stack.name in ("bow", "crossbow") and not stack.charged
    return empty_bow and (player.creative or _quiver(player) is not None)


def use(player: Player, hand: int, stack: Stack) -> None:
    if can_draw(player, stack):
        holding.begin(player, hand, stack)
    elif stack.charged:
        player.slots[hand] = attrs.evolve(stack, charged=(), extra=None)
        for name, turn in zip(stack.charged, (0, -1, 1), strict=False):
            arrow = _loose(player, CROSSBOW_SPEED, turn * MULTISHOT_DEGREES)
            arrow.critical = True
            if not (turn or player.creative):
                arrow.stack = Stack(player.server.game.items.named(name))
            equipment.wear(player, hand, 1)


def release(player: Player) -> None:
    """The use key is let go, whatever is in use."""
    held, player.using = player.using, None
    stack = held and player.slots[held.slot]
    if held and stack and stack.item == held.item and can_draw(player, stack):
        (_shoot if stack.name == "bow" else _load)(player, held.slot, stack, held.ticks)


def _shoot(player: Player, hand: int, bow: Stack, ticks: int) -> None:
    drawn = ticks / FULL_DRAW_TICKS
    if (power := min((drawn * drawn + 2 * drawn) / 3, 1.0)) < WEAKEST_DRAW:
        return
    arrow = _loose(player, power * BOW_SPEED)
    arrow.critical = power == 1.0
    if level := enchantment_level(bow, "power"):  # As the game's data of 26.2 has it.
        arrow.damage += 0.5 + 0.5 * level
    arrow.stack = _take_arrow(player, endless=bool(enchantment_level(bow, "infinity")))
    equipment.wear(player, hand, 1)


def _load(player: Player, hand: int, crossbow: Stack, ticks: int) -> None:
    if ticks >= LOADING_TICKS - QUICK_CHARGE_TICKS * enchantment_level(crossbow, "quick_charge"):
        taken = _take_arrow(player, endless=False)
        count = 3 if enchantment_level(crossbow, "multishot") else 1
        charged = (taken.name if taken else "arrow",) * count
        player.slots[hand] = attrs.evolve(crossbow, charged=charged, extra=None)


def _quiver(player: Player) -> int | None:
    """The slot that the next arrow comes from."""
    slots, order = player.slots, (OFF_HAND, player.inventory.held_slot, *HOTBAR, *MAIN)
    return next((n for n in order if (stack := slots[n]) and stack.name in ARROWS), None)


def _take_arrow(player: Player, *, endless: bool) -> Stack | None:
    """None if the shot costs none."""
    slot = _quiver(player)
    stack = None if slot is None else player.slots[slot]
    if slot is None or stack is None or player.creative or (endless and stack.name == "arrow"):
        return None
    player.slots[slot] = fewer(stack, 1)
    return stack.with_count(1)


def _loose(player: Player, speed: float, turn: float = 0.0) -> Arrow:
    arrow = Arrow(player, Vec3(*look_vector(player.yaw + turn, player.pitch)), speed, 1)
    player.level.entities.add(arrow)
    return arrow
