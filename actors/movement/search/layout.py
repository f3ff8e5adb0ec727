"""The records and codes that Python and the compiled search share."""

import enum

import numpy as np

# What a block state is to a traveller.
FLOOR = 1 << 0
"""Its top carries us."""
WATER = 1 << 1
LAVA = 1 << 2
HAZARD = 1 << 3
CLIMB = 1 << 4
DOOR = 1 << 5
"""Opens by hand."""
FALLS = 1 << 6
REPLACEABLE = 1 << 7
CUBE = 1 << 8
UNLOADED = 1 << 9
PLATFORM = 1 << 10
"""Carries us from above and lets us through from the side: scaffolding."""
OPAQUE = 1 << 11
"""Stops the cursor, near enough."""
FRAGILE = 1 << 12
"""Landing on it ruins it: farmland, turtle eggs."""
STICKY = 1 << 13
"""A jump from it is a low hop: honey."""
HOT = 1 << 14
"""A hazard that carries whoever sneaks: magma."""
FLUID = WATER | LAVA

SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
"""Bit n of `walls` stands for `SIDES[n]`."""
ALL_WALLS = 15

TRAIT = np.dtype(
    [
        # What stops a body standing in the middle of the cell; both 0 if nothing does.
        ("low", np.float32),
        ("high", np.float32),
        ("delay", np.float32),
        ("flags", np.uint16),
        ("block", np.uint16),
        # Sides closed by something thin, such as a door or a ladder.
        ("walls", np.uint8),
    ],
    align=True,
)


class Move(enum.IntEnum):
    START = 0
    WALK = 1
    DIAGONAL = 2
    JUMP = 3
    DROP = 4
    SWIM = 5
    CLIMB = 6
    DIG_DOWN = 7
    PILLAR = 8
    BRIDGE = 9
    LEAP = 10


DIG_ROWS = 5
"""`digs` has a bit for each row from one below the feet: the column left, then the one entered."""

NODE = np.dtype(
    [
        ("x", np.int32),
        ("y", np.int32),
        ("z", np.int32),
        ("floor", np.float32),
        # The price that the search minimises, and the time it would really take.
        ("cost", np.float32),
        ("ticks", np.float32),
        ("breath", np.float32),
        ("parent", np.int32),
        ("placed", np.int16),
        ("digs", np.uint16),
        ("move", np.uint8),
        ("closed", np.uint8),
    ],
    align=True,
)
MOST_MOVES = 32
"""From one node."""
QUEUED = np.dtype([("priority", np.float32), ("node", np.int32)], align=True)


class GoalKind(enum.IntEnum):
    NEAR = 0
    DIG = 1
    PLACE = 2
    AWAY = 3
    AIR = 4
    SAFE = 5
    WATER = 6


GOAL = np.dtype(
    [(name, np.float64) for name in ("x", "y", "z", "radius", "below", "above")]
    # What is to be clicked: a box, a bit for each `Face` of it that will do, and how far the eyes
    # sink for the click.
    + [(name, np.float64) for name in ("x0", "y0", "z0", "x1", "y1", "z1", "stoop")]
    + [("faces", np.int32), ("kind", np.int32)],
    align=True,
)

SEARCH = np.dtype(
    [
        (name, np.int64)
        for name in (
            # The window of chunks that `sections` covers.
            *("chunk_x", "chunk_z", "span", "min_y", "sections"),
            *("unloaded_state", "outside_state", "scaffolds", "parkour", "goal_unloaded"),
            # Where the search has got to.
            *(
                "nodes",
                "queued",
                "expanded",
                "best",
                "goal",
                "saw_frontier",
                "wanted_x",
                "wanted_z",
            ),
        )
    ]
    + [
        (name, np.float64)
        for name in (
            *("pace", "max_drop", "dig_weight", "place_cost", "hazard_cost", "breath", "max_cost"),
            *(
                "edge_cost",
                "jump",
                "reach",
                "sight",
                "door_ticks",
                "greed",
                "climb_greed",
                "best_distance",
                "start_distance",
            ),
        )
    ],
    align=True,
)

NOT_COPIED = np.iinfo(np.int32).min
"""In `sections`, where n >= 0 is a section of the pool and -1 - s is state s throughout."""


class Status(enum.IntEnum):
    PAUSED = 0
    NEEDS_CHUNK = 1
    FULL = 2
    EXHAUSTED = 3
    FOUND = 4
    FRONTIER = 5


# Costs in ticks, from the game's steady speeds in blocks a second.
WALK_TICKS = 20 / 4.317
SPRINT_TICKS = 20 / 5.612
SWIM_TICKS = 20 / 2.0
CLIMB_UP_TICKS = 20 / 2.35
CLIMB_DOWN_TICKS = 20 / 3.0
SNEAK_TICKS = 20 / 1.295
JUMP_TICKS = 9.0
"""From leaving the ground to landing one block higher."""
LEAP_TICKS = 12.0
DOOR_TICKS = 14.0
"""Stopping to open it, and again to close it."""
PLACE_TICKS = 4.0

BODY_HEIGHT = 1.8
EYE_HEIGHT = 1.62
CROUCHED_EYE_HEIGHT = 1.27
STEP_HEIGHT = 0.6
JUMP_HEIGHT = 1.2
"""The highest ledge that a route jumps onto."""
STICKY_JUMP = 0.3
"""The share of a jump's height that honey leaves."""
OFF_CENTRE = 0.25
"""How far from the middle of its last cell a route may leave us."""
