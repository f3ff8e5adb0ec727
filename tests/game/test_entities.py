from actors.game import Feature

COMMON = (
    "shared_flags", "air_supply", "custom_name", "custom_name_visible", "silent", "no_gravity",
    "pose", "ticks_frozen",
)  # fmt: skip
LIFELESS = ("other", "projectile")


def test_every_kind_starts_with_the_common_metadata(game):
    assert {kind.metadata[:8] for kind in game.entities.all} == {COMMON}


def test_whatever_lives_has_its_health_at_nine(game):
    living = [kind for kind in game.entities.all if kind.category not in LIFELESS]
    assert {kind.metadata[9:10] for kind in living} == {("health",)}


def test_whatever_hatches_from_a_spawn_egg_lives(game):
    hatching = [kind for kind in game.entities.all if f"{kind.name}_spawn_egg" in game.items]
    assert len(hatching) > 70
    assert [kind.name for kind in hatching if kind.category in LIFELESS] == []


def test_a_dropped_item_has_its_stack_at_eight(game):
    assert game.entities.named("item").metadata[8] == "item"


def test_an_id_that_the_version_lacks_is_an_unknown_entity(game):
    assert {game.entities.of_id(n).name for n in (-1, len(game.entities.all))} == {"unknown"}


def test_effects_count_from_one_only_in_the_oldest_version(game):
    first = 1 if game.version.name == "1.20.1" else 0
    assert sorted(game.effects) == list(range(first, first + len(game.effects)))
    assert [game.effects[first + n] for n in (0, 2, 3)] == ["speed", "haste", "mining_fatigue"]


def test_attributes_are_numbered_once_servers_send_numbers(game):
    numbered = game.version.has(Feature.ITEM_COMPONENTS)
    assert bool(game.attributes) == numbered
    assert ({"movement_speed", "block_break_speed"} <= set(game.attributes)) == numbered
