"""Orbs, and the merchants' table of trades."""

import json

import trio

from actors.game import BlockPos, Stack, Vec3, game_data
from actors.sim.server.entities import orbs
from actors.sim.server.entities.mobs import trades
from tests.sim.server.scripted import scene
from tests.support.needs import shared


def test_every_trade_is_one_of_the_games():
    def terms(facts):
        stacks = (facts[key] for key in ("wants", "additional_wants", "gives") if key in facts)
        figures = (
            facts.get("max_uses", 4),
            facts.get("xp", 1),
            facts.get("reputation_discount") == 0.2,
        )
        return *((each["id"].split(":")[1], each.get("count", 1)) for each in stacks), *figures

    theirs = json.loads(shared("vanilla/data/26.2/villager_trade.json").read_text())
    for kind, levels in trades.TRADES.items():
        for level, listed in enumerate(levels, 1):
            folders = (f"{kind}/{level}/", f"smith/{level}/") if "_" not in kind else kind
            known = {terms(facts) for name, facts in theirs.items() if name.startswith(folders)}
            for row in listed.split(","):
                trade = trades.parsed(game_data("26.2"), row)
                stacks = ((each.name, each.count) for each in (*trade.wants, trade.gives))
                figures = trade.max_uses, trade.experience, trade.multiplier == 0.2
                assert (*stacks, *figures) in known, row


async def test_orbs_come_to_a_player_within_eight_blocks(autojump_clock):
    async with scene(difficulty="normal", spawn_mobs=False) as stage:
        player = (await stage.join()).player
        level, here = player.level, player.position
        silken = Stack(level.game.items.named("iron_pickaxe"), enchantments={"silk_touch": 1})
        orbs.from_block(level, BlockPos(2, 64, 0), "diamond_ore", silken)
        orbs.award(level, Vec3(here.x + 14, here.y, here.z), 100)
        level.summon("zombie", here.offset(4, 0, 0)).hurt(99, "player_attack", player)
        level.summon("villager", here.offset(0, 0, 2)).hurt(99, "player_attack", player)
        level.summon("cow", here.offset(0, 0, -2)).hurt(99, "player_attack", None)
        await trio.sleep(5)
        assert player.experience.total == 5
        left = [each for each in level.entities.by_id.values() if isinstance(each, orbs.Orb)]
        assert [orb.points for orb in left] == [73, 17, 7, 3]
        assert not any(orb.id in level.entities.awake for orb in left)
