"""Opening a block's window, and closing it."""

from collections.abc import Callable

from actors.game import BlockPos, Face
from actors.game.menus import menu_names
from actors.protocol import messages as m
from actors.sim.server.blocks import chests
from actors.sim.server.entities.mobs import piglins
from actors.sim.server.player.player import Player
from actors.sim.server.windows.storage import Chest, ShulkerBox
from actors.sim.server.windows.window import BlockWindow

_WINDOW_IDS = 100


def open_chest(player: Player, cell: BlockPos) -> None:
    halves = chests.halves(world := player.level.world, cell)
    if not any(chests.is_blocked(world, half) for half in halves):
        open_window(Chest, player, *halves)


def open_shulker_box(player: Player, cell: BlockPos) -> None:
    """Its lid needs room on the side that it faces, which Paper's ShulkerBoxBlock checks."""
    world = player.level.world
    ahead = cell.beside(Face[world.properties(cell)["facing"].upper()])
    if not world.blocks.collision(world.get(ahead)):
        open_window(ShulkerBox, player, cell)


def open_window(kind: Callable[..., BlockWindow], player: Player, *cells: BlockPos) -> None:
    if player.window is not player.own_window:
        shut(player)
    elif player.cursor:
        close(player)
    server, window = player.server, kind(player, *cells)
    show(window, menu_names(server.game.version).index(window.menu), server.translate(window.title))
    for cell in cells:
        piglins.anger_near(player, player.level.block_name(cell), only_if_seen=True)


def show(window: BlockWindow, menu: int, title: str) -> None:
    player = window.player
    window.id = player.last_window_id = player.last_window_id % _WINDOW_IDS + 1
    player.window = window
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
