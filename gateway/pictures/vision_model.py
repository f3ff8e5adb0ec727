"""Asking a vision model what a changed region shows."""

import math
from collections.abc import Mapping
from functools import partial

import attrs
import trio

from actors.eyes import Picture, Region, encode_png
from actors.runtime import off_loop
from gateway.common.media import Image
from gateway.common.quoting import quoted
from gateway.llm import Llm, LlmError, picture_part
from gateway.settings.environment import whole_number

_MARGIN, _CROP_SIDE = 12, 224
_DESCRIBING_SECONDS, _DESCRIBE_EVERY_SECONDS = 15, 30
_QUESTION = (
    "This is a crop of a Minecraft screenshot, in the middle of which something has just changed. "
    "Say in one short sentence what it shows."
)


@attrs.define
class Describer:
    """A vision model. It is asked once in an interval at most, and never again for one crop."""

    llm: Llm
    interval: float = _DESCRIBE_EVERY_SECONDS
    _asked_at: float = -math.inf

    @classmethod
    def from_environment(cls, variables: Mapping[str, str]) -> "Describer | None":
        """None without VISION_BASE_URL. The agent's key is never borrowed. Raises `Misuse`."""
        llm = Llm.from_environment(variables, "VISION_", _DESCRIBING_SECONDS)
        interval = whole_number(variables, "VISION_INTERVAL_SEC") or _DESCRIBE_EVERY_SECONDS
        return cls(llm, interval) if llm else None

    def take_turn(self) -> bool:
        """Whether it may be asked now. A failure counts as a turn too."""
        due = trio.current_time() - self._asked_at >= self.interval
        self._asked_at = trio.current_time() if due else self._asked_at
        return due

    async def describe(self, picture: Picture, region: Region) -> str:
        """Words for an event."""
        crop = Image(await off_loop(partial(_crop, picture, region)))
        content = [{"type": "text", "text": _QUESTION}, picture_part(crop)]
        try:
            answer = await self.llm.complete([{"role": "user", "content": content}], attempts=1)
        except LlmError as error:
            return f"the vision model failed: {error.why}"
        return f"the vision model says {quoted(answer.text, 200)}"


def _crop(picture: Picture, region: Region) -> bytes:
    """Enlarged, since some models refuse a tiny picture."""
    left, top, right, bottom = region.box
    rows = slice(max(top - _MARGIN, 0), bottom + _MARGIN)
    crop = picture.rgb[rows, max(left - _MARGIN, 0) : right + _MARGIN]
    scale = math.ceil(_CROP_SIDE / max(crop.shape[:2]))
    return encode_png(crop.repeat(scale, axis=0).repeat(scale, axis=1))
