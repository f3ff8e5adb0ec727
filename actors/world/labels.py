"""The words that float in the world, and finding something by those over it.

Anyone may have chosen them. So only a look, a walk or a click goes by them.
"""

import itertools
import math
import re
from collections import defaultdict
from contextlib import suppress

import attrs

from actors.game import UnknownName, Vec3
from actors.runtime import BodyError, Reason
from actors.runtime.text import plain_letters, quoted
from actors.world.entities import Entity
from actors.world.mirror import World
from actors.world.search import find_entity

MOST_CARRIERS, MOST_LINES, LONGEST_LINE = 512, 40, 256
"""Only the nearest entities that carry text are read."""
_TAG_HEIGHT, _LINE_HEIGHT = 0.5, 0.25
_SAME_COLUMN, _WIDEST_GAP = 0.3, 1.0
_OVER, _HIGHEST_OVER = 0.6, 1.6
_NPC = re.compile(r"npc\b[ :]*", re.IGNORECASE)


@attrs.define
class Label:
    lines: list[str]
    """From the top down."""
    position: Vec3
    """Of the lowest."""
    carrier: Entity
    """What it stands over, or else what carries its lowest line."""
    floats: bool = True
    """It is a hologram, and not just a name."""
    through_walls: bool = True


def labels(world: World) -> list[Label]:
    """Nearest first. Stacked lines make one, together with the name of whatever is under them."""
    here = world.pose.position
    carried = [label for entity in world.entities if (label := _carried(world, entity))]
    carried.sort(key=lambda label: label.position.distance(here))
    del carried[MOST_CARRIERS:]
    found = {label.carrier: label for label in carried if not label.floats}
    bodies = defaultdict[tuple[int, int], list[Entity]](list)
    for entity in world.entities:
        if entity.type.name == "interaction" or (entity.living and not entity.is_decoration):
            bodies[entity.position.cell[::2]].append(entity)
    for stack in _stacked([label for label in carried if label.floats]):
        x, _, z = stack.position.cell
        around = itertools.product((x - 1, x, x + 1), (z - 1, z, z + 1))
        under = [body for at in around for body in bodies[at] if _is_under(body, stack.position)]
        # A player may stand where an NPC does.
        under.sort(key=lambda e: (world.entities.is_player(e), _apart(e.position, stack.position)))
        stack.carrier = under[0] if under else stack.carrier
        if own := found.get(stack.carrier):
            stack.lines += own.lines
        found[stack.carrier] = stack
    for label in found.values():
        del label.lines[MOST_LINES:]
    return sorted(found.values(), key=lambda label: label.position.distance(here))


def names_shown(world: World) -> dict[Entity, str]:
    """What is written over each that is not a player, on one line."""
    shown = (label for label in labels(world) if not world.entities.is_player(label.carrier))
    return {label.carrier: " / ".join(filter(None, label.lines)) for label in shown}


def find_shown(world: World, who: str) -> Entity:
    """As `find_entity`, or else the nearest that has `who` over it, as a line or as words of one.

    A player's name always means that player, unless "npc" comes before it. Raises `BodyError`.
    """
    try:
        return find_entity(world, who)
    except UnknownName as error:
        failure: BodyError | UnknownName = error
    except BodyError as error:
        if who.strip().lower() in map(str.lower, world.entities.players.values()):
            raise
        failure = error
    shown = [label for label in labels(world) if not world.entities.is_player(label.carrier)]
    shown.sort(key=lambda label: not label.carrier.has_hitbox)
    for wanted in filter(str.strip, map(_words, (who, _NPC.sub("", who.strip(), 1)))):
        for label in shown:
            if wanted in map(_words, (*label.lines, " ".join(label.lines))):
                return label.carrier
        if isinstance(failure, UnknownName) and (partly := _only_one_with(shown, wanted)):
            return partly
    if who.strip().lower() == "npc" and (
        npcs := list(filter(world.entities.is_npc, world.entities))
    ):
        return min(npcs, key=lambda npc: npc.position.distance(world.pose.position))
    raise failure


def is_kind(world: World, who: str) -> bool:
    """Whether it names a kind of entity, and so singles none out."""
    with suppress(UnknownName):
        return bool(world.game.entities.named(who))
    return False


def _only_one_with(shown: list[Label], wanted: str) -> Entity | None:
    matches = [label for label in shown if wanted in _words(" ".join(label.lines))]
    matches = [label for label in matches if label.carrier.has_hitbox] or matches
    names = list(dict.fromkeys(" ".join(label.lines) for label in matches))
    if len(names) > 1:
        raise BodyError(
            f"that fits {len(names)} names: {', '.join(quoted(name, 60) for name in names[:5])}",
            reason=Reason.BAD_ARGUMENT,
            hint="give more of the one that you mean",
        )
    return matches[0].carrier if matches else None


def _words(text: str) -> str:
    """Without case or ornament, and with a space on each side of every word."""
    plain = plain_letters(text)
    words = re.findall(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+", plain)  # Chinese has no spaces.
    return f" {' '.join(words or plain.split())} "


def _carried(world: World, entity: Entity) -> Label | None:
    data, roster = entity.data, world.roster
    name, is_display = data.get("custom_name"), entity.type.name == "text_display"
    position = entity.position.offset(0.0, entity.size[1] + _TAG_HEIGHT, 0.0)
    floats = entity.is_decoration or not entity.living or entity.type.name == "armor_stand"
    if is_display:
        shift = data.get("translation")
        lift = shift.get("y", 0.0) if isinstance(shift, dict) else 0.0
        name = data.get("text")
        position = entity.position.offset(0.0, lift if abs(lift) < MOST_LINES else 0.0, 0.0)
    elif entity.type.name == "player":
        team = roster.team_of(entity.profile)
        is_shown = world.entities.is_npc(entity) and (team is None or team.names_shown)
        name = roster.with_team(entity.profile) if is_shown else None
    elif floats and entity.type.name != "interaction" and not data.get("custom_name_visible"):
        return None
    elif isinstance(name, str):
        name = roster.with_team(str(entity.uuid), name)
    if not isinstance(name, str) or not name.strip() or entity.dead:
        return None
    lines = world.redact(name).split("\n", MOST_LINES)[:MOST_LINES]
    lines = [line.strip()[:LONGEST_LINE] for line in lines]
    return Label(lines, position, entity, floats, not is_display)


def _stacked(pieces: list[Label]) -> list[Label]:
    stacks: list[Label] = []
    growing = defaultdict[tuple[int, int], list[Label]](list)
    for piece in sorted(pieces, key=lambda piece: -piece.position.y):
        x, _, z = piece.position.cell
        top = piece.position.y + _LINE_HEIGHT * (len(piece.lines) - 1)
        around = itertools.product((x - 1, x, x + 1), (z - 1, z, z + 1))
        for above in (stack for at in around for stack in growing[at]):
            is_in_line = _apart(above.position, piece.position) <= _SAME_COLUMN
            if is_in_line and above.position.y - top <= _WIDEST_GAP:
                above.lines += piece.lines
                above.position, above.carrier = piece.position, piece.carrier
                above.through_walls &= piece.through_walls
                break
        else:
            stacks.append(piece)
            growing[x, z].append(piece)
    return stacks


def _is_under(body: Entity, point: Vec3) -> bool:
    width, height = body.size
    is_below = 0 <= point.y - body.position.y <= height + _HIGHEST_OVER
    return is_below and not body.dead and _apart(body.position, point) <= max(_OVER, width / 2)


def _apart(one: Vec3, other: Vec3) -> float:
    return math.dist(one[::2], other[::2])
