"""Players' skins. A game server says where one is, so we fetch from few places, and little."""

import base64
import hashlib
import io
import json
import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

import attrs
import numpy as np
import trio

from actors.connection.accounts.web import checked_origin
from actors.render.models import Texture
from actors.runtime import BodyError, off_loop, web
from actors.runtime.files import write_atomic

Fetch = Callable[[str], Awaitable[bytes]]
"""The body at a URL. Raises `NoSkin`."""

LARGEST_DOWNLOAD = 256 * 1024
MOST_KEPT = 256
"""In memory, and in the folder."""
_RETRY_SECONDS = 300
_WIDTHS = (64, 128, 256, 512)
_MOJANG_SKIN = re.compile(r"https?://textures\.minecraft\.net/texture/([0-9a-f]{1,128})")
_OTHER_SKIN = re.compile(r"https?://[\w.:\[\]-]+(/[\w-]+){0,4}/[0-9a-f]{32,128}(\.png)?", re.ASCII)
_CACHED = re.compile(r"[0-9a-f]{64}\.png")
_BY_NAME = "https://api.mojang.com/users/profiles/minecraft/"
_PROFILE = "https://sessionserver.mojang.com/session/minecraft/profile/"

logger = logging.getLogger(__name__)


class NoSkin(Exception):
    """Why not."""


async def download(url: str) -> bytes:
    return await web.body_from("the skin server", NoSkin, "GET", url, LARGEST_DOWNLOAD)


@attrs.frozen(kw_only=True)
class SkinRules:
    most: int = 4
    """How many players' skins one picture may fetch. 0 fetches none."""
    seconds: float = 3.0
    ask_mojang: bool = False
    """Whether to look a player's name up when the server names no skin."""
    auth_server: str | None = None
    """The URL of our account's own. Its origin may serve skins, as Mojang's texture host may."""
    fetch: Fetch = download


@attrs.frozen
class Skin:
    texture: Texture
    slim: bool


@attrs.frozen
class Wearer:
    name: str
    textures: str | None
    """As the server sent it."""


class Skins:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._known: dict[Wearer, Skin] = {}
        self._failed_at: dict[Wearer, float] = {}

    def of(self, wearer: Wearer) -> Skin | None:
        return self._known.get(wearer)

    async def fetch(self, wearers: Sequence[Wearer], rules: SkinRules) -> None:
        """Get the first of these that we lack. One that fails is logged, and left for a while."""
        now = trio.current_time()
        self._failed_at = {w: at for w, at in self._failed_at.items() if now - at < _RETRY_SECONDS}
        lacking = [
            wearer
            for wearer in wearers
            if wearer not in self._known and wearer not in self._failed_at
            if wearer.textures or rules.ask_mojang
        ]
        async with trio.open_nursery() as nursery:
            for wearer in lacking[: rules.most]:
                nursery.start_soon(self._fetch, wearer, rules)

    async def _fetch(self, wearer: Wearer, rules: SkinRules) -> None:
        try:
            with trio.fail_after(rules.seconds):
                textures = wearer.textures or await _look_up(wearer.name, rules.fetch)
                url, slim = _skin_in(textures)
                texture = await self._texture(_allowed(url, rules.auth_server), rules.fetch)
        except (NoSkin, trio.TooSlowError) as error:
            logger.info("no skin for %.20r: %s", wearer.name, str(error) or "it took too long")
            self._failed_at[wearer] = trio.current_time()
            return
        self._known[wearer] = Skin(texture, slim)
        if len(self._known) > MOST_KEPT:
            del self._known[next(iter(self._known))]

    async def _texture(self, url: str, fetch: Fetch) -> Texture:
        path = self._folder and self._folder / f"{hashlib.sha256(url.encode()).hexdigest()}.png"
        if path and (cached := await off_loop(partial(_read_cached, path))):
            return cached
        data = await fetch(url)
        texture = await off_loop(partial(decode_skin, data))
        if path:
            await off_loop(partial(_keep, path, data))
        return texture


def decode_skin(data: bytes) -> Texture:
    """As 64 x 64, whatever its size and age. Raises `NoSkin`."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=["PNG"])
        if image.width not in _WIDTHS or image.height not in (image.width, image.width // 2):
            raise NoSkin(f"no skin is {image.width} by {image.height}")
        rows = 64 * image.height // image.width
        given = np.array(image.convert("RGBA").resize((64, rows), Image.Resampling.NEAREST))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise NoSkin("it is not a whole PNG") from None
    pixels = np.zeros((64, 64, 4), np.uint8)
    pixels[:rows] = given
    if rows == 32:
        # The old layout has one arm and one leg, and a hat that is opaque if there is none.
        pixels[48:, 16:32], pixels[48:, 32:48] = given[16:, :16], given[16:, 40:56]
        if given[:16, 32:, 3].all():
            pixels[:16, 32:] = 0
    pixels[:16, :32, 3] = pixels[16:32, :, 3] = pixels[48:, 16:48, 3] = 255
    return Texture(pixels)


def _skin_in(textures: str) -> tuple[str, bool]:
    """Its URL, and whether its arms are slim."""
    try:
        skin = json.loads(base64.b64decode(textures))["textures"]["SKIN"]
        return str(skin["url"]), skin.get("metadata", {}).get("model") == "slim"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoSkin("the profile names none") from None


def _allowed(url: str, auth_server: str | None) -> str:
    if mojang := _MOJANG_SKIN.fullmatch(url):
        return f"https://textures.minecraft.net/texture/{mojang[1]}"
    if auth_server and _OTHER_SKIN.fullmatch(url):
        try:
            if checked_origin(url) == checked_origin(auth_server):
                return url
        except BodyError:
            raise NoSkin("its address is malformed or unencrypted") from None
    raise NoSkin("it is not a texture of Mojang's or of our auth server's")


async def _look_up(name: str, fetch: Fetch) -> str:
    if not re.fullmatch("[A-Za-z0-9_]{1,16}", name):
        raise NoSkin("no account has such a name")
    try:
        digits = json.loads(await fetch(_BY_NAME + name))["id"]
        profile = json.loads(await fetch(f"{_PROFILE}{int(digits, 16):032x}"))
        return str({each["name"]: each["value"] for each in profile["properties"]}["textures"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise NoSkin("Mojang's reply names none") from None


def _read_cached(path: Path) -> Texture | None:
    try:
        with path.open("rb") as file:
            return decode_skin(file.read(LARGEST_DOWNLOAD))
    except FileNotFoundError:
        return None
    except (OSError, NoSkin) as error:
        logger.info("fetching %s again: %s", path, error)
        return None


def _keep(path: Path, data: bytes) -> None:
    try:
        write_atomic(path, data)
        ours = [file for file in path.parent.iterdir() if _CACHED.fullmatch(file.name)]
        for old in sorted(ours, key=lambda file: file.stat().st_mtime)[:-MOST_KEPT]:
            old.unlink(missing_ok=True)
    except (OSError, BodyError) as error:
        logger.warning("cannot keep a skin: %s", error)
