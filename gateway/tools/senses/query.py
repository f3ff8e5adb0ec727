from types import MappingProxyType

import attrs

from actors import one_line
from actors.game.daytime import time_word
from actors.survey import Ending, Light, Ray, Role, Sighting, Surroundings, Survey
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import Reading, argument, missing, naming
from gateway.common.quoting import word
from gateway.tools.shared.places import Located, exact
from gateway.tools.shared.spots import (
    LONGEST_LABEL,
    entity_words,
    legend_words,
    spot_view,
    spots_words,
)
from gateway.tools.shared.views import withholding
from gateway.tools.shared.writings import SOURCE, book_view, near_view, writing_view

MOST_ENTITIES, MOST_KINDS, MOST_RESOURCES = 20, 6, 8
_AT_A_PLACE = 3
_NAMED_ROLES = (Role.PLAYER, Role.HOSTILE)
_LISTED_LAST = ("sand", "gravel", "clay", "_bed")
_COMPANY = (
    (Role.PLAYER, "players"),
    (Role.NPC, "NPCs"),
    (Role.HOSTILE, "hostile"),
    (Role.MOB, "mobs"),
    (None, "items"),
)
_READS = MappingProxyType(
    {"surroundings": "radius", "block": "x", "ray": "x radius", "can_see": "who|x"}
    | {"can_stand": "x", "slice": "x plane radius", "entities": "who radius"}
    | {"read": "x|name radius page"}
)


@attrs.frozen(kw_only=True)
class Arguments(Located):
    kind: str = argument(default="surroundings", choices=list(_READS), also=("action",))
    who: str | None = argument("Player or mob id")
    radius: int | None = argument(within=(1, 256))
    plane: str = argument(default="xy", choices=("xy", "zy", "xz"))
    name: str | None = argument("read: a book")
    page: int = argument(default=1, within=(1, 100))


async def run(call: Call, arguments: Arguments) -> Result:
    survey = call.bot.survey
    answers = (_surroundings, _block, _ray, _can_see, _can_stand, _slice, _entities, _read)
    with naming("name" if arguments.name else "who"):
        result = dict(zip(_READS, answers, strict=True))[arguments.kind](survey, arguments)
    covered = arguments.kind == "block" and not survey.shows(arguments.needed_point("block"))
    if covered or arguments.kind in ("surroundings", "slice"):
        return withholding(call.bot, result)
    return result


def _block(survey: Survey, arguments: Arguments) -> Result:
    facts = survey.block(arguments.needed_point("block"))
    sign = survey.sign(arguments.needed_point("block"))
    details = {
        "state": facts.properties,
        "light": facts.light and _light(facts.light),
        "biome": facts.biome,
        "ground": facts.ground and attrs.asdict(facts.ground),
        "sign": sign and {"source": SOURCE} | writing_view(sign),
    }
    return {"block": facts.name} | {key: value for key, value in details.items() if value}


def _read(survey: Survey, arguments: Arguments) -> Result:
    if arguments.name:
        return book_view(survey.book(arguments.name), arguments.page)
    if arguments.page > 1:
        raise missing("name", "only a book has pages")
    if (point := arguments.point) is None:
        return near_view(survey.writings(arguments.radius or 32), survey.display())
    sign = None if arguments.radius else survey.sign(point)
    found = [sign] if sign else survey.writings(arguments.radius or _AT_A_PLACE, point.centred)
    return near_view(found, None)


def _light(light: Light) -> Result:
    return {"sky": light.sky, "block": light.block} | ({} if light.exact else {"atLeast": True})


def _ray(survey: Survey, arguments: Arguments) -> Result:
    towards = arguments.point and arguments.point.centred
    ray = survey.ray(towards, arguments.radius or 64)
    return (
        _ending(ray) | {"point": exact(ray.point)} | ({"through": ray.fluid} if ray.fluid else {})
    )


def _ending(ray: Ray) -> Result:
    details = {
        "name": ray.name,
        "at": ray.cell and str(ray.cell),
        "face": ray.face.name.lower()
        if ray.face is not None and ray.ending is Ending.BLOCK
        else None,
        "distance": round(ray.distance, 2),
    }
    return {"hit": ray.ending} | {key: value for key, value in details.items() if value is not None}


def _can_see(survey: Survey, arguments: Arguments) -> Result:
    sight = survey.can_see(arguments.who or arguments.needed_point('can_see without "who"'))
    obstacle = {"blockedBy": _ending(sight.obstacle)} if sight.obstacle else {}
    return {"visible": sight.visible, "distance": round(sight.distance, 1)} | obstacle


def _can_stand(survey: Survey, arguments: Arguments) -> Result:
    footing = survey.can_stand(arguments.needed_point("can_stand"))
    if footing.possible:
        return {"canStand": True, "on": footing.floor, "feetY": footing.feet_y}
    return {"canStand": footing.possible, "cause": footing.reason, "whyNot": footing.why}


