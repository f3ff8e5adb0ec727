"""mc_observe's report: what the picture shows, what exact queries say, and what is in doubt."""

from collections.abc import Mapping, Sequence

import attrs

from actors.eyes import Frame, Glimpse, Percept, Shown
from actors.survey import Ending, Ray, Role, Sighting, Surroundings
from gateway.common.quoting import word
from gateway.tools.shared.spots import entity_words, spots_words

_MOST_KINDS, _MOST_SPOTS = 8, 4
_DOUBTFUL = {
    "unloaded": "is not loaded (purple stripes)",
    "unknown": "is blocks that we do not know (magenta checks)",
}
_DIM = 4
_REMOTE_DEPTH = 16


@attrs.frozen
class Observation:
    """All of one moment."""

    distance: int
    ray: Ray
    around: Surroundings
    entities: Sequence[Sighting] | None
    """None if they were not asked for."""
    frame: Frame | None = None
    percept: Percept | None = None

    def pixel_of(self, sighting: Sighting) -> tuple[int, int] | None:
        if self.frame is None or self.percept is None:
            return None
        there = (f.id for f in self.frame.scene.figures if f.position == sighting.spot.position)
        return next(filter(None, map(self.percept.entities.get, there)), None)


def three_parts(observation: Observation, most_entities: int) -> Mapping[str, list[str]]:
    listed = (observation.entities or ())[:most_entities]
    return {
        "seen": _seen(observation, listed),
        "detected": _detected(observation, listed),
        "uncertain": _uncertain(observation),
    }


def ray_words(ray: Ray) -> str:
    through = f" through {ray.fluid}" if ray.fluid else ""
    if ray.ending in (Ending.NOTHING, Ending.OUT_OF_WORLD):
        return f"nothing within {ray.distance:.0f}{through}"
    return f"{word(ray.name or ray.ending)} at {ray.cell}, {ray.distance:.1f} away{through}"


def disagreement(observation: Observation) -> str | None:
    if observation.percept is None or any(
        _agree(g, observation.ray) for g in observation.percept.centre
    ):
        return None
    glimpse = observation.percept.centre[-1]
    shown = f"{word(glimpse.name)} at {glimpse.cell}" if glimpse.name else "nothing"
    hit = ray_words(observation.ray)
    return f"the picture's centre shows {shown}, but the ray hits {hit}: trust the ray"


def _agree(glimpse: Glimpse, ray: Ray) -> bool:
    if glimpse.shown is Shown.NOTHING:
        return ray.ending in (Ending.NOTHING, Ending.OUT_OF_WORLD)
    if glimpse.shown is Shown.WATER:
        return ray.fluid == "water"
    return glimpse.cell == ray.cell and (glimpse.shown is Shown.ENTITY) == (
        ray.ending is Ending.ENTITY
    )


def _seen(observation: Observation, listed: Sequence[Sighting]) -> list[str]:
    if observation.frame is None or observation.percept is None:
        return []
    shares = list(observation.percept.shares.items())[:_MOST_KINDS]
    lines = [", ".join(f"{name} {_percent(share)}" for name, share in shares)] if shares else []
    for sighting in listed:
        if pixel := observation.pixel_of(sighting):
            side = ("left", "centre", "right")[3 * pixel[0] // observation.frame.camera.width]
            lines.append(f"{side}: {entity_words(sighting)}")
    return lines


def _detected(observation: Observation, listed: Sequence[Sighting]) -> list[str]:
    around = observation.around
    hidden = [each for each in listed if not observation.pixel_of(each)]
    unseen = [entity_words(each) for each in hidden if not _is_remote(each, observation)]
    more = len(observation.entities or ()) - len(listed) + len(hidden) - len(unseen)
    lines = [
        f"crosshair: {ray_words(observation.ray)}",
        f"on {around.floor}" + (f", under {around.roof.name}" if around.roof else ""),
        f"hazards: {spots_words(around.hazards, _MOST_SPOTS)}" if around.hazards else "",
        f"{'not in the picture' if observation.frame else 'near'}: {', '.join(unseen)}"
        if unseen
        else "",
        f"{more} more entities" if more else "",
    ]
    return list(filter(None, lines))


def _is_remote(sighting: Sighting, observation: Observation) -> bool:
    """Such as the monsters in the caves below, which would fill every report."""
    depth = observation.around.feet.y - sighting.spot.position.y
    return sighting.role is not Role.PLAYER and depth > _REMOTE_DEPTH


def _uncertain(observation: Observation) -> list[str]:
    shares = observation.percept.shares if observation.percept else {}
    lines = [disagreement(observation)]
    lines += [
        f"{_percent(shares[k])} of the picture {v}" for k, v in _DOUBTFUL.items() if k in shares
    ]
    if observation.percept and (share := observation.percept.over_unloaded):
        lines.append(f"{_percent(share)} looks empty but crosses unloaded chunks")
    if "fog" in shares:
        lines.append(f"fog hides what is beyond {observation.distance} blocks")
    if (
        observation.frame
        and max(
            observation.frame.light[0] * (not observation.around.night), observation.frame.light[1]
        )
        < _DIM
    ):
        lines.append("it is darker here than the picture shows")
    if observation.around.unloaded:
        lines.append(f"{observation.around.unloaded} cells nearby are not loaded")
    return list(filter(None, lines))


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "<1%"
