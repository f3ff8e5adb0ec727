"""Where a job belongs, and whether the bot is there."""

import attrs

from actors.connection.address import Address
from actors.context import Whereabouts


@attrs.frozen
class Venue:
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

    venue: Venue
    world: Whereabouts

    def is_at(self, venue: Venue | None) -> bool:
        return venue is not None and self.suits(venue) and self.is_world_of(venue)

    def is_world_of(self, venue: Venue) -> bool:
        return venue.key in self.world.names

    def suits(self, venue: Venue) -> bool:
        """But for the world."""
        return venue.player == self.venue.player and venue.dimension in ("", self.venue.dimension)

    def may_be_world_of(self, venue: Venue) -> bool:
        """We doubt it, or know nothing of that world but that it was at this host."""
        unknown = venue.key not in self.world.others and self.is_beside(venue)
        return unknown or venue.key in self.world.doubted

    def is_beside(self, venue: Venue) -> bool:
        return Address.read(venue.server).is_beside(Address.read(self.venue.server))

    def why_not(self, venue: Venue) -> str | None:
        """Why a job of ours waits, if the world is another than one might think."""
        if self.is_world_of(venue) or venue.player != self.venue.player:
            return None
        if self.may_be_world_of(venue):
            why = self.world.doubted.get(venue.key, "we have no record of that one")
            return (
                f"this may not be the world where it was started: {why}. If it is, resume the job"
            )
        if self.is_beside(venue):
            return (
                f"this is not the world where it was started: {self.world.others[venue.key]}."
                " It goes on when we are back there"
            )
        return None
