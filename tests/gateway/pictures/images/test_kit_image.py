"""mc_kit_image, with its real child process."""

import base64
import io
import subprocess
import sys

import numpy as np
import psutil
import pytest
import trio
from PIL import Image

from actors import BodyError
from gateway.calls.actor import open_gateway
from gateway.pictures.images import process
from gateway.settings.environment import Environment
from gateway.tools import TOOLS
from tests.gateway.pictures.images.samples import RED, claiming, picture, svg
from tests.support.needs import missing

TOOL, BLUE = "mc_kit_image", (0, 0, 255)
BLURS = '<feTurbulence baseFrequency="0.05" numOctaves="9"/>' * 200
SLOW = svg(f'<filter id="f">{BLURS}</filter><rect width="40" height="20" filter="url(#f)"/>')


def shown(result):
    [image] = result.images
    return Image.open(io.BytesIO(base64.b64decode(image.data))).convert("RGBA")


def text(words, family="sans-serif"):
    return svg(f'<text y="16" font-family="{family}">{words}</text>')


async def test_a_picture_is_inspected_embedded_and_rendered(opened, autojump_clock, tmp_path):
    (tmp_path / "红.jpg").write_bytes(picture((80, 40), kind="JPEG"))
    async with opened(join=False) as table:
        info = await table.ok(TOOL, action="info", path="红.jpg")
        facts = [
            info[key] for key in ("format", "width", "height", "channels", "hasAlpha", "isSvg")
        ]
        assert facts == ["jpeg", 80, 40, 3, False, False]
        tag = (await table.ok(TOOL, action="embed", path="红.jpg", x=20, width=20))["tag"]
        saved = await table.ok(TOOL, action="save", svg=svg(tag + " " * 5000))
        drawn = await table.ok(TOOL, action="render", svgPath=saved["file"], width=80, scale=2)
    assert (saved["kind"], drawn["rendered"]) == ("svg", "160x80")
    assert drawn["file"] == str(tmp_path / ".mcp-mc-agent/.out/mc-image.png")
    assert shown(drawn).getchannel("A").getbbox() == (80, 0, 160, 40)
    assert shown(drawn).getpixel((120, 20))[:3] == pytest.approx(RED, abs=3)


async def test_a_grid_keeps_its_order_and_its_labels_stay_text(opened, autojump_clock, tmp_path):
    (tmp_path / "a.gif").write_bytes(picture((400, 400), kind="GIF"))
    blue = '<?xml version="1.0" encoding="UTF-16"?>' + svg(
        '<rect width="40" height="20" fill="blue"/>'
    )
    (tmp_path / "b.svg").write_text(blue, encoding="utf-16")
    layout = {"paths": ["a.gif", "b.svg", "a.gif"], "cell": 40, "gap": 10}
    async with opened(join=False) as table:
        labelled = await table.ok(TOOL, action="grid", labels=["</text><script>"], **layout)
        drawn = await table.ok(TOOL, action="grid", out="grid.png", **layout)
    assert "&lt;script&gt;" in (tmp_path / ".mcp-mc-agent/.out/mc-grid.svg").read_text()
    assert (labelled["cells"], labelled["layout"], drawn["svg"]) == (3, "2x2", "110x110")
    middles = [shown(drawn).getpixel(at)[:3] for at in ((30, 30), (80, 30), (30, 80), (80, 80))]
    assert middles == [RED, BLUE, RED, (255, 255, 255)]


async def test_chinese_is_drawn_in_whatever_family(opened, autojump_clock):
    async with opened(join=False) as table:
        one = await table.call(TOOL, action="render", svg=text("一", "No Such Font"))
        if one.get("reason") == "no-font":
            missing("no font with Chinese is installed")
    left, top, right, bottom = shown(one).getchannel("A").getbbox()
    assert right - left > 10 and bottom - top < 5, "the character is one level stroke"


