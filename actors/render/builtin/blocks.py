"""A model for every block state: its outline in a fitting texture, unless that would mislead."""

from collections.abc import Mapping

import attrs

from actors.game import Box, Face, GameData
from actors.game.geometry import FULL_CUBE
from actors.game.optics import Rgb, optics_of
from actors.render.builtin import patterns
from actors.render.builtin.colours import BARK, MATERIAL, WOOD, named_in, table
from actors.render.builtin.plants import PALE, plant_model
from actors.render.builtin.surfaces import Surface, surface_of
from actors.render.models import Model, Paint, Quad, Tint, box, cross, transformed, turned
from actors.render.models import rotation as rotation_about

State = Mapping[str, str]

_UNSEEN = ("barrier", "light", "structure_void", "moving_piston", "water", "bubble_column")
_GREY = 150, 150, 150
TURN_FROM_NORTH = {"north": 0, "west": 90, "south": 180, "east": 270}
_FLAMES = table("torch=ffd858 soul=68e4ec redstone=f02814 copper=88e878")
_TORCH = "ww ## BB BB bB BB bB bb bB bb"
_LADDER = "..#-........#-.. " + "+##++++++++++##+ " + "-##----------##- " + "..#-........#-.. "
_RAIL = "..Ss........Ss.. " + ".#Ss########Ss#. " + ".-Ss--------Ss-. " + "..Ss........Ss.. "
_LITTER = table("""
    pink_petals=f4b0d4 wildflowers=ecd860 leaf_litter=8c6034 redstone_wire=b01008 tripwire=9c9c9c
    frogspawn=6c6458
""")
_CLINGING = table("glow_lichen=78988a sculk_vein=0c3c48 resin_clump=e07018")


def block_model(game: GameData, state: int, surface: Surface | None = None) -> Model:
    """`surface` replaces our own textures on a solid block."""
    blocks, optics = game.blocks, optics_of(game)
    name, properties = blocks.of_state(state).name, blocks.properties(state)
    if name in _UNSEEN:
        return ()
    red, green, blue = optics.map_colour[state].tolist() if optics.has_map_colour[state] else _GREY
    colour = red, green, blue
    special = plant_model(name, properties, colour) or _fitting(name, properties)
    if special:
        return special
    outline = (FULL_CUBE,) if name == "powder_snow" else blocks.outline(state)
    if name.endswith("_fence"):
        outline = _fence(properties)
    paints = _paints(surface or surface_of(name, properties, colour), properties)
    if name.endswith("_sign"):
        return _sign(name, properties, paints[Face.NORTH])
    if name.endswith("chest"):
        paints = {face: attrs.evolve(paint, area=(0, 0, 1, 1)) for face, paint in paints.items()}
    return tuple(quad for bounds in outline for quad in box(bounds, paints))


def _paints(surface: Surface, state: State) -> dict[Face, Paint]:
    top = surface.top or surface.side
    paints = dict.fromkeys(Face, Paint(surface.side, tint=surface.tint))
    low, high = {"x": (Face.WEST, Face.EAST), "z": (Face.NORTH, Face.SOUTH)}.get(
        state.get("axis", "y"), (Face.DOWN, Face.UP)
    )
    if high is not Face.UP:
        lying = [face for face in Face if high is Face.EAST or face >= Face.WEST]
        paints |= dict.fromkeys(lying, Paint(surface.side, turns=1))
    # Only a bed has a top that points somewhere.
    turns = -TURN_FROM_NORTH[state["facing"]] // 90 if "occupied" in state else 0
    paints[high] = Paint(top, (0, 0, 1, 1) if turns else None, turns, surface.tint)
    paints[low] = Paint(surface.bottom or top, tint=surface.tint)
    if surface.front:
        paints[Face[state.get("facing", "north").upper()]] = Paint(surface.front)
    return paints


def _fitting(name: str, state: State) -> Model | None:
    """What is much thinner than its outline, or has none."""
    if name == "lava":
        level = int(state["level"])
        height = (8 - level) / 9 if 0 < level < 8 else 1
        return box(Box(0, 0, 0, 1, height, 1), Paint(patterns.lava(), shaded=False))
    if name.endswith("torch"):
        return _torch(name, state)
    if name == "ladder":
        return _on_wall(Paint(patterns.sprite(_LADDER * 4, WOOD)), state["facing"])
    if name.endswith("rail"):
        return _rail(name, state["shape"])
    if name == "bell":
        hanger = Box(7 / 16, 13 / 16, 7 / 16, 9 / 16, 1, 9 / 16)
        return bell_body() + box(hanger, Paint(patterns.bark(BARK["dark_oak"])))
    if name == "lily_pad":
        return _on_floor(Paint(patterns.leaves((40, 124, 48), 0.08)))
    if name in _LITTER:
        return _on_floor(Paint(patterns.leaves(_LITTER[name], 0.66)))
    if name == "vine":
        return _clinging(Paint(patterns.leaves(PALE, 0.5), tint=Tint.FOLIAGE), state)
    if name in _CLINGING:
        return _clinging(Paint(patterns.leaves(_CLINGING[name], 0.6)), state)
    if name.endswith("campfire"):
        logs = box(Box(0, 0, 0, 1, 0.3, 1), Paint(patterns.bark(BARK["oak"])))
        return logs + (
            cross(Paint(patterns.flames((232, 96, 16)))) if state["lit"] == "true" else ()
        )
    return None


