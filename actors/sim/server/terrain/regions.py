"""Anvil region files: a table of 32 x 32 chunks, each compressed NBT in sectors of 4 KiB."""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from actors.protocol import nbt
from actors.protocol.errors import ProtocolError
from actors.sim.server.dimensions import END, NETHER, OVERWORLD

SECTOR = 4096
HEADER = 2 * SECTOR
SIDE = 32
MAX_CHUNK_BYTES = 32 * 2**20  # Stored or inflated. An ordinary chunk inflates to under 100 KiB.

GZIP, ZLIB, UNCOMPRESSED, LZ4 = 1, 2, 3, 4
EXTERNAL = 128  # Added to the compression when the chunk has a file of its own.

_FILE_NAME = re.compile(r"r\.(-?[0-9]+)\.(-?[0-9]+)\.mca")
_OLD_FOLDERS = {NETHER: "DIM-1", END: "DIM1"}


class WorldFileError(ValueError):
    """A saved world cannot be read. The message names the file and the cause."""


class Region:
    """One file. It is opened for each read, so nothing needs closing."""

    def __init__(self, path: Path, x: int, z: int) -> None:
        self.path = path
        self.x = x
        self.z = z

    def chunks(self) -> list[tuple[int, int]]:
        """The chunks that have been saved, finished or not."""
        with _opened(self.path) as file:
            sectors = self._sectors(file)
        return [
            (self.x * SIDE + slot % SIDE, self.z * SIDE + slot // SIDE)
            for slot, sector in enumerate(sectors)
            if sector is not None
        ]

    def read(self, chunk_x: int, chunk_z: int) -> dict[str, Any] | None:
        """A chunk's NBT, or None if it was never saved."""
        with _opened(self.path) as file:
            sector = self._sectors(file)[chunk_z % SIDE * SIDE + chunk_x % SIDE]
            if sector is None:
                return None
            with blaming(self.path, chunk_x, chunk_z):
                compression, data = _record(file, sector)
        source = self.path
        if compression & EXTERNAL:
            source = self.path.with_name(f"c.{chunk_x}.{chunk_z}.mcc")
            with _opened(source) as file:
                data = file.read(MAX_CHUNK_BYTES + 1)
        with blaming(source, chunk_x, chunk_z):
            return nbt.read_file(_inflate(compression & ~EXTERNAL, data))

    def _sectors(self, file: BinaryIO) -> list[int | None]:
        header = file.read(HEADER)
        if not header:  # The game leaves empty files for regions that it only looked at.
            return [None] * (SIDE * SIDE)
        if len(header) < HEADER:
            raise WorldFileError(f"{self.path}: the file is cut short, inside its header")
        return [entry >> 8 if entry else None for entry in struct.unpack_from(">1024I", header)]


def find_regions(folder: Path, dimension: str = OVERWORLD) -> dict[tuple[int, int], Region]:
    """The region files in `folder`, or in that dimension of the world that it holds."""
    homes = f"dimensions/minecraft/{dimension}", _OLD_FOLDERS.get(dimension, "."), "."
    try:
        if not folder.is_dir():
            raise WorldFileError(f"{folder}: no such folder; give a world or its region folder")
        for inner in (*(f"{home}/region" for home in homes), "."):
            regions = [
                Region(path, int(match[1]), int(match[2]))
                for path in (
                    sorted((folder / inner).iterdir()) if (folder / inner).is_dir() else ()
                )
                if (match := _FILE_NAME.fullmatch(path.name))
            ]
            if regions:
                return {(region.x, region.z): region for region in regions}
    except OSError as error:
        raise WorldFileError(f"{folder}: cannot be read: {error.strerror}") from error
    raise WorldFileError(f"{folder}: no region files (r.X.Z.mca) here or in a region folder below")


@contextmanager
def blaming(path: Path, chunk_x: int, chunk_z: int) -> Iterator[None]:
    """Add the file and the chunk to an error about a chunk's contents."""
    place = f"{path}: chunk {chunk_x}, {chunk_z}"
    try:
        yield
    except WorldFileError as error:
        raise WorldFileError(f"{place} {error}") from None
    except (ProtocolError, zlib.error) as error:
        raise WorldFileError(f"{place} is corrupt: {error}") from error


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise WorldFileError(f"{path}: cannot be read: {error.strerror}") from error


def _record(file: BinaryIO, sector: int) -> tuple[int, bytes]:
    if sector * SECTOR < HEADER:
        raise WorldFileError("is corrupt: it starts inside the file's header")
    file.seek(sector * SECTOR)
    length = int.from_bytes(_exactly(file, 4), "big")
    if not 1 <= length <= MAX_CHUNK_BYTES:
        raise WorldFileError(f"is corrupt: it claims a length of {length} bytes")
    record = _exactly(file, length)
    return record[0], record[1:]


def _exactly(file: BinaryIO, count: int) -> bytes:
    data = file.read(count)
    if len(data) < count:
        raise WorldFileError("is cut short by the end of the file")
    return data


def _inflate(compression: int, data: bytes) -> bytes:
    if compression == LZ4:
        raise WorldFileError(
            "is compressed with LZ4, which is not supported; set region-file-compression=deflate"
            " in server.properties and start the server once with --recreateRegionFiles"
        )
    if compression not in (GZIP, ZLIB, UNCOMPRESSED):
        raise WorldFileError(f"has the unknown compression type {compression}")
    whole = True
    if compression != UNCOMPRESSED:
        stream = zlib.decompressobj(zlib.MAX_WBITS + (16 if compression == GZIP else 0))
        data = stream.decompress(data, MAX_CHUNK_BYTES + 1)
        whole = stream.eof
    if len(data) > MAX_CHUNK_BYTES:
        raise WorldFileError(f"is larger than the limit of {MAX_CHUNK_BYTES // 2**20} MiB")
    if not whole:
        raise WorldFileError("is cut short inside its compressed data")
    return data
