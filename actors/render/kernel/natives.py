"""The types that the ray caster is compiled for."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from actors.render.kernel import layout
from actors.runtime.signatures import array, record

Colour = tuple[float, float, float]
View = Annotated[Any, record(layout.VIEW)]
Views = Annotated[Any, array(layout.VIEW)]
Ray = Annotated[Any, record(layout.RAY)]
Rays = Annotated[Any, array(layout.RAY)]
Quad = Annotated[Any, record(layout.QUAD)]
Quads = Annotated[Any, array(layout.QUAD)]
Shapes = Annotated[Any, array(layout.SHAPE)]
Parts = Annotated[Any, array(layout.PART)]
Bytes = Annotated[Any, array(np.uint8)]
Bytes3 = Annotated[Any, array(np.uint8, 3)]
Numbers = Annotated[Any, array(np.int32)]
Numbers2 = Annotated[Any, array(np.int32, 2)]
Texels = Annotated[Any, array(np.uint32)]
Cells = Annotated[Any, array(np.uint32, 3)]
States = Annotated[Any, array(np.uint16)]
Biomes = Annotated[Any, array(np.uint16, 3)]
Bytes2 = Annotated[Any, array(np.uint8, 2)]
States2 = Annotated[Any, array(np.uint16, 2)]
Depths = Annotated[Any, array(np.float32, 2)]


class Set(NamedTuple):
    """All that there is to see."""

    cells: Cells
    biomes: Biomes
    tints: Numbers2
    """By biome, then kind of tint."""
    shapes: Shapes
    quads: Quads
    texels: Texels
    parts: Parts
    listed: Numbers
    """Scratch: the numbers of the parts that cast shadows, then of those that a row may meet."""
