"""What a build is asked for with, and the blueprint that this names."""

from pathlib import Path

import attrs

from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.designs import read_design
from actors.builder.files import read_file
from actors.builder.substitutes import with_known_items
from actors.builder.text import parse_text
from actors.events import one_line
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
    design: str | None = attrs.field(default=None, kw_only=True)
    """A ready-made one's name and parameters, instead of either."""
    substitute: str | None = attrs.field(default=None, kw_only=True)
    """ "auto" for the blocks that this version lacks, or "old=new,..." for any."""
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
        if self.design:
            return one_line(self.design, 60)
        return Path(self.path).name if self.path else "a blueprint"

    async def blueprint(self, world: World) -> Blueprint:
        """Raises `BadBlueprint`."""

        game = world.game

        def read() -> Blueprint:
            if [self.text, self.path, self.design].count(None) != 2:
                raise BadBlueprint("give one of a blueprint's text, a file and a design")
            if self.path is not None:
                found = read_file(game.blocks, Path(self.path), self.substitute)
            elif self.design is not None:
                found = read_design(game.blocks, self.design, self.substitute)
            else:
                found = parse_text(game.blocks, self.text or "", substitute=self.substitute)
            return with_known_items(game, found, self.substitute).rotated(self.rotate)

        return await off_loop(read)
