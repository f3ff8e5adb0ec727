"""Menus as plugins and mods make them, for tests to script."""

import enum
from collections.abc import Callable

from actors.game.menus import menu_names
from actors.protocol import messages as m
from actors.sim.server.player.inventory import Slots
from actors.sim.server.player.player import Player
from actors.sim.server.windows import opening
from actors.sim.server.windows.window import BlockWindow


class Cancelling(enum.Enum):
    """What a client is sent after a click that a plugin has cancelled."""

    PAPER = enum.auto()
    """The window that is then open: ServerGamePacketListenerImpl.handleContainerClick."""
    MINESTOM = enum.auto()
    """The inventory, then the clicked window's own slots: WindowListener.clickWindowListener."""
    SILENT = enum.auto()
    """Nothing, as when the menu is made of packets alone."""


class ScriptedMenu(BlockWindow):
    """`on_click` is shown each click, which is then cancelled. Without it, items move."""

    def __init__(
        self,
        player: Player,
        title: str,
        stacks: Slots,
        on_click: Callable[[m.Click], object] | None = None,
        *,
        menu: str | int | None = None,
        cancelling: Cancelling = Cancelling.PAPER,
    ) -> None:
        """`menu` is by default a chest of that size. A number is a mod's."""
        super().__init__(player, [], stacks)
        self.title, self._on_click, self._cancelling = title, on_click, cancelling
        menu = f"generic_9x{len(stacks) // 9}" if menu is None else menu
        names = menu_names(self.server.game.version)
        self._menu_id = menu if isinstance(menu, int) else names.index(menu)

    @property
    def usable(self) -> bool:
        return True

    def open(self) -> None:
        """As Paper's CraftHumanEntity.openInventory: an open one is replaced without a word."""
        player = self.player
        if player.window is not player.own_window:
            player.shut_window_id = player.window.id
            opening.close(player)
        opening.show(self, self._menu_id, self.title)

    def cancels(self, click: m.Click) -> bool:
        if self._on_click is None:
            return False
        self._on_click(click)
        player = self.player
        if self._cancelling is Cancelling.PAPER:
            player.window.send_all()
        elif self._cancelling is Cancelling.MINESTOM:
            player.send(m.WindowItems(0, 0, tuple(player.own_window.stacks), player.cursor))
            player.send(m.WindowItems(self.id, 0, tuple(self.stacks[: len(self.own)]), None))
        return True
