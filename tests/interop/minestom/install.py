"""Fetch Minestom's jars, which the tests never do: python -m tests.interop.minestom.install"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.interop.minestom.releases import CACHE, HERE, RELEASES, USUAL, chosen, jars_of


def install(version):
    """Maven only copies, so any JDK will do. The folder appears whole or not at all."""
    mvn = shutil.which("mvn")
    if mvn is None:
        raise SystemExit("fetching Minestom needs mvn on the PATH")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        jars = Path(scratch, "jars")
        options = [f"-Dminestom.release={RELEASES[version]}", f"-DoutputDirectory={jars}"]
        command = [mvn, "-q", "-B", "-f", HERE / "pom.xml", "dependency:copy-dependencies"]
        if subprocess.run([*command, *options], check=False).returncode:
            raise SystemExit(f"Maven could not fetch Minestom {RELEASES[version]}")
        jars.rename(jars_of(version))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    choices = f"{', '.join(RELEASES)} or all; default: {' and '.join(USUAL)}"
    parser.add_argument("versions", nargs="*", help=choices)
    try:
        versions = chosen(parser.parse_args().versions)
    except ValueError as error:
        parser.error(str(error))
    for version in versions:
        if not jars_of(version).exists():
            install(version)
        print(f"Minestom {RELEASES[version]} is in {jars_of(version)}")


if __name__ == "__main__":
    main()
