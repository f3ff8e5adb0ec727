"""Mod loaders' payloads, spelled out without our codecs."""

from actors.protocol import nbt
from actors.protocol.codec.cursor import varint_bytes as varint

FAILURE = "neoforge.network.negotiation.failure."


def sized(data):
    return varint(len(data)) + data


def strings(*texts):
    return b"".join(sized(text.encode()) for text in texts)


def fabric_sync(flags=b""):
    """gems:ruby is item 2000, and gems:opal 1999, after a gap of -1. gems:cutter is menu 30."""
    ruby = varint(2000) + b"\1" + strings("ruby")
    opal = varint(-1) + b"\1" + strings("opal")
    items = strings("item") + flags + b"\1" + strings("gems") + b"\2" + ruby + opal
    menus = strings("menu") + flags + b"\1" + strings("gems") + b"\1\x1e\1" + strings("cutter")
    return b"\1\0\2" + items + menus


def fml(message, channel="fml:handshake"):
    return strings(channel) + sized(message)


FORGE_LIST = b"\1" + strings("gems") + b"\1" + strings("gems:main", "7.2")
FORGE_ITEMS = strings("minecraft:item") + b"\1\1" + strings("gems:ruby") + varint(2000) + b"\0\0\0"
FORGE_SPAWN = b"\0\x05\0\0\0\x4d" + bytes(16) + (b"\x40\x08" + bytes(6)) * 3 + bytes(10)
NEOFORGE_ITEMS = strings("minecraft:item") + b"\1" + varint(2000) + strings("gems:ruby") + b"\0"


def refusal(channel, key, *arguments):
    why = {"translate": FAILURE + key} | ({"with": list(arguments)} if arguments else {})
    wrapped = {"translate": FAILURE + "mod", "with": [{"": "Gems"}, why]}
    return b"\1" + strings(channel) + nbt.write(wrapped)
