"""Each kind of block that faces somewhere, judged by the simulator's own rules."""

import pytest

from tests.builder.sites import ORIGIN, build, state_at
from tests.support.playing import playing, virtual

LEVEL = ("north", "east", "south", "west")
STEP = dict(zip(LEVEL, ((0, -1), (1, 0), (0, 1), (-1, 0)), strict=True))
FREE = {
    "stairs": [f"oak_stairs[facing={f},half={h}]" for f in LEVEL for h in ("top", "bottom")],
    "axes and slabs": [
        *(f"oak_log[axis={axis}]" for axis in "xyz"),
        *(f"stone_slab[type={kind}]" for kind in ("top", "bottom", "double")),
    ],
    "doors": [
        f"oak_door[facing={facing},hinge={hinge},open={str(facing == 'east').lower()}]"
        for facing in LEVEL
        for hinge in ("left", "right")
    ],
    "trapdoors and gates": [
        "oak_trapdoor[facing=north,half=top]",
        "oak_trapdoor[facing=east,half=bottom,open=true]",
        "oak_trapdoor[facing=south,half=top,open=true]",
        "oak_fence_gate[facing=west,open=true]",
    ],
    "furniture": [
        *(f"red_bed[facing={facing}]" for facing in LEVEL),
        *("furnace[facing=west]", "chest[facing=south]", "anvil[facing=east]"),
        *("oak_sign[rotation=3]", "skeleton_skull[rotation=9]", "lever[face=floor,facing=west]"),
    ],
    "six ways": [
        *("piston[facing=up]", "piston[facing=west]", "observer[facing=down]"),
        *("barrel[facing=north]", "hopper[facing=east]", "end_rod[facing=south]"),
    ],
}


def one(state, x, y, z):
    return f"line {state} {x},{y},{z} {x},{y},{z}"


@pytest.mark.slow
@pytest.mark.parametrize("kind", FREE)
@virtual
async def test_blocks_come_out_as_drawn(kind):
    lines = [one(state, 3 * (n % 4), 0, 3 * (n // 4)) for n, state in enumerate(FREE[kind])]
    async with playing(view_distance=2) as game:
        report = await build(game, "\n".join(lines))
        assert report.used.total() == len(lines) + (kind == "axes and slabs")


@virtual
async def test_blocks_hang_on_what_is_built_for_them():
    lines = ["line oak_planks 1,0,1 1,2,1", "box oak_planks 0,3,0 2,3,2"]
    for facing, (dx, dz) in STEP.items():
        for y, name in enumerate(("stone_button[face=wall,", "ladder[", "torch[")):
            lines.append(one(f"{name}facing={facing}]", 1 + dx, y, 1 + dz))
    lines += [
        one("lantern[hanging=true]", 0, 2, 0),
        one("lever[face=ceiling,facing=east]", 2, 2, 2),
    ]
    async with playing(view_distance=2) as game:
        await build(game, "\n".join(lines))
        assert state_at(game.server, ORIGIN.offset(2, 2, 1))["name"] == "wall_torch"


@virtual
async def test_hinges_come_out_right_beside_walls_and_other_doors():
    legend = (
        "P=oak_planks\nL=oak_door[facing=north,hinge=left]\nR=oak_door[facing=north,hinge=right]"
    )
    async with playing(view_distance=2) as game:
        await build(game, f"{legend}\nlayers 0-1\nPLRP.PR.RR.LL")
