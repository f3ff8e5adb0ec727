import itertools

import pytest

from actors.builder import all_designs
from actors.builder.blueprint import BadBlueprint
from actors.builder.designs import read_design
from actors.builder.doors import doors_of
from actors.builder.sketch import sketch_of
from actors.game import BlockPos, Face, game_data
from tests.render.scenes import BLOCKS, GAME, flat

GROUND = BlockPos(-12, 64, -12)
POSTS = ("_fence", "_wall")


def orders(design):
    """As it comes, and with its numbers at their least, one more, and their most."""
    limits = {each.name: each.limits for each in design.parameters if each.limits}
    yield design.name
    for pick in (min, lambda ends: min(ends) + 1, max):
        yield " ".join([design.name, *(f"{name}={pick(ends)}" for name, ends in limits.items())])


def faults(order):
    blueprint, terrain = read_design(BLOCKS, order), flat(chunks=3).terrain
    sketch = sketch_of(BLOCKS, blueprint, GROUND)
    yield from filter(None, doors_of(GAME, terrain, sketch).values())
    built = sketch.laid_over(terrain)
    for cell, wanted in blueprint.cells.where(lambda each: not each.block.air):
        at = GROUND.offset(*cell)
        if (
            wanted.block.name.endswith(("torch", "ladder", "_door"))
            or "hanging" in wanted.properties
        ):
            side = Face.UP if wanted.properties.get("hanging") == "true" else Face.DOWN
            if wanted.block.name in ("wall_torch", "ladder"):
                side = Face[wanted.properties["facing"].upper()].opposite
            holder = built.state(*at.beside(side))
            is_post = side is Face.DOWN and built.block(at.beside(side)).name.endswith(POSTS)
            if not (BLOCKS.is_cube[holder] or is_post or wanted.is_second_half):
                yield f"nothing holds the {wanted} at {cell}"
        around = itertools.product((-1, 0, 1), repeat=3)
        if all(built.block(at.offset(*step)).air for step in around if any(step)):
            yield f"the {wanted} at {cell} floats"
    if blueprint.low != (0, 0, 0):
        yield f"it begins at {blueprint.low}"


@pytest.mark.parametrize("name", all_designs())
def test_a_design_stands_and_can_be_entered_at_any_size(name):
    design = all_designs()[name]
    assert [(order, fault) for order in orders(design) for fault in faults(order)] == []
    assert len(design.text) < 4096  # So that a model can edit it, and give it inline.
    assert read_design(game_data("1.20.1").blocks, name).size == read_design(BLOCKS, name).size


def test_parameters_change_the_design_and_wrong_ones_are_named():
    blueprint = read_design(BLOCKS, "Cottage: width = 7, wall=50%bricks,50%granite; roof=cherry")
    names = {kind.block.name for kind, _ in blueprint.cells.counts()}
    assert blueprint.size.x == 9 and {"bricks", "granite", "cherry_stairs"} <= names
    for order, cause in (
        ("castle", 'no design "castle"'),
        ("well width=3", 'well has no parameter "width"'),
        ("well size=9", "size is a whole number from 2 to 4"),
        ("well wood=brick", "unknown block 'brick_fence'"),
    ):
        with pytest.raises(BadBlueprint, match=cause):
            read_design(BLOCKS, order)
