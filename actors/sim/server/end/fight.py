"""The fight: the dragon's coming, its boss bar, the fountain, and the way out.

From Paper's patch to EnderDragonFight, and Pumpkin's dragon_fight.rs and end_podium.rs.
"""

from __future__ import annotations

import itertools
import math
from functools import cached_property
from typing import TYPE_CHECKING

from actors.game import BlockPos, Vec3
from actors.game.geometry import SIDES
from actors.protocol import messages as m
from actors.sim.server.end.crystals import Crystal
from actors.sim.server.end.dragon import CRYSTAL_DAMAGE, Dragon
from actors.sim.server.end.gateways import Gateways
from actors.sim.server.end.nodes import Nodes
from actors.sim.server.end.phases import Phase
from actors.sim.server.entities.living import Living
from actors.sim.server.terrain import FlatTerrain, HasEntities
from actors.sim.server.terrain.end import PILLAR_PLACES

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

SKY, ARENA = Vec3(0.0, 128.0, 0.0), 192.0
BASIN, RIM, POST = 2.5, 3.5, 4


class Fight:
    """It begins when the first player comes, unless the End is a plain or its exit is open."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.dragon: Dragon | None = None
        self.crystals: list[Crystal] = []
        self.audience: list[Player] = []
        """Those who see the boss bar. The dragon stands still without them."""
        self.fountain: BlockPos | None = None
        """The foot of its post, level with the portal."""
        self.won = False
        self.gateways = Gateways(level)
        self.unbreakable = level.game.tagged("dragon_immune")
        self.passed_through = level.game.tagged("dragon_transparent")
        self._waits, self._shown = not isinstance(level.terrain, FlatTerrain), 1.0

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(self.level.world)

    @property
    def perch(self) -> Vec3:
        return Vec3(0.5, self.level.world.roof(0, 0) + 1.0, 0.5)

    def begin(self) -> Dragon:
        level, terrain, self._waits = self.level, self.level.terrain, False
        chunks = sorted({(x >> 4, z >> 4) for x, z in PILLAR_PLACES})
        found = map(terrain.entities, chunks) if isinstance(terrain, HasEntities) else ()
        for name, feet in itertools.chain(*found):
            if name == Crystal.name:
                self.add_crystal(feet)
        top = level.world.roof(0, 0)
        is_built = level.world.name((0, top, 0)) == "bedrock"
        self.fountain = BlockPos(0, max(top - is_built * (POST - 1), level.min_y + 1), 0)
        self._build(self.fountain, "air")
        self.dragon = dragon = Dragon(self, SKY)
        level.entities.parts |= {part.id: part for part in dragon.parts}
        level.entities.add(dragon)
        return dragon

    def add_crystal(self, feet: Vec3, *, placed: bool = False) -> Crystal:
        self.crystals.append(crystal := Crystal(self.level, feet, placed=placed))
        self.level.entities.add(crystal)
        return crystal

    def tick(self) -> None:
        if self._waits and self.level.players and self.level.world.has((0, 0, 0)):
            self._waits, self.won = False, self._is_open()
            if not self.won:
                self.begin()
        for player in self.level.players:
            if (
                self.level.world.name(player.position.cell) == "end_portal"
                and not player.in_credits
            ):
                player.in_credits = True  # Until it asks to respawn.
                player.send(m.GameEvent(m.GameEventKind.WIN_GAME, 1.0))
            elif player.pose.height < 1 and (beyond := self.gateways.take(player.box)):
                player.teleport(beyond)
        if dragon := self.dragon:
            near = [each for each in self.level.players if each.position.distance(SKY) < ARENA]
            self._show_bar(dragon, near)

    def crystal_broke(self, crystal: Crystal, attacker: Living | None) -> None:
        self.crystals = [each for each in self.crystals if each is not crystal]
        if (dragon := self.dragon) is None:
            return
        if dragon.healer is crystal:
            dragon.hurt_in(dragon.head, CRYSTAL_DAMAGE, "player_explosion", attacker)
        culprit = next((p for p in self.audience if p is attacker and not p.may_fly), None)
        if culprit and dragon.mind.phase is Phase.HOLDING:
            dragon.mind.strafe(culprit)

    def end(self) -> None:
        if (dragon := self.dragon) is None or self.fountain is None:
            return
        self._show_bar(dragon, [])
        self.level.entities.remove(dragon)
        self.level.entities.parts.clear()
        self.dragon, self.won = None, True
        self._build(self.fountain, "end_portal")
        self.level.set_block(self.perch.cell, "dragon_egg")
        self.gateways.open_next()

    def _is_open(self) -> bool:
        return self.level.world.name((1, self.level.world.roof(1, 0) + 1, 0)) == "end_portal"

    def _show_bar(self, dragon: Dragon, players: list[Player]) -> None:
        share, before = dragon.health / dragon.max_health, self._shown
        for player in self.audience:
            if player not in players and self.level.server.players.get(player.name) is player:
                player.send(m.BossBar(dragon.uuid))
        for player in players:
            if player not in self.audience:
                player.send(m.BossBar(dragon.uuid, dragon.title, share))
            elif share != before:
                player.send(m.BossBar(dragon.uuid, progress=share))
        self.audience, self._shown = players, share

    def _build(self, foot: BlockPos, filling: str) -> None:
        put = self.level.set_block
        for x, y, z in itertools.product(range(-3, 4), range(-1, 4), range(-3, 4)):
            if (gap := math.hypot(x, y, z)) < RIM:
                below, level = ("bedrock", filling) if gap < BASIN else ("end_stone", "bedrock")
                put(foot.offset(x, y, z), below if y < 0 else "air" if y else level)
        self.level.fill(foot, foot.offset(0, POST - 1, 0), "bedrock")
        for side in SIDES:
            put(foot.offset(0, 2, 0).beside(side), "wall_torch", facing=side.name)
