"""The npm package minecraft-assets, laid out as a resource pack."""

import json
import zipfile

from tests.support.needs import ROOT

DATA = ROOT / "tests/interop/node_modules/minecraft-assets/minecraft-assets/data"
_FOLDERS = {"blocks": "block", "items": "item", "entity": "entity", "colormap": "colormap"}
_TABLES = {"blocks_states.json": "blockstates", "blocks_models.json": "models/block"}


def write_jar(folder, version="1.21.11", *, models=True):
    """The package has no item models."""
    source, path = DATA / version, folder / f"{version}.jar"
    with zipfile.ZipFile(path, "w") as jar:
        for theirs, ours in _FOLDERS.items():
            for file in (source / theirs).rglob("*.png*"):
                name = file.relative_to(source / theirs).as_posix()
                jar.writestr(f"assets/minecraft/textures/{ours}/{name}", file.read_bytes())
        for table, kind in _TABLES.items() if models else ():
            for name, document in json.loads((source / table).read_bytes()).items():
                jar.writestr(f"assets/minecraft/{kind}/{name}.json", json.dumps(document))
    return path
