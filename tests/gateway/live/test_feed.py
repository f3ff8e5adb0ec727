"""The feed on its port, with trio-websocket as the client."""

import io
import re
import subprocess
import sys
import tracemalloc
from contextlib import AsyncExitStack
from functools import partial

import pytest
import trio
from PIL import Image
from trio_websocket import ConnectionClosed, ConnectionRejected
from wsproto import ConnectionType, WSConnection
from wsproto import events as ws
from wsproto.extensions import PerMessageDeflate

from actors import EventKind
from gateway.features import FEATURES
from gateway.live.site import MOST_VIEWERS
from gateway.service.service import open_service
from gateway.settings.environment import Environment, Failure, Misuse
from tests.gateway.live.watching import ask, expect, open_stage
from tests.gateway.processes import COMMAND, environment, free_port
from tests.gateway.serving import BEARER, TOKEN, web
from tests.gateway.table import NAME, plain_errors
from tests.support.needs import ROOT


async def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        await expect(socket, "nothing of this type")
    return closed.value.reason.code


async def open_raw(stage, **request):
    """A client that reads only its handshake."""
    stream = await trio.open_tcp_stream("127.0.0.1", stage.port)
    client = WSConnection(ConnectionType.CLIENT)
    target = f"/v1/feed?token={TOKEN}"
    await stream.send_all(client.send(ws.Request(**{"host": "localhost"} | request, target=target)))
    client.receive_data(await stream.receive_some())
    return stream, client, next(client.events())


async def test_only_the_token_from_our_own_origin_opens_the_feed(tmp_path):
    async with open_stage(tmp_path, join=False) as stage, web(stage.port) as http:
        for query, headers in [
            ("", []),
            (f"token={TOKEN}x", []),
            (f"token={TOKEN}", [("Origin", "http://example.invalid")]),
            (f"token={TOKEN}", [("Origin", "null")]),
        ]:
            with pytest.raises(ConnectionRejected) as refused:
                async with stage.connect(query, extra_headers=headers):
                    pass
            assert refused.value.status_code == 403
        stream, _, answer = await open_raw(stage, host="example.invalid")
        await stream.aclose()
        assert answer.status_code == 403
        async with stage.connect("bot=idle", extra_headers=list(BEARER.items())) as socket:
            hello = await expect(socket, "hello")
        assert (hello["protocol"], hello["bot"], hello["bots"]) == (1, "Idle", [NAME, "Idle"])
        async with stage.connect(f"token={TOKEN}&bot=Nobody") as socket:
            assert await close_code(socket) == 4404

        page = await http.get("/")
        assert page.headers["referrer-policy"] == "no-referrer"
        assert page.headers["content-security-policy"].startswith("default-src 'none'")
        assert (await http.get("/", headers={"Host": "example.invalid"})).status_code == 403
        assert (await http.get("/site.py")).status_code == 404
        assert (await http.get("/v1/feed")).status_code == 401
        assert (await http.get("/v1/feed", headers=BEARER)).status_code == 426


async def test_viewers_and_their_requests_are_bounded(tmp_path):
    async with open_stage(tmp_path, join=False) as stage, AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(stage.connect()) for _ in range(MOST_VIEWERS)]
        async with stage.connect() as extra:
            assert await close_code(extra) == 1013
        await sockets[0].send_message(" " * 1025)
        assert await close_code(sockets[0]) == 1009

        stream, client, answer = await open_raw(stage, extensions=[PerMessageDeflate()])
        assert not answer.extensions
        piece = " " * 2**16
        tracemalloc.start()
        try:
            async with stream:
                for _ in range(200):
                    await stream.send_all(
                        client.send(ws.TextMessage(piece, message_finished=False))
                    )
                await stream.send_all(client.send(ws.TextMessage("")))
                async for data in stream:
                    client.receive_data(data)
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        assert list(client.events())[-1].code == 1009
        assert peak < 2 * 2**20


