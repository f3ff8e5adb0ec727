import pytest

from actors.game.bundle import read_table


@pytest.mark.parametrize(
    ("registry", "entry", "since"),
    [
        ("enchantment", "wind_burst", 767),
        ("damage_type", "mace_smash", 768),
        ("instrument", "ponder_goat_horn", 768),
        ("worldgen/biome", "pale_garden", 769),
        ("trim_material", "resin", 769),
        ("cow_variant", "warm", 770),
        ("test_instance", "always_pass", 770),
        ("dialog", "server_links", 771),
        ("jukebox_song", "tears", 771),
        ("jukebox_song", "lava_chicken", 772),
        ("painting_variant", "dennis", 772),
        ("enchantment", "lunge", 774),
        ("sulfur_cube_archetype", "bouncy", 776),
        ("worldgen/biome", "dappled_forest", 777),
    ],
)
def test_an_entry_appears_with_its_version(game, registry, entry, since):
    entries = read_table(game.version, "registries").get(registry, {})
    assert (entry in entries) == (game.version.protocol >= since)


def test_entries_are_numbered_in_order_of_name(game):
    for name, entries in read_table(game.version, "registries").items():
        assert list(entries) == sorted(entries), name


def test_biomes_carry_only_what_a_server_sends(game):
    for name, biome in read_table(game.version, "registries")["worldgen/biome"].items():
        assert "water_color" in biome["effects"], name
        assert "features" not in biome, name


def test_dimensions_carry_their_heights(game):
    dimensions = read_table(game.version, "registries")["dimension_type"]
    heights = [(dimensions[n]["min_y"], dimensions[n]["height"]) for n in ("overworld", "the_end")]
    assert heights == [(-64, 384), (0, 256)]
