"""Facts of the game and the user's guides. Neither needs a bot, and both block."""

from actors.knowledge.facts import MOST_WANTED, Facts
from actors.knowledge.guides import Found, Guides, Hit, Indexed

__all__ = ["MOST_WANTED", "Facts", "Found", "Guides", "Hit", "Indexed"]
