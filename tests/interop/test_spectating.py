"""mineflayer joins the mirror, and a window under Xvfb stands in for the game's."""

import argparse
import importlib.util
import os
import shutil
import subprocess
import time
from types import SimpleNamespace

import numpy as np
import pytest
import trio

from actors import Vec3
from actors.eyes import Camera
from gateway.features import spectate
from gateway.pictures.frames import FrameSource, NoFrame
from gateway.service.service import open_service
from gateway.settings.flags import ServiceParser, environment_of
from tests.gateway.processes import free_port
from tests.interop.test_mineflayer import ask, node  # noqa: F401
from tests.support.needs import missing
from tests.support.playing import FEET, GROUND, NAME
from tests.support.watching import mirrored, watching

pytestmark = pytest.mark.interop

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
async def test_mineflayer_sees_a_job_and_changes_nothing(node, version):  # noqa: F811
    cells = [[x, y, z] for x in range(-3, 9) for y in (GROUND, FEET) for z in range(-3, 9)]

    async def sees_the_same():
        for _ in range(25):
            await trio.sleep(0.2)
            seen = await ask(node, "watches", "Al")
            shown = {name: rest for name, *rest in seen["entities"] if name != "item"}
            truth = {
                "cow": [pytest.approx(cow.position, abs=0.3), None],
                NAME: [pytest.approx(game.player.position, abs=0.01), game.player.held.name],
            }
            if shown == truth:
                break
        assert shown == truth
        assert seen["mode"] == "spectator"
        assert await ask(node, "blocks", "Al", cells=cells) == [game.at(*cell) for cell in cells]

    async with mirrored(version, trace=True) as (game, mirror):
        server, bot = game.server, game.bot
        server.fill((5, FEET, 5), (7, FEET + 1, 7), "glass")
        server.fill((6, FEET, 6), (6, FEET + 1, 6), "air")
        cow = server.summon("cow", (6.5, FEET + 1, 6.5))
        game.player.give("iron_axe")
        await bot.prepare()
        server.set_block((-1, GROUND, 0), "air")
        job = await bot.jobs.start("goto", {"point": (250, FEET, -2)})
        await ask(node, "join", "Al", port=mirror.port, version=version, watching=True)
        assert (await bot.jobs.wait(job.id, 0.5)).status == "running"
        assert game.player.position.x > 1
        await bot.jobs.cancel(job.id)
        await game.teleport(14, FEET, -2)
        server.set_block((1, FEET, 3), "gold_block")
        await sees_the_same()

        heard = len(server.trace)
        assert "only watching" in await ask(node, "meddle", "Al", cell=[13, GROUND, -2])
        await trio.sleep(0.3)
        kinds = {
            type(each.message).__name__ for each in server.trace[heard:] if each.direction == "in"
        }
        assert kinds <= {"Move", "TickEnd", "KeepAlive"}
        assert (game.at(13, GROUND, -2), cow.health) == ("grass_block", 10)

        await bot.disconnect()
        server.set_block((2, FEET, 3), "diamond_block")
        await bot.connect("sim", version=version)
        await sees_the_same()
        await ask(node, "quit", "Al")
        assert await ask(node, "problems") == []


@pytest.fixture
def desktop(monkeypatch):
    """Opens windows of 640x360 on a display of its own."""
    if not all(map(shutil.which, ("Xvfb", "openbox", "xrandr"))):
        missing("needs Xvfb, openbox and xrandr")
    if not importlib.util.find_spec("pywinctl"):
        missing("needs `pip install -e '.[frames]'`")
    from Xlib import X, Xatom, display

    def open_window(pid, patches):
        root = link.screen().root
        window = root.create_window(0, 0, 640, 360, 0, X.CopyFromParent, background_pixel=0)
        window.set_wm_name("Minecraft 1.21.11")
        window.change_property(link.get_atom("_NET_WM_PID"), Xatom.CARDINAL, 32, [pid])
        for box, colour in patches.items():
            pixel = int.from_bytes(bytes(colour))
            window.create_window(*box, 0, X.CopyFromParent, background_pixel=pixel).map()
        window.map()
        wait_for(lambda: active() == window.id)
        return window

    def active():
        found = link.screen().root.get_full_property(link.get_atom("_NET_ACTIVE_WINDOW"), 0)
        return found and found.value[0]

    def wait_for(condition):
        deadline = time.monotonic() + 10
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    quiet = {"stderr": subprocess.DEVNULL}
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x500x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **quiet) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            monkeypatch.setenv("XAUTHORITY", os.devnull)
            link = display.Display()
            ready = ["openbox", "--startup", "echo ready"]
            with subprocess.Popen(ready, stdout=subprocess.PIPE, **quiet) as manager:
                try:
                    manager.stdout.readline()
                    yield SimpleNamespace(open=open_window, active=active)
                finally:
                    manager.kill()
        finally:
            server.terminate()


async def test_a_frame_is_the_games_window_alone_seen_from_the_spot(desktop, tmp_path):
    port, flags = free_port(), argparse.Namespace()
    words = f"--spectate {port} --frames {free_port()} --state-dir {tmp_path} --cwd {tmp_path}"
    ServiceParser().parse_args(words.split(), flags)
    environment = environment_of(flags, {"MCP_MC_AGENT_FRAMES_FOV": "90"})
    source = FrameSource(environment.variables["VISION_FRAME_URL"], 30)
    halves = {(0, 0, 320, 360): RED, (320, 0, 320, 360): GREEN, (160, 90, 320, 180): BLUE}
    desktop.open(os.getpid(), halves)
    other = desktop.open(1, {(0, 0, 640, 360): WHITE})  # On top, and with the same title.

    async with open_service([spectate.run], environment, sim_seed=1) as service:
        await service.gateway.start_up()
        bot = service.gateway.session.bot
        scene, name = SimpleNamespace(dimension="overworld"), bot.connection.name
        eye = Vec3(*bot.status().position).offset(3, 9, 3)

        async def frame(fov, purpose="photo"):
            return (
                await source.fetch(scene, Camera(eye, 30, 20, 320, 180, fov), purpose, name)
            ).rgb

        async def refusal(*asked):
            with pytest.raises(NoFrame, match="503"):
                await frame(*asked)
            return bot.events.recent()[-1].text

        assert "no game has joined" in await refusal(90)
        with pytest.raises(NoFrame, match="401"):
            stranger = FrameSource(source.url.partition("?")[0])
            await stranger.fetch(scene, Camera(eye, 0, 0), "photo", name)
        async with watching(await trio.open_tcp_stream("127.0.0.1", port), "1.21.11") as watcher:
            assert "not in front" in await refusal(90, "changes")
            whole = await frame(90)
            posed = [each for each in watcher.of(type(watcher.at)) if each.yaw == 30][-1]
            assert posed.position == pytest.approx(eye.offset(0, -1.62, 0))
            edges = [whole[0, 0], whole[-1, 0], whole[0, -1], whole[-1, -1], whole[90, 160]]
            assert list(map(tuple, edges)) == [RED, RED, GREEN, GREEN, BLUE]
            assert np.all(await frame(50) == BLUE)
            await watcher.until(lambda: desktop.active() == other.id and watcher.camera)