async def test_with_no_font_latin_is_drawn_and_chinese_refused(opened, autojump_clock, tmp_path):
    bare = {"variables": {"MCBODY_FONTS": str(tmp_path)}}
    async with opened(join=False, environment=bare) as table:
        latin = await table.ok(TOOL, action="render", svg=text("Hi", "Arial"))
        refused = await table.fails(TOOL, "no-font", action="render", svg=text("Hi 家"))
    assert np.count_nonzero(shown(latin).getchannel("A")) > 30
    assert "家 (U+5BB6)" in refused["why"]


async def test_refusals_hold_under_a_memory_cap(opened, autojump_clock, tmp_path, monkeypatch):
    monkeypatch.setattr(process, "MOST_MEMORY", 100 * 2**20)
    files = {"bomb.png": claiming(60_000, 60_000), "wide.png": claiming(9000, 9000)}
    files |= {"cut.png": picture((300, 300))[:100], "notes.png": b"words", "ok.png": picture()}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    cases = [
        ({"action": "info", "path": "bomb.png"}, "too-large", "too many pixels"),
        (
            {"action": "grid", "paths": ["ok.png", "wide.png"]},
            "too-large",
            '"wide.png" is 9000x9000',
        ),
        ({"action": "save", "path": "cut.png"}, "broken-image", "truncated"),
        ({"action": "embed", "path": "notes.png"}, "broken-image", "is not a PNG"),
        ({"action": "render", "svg": svg("", 'width="1e9" height="9"')}, "too-large", "1e+09x9"),
        ({"action": "grid", "paths": ["ok.png"] * 64, "cell": 4096}, "too-large", "the grid is"),
        ({"action": "render", "svg": svg(""), "width": 8000}, "too-large", "more than 100 MiB"),
        ({"action": "save", "svg": svg('<image href="ok.png"/>')}, "not-allowed", "ok.png"),
        ({"action": "info", "path": "../x.png"}, "not-allowed", "outside the workspace"),
        ({"action": "save", "path": "ok.png", "out": "../x.png"}, "not-allowed", "outside"),
        ({"action": "info", "path": "absent.png"}, "not-found", "absent.png"),
        ({"action": "render"}, "bad-argument", "svgPath"),
    ]
    async with opened(join=False) as table:
        for arguments, reason, cause in cases:
            assert cause in (await table.fails(TOOL, reason, **arguments))["why"]
        assert shown(await table.ok(TOOL, action="save", path="ok.png", out="b.png")).size == (8, 4)
    assert not (tmp_path / ".mcp-mc-agent/.out").exists()


def test_the_parent_kills_a_child_that_no_system_cap_stops(monkeypatch):
    monkeypatch.setattr(process, "MOST_MEMORY", 40 * 2**20)
    greedy = "import time; held = b'x' * 2**26; time.sleep(60)"
    with (
        subprocess.Popen([sys.executable, "-c", greedy]) as child,
        pytest.raises(BodyError, match="more than 40 MiB"),
    ):
        process._watch(child, process.threading.Event())
    assert child.returncode != 0


async def test_a_slow_picture_is_ended(opened, autojump_clock, monkeypatch):
    monkeypatch.setattr(process, "MOST_SECONDS", 0.5)
    async with opened(join=False) as table:
        refused = await table.fails(TOOL, "too-large", action="render", svg=SLOW, width=900)
    assert "0.5 s" in refused["why"]


async def test_cancelling_kills_the_child(tmp_path):
    def workers():
        return set(psutil.Process().children()) - before

    before = set(psutil.Process().children())
    async with open_gateway(Environment(state_dir=tmp_path, workspace=tmp_path), TOOLS) as gateway:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(gateway.call, TOOL, {"action": "render", "svg": SLOW, "width": 900})
            while not workers():  # noqa: ASYNC110 (another process)
                await trio.sleep(0.02)
            nursery.cancel_scope.cancel()
        with trio.fail_after(process.MOST_SECONDS / 2):
            while workers():  # noqa: ASYNC110
                await trio.sleep(0.02)
