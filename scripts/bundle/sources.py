"""The two published packages that the bundle is made from."""

import json
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path
from typing import Any

import attrs

MINECRAFT_DATA = "minecraft-data@3.119.0"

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

    def table(self, *names: str) -> dict[str, Any]:
        """The first of `names` that this release has (they were renamed), keyed by bare name."""
        with zipfile.ZipFile(self.jar) as jar:
            for name in names:
                for path in (f"{name}.json", f"net/minestom/data/{name}.json"):
                    if path in jar.namelist():
                        table = json.loads(jar.read(path))
                        return {key.removeprefix("minecraft:"): row for key, row in table.items()}
        raise LookupError(f"{self.jar.name} has none of {names}")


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
