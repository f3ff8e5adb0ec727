"""Searching the Nether for a fortress or a bastion, by whichever way to new land is quickest.

A spiral would cross every lava sea and mass of rock that lay on its line.
"""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import islice

import numpy as np

from actors.body.body import Body
from actors.game import BlockPos
from actors.skills.travel import caverns

_SIGHT, _STRIDE, _SLACK, _WAYS, _MOST_WEIGHED = 104.0, 52.0, 14.0, 16, 200
_PULL, _TETHER, _CHOOSY = 70.0, 220.0, 0.6
"""How soon unseen land counts for less, with its distance from us and from the centre; and how
good a way must be, from 0 for the worst to 1 for the best."""
_REGION, _STARTS_WITHIN, _OVERHANG = 27 * 16, 23 * 16, 32
"""The game's structure set `nether_complexes`: each region has one fortress or one bastion."""


async def roam(
    body: Body,
    centre: BlockPos,
    radius: int,
    allows: Callable[[BlockPos], bool],
    trail: list[BlockPos],
    others: Collection[BlockPos],
) -> bool:
    """One stride, noted in the `trail`. False once no land is left. Raises `BodyError`.

    `others` are blocks of structures that will not do.
    """
    trail.append(body.world.pose.position.cell)
    if points := ways_on(centre, radius, allows, trail, others):
        await caverns.go_near(body, [at.centre for at in points], min(_SLACK, radius / 8))
    return bool(points)


def ways_on(
    centre: BlockPos,
    radius: int,
    allows: Callable[[BlockPos], bool],
    trail: Sequence[BlockPos],
    others: Collection[BlockPos],
) -> list[BlockPos]:
    """Points round the end of the `trail`, on the side of unseen land that is near the centre."""
    taken = {((at.x + _OVERHANG) // _REGION, (at.z + _OVERHANG) // _REGION) for at in others}

    def cell(point: complex) -> BlockPos:
        return BlockPos(round(point.real), trail[-1].y, round(point.imag))

    def may_hold_one(point: complex) -> bool:
        (east, x), (south, z) = divmod(point.real, _REGION), divmod(point.imag, _REGION)
        return max(x, z) < _STARTS_WITHIN and (east, south) not in taken and allows(cell(point))

    been, middle = np.array([complex(at.x, at.z) for at in trail]), complex(centre.x, centre.z)
    sight = min(_SIGHT, radius / 2)
    span = np.arange(-radius, radius + 1, sight / 2)
    land = (middle + span + 1j * span[:, None]).ravel()
    for point in been:
        land = land[np.abs(land - point) > sight]
    nearest = land[np.argsort(np.abs(land - been[-1]), kind="stable")]
    unseen = np.array(list(islice(filter(may_hold_one, nearest), _MOST_WEIGHED)))
    ring = been[-1] + min(_STRIDE, sight) * np.exp(1j * np.linspace(0, math.tau, _WAYS, False))
    ring = ring[[allows(cell(at)) for at in ring]]
    if not (len(unseen) and len(ring)):
        return []
    remoteness = np.abs(ring[:, None] - unseen) / _PULL + np.abs(unseen - middle) / _TETHER
    pull = np.logaddexp.reduce(-remoteness, axis=1)
    is_good = pull >= pull.min() + _CHOOSY * (pull.max() - pull.min())
    is_new = np.abs(ring[:, None] - been).min(axis=1) > _STRIDE / 2
    return [cell(at) for at in ring[is_good & is_new]] or [cell(ring[pull.argmax()])]
