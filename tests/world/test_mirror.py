from uuid import UUID

import pytest
import trio

from actors import BodyError, UnknownName
from actors.game import BlockPos, Face, Stack, Vec3
from actors.protocol import messages as m
from actors.protocol.chunks import Section, encode_sections
from actors.world import search, sight
from tests.support.bare_world import bare_world, empty_world, fill
from tests.support.playing import virtual

ORIGIN = BlockPos(0, 64, 0)


def test_the_height_comes_from_the_servers_registry():
    world = empty_world(registries={"dimension_type": {"overworld": {"min_y": -16, "height": 32}}})
    stone, air = (world.game.blocks.state(name) for name in ("stone", "air"))
    world.apply(
        m.ChunkData(0, 0, encode_sections([Section(stone, 0), Section(air, 0)], world.game))
    )
    names = [world.terrain.block(BlockPos(0, y, 0)).name for y in (-17, -16, -1, 0, 15, 16)]
    assert names == ["out_of_world", "stone", "stone", "air", "air", "out_of_world"]


def test_unloaded_outside_and_unknown_are_three_answers_and_none_is_air():
    world = bare_world()
    world.apply(m.BlockChanges(((BlockPos(62, 318, 0), 60_000),)))
    counted = search.census(world.terrain, BlockPos(63, 319, 0), radius=1, height=1)
    assert (counted.counts, counted.unloaded, counted.out_of_world) == ({"unknown": 1}, 6, 9)
    assert world.game.blocks.collision(world.terrain.state(62, 318, 0))


def test_a_chunk_that_cannot_be_read_is_unloaded_not_air():
    world = bare_world()
    world.apply(m.ChunkData(0, 0, b"\x00\x01"))
    assert world.terrain.block(ORIGIN).name == "unloaded"


def test_a_frozen_terrain_does_not_see_later_changes():
    world = bare_world()
    fill(world, ORIGIN, ORIGIN, "dirt")
    frozen = world.terrain.frozen()
    fill(world, ORIGIN, ORIGIN, "sand")
    assert (frozen.block(ORIGIN).name, world.terrain.block(ORIGIN).name) == ("dirt", "sand")


def test_blocks_are_found_nearest_first_across_chunk_borders():
    world = bare_world()
    cells = [BlockPos(-1, 64, -1), BlockPos(-17, 63, 2), BlockPos(15, 50, 16), BlockPos(0, 80, -20)]
    for cell in (*cells, BlockPos(21, 64, 0)):
        fill(world, cell, cell, "iron_ore")
    box = {"radius": 20, "height": 16}
    found = search.find_blocks(world.terrain, ["iron_ore"], ORIGIN, limit=3, **box)
    assert (found.positions, found.total) == ([cells[0], cells[1], cells[3]], 4)
    seen = search.find_blocks(
        world.terrain, ["iron_ore"], ORIGIN, limit=9, exposed_only=True, **box
    )
    assert cells[2] not in seen.positions and seen.total == 3


def test_a_ray_passes_over_a_slab_and_hits_the_wall_behind():
    world = bare_world()
    fill(world, (2, 64, 0), (2, 64, 0), "oak_slab")
    fill(world, (4, 64, 0), (4, 64, 0), "stone")
    high = sight.cast(world.terrain, Vec3(0.5, 64.75, 0.5), Vec3(8.5, 64.75, 0.5))
    low = sight.cast(world.terrain, Vec3(0.5, 64.25, 0.5), Vec3(8.5, 64.25, 0.5))
    assert high == sight.Hit(BlockPos(4, 64, 0), Face.WEST, Vec3(4.0, 64.75, 0.5))
    assert low.position == (2, 64, 0)
    assert sight.cast(world.terrain, Vec3(0.5, 64.75, 0.5), Vec3(3.9, 64.75, 0.5)) is None


def test_entities_are_followed_and_found_by_name_or_kind():
    world = bare_world()
    kinds, alex = world.game.entities, UUID(int=7)
    world.apply(m.PlayerInfo((m.PlayerEntry(alex, "Alex"), m.PlayerEntry(UUID(int=8), "Far"))))
    world.apply(m.SpawnEntity(5, alex, kinds.named("allay"), Vec3(3, 64, 0)))
    for number, x in ((6, 9.0), (7, 4.0)):
        world.apply(m.SpawnEntity(number, UUID(int=number + 9), kinds.named("pig"), Vec3(x, 64, 0)))
    world.apply(m.MoveEntity(6, Vec3(-7.5, 0, 0)))
    assert search.find_entity(world, "aLEX").type.name == "player"
    assert search.find_entity(world, "猪").position == (1.5, 64, 0)
    with pytest.raises(BodyError, match="too far away"):
        search.find_entity(world, "far")
    with pytest.raises(UnknownName, match="did you mean Alex"):
        search.find_entity(world, "Alexx")


def test_an_open_window_shares_our_slots_but_keeps_its_own_state_id():
    world = bare_world()
    dirt = Stack(world.game.items.named("dirt"), 3)
    world.apply(m.OpenWindow(1, 2, "Chest"))
    world.apply(m.WindowItems(1, 5, (None,) * 62 + (dirt,)))
    world.apply(m.SetSlot(0, 9, 9, dirt))
    chest = world.slots.open
    assert (world.slots[44], chest.slots[27]) == (dirt, dirt)
    assert (chest.state_id, world.slots.own.state_id) == (5, 9)


def test_a_chest_sent_without_our_slots_leaves_them_alone():
    world = bare_world()
    dirt = Stack(world.game.items.named("dirt"), 3)
    world.apply(m.SetSlot(0, 1, 36, dirt))
    world.apply(m.OpenWindow(1, 5, "Large Chest"))
    world.apply(m.WindowItems(1, 5, (None,) * 54))
    assert world.slots[36] == world.slots.open.slots[54 + 27] == dirt


def test_the_servers_tags_replace_ours():
    world = empty_world(tags={"block": {"climbable": (1,)}})
    assert world.game.tagged("climbable") == {"stone"} and "oak_log" in world.game.tagged("logs")


@virtual
async def test_time_runs_on_between_the_servers_reports():
    world = bare_world()
    world.apply(m.Time(0, 24000 * 3 + 12990))
    world.apply(m.GameEvent(m.GameEventKind.RAIN_LEVEL, 1.0))
    await world.until(lambda: False, 1.01)
    assert (world.sky.time_of_day, world.sky.night, world.sky.weather) == (13010, True, "rain")


@virtual
async def test_statistics_that_nobody_asked_for_confirm_nothing():
    world = empty_world(send=lambda message: None)
    world.apply(m.Statistics())
    assert not await world.round_trip()


@virtual
async def test_an_attacker_may_have_the_id_zero():
    world = bare_world()
    world.apply(m.SpawnEntity(0, UUID(int=9), world.game.entities.named("wolf"), Vec3(1, 64, 0)))
    world.apply(m.Damage(world.entity_id, "mob_attack", attacker_id=0))
    assert world.entities.get(0).hurt_us_at == trio.current_time()
