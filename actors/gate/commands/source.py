"""Who runs a command and where, as `/execute` changes that. None is what we cannot tell."""

import math
import re
from collections.abc import Sequence

import attrs

from actors.game import Vec3
from actors.gate.commands.syntax import name_in, options_of, unquoted
from actors.world import Entity, World
from actors.world.limits import Area, Limits

_COORDINATE = re.compile(r"([~^]?)(-?(?:\d{1,12}\.?\d*|\.\d+))?")
_MOVING = 0.02
_TAGS_OF_MOBS = (
    *("skeletons", "zombies", "undead", "raiders", "illager", "arthropod", "aquatic", "arrows"),
    *("impact_projectiles", "boat", "beehive_inhabitors"),
)
"""The game's own, which hold no player."""


@attrs.frozen
class Source:
    limits: Limits
    world: World | None
    """None until we have spawned."""
    position: Vec3 | None = None
    dimension: str | None = None
    angles: tuple[float, float] | None = None
    leeway: float = 0.0
    """How far from `position` the server may have us."""
    executor: str | None = None
    """The selector that "@s" stands for, unless it is us."""

    @classmethod
    def ours(cls, limits: Limits, world: World | None) -> "Source":
        if world is None:
            return cls(limits, None)
        pose = world.pose
        speed = math.hypot(pose.velocity.x, pose.velocity.z, pose.velocity.y * (not pose.on_ground))
        leeway = 1.0 + 2 * speed if speed > _MOVING else 0.0
        return cls(limits, world, pose.position, world.dimension, (pose.yaw, pose.pitch), leeway)

    @property
    def areas(self) -> list[Area]:
        limits = self.limits
        return limits.areas_in(self.dimension) if self.dimension else list(limits.protected)

    @property
    def seen(self) -> World | None:
        """The world, if the command acts in the dimension that we see."""
        return self.world if self.world and self.world.dimension == self.dimension else None

    def point(self, words: Sequence[str]) -> Vec3 | None:
        found = [match for word in words if (match := _COORDINATE.fullmatch(word))]
        if len(found) != 3:
            return None
        marks, (x, y, z) = [each[1] for each in found], (float(each[2] or 0) for each in found)
        if "^" in marks:
            return self._local(x, y, z) if marks == ["^"] * 3 else None
        if self.position is None and any(marks):
            return None
        base = [at * bool(mark) for at, mark in zip(self.position or (0, 0, 0), marks, strict=True)]
        return Vec3(base[0] + x, base[1] + y, base[2] + z)

    def box(self, words: Sequence[str], corners: int = 1) -> Area | None:
        """Every cell that the first one or two positions in `words` may span."""
        cells = []
        for start in range(0, 3 * corners, 3):
            if (point := self.point(three := words[start : start + 3])) is None:
                return None
            # Angles are sent rounded, so a local position may fall to either side of an edge.
            slack = [{"~": self.leeway, "^": self.leeway + 0.01}.get(w[0], 0.0) for w in three]
            cells += [point.offset(*slack).cell, point.offset(*(-each for each in slack)).cell]
        return Area.around(cells)

    def is_us(self, target: str) -> bool:
        if target.startswith("@s"):
            return self.executor is None
        if self.world is None:
            return False
        if target == "@p":
            here = self.seen and self.position == self.world.pose.position
            return bool(here) and not self.world.vitals.dead and not _is_crowded(self.world)
        name = self.world.name
        if target.startswith("@"):
            return any(key == "name" and unquoted(v) == name for key, v in options_of(target))
        ids = (str(uuid) for uuid, player in self.world.entities.players.items() if player == name)
        players = self.world.entities.players.values()
        if any(other != name and other.lower() == unquoted(target).lower() for other in players):
            return False  # Offline, names may differ only in case.
        return unquoted(target).lower() in (name.lower(), *ids)

    def may_be_another_player(self, target: str) -> bool:
        if target.startswith("@s") and self.executor:
            return self.may_be_another_player(self.executor) and _allows_players(target)
        if self.is_us(target):
            return False
        if target.startswith(("@e", "@n")):
            return _allows_players(target)
        entity = self._with_uuid(target)
        return entity is None or entity.type.name == "player"

    def kind_of(self, target: str) -> str | None:
        """The one type of entity that it can stand for."""
        if target.startswith("@s") and self.executor:
            return self.kind_of(self.executor)
        if target.startswith(("@e", "@n")):
            kinds = (v for key, v in options_of(target) if key == "type" and v[:1] not in "!#")
            return next(map(name_in, kinds), None)
        entity = self._with_uuid(target)
        return entity.type.name if entity else None if target.count("-") == 4 else "player"

    def may_match(self, target: str, entity: Entity) -> bool:
        """By its type and distance. Other options only narrow a selector further."""
        if target.startswith("@s") and self.executor:
            return self.kind_of(target) in (None, entity.type.name)
        if not target.startswith(("@e", "@n")):
            return self._with_uuid(target) is entity
        options = options_of(target)
        moved = any(key in ("x", "y", "z") for key, _ in options)
        away = entity.position.distance(self.position) if self.position else 0.0
        for key, value in options:
            if key == "type" and value[:1] == "!" and name_in(value[1:]) == entity.type.name:
                return False
            most = re.fullmatch(r".*\.\.(\d+\.?\d*)", value) if key == "distance" else None
            if most and not moved and away > float(most[1]) + self.leeway + 1:
                return False
        return self.kind_of(target) in (None, entity.type.name)

    def _with_uuid(self, word: str) -> Entity | None:
        entities = self.world.entities if self.world else ()
        return next((each for each in entities if str(each.uuid) == word.lower()), None)

    def _local(self, left: float, up: float, ahead: float) -> Vec3 | None:
        if self.position is None or self.angles is None:
            return None
        yaw, pitch = map(math.radians, self.angles)
        level = ahead * math.cos(pitch) + up * math.sin(pitch)
        return self.position.offset(
            left * math.cos(yaw) - level * math.sin(yaw),
            up * math.cos(pitch) - ahead * math.sin(pitch),
            left * math.sin(yaw) + level * math.cos(yaw),
        )


def _is_crowded(world: World) -> bool:
    """Whether another player may stand on our very spot, as at the spawn or after /tp."""
    players = (each for each in world.entities if each.type.name == "player")
    return any(each.position.distance(world.pose.position) < 1 for each in players)


def _allows_players(selector: str) -> bool:
    for key, value in options_of(selector):
        kind = value.removeprefix("!").removeprefix("#").removeprefix("minecraft:")
        if key != "type":
            continue
        if value.startswith("!"):
            if kind == "player" and "#" not in value:
                return False
        elif (
            kind in _TAGS_OF_MOBS if value.startswith("#") else name_in(kind) not in ("player", "")
        ):
            return False
    return True
