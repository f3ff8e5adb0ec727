"""Animals, drops and stations that are somebody's."""

from contextlib import asynccontextmanager, suppress

import pytest
import trio

from actors import Area, BlockPos, BodyError, Reflexes, Settings, Unconfirmed, Vec3, open_bot
from actors.gate import Owner, whose_drop, whose_mob
from actors.protocol.messages import Damage, EntityData, Equipment, Interact, Passengers
from actors.sim.server import Difficulty
from actors.workshop.stations import Site
from actors.world.claims import Share
from tests.auto.reflexive import reflexive
from tests.skills.test_hunting import mob_in
from tests.support.playing import FEET, GROUND, playing, virtual
from tests.workshop.workbench import counted, stack


def ring(server, material, height, low=(4, -3), high=(10, 3), **state):
    server.fill((low[0], FEET, low[1]), (high[0], FEET + height - 1, high[1]), material, **state)
    server.fill((low[0] + 1, FEET, low[1] + 1), (high[0] - 1, FEET + 3, high[1] - 1), "air")


def open_gate(server):
    ring(server, "oak_fence", 1)
    server.set_block((4, FEET, 0), "oak_fence_gate", open=True)


@asynccontextmanager
async def with_alex(game, *position):
    settings = Settings("Alex", reflexes=Reflexes(enabled=False))
    async with open_bot("sim", settings=settings, dial=game.server.dial) as alex:
        game.server.players["Alex"].teleport(Vec3(*position))
        await game.settle(1)
        yield alex


async def finished(game, kind, **spec):
    job = await game.bot.jobs.start(kind, spec)
    with trio.move_on_after(200):
        await game.bot.jobs.wait(job.id)
    return await game.bot.jobs.get(job.id)


def drops(game):
    return [each for each in game.world.entities if each.type.name == "item"]


MIDDLE = (7.5, FEET, 0.5)
PLACES = {
    "stone wall": (lambda s: ring(s, "cobblestone_wall", 1), "cow", MIDDLE, False),
    "dirt": (lambda s: ring(s, "dirt", 2), "pig", MIDDLE, False),
    "hedge": (lambda s: ring(s, "oak_leaves", 2, persistent=True), "sheep", MIDDLE, False),
    "open gate": (open_gate, "cow", MIDDLE, False),
    "leaning on a fence": (lambda s: ring(s, "oak_fence", 1), "chicken", (4.9, FEET, 0.5), False),
    "paddock": (lambda s: ring(s, "oak_fence", 1, (-12, -19), (27, 20)), "cow", MIDDLE, False),
    "pit": (
        lambda s: s.fill((5, GROUND - 1, -2), (9, GROUND, 2), "air"),
        *("cow", (7.5, GROUND - 1, 0.5), False),
    ),
    "by a barn": (lambda s: ring(s, "oak_planks", 3), "cow", (12.5, FEET, 0.5), False),
    "cage": (lambda s: ring(s, "glass", 3), "zombie", MIDDLE, False),
    "by a post": (lambda s: s.set_block((8, FEET, 0), "oak_fence"), "cow", MIDDLE, True),
    "by a lone wall": (lambda s: s.fill((9, FEET, -4), (9, 66, 4), "bricks"), "cow", MIDDLE, True),
    "shallow hollow": (
        lambda s: s.fill((5, GROUND, -2), (9, GROUND, 2), "air"),
        *("cow", (7.5, GROUND, 0.5), True),
    ),
    "past a pen": (lambda s: ring(s, "oak_fence", 1), "cow", (16.5, FEET, 0.5), True),
    "monster by a barn": (lambda s: ring(s, "oak_planks", 3), "zombie", (11.5, FEET, 0.5), True),
}


@virtual
async def test_an_animal_is_judged_by_where_it_stands():
    async with playing() as game:
        free = {}
        for place, (build, kind, at, _) in PLACES.items():
            build(game.server)
            await game.settle(0.1)
            free[place] = whose_mob(game.world, mob_in(game.world, kind, at)).is_free
            game.server.fill((-12, FEET, -19), (27, FEET + 3, 20), "air")
            game.server.fill((5, GROUND - 1, -2), (9, GROUND, 2), "dirt")
        assert free == {place: row[-1] for place, row in PLACES.items()}


@virtual
async def test_wool_a_boat_a_lure_and_a_share_say_whose_an_animal_is():
    async with playing(view_distance=2) as game:
        await game.settle()
        world = game.world

        def owner(mob):
            return whose_mob(world, mob).owner

        wools = {wool: owner(mob_in(world, "sheep", wool=wool)) for wool in (0, 15, 14, 0x10)}
        assert wools == {0: "wild", 15: "wild", 14: "somebody's", 0x10: "somebody's"}
        assert owner(mob_in(world, "villager")) == owner(mob_in(world, "snow_golem")) != "wild"
        zombie, cow = mob_in(world, "zombie"), mob_in(world, "cow")
        world.apply(Passengers(mob_in(world, "minecart").id, (zombie.id,)))
        player = mob_in(world, "player", (6, FEET, 0))
        assert (owner(zombie), owner(cow)) == ("somebody's", "wild")
        world.apply(Equipment(player.id, {0: stack(game, "wheat")}))
        assert owner(cow) == "somebody's"
        world.claims.set_shares([Share(Area(BlockPos(0, 60, -3), BlockPos(9, 70, 3)), "pen")])
        assert (owner(cow), owner(mob_in(world, "cow", custom_name="Daisy"))) == (
            "ours",
            "somebody's",
        )


