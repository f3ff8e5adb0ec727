"""A process that writes notes, settings, places and log lines, and prints how far it is."""

import logging
import sys
from functools import partial
from pathlib import Path

from actors import BlockPos
from actors.recall import places
from actors.recall.database import Database
from actors.recall.landmarks import PlaceKind
from gateway.notes import writing
from gateway.notes.entries import Entry
from gateway.notes.paths import Paths
from gateway.process.logs import start_logging
from gateway.settings import edit
from gateway.settings.environment import Environment
from gateway.settings.workspace import Workspace

REALM = places.Realm("server", "overworld")


def write(home, key, rounds):
    root = home / "memory"
    paths, base = Paths(Workspace(home, root, home / "state")), Database(root)
    start_logging({"MC_LOG_MAX_BYTES": "1000", "MC_LOG_KEEP": "1000"}, home / "state")
    print("ready", flush=True)
    input()
    for number in range(1, rounds + 1):
        name = f"{key} {number}"
        spot = places.Place(PlaceKind.SPOT, BlockPos(number, 0, 0), name=name)
        base.write(partial(places.add_spot, realm=REALM, spot=spot))
        writing.append(paths, "log.md", Entry(name, "done"))
        writing.record(paths, "log.md", Entry("rounds", "so far", ok=1))
        edit.set_key(Environment(state_dir=home / "state"), key, number + 1)
        logging.getLogger("gateway").info(name)
        print(number, flush=True)


if __name__ == "__main__":
    write(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
