"""Exposing a photograph, so that snow keeps its grain and a cave its shapes."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.render.frame import Frame, Shown
from actors.render.scene import FINE, Quality

_GLARING, _LEAST_EXPOSURE = 215, 0.8
_MIDDLE_GREY, _LEAST_GAMMA = 0.32, 0.8


def metered(thumbnail: Frame) -> Quality:
    """`FINE`, dimmed as far as white ground would burn out in its sunshine."""
    glare = (thumbnail.shown == Shown.BLOCK) & (thumbnail.rgb.min(axis=-1) > _GLARING)
    exposure = 1 - (1 - _LEAST_EXPOSURE) * min(float(glare.mean()) / 0.12, 1)
    return attrs.evolve(FINE, exposure=exposure)


def brightened(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A dark picture's middle tones are lifted, within a limit that leaves night dark."""
    middle = max(float(np.median(rgb[::8, ::8].max(axis=-1))), 1) / 255
    if middle >= _MIDDLE_GREY:
        return rgb
    gamma = max(math.log(_MIDDLE_GREY) / math.log(middle), _LEAST_GAMMA)
    curve: NDArray[np.uint8] = np.round(255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)
    return curve[rgb]
