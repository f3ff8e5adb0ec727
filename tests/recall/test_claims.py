"""What is ours, and what is shared, from one start to the next and between bots."""

import sqlite3
from contextlib import asynccontextmanager, closing

import attrs
import pytest
import trio

from actors import BlockPos, BodyError, open_bot
from actors.recall import claims, schema
from actors.recall.database import Database
from actors.recall.places import Realm
from actors.workshop.stations import Site
from actors.world import claims as record
from actors.world.claims import Claim, Claims, Maker
from actors.world.limits import Area, Limits
from tests.gateway.table import at, write_config
from tests.support.playing import FEET, GROUND, NAME, playing, virtual
from tests.workshop.workbench import stack

CELL, CHEST = BlockPos(2, FEET, 0), BlockPos(0, FEET, 2)


@asynccontextmanager
async def another(game, name):
    """A second process on the same memory root."""
    settings = attrs.evolve(game.bot.settings, username=name)
    async with open_bot("sim", settings=settings, dial=game.server.dial) as bot:
        yield bot


@virtual
async def test_what_we_placed_and_stored_is_known_at_once_after_a_restart_and_to_us_alone(tmp_path):
    async with playing(settings={"memory_dir": tmp_path}) as game:
        gone = CELL.offset(0, 0, -1)
        await game.give(oak_log=2, gravel=9)
        await game.put(CHEST, "chest")
        await game.bot.place(CELL, "oak_log")
        await game.bot.place(gone, "oak_log")
        await game.bot.workshop.put("gravel", site=Site(CHEST))
        await game.bot.disconnect()
        await game.settle(2)
        game.server.set_block(gone, "stone")
        async with another(game, NAME) as bot:
            known = bot._context.world.claims
            assert (known.at(CELL), known.at(gone)) == (Claim("oak_log", Maker.US), None)
            assert known.stored_in(CHEST) == {"gravel": 9}
        game.server.set_block(gone, "oak_log")
        async with another(game, "Sibling") as bot:
            known = bot._context.world.claims
            assert (known.at(CELL), known.at(gone)) == (Claim("oak_log", Maker.OTHER, NAME), None)
            assert known.stored_in(CHEST) == {}
        async with another(game, NAME) as bot:
            assert await bot.recall.forget(CELL) and not bot._context.world.claims.at(CELL)
        async with another(game, NAME) as bot:
            assert not bot._context.world.claims.at(CELL)


@virtual
async def test_what_we_picked_up_of_somebodys_is_still_theirs_after_a_restart(tmp_path):
    async with playing(view_distance=2, settings={"memory_dir": tmp_path}) as game:
        game.server.drop(stack(game, "oak_planks", 8), (5.5, FEET, 0.5))
        await game.settle(1)
        await game.bot.walk_to((5, FEET, 0))
        await game.settle(2)
        await game.bot.disconnect()
        await game.settle(2)
        async with another(game, NAME) as bot:
            assert game.player.count("oak_planks") == 8
            with pytest.raises(BodyError, match="missing"):
                await bot.workshop.craft("stick")
            await bot.toss("oak_planks", 8)
            await game.teleport(-9, FEET, 0)
            await game.settle(3)
        await game.settle(2)
        async with another(game, NAME) as bot:
            await game.give(oak_planks=2)
            await bot.workshop.craft("stick")


@virtual
async def test_a_share_holds_for_every_bot_until_it_is_ended(tmp_path):
    async with playing(settings={"memory_dir": tmp_path}) as game:
        await game.put(CHEST, "barrel")
        await game.bot.recall.share(CHEST)
        async with another(game, "Sibling") as bot:
            [barrel] = await bot.recall.places("chest")
            assert (barrel.shared, barrel.ours) == (True, False)
            assert len(await bot.recall.unshare(CHEST)) == 1
        await trio.sleep(10)
        assert not game.world.claims.is_shared(CHEST)


