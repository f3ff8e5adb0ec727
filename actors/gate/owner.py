"""Whose a block, an animal or an item is."""

import enum

import attrs


class Owner(enum.StrEnum):
    WILD = "wild"
    OURS = "ours"
    SOMEBODYS = "somebody's"


@attrs.frozen
class Whose:
    owner: Owner
    why: str = ""
    """For somebody's, what shows it: "it is part of a wall"."""

    @property
    def is_free(self) -> bool:
        """The bot may choose it by itself."""
        return self.owner is not Owner.SOMEBODYS


WILD, OURS = Whose(Owner.WILD), Whose(Owner.OURS)
