"""The types that the search is compiled for."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from actors.movement.search import layout
from actors.runtime.signatures import array, record

Search = Annotated[Any, record(layout.SEARCH)]
Trait = Annotated[Any, record(layout.TRAIT)]
Node = Annotated[Any, record(layout.NODE)]
Goal = Annotated[Any, record(layout.GOAL)]
Searches = Annotated[Any, array(layout.SEARCH)]
Traits = Annotated[Any, array(layout.TRAIT)]
Nodes = Annotated[Any, array(layout.NODE)]
Goals = Annotated[Any, array(layout.GOAL)]
Queue = Annotated[Any, array(layout.QUEUED)]
Numbers = Annotated[Any, array(np.int32)]
States = Annotated[Any, array(np.uint16)]
Ticks = Annotated[Any, array(np.float32)]


class Ground(NamedTuple):
    search: Search
    sections: Numbers
    pool: States
    traits: Traits
    dig_ticks: Ticks
    """By block id; infinite for what a route may not break."""
