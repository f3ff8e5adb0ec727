"""What a scenario is, and making one at random."""

import random

import attrs

from actors import VERSIONS
from actors.sim.server import Profile, ServerConfig

ACTIONS = (
    "walk",
    "break",
    "mine",
    "collect",
    "place",
    "equip",
    "toss",
    "say",
    "jump",
    "look",
    "attack",
    "eat",
    "bridge",
)
UPSETS = ("cut", "kick", "leave", "kill", "teleport", "edit", "protect", "lag", "zombie", "flood")
LAGS = (0.0, 0.0, 0.04, 0.15, 0.3)


@attrs.frozen
class Call:
    action: str
    offset: tuple[int, int, int]
    """Of its target, from where the bot then stands."""
    pick: int
    """Chooses among items, blocks and counts."""
    cancel_after: float | None = None
    next_after: float | None = None
    """The next event starts this long after, whether or not the call has ended."""


@attrs.frozen
class Upset:
    kind: str
    offset: tuple[int, int, int]
    pick: int


@attrs.frozen
class Scenario:
    seed: int
    """Of the terrain, the server and Trio's scheduler."""
    version: str
    lag: float
    events: tuple[Call | Upset, ...]
    reflexes: bool = False
    profile: Profile = Profile.VANILLA

    @property
    def config(self) -> ServerConfig:
        return ServerConfig(
            version=self.version, profile=self.profile, seed=self.seed, spawn_mobs=False
        )


def random_scenario(seed: int, length: int = 14, profile: Profile | None = None) -> Scenario:
    """With no `profile`, consecutive seeds take each in turn."""
    rng = random.Random(seed)

    def event() -> Call | Upset:
        offset, pick = (
            (rng.randint(-4, 4), rng.randint(-2, 2), rng.randint(-4, 4)),
            rng.randrange(99),
        )
        if rng.random() < 0.2:
            return Upset(rng.choice(UPSETS), offset, pick)
        cancel, overlap = (rng.uniform(0, 2) if rng.random() < 0.3 else None for _ in range(2))
        return Call(rng.choice(ACTIONS), offset, pick, cancel, overlap)

    version, lag = rng.choice(VERSIONS).name, rng.choice(LAGS)
    events, reflexes = tuple(event() for _ in range(length)), rng.random() < 0.5
    profile = profile or list(Profile)[seed % len(Profile)]
    return Scenario(seed, version, lag, events, reflexes, profile)
