"""What each kind of server needs in its folder, and the command that runs it."""

import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from actors.runtime.files import read_text, write_atomic
from gateway.instances.manifest import SIMULATOR, InstanceError, Manifest
from gateway.instances.store import GAME, LAUNCHER, Store

MODS, PACKS, CONFIG, SAVES = FOLDERS = ("mods", "packs", "config", "saves")
EULA = "https://aka.ms/MinecraftEULA"
_WORLD, _PROPERTIES = "world", "server.properties"
_OUR_VARIABLES = ("MC_", "LLM_", "VISION_", "MCBODY_HTTP_", "MCBODY_VIEW_", "MCP_MC_AGENT_")
_LAYERS = {"bedrock": 1, "stone": 123, "dirt": 3, "grass_block": 1}
"""From y -64, so that the grass is at 63 as in the simulator."""


def set_up(folder: Path, manifest: Manifest) -> None:
    for name in FOLDERS:
        (folder / name).mkdir()
    if manifest.loader == SIMULATOR:
        return
    properties = {} if manifest.seed is None else {"level-seed": str(manifest.seed)}
    if manifest.preset == "test":
        layers = [{"block": f"minecraft:{name}", "height": n} for name, n in _LAYERS.items()]
        properties |= {
            "level-type": "minecraft:flat",
            "generator-settings": json.dumps({"layers": layers, "biome": "minecraft:plains"}),
            "generate-structures": "false",
            "difficulty": "peaceful",
            "spawn-protection": "0",
        }
        if manifest.on_loopback:
            properties |= {"online-mode": "false", "enforce-secure-profile": "false"}
    _set_properties(folder, properties | _defaults(folder, manifest))


def record_acceptance(folder: Path) -> None:
    write_atomic(folder / "eula.txt", f"# The user has accepted {EULA}\neula=true\n")


def check_acceptance(folder: Path) -> None:
    answers = re.findall(r"(?m)^[ \t]*eula *[=:] *(.*)", read_text(folder / "eula.txt") or "")
    if not answers or answers[-1].strip().lower() != "true":
        raise InstanceError(
            f"the user has not accepted Minecraft's EULA ({EULA}) for {folder.name}",
            reason="eula",
            hint=f"if they agree, the user runs: mcbody instance start {folder.name} --accept-eula",
        )


def prepare(folder: Path, manifest: Manifest, store: Store) -> list[str]:
    """Bring the folder into line with the manifest, and return the command."""
    if manifest.loader == SIMULATOR:
        return [
            *(sys.executable, "-P", "-m", "gateway.instances.simulator"),
            *("--port", str(manifest.port), "--version", manifest.version),
            f"--seed={manifest.seed or 0}",
            *(("--flat", "--op") if manifest.preset == "test" else ()),
        ]
    check_acceptance(folder)
    stored, java = store.require(manifest.loader, manifest.version), find_java(manifest.java)
    place = {"server-ip": manifest.host, "server-port": str(manifest.port), "level-name": _WORLD}
    _set_properties(folder, place | _defaults(folder, manifest))
    if any((folder / PACKS).glob("*")):
        # A copy that stayed read-only could not be replaced at the next start.
        copies = folder / SAVES / _WORLD / "datapacks"
        shutil.copytree(folder / PACKS, copies, copy_function=shutil.copyfile, dirs_exist_ok=True)
    game = stored / GAME
    return [
        *(java, *manifest.jvm_args),
        *(
            [f"-Dfabric.gameJarPath={game}"]
            if manifest.loader == "fabric" and game.exists()
            else ()
        ),
        *("-jar", str(stored / LAUNCHER), "--nogui", "--universe", SAVES),
        *(("--plugins", MODS) if manifest.loader == "paper" else ()),
    ]


def variables_for(manifest: Manifest) -> dict[str, str]:
    """Ours hold passwords and keys, which are no business of a mod's."""
    variables = {k: v for k, v in os.environ.items() if not k.startswith(_OUR_VARIABLES)}
    if manifest.loader == SIMULATOR:
        variables["PYTHONPATH"] = str(Path(__file__).resolve().parents[2])
    return variables


def find_java(chosen: str | None) -> str:
    home = os.environ.get("JAVA_HOME")
    usual = home and shutil.which("java", path=Path(home, "bin"))
    if not (found := shutil.which(chosen or usual or "java")):
        raise InstanceError(
            f"{chosen} is not a program" if chosen else "there is no java in JAVA_HOME or the PATH",
            reason="no-java",
            hint='the user installs Java, or names it with --java or as "java" in instance.json',
        )
    return os.path.abspath(found)


def _defaults(folder: Path, manifest: Manifest) -> dict[str, str]:
    """From 26.3 a server lets nobody in unless told to. Only on loopback is that ours to undo."""
    chosen = re.search(r"(?m)^[ \t]*white-list[\s=:]", read_text(folder / _PROPERTIES) or "")
    return {"white-list": "false"} if manifest.on_loopback and not chosen else {}


def _set_properties(folder: Path, values: Mapping[str, str]) -> None:
    path = folder / _PROPERTIES
    text = read_text(path) or ""
    # The other lines are the server's to read, so they keep their bytes unless they are UTF-16.
    if text and b"\0" not in (data := path.read_bytes()):
        text = data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
    lines = text.split("\n")
    kept = "\n".join(line for line in lines if re.split(r"[\s=:]", line.strip())[0] not in values)
    # Java takes the last of equal keys, and the blank line ends a value continued by a backslash.
    ours = "".join(f"{key}={value}\n" for key, value in values.items())
    write_atomic(path, f"{kept.rstrip()}\n\n{ours}".lstrip().encode(errors="surrogateescape"))
