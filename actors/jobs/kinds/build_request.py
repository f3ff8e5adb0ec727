"""What a build is asked for with, and the blueprint that this names."""

from pathlib import Path

import attrs

from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.files import read_file
from actors.builder.text import parse_text
from actors.runtime import off_loop
from actors.world import World


@attrs.frozen
class BuildRequest:
    origin: tuple[int, int, int] | None = None
    text: str | None = None
    path: str | None = None
    """Of a file, instead of the text. Whoever takes it from a model must confine it."""
    rotate: int = 0
    replace: bool = False
    gather: bool = False
    """Obtain what is short, instead of refusing."""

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
