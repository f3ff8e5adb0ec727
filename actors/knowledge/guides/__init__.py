"""Full-text search of the user's guides, in English and Chinese."""

from actors.knowledge.guides.library import Found, Guides, Hit, Indexed

__all__ = ["Found", "Guides", "Hit", "Indexed"]
