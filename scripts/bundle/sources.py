"""The published packages that the bundle is made from."""

import functools
import json
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path
from typing import Any

import attrs

from actors.game import Version
from actors.game.names import without_namespace
from scripts.bundle.rows import Row

MINECRAFT_DATA = "minecraft-data@3.119.0"
MINECRAFT_PACKETS = "minecraft-packets@1.9.0"
_RECIPES_SENT = "package/minecraft-packets/data/pc/1.20.1/from-server/declare_recipes/1.json"

# Our version: (minecraft-data's name for it, the net.minestom:data release that describes it).
# Where Minestom skipped a version its next one serves, cut down to minecraft-data's lists.
RELEASES: dict[str, tuple[str | None, str]] = {
    "1.20.1": ("1.20.1", "1.20-rv1"),
    "1.20.2": ("1.20.2", "1.20.4-rv4"),
    "1.20.4": ("1.20.4", "1.20.4-rv4"),
    "1.20.6": ("1.20.6", "1.20.5-rv3"),
    "1.21.1": ("1.21.1", "1.21-rv4"),
    "1.21.3": ("1.21.3", "1.21.3-rv2"),
    "1.21.4": ("1.21.4", "1.21.4-rv2"),
    "1.21.5": ("1.21.5", "1.21.5-rv2"),
    "1.21.6": ("1.21.6", "1.21.8-rv1"),
    "1.21.8": ("1.21.8", "1.21.8-rv1"),
    "1.21.10": ("1.21.10", "1.21.10-rv3"),
    "1.21.11": ("1.21.11", "1.21.11-rv2"),
    "26.1.2": ("26.1", "26.1.2-rv1"),
    "26.2": (None, "26.2-rv3"),
}


@attrs.frozen
class Prismarine:
    """One version in minecraft-data."""

    root: Path
    name: str

    def table(self, table: str) -> Any:
        folder = json.loads((self.root / "dataPaths.json").read_bytes())["pc"][self.name][table]
        return json.loads((self.root / folder / f"{table}.json").read_bytes())


@attrs.frozen
class Minestom:
    """One release of net.minestom:data."""

    jar: Path

    def has(self, *names: str) -> bool:
        return self._path(names) is not None

    def table(self, *names: str) -> dict[str, Any]:
        """The first of `names` that this release has (they were renamed), keyed by bare name."""
        return {without_namespace(key): row for key, row in self.rows(*names).items()}

    def rows(self, *names: str) -> Any:
        path = self._path(names)
        if path is None:
            raise LookupError(f"{self.jar.name} has none of {names}")
        with zipfile.ZipFile(self.jar) as jar:
            return json.loads(jar.read(path))

    def _path(self, names: tuple[str, ...]) -> str | None:
        paths = (f"{folder}{name}.json" for name in names for folder in ("", "net/minestom/data/"))
        with zipfile.ZipFile(self.jar) as jar:
            return next((path for path in paths if path in jar.namelist()), None)


@attrs.frozen
class Sources:
    version: Version
    own: Minestom
    newest: Minestom
    """For facts that older releases lack, or hold only as SNBT; looked up by name."""
    prismarine: Prismarine
    """This version's if `listed`, else the latest one before it."""
    listed: bool
    cache: Path

    def listing(self, table: str) -> list[Row] | None:
        return self.prismarine.table(table) if self.listed else None

    def names(self, table: str, own: Row) -> list[str]:
        """Names in id order."""
        rows = self.listing(table) or [{"name": name, "id": row["id"]} for name, row in own.items()]
        return [row["name"] for row in sorted(rows, key=lambda row: row["id"])]


def sources_for(version: Version, cache: Path) -> Sources:
    """Downloads into `cache` what is not there yet."""
    listed, release = RELEASES[version.name]
    latest_listed = [name for name, _ in RELEASES.values() if name][-1]
    return Sources(
        version,
        own=minestom(release, cache),
        newest=minestom(list(RELEASES.values())[-1][1], cache),
        prismarine=prismarine(listed or latest_listed, cache),
        listed=listed is not None,
        cache=cache,
    )


def _run(program: str, *arguments: str, folder: Path) -> None:
    found = shutil.which(program)
    if found is None:
        raise SystemExit(f"building the bundle needs {program} on the PATH")
    subprocess.run([found, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def prismarine(name: str, cache: Path) -> Prismarine:
    unpacked = cache / MINECRAFT_DATA.replace("@", "-")
    if not unpacked.exists():
        _run("npm", "pack", "--silent", MINECRAFT_DATA, folder=cache)
        with tarfile.open(f"{unpacked}.tgz") as archive:
            wanted = [member for member in archive if "/bedrock/" not in member.name]
            archive.extractall(unpacked, wanted, filter="data")
    return Prismarine(unpacked / "package/minecraft-data/data", name)


def minestom(release: str, cache: Path) -> Minestom:
    jar = cache / f"data-{release}.jar"
    if not jar.exists():
        artifact = f"-Dartifact=net.minestom:data:{release}"
        _run("mvn", "-q", "dependency:copy", artifact, f"-DoutputDirectory={cache}", folder=cache)
    return Minestom(jar)


@functools.cache
def captured_recipes(cache: Path) -> list[Row]:
    """What a 1.20.1 server sent at login, with that version's item ids."""
    packed = cache / f"{MINECRAFT_PACKETS.replace('@', '-')}.tgz"
    if not packed.exists():
        _run("npm", "pack", "--silent", MINECRAFT_PACKETS, folder=cache)
    with tarfile.open(packed) as archive:
        member = archive.extractfile(_RECIPES_SENT)
        assert member is not None
        recipes: list[Row] = json.load(member)["recipes"]
    return recipes
