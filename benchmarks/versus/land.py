"""The terrain that both sides get: its chunks as packets, and places to walk between."""

import random

import numpy as np

from actors.game import BlockPos, game_data
from actors.protocol import Section, Side, State, Wire, encode_sections
from actors.protocol import messages as m
from actors.protocol.framing import Framer
from actors.sim.scenarios.routes import surface_at
from actors.sim.scenarios.worlds import VERSION, terrain_of

SPREAD, STROLL = 48, 24
"""Blocks each way: from the spawn to a walker's home, and from there to where it walks."""


class Land:
    """A save, or with no `region` a seeded world."""

    def __init__(self, region, seed):
        self.game = game_data(VERSION)
        self._terrain = terrain_of(region or seed)
        self.flags = ("--world", region) if region else ("--seed", seed)
        self._spawn = BlockPos(*self._terrain.spawn())
        self._dice = random.Random(seed)

    def packets(self):
        """Of the chunks around the spawn, not framed or compressed."""
        wire, framer = Wire(self.game, Side.SERVER), Framer()
        wire.outgoing = State.PLAY
        x, z = self._spawn.chunk
        for at in ((x + dx, z + dz) for dx in range(-5, 6) for dz in range(-5, 6)):
            if (column := self._terrain.column(*at)) is not None:
                sections = [Section(each) for each in np.reshape(column, (-1, 16, 16, 16))]
                framer.feed(wire.send(m.ChunkData(*at, encode_sections(sections, self.game))))
                yield framer.next_packet()

    def round(self, stops=8):
        """Cells on the surface, near each other."""
        home = self._near(self._spawn, SPREAD)
        return [home, *(self._near(home, STROLL) for _ in range(stops - 1))]

    def _near(self, middle, reach):
        while True:
            x, z = (along + self._dice.randint(-reach, reach) for along in (middle.x, middle.z))
            exists = self._terrain.column(x >> 4, z >> 4) is not None
            if exists and (cell := surface_at(self._terrain, x, z)):
                return cell
