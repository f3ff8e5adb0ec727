"""What a build will do to its site, and the site to it: cut, bury, leave hanging, bar a door."""

from collections import Counter

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.builder.doors import doors_of
from actors.builder.footing import Base, firm_of
from actors.builder.sketch import Sketch
from actors.game import BlockPos, GameData
from actors.gate.materials import Material, materials_of
from actors.world import Terrain
from actors.world.terrain import States

_MOST_NAMED = 5
_DEEPEST_GAP = 32
_INNER = np.s_[1:-1, 1:-1, 1:-1]


@attrs.frozen
class Findings:
    cut: Counter[str]
    covered: Counter[str]
    """The water and lava that it fills, and the paths and fields that it stands on."""
    buried: int
    """Its blocks above the base's underside that will have earth against them."""
    sunk: int
    """How many layers up that earth reaches."""
    hanging: int
    """The blocks of its base with nothing firm under them."""
    gap: int
    """The most cells under one of them."""
    treetops: int
    """The trunks that it cuts, and that go on above it."""
    doors: dict[BlockPos, str | None]
    """Each with what keeps a walker from it."""

    def lines(self) -> list[str]:
        done = {
            "cuts": self.cut and _listed(self.cut),
            "buries": self.covered and _listed(self.covered),
            "is sunk": self.buried
            and f"up to {self.sunk} into the ground: earth touches {self.buried} of its blocks",
            "leaves": self.hanging
            and f"{self.hanging} of its base's blocks hanging, up to {self.gap}"
            f"{' or more' * (self.gap >= _DEEPEST_GAP)} above firm ground",
            "leaves in the air": self.treetops
            and f"{self.treetops} treetop{'s' * (self.treetops > 1)}",
        }
        lines = [f"it {verb} {what}" for verb, what in done.items() if what]
        spared = {
            "cut": self.cut,
            "buried": self.covered or self.buried,
            "left hanging": self.hanging or self.treetops,
        }
        if unharmed := [word for word, any_ in spared.items() if not any_]:
            lines.append(f"nothing is {' or '.join(unharmed)}")
        for cell, why in self.doors.items():
            verdict = f"cannot be reached: {why}" if why else "can be reached"
            lines.append(f"the door at {cell} {verdict}")
        return lines


def findings_of(
    game: GameData, terrain: Terrain, sketch: Sketch, base: Base, origin: BlockPos
) -> Findings:
    blocks, materials = game.blocks, materials_of(game)
    low, high = sketch.low.offset(-1, -1, -1), sketch.high.offset(1, 1, 1)
    before, drawn = terrain.region(low, high), np.pad(sketch.drawn, 1)
    after = np.where(drawn, np.pad(sketch.states, 1), before)
    solid, was = drawn & ~blocks.is_air[after], materials[before]
    changed = drawn & (blocks.block_ids[before] != blocks.block_ids[after])
    cut = changed & ~blocks.is_air[before] & (was != Material.FLUID)
    covered = changed & solid & (was == Material.FLUID)
    covered[:-1] |= solid[1:] & ~drawn[:-1] & (was[:-1] == Material.FIELD)
    treetops = (cut & (was == Material.LOG))[:-1] & (~drawn & (was == Material.LOG))[1:]

    earth = ~drawn & (was >= Material.SOIL) & (was <= Material.ORE)
    against = earth[2:, 1:-1, 1:-1] | earth[1:-1, 2:, 1:-1] | earth[1:-1, :-2, 1:-1]
    against |= earth[1:-1, 1:-1, 2:] | earth[1:-1, 1:-1, :-2]
    buried = (against & solid[_INNER])[max(origin.y + base.y - sketch.low.y, 0) :]
    layers = np.flatnonzero(buried.any(axis=(1, 2)))

    gaps = _gaps(game, terrain, sketch, base.columns)
    return Findings(
        _counted(game, before[cut]),
        _counted(game, before[covered]),
        int(buried.sum()),
        int(layers.max(initial=-1)) + 1,
        int(np.count_nonzero(gaps)),
        int(gaps.max(initial=0)),
        int(treetops.sum()),
        doors_of(game, terrain, sketch),
    )


def _gaps(
    game: GameData, terrain: Terrain, sketch: Sketch, columns: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """How many cells lie between the lowest block in each of `columns` and firm ground."""
    solid = sketch.drawn & ~game.blocks.is_air[sketch.states]
    z, x = np.nonzero(columns & solid.any(axis=0))
    bottoms = solid.argmax(axis=0)[z, x]
    top = sketch.high._replace(y=sketch.low.y + int(bottoms.max(initial=0)))
    states = sketch.laid_over(terrain).region(sketch.low.offset(0, -_DEEPEST_GAP, 0), top)
    depths = np.arange(1, _DEEPEST_GAP + 1)[:, None]
    firm = firm_of(game)[states[bottoms + _DEEPEST_GAP - depths, z, x]]
    return np.where(firm.any(axis=0), firm.argmax(axis=0), _DEEPEST_GAP)


def _counted(game: GameData, states: States) -> Counter[str]:
    ids, counts = np.unique(game.blocks.block_ids[states], return_counts=True)
    names = (game.blocks.of_id(id_).name for id_ in ids.tolist())
    return Counter(dict(zip(names, counts.tolist(), strict=True)))


def _listed(counts: Counter[str]) -> str:
    named = counts.most_common(_MOST_NAMED)
    rest = counts.total() - sum(count for _, count in named)
    return ", ".join([f"{count} {name}" for name, count in named] + [f"{rest} more"] * (rest > 0))
