"""Where a client draws a living entity, which is behind where it was told that it is."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from actors.game import Box, EntityType, Vec3

if TYPE_CHECKING:
    from actors.sim.server.anticheat.client import ClientState

GLIDE_TICKS = 3
"""The game moves a living entity to each new position over this many ticks."""


@attrs.define
class Drawn:
    type: EntityType
    start: Box
    """Where its feet may have been when the last position came."""
    target: Vec3
    since: int

    def feet(self, client: ClientState) -> Box:
        """Where ticks may pass unseen, it can be anywhere along the rest of the way."""
        share = min((client.ticks - self.since) / GLIDE_TICKS, 1.0)
        ends = (*self.target, *self.target)
        box = Box(*(old + (new - old) * share for old, new in zip(self.start, ends, strict=True)))
        if not client.skips_ticks:
            return box
        box = box if client.ticks_reliably else self.start
        return Box(*map(min, box[:3], self.target), *map(max, box[3:], self.target))

    def box(self, client: ClientState) -> Box:
        feet, half = self.feet(client), self.type.width / 2
        return feet.grown(half, 0.0, half)._replace(y1=feet.y1 + self.type.height)
