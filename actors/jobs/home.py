"""Where a job belongs, and whether the bot is there."""

import attrs

from actors.connection.address import Address
from actors.context import Whereabouts


@attrs.frozen
class Home:
    """Whose a job is, and where it must be now."""

    server: str = ""
    player: str = ""
    dimension: str = ""
    """Empty during an action that may change it."""
    world: str = ""
    """Its key. Earlier releases had none."""

    @property
    def key(self) -> str:
        return self.world or str(Address.read(self.server))

    def __str__(self) -> str:
        return f"{self.player} in {self.dimension} on {self.server}"


@attrs.frozen
class Here:
    """Where we are."""

    home: Home
    world: Whereabouts

    def is_at(self, home: Home | None) -> bool:
        return home is not None and self.suits(home) and self.is_world_of(home)

    def is_world_of(self, home: Home) -> bool:
        return home.key in self.world.names

    def suits(self, home: Home) -> bool:
        """But for the world."""
        return home.player == self.home.player and home.dimension in ("", self.home.dimension)

    def may_be_world_of(self, home: Home) -> bool:
        """We doubt it, or know nothing of that world but that it was at this host."""
        unknown = home.key not in self.world.others and self.is_beside(home)
        return unknown or home.key in self.world.doubted

    def is_beside(self, home: Home) -> bool:
        return Address.read(home.server).is_beside(Address.read(self.home.server))

    def why_not(self, home: Home) -> str | None:
        """Why a job of ours waits, if the world is another than one might think."""
        if self.is_world_of(home) or home.player != self.home.player:
            return None
        if self.may_be_world_of(home):
            why = self.world.doubted.get(home.key, "we have no record of that one")
            return (
                f"this may not be the world where it was started: {why}. If it is, resume the job"
            )
        if self.is_beside(home):
            return (
                f"this is not the world where it was started: {self.world.others[home.key]}."
                " It goes on when we are back there"
            )
        return None
