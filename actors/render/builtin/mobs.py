"""Mobs, as boxes. Lengths are in pixels, 16 to a block; a mob faces +z."""

import functools
from collections.abc import Callable, Mapping

import numpy as np

from actors.game import Box, Face
from actors.game.optics import Rgb
from actors.render.builtin import patterns, people
from actors.render.builtin.colours import DYE, rgb, shade, table
from actors.render.builtin.items import colour_for
from actors.render.models import Appearance, Model, Paint, Part, Texture, box, transformed, turned

Parts = tuple[Part, ...]
Size = tuple[float, float, float]

_INKS = {**patterns.INKS, **table("v=d070fa e=209838 n=a06c50")}
_UNDEAD = {
    "zombie": ("54883c", "10a4a4", "443c94"),
    "zombie_villager": ("54883c", "6c4c38", "54402c"),
    "husk": ("8c7c58", "5c5040", "4c4034"),
    "drowned": ("58988c", "7c6c4c", "3c7c84"),
    "zombified_piglin": ("e49490", "78a05c", "6c4c2c"),
}
_BONES = table("skeleton=cacac6 stray=a8bcbe bogged=98a484 wither_skeleton=343434")
_ROBES = table("""
    villager=74523c wandering_trader=3c5c9c witch=48285c pillager=54343c vindicator=3c4448
    evoker=242424
""")
_PEACEFUL = ("villager", "wandering_trader", "witch")
_PLAIN = table("""
    slime=70c05c magma_cube=6c1c0c bat=48382c bee=ecc040 blaze=f0b020 ghast=f0f0f0
    experience_orb=b8f040 tnt=d43820 falling_block=c8bc98 polar_bear=f0f0f0
""")


def mob_parts(appearance: Appearance) -> Parts:
    kind = appearance.kind
    if kind == "player":
        skin = appearance.skin or people.default_skin()
        return people.human(skin, slim=appearance.variant == "slim")
    if kind in _UNDEAD:
        return people.human(people.zombie_skin(*map(rgb, _UNDEAD[kind])), reaching=True)
    if kind in _BONES:
        return _skeleton(_BONES[kind])
    if kind in _ROBES:
        return _villager(_ROBES[kind], rgb("bc8868" if kind in _PEACEFUL else "949898"))
    if kind == "sheep":
        return _sheep(appearance.variant or "white")
    if kind in _SHAPED:
        return _SHAPED[kind]()
    width, height = max(appearance.width, 0.1) * 16, max(appearance.height, 0.1) * 16
    hide = patterns.bevelled(_PLAIN.get(kind) or colour_for(kind))
    return (Part(_box((width, height, width), (0, 0, 0), hide)),)


