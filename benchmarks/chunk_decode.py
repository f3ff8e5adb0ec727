"""How long chunk sections and common packets take to read and write.

Run from the repository root: python -m benchmarks.chunk_decode
"""

import timeit

import numpy as np

from actors.game import NEWEST, Vec3, game_data
from actors.protocol import Section, Side, State, Wire, decode_sections, encode_sections
from actors.protocol import messages as m

SECTIONS = 24
GAME = game_data(NEWEST)


def microseconds(work):
    return min(timeit.repeat(work, number=10, repeat=30)) / 10 * 1e6


def report_sections(kinds):
    rng = np.random.default_rng(kinds)
    palette = rng.choice(GAME.blocks.state_count, kinds, replace=False).astype(np.uint16)
    sections = [Section(rng.choice(palette, (16, 16, 16))) for _ in range(SECTIONS)]
    data = encode_sections(sections, GAME)
    decode = microseconds(lambda: decode_sections(data, SECTIONS, GAME)) / SECTIONS
    encode = microseconds(lambda: encode_sections(sections, GAME)) / SECTIONS
    print(f"section of {kinds:3} kinds of block: read {decode:5.1f} us, write {encode:5.1f} us")


def report_message(message):
    server, client = Wire(GAME, Side.SERVER), Wire(GAME, Side.CLIENT)
    server.outgoing = client.incoming = State.PLAY
    data = server.send(message)
    read = microseconds(lambda: (client.feed(data), client.next_message()))
    write = microseconds(lambda: server.send(message))
    print(f"{type(message).__name__ + ':':30} read {read:5.1f} us, write {write:5.1f} us")


if __name__ == "__main__":
    for kinds in (1, 12, 30, 100, 300):
        report_sections(kinds)
    report_message(m.MoveEntity(1, Vec3(0.5, 0.0, 0.25), 90.0, 0.0))
    report_message(m.KeepAlive(1))
