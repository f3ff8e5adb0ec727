"""The stonecutter's recipes: those of the 1.20.1 capture, and the families that came later."""

from collections.abc import Iterator
from itertools import pairwise

from actors.game.recipes import Cutting
from scripts.bundle.capture import Capture
from scripts.bundle.release import Release

_FAMILY = ("{0} polished_{0} {0}_bricks", "{0} chiseled_{0}")
_LATER = {
    "1.21": (*(chain.format("tuff") for chain in _FAMILY), "tuff_bricks chiseled_tuff_bricks"),
    "1.21.4": ("resin_bricks chiseled_resin_bricks",),
    "26.1": ("stone cobblestone", "deepslate cobbled_deepslate"),
    "26.2": tuple(chain.format(rock) for rock in ("cinnabar", "sulfur") for chain in _FAMILY),
}
"""Each block of a chain is cut into the next, and a new one into its slab, stairs and wall."""
_SHAPES = {"slab": 2, "stairs": 1, "wall": 1}


def stonecutting(release: Release) -> list[Cutting]:
    """What a block's products are cut into, it is cut into as well. In the order of their ids."""
    counts = {(block, made): n for block, made, n in Capture(release).stonecutting()}
    counts |= {(block, made): n for block, made, n in _later(release) if release.items(made)}
    while further := {
        (block, last): n * more
        for (block, made), n in counts.items()
        for (same, last), more in counts.items()
        if same == made and (block, last) not in counts
    }:
        counts |= further
    pairs = sorted(counts, key=lambda pair: f"{pair[1]}_from_{pair[0]}")
    return [Cutting(frozenset({block}), made, counts[block, made]) for block, made in pairs]


def _later(release: Release) -> Iterator[tuple[str, str, int]]:
    chains = [c.split() for since, listed in _LATER.items() if release.since(since) for c in listed]
    for chain in chains:
        yield from ((block, made, 1) for block, made in pairwise(chain))
        for block in chain:
            stem = block.removesuffix("s")
            yield from ((block, f"{stem}_{shape}", n) for shape, n in _SHAPES.items())
    for wax in ("", "waxed_") if release.since("1.21") else ():
        for age in (wax + each for each in ("", "exposed_", "weathered_", "oxidized_")):
            block = f"{age}copper" + "_block" * (age == wax)
            yield block, f"{age}copper_grate", 4
            yield f"{age}cut_copper", f"{age}chiseled_copper", 1
