"""Villagers and wandering traders. Levels and restocking follow Pumpkin's villager/mod.rs."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from actors.game import BlockPos
from actors.game.villagers import PROFESSIONS
from actors.sim.server.blocks.world import Cell, cells_between
from actors.sim.server.entities import orbs
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs import trades
from actors.sim.server.entities.mobs.ai import Entries, Wanderer
from actors.sim.server.windows import opening
from actors.sim.server.windows.merchant import MerchantWindow

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.player.player import Player

JOB_SITES = {
    "blast_furnace": "armorer",
    "smoker": "butcher",
    "cartography_table": "cartographer",
    "brewing_stand": "cleric",
    "composter": "farmer",
    "barrel": "fisherman",
    "fletching_table": "fletcher",
    "cauldron": "leatherworker",
    "lectern": "librarian",
    "stonecutter": "mason",
    "loom": "shepherd",
    "smithing_table": "toolsmith",
    "grindstone": "weaponsmith",
}
EXPERIENCE_FOR_LEVEL = (0, 10, 70, 150, 250)
DAY, WORKING_HOURS = 24000, range(2000, 9000)
RESTOCKS_A_DAY, RESTOCKS_APART, WORKS_WITHIN = 2, 2400, 1.73
SEEKS_EVERY, SEEKS_WITHIN, STRAYS_UP_TO = 200, 6, 16.0
FOR_A_TRADE, MOST_FOR_TRADES, FOR_A_BLOW = 2, 25, -25
"""Reputation."""
_PLAINS = 2


class Merchant(Wanderer):
    def __init__(self, mob: Mob) -> None:
        super().__init__(mob)
        self.title = f"entity.minecraft.{mob.name}"
        self.trades: list[trades.Trade] = []
        self.customer: Player | None = None
        self.reputation = Counter[str]()

    def offer(self, *rows: str) -> None:
        """For a scene: these trades and no others, written as in `trades.TRADES`."""
        self.trades = [trades.parsed(self.mob.server.game, row) for row in rows]

    def think(self, ticks: int, may_stroll: bool) -> None:
        super().think(ticks, may_stroll and not self.customer)

    def interact(self, player: Player, slot: int) -> None:
        if self.trades and self.customer is None:
            opening.open_window(lambda customer: MerchantWindow(customer, self), player)
            assert isinstance(player.window, MerchantWindow)
            player.window.send_offers()
            self.customer, self.mob.navigation.route = player, []

    def traded(self, trade: trades.Trade, player: Player) -> None:
        trade.uses += 1
        orbs.award(self.mob.level, self.mob.position.offset(0.0, 0.5, 0.0), 3, 6)


class WanderingTrader(Merchant):
    """It never restocks."""

    def __init__(self, mob: Mob) -> None:
        super().__init__(mob)
        self.trades = trades.drawn(mob.server.game, mob.server.random, mob.name, 1, 6)


class Villager(Merchant):
    """With no job site, it takes a free one that it comes near."""

    def __init__(self, mob: Mob) -> None:
        super().__init__(mob)
        self.profession, self.level, self.experience = "none", 1, 0
        self.job_site: BlockPos | None = None
        self._seeks_on = self._restocks = 0
        self._day, self._restocked_on = -1, -RESTOCKS_APART

    def employ(self, profession: str, level: int = 1, job_site: Cell | None = None) -> None:
        """It gets two trades for each level."""
        self.profession, self.title = profession, f"entity.minecraft.villager.{profession}"
        self.job_site = None if job_site is None else BlockPos(*job_site)
        self.trades, self.level, self.experience = [], 0, EXPERIENCE_FOR_LEVEL[level - 1]
        self._promote()

    def metadata(self) -> Entries:
        number = PROFESSIONS.index(self.profession)
        data = {"villagerType": _PLAINS, "villagerProfession": number, "level": self.level}
        return {"villager_data": ("villager_data", data)}

    def provoke(self, attacker: Living | None) -> None:
        if attacker and attacker.type.name == "player":
            self.reputation[attacker.name] += FOR_A_BLOW

    def traded(self, trade: trades.Trade, player: Player) -> None:
        super().traded(trade, player)
        self.experience += trade.experience
        standing = self.reputation[player.name] + FOR_A_TRADE
        self.reputation[player.name] = min(standing, MOST_FOR_TRADES)

    def think(self, ticks: int, may_stroll: bool) -> None:
        mob = self.mob
        if self.customer:
            return
        self._promote()
        if self.job_site and not self._suits(self.job_site):
            self.job_site = None
        if self.job_site is None and mob.server.tick >= self._seeks_on:
            self._seek_job_site()
        due = self._may_restock()
        gap = self.job_site.centre.distance(mob.position) if self.job_site else 0.0
        if self.job_site and due and gap < WORKS_WITHIN:
            for trade in self.trades:
                trade.restock()
            self._restocks, self._restocked_on = self._restocks + 1, mob.server.age
        elif self.job_site and (due or gap > STRAYS_UP_TO) and not mob.navigation.route:
            mob.navigation.go_to(self.job_site.centre, mob.species.stroll_pace, 200)
        else:
            super().think(ticks, may_stroll)

    def _promote(self) -> None:
        server = self.mob.server
        while self.level < sum(self.experience >= each for each in EXPERIENCE_FOR_LEVEL):
            self.level += 1
            self.trades += trades.drawn(server.game, server.random, self.profession, self.level, 2)
            self.mob.wake()

    def _suits(self, cell: BlockPos) -> bool:
        profession = JOB_SITES.get(self.mob.level.world.name(cell))
        return profession is not None and self.profession in ("none", profession)

    def _seek_job_site(self) -> None:
        mob, here = self.mob, self.mob.position.cell
        self._seeks_on = mob.server.tick + SEEKS_EVERY
        if not any(here.chunk in player.view.sent for player in mob.level.players):
            return
        taken = {each.ai.job_site for each in mob.level.mobs if isinstance(each.ai, Villager)}
        low, high = (here.offset(way * SEEKS_WITHIN, way, way * SEEKS_WITHIN) for way in (-1, 1))
        free = [c for c in cells_between(low, high) if self._suits(c) and c not in taken]
        self.job_site = min(free, key=lambda cell: cell.centre.distance(mob.position), default=None)
        if self.job_site and self.profession == "none":
            self.employ(JOB_SITES[mob.level.world.name(self.job_site)], 1, self.job_site)

    def _may_restock(self) -> bool:
        server = self.mob.server
        day, hour = divmod(server.sky.day_time, DAY)
        if day != self._day:
            self._day, self._restocks = day, 0
        rested = not self._restocks or server.age > self._restocked_on + RESTOCKS_APART
        used = any(trade.uses for trade in self.trades)
        return used and rested and hour in WORKING_HOURS and self._restocks < RESTOCKS_A_DAY
