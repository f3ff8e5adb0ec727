"""Which window a block opens, and when it closes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from actors.game import BlockPos
from actors.game.menus import menu_names
from actors.protocol import messages as m
from actors.sim.server.blocks import chests, furnaces
from actors.sim.server.windows import anvil
from actors.sim.server.windows.crafting import CraftingTable
from actors.sim.server.windows.enchanting import EnchantingTable
from actors.sim.server.windows.smithing import SmithingTable
from actors.sim.server.windows.storage import Barrel, Chest, FurnaceWindow
from actors.sim.server.windows.window import BlockWindow

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

_WINDOW_IDS = 100


def open_block(player: Player, cell: BlockPos) -> None:
    """Nothing happens for a blocked chest, or a block whose window is not simulated."""
    world = player.level.world
    name = world.name(cell)
    if chests.is_chest(name):
        halves = chests.halves(world, cell)
        if not any(chests.is_blocked(world, half) for half in halves):
            _make_way(player)
            _show(player, Chest(player, *halves))
    elif kind := _kind_for(name):
        _make_way(player)
        _show(player, kind(player, cell))


def _kind_for(name: str) -> Callable[[Player, BlockPos], BlockWindow] | None:
    if name in furnaces.KINDS:
        return FurnaceWindow
    if name in anvil.STAGES:
        return anvil.Anvil
    kinds: dict[str, Callable[[Player, BlockPos], BlockWindow]] = {
        "barrel": Barrel,
        "crafting_table": CraftingTable,
        "enchanting_table": EnchantingTable,
        "smithing_table": SmithingTable,
    }
    return kinds.get(name)


def _make_way(player: Player) -> None:
    if player.window is not player.own_window:
        shut(player)
    elif player.cursor:
        close(player)


def _show(player: Player, window: BlockWindow) -> None:
    server = player.server
    window.id = player.last_window_id = player.last_window_id % _WINDOW_IDS + 1
    player.window = window
    title = server.translate(window.title)
    menu = menu_names(server.game.version).index(window.menu)
    player.send(m.OpenWindow(window.id, menu, title))
    window.send_all()


def close(player: Player) -> None:
    """Whatever is open: vanilla does not look at the id that the client gives."""
    window, own = player.window, player.own_window
    if window is not own:  # What the client was told of its slots there, it knows here.
        for there, here in zip(window.carried, own.carried, strict=True):
            own.believed[here] = window.believed[there]
    player.window = own
    window.close()


def close_all(player: Player) -> None:
    """On dying or leaving. The 2x2 grid may have been left full behind another window."""
    if player.window is not player.own_window:
        shut(player)
    close(player)


def shut(player: Player) -> None:
    """The server's own decision."""
    player.shut_window_id = player.window.id
    player.send(m.CloseWindow(player.window.id))
    close(player)


def check(player: Player) -> None:
    if not player.window.usable:
        shut(player)
