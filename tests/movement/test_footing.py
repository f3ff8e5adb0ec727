"""A route starts where Python says we stand, and goes on where the compiled search says."""

import itertools
from types import SimpleNamespace

from actors.game import game_data
from actors.movement.search import ground, layout
from actors.movement.search.traits import floor_in, traits_of

STANDING = layout.FLOOR | layout.PLATFORM | layout.FLUID | layout.CLIMB


def kinds_of_cell():
    traits = traits_of(game_data("1.21.11"))
    shapes = zip(
        *(part.tolist() for part in (traits["low"], traits["high"], traits["flags"] & STANDING)),
        strict=True,
    )
    return [
        (trait, SimpleNamespace(**dict(zip(trait.dtype.names, trait.item(), strict=True))))
        for trait in traits[list({shape: state for state, shape in enumerate(shapes)}.values())]
    ]


def test_both_find_the_same_floor_in_every_cell_that_needs_no_digging():
    floors = set()
    for (upper, here), (lower, below) in itertools.product(kinds_of_cell(), repeat=2):
        open_above_feet = here.high == 0 and below.high <= 1
        low_floor = here.flags & layout.FLOOR and here.low == 0 and here.high < 1
        if open_above_feet or low_floor:
            floor, _ = ground.footing(here, below, 64)
            assert (floor_in(upper, lower, 64) or ground.NEVER) == floor, (here, below)
            floors.add(floor)
    assert {64.0, 64.5, ground.NEVER} <= floors
