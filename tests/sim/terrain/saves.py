"""Writing small saved worlds."""

import gzip
import zlib

import numpy as np

from actors.protocol import nbt

COMPRESSORS = {1: gzip.compress, 2: zlib.compress, 3: bytes}


def block(name, **properties):
    entry = {"Name": name if ":" in name else f"minecraft:{name}"}
    return entry | {"Properties": properties} if properties else entry


def section(y, palette, indices=()):
    """`indices` run along x, then z, then y; those left out are 0."""
    states = {"palette": palette}
    if len(palette) > 1:
        bits = max(4, (len(palette) - 1).bit_length())
        longs = [0] * -(-4096 // (64 // bits))
        for place, index in enumerate(indices):
            longs[place // (64 // bits)] |= int(index) << place % (64 // bits) * bits
        states["data"] = np.array(longs, np.uint64).view(np.int64)
    return {"Y": nbt.Byte(y), "block_states": states}


def chunk(*sections, status="minecraft:full"):
    return {"DataVersion": 3465, "Status": status, "sections": list(sections)}


def record(root, compression=2):
    return bytes([compression]) + COMPRESSORS[compression](nbt.write(root, named=True))


def write_region(folder, records):
    """Write records, keyed by chunk, that share a region. The last sector is not padded."""
    data = bytearray(8192)
    for (x, z), content in records.items():
        data += bytes(-len(data) % 4096)
        slot = 4 * (z % 32 * 32 + x % 32)
        sectors = min(255, (len(content) + 4) // 4096 + 1)
        data[slot : slot + 4] = (len(data) // 4096 << 8 | sectors).to_bytes(4, "big")
        data += len(content).to_bytes(4, "big") + content
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"r.{x // 32}.{z // 32}.mca"
    path.write_bytes(data)
    return path
