"""Every bad pack is passed over and named, in a child process whose memory is capped."""

import json
import os
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

from tests.render.packs import BLUE, RED, cube, element, png, write_pack
from tests.support.needs import ROOT

CAP_MIB = 200
"""Beyond what the child has once it has imported everything."""
CHILD = f"""
import json, sys
import actors.render.packs.style
from actors.eyes import Look, Packs
from tests.render.packs import colours
from tests.render.scenes import BLOCKS, GAME

if sys.platform == "linux":
    import resource
    with open("/proc/self/statm") as file:
        most = int(file.read().split()[0]) * resource.getpagesize() + {CAP_MIB} * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
outcomes = {{}}
for name, paths in json.load(sys.stdin).items():
    packs = Packs(paths)
    style = packs(GAME)
    Look(GAME, style).pack([BLOCKS.state("stone")], [])
    outcomes[name] = packs.problems, sorted(colours(style))
print(json.dumps(outcomes))
"""
STATE, MODEL, STONE = (
    "blockstates/stone.json",
    "models/block/stone.json",
    "textures/block/stone.png",
)
INSIDE = f"assets/minecraft/{STONE}"


def blank_png(width, height, rows=None):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    pixels = zlib.compress(bytes((4 * width + 1) * (rows or height)), 1)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def shaped(*elements, texture="block/stone"):
    return {MODEL: {"textures": {"all": texture}, "elements": elements}}


BAD_FILES = {
    "cut png": ({STONE: png(RED)[:60]}, "not a whole PNG"),
    "no png": ({STONE: b"GIF89a"}, "not a whole PNG"),
    "huge png": ({STONE: blank_png(9000, 9000, 1)}, "over 8,388,608 pixels"),
    "vast png": ({STONE: blank_png(60000, 60000, 1)}, "over 8,388,608 pixels"),
    "no such frame": (
        {STONE: png(RED), f"{STONE}.mcmeta": {"animation": {"frames": [9]}}},
        "a frame that it lacks",
    ),
    "empty frame": (
        {STONE: png(RED), f"{STONE}.mcmeta": {"animation": {"width": 0}}},
        "makes no sense",
    ),
    "cut json": ({MODEL: b'{"parent": '}, "not JSON"),
    "deep json": ({MODEL: b"[" * 400_000}, "nested too deeply"),
    "huge json": ({STATE: b"[" + b"[]," * 200_000 + b"[]]"}, "over 0.5 MiB"),
    "a list": ({STATE: []}, "not a JSON object"),
    "wrong shape": ({STATE: {"variants": {"": 7}}}, "wrong shape"),
    "parent cycle": ({"models/block/cube.json": {"parent": "block/stone"}}, "form a cycle"),
    "variable cycle": (shaped(element(), texture="#all"), "form a cycle"),
    "nan": (shaped(element(high=(float("nan"), 1, 1))), "make no sense"),
    "many faces": (shaped(*[element()] * 200), "over 768 faces"),
    "climbing": (shaped(element(), texture="../../../../outside"), "not a name inside"),
    "absolute": ({MODEL: {"parent": "/outside"}}, "not a name inside"),
    "namespace": ({MODEL: {"parent": "..:outside"}}, "not a name inside"),
    "backslash": ({MODEL: {"parent": "..\\outside"}}, "not a name inside"),
}


def bomb(path):
    """256 MiB of zeros, in a small zip."""
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(INSIDE, "w") as file,
    ):
        for _ in range(256):
            file.write(bytes(2**20))


def one_entry(path, **fields):
    entry = zipfile.ZipInfo(INSIDE)
    for name, value in fields.items():
        setattr(entry, name, value)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(entry, png(RED))


def spoiled(path, spoil):
    one_entry(path)
    path.write_bytes(spoil(path.read_bytes()))


def long_index(path):
    size = 9 * 2**20
    path.write_bytes(bytes(size) + struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 9, 9, size, 0, 0))


def with_stone(path, make):
    (path / INSIDE).parent.mkdir(parents=True)
    make(path / INSIDE)


BAD_PACKS = {
    "missing": (lambda path: None, "missing is not used"),
    "empty folder": (lambda path: path.mkdir(), "no assets folder"),
    "cut zip": (lambda path: spoiled(path, lambda data: data[:-30]), "not a whole zip"),
    "damaged zip": (
        lambda path: spoiled(path, lambda data: data.replace(b"IDAT", b"XXXX")),
        "damaged",
    ),
    "bomb": (bomb, "over 8 MiB"),
    "bzip2": (lambda path: one_entry(path, compress_type=zipfile.ZIP_BZIP2), "other than deflate"),
    "long index": (long_index, "list of files is over"),
    "zipped link": (lambda path: one_entry(path, external_attr=0o120777 << 16), "is a link"),
}
if os.name == "posix":
    BAD_PACKS |= {
        "link": (
            lambda path: with_stone(path, lambda at: at.symlink_to(path.parent / "outside.png")),
            "leaves the pack",
        ),
        "pipe": (lambda path: with_stone(path, os.mkfifo), "not a plain file"),
    }


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """Each bad pack lies over a good one, whose stone is blue."""
    folder = tmp_path_factory.mktemp("packs")
    (folder / "outside.png").write_bytes(png(RED))
    good = write_pack(folder / "good.zip", cube(colour=BLUE))
    files = {name: case[0] for name, case in BAD_FILES.items()}
    files["largest"] = {STONE: blank_png(2048, 4096)}
    for name, contents in files.items():
        write_pack(folder / name, contents)
    for name, (make, _) in BAD_PACKS.items():
        make(folder / name)
    cases = json.dumps({name: [str(folder / name), str(good)] for name in files | BAD_PACKS})
    command = [sys.executable, "-c", CHILD]
    return json.loads(
        subprocess.check_output(command, input=cases, text=True, cwd=ROOT, timeout=200)
    )


@pytest.mark.parametrize("name", BAD_FILES | BAD_PACKS)
def test_what_is_bad_is_named_and_the_next_pack_shows(outcomes, name):
    [problem], colours = outcomes[name]
    assert (BAD_FILES | BAD_PACKS)[name][1] in problem
    assert colours == [list(BLUE)]


def test_the_largest_image_allowed_fits_under_the_cap(outcomes):
    assert outcomes["largest"] == [[], [[0, 0, 0, 0]]]
