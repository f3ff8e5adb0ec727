from contextlib import asynccontextmanager

import pytest
import trio

from actors import BlockPos, Cause, OnThreat, Preempted, Vec3
from actors.auto.escapes import way_out
from actors.game import SIDES
from actors.sim.server.terrain import FlatTerrain
from tests.auto.reflexive import nightfall, reflexive, told
from tests.support.playing import FEET, virtual


async def at_night(game, mob, x=9):
    await nightfall(game)
    await game.give("stone_sword")
    return game.server.summon(mob, (x + 0.5, FEET, 0.5))


@pytest.mark.parametrize("mob", ["zombie", "skeleton"])
@virtual
async def test_a_monster_is_fought_off(mob):
    async with reflexive() as game:
        monster = await at_night(game, mob)
        await trio.sleep(15)
        assert not monster.alive and game.player.health >= 12
        assert told(game, Cause.THREAT)[0].startswith(f"a {mob} ")


@virtual
async def test_set_to_flee_it_runs_instead():
    async with reflexive(on_threat=OnThreat.FLEE) as game:
        zombie = await at_night(game, "zombie")
        await trio.sleep(15)
        assert (zombie.health, game.player.health) == (20, 20)


@virtual
async def test_set_to_wake_it_only_tells_until_health_is_low():
    async with reflexive(on_threat=OnThreat.WAKE) as game:
        zombie = await at_night(game, "zombie", 3)
        await game.server.ticked.until(lambda: game.player.health < 15)
        assert zombie.health == 20 and game.bot.doing is None
        await trio.sleep(12)
        assert told(game, Cause.THREAT) and "fleeing" in told(game)[0]
        assert not game.player.deaths


@pytest.mark.parametrize("on_threat", list(OnThreat))
@virtual
async def test_a_creeper_interrupts_anything(on_threat):
    async with reflexive(on_threat=on_threat, danger_stop_work=False) as game:
        await game.put((0, FEET, 1), "obsidian")
        await at_night(game, "creeper")
        answer = "fending off" if on_threat is OnThreat.DEFEND else "fleeing"
        with pytest.raises(Preempted, match=f"{answer} a creeper"):
            await game.bot.break_block((0, FEET, 1))
        await trio.sleep(10)
        assert game.player.health == 20 and told(game)[0].startswith("a creeper is")


@pytest.mark.parametrize("stops", [True, False])
@virtual
async def test_a_zombie_that_hurts_us_stops_work_if_so_set(stops):
    async with reflexive(danger_stop_work=stops) as game:
        await game.put((0, FEET, 1), "oak_log")
        await game.fill((-1, FEET, -1), (-1, FEET + 2, 1), "bedrock")  # against knockback
        await at_night(game, "zombie", 3)
        if stops:
            with pytest.raises(Preempted, match="defending"):
                await game.bot.break_block((0, FEET, 1))
        else:
            await game.bot.break_block((0, FEET, 1))
        assert game.player.health < 20


@virtual
async def test_a_monster_behind_a_wall_is_no_threat():
    async with reflexive() as game:
        await game.fill((3, FEET, -2), (7, FEET + 3, 2), "bedrock")
        await game.fill((5, FEET, 0), (5, FEET + 1, 0), "air")
        await at_night(game, "zombie", 5)
        await trio.sleep(5)
        assert not game.bot.watchdog.wakeups


async def fenced_in(game, half=2):
    await game.fill(
        (-half, FEET, -half),
        (half, FEET, half),
        "oak_fence",
        north=True,
        south=True,
        east=True,
        west=True,
    )
    await game.fill((1 - half, FEET, 1 - half), (half - 1, FEET, half - 1), "air")


@pytest.mark.parametrize("health", [5, 20])
@virtual
async def test_a_monster_that_cannot_get_at_us_does_not_keep_us_from_eating(health):
    async with reflexive() as game:
        await fenced_in(game, 4)
        game.player.health, game.player.food = health, 4
        await at_night(game, "zombie", 7)
        await game.give(bread=8)
        await trio.sleep(15)
        assert game.player.food >= 15


@virtual
async def test_defending_opens_no_gate():
    async with reflexive() as game:
        await fenced_in(game)
        await game.put((2, FEET, 0), "oak_fence_gate", facing="east")
        await at_night(game, "skeleton", 13)
        await trio.sleep(6)
        assert not game.server.block_log and game.player.position.x < 2


@virtual
async def test_chat_cannot_crowd_out_a_threat():
    async with reflexive(on_threat=OnThreat.WAKE) as game:
        for _ in range(7):
            game.server.say("Far", "hey agent")
            await trio.sleep(2.5)
        await at_night(game, "zombie", 5)
        await trio.sleep(3)
        assert game.bot.watchdog.tally.dropped and told(game, Cause.THREAT)


