"""Telling apart the worlds that answer at one address, as a proxy's back ends do."""

import attrs

from actors.game import Vec3

_SAME_SPOT = 8.0
"""A server's last record of us may be a few steps behind ours."""


@attrs.define
class Backend:
    """The seed's hash names a world, but plugins zero or randomise it. Where we appear decides."""

    name: str = ""
    _server: str = ""
    _hashed_seed: int = 0
    _left_at: Vec3 | None = None

    def leave(self, position: Vec3) -> None:
        self._left_at = position

    def arrive(self, server: str, hashed_seed: int, position: Vec3, *, switched: bool) -> None:
        """`switched`: the server moved us here without a new login."""
        unmoved = (
            server == self._server
            and self._left_at is not None
            and position.distance(self._left_at) <= _SAME_SPOT
        )
        same_seed = hashed_seed == self._hashed_seed
        self._server, self._hashed_seed = server, hashed_seed
        if unmoved and (same_seed or not switched):
            return
        self.name = f"{hashed_seed & 0xFFFFFFFF:08x}"
        if switched and same_seed:
            self.name += " at {},{},{}".format(*position.cell)
