"""Finding Node and the packages of package.json."""

import functools
import shutil
import subprocess
from pathlib import Path

from tests.support.needs import missing

HERE = Path(__file__).resolve().parent
OLDEST_NODE = 22


@functools.cache
def _major(node):
    return int(subprocess.check_output([node, "--version"], text=True).lstrip("v").split(".")[0])


def node_command(script, *arguments):
    """The command line that runs one of this folder's scripts."""
    node = shutil.which("node")
    if node is None or _major(node) < OLDEST_NODE:
        missing(f"needs Node {OLDEST_NODE} or later")
    if not (HERE / "node_modules").exists():
        missing("needs `npm install --no-package-lock` in tests/interop")
    return [node, str(HERE / script), *map(str, arguments)]
