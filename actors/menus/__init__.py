"""`bot.menu`: working any window by its labels, and following clickable chat."""

from actors.menus.api import Menus as Menus
from actors.menus.clicking import Mouse as Mouse
from actors.menus.following import Clicked as Clicked
from actors.menus.page import Button as Button
from actors.menus.page import Page as Page

__all__ = ["Button", "Clicked", "Menus", "Mouse", "Page"]
