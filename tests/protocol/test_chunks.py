import struct

import numpy as np
import pytest

from actors.game import game_data
from actors.protocol import DecodeError, Section, decode_sections, encode_sections
from tests.protocol.samples import NAMES

ONE_BIOME = b"\0\x01"


def mixed(kinds, side, highest):
    rng = np.random.default_rng(kinds)
    ids = rng.choice(highest, kinds, replace=False).astype(np.uint16)
    return rng.permutation(np.resize(ids, side**3)).reshape((side,) * 3)


@pytest.mark.parametrize("version", NAMES)
def test_sections_of_every_palette_width_come_back(version):
    game = game_data(version)
    sections = [
        Section(mixed(blocks, 16, game.blocks.state_count), mixed(biomes, 4, 64))
        for blocks, biomes in ((2, 2), (16, 3), (17, 8), (33, 9), (65, 1), (256, 2), (257, 40))
    ]
    read = decode_sections(encode_sections(sections, game), len(sections), game)
    for before, after in zip(sections, read, strict=True):
        assert after.blocks.dtype == np.uint16
        assert after.blocks.flags.writeable
        assert (after.blocks == before.blocks).all()
        assert (after.biomes == before.biomes).all()


@pytest.mark.parametrize(
    ("version", "layout"),
    [
        ("1.21.4", "1000 005600 000100"),
        ("1.21.5", "1000 0056 0001"),
        ("26.1", "1000 1000 0056 0001"),
    ],
)
def test_a_section_full_of_water_has_each_versions_layout(version, layout):
    game = game_data(version)
    water = game.blocks.state("water")
    data = bytes.fromhex(layout)
    assert encode_sections([Section(water, 1)], game) == data
    assert encode_sections([Section(np.full((16,) * 3, water, np.uint16), 1)], game) == data
    (section,) = decode_sections(data + bytes(7), 1, game)
    assert (section.blocks, section.biomes) == (water, 1)


def test_cells_run_along_x_then_z_then_y_from_the_low_bits():
    longs = [0] * 256
    longs[16 * 2 + 3] = 1 << 4 * 5
    data = b"\0\x01\x04\x02\x00\x01" + struct.pack(">256Q", *longs) + ONE_BIOME
    (section,) = decode_sections(data, 1, game_data("1.21.5"))
    assert np.argwhere(section.blocks).tolist() == [[2, 3, 5]]


def test_a_mods_states_become_unknown_in_every_kind_of_palette():
    game = game_data("1.21.5")
    huge = b"\xa0\x8d\x06"  # 100,000
    uniform = b"\0\0\0" + huge + ONE_BIOME
    listed = b"\0\0\x04\x02\x01" + huge + struct.pack(">256Q", 0x10, *[0] * 255) + ONE_BIOME
    direct = b"\0\0\x11" + struct.pack(">1366Q", 100_000 << 17 | 1, *[0] * 1365) + ONE_BIOME
    first, *others = decode_sections(uniform + listed + direct, 3, game)
    assert first.blocks == game.blocks.unknown_state
    for section in others:
        assert section.blocks[0, 0, :2].tolist() == [1, game.blocks.unknown_state]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"\0\0\x04\x01\x01" + b"\x11" * 2048 + ONE_BIOME, "past the 1 entries"),
        (b"\0\0\x04\x01\x01" + bytes(2047) + b"\x10" + ONE_BIOME, "past the 1 entries"),
        (b"\0\0\x04\x01\x01" + bytes(2047) + b"\x01" + ONE_BIOME, "past the 1 entries"),
        (b"\0\0\x04\x00" + bytes(2048) + ONE_BIOME, "past the 0 entries"),
        (b"\0\0\x05\x01\x01" + b"\x01" * 2736 + ONE_BIOME, "past the 1 entries"),
        (b"\0\0\x04\x01\x01" + bytes(100), "does not fit"),
        (b"\0\0\x41", "65 bits"),
    ],
)
def test_a_broken_section_says_what_is_wrong(data, why):
    with pytest.raises(DecodeError, match=why):
        decode_sections(data, 1, game_data("1.21.5"))
