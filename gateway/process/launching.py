"""The command by which another program can start this installation, from any folder."""

import json
import os
import shutil
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import attrs

from gateway.common import about


@attrs.frozen
class Launch:
    words: tuple[str, ...]
    variables: dict[str, str] = attrs.Factory(dict)


def own_launch() -> Launch:
    """Paths are absolute, because a desktop program does not have the shell's PATH."""
    if (uv := os.environ.get("UV") or shutil.which("uv")) and _in_uv_cache():
        return Launch((uv, "tool", "run", "--from", _source(), about.NAME))
    if script := shutil.which(about.NAME, path=sysconfig.get_path("scripts")):
        return Launch((os.path.abspath(script),))
    # -P: a folder named gateway in the client's workspace must not stand in for ours.
    root = Path(about.__file__).resolve().parents[2]
    return Launch((sys.executable, "-P", "-m", "gateway"), {"PYTHONPATH": str(root)})


def _in_uv_cache() -> bool:
    """uvx runs us from a folder that it may delete."""
    return Path(sys.prefix).resolve().parent.name.startswith("archive-v")


def _source() -> str:
    """What we were installed from."""
    recorded = metadata.distribution(about.NAME).read_text("direct_url.json")
    if recorded is None:
        return f"{about.NAME}=={about.VERSION}"
    origin = json.loads(recorded)
    if vcs := origin.get("vcs_info"):
        revision = f"@{vcs['requested_revision']}" if "requested_revision" in vcs else ""
        return f"{vcs['vcs']}+{origin['url']}{revision}"
    return str(origin["url"])