def _box(size: Size, at: Size, hide: Texture | Rgb, face: str | None = None) -> Model:
    """`at` is the middle of its bottom. `face` is drawn over its front."""
    (width, height, depth), (x, y, z) = size, at
    corners = x - width / 2, y, z - depth / 2, x + width / 2, y + height, z + depth / 2
    texture = hide if isinstance(hide, Texture) else patterns.grain(hide, 0.05)
    w, h, d = (min(span / 16, 1.0) for span in size)
    areas = (0, 0, w, d), (0, 0, w, h), (0, 0, d, h)
    paints = {side: Paint(texture, areas[side // 2]) for side in Face}
    if face:
        paints[Face.SOUTH] = Paint(_faced(texture, face), (0, 0, 1, 1))
    return box(Box(*(along / 16 for along in corners)), paints)


@functools.cache
def _faced(hide: Texture, art: str) -> Texture:
    rows = art.split()
    pixels = hide.pixels[: len(rows), : len(rows[0])].copy()
    patterns.inked(pixels, art, _INKS, 0, 0)
    return Texture(pixels)


def _pair(size: Size, at: Size, hide: Texture | Rgb) -> Model:
    return _box(size, at, hide) + _box(size, (-at[0], at[1], at[2]), hide)


def _legs(size: Size, aside: float, ahead: float, hide: Texture | Rgb) -> Model:
    return _pair(size, (aside, 0, ahead), hide) + _pair(size, (aside, 0, -ahead), hide)


def with_head(body: Model, head: Model, neck_y: float, neck_z: float = 0) -> Parts:
    return Part(body), Part(head, (0, neck_y / 16, neck_z / 16))


@functools.cache
def _patched(colour: Rgb, patches: Rgb, size: int, share: float) -> Texture:
    mask = patterns.noise(30, size, size) + 0.25 * patterns.noise(31) > 1 - 2 * share
    return patterns.over(patterns.grain(colour, 0.09), mask, patterns.grain(patches, 0.06))


def _cow(colour: Rgb) -> Parts:
    hide = _patched(colour, rgb("e4e0dc"), 4, 0.3)
    face = "...www.. ...ww... wk.ww.kw ...w.... ........ ..SSSS.. .SkppkS. .SppppS."
    body = _box((12, 10, 18), (0, 11, 0), hide) + _legs((4, 11, 4), 4, 6.5, colour)
    body += _box((4, 1.5, 5), (0, 9.5, -4), _INKS["p"])
    head = _box((8, 8, 6), (0, 15, 12), colour, face) + _pair((1, 3, 1), (4.5, 21, 12), _INKS["S"])
    return with_head(body, head, 19, 9)


def _pig() -> Parts:
    pink = rgb("f0a4a0")
    face = "........ ........ ........ kw....wk ........ ........ ........ ........"
    body = _box((10, 8, 16), (0, 6, 0), pink) + _legs((4, 6, 4), 3, 5.5, shade(pink, 0.93))
    snout = _box((4, 3, 1), (0, 9, 14.5), rgb("e48488"), ".... b..b ....")
    return with_head(body, _box((8, 8, 8), (0, 8, 10), pink, face) + snout, 12, 6)


def _sheep(variant: str) -> Parts:
    skin, shorn = rgb("b89c84"), variant not in DYE
    wool = patterns.grain(skin if shorn else DYE[variant], 0.06)
    body = _box((8, 6, 16) if shorn else (12, 10, 19), (0, 11, 0), wool)
    body += _legs((3.5, 11, 3.5), 3, 6, skin) + _pair((5, 5, 5), (3, 7, 6), wool)
    body += _pair((5, 5, 5), (3, 7, -6), wool)
    face = "wwwwww ...... kw..wk ...... w.pp.w w.pp.w"
    head = _box((6, 6, 7), (0, 16, 12), skin, face) + _box((7.4, 7.4, 6), (0, 15.5, 11), wool)
    return with_head(body, head, 18, 8)


def _chicken() -> Parts:
    white, yellow = rgb("f0f0ec"), rgb("e8b038")
    body = _box((6, 6, 8), (0, 4, 0), white) + _pair((1, 4, 6), (3.5, 6, 0), shade(white, 0.88))
    body += _pair((1, 4, 1), (1.5, 0, 0), yellow) + _pair((2.5, 0.4, 3), (1.5, 0, 1), yellow)
    head = _box((4, 6, 3), (0, 8, 4.5), white, ".... k..k .... .... .... ....")
    head += _box((4, 2, 2), (0, 10, 7), yellow) + _box((2, 2, 2), (0, 8, 6.5), _INKS["r"])
    return with_head(body, head, 8, 4)


def _creeper() -> Parts:
    hide = _patched(rgb("4cac3c"), rgb("a4d898"), 1, 0.25)
    face = "........ ........ .kk..kk. .kk..kk. ...kk... ..kkkk.. ..kkkk.. ..k..k.."
    body = _box((8, 12, 4), (0, 6, 0), hide) + _legs((4, 6, 4), 2.1, 4, hide)
    return with_head(body, _box((8, 8, 8), (0, 18, 0), hide, face), 18)


def _spider(colour: Rgb, scale: float = 1.0) -> Parts:
    hide = patterns.grain(colour, 0.2)
    face = "........ .r....r. ..r..r.. r......r .rr..rr. .rr..rr. ........ ..s..s.."
    body = _box((10, 8, 12), (0, 4, -9), hide) + _box((6, 6, 6), (0, 5, 0), hide)
    body += _box((8, 8, 8), (0, 4, 7), hide, face)
    leg = turned(_box((16, 1.6, 1.6), (10, 8, 0), hide), 2, -30, (2 / 16, 9 / 16, 0))
    for degrees in (-42, -14, 14, 42, 138, 166, 194, 222):
        body += turned(leg, 1, degrees, (0, 0, 0))
    return (Part(transformed(body, np.eye(3) * scale, (0, 0, 0))),)


def _enderman() -> Parts:
    black = rgb("18161c")
    face = "........ ........ ........ ........ vpv..vpv ........ ........ ........"
    body = _box((8, 12, 4), (0, 26, 0), black) + _pair((2, 26, 2), (2, 0, 0), black)
    body += _pair((2, 28, 2), (5, 10, 0), black)
    return with_head(body, _box((8, 8, 8), (0, 38, 0), black, face), 38)


def _skeleton(bone: Rgb) -> Parts:
    face = "........ ........ ........ .kk..kk. .kk..kk. ...KK... .KKKKKK. ........"
    body = _pair((2, 12, 2), (2, 0, 0), bone) + _box((2, 12, 2), (0, 12, -1), shade(bone, 0.8))
    for y in (12, 16.5, 19.2, 22):
        body += _box((8, 1.6, 4), (0, y, 0), bone)
    body += turned(_pair((2, 12, 2), (5, 12, 0), bone), 0, -60, (0, 23 / 16, 0))
    for y, z, tall in ((10, 10, 4), (14, 11, 7), (21, 10, 4)):
        body += _box((1, tall, 1), (-5, y, z), _INKS["b"])
    return with_head(body, _box((8, 8, 8), (0, 24, 0), bone, face), 24)


def _villager(robe: Rgb, flesh: Rgb) -> Parts:
    face = "........ " * 4 + ".bbbbbb. .we..ew. ........ ........ ..n..n.. ........"
    body = _box((8, 17, 6), (0, 4, 0), robe) + _pair((3.8, 4, 4), (2, 0, 0), shade(robe, 0.6))
    sleeves = _pair((4, 8, 4), (6, 13, 0), shade(robe, 0.85))
    sleeves += _box((8, 4, 4), (0, 13, 0), shade(robe, 0.85), "...nn... " * 4)
    head = _box((8, 10, 8), (0, 21, 0), flesh, face) + _box(
        (2, 4, 2), (0, 20.5, 5), shade(flesh, 0.85)
    )
    return with_head(body + turned(sleeves, 0, -43, (0, 20 / 16, 0)), head, 21)


def _golem() -> Parts:
    iron = _patched(rgb("d0c4b8"), rgb("648c34"), 1, 0.08)
    face = "........ " * 4 + ".ssssss. .kr..rk. " + "........ " * 4
    body = _box((18, 12, 11), (0, 21, 0), iron) + _box((9, 5, 6), (0, 16, 0), iron)
    body += _pair((4, 30, 6), (11, 3.5, 0), iron) + _pair((6, 16, 5), (4.5, 0, 0), iron)
    head = _box((8, 10, 8), (0, 33, 3), rgb("d0c4b8"), face)
    return with_head(body, head + _box((2, 4, 2), (0, 32, 8), _INKS["n"]), 33)


def _horse(coat: Rgb) -> Parts:
    mane = shade(coat, 0.35)
    body = _box((10, 10, 22), (0, 11, 0), coat) + _legs((4, 11, 4), 3, 8.5, coat)
    body += _box((3, 14, 3), (0, 6, -12.5), mane)
    head = _box((4, 12, 7), (0, 17, 7), coat) + _box((2, 16, 2), (0, 18, 2.5), mane)
    head += _box((6, 5, 7), (0, 28, 7), coat, "...... k....k ...... ...... ......")
    head += _box((4, 4, 6), (0, 28, 13), shade(coat, 0.8)) + _pair((2, 3, 1), (2, 33, 4.5), coat)
    return with_head(body, turned(head, 0, 30, (0, 17 / 16, 7 / 16)), 18, 8)


def _hunter(fur: Rgb, snout: float, scale: float) -> Parts:
    """A wolf, a fox or a cat."""
    body = _box((6, 6, 14), (0, 7, 0), fur) + _legs((2, 7, 2), 1.8, 5, fur)
    body += turned(_box((2, 2, 9), (0, 10, -11), fur), 0, -35, (0, 11 / 16, -7 / 16))
    head = _box((6, 6, 4), (0, 8, 9), fur, "...... wk..kw ...... ...... ...... ......")
    head += _box((3, 3, snout), (0, 8, 11 + snout / 2), shade(fur, 0.9), ".k. ... ...")
    head += _pair((2, 2, 1), (2, 14, 8), shade(fur, 0.6))
    body, head = (transformed(each, np.eye(3) * scale, (0, 0, 0)) for each in (body, head))
    return with_head(body, head, 11 * scale, 7 * scale)


def _squid(colour: Rgb) -> Parts:
    body = _box((12, 14, 12), (0, 2, 0), colour, "...... " * 4 + "wk..kw ......")
    for degrees in range(0, 360, 45):
        body += turned(_box((2, 16, 2), (0, -14, 5), colour), 1, degrees, (0, 0, 0))
    return (Part(body),)


def _fish(colour: Rgb, length: float) -> Parts:
    fin = shade(colour, 0.7)
    body = _box((2.5, 4, length), (0, 0, 0), colour) + _box((0.3, 1.5, 4), (0, 4, 0), fin)
    body += _box((0.3, 5, 3), (0, -0.5, -length / 2 - 1.5), fin)
    return (Part(body + _box((2.7, 1, 1), (0, 2, length / 2 - 1.5), _INKS["k"])),)


_HORSES = table("horse=84582c donkey=84786c mule=54341c skeleton_horse=cacac6 zombie_horse=54883c")
_SHAPED: Mapping[str, Callable[[], Parts]] = {
    "cow": functools.partial(_cow, rgb("4c3828")),
    "mooshroom": functools.partial(_cow, rgb("a41c1c")),
    "pig": _pig,
    "chicken": _chicken,
    "creeper": _creeper,
    "spider": functools.partial(_spider, rgb("3a322c")),
    "cave_spider": functools.partial(_spider, rgb("183c44"), 0.7),
    "enderman": _enderman,
    "iron_golem": _golem,
    **{kind: functools.partial(_horse, coat) for kind, coat in _HORSES.items()},
    "wolf": functools.partial(_hunter, rgb("d4d0cc"), 3, 1.0),
    "fox": functools.partial(_hunter, rgb("e07c24"), 3, 0.8),
    "cat": functools.partial(_hunter, rgb("8c6c4c"), 1, 0.7),
    "ocelot": functools.partial(_hunter, rgb("e8c878"), 1, 0.7),
    "squid": functools.partial(_squid, rgb("28405c")),
    "glow_squid": functools.partial(_squid, rgb("30a8a0")),
    "cod": functools.partial(_fish, rgb("b8a080"), 10),
    "salmon": functools.partial(_fish, rgb("a03c38"), 16),
}
