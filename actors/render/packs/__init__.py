"""The real block models and textures, from a client jar or resource packs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from actors.game import GameData
from actors.render.models import Style

if TYPE_CHECKING:
    from actors.render.packs.files import Stack

_MOST_JARS_TRIED = 4


class Packs:
    """A function from `GameData` to a `Style`, which reads nothing until it is called.

    `paths` are jars, zips or folders, and earlier ones win. With none, the launchers' folders are
    searched if `variables` say where the user's home is, as `os.environ` does.
    """

    def __init__(
        self, paths: Sequence[Path | str] = (), variables: Mapping[str, str] | None = None
    ) -> None:
        self._paths, self._variables = tuple(map(Path, paths)), variables or {}
        self._stack: Stack | None = None

    def __call__(self, game: GameData) -> Style:
        """It blocks. What cannot be used is passed over, and named in `problems`."""
        from actors.render.builtin import BuiltIn
        from actors.render.packs.files import Stack
        from actors.render.packs.launchers import client_jars
        from actors.render.packs.style import PackStyle

        stack = Stack(self._paths)
        if not self._paths:
            for jar in client_jars(self._variables, game.version.name)[:_MOST_JARS_TRIED]:
                if not stack.packs:
                    stack.add(jar)
        self._stack = stack
        return PackStyle(game, stack) if stack.packs else BuiltIn(game)

    @property
    def name(self) -> str:
        """Of the latest style: "built-in", or its packs."""
        packs = self._stack.packs if self._stack else ()
        return " + ".join(pack.name for pack in packs) or "built-in"

    @property
    def problems(self) -> tuple[str, ...]:
        """What the latest style has had to pass over so far."""
        return self._stack.problems if self._stack else ()
