"""--frames: a frame source whose pictures are taken by the game that has joined the mirror."""

import json
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any
from urllib.parse import parse_qs, urlsplit

import attrs
import trio
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, Router

from actors import BodyError, Bot, EventKind, Mirror, NoSpectator, Vec3
from actors.eyes import Camera
from gateway.pictures import game_window
from gateway.pictures.frames import PROTOCOL
from gateway.settings.environment import (
    PREFIX,
    Environment,
    Failure,
    Misuse,
    variable,
    whole_number,
)
from gateway.web.guard import Guard
from gateway.web.listening import Address
from gateway.web.serving import serve

SETTLING_SECONDS = {"photo": 1.0, "changes": 0.2}
"""A game draws its chunks some time after it has them, and does not say when."""
_FOV, _FOVS = 70, range(30, 111)  # The game's own default, and its slider.
_LONGEST_REQUEST, _LONGEST_SECONDS = 4096, 8.0


@attrs.define
class GameFrames:
    mirrors: Mapping[Bot, Mirror]
    fov: int
    """As the game is set."""
    title: str | None
    """Of its window, where its process does not lead to that."""
    _trouble: str | None = None

    async def answer(self, request: Request) -> Response:
        try:
            asked = json.loads(await _body_of(request))
            if asked["protocol"] != PROTOCOL or asked["purpose"] not in SETTLING_SECONDS:
                raise ValueError("another protocol")
            lens, dimension, player = dict(asked["camera"]), asked["dimension"], asked["player"]
            eye = Vec3(*(float(lens.pop(axis)) for axis in "xyz"))
            camera = Camera(eye, **lens | {side: int(lens[side]) for side in ("width", "height")})
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError, BodyError):
            return PlainTextResponse(f"that is no request of protocol {PROTOCOL}", 400)
        bot = next((bot for bot in self.mirrors if bot.connection.name == player), None)
        if bot is None:
            return PlainTextResponse("that player has no mirror", 404)
        try:
            png = await self._take(self.mirrors[bot], dimension, camera, asked["purpose"])
        except NoSpectator as error:
            # Whoever asked quotes no reply, so this is how the model learns the cause.
            if error.why != self._trouble:
                text = f"the user's game took no picture: {error.why}"
                bot.events.add(EventKind.LIFECYCLE, text, topic="frame-source")
            self._trouble = error.why
            return PlainTextResponse(error.why, 503)
        self._trouble = None
        return Response(png, media_type="image/png")

    async def _take(self, mirror: Mirror, dimension: str, camera: Camera, purpose: str) -> bytes:
        is_photo, aim = purpose == "photo", (camera.eye, camera.yaw, camera.pitch)
        with trio.move_on_after(_LONGEST_SECONDS):
            async with mirror.posed(dimension, *aim, hide_bot=not is_photo) as pid:
                await trio.sleep(SETTLING_SECONDS[purpose])
                lens = camera.width, camera.height, camera.fov
                return await _capture(game_window.Shot(pid, self.title, *lens, self.fov, is_photo))
        raise NoSpectator("capturing its window took too long")


async def _body_of(request: Request) -> bytes:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > _LONGEST_REQUEST:
            raise ValueError("too long")
    return body


async def _capture(shot: game_window.Shot) -> bytes:
    """In a process of its own, since window libraries block, print and want the main thread."""
    done = await trio.run_process(
        [sys.executable, "-P", game_window.__file__],
        stdin=json.dumps(shot).encode(),
        capture_stdout=True,
        capture_stderr=True,
        check=False,
    )
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise NoSpectator(lines[-1][:300] if lines else "capturing its window failed")
    return done.stdout


async def serve_frames(
    mirrors: Mapping[Bot, Mirror], environment: Environment, *, task_status: trio.TaskStatus[Any]
) -> None:
    """At the environment's VISION_FRAME_URL, until cancelled. Raises `Misuse` or `Failure`."""
    variables = environment.variables
    fov = whole_number(variables, f"{PREFIX}FRAMES_FOV") or _FOV
    if fov not in _FOVS:
        raise Misuse(f"{PREFIX}FRAMES_FOV must be from {_FOVS[0]} to {_FOVS[-1]}, as in the game")
    if not all(map(find_spec, game_window.LIBRARIES)):
        raise Failure("--frames needs mcbody's extra: in its folder, pip install '.[frames]'")
    frames = GameFrames(mirrors, fov, variable(variables, f"{PREFIX}FRAMES_WINDOW"))
    url = urlsplit(variables["VISION_FRAME_URL"])
    routes = Router([Route(url.path, frames.answer, methods=["POST"])])
    app = Guard(routes, token=parse_qs(url.query)["token"][0])
    try:
        await serve(app, Address(port=url.port or 0), task_status=task_status)
    except BodyError as error:
        raise Failure(f"--frames: {error.why}") from None