def _slice(survey: Survey, arguments: Arguments) -> Result:
    cut = survey.slice(arguments.point, arguments.plane, arguments.radius or 8)
    along, across = arguments.plane[0], arguments.plane[1]
    [fixed] = set("xyz") - {along, across}
    low, high = cut.low._asdict(), cut.high._asdict()
    heading = (
        f"{fixed}={low[fixed]}; {along} {low[along]} to {high[along]} across; rows are {across}"
    )
    width = max(len(str(number)) for number in cut.rows)
    rows = [f"{number:{width}} {row}" for number, row in cut.rows.items()]
    return {"text": "\n".join([heading, *rows, legend_words(cut.legend)])}


def _entities(survey: Survey, arguments: Arguments) -> Result:
    seen, who = survey.entities(arguments.radius or 32), (arguments.who or "").lower()
    if who:
        players = [
            each for each in seen if each.role is Role.PLAYER and each.spot.name.lower() == who
        ]
        seen = players or survey.entities(arguments.radius or 32, who)
    listed = [
        spot_view(each.spot)
        | ({"role": each.role} if each.role in (*_NAMED_ROLES, Role.NPC) else {})
        | ({"label": one_line(each.label, LONGEST_LABEL)} if each.label else {})
        | ({} if each.health is None else {"health": round(each.health, 1)})
        | ({"item": each.stack.name, "count": each.stack.count} if each.stack else {})
        for each in seen[:MOST_ENTITIES]
    ]
    lines = [f"{len(listed)} of {len(seen)} entities", *map(_entity_line, seen[:MOST_ENTITIES])]
    return {"text": "\n".join(lines), "entities": listed, "total": len(seen)}


def _entity_line(each: Sighting) -> str:
    role = [each.role] if each.role in _NAMED_ROLES else []
    health = [] if each.health is None else [f"health {round(each.health, 1):g}"]
    return ", ".join([entity_words(each), *role, *health])


def _surroundings(survey: Survey, arguments: Arguments) -> Result:
    around = survey.surroundings(arguments.radius or 16)
    openings = ", ".join(
        f"{side} {way.length}{f' then {way.ending}' if way.ending else '+'}"
        for side, way in around.openings.items()
    )
    roof = (
        f"{around.roof.name} {around.roof.distance:.0f} above" if around.roof else "nothing above"
    )
    resources = sorted(around.resources, key=lambda spot: spot.name.endswith(_LISTED_LAST))
    lines = [
        _setting(around),
        f"on {around.floor}, {roof}",
        f"walkable: {openings}",
        f"hazards: {spots_words(around.hazards, MOST_KINDS)}",
        f"resources: {spots_words(resources, MOST_RESOURCES)}",
        *(
            f"{label}: {spots_words(around.company[role], MOST_KINDS)}"
            for role, label in _COMPANY
            if role in around.company
        ),
        *([] if around.company else ["nobody near"]),
        *([f"{around.unloaded} cells nearby are not loaded"] if around.unloaded else []),
    ]
    return {"text": "\n".join(lines)}


def _setting(around: Surroundings) -> str:
    light, biome = around.light, word(around.biome) if around.biome else "unknown biome"
    hour = time_word(around.time_of_day)
    return (
        f"{around.feet} in {biome}, {word(around.dimension)}; {hour}"
        f" ({around.time_of_day}), {around.weather};"
        f" light{'' if light.exact else ' at least'} sky {light.sky}, block {light.block}"
    )


TOOL = Tool(
    "mc_query",
    "Exact answers about what is around you, or at x,y,z. read: signs, holograms, sidebar, books.",
    Arguments,
    run,
    reads=lambda arguments: Reading(arguments.kind, f"kind {_READS[arguments.kind]}"),
    read_only=True,
    sets=("core",),
    reference="""
        | `kind` | Takes | Gives |
        |---|---|---|
        | `surroundings` | `radius` 16, up to 32 | A few lines of `text` |
        | `block` | x, y, z | `block`, `state`, `light`, `biome`, `ground`, `sign` |
        | `ray` | x, y, z, else your gaze; `radius` 64 | `hit`, `name`, `at`, `face`, `distance` |
        | `can_see` | x, y, z or `who` | `visible`, `distance`, `blockedBy` |
        | `can_stand` | x, y, z of the feet | `canStand`; `on`, `feetY` or `cause`, `whyNot` |
        | `slice` | x, y, z, else your feet; `plane`; `radius` 8, up to 32 | `text` with a legend |
        | `entities` | `who`; `radius` 32 | The nearest 20 `entities`, and `total` |
        | `read` | `radius` 32, up to 64 | The nearest 20 `writings`, `total`, and the screen |
        | `read` | x, y, z | The sign there, else the `writings` within `radius` 3 |
        | `read` | `name` of a book; `page` | `title`, `author`, `pages`, `total`, `nextPage` |

        `unloaded`, `out_of_world` and `unknown` (a mod's block) are answers of their own, and
        `visible` or `canStand` is null when it depends on one. See [maps.md](../guides/maps.md),
        and for `read` [plugins.md](../guides/plugins.md#reading).
    """,
)
