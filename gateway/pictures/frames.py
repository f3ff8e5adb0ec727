"""Frames from another program, at VISION_FRAME_URL. docs/guides/photos.md gives the protocol."""

import base64
import io
import json
from collections.abc import Mapping
from functools import partial
from typing import Literal

import attrs
import numpy as np
import trio
from numpy.typing import NDArray

from actors import BodyError
from actors.eyes import Camera, Scene
from actors.runtime import off_loop, web
from gateway.settings.environment import Misuse, variable, whole_number

PROTOCOL = 1
LARGEST_REPLY = 32 * 2**20
TIMEOUT_MS, LONGEST_TIMEOUT_MS = 3000, 5000

Purpose = Literal["photo", "changes"]


class NoFrame(BodyError):
    """The message quotes neither the reply nor the address, which may hold a token."""

    reason = "no-frame"
    hint = "have the user check the program at VISION_FRAME_URL"


@attrs.frozen(eq=False)
class ExternalFrame:
    rgb: NDArray[np.uint8]
    depth: NDArray[np.float32] | None = None
    """As a `Frame`'s."""


@attrs.define
class FrameSource:
    url: str = attrs.field(repr=False)
    timeout: float = TIMEOUT_MS / 1000
    """From connecting to the last byte."""

    @classmethod
    def from_environment(cls, variables: Mapping[str, str]) -> "FrameSource | None":
        """None without VISION_FRAME_URL. Raises `Misuse`."""
        url = variable(variables, "VISION_FRAME_URL")
        if url is None:
            return None
        if not web.is_web_address(url):
            raise Misuse("VISION_FRAME_URL must be an address like http://127.0.0.1:8090/frame")
        ms = whole_number(variables, "VISION_FRAME_TIMEOUT_MS") or TIMEOUT_MS
        if ms > LONGEST_TIMEOUT_MS:
            raise Misuse(f"VISION_FRAME_TIMEOUT_MS must be at most {LONGEST_TIMEOUT_MS}")
        return cls(url, ms / 1000)

    async def fetch(
        self, scene: Scene, camera: Camera, purpose: Purpose, player: str | None
    ) -> ExternalFrame:
        """Raises `NoFrame`."""
        lens = attrs.asdict(camera, filter=attrs.filters.exclude("eye"))
        request = {
            "protocol": PROTOCOL,
            "purpose": purpose,
            "player": player,
            "dimension": scene.dimension,
            "camera": camera.eye._asdict() | lens,
        }
        try:
            with trio.fail_after(self.timeout):
                body = await web.body_from(
                    "the frame source", NoFrame, "POST", self.url, LARGEST_REPLY, json=request
                )
        except trio.TooSlowError:
            raise NoFrame(f"the frame source did not answer within {self.timeout:g} s") from None
        return await off_loop(partial(_decode, body, camera), abandon=True)


def _decode(data: bytes, camera: Camera) -> ExternalFrame:
    if not data[:64].lstrip().startswith(b"{"):
        return ExternalFrame(_colours(data, camera))
    # A few strings are all that belongs here; millions of small values would take gigabytes.
    if data.count(b",") > 1000:
        raise NoFrame("the frame source's JSON has too many values; send depth in base64")
    try:
        reply = json.loads(data)
        image = base64.b64decode(reply["image"])
        depth = None if reply.get("depth") is None else base64.b64decode(reply["depth"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise NoFrame(
            'the frame source\'s JSON needs "image", and any "depth", in base64'
        ) from None
    return ExternalFrame(_colours(image, camera), None if depth is None else _depths(depth, camera))


def _colours(data: bytes, camera: Camera) -> NDArray[np.uint8]:
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG"])
        if image.size != (camera.width, camera.height):
            raise NoFrame(
                f"the frame source sent {image.width}x{image.height} pixels, "
                f"not {camera.width}x{camera.height}"
            )
        return np.array(image.convert("RGB"))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise NoFrame("the frame source sent far more pixels than were asked for") from None
    except (OSError, ValueError, SyntaxError):
        raise NoFrame("the frame source's picture is not a whole PNG or JPEG") from None


def _depths(data: bytes, camera: Camera) -> NDArray[np.float32]:
    if len(data) != 4 * camera.width * camera.height:
        raise NoFrame(f"the frame source's depth has {len(data)} bytes, not 4 for each pixel")
    depth = np.frombuffer(data, "<f4").reshape(camera.height, camera.width)
    if not (depth > 0).all():
        raise NoFrame("the frame source's depth must be above 0 at every pixel")
    return np.where(depth > camera.distance, np.float32(np.inf), depth)
