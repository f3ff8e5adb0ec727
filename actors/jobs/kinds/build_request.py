"""What a build is asked for with, and the blueprint that this names."""

from pathlib import Path

import attrs

from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.files import read_file
from actors.builder.text import parse_text
from actors.game import BlockPos
from actors.jobs.kinds.site import Site
from actors.runtime import off_loop
from actors.world import World


@attrs.frozen
class BuildRequest:
    origin: tuple[int, int | None, int] | None = None
    """With no y it stands on the ground. With none at all, a site is chosen."""
    text: str | None = None
    path: str | None = None
    """Of a file, instead of the text. Whoever takes it from a model must confine it."""
    rotate: int = 0
    replace: bool = False
    gather: bool = False
    """Obtain what is short, instead of refusing."""
    site: Site = attrs.Factory(Site)
    """Near which to choose, if not near the bot."""
    foundation: str | None = None
    """A block to fill in under it with, or "same" for that of its base."""

    @property
    def corner(self) -> BlockPos | None:
        """The origin, if all of it was given."""
        x, y, z = self.origin or (0, None, 0)
        return None if y is None else BlockPos(x, y, z)

    @property
    def where(self) -> str:
        """To end a job's name with."""
        return str(Site(*self.origin)) if self.origin else str(self.site).replace("at", "near", 1)

    @property
    def title(self) -> str:
        return Path(self.path).name if self.path else "a blueprint"

    async def blueprint(self, world: World) -> Blueprint:
        """Raises `BadBlueprint`."""

        def read() -> Blueprint:
            if (self.text is None) == (self.path is None):
                raise BadBlueprint("give either a blueprint's text or a file")
            if self.path is not None:
                return read_file(world.game.blocks, Path(self.path)).rotated(self.rotate)
            return parse_text(world.game.blocks, self.text or "").rotated(self.rotate)

        return await off_loop(read)
