"""The clicks that the bot would choose, judged by the game's rules and not by the simulator."""

import math

import pytest

from actors.game import ZERO, Face, Vec3, game_data
from actors.hands.orienting import placements
from tests.support import facings

GAME = game_data(facings.VERSION)


def would_click(block, wanted, face, yaw, pitch):
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    across = 3 * math.cos(pitch)
    point = Vec3(-math.sin(yaw) * across, -3 * math.sin(pitch), math.cos(yaw) * across)
    ways = placements(block, wanted, solid=bool(GAME.blocks.collision(block.default_state)))
    return any(face in way.faces and way.suits(ZERO, point, 0.0) for way in ways)


@pytest.mark.parametrize("family", facings.FAMILIES)
def test_it_has_a_click_for_each_facing_and_none_that_gives_another(family):
    cases = [case for quarters in range(4) for case in facings.cases(family, quarters)]
    for block in facings.members(GAME, family):
        for wanted in block.properties["facing"]:
            got = {
                gives for *click, gives in cases if would_click(block, {"facing": wanted}, *click)
            }
            assert got == {wanted}, block.name


@pytest.mark.parametrize(("name", "rotations"), facings.ROTATIONS.items())
def test_it_looks_the_way_that_turns_a_sign_or_a_head(name, rotations):
    block, face = GAME.blocks.named(name), Face.DOWN if "hanging" in name else Face.UP
    for right, rotation in zip(yaws := (-90, 0, 90, 180), rotations, strict=True):
        chosen = [yaw for yaw in yaws if would_click(block, {"rotation": rotation}, face, yaw, 0)]
        assert chosen == [right]
