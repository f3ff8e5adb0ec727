"""A program that captures the game's window: a `Shot` as JSON in, and a PNG out.

Failing, it says why in the last line of stderr. It imports nothing of ours, to start quickly.
"""

import json
import math
import sys
import time
from contextlib import redirect_stdout
from typing import Any, NamedTuple

from PIL import Image

LIBRARIES = ("mss", "pywinctl")
_REDRAW_SECONDS = 0.3
_SLACK = 1.01
"""Windows are seldom exactly 16:9."""


class Shot(NamedTuple):
    pid: int | None
    title: str | None
    """If given, it finds the window in place of `pid`."""
    width: int
    height: int
    fov: float
    game_fov: float
    may_raise: bool
    """Whether the window may be brought to the front for a moment."""


class NoShot(Exception):
    pass


def fitted(window: Image.Image, shot: Shot) -> Image.Image:
    """The middle of the window, as much as the camera's field of view takes in."""
    share = math.tan(math.radians(shot.fov / 2)) / math.tan(math.radians(shot.game_fov / 2))
    height = window.height * share
    width = height * shot.width / shot.height
    if height > window.height * _SLACK:
        raise NoShot(f"the picture needs an FOV of {shot.fov:.0f}, and it has {shot.game_fov:g}")
    if width > window.width * _SLACK:
        raise NoShot(f"its window is too narrow for a picture of {shot.width}x{shot.height}")
    left, top = max(window.width - width, 0) / 2, max(window.height - height, 0) / 2
    box = left, top, window.width - left, window.height - top
    return window.resize((shot.width, shot.height), Image.Resampling.LANCZOS, box)


def capture(shot: Shot) -> Image.Image:
    """A screen gives whatever is on top, so the window must be in front before and after."""
    import mss
    import pywinctl

    def is_the_game(window: Any) -> bool:
        if shot.title is not None:
            return bool(window.title == shot.title)
        return shot.pid is not None and window.getPID() == shot.pid

    def check_in_front() -> None:
        if not window.isActive or window.isMinimized:
            raise NoShot("its window is not in front")

    with mss.MSS() as screen:
        windows = list(filter(is_the_game, pywinctl.getAllWindows()))
        if len(windows) != 1:
            raise NoShot(f"it has {len(windows)} windows that can be found, not one")
        window, before = windows[0], pywinctl.getActiveWindow()
        raises = shot.may_raise and not window.isActive
        try:
            if raises:
                window.activate()
                time.sleep(_REDRAW_SECONDS)
            check_in_front()
            frame = window.getClientFrame()
            pixels = screen.grab(tuple(map(int, frame)))
            check_in_front()
            if window.getClientFrame() != frame:
                raise NoShot("its window moved")
        finally:
            if raises and before:
                before.activate()
    return Image.frombytes("RGB", pixels.size, pixels.bgra, "raw", "BGRX")


def main() -> None:
    shot = Shot(*json.load(sys.stdin))
    try:
        with redirect_stdout(sys.stderr):
            picture = fitted(capture(shot), shot)
    except NoShot as error:
        sys.exit(str(error))
    picture.save(sys.stdout.buffer, "PNG", compress_level=1)


if __name__ == "__main__":
    main()