@virtual
async def test_one_cell_names_a_whole_chest_field_or_pen():
    async with playing() as game:
        server = game.server
        server.set_block(CHEST, "chest", facing="north", type="left")
        server.set_block(CHEST.offset(1, 0, 0), "chest", facing="north", type="right")
        server.fill((5, GROUND, 0), (11, GROUND, 4), "farmland")
        server.fill((8, GROUND, 0), (8, GROUND, 4), "water")
        server.fill((13, GROUND, 0), (15, GROUND, 4), "farmland")  # The neighbour's, past a path.
        server.fill((-20, FEET, 0), (-8, FEET, 6), "oak_fence")
        server.fill((-19, FEET, 1), (-15, FEET, 5), "air")
        server.fill((-13, FEET, 1), (-9, FEET, 5), "air")
        server.set_block((-11, FEET, 2), "hay_block")
        await game.put((-8, FEET, 3), "oak_fence_gate", open="true")

        async def shared(*cell):
            share = await game.bot.recall.share(cell)
            return share.what, *share.area.low, *share.area.high

        assert await shared(*CHEST) == ("chest", 0, FEET, 2, 1, FEET, 2)
        for cell in ((5, GROUND, 1), (10, FEET, 4), (8, GROUND, 2)):
            assert await shared(*cell) == ("field", 5, GROUND, 0, 11, FEET, 4)
        for cell in ((-10, FEET, 4), (-12, GROUND, 1)):
            assert await shared(*cell) == ("pen", -14, FEET, 0, -8, FEET + 2, 6)
        assert len(game.bot.recall.shares) == 3
        for cell, saying in (((-5, FEET, 3), "in no chest"), ((900, FEET, 0), "not loaded")):
            with pytest.raises(BodyError, match=saying):
                await shared(*cell)


@virtual
async def test_the_settings_share_areas_of_their_dimension():
    areas = Area.parse("0,60,0,9,70,9"), Area.parse("the_nether 20,60,0,29,70,9")
    async with playing(settings={"limits": Limits(shared=areas)}) as game:
        assert [game.world.claims.is_shared(BlockPos(x, FEET, 0)) for x in (5, 25)] == [True, False]
        with pytest.raises(BodyError, match="the settings share"):
            await game.bot.recall.unshare(CELL)


async def test_the_model_shares_lists_and_unshares(opened, autojump_clock):
    tool, share = "mc_kit_memory", {"action": "share", **at(*CHEST)}
    async with opened() as table:
        await table.put(CHEST, "chest")
        assert (await table.ok(tool, **share))["shared"]["what"] == "chest"
        listed = await table.ok(tool, action="places")
        assert "shared chest at 0,64,2" in listed["text"] and len(listed["shared"]) == 1
        await table.ok(tool, **share, ok=False)
        await table.fails(tool, "no-target", **share, ok=False)
        assert "shared" not in (await table.ok(tool, action="places")).block


async def test_only_the_user_lists_shared_areas_and_a_change_applies_at_once(
    opened, autojump_clock, tmp_path
):
    async def shared():
        return (await table.ok("mc_kit_memory", action="places")).get("shared", [])

    write_config(tmp_path, sharedAreas=["0,60,0,9,70,9"])
    async with opened() as table:
        assert await shared() == [{"what": "area", "from": at(0, 60, 0), "to": at(9, 70, 9)}]
        change = {"action": "set", "path": "sharedAreas"}
        await table.fails("mc_admin_config", "not-allowed", **change, value=["0,60,0,99,70,9"])
        assert not (await table.ok("mc_admin_config", **change, value=[])).get("restartNeeded")
        assert await shared() == []
        write_config(tmp_path, sharedAreas=["0,60,0"])
        assert 'line 1: "sharedAreas"' in (await table.ok("mc_diag"))["notes"][0]


def test_the_record_is_bounded_and_our_own_work_goes_last(monkeypatch):
    monkeypatch.setattr(claims, "MOST_CLAIMS", 2)
    monkeypatch.setattr(record, "MOST_CLAIMS", 2)

    def fill(db):
        for x, maker in enumerate(("us", "scaffold", "other", "other")):
            rows = claims.ClaimRow("dirt", maker, None), None
            claims.save(db, Realm("s", "overworld"), NAME, BlockPos(x, 0, 0), rows, x)
        claims.prune(db)
        return [cell.x for _, cell, *_ in claims.claims_in(db, "s")]

    with closing(Database(None)) as base:
        assert base.write(fill) == [0, 3]
    known, cells = Claims(), [BlockPos(16 * x, 0, 0) for x in range(3)]
    for cell in cells:
        known.set_claims([(cell, Claim("dirt", Maker.US))])
    assert list(map(known.is_ours, cells)) == [False, True, True]


def test_an_upgrade_that_fails_changes_nothing(tmp_path, monkeypatch):
    def dump():
        with closing(sqlite3.connect(tmp_path / "memory.db")) as db:
            return [*db.iterdump()], db.execute("PRAGMA user_version").fetchone()

    steps = schema.STEPS
    monkeypatch.setattr(schema, "STEPS", steps[:1])
    with closing(Database(tmp_path)) as base:
        base.write(lambda db: None)
    before = dump()
    monkeypatch.setattr(schema, "STEPS", (*steps, "DROP TABLE absent;"))
    with closing(Database(tmp_path)) as base, pytest.raises(BodyError, match="absent"):
        base.write(lambda db: None)
    assert dump() == before
