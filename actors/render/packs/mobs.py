"""Mobs in a pack's entity textures. Lengths are in pixels, 16 to a block; a mob faces +z."""

from collections.abc import Callable, Iterator, Mapping

import attrs
import numpy as np

from actors.game import Box
from actors.game.optics import Rgb
from actors.render.builtin import people
from actors.render.builtin.colours import DYE
from actors.render.builtin.mobs import Parts, with_head
from actors.render.models import Appearance, Model, Part, Texture, transformed, turned, unfolded_box
from actors.render.packs.textures import Textures

Spot = tuple[float, float, float]
Size = tuple[int, int, int]

_SHEET = 64
_ORIGIN = 0, 0, 0


@attrs.frozen
class _Hide:
    texture: Texture
    tint: Rgb | None = None
    padding: float = 0.0
    sheet: int = _SHEET

    def box(self, uv: tuple[int, int], size: Size, at: Spot, padding: float = 0.0) -> Model:
        """`at` is the middle of its bottom. Its inside shows through holes, as in a ribcage."""
        (width, height, depth), (x, y, z) = size, at
        corners = x - width / 2, y, z - depth / 2, x + width / 2, y + height, z + depth / 2
        bounds = Box(*(along / 16 for along in corners)).grown(*[(padding + self.padding) / 16] * 3)
        return tuple(
            attrs.evolve(quad, two_sided=True, paint=attrs.evolve(quad.paint, tint=self.tint))
            for quad in unfolded_box(bounds, self.texture, uv, size, self.sheet)
        )

    def pair(self, uv: tuple[int, int], size: Size, at: Spot, padding: float = 0.0) -> Model:
        """Its right one, and the mirror image."""
        right = self.box(uv, size, (-at[0], at[1], at[2]), padding)
        return right + transformed(right, np.diag([-1.0, 1.0, 1.0]), _ORIGIN)

    def legs(self, size: Size, at: Spot, behind: float, padding: float = 0.0) -> Model:
        spots = at, (at[0], at[1], behind)
        return tuple(quad for spot in spots for quad in self.pair((0, 16), size, spot, padding))

    def trunk(
        self, uv: tuple[int, int], size: Size, y: float, z: float, padding: float = 0
    ) -> Model:
        """Laid out upright, and tipped onto its belly about its middle, at `y` and `z`."""
        upright = self.box(uv, size, (0, y - size[1] / 2, z), padding)
        return turned(upright, 0, 90, (0, y / 16, z / 16))


def _cow(hide: _Hide) -> Parts:
    body = hide.trunk((18, 4), (12, 18, 10), 17, -1) + hide.legs((4, 12, 4), (4, 0, 6), -7)
    body += hide.trunk((52, 0), (4, 6, 1), 11.5, -7)
    head = hide.box((0, 0), (8, 8, 6), (0, 16, 11)) + hide.pair((22, 0), (1, 3, 1), (4.5, 22, 11.5))
    rows, columns = hide.texture.pixels.shape[:2]
    if rows == columns:  # The newer layout has a muzzle.
        head += hide.box((1, 33), (6, 3, 1), (0, 16, 14.5))
    return with_head(body, head, 20, 8)


def _pig(hide: _Hide) -> Parts:
    body = hide.trunk((28, 8), (10, 16, 8), 10, 0) + hide.legs((4, 6, 4), (3, 0, 5), -7)
    head = hide.box((0, 0), (8, 8, 8), (0, 8, 10)) + hide.box((16, 16), (4, 3, 1), (0, 9, 14.5))
    return with_head(body, head, 12, 6)


def _sheep(hide: _Hide) -> Parts:
    body = hide.trunk((28, 8), (8, 16, 6), 15, 0) + hide.legs((4, 12, 4), (3, 0, 5), -7)
    return with_head(body, hide.box((0, 0), (6, 6, 8), (0, 16, 10)), 18, 8)


def _fleece(hide: _Hide) -> Parts:
    body = hide.trunk((28, 8), (8, 16, 6), 15, 0, 1.75) + hide.legs((4, 6, 4), (3, 6, 5), -7, 0.5)
    return with_head(body, hide.box((0, 0), (6, 6, 6), (0, 16, 9), 0.6), 18, 8)


def _chicken(hide: _Hide) -> Parts:
    body = hide.trunk((0, 9), (6, 8, 6), 8, 0) + hide.pair((24, 13), (1, 4, 6), (3.5, 7, 0))
    body += hide.pair((26, 0), (3, 5, 3), (1.5, 0.05, 0.5))
    head = hide.box((0, 0), (4, 6, 3), (0, 9, 4.5)) + hide.box((14, 0), (4, 2, 2), (0, 11, 7))
    return with_head(body, head + hide.box((14, 4), (2, 2, 2), (0, 9, 6)), 9, 4)


def _creeper(hide: _Hide) -> Parts:
    body = hide.box((16, 16), (8, 12, 4), (0, 6, 0)) + hide.legs((4, 6, 4), (2, 0, 4), -4)
    return with_head(body, hide.box((0, 0), (8, 8, 8), (0, 18, 0)), 18)


def _spider(hide: _Hide, scale: float = 1.0) -> Parts:
    body = hide.box((0, 12), (10, 8, 12), (0, 5, -9)) + hide.box((0, 0), (6, 6, 6), (0, 6, 0))
    body += hide.box((32, 4), (8, 8, 8), (0, 5, 7))
    leg = turned(hide.box((18, 0), (16, 2, 2), (11, 8, 0)), 2, -33, (4 / 16, 9 / 16, 0))
    for degrees in (-42, -14, 14, 42, 138, 166, 194, 222):
        body += turned(leg, 1, degrees, _ORIGIN)
    return (Part(transformed(body, np.eye(3) * scale, _ORIGIN)),)


