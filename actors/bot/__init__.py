"""The body as other programs use it."""

from actors.bot.api import Bot, open_bot

__all__ = ["Bot", "open_bot"]
