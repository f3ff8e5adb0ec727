"""A run leaves the world and the bot as it found them, or does not start."""

import attrs
import pytest
import trio

from actors import Area, BlockPos, Limits, Stack
from actors.protocol import messages as m
from actors.sim.server import commands
from actors.sim.server.blocks.world import World
from actors.sim.server.player.player import Player
from tests.selftest.rig import AT, NAME, SETTINGS, burden, lightly, mostly_slow, play, until_sent


def with_blocks(*blocks):
    def arrange(server, player):
        lightly(server, player)
        for offset, name, *properties in blocks:
            server.set_block(AT.offset(*offset), name, **dict(properties))

    return arrange


def assert_refused(run, cause):
    assert cause in run.report.stopped
    assert set(run.outcomes.values()) == {"skip"}
    assert not run.report.passed
    run.assert_as_found()


def assert_untouched(run):
    changing = ("/tp", "/gamemode", "/clear", "/give", "/setblock", "/effect", "/kill")
    assert [line for line in run.commands if line.startswith(changing) or "glass" in line] == []


@pytest.mark.parametrize("version", mostly_slow(["1.20.1", "1.21.4", "26.3"], 0))
def test_rough_ground_comes_back_with_its_states(version):
    arrange = with_blocks(
        ((1, 0, 1), "poppy"),
        ((5, 0, 0), "tall_grass"),
        ((5, 1, 0), "tall_grass", ("half", "upper")),
        ((2, -2, 2), "rose_bush"),
        ((2, -1, 2), "rose_bush", ("half", "upper")),
        ((0, 0, 3), "snow", ("layers", 3)),
        ((0, -1, 3), "grass_block", ("snowy", True)),
        ((-2, 0, 0), "deepslate", ("axis", "x")),
        *(((x, -1, -3), "water") for x in range(3, 8)),
        *(((-4, y, -4), "sand") for y in range(12)),
    )
    run = play("move.swim", "bucket.pour_lava", "dig.hand", arrange=arrange, version=version)
    assert run.troubles == []
    run.assert_as_found()


@pytest.mark.slow
def test_a_box_that_is_far_away_and_in_the_sky_is_visited():
    def arrange(server, player):
        player.set_mode(m.GameMode.CREATIVE)

    run = play("death.respawn_and_walk", at=BlockPos(-500, 200, 300), arrange=arrange)
    assert run.troubles == []
    run.assert_as_found()


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        (((6, 8, 6), "oak_planks"), "the oak_planks at -4,72,11 is built"),
        (((0, -2, 0), "chest"), "the chest at -10,62,5"),
        (((1, 0, 0), "oak_leaves"), "oak_leaves"),
        (((1, -1, 0), "suspicious_sand"), "suspicious_sand"),
        (((6, 3, 0), "sand"), "could fall"),
        (((6, 0, 0), "water"), "could flow"),
        (((0, 8, 0), "poppy"), "would lose its ground"),
    ],
)
def test_a_box_that_could_not_be_put_back_is_refused(block, cause):
    run = play("move.walk", arrange=with_blocks(block))
    assert_refused(run, cause)
    assert_untouched(run)
    assert "such as --at -10," in run.report.stopped


def test_a_box_with_an_entity_is_refused():
    def arrange(server, player):
        server.drop(Stack(server.game.items.named("diamond")), AT.offset(2, 0, 2).centre)

    run = play("move.walk", arrange=arrange)
    assert_refused(run, "item is at -8,64,7")
    assert_untouched(run)


@pytest.mark.slow
def test_a_built_box_that_is_far_away_is_refused_and_the_bot_comes_back():
    def arrange(server, player):
        burden(server, player)
        server.set_block((500, 64, 0), "torch")

    assert_refused(play("move.walk", at=BlockPos(500, 64, 0), arrange=arrange), "torch")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"at": BlockPos(0, 312, 0)}, "out of the world"),
        ({"op": False}, "run `op Tester`"),
        (
            {
                "settings": attrs.evolve(
                    SETTINGS, limits=Limits(protected=(Area.parse("-4,72,11,9,80,20"),))
                )
            },
            "protected area",
        ),
    ],
)
def test_a_run_that_is_not_allowed_is_refused(options, cause):
    run = play("move.walk", **options)
    assert_refused(run, cause)
    assert_untouched(run)


def test_a_server_without_feedback_is_refused(monkeypatch):
    tell = Player.tell
    monkeypatch.setattr(
        Player, "tell", lambda p, key, *rest: key.startswith("commands.") or tell(p, key, *rest)
    )
    run = play("move.walk")
    assert_refused(run, "sendCommandFeedback")
    assert_untouched(run)


def without(monkeypatch, name):
    known = {key: value for key, value in commands._FOR_OPERATORS.items() if key != name}
    monkeypatch.setattr(commands, "_FOR_OPERATORS", known)


def test_without_a_way_to_keep_the_inventory_only_empty_hands_may_play(monkeypatch):
    without(monkeypatch, "item")
    run = play("move.walk")
    assert_refused(run, "no /item replace")
    assert_untouched(run)
    assert play("move.walk", arrange=lambda *_: None).report.passed