async def test_a_refused_viewer_that_keeps_talking_is_hung_up_on(tmp_path):
    async with open_stage(tmp_path, join=False) as stage:
        stream, client, _ = await open_raw(stage)
        requests = ["{}", " " * 1025, *["{}"] * 100]
        async with stream:
            await stream.send_all(b"".join(client.send(ws.TextMessage(r)) for r in requests))
            async for data in stream:
                client.receive_data(data)
        assert list(client.events())[-1].code == 1009


async def test_a_viewer_that_never_reads_holds_up_neither_others_nor_our_exit(tmp_path):
    async with open_stage(tmp_path, join=False) as stage, stage.connect() as socket:
        stream, client, _ = await open_raw(stage)
        subscribe = ws.TextMessage('{"type":"subscribe","topics":["events"]}')
        await stream.send_all(client.send(subscribe))
        await ask(socket, "subscribe", topics=["events"])
        await expect(socket, "events")
        # 12 MB, which is more than the sockets' buffers hold.
        for _ in range(20):
            for _ in range(200):
                stage.bot.events.add(EventKind.CHAT, "字" * 500)
            batch = await expect(socket, "events")
            assert (len(batch["events"]), batch["missed"]) == (200, 0)
        await stage.stop()
        await stream.aclose()


async def test_frames_show_the_world_and_the_documented_host_program_works(tmp_path):
    example = re.search(
        "```python\n(.*?)```", (ROOT / "docs/guides/live.md").read_text("utf-8"), re.S
    )[1]
    async with open_stage(tmp_path) as stage, stage.connect() as socket:
        await ask(socket, "subscribe", topics=["map"])
        assert Image.open(io.BytesIO((await expect(socket, "map"))["data"])).format == "PNG"
        await ask(socket, "subscribe", topics=["frame"])
        frame = await expect(socket, "frame")
        picture = Image.open(io.BytesIO(frame["data"]))
        assert (picture.format, picture.size, frame["position"]["y"]) == ("JPEG", (640, 360), 64)
        sky, grass = (picture.getpixel((320, row)) for row in (5, 355))
        assert (sky.index(max(sky)), grass.index(max(grass))) == (2, 1)

        host = await stage.nursery.start(
            partial(
                trio.run_process,
                [sys.executable, "-c", example, str(stage.port)],
                env=environment(tmp_path, MCBODY_VIEW_TOKEN=TOKEN),
                cwd=tmp_path,
                stdout=subprocess.PIPE,
            )
        )
        stage.server.say("Alex", "hello")
        assert (await host.stdout.receive_some()).strip() == b"<Alex> hello"
        saved = tmp_path / "view.jpg"
        while not (saved.exists() and saved.read_bytes().startswith(b"\xff\xd8")):  # noqa: ASYNC110
            await trio.sleep(0.05)
        await host.stdout.aclose()


async def test_a_taken_port_or_a_weak_token_stops_the_start(tmp_path):
    async with open_stage(tmp_path, join=False) as stage:
        for variables, error, cause in [
            ({}, Failure, "--view: cannot listen"),
            ({"MCBODY_VIEW_TOKEN": "short"}, Misuse, "MCBODY_VIEW_TOKEN must be 16"),
        ]:
            wanted = Environment(
                state_dir=tmp_path, workspace=tmp_path, view_port=stage.port, variables=variables
            )
            with pytest.raises(error, match=cause):
                async with plain_errors(), open_service(FEATURES, wanted):
                    pass


def test_the_link_goes_to_stderr_alone(tmp_path):
    port, variables = free_port(), environment(tmp_path, MC_LOG_LEVEL="debug")
    done = subprocess.run(
        [*COMMAND, "--view", str(port)], env=variables, input="", capture_output=True, text=True
    )
    token = re.search(rf"http://127\.0\.0\.1:{port}/#token=([\w-]{{32}})\n", done.stderr)[1]
    (log,) = tmp_path.rglob("*.log")
    assert (done.returncode, done.stdout) == (0, "")
    assert token not in log.read_text("utf-8")
