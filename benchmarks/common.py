"""What several benchmarks need."""

import time
from pathlib import Path

DEFAULT_SAVES = Path(__file__).resolve().parents[2] / "shared" / "vanilla" / "regions"


def cpu_ms(work, repeats=1):
    started = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - started) / repeats * 1000