def _enderman(hide: _Hide) -> Parts:
    body = hide.box((32, 16), (8, 12, 4), (0, 27, 0)) + hide.pair((56, 0), (2, 30, 2), (2, 0, 0))
    body += hide.pair((56, 0), (2, 30, 2), (5, 8, 0))
    head = hide.box((0, 0), (8, 8, 8), (0, 38, 0)) + hide.box((0, 16), (8, 8, 8), (0, 38, 0), -0.5)
    return with_head(body, head, 38)


def _undead(hide: _Hide, limb: int = 4) -> Parts:
    body = hide.box((16, 16), (8, 12, 4), (0, 12, 0))
    body += hide.pair((0, 16), (limb, 12, limb), (2, 0, 0))
    arms = hide.pair((40, 16), (limb, 12, limb), (4 + limb / 2, 12, 0))
    body += turned(arms, 0, -85 if limb == 4 else -60, (0, 22 / 16, 0))
    return with_head(body, hide.box((0, 0), (8, 8, 8), (0, 24, 0)), 24)


def _skeleton(hide: _Hide) -> Parts:
    return _undead(hide, 2)


def _villager(hide: _Hide, *, folded: bool = True) -> Parts:
    body = hide.box((16, 20), (8, 12, 6), (0, 12, 0)) + hide.pair((0, 22), (4, 12, 4), (2, 0, 0))
    body += hide.box((0, 38), (8, 20, 6), (0, 4, 0), 0.5)
    if folded:
        arms = hide.pair((44, 22), (4, 8, 4), (6, 15, 1)) + hide.box(
            (40, 38), (8, 4, 4), (0, 15, 1)
        )
        body += turned(arms, 0, -43, (0, 21 / 16, 1 / 16))
    else:
        body += hide.pair((40, 46), (4, 12, 4), (6, 12, 0))
    head = hide.box((0, 0), (8, 10, 8), (0, 24, 0)) + hide.box((24, 0), (2, 4, 2), (0, 23, 5))
    head, body = (transformed(each, np.eye(3) * 15 / 16, _ORIGIN) for each in (head, body))
    return with_head(body, head, 22.5)


def _golem(hide: _Hide) -> Parts:
    hide = attrs.evolve(hide, sheet=2 * _SHEET)
    body = hide.box((0, 40), (18, 12, 11), (0, 21, 0.5)) + hide.box((0, 70), (9, 5, 6), (0, 16, 0))
    body += hide.pair((60, 21), (4, 30, 6), (11, 3.5, 0))
    body += hide.pair((37, 0), (6, 16, 5), (4.5, 0, 0.5))
    head = hide.box((0, 0), (8, 10, 8), (0, 33, 3.5)) + hide.box((24, 0), (2, 4, 2), (0, 32, 8.5))
    return with_head(body, head, 31, 2)


def _farmed(kind: str) -> str:
    """The game has renamed these twice."""
    return f"{kind}/{kind}_temperate {kind}/temperate_{kind} {kind}/{kind} {kind}"


_MOBS: Mapping[str, tuple[Callable[[_Hide], Parts], str]] = {
    "cow": (_cow, _farmed("cow")),
    "pig": (_pig, _farmed("pig")),
    "chicken": (_chicken, _farmed("chicken")),
    "mooshroom": (_cow, "cow/mooshroom_red cow/red_mooshroom"),
    "sheep": (_sheep, "sheep/sheep"),
    "creeper": (_creeper, "creeper/creeper"),
    "spider": (_spider, "spider/spider"),
    "cave_spider": (lambda hide: _spider(hide, 0.7), "spider/cave_spider"),
    "iron_golem": (_golem, "iron_golem/iron_golem"),
    "enderman": (_enderman, "enderman/enderman"),
    **{kind: (_undead, f"zombie/{kind}") for kind in ("zombie", "husk", "drowned")},
    **{
        kind: (_skeleton, f"skeleton/{kind}")
        for kind in ("skeleton", "stray", "bogged", "wither_skeleton")
    },
    **{kind: (_villager, f"{kind}/{kind} {kind}") for kind in ("villager", "wandering_trader")},
    **{kind: (_villager, f"illager/{kind}") for kind in ("evoker", "vindicator")},
    "pillager": (lambda hide: _villager(hide, folded=False), "illager/pillager"),
}


def mob_parts(appearance: Appearance, textures: Textures) -> Parts:
    """None at all if we have no shape for it, or the packs no texture."""
    return tuple(part for layer in _layers(appearance, textures) for part in layer)


def _layers(appearance: Appearance, textures: Textures) -> Iterator[Parts]:
    def texture(names: str) -> Texture | None:
        return textures.first(*(f"entity/{name}" for name in names.split()), usual=_SHEET)

    kind, variant = appearance.kind, appearance.variant
    if kind == "player" and appearance.skin is None and (skin := texture("player/wide/steve")):
        yield people.human(skin)
    if kind not in _MOBS or (hide := texture(_MOBS[kind][1])) is None:
        return
    woolly = kind == "sheep" and variant != "sheared"
    wool = texture("sheep/sheep_wool sheep/sheep_fur") if woolly else None
    if woolly and wool is None:
        return
    yield _MOBS[kind][0](_Hide(hide))
    if wool:
        yield _fleece(_Hide(wool, DYE.get(variant or "white")))
    if kind == "villager" and (clothes := texture("villager/type/plains")):
        yield _villager(_Hide(clothes, padding=0.05))
