"""mc_photo, through an MCP client."""

import base64
import io
from contextlib import asynccontextmanager

import pytest
import trio
from PIL import Image

from actors import Settings, open_bot
from actors.eyes import Eyes
from actors.protocol import messages as m
from gateway.pictures.links import Sharing
from tests.gateway.table import FEET, HOST, NAME, STILL, at, open_table, settle, write_config

SMALL = {"width": 96, "radius": 8}
LINK = "http://127.0.0.1:1/token/photo.png"


@pytest.fixture
def sharing(tmp_path, monkeypatch):
    """No socket may be opened in virtual time."""

    async def link(self, path):
        return LINK

    write_config(tmp_path, expressEnabled=True)
    monkeypatch.setattr(Sharing, "link", link)


@asynccontextmanager
async def with_alex(folder):
    async with (
        open_table(folder, environment=STILL) as table,
        open_bot(HOST, settings=Settings("Alex"), dial=table.server.dial) as alex,
    ):
        await alex.walk_to((6, FEET, 0))
        yield table, alex


def heard(bot):
    return [(event.channel, event.words) for event in bot.events.recent() if event.who == NAME]


async def test_a_selfie_is_attached_saved_and_explained(autojump_clock, tmp_path):
    async with open_table(tmp_path, environment=STILL) as table:
        result = await table.ok("mc_photo", out="me.png", **SMALL)
    data = base64.b64decode(result.images[0].data)
    assert await trio.Path(tmp_path / "me.png").read_bytes() == data
    picture = Image.open(io.BytesIO(data))
    assert picture.size == (96, 54) and picture.getpixel((48, 27)) != (255, 255, 255)
    assert result["camera"]["z"] > 2, "we face south"
    assert result["spots"] >= 20 and f"best of {result['spots']} spots" in result["text"]
    assert "link" not in result


async def test_the_sitter_is_whispered_the_link_in_one_line(autojump_clock, tmp_path, sharing):
    async with with_alex(tmp_path) as (table, alex):
        await table.fill((-12, FEET, -1), (-10, FEET + 4, 1), "gold_block")
        result = await table.ok("mc_photo", who="alex", **at(-11, FEET + 2, 0), **SMALL)
        await trio.sleep(0.3)
        assert heard(alex) == [("whisper", f"Your photo: {LINK}")]
    assert result["sent"] == {"to": "alex", "channel": "whisper", "confirmed": True}
    assert result["merits"]["person"] == result["merits"]["target"] == 1


async def test_without_a_whisper_the_asker_gets_it_in_public(autojump_clock, tmp_path, sharing):
    async with with_alex(tmp_path) as (table, alex):
        table.player.send(m.Commands((m.CommandNode(None, None, ()),), 0))
        assert "sent" not in await table.ok("mc_photo", **SMALL)
        await alex.say(f"{NAME}, send me a selfie")
        await settle()
        result = await table.ok("mc_photo", **SMALL)
        await settle()
        assert heard(alex) == [("public", f"Photo for Alex: {LINK}")]
    assert result["sent"] == {"to": "Alex", "channel": "public", "confirmed": True}


async def test_no_link_is_whispered_past_the_whitelist(autojump_clock, tmp_path, sharing):
    write_config(tmp_path, expressEnabled=True, commandWhitelist=["time"])
    async with with_alex(tmp_path) as (table, alex):
        result = await table.ok("mc_photo", who="alex", **SMALL)
        await settle()
        assert heard(alex) == []
    assert result["link"] == LINK and "sent" not in result and "whitelist" in result.block


async def test_two_players_on_one_spot_can_each_be_photographed(autojump_clock, tmp_path):
    async with (
        open_table(tmp_path, environment=STILL) as table,
        open_bot(HOST, settings=Settings("Alex"), dial=table.server.dial),
    ):
        await settle()
        for who in ("Alex", NAME):
            assert (await table.ok("mc_photo", who=who, **SMALL))["merits"]["person"] == 1


async def test_what_cannot_be_photographed_is_refused(autojump_clock, tmp_path):
    async with open_table(tmp_path / "workspace", environment=STILL) as table:
        await table.fails("mc_photo", "no-target", who="cow", **SMALL)
        await table.fails("mc_photo", "unloaded", **at(100, FEET, 0), **SMALL)
        await table.fails("mc_photo", "too-far", who=NAME, **at(500, FEET, 0), **SMALL)
        await table.fails("mc_photo", "bad-argument", width=100_000)
        await table.fails("mc_photo", "bad-argument", x=1)
        await table.fails("mc_photo", "not-allowed", out="../photo.png", **SMALL)
    assert not list(await trio.Path(tmp_path).rglob("*.png"))


async def test_a_slow_machine_gets_a_coarser_photo_in_time(autojump_clock, tmp_path, monkeypatch):
    render = Eyes.render

    async def slowly(self, scene, camera, *quality):
        await trio.sleep(3 * quality[0].samples if quality else 0)
        return await render(self, scene, camera, *quality)

    monkeypatch.setattr(Eyes, "render", slowly)
    async with open_table(tmp_path, environment=STILL) as table:
        result = await table.ok("mc_photo", **SMALL)
    assert result.images and "not anti-aliased" in result.block


async def test_a_view_indoors_says_how_to_get_the_outside(autojump_clock, tmp_path):
    async with open_table(tmp_path, environment=STILL) as table:
        await table.fill((3, FEET, 3), (9, FEET + 3, 9), "oak_planks")
        await table.fill((4, FEET, 4), (8, FEET + 2, 8), "air")
        inside = await table.ok("mc_photo", **at(6, FEET + 1, 6), **SMALL)
        assert f"for the outside, give y {FEET + 3}" in inside.block
        outside = await table.ok("mc_photo", **at(6, FEET + 3, 6), **SMALL)
        assert "roof" not in outside.block
