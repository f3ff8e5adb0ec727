import pytest
import trio

from actors import BlockPos, BodyError, Progress, Reflexes, Settings, open_bot
from actors.protocol import messages as m
from tests.auto.reflexive import nightfall, reflexive
from tests.support.playing import FEET, playing, virtual


@pytest.mark.parametrize(("version", "lag"), [("1.20.1", 0), ("1.21.11", 0.15), ("26.3", 0)])
@virtual
async def test_a_cow_is_chased_and_killed_with_the_best_weapon_at_full_strength(version, lag):
    async with playing(version) as game:
        game.server.faults.lag = lag
        cow, progress = game.server.summon("cow", (12.5, FEET, 3.5)), Progress()
        await game.give("wooden_sword", "stone_axe", "stone_sword", "iron_shovel")
        assert (await game.bot.attack("牛", progress=progress)).name == "cow"
        assert not cow.alive and game.player.held.name == "stone_sword"
        assert progress.hits == 2
        assert all(hit.amount >= 5 for hit in game.server.damage_log)


@virtual
async def test_a_target_behind_a_wall_is_reached_by_a_route():
    async with playing() as game:
        await game.fill((4, FEET, -4), (4, FEET + 2, 4), "oak_planks")
        chicken = game.server.summon("chicken", (6.5, FEET, 0.5))
        await game.give("iron_sword")
        await game.bot.attack("chicken")
        assert not chicken.alive


@virtual
async def test_with_no_name_a_monster_comes_before_a_nearer_animal():
    async with reflexive(enabled=False) as game:
        await nightfall(game)
        pig, zombie = (
            game.server.summon(n, (x, FEET, 0.5)) for n, x in (("pig", -2), ("zombie", 14))
        )
        await game.give("iron_sword")
        await game.bot.attack()
        assert pig.alive and not zombie.alive


@virtual
async def test_a_shield_is_raised_between_blows_and_lowered_for_each():
    async with reflexive(enabled=False, config={"trace": True}) as game:
        await nightfall(game)
        await game.give("wooden_sword", "shield")
        await game.bot.equip("shield")
        game.server.summon("zombie", (4.5, FEET, 0.5))
        await game.settle(0.1)
        await game.bot.attack("zombie")
        await game.settle()
        sent = [type(each) for each in game.sent(m.Attack, m.UseItem, m.PlayerAction)]
        assert sent.count(m.UseItem) >= 3
        assert all(
            sent[i + 1] is m.PlayerAction for i, kind in enumerate(sent) if kind is m.UseItem
        )


@virtual
async def test_vanishing_is_no_kill():
    async with playing() as game, trio.open_nursery() as nursery:

        async def vanish():
            await game.server.ticked.until(lambda: cow.health < 10)
            game.player.send(m.RemoveEntities((cow.id,)))

        cow = game.server.summon("cow", (3.5, FEET, 0.5))
        await game.settle()
        nursery.start_soon(vanish)
        with pytest.raises(BodyError, match="no sign that it died"):
            await game.bot.attack("cow")


@virtual
async def test_blows_that_do_nothing_end_the_fight():
    async with playing() as game:
        game.server.summon("cow", (3.5, FEET, 0.5))
        game.server.faults.drop = lambda message: isinstance(message, m.Attack)
        await game.settle()
        with pytest.raises(BodyError, match="no harm"):
            await game.bot.attack("cow")


@pytest.mark.parametrize("allowed", [False, True])
@virtual
async def test_players_are_attacked_only_if_allowed_and_never_by_default(allowed):
    victim = Settings("Alex", reflexes=Reflexes(enabled=False))
    async with (
        playing(settings={"allow_pvp": allowed}) as game,
        open_bot("sim", settings=victim, dial=game.server.dial) as alex,
    ):
        await alex.walk_to((2, FEET, 0))
        await game.give("diamond_sword")
        with pytest.raises(BodyError, match="no monster"):
            await game.bot.attack()
        for name in ("Alex", "player"):
            if not allowed:
                with pytest.raises(BodyError, match="harming players is switched off"):
                    await game.bot.attack(name)
        if allowed:
            await game.bot.attack("Alex")
        assert game.server.players["Alex"].deaths == allowed


@virtual
async def test_no_sweep_catches_a_bystander():
    bystander = Settings("Alex", reflexes=Reflexes(enabled=False))
    async with (
        playing() as game,
        open_bot("sim", settings=bystander, dial=game.server.dial) as alex,
    ):
        await alex.walk_to((2, FEET, 1))
        await game.give("iron_sword", "stone_pickaxe")
        await game.settle()  # Charged, it strikes from where it stands, and such a blow sweeps.
        game.server.summon("chicken", (2.5, FEET, 0.5))
        await game.settle(0.1)
        await game.bot.attack("chicken")
        assert {hurt.victim for hurt in game.server.damage_log} == {"chicken"}
        assert game.player.held.name == "iron_sword"