@virtual
async def test_attack_takes_a_kept_animal_only_by_its_place():
    async with playing(view_distance=2) as game:
        ring(game.server, "oak_fence", 1, (1, -1), (3, 1))
        kept = game.server.summon("pig", (2.5, FEET, 0.5))
        await game.give("diamond_sword")
        for who in (None, "pig"):
            with pytest.raises(BodyError, match=r"2,64,0 .* in a pen") as caught:
                await game.bot.attack(who)
            assert caught.value.reason == "not-ours"
        wild = game.server.summon("pig", (-9.5, FEET, 0.5))
        await game.settle()
        await game.bot.attack("pig")
        assert (kept.alive, wild.alive) == (True, False)
        await game.teleport(0, FEET, 0)
        await game.bot.attack(at=BlockPos(2, FEET, 0))
        assert not kept.alive


@virtual
async def test_an_animal_is_judged_anew_once_a_fence_goes_up_round_it():
    async with playing(view_distance=2) as game:
        game.server.freeze()
        number = game.server.summon("pig", (2.5, FEET, 0.5)).id
        await game.settle()
        pig = game.world.entities.get(number)
        assert whose_mob(game.world, pig).owner is Owner.WILD
        ring(game.server, "oak_fence", 1, (1, -1), (3, 1))
        await game.settle()
        assert whose_mob(game.world, pig).why == "it is in a pen"


@virtual
async def test_shears_are_not_for_a_kept_sheep():
    async with playing(view_distance=2, trace=True) as game:
        ring(game.server, "oak_fence", 1, (1, -1), (3, 1))
        game.server.summon("sheep", (2.5, FEET, 0.5))
        await game.give("shears")
        with pytest.raises(BodyError, match=r"2,64,0 .* in a pen"):
            await game.bot.use_entity("sheep", "shears")
        wild = game.server.summon("sheep", (-9.5, FEET, 0.5))
        await game.settle()
        with suppress(Unconfirmed):
            await game.bot.use_entity("sheep", "shears")
        assert [click.entity_id for click in game.sent(Interact)] == [wild.id]


@virtual
async def test_a_named_monster_is_struck_only_once_it_has_hurt_us():
    async with reflexive(config={"difficulty": Difficulty.PEACEFUL}) as game:
        await game.settle()
        zombie = game.show("zombie", (2.5, FEET, 0.5))
        name = game.server.game.entities.named("zombie").metadata.index("custom_name")
        await game.settle(0.01)
        game.world.apply(EntityData(zombie, {name: ("", "Bob")}))
        await trio.sleep(2)
        assert game.world.entities.get(zombie).hit_by is None
        game.world.apply(Damage(game.world.entity_id, "mob_attack", zombie))
        await trio.sleep(2)
        assert game.world.entities.get(zombie).hit_by == game.world.entity_id


@virtual
async def test_what_a_player_mines_kills_or_drops_is_theirs_and_what_they_throw_us_a_gift():
    async with playing(view_distance=2) as game, with_alex(game, 5.5, FEET, 0.5) as alex:
        for name in ("diamond", "emerald", "diamond_sword"):
            game.server.players["Alex"].give(name)
        await game.put((8, FEET, 0), "clay")
        await alex.break_block(BlockPos(8, FEET, 0))
        await alex.look(Vec3(5.5, FEET + 1, 9))
        await alex.toss("diamond")
        await alex.look(Vec3(0.5, FEET + 1, 0.5))
        await alex.toss("emerald")
        await game.put((-3, FEET, 0), "sand")
        await game.bot.break_block(BlockPos(-3, FEET, 0))
        await game.settle()
        seen = {drop.stack.name: whose_drop(game.world, drop) for drop in drops(game)}
        game.server.summon("chicken", (6.5, FEET, -1.5))
        await game.settle(0.1)
        await alex.attack("chicken")
        await game.settle(0.2)
        seen = {drop.stack.name: whose_drop(game.world, drop) for drop in drops(game)} | seen
        assert seen["emerald"].owner is seen["sand"].owner is Owner.OURS
        assert [seen[name].why for name in ("clay_ball", "diamond", "chicken")] == [
            "Alex mined it",
            "Alex dropped it",
            "Alex killed for it",
        ]


@virtual
async def test_of_unseen_drops_only_litter_in_the_open_is_wild():
    async with playing(view_distance=2) as game:
        ring(game.server, "oak_fence", 1)
        lying = {"apple": (-8, 8), "egg": (7, 0), "iron_ingot": (-8, -8), "stick": (-9, -8)}
        for name, (x, z) in lying.items():
            game.server.drop(stack(game, name), (x, FEET, z))
        await game.settle()
        assert [d.stack.name for d in drops(game) if whose_drop(game.world, d).is_free] == ["apple"]


