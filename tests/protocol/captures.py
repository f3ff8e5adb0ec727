"""Packets recorded from real servers and clients."""

import json

from actors.protocol import Side, State
from tests.support.needs import shared

RECORDED = ["1.20.1", "1.21.8", "1.21.11"]


def captures(version):
    """Each recorded packet as (sender, state, bytes, the whole record)."""
    lines = shared(f"vanilla/packets/{version}.jsonl").read_text(encoding="utf-8").splitlines()
    records = list(map(json.loads, lines))
    assert records
    for record in records:
        sender = Side.SERVER if record["direction"] == "clientbound" else Side.CLIENT
        yield sender, State(record["state"]), bytes.fromhex(record["hex"]), record
