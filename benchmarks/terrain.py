"""Seeded terrain against real saves, and the time that a chunk takes.

    python -m benchmarks.terrain [FOLDER_OF_SAVES]

tests/sim/terrain/ores.py and caverns.py define the measures. The Nether's saves are looked for in
`dimensions`, beside that folder.
"""

import argparse
import time
from pathlib import Path

from actors.game import NEWEST, GameData, game_data
from actors.sim.server.terrain import AnvilTerrain, SeededTerrain, Terrain
from actors.sim.server.terrain.nether import NetherTerrain
from benchmarks.common import DEFAULT_SAVES
from tests.sim.terrain import caverns, ores


def print_speed(label: str, terrain: Terrain, chunks: list[tuple[int, int]]) -> None:
    start = time.process_time()
    for chunk in chunks:
        terrain.column(*chunk)
    middle = time.process_time()
    terrain.spawn()
    print(
        f"{label}: {1000 * (middle - start) / len(chunks):.1f} ms of CPU a chunk over"
        f" {len(chunks)} chunks; {1000 * (time.process_time() - middle):.0f} ms to find the spawn"
    )


def print_ores(game: GameData, saves: Path, per_seed: int) -> None:
    real = ores.Survey(game, ores.saved_columns(game, [saves / name for name in ores.SAVES]))
    ours = ores.Survey(game, ores.seeded_columns(game, ores.FRESH_SEEDS, per_seed))
    print(f"\n{ours.chunks} seeded chunks against {real.chunks} real ones\n")
    print("| ore | per chunk | real | off by | exposed | real | off by | depth gap |")
    print("|---|---|---|---|---|---|---|---|")
    for index, ore in enumerate(ores.ORES):
        density, real_density = ours.density[index], real.density[index]
        exposure, real_exposure = ours.exposure[index], real.exposure[index]
        print(
            f"| {ore} | {density:.1f} | {real_density:.1f} | {density / real_density - 1:+.0%}"
            f" | {exposure:.2%} | {real_exposure:.2%} | {exposure / real_exposure - 1:+.0%}"
            f" | {ours.depth_gap(real)[index]:.0%} |"
        )


def print_nether(game: GameData, saves: Path) -> None:
    chunks = [list(caverns.saved_chunks(game, [saves / name])) for name in caverns.SAVES]
    ours = caverns.survey(game, caverns.seeded_chunks(game, caverns.FRESH_SEEDS, places=16))
    real = [caverns.survey(game, each) for each in chunks]
    print(f"\n| the Nether | seeded | {' | '.join(caverns.SAVES)} |\n|---|---|---|---|")
    for measure in ours:
        print(f"| {measure} |", " | ".join(f"{it[measure]:.1f}" for it in (ours, *real)), "|")
    print("\n| a chunk with any fortress | seeded | real |\n|---|---|---|")
    built = caverns.masonry(game, caverns.fortress_columns(game, caverns.FRESH_SEEDS))
    found = caverns.masonry(game, (column for each in chunks for column, _ in each))
    for name in built:
        print(f"| {name} | {built[name]:.1f} | {found[name]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the simulator's terrain.")
    parser.add_argument("saves", nargs="?", type=Path, default=DEFAULT_SAVES)
    saves = parser.parse_args().saves
    game = game_data(NEWEST)
    view = [(x, z) for x in range(-10, 11) for z in range(-10, 11)]
    print_speed("seeded", SeededTerrain(game, 1), view)
    print_speed("the Nether", NetherTerrain(game, 1), view)
    if not saves.is_dir():
        print(f"{saves} is missing, so nothing is compared with real saves")
        return
    forest = AnvilTerrain(game, saves / ores.SAVES[0])
    full = [chunk for chunk in forest.saved_chunks() if forest.column(*chunk) is not None]
    print_speed(ores.SAVES[0], forest, full)
    print_ores(game, saves, per_seed=200)
    if (dimensions := saves.parent / "dimensions").is_dir():
        print_nether(game, dimensions)


if __name__ == "__main__":
    main()