@virtual
async def test_with_no_name_a_villager_is_left_alone():
    async with playing() as game:
        game.show("villager", (2.5, FEET, 0.5))
        await game.settle()
        with pytest.raises(BodyError, match="no farm animal"):
            await game.bot.attack()


@virtual
async def test_a_falling_target_is_waited_for():
    async with playing() as game:
        await game.give("iron_sword")
        cow = game.server.summon("cow", (5.5, FEET + 5, 0.5))
        await game.settle(0.1)
        await game.bot.attack("cow")
        assert not cow.alive


@pytest.mark.parametrize("version", ["1.21.11", "26.3"])
@virtual
async def test_a_spear_stabs(version):
    async with playing(version, trace=True) as game:
        cow = game.server.summon("cow", (8.5, FEET, 3.5))
        await game.give("iron_spear")
        await game.bot.attack("cow")
        assert not cow.alive and game.server.damage_log[0].amount == 3
        assert game.sent(m.PlayerAction)[0].action is m.Action.STAB


@pytest.mark.parametrize("crowded", [True, False])
@virtual
async def test_a_spear_is_put_away_for_what_is_too_near_or_has_a_bystander_behind_it(crowded):
    async with playing("26.3", trace=True) as game:
        await game.give("iron_spear")
        game.show("villager", (4.6 if crowded else 40.5, FEET, 0.5))
        game.server.summon("chicken", (3.2 if crowded else 1.5, FEET, 0.5))
        await game.settle(0.2)
        await game.bot.attack("chicken")
        assert isinstance(game.sent(m.PlayerAction, m.Attack)[0], m.Attack)


@virtual
async def test_beside_a_player_the_sword_is_still_drawn():
    bystander = Settings("Alex", reflexes=Reflexes(enabled=False))
    async with (
        reflexive(config={"profile": "anticheat"}) as game,
        open_bot("sim", settings=bystander, dial=game.server.dial) as alex,
    ):
        await nightfall(game)
        await alex.walk_to((2, FEET, 1))
        await game.give("bread", "iron_sword")
        zombie = game.server.summon("zombie", (2.5, FEET, 0.5))
        await game.server.ticked.until(lambda: not zombie.alive, 15)
        blows = [hurt for hurt in game.server.damage_log if hurt.attacker == "Tester"]
        assert not zombie.alive and all(b.victim == "zombie" and b.amount > 5 for b in blows)


@virtual
async def test_the_undead_get_critical_blows_from_their_bane():
    async with reflexive() as game:
        await nightfall(game)
        game.player.give("stone_sword", enchantments={"smite": 1})
        await game.give("iron_sword")
        zombie = game.server.summon("zombie", (6.5, FEET, 0.5))
        await game.server.ticked.until(lambda: not zombie.alive, 10)
        assert game.player.held.name == "stone_sword" and game.player.health == 20
        # 5 and half again, less the 1.6% that its armour takes off so heavy a blow.
        assert game.server.damage_log[0].amount == pytest.approx(7.38)


@virtual
async def test_a_creeper_is_knocked_back_until_it_dies():
    async with reflexive(config={"version": "1.20.1", "profile": "anticheat"}) as game:
        game.server.faults.lag = 0.05
        await nightfall(game)
        await game.give("stone_sword")
        creeper = game.server.summon("creeper", (7.5, FEET, 0.5))
        await game.server.ticked.until(lambda: not creeper.alive, 30)
        assert sum(hurt.amount for hurt in game.server.damage_log) == 20
        assert game.player.health == 20 and game.player.position.distance((0, FEET, 0)) < 12


@pytest.mark.slow
@virtual
async def test_a_carried_shield_is_taken_up_and_stops_arrows():
    async with reflexive(config={"profile": "anticheat"}) as game:
        await nightfall(game)
        await game.give("iron_sword", "shield")
        pair = [game.server.summon("skeleton", (13.5, FEET, z)) for z in (-2.5, 3.5)]
        await game.server.ticked.until(lambda: not any(each.alive for each in pair), 25)
        assert not any(each.alive for each in pair)
        assert game.player.slots[45].damage and game.player.health >= 15


@pytest.mark.parametrize("lag", [0.0, 0.06])
@virtual
async def test_a_shield_lowered_at_once_is_not_raised_again_in_the_next_dig(lag):
    async with playing(profile="anticheat") as game:
        await game.give("shield")
        await game.bot.equip("shield")
        await game.put((1, FEET, 0), "dirt")
        game.server.faults.lag = lag

        async def block_and_dig(body):
            await body.look_at(BlockPos(1, FEET, 0).centre)
            with trio.CancelScope() as scope:
                async with body.hands.wielder.using(body.lease, body.intent, off_hand=True):
                    scope.cancel()
                    await trio.sleep_forever()
            await body.dig(BlockPos(1, FEET, 0))

        await game.bot._context.act("blocking", block_and_dig)
        assert game.at(1, FEET, 0) == "air"
