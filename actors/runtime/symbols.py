"""What an object file needs from outside. LLVM ends the process over one that it cannot find.

llvmlite cannot list them, and its IR lacks those that code generation adds, such as `memset`.
"""

import struct
from collections.abc import Iterator

_ELF, _MACH_O = b"\x7fELF\x02\x01", b"\xcf\xfa\xed\xfe"
"""64-bit and little-endian. LLVM's JIT uses ELF on Windows too."""
_SYMBOL_TABLE = 2
"""Both ELF's type of section and Mach-O's load command."""
_MACH_O_UNDEFINED = 1


def imports(object_file: bytes) -> set[str]:
    """By their names in C."""
    if object_file.startswith(_ELF):
        return set(_elf_imports(object_file)) - {""}
    if object_file.startswith(_MACH_O):
        return {name.removeprefix("_") for name in _mach_o_imports(object_file)}
    raise ValueError("it is neither 64-bit ELF nor Mach-O")


def _elf_imports(data: bytes) -> Iterator[str]:
    first, step, count = struct.unpack_from("<Q10xHH", data, 40)
    sections = [struct.unpack_from("<4xI16xQQI", data, first + n * step) for n in range(count)]
    for kind, start, size, names in sections:
        if kind == _SYMBOL_TABLE:
            for name, section in struct.iter_unpack("<I2xH16x", data[start : start + size]):
                if not section:
                    yield _string(data, sections[names][1] + name)


def _mach_o_imports(data: bytes) -> Iterator[str]:
    (commands,), place = struct.unpack_from("<I", data, 16), 32
    for _ in range(commands):
        command, size = struct.unpack_from("<II", data, place)
        if command == _SYMBOL_TABLE:
            start, count, names = struct.unpack_from("<III", data, place + 8)
            symbols = struct.iter_unpack("<IB3xQ", data[start : start + 16 * count])
            for name, kind, value in symbols:
                # One with a value is a common block, which the loader allocates.
                if kind == _MACH_O_UNDEFINED and not value:
                    yield _string(data, names + name)
        place += size


def _string(data: bytes, start: int) -> str:
    return data[start : data.index(0, start)].decode()