def _torch(name: str, state: State) -> Model:
    flame: Rgb = named_in(name.removesuffix("torch"), _FLAMES) or _FLAMES["torch"]
    texture = patterns.sprite(_TORCH, (90, 20, 16) if state.get("lit") == "false" else flame)
    paints = dict.fromkeys(Face, Paint(texture, shaded=False))
    paints[Face.UP] = Paint(texture, (7 / 16, 6 / 16, 9 / 16, 8 / 16), shaded=False)
    stick = box(Box(7 / 16, 0, 7 / 16, 9 / 16, 10 / 16, 9 / 16), paints)
    if "facing" not in state:
        return stick
    leaning = transformed(stick, rotation_about(0, -22), (0.5, 0, 0.5), (0, 0.2, 0.47))
    return turned(leaning, 1, TURN_FROM_NORTH[state["facing"]])


def _sign(name: str, state: State, paint: Paint) -> Model:
    """Built facing north."""
    if name.endswith("_hanging_sign"):
        board = Box(1, 0, 7, 15, 10, 9)
        holders = [Box(x, 10, 7.5, x + 1, 16, 8.5) for x in (3, 12)]
        holders += [Box(0, 14, 6, 16, 16, 10)] * ("facing" in state)
    elif "facing" in state:
        board, holders = Box(0, 4.5, 14.3, 16, 12.5, 15.7), []
    else:
        board, holders = Box(0, 8, 7.3, 16, 16, 8.7), [Box(7.3, 0, 7.3, 8.7, 8, 8.7)]
    boxes = (Box(*(along / 16 for along in each)) for each in (board, *holders))
    model = tuple(quad for bounds in boxes for quad in box(bounds, paint))
    if "facing" in state:
        return turned(model, 1, TURN_FROM_NORTH[state["facing"]])
    return turned(model, 1, 180 - 22.5 * int(state["rotation"]))


def bell_body() -> Model:
    """Without what it hangs from."""
    gold = Paint(patterns.grain(MATERIAL["bell"]))
    lip = Box(4 / 16, 4 / 16, 4 / 16, 12 / 16, 6 / 16, 12 / 16)
    return box(lip, gold) + box(Box(5 / 16, 6 / 16, 5 / 16, 11 / 16, 13 / 16, 11 / 16), gold)


def _rail(name: str, shape: str) -> Model:
    paint = Paint(patterns.sprite(_RAIL * 4, BARK["oak"] if name == "rail" else (170, 60, 30)))
    if shape.startswith("ascending_"):
        slope = (Quad((0, 1, 0), (1, 0, 0), (0, -0.97, 1), paint, two_sided=True),)
        return turned(slope, 1, TURN_FROM_NORTH[shape.removeprefix("ascending_")])
    return turned(_on_floor(paint), 1, 90 * (shape == "east_west"))


def _on_floor(paint: Paint) -> Model:
    return (Quad((0, 1 / 32, 0), (1, 0, 0), (0, 0, 1), paint, two_sided=True),)


def _on_wall(paint: Paint, facing: str) -> Model:
    sheet = (Quad((1, 1, 0.95), (-1, 0, 0), (0, -1, 0), paint, two_sided=True),)
    return turned(sheet, 1, TURN_FROM_NORTH[facing])


def _clinging(paint: Paint, state: State) -> Model:
    sheets = {side: turned(_on_wall(paint, side), 1, 180) for side in TURN_FROM_NORTH}
    sheets |= {"down": _on_floor(paint), "up": turned(_on_floor(paint), 0, 180)}
    return tuple(sheet[0] for side, sheet in sheets.items() if state.get(side) == "true")


def _fence(state: State) -> tuple[Box, ...]:
    near, far = 7 / 16, 9 / 16
    reaches = {
        "north": (near, 0, far, near),
        "south": (near, far, far, 1),
        "west": (0, near, near, far),
        "east": (far, near, 1, far),
    }
    rails = (
        Box(x0, y / 16, z0, x1, (y + 3) / 16, z1)
        for side, (x0, z0, x1, z1) in reaches.items()
        if state[side] == "true"
        for y in (6, 12)
    )
    return Box(6 / 16, 0, 6 / 16, 10 / 16, 1, 10 / 16), *rails