@pytest.mark.parametrize(
    "name", mostly_slow(["clear", "effect", "xp", "fill", "tp", "gamemode", "setblock"])
)
def test_a_server_that_lacks_a_command_is_left_as_found(monkeypatch, name):
    without(monkeypatch, name)
    assert_refused(play("move.walk", arrange=burden), "the server")


def test_a_copy_that_loses_something_is_refused(monkeypatch):
    def arrange(server, player):
        burden(server, player)
        put = server.overworld.containers.put
        server.overworld.containers.put = lambda cell, stacks: put(
            cell, [stack and attrs.evolve(stack, damage=0) for stack in stacks]
        )

    assert_refused(play("move.walk", arrange=arrange), "did not copy the bot's bow whole")


def test_an_ore_that_the_server_hides_is_not_lost(monkeypatch):
    ore, encoded = AT.offset(1, -1, 1), World.encoded

    def arrange(server, player):
        def hiding(world, chunk):
            world.set(ore, world.blocks.state("grass_block"))
            column = encoded(world, chunk)
            world.set(ore, world.blocks.state("diamond_ore"))
            world._unannounced.get(ore.chunk, {}).pop(ore, None)
            return column

        monkeypatch.setattr(World, "encoded", hiding)
        hiding(server.world, ore.chunk)

    assert_refused(play("move.walk", arrange=arrange), "are not all grass_block")


@pytest.mark.slow
def test_without_kill_our_mob_and_its_drops_still_go(monkeypatch):
    async def litter(scene):
        await scene.summon("pig", (2, 0, 2))
        await scene.bot.break_block(await scene.put((0, 0, -3), "dirt"))

    without(monkeypatch, "kill")
    play(checks={"litter": litter}).assert_as_found()


MOMENTS = [
    "glass replace grass_block",
    "container.5 from entity",
    "/clear @s",
    "/give @s coal",
    "/summon",
    "container.20 from block",
    "grass_block replace glass",
]
CHECKS = ("station.smoker", "fight.animal", "place.block")


@pytest.mark.parametrize("moment", mostly_slow(MOMENTS, 5))
def test_a_dropped_connection_loses_nothing(moment):
    async def cut(server, test, scope):
        await until_sent(server, moment)
        server.players[NAME].cut()

    run = play(*CHECKS, arrange=burden, during=cut)
    run.assert_as_found()
    if moment in ("/give @s coal", "/summon"):
        assert run.outcomes["place.block"] == "pass"


@pytest.mark.parametrize("moment", mostly_slow(MOMENTS[:5], 3))
def test_a_cancel_loses_nothing(moment):
    async def cancel(server, test, scope):
        await until_sent(server, moment)
        scope.cancel()

    run = play(*CHECKS, arrange=burden, during=cancel)
    assert (run.report.stopped, run.outcomes["place.block"]) == ("interrupted", "skip")
    run.assert_as_found()


@pytest.mark.slow
def test_if_the_server_is_gone_for_good_the_report_says_how_to_finish():
    async def close(server, test, scope):
        await until_sent(server, "/give @s coal")
        await server.shut_down()

    run = play(*CHECKS, arrange=burden, during=close)
    last = run.report.results[-1]
    assert (last.name, last.outcome) == ("restore", "fail")
    assert "barrel at -5,71,10 and -15,71,10" in last.detail
    assert "/fill -15 63 0 -5 63 10 grass_block ; /fill -15 64 0 -5 71 10 air" in last.detail
    assert sum(map(bool, run.server.contents((-5, 71, 10)))) == 27


@pytest.mark.slow
def test_a_hole_in_the_room_stops_the_run_before_any_water_is_poured():
    async def smash(server, test, scope):
        await until_sent(server, "/give @s oak_planks")
        server.set_block(AT.offset(5, 0, 0), "air")

    run = play("place.block", "move.swim", arrange=burden, during=smash)
    assert "glass has been broken" in run.report.stopped
    run.assert_as_found()


def test_a_death_that_would_be_for_good_is_skipped(monkeypatch):
    send = Player.send

    def as_hardcore(player, message):
        send(
            player,
            attrs.evolve(message, hardcore=True) if isinstance(message, m.JoinGame) else message,
        )

    monkeypatch.setattr(Player, "send", as_hardcore)
    run = play("death.respawn_and_walk")
    assert run.outcomes == {"death.respawn_and_walk": "skip"}
    assert run.server.departed[NAME].deaths == 0


def test_a_slime_that_is_left_alive_leaves_no_pieces():
    async def slime(scene):
        await scene.effect("resistance", 5)
        await scene.summon("slime", (3, 0, 3), "{Size:1}")

    play(checks={"slime": slime}).assert_as_found()


def test_a_mob_of_ours_that_gets_out_is_removed():
    async def summon(scene):
        await scene.summon("villager", (3, 0, 3))
        await trio.sleep(2)

    async def teleport_it(server, *_):
        await until_sent(server, "/summon")
        await trio.sleep(1)
        (mob,) = server.mobs
        mob.position = mob.position.offset(6.0, 0.0, 0.0)
        mob.wake()

    play(checks={"summon": summon}, during=teleport_it).assert_as_found()
