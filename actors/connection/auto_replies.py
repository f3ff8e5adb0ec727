"""The questions that a server may ask in any phase, and waits to have answered."""

import logging

from actors.connection.context import Context
from actors.connection.link import Link
from actors.events import one_line
from actors.protocol import messages as m
from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.errors import DecodeError, LimitExceeded
from actors.protocol.text import render

BRAND_CHANNEL = "minecraft:brand"
BRAND = b"mcbody"
MOST_COOKIES = 256
LARGEST_COOKIE = 5120
MOST_UNDECODED_KINDS = 100

_LOADERS = ("fabric", "forge", "neoforge")
_PACK_TAKEN = (m.PackResult.ACCEPTED, m.PackResult.DOWNLOADED, m.PackResult.LOADED)

logger = logging.getLogger(__name__)


class AutoReplies:
    def __init__(self, context: Context, link: Link, cookies: dict[str, bytes]) -> None:
        self._settings = context.settings
        self._state_holder = context.state_holder
        self._send = link.send
        self._cookies = cookies

    def send_brand(self) -> None:
        self._send(m.PluginMessage(BRAND_CHANNEL, varint_bytes(len(BRAND)) + BRAND))

    def send_settings(self) -> None:
        self._send(m.ClientSettings(self._settings.view_distance))

    def handle(self, message: m.Message) -> None:
        match message:
            case m.KeepAlive():
                self._send(message)
            case m.Ping():
                self._send(m.Pong(message.id))
            case m.KnownPacks():
                self._send(m.KnownPacks(()))  # so that the server sends its registries in full
            case m.LoginPluginRequest():
                self._send(m.LoginPluginResponse(message.id))
            case m.CookieRequest():
                self._send(m.CookieResponse(message.key, self._cookies.get(message.key)))
            case m.StoreCookie():
                self._store(message)
            case m.ResourcePack():
                self._answer_pack(message)
            case m.PluginMessage() if message.channel == BRAND_CHANNEL:
                self._note_brand(message.data)
            case m.Undecoded():
                self._note_undecoded(message.packet, message.why)

    def _store(self, cookie: m.StoreCookie) -> None:
        self._cookies[cookie.key] = cookie.value
        if len(cookie.value) > LARGEST_COOKIE or len(self._cookies) > MOST_COOKIES:
            raise LimitExceeded(f"we keep at most {MOST_COOKIES} cookies of {LARGEST_COOKIE} bytes")

    def _answer_pack(self, pack: m.ResourcePack) -> None:
        accept = self._settings.accept_resource_packs
        for result in _PACK_TAKEN if accept else (m.PackResult.DECLINED,):
            self._send(m.ResourcePackStatus(pack.id, result))

    def _note_brand(self, data: bytes) -> None:
        cursor = Cursor(data)
        try:
            cursor.varint()
        except DecodeError as error:
            self._note_undecoded(BRAND_CHANNEL, str(error))
            return
        brand = render(data[cursor.at :].decode(errors="replace"), {})
        # A loader with nothing to tell us, or whose handshake we lack, shows only here.
        loader = self._state_holder.state.loader or (brand if brand in _LOADERS else None)
        self._state_holder.post(brand=one_line(brand, 100), loader=loader)

    def _note_undecoded(self, packet: str, why: str) -> None:
        known = self._state_holder.state.undecoded
        if packet not in known and len(known) < MOST_UNDECODED_KINDS:
            why = one_line(why, 200)
            logger.warning("skipping %s packets that cannot be read: %s", packet, why)
            self._state_holder.post(undecoded={**known, packet: why})
