"""The items on other agents' task lists: how many can be planned, and are they delivered?

Those that the overworld gives are shuffled, and each seed gets the next. One `obtain` from empty
hands on normal has to bring it into the server's inventory.
"""

import functools
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

import trio

from actors import game_data
from actors.knowledge import Facts
from actors.runtime.files import BrokenFile, read_json_object
from actors.sim.scenarios.suites.goals import following
from actors.sim.scenarios.suites.trial import Choice, Part, Result, Suite, Trial, joined
from actors.sim.scenarios.worlds import VERSION, terrain_of
from actors.sim.server import Difficulty, ServerConfig

FIRST_SEED, TRIALS = 1001, 100
LIMIT_SECONDS = 60 * 60
_ALL = "all lists"


def read_lists(path: Path) -> Mapping[str, frozenset[str]]:
    """From {"a list's name": {"items": [...]}, ...}. Raises `BrokenFile` or `OSError`."""
    path.stat()  # A missing file would read as an empty one.
    lists = {}
    for name, entry in read_json_object(path).items():
        items = entry.get("items") if isinstance(entry, dict) else None
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise BrokenFile(path, f'{name!r} must have "items", a list of names')
        lists[name] = frozenset(items)
    if not any(lists.values()):
        raise BrokenFile(path, "it lists no item")
    return {_ALL: frozenset[str]().union(*lists.values())} | lists


@functools.cache
def can_be_planned(item: str, *, abroad: bool = False) -> bool:
    """From empty hands: in the overworld, or also `abroad` in the other dimensions."""
    if item not in game_data(VERSION).items:
        return False
    plan = Facts(VERSION).materials(item)
    return "missing" not in plan and (abroad or "elsewhere" not in plan)


def _drawn(choice: Choice) -> list[Trial]:
    def place(item: str) -> bytes:
        return hashlib.sha256(f"{choice.draw} {item}".encode(errors="replace")).digest()

    if choice.items is None:
        return []
    listed = read_lists(choice.items)[_ALL]
    if not (items := sorted(filter(can_be_planned, listed), key=place)):
        raise BrokenFile(choice.items, "none of its items can be planned")
    seeds = choice.numbers(FIRST_SEED, min(TRIALS, len(items)))
    return [_trial(items[(seed - FIRST_SEED) % len(items)], seed, choice) for seed in seeds]


def _trial(item: str, seed: int, choice: Choice) -> Trial:
    config = ServerConfig(
        version=VERSION,
        seed=seed,
        view_distance=5,
        difficulty=Difficulty.NORMAL,
        profile=choice.profile,
    )
    game = functools.partial(_play, item, config, choice.verbose)
    return Trial(f"{item}, seed {seed}", game, seed, choice.profile)


async def _play(item: str, config: ServerConfig, verbose: bool) -> Result:
    async with joined(config, terrain_of(config.seed), reflexes=True) as game:
        began = trio.current_time()
        job = await game.bot.jobs.start("obtain", {"item": item})
        ending = await following(game, job, LIMIT_SECONDS, verbose=verbose)
        held = any(stack and stack.name == item for stack in game.player.slots)
        if not held and ending.startswith("done"):
            ending = f"the server's inventory has none; {ending}"
        seconds, deaths = trio.current_time() - began, {"deaths": game.player.deaths}
        return Result(held, ending, seconds, deaths, game.objections)


def _parts(choice: Choice) -> Iterator[Part]:
    for name, items in read_lists(choice.items).items() if choice.items else ():
        anywhere = sum(can_be_planned(item, abroad=True) for item in items)
        planned = f"{anywhere} of {len(items)} can be planned"
        if anywhere > (at_home := sum(map(can_be_planned, items))):
            planned += f", {at_home} in the overworld"
        yield Part(name, planned, functools.partial(_is_among, items))


def _is_among(items: frozenset[str], trial: str) -> bool:
    return trial.partition(",")[0] in items


def _summarise(results: Sequence[Result]) -> str:
    deaths = sum(result.figures.get("deaths", 0) for result in results)
    minutes = [result.seconds / 60 for result in results if result.passed]
    middle = f"median {median(minutes):.1f} min; " if minutes else ""
    return f"{middle}{deaths / len(results):.2f} deaths a run"


SUITE = Suite(
    "items", {"drawn": _drawn}, _summarise, "From empty hands: holding the item", parts=_parts
)
