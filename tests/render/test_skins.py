import base64
import io
import json
from functools import partial
from uuid import UUID

import attrs
import numpy as np
import pytest
import trio
from PIL import Image

from actors import Vec3
from actors.eyes import Shown
from actors.game import NEWEST, OLDEST
from actors.protocol import messages as m
from actors.render.skins import (
    LARGEST_DOWNLOAD,
    NoSkin,
    SkinRules,
    Skins,
    Wearer,
    decode_skin,
    download,
)
from tests.support.playing import FEET, playing, virtual

HASH = "ab" * 32
MOJANG = f"http://textures.minecraft.net/texture/{HASH}"
AUTH = "https://auth.example/api/yggdrasil"


def png(size=(64, 64), colour=(255, 0, 0, 255), format="PNG"):
    file = io.BytesIO()
    Image.new("RGBA", size, colour).save(file, format)
    return file.getvalue()


def textures(url, **skin):
    return base64.b64encode(
        json.dumps({"textures": {"SKIN": {"url": url, **skin}}}).encode()
    ).decode()


@attrs.define
class Host:
    """Stands in for the network."""

    replies: dict = attrs.Factory(dict)
    asked: list = attrs.Factory(list)
    delay: float = 0

    async def __call__(self, url):
        self.asked.append(url)
        await trio.sleep(self.delay)
        return self.replies.get(url.rsplit("/", 1)[1], png())


async def fetched(wearer, host, folder=None, **rules):
    skins = Skins(folder)
    await skins.fetch([wearer], SkinRules(fetch=host, **rules))
    return skins.of(wearer)


@pytest.mark.parametrize("version", [OLDEST.name, NEWEST.name])
@virtual
async def test_a_player_wears_the_skin_that_the_server_names(version):
    async with playing(version, view_distance=2) as game:
        eyes, uuid = game.bot.eyes, UUID(int=5)
        eyes.skin_rules = SkinRules(fetch=Host())
        kind = game.server.game.entities.named("player")
        game.player.send(m.PlayerInfo((m.PlayerEntry(uuid, "Alice", textures=textures(MOJANG)),)))
        game.player.send(m.SpawnEntity(9000, uuid, kind, Vec3(0.5, FEET, 3)))
        await game.settle()
        frame = await eyes.see(64, 64, distance=8)
        worn = frame.rgb[frame.shown == Shown.ENTITY]
        assert len(worn) > 200 and worn[:, 0].min() > 100 and not worn[:, 1:].any()
        assert eyes.skin_rules.fetch.asked == [MOJANG.replace("http:", "https:")]


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        (f"https://auth.example/textures/{HASH}", True),
        (f"https://other.example/textures/{HASH}", False),
        (f"https://auth.example:8443/textures/{HASH}", False),
        (f"http://auth.example/textures/{HASH}", False),
        (f"https://auth.example@other.example/textures/{HASH}", False),
        ("https://auth.example/api/yggdrasil/authserver/signout", False),
        (f"https://textures.minecraft.net.other.example/texture/{HASH}", False),
        (f"{MOJANG}/../../other", False),
        (f"{MOJANG}?to=other", False),
    ],
)
async def test_only_textures_of_mojang_and_our_auth_server_are_fetched(
    autojump_clock, url, allowed
):
    host = Host()
    skin = await fetched(Wearer("Alice", textures(url)), host, auth_server=AUTH)
    assert (skin is not None, host.asked) == (allowed, [url] * allowed)


@pytest.mark.parametrize("given", ["!", "é", "W10=", textures(5), textures(MOJANG, metadata=1)])
async def test_a_malformed_profile_gives_no_skin(autojump_clock, given):
    assert await fetched(Wearer("Alice", given), Host()) is None


async def test_a_skin_is_kept_on_disk_and_a_damaged_copy_is_replaced(autojump_clock, tmp_path):
    host, wearer = Host(), Wearer("Alice", textures(MOJANG, metadata={"model": "slim"}))
    for _ in range(2):
        assert (await fetched(wearer, host, tmp_path)).slim
    assert len(host.asked) == 1
    [file] = await trio.Path(tmp_path).glob("*.png")
    await file.write_bytes(b"junk")
    assert await fetched(wearer, host, tmp_path) and await file.read_bytes() == png()


async def test_a_slow_host_is_given_up_and_few_players_are_fetched_at_once(autojump_clock):
    host, skins = Host(delay=60), Skins(None)
    wearers = [Wearer(f"P{number}", textures(MOJANG)) for number in range(3)]
    for asked, seconds in ((2, 3), (3, 6), (3, 6)):
        await skins.fetch(wearers, SkinRules(most=2, fetch=host))
        assert (len(host.asked), trio.current_time()) == (asked, seconds)


async def test_a_name_is_looked_up_only_if_the_user_allows_it(autojump_clock):
    profile = {"properties": [{"name": "textures", "value": textures(MOJANG)}]}
    host = Host({"Alice": json.dumps({"id": "c" * 32}), "c" * 32: json.dumps(profile)})
    assert await fetched(Wearer("Alice", None), host) is None
    assert await fetched(Wearer("../x", None), host, ask_mojang=True) is None
    assert host.asked == []
    assert await fetched(Wearer("Alice", None), host, ask_mojang=True)


@pytest.mark.parametrize("data", [b"", png()[:60], png((4096, 8)), png(format="GIF")], ids=len)
def test_what_is_no_skin_is_refused(data):
    with pytest.raises(NoSkin):
        decode_skin(data)


def test_an_old_skin_gets_left_limbs_and_no_solid_hat():
    pixels = decode_skin(png((128, 64))).pixels
    assert np.all(pixels[52:, 16:48] == (255, 0, 0, 255)) and not pixels[:16, 32:, 3].any()


@pytest.mark.parametrize(
    ("head", "size", "complaint"),
    [
        ("200 OK", 100, None),
        ("200 OK", LARGEST_DOWNLOAD + 1, "over 256 KiB"),
        ("302 Found\r\nLocation: /elsewhere", 0, "HTTP 302"),
    ],
)
async def test_a_download_is_capped_and_follows_no_redirect(nursery, head, size, complaint):
    async def serve(stream):
        await stream.receive_some()
        await stream.send_all(f"HTTP/1.1 {head}\r\nContent-Length: {size}\r\n\r\n".encode())
        await stream.send_all(b"x" * size)

    [listener] = await nursery.start(partial(trio.serve_tcp, serve, 0, host="127.0.0.1"))
    url = f"http://127.0.0.1:{listener.socket.getsockname()[1]}/skin"
    if complaint is None:
        assert await download(url) == b"x" * size
    else:
        with pytest.raises(NoSkin, match=complaint):
            await download(url)