@virtual
async def test_a_disregarded_monster_is_minded_again_when_it_closes_in():
    async with reflexive() as game:
        await game.fill((-1, FEET, -1), (9, FEET + 3, 1), "bedrock")
        await game.fill((0, FEET, 0), (8, FEET + 2, 0), "air")
        await game.put((6, FEET, 0), "oak_fence", north=True, south=True)
        zombie = await at_night(game, "zombie", 7)
        await trio.sleep(6)
        assert game.bot.doing is None
        await game.put((6, FEET, 0), "air")
        await game.server.ticked.until(lambda: zombie.health < 20, 10)
        assert zombie.health < 20 and game.player.health == 20


@pytest.mark.parametrize("company", ["zombie", "creeper"])
@virtual
async def test_without_a_shield_it_does_not_stand_in_an_archers_fire(company):
    async with reflexive(config={"profile": "anticheat", "view_distance": 3}) as game:
        await game.give("stone_sword")
        await nightfall(game)
        skeleton = game.server.summon("skeleton", (11.5, FEET, 0.5))
        game.server.summon(company, (-3.5, FEET, 6.5))
        await game.server.ticked.until(lambda: not skeleton.alive, 12)
        assert sum(hurt.victim == "Tester" for hurt in game.server.damage_log) <= 1
        assert company == "creeper" or not skeleton.alive


@virtual
async def test_a_flight_from_an_archer_ends_behind_cover():
    async with reflexive(enabled=False) as game:
        await game.fill((-5, FEET, 5), (-5, FEET + 3, 9), "stone")
        archer, start = Vec3(6.5, FEET, 0.5), BlockPos(0, FEET, 0)
        way = way_out(game.world, start, [archer], start.centre, [archer.offset(0, 1.7, 0)])
        assert way[-1].x < -5 and way[-1].z >= 5


class Cavern(FlatTerrain):
    """A hollow in the rock, too small to get out of bowshot."""

    def column(self, chunk_x, chunk_z):
        column = super().column(chunk_x, chunk_z)
        air, stone = column[-1, 0, 0], column[1, 0, 0]
        column[FEET + 63 : FEET + 70] = stone
        if (chunk_x, chunk_z) == (0, 0):
            column[FEET + 64 : FEET + 68, :9] = air
        return column


@asynccontextmanager
async def under_fire(*archers, terrain=FlatTerrain, health=6, **kit):
    config = {"profile": "anticheat", "view_distance": 3, "terrain": terrain, "spawn": (4, FEET, 4)}
    async with reflexive(config=config) as game:
        await game.give("stone_sword", "stone_pickaxe", **kit)
        await nightfall(game)
        game.player.health, game.player.food, game.player.saturation = health, 14, 0
        mobs = [game.server.summon(name, (12.5, FEET, 3.5 + n)) for n, name in enumerate(archers)]
        for mob in mobs:
            mob.ai.provoke(game.player)
        yield game, mobs
        assert not game.player.deaths


@virtual
async def test_a_flight_from_archers_goes_on_until_they_are_shaken_off():
    async with under_fire("skeleton", "skeleton") as (game, archers):
        await trio.sleep(1)
        assert await game.server.ticked.until(lambda: game.bot.doing is None, 20)
        assert min(each.position.distance(game.player.position) for each in archers) > 16


@virtual
async def test_cornered_by_an_archer_it_fights():
    async with under_fire("skeleton", terrain=Cavern, health=11) as (game, [skeleton]):
        assert await game.server.ticked.until(lambda: not skeleton.alive, 15)


@pytest.mark.parametrize("archer", ["skeleton", pytest.param("witch", marks=pytest.mark.slow)])
@virtual
async def test_badly_hurt_under_fire_it_heals_behind_walls_and_comes_out(archer):
    async with under_fire(archer, terrain=Cavern, cobblestone=12, cooked_beef=3) as (game, _):
        player = game.player
        assert await game.server.ticked.until(lambda: player.health >= 13, 10)
        cell = player.position.cell
        walls = [cell.offset(0, up, 0).beside(side) for side in SIDES for up in (0, 1)]
        assert "air" not in {game.at(*at) for at in (*walls, cell.offset(0, 2, 0))}
        assert await game.server.ticked.until(lambda: player.position.distance(cell.centre) > 2, 20)


@virtual
async def test_hurt_in_a_cave_it_does_not_charge_an_archer_even_with_a_shield():
    kit = {"shield": 1, "cobblestone": 12, "cooked_beef": 3}
    async with under_fire("skeleton", terrain=Cavern, health=11, **kit) as (game, [skeleton]):
        assert await game.server.ticked.until(lambda: game.player.count("cobblestone") < 12, 4)
        assert skeleton.health == 20