@virtual
async def test_routes_and_collecting_keep_clear_of_somebodys_drops():
    async with playing(view_distance=2) as game:
        game.server.drop(stack(game, "dirt", 20), (4.5, FEET, 0.5))
        await game.settle(1)
        await game.bot.walk_to(Vec3(10.5, FEET, 0.5))
        await game.bot.walk_to(Vec3(0.5, FEET, 0.5))
        assert (await finished(game, "obtain", item="dirt", count=2)).status == "done"
        assert game.player.count("dirt") < 20 and game.server.items[0].stack.count >= 20


@virtual
async def test_what_we_take_in_passing_is_reported_and_neither_worn_nor_spent():
    async with reflexive() as game:
        for name, count in {"iron_helmet": 1, "oak_planks": 8}.items():
            game.server.drop(stack(game, name, count), (9.5, FEET, 0.5))
        await game.settle(1)
        await game.bot.walk_to(Vec3(9.5, FEET, 0.5))
        await trio.sleep(10)
        assert counted(game.player.slots[9:]) == {"iron_helmet": 1, "oak_planks": 8}
        assert sum("in passing" in event.text for event in game.bot.events.recent()) == 2
        with pytest.raises(BodyError, match="missing"):
            await game.bot.workshop.craft("stick")
        await game.bot.toss("oak_planks", 8)
        await game.teleport(-9, FEET, 0)
        await trio.sleep(3)
        await game.give(oak_planks=2)
        await game.bot.workshop.craft("stick")


@virtual
async def test_store_and_sleep_put_down_our_own_beside_a_strangers():
    async with playing(view_distance=2) as game:
        await game.put((5, FEET, 0), "chest")
        await game.put((5, FEET, 3), "red_bed", part="foot", facing="east")
        await game.put((6, FEET, 3), "red_bed", part="head", facing="east")
        await game.give(coal=9)
        game.server.sky.set_time(15000)
        await game.settle(1)
        await game.give("white_bed")
        await finished(game, "sleep")
        assert game.server.block_name(game.player.respawn_bed) == "white_bed"
        assert "5,64,0 looks like somebody's" in str(await finished(game, "store"))
        await game.give("chest")
        await finished(game, "store", item="coal")
        assert not game.player.count("coal") and not any(game.server.contents((5, FEET, 0)))


@virtual
async def test_obtain_leaves_what_another_put_in_our_chest():
    async with playing(view_distance=2) as game:
        await game.give("chest", dirt=2)
        at = (await game.bot.workshop.put("dirt")).seen[0].at
        game.server.set_contents(at, [stack(game, "dirt", 30)])
        await game.bot.workshop.look_inside()
        assert (await finished(game, "obtain", item="dirt", count=4)).status == "done"
        assert counted(game.server.contents(at)) == {"dirt": 28}


@virtual
async def test_a_strangers_furnace_in_use_needs_its_place():
    furnace = BlockPos(3, FEET, 0)
    async with playing(view_distance=2) as game:
        await game.put(furnace, "furnace")
        game.server.set_contents(furnace, [None, None, stack(game, "iron_ingot", 5)])
        await game.give("raw_iron", "coal")
        shop = game.bot.workshop
        with pytest.raises(BodyError, match="3,64,0 holds 5 iron_ingot that we did not put"):
            await shop.smelt("iron_ingot")
        assert not game.player.count("iron_ingot")
        assert (await shop.smelt("iron_ingot", 0, furnace=Site(furnace))).got == {"iron_ingot": 5}


@virtual
async def test_our_table_is_put_down_outside_somebodys_house():
    async with playing(view_distance=2) as game:
        ring(game.server, "oak_planks", 3, (-4, -4), (4, 4))
        game.server.fill((-4, FEET + 3, -4), (4, FEET + 3, 4), "oak_planks")
        game.server.fill((4, FEET, 0), (4, FEET + 1, 0), "air")
        await game.give("crafting_table", oak_planks=8)
        table = (await game.bot.workshop.craft("chest")).table
        assert max(abs(table.x), abs(table.z)) > 4


@virtual
async def test_a_strangers_bed_is_slept_in_only_under_the_open_sky():
    async with playing(view_distance=2) as game:
        await game.put((5, FEET, 3), "red_bed", part="foot", facing="east")
        await game.put((6, FEET, 3), "red_bed", part="head", facing="east")
        await game.fill((4, FEET + 3, 2), (7, FEET + 3, 4), "oak_planks")
        game.server.sky.set_time(15000)
        await game.settle(1)
        with pytest.raises(BodyError, match="5,64,3 looks like somebody's"):
            await game.bot.jobs.start("sleep", {})
        await game.fill((4, FEET + 3, 2), (7, FEET + 3, 4), "air")
        await finished(game, "sleep")
        assert game.player.respawn_bed is not None
