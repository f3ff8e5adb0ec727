"""The Minestom release that stands for each game version, and where its jars are kept."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = HERE.parents[2] / ".cache" / "minestom"

RELEASES = {
    "1.21.8": "2025.10.05-1.21.8",
    "1.21.11": "2026.05.11-1.21.11",  # the next one has a dependency that does not resolve
    "26.1.2": "2026.07.01-26.1.2",
    "26.2": "2026.08.28-26.2",
}
NEWEST = list(RELEASES)[-1]
USUAL = ("1.21.11", NEWEST)


def jars_of(version):
    return CACHE / RELEASES[version]


def chosen(names):
    """The versions that `names` mean: none for the usual two, or "all". Raises `ValueError`."""
    if unknown := [name for name in names if name not in (*RELEASES, "all")]:
        raise ValueError(f"no Minestom for {unknown}; choose from {', '.join(RELEASES)} or all")
    return list(RELEASES if "all" in names else names or USUAL)
