"""The frame protocol and the vision model, against servers on loopback."""

import base64
import io
import json
import re
from contextlib import asynccontextmanager, suppress
from functools import partial

import attrs
import numpy as np
import pytest
import trio
from PIL import Image

from actors.eyes import Picture, Region, encode_png
from actors.game import BlockPos
from gateway.pictures.frames import FrameSource, NoFrame
from gateway.pictures.vision_model import Describer
from gateway.settings.environment import Misuse
from tests.render.scenes import camera, flat

CAMERA = camera(width=8, height=4, yaw=30)
RGB = np.arange(96, dtype=np.uint8).reshape(4, 8, 3)
PNG = encode_png(RGB)
ENDLESS, STALLED = object(), object()


def reply(body, status=200):
    return b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body)


def with_depth(depth):
    parts = {"image": PNG, "depth": np.asarray(depth, "<f4").tobytes()}
    return reply(json.dumps({k: base64.b64encode(v).decode() for k, v in parts.items()}).encode())


@asynccontextmanager
async def mock(answer):
    requests = []

    async def serve(stream):
        data = b""
        while True:
            data += await stream.receive_some()
            head, _, body = data.partition(b"\r\n\r\n")
            if body and len(body) == int(re.search(rb"(?i)content-length: (\d+)", head)[1]):
                break
        requests.append((head.decode(), json.loads(body)))
        with suppress(trio.BrokenResourceError):
            if isinstance(answer, bytes):
                return await stream.send_all(answer)
            await stream.send_all(b"HTTP/1.1 200 X\r\n\r\n")
            while True:
                await stream.send_all(b" " * (2**20 if answer is ENDLESS else 1))
                await trio.sleep(0 if answer is ENDLESS else 0.02)

    async with trio.open_nursery() as nursery:
        [listener] = await nursery.start(partial(trio.serve_tcp, serve, 0, host="127.0.0.1"))
        yield f"http://127.0.0.1:{listener.socket.getsockname()[1]}/v1", requests
        nursery.cancel_scope.cancel()


def patience(answer):
    return 0.3 if answer is STALLED else 30


async def test_the_camera_goes_out_and_a_picture_comes_back():
    async with mock(reply(PNG)) as (url, requests):
        got = await FrameSource(url, 30).fetch(flat(), CAMERA, "photo", "Tester")
    assert (got.rgb == RGB).all() and got.depth is None
    lens = {"yaw": 30, "pitch": 0, "width": 8, "height": 4, "fov": 90, "distance": 24}
    assert requests[0][1] == {
        "protocol": 1,
        "purpose": "photo",
        "player": "Tester",
        "dimension": "overworld",
        "camera": {"x": 0.5, "y": 65.5, "z": 0.5} | lens,
    }


async def test_depth_is_by_rows_and_endless_past_the_distance():
    async with mock(with_depth(range(1, 33))) as (url, _):
        depth = (await FrameSource(url, 30).fetch(flat(), CAMERA, "changes", None)).depth
    assert depth[1, 0] == 9 and depth[2, 7] == 24 and np.isinf(depth[3]).all()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(PNG, 500), "HTTP 500"),
        (reply(b"", 302), "HTTP 302"),
        (b"nonsense\r\n\r\n", "failed"),
        (reply(PNG)[:-9], "failed"),
        (reply(PNG[:50]), "not a whole PNG"),
        (reply(b"<html>"), "not a whole PNG"),
        (reply(encode_png(RGB[:2])), "8x2 pixels"),
        (reply(b'{"image": 7}'), "base64"),
        (reply(b'{"a":' * 100_000), "base64"),
        (reply(b'{"depth": [' + b"1," * 5000), "too many"),
        (with_depth([1] * 31), "124 bytes"),
        (with_depth([np.nan] * 32), "above 0"),
        (ENDLESS, "over 32 MiB"),
        (STALLED, "within 0.3 s"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_reply_is_named(answer, cause):
    async with mock(answer) as (url, _):
        with pytest.raises(NoFrame, match=cause):
            await FrameSource(url, patience(answer)).fetch(flat(), CAMERA, "photo", None)


async def described(answer):
    async with mock(answer) as (url, requests):
        variables = {"VISION_BASE_URL": url, "VISION_MODEL": "eye", "VISION_API_KEY": "vision-key"}
        describer = Describer.from_environment(variables | {"LLM_API_KEY": "agent-key"})
        describer.llm = attrs.evolve(describer.llm, timeout=patience(answer))
        rgb = np.zeros((180, 320, 3), np.uint8)
        rgb[50:60, 100:110] = 255
        region = Region("vanished", "stone", BlockPos(0, 0, 0), (100, 50, 110, 60), 100)
        return await describer.describe(Picture(None, rgb, None), region), requests


async def test_the_model_is_shown_the_crop():
    answer = json.dumps({"choices": [{"message": {"content": "A hole."}}]}).encode()
    words, [(head, body)] = await described(reply(answer))
    assert words == 'the vision model says "A hole."'
    assert "Bearer vision-key" in head and "/v1/chat/completions" in head and body["model"] == "eye"
    url = body["messages"][0]["content"][1]["image_url"]["url"]
    crop = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    assert crop.size == (238, 238) and crop.getbbox() == (84, 84, 154, 154)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(b"{", 401), "check VISION_API_KEY"),
        (reply(b"[]"), "not a chat completion"),
        (ENDLESS, "over 1 MiB"),
        (STALLED, "within 0.3 s"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_failing_model_is_reported_and_not_asked_again(answer, cause):
    words, requests = await described(answer)
    assert words.startswith("the vision model failed") and cause in words and len(requests) == 1


def test_bad_variables_are_named_and_none_has_a_default_address():
    assert Describer.from_environment({"LLM_BASE_URL": "http://127.0.0.1:1"}) is None
    assert FrameSource.from_environment({}) is None
    with pytest.raises(Misuse, match="VISION_MODEL"):
        Describer.from_environment({"VISION_BASE_URL": "http://127.0.0.1:1", "LLM_MODEL": "agent"})
    with pytest.raises(Misuse, match="VISION_FRAME_URL"):
        FrameSource.from_environment({"VISION_FRAME_URL": "frames.png"})
