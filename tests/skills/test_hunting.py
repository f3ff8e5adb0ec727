from uuid import UUID

import pytest
import trio

from actors import BodyError, Vec3
from actors.game.versions import VERSIONS
from actors.gate.mobs import is_fair_game
from actors.protocol.messages import EntityData, Equipment, Leash, MoveEntity, SpawnEntity
from actors.runtime import Recovery
from actors.skills.combat import hunt
from tests.support.bare_world import empty_world
from tests.support.playing import FEET, playing, virtual
from tests.workshop.workbench import act


@virtual
async def test_a_chase_that_never_closes_is_given_up(monkeypatch):
    monkeypatch.setattr(hunt, "_LONGEST_CHASE_SECONDS", 5.0)
    async with playing() as game, trio.open_nursery() as nursery:
        cow = game.show("cow", (14.5, FEET, 0.5))

        async def flee():
            while True:
                game.player.send(MoveEntity(cow, Vec3(0.375, 0, 0)))
                await trio.sleep(0.05)

        await game.settle()
        [mob] = hunt.prey(game.world, ["cow"])
        nursery.start_soon(flee)
        with trio.fail_after(10), pytest.raises(BodyError, match="after a chase") as caught:
            await act(game, hunt.run_down, mob)
        assert caught.value.recovery is Recovery.OTHER_TARGET
        nursery.cancel_scope.cancel()


@virtual
async def test_a_tame_wolf_is_no_prey():
    async with playing() as game:
        wolf = game.show("wolf", (3.5, FEET, 0.5))
        await game.settle()
        [seen] = hunt.prey(game.world, ["wolf"])
        game.player.send(EntityData(wolf, {seen.type.metadata.index("flags"): ("byte", 4)}))
        await game.settle()
        assert not list(hunt.prey(game.world, ["wolf"]))


def mob_in(world, name, at=(3, 64, 0), **data):
    """Metadata goes by the version's own keys, and a key that it lacks gives None."""
    kind, number = world.game.entities.by_name.get(name), len(list(world.entities)) + 2
    if kind is None or not data.keys() <= set(kind.metadata):
        return None
    world.apply(SpawnEntity(number, UUID(int=number), kind, Vec3(*at)))
    world.apply(EntityData(number, {kind.metadata.index(k): ("", v) for k, v in data.items()}))
    return world.entities.get(number)


HORSES = ("horse", "donkey", "mule", "llama", "trader_llama", "camel", "camel_husk")
HORSES += ("skeleton_horse", "zombie_horse")
PETS = ("wolf", "cat", "parrot", "nautilus", "zombie_nautilus")
OWNED = [
    *((name, {"flags": bit}) for name in HORSES for bit in (0x02, 0x04)),
    *((name, {"flags": 0x04}) for name in PETS),
    *((name, {"saddle": True}) for name in ("pig", "strider")),
    *((name, {"from_bucket": True}) for name in ("cod", "axolotl")),
    *(("fox", {key: UUID(int=7)}) for key in ("trusted_0", "trusted_1")),
    ("ocelot", {"trusting": True}),
    ("iron_golem", {"flags": 0x01}),
    ("cow", {"custom_name": "Daisy"}),
]
WILD = [
    ("horse", {"flags": 0x10}),  # grazing
    ("wolf", {"flags": 0x01}),
    ("fox", {"flags": 0x04, "trusted_0": None}),  # crouching
    ("bee", {"flags": 0x06}),
    ("panda", {"flags": 0x06}),
    ("spider", {"flags": 0x01}),
    ("cod", {"from_bucket": False}),
    ("pig", {}),
]


@pytest.mark.parametrize("version", [each.name for each in VERSIONS])
def test_every_sign_of_an_owner_spares_a_mob_and_no_other_flag_does(version):
    world = empty_world(version)
    owned = list(filter(None, (mob_in(world, name, **data) for name, data in OWNED)))
    wild = [mob_in(world, name, **data) for name, data in WILD]
    assert len(owned) >= 26 and not any(map(is_fair_game, owned))
    assert list(hunt.prey(world, world.game.entities.by_name)) == wild


@pytest.mark.parametrize(
    ("kind", "on", "off"), [(Leash, 1, 0), (Equipment, {7: object()}, {7: None})]
)
def test_a_lead_or_a_saddle_spares_an_animal_while_it_is_on(kind, on, off):
    world = empty_world()
    pig = mob_in(world, "pig")
    world.apply(kind(pig.id, on))
    assert not list(hunt.prey(world, ["pig"]))
    world.apply(kind(pig.id, off))
    assert list(hunt.prey(world, ["pig"])) == [pig]
