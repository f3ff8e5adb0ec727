import time
from functools import partial

import attrs

from actors import Status
from actors.eyes import FARTHEST, LONGEST_SIDE, percept_of
from actors.game.daytime import time_word
from actors.runtime import off_loop
from actors.survey import Ending, Ray, Sighting, Surroundings
from gateway.calls.tool import Call, Result, Tool
from gateway.calls.view_gate import ViewGate
from gateway.common.arguments import BadArgument, Reading, argument
from gateway.common.quoting import word
from gateway.pictures.eyes import look_words, ready_eyes
from gateway.pictures.save import save_picture
from gateway.tools.senses import inventory
from gateway.tools.senses.percept import Observation, disagreement, ray_words, three_parts
from gateway.tools.shared import views
from gateway.tools.shared.items import aside
from gateway.tools.shared.places import exact
from gateway.tools.shared.spots import entity_words, spot_view

MOST_ENTITIES = 16
_NEARBY = 8
_FACINGS = (
    *("south", "south-west", "west", "north-west"),
    *("north", "north-east", "east", "south-east"),
)


@attrs.frozen(kw_only=True)
class Arguments:
    width: int = argument(default=854, within=(32, LONGEST_SIDE))
    height: int | None = argument(within=(18, LONGEST_SIDE))
    fov: int = argument(default=70, clamp=(20, 140))
    distance: int = argument(default=64, clamp=(4, FARTHEST))
    crosshair: bool = argument(default=True)
    entities: bool = argument(default=True)
    image: bool = argument(default=True)
    percept: bool = argument("Full report", True)
    out: str | None = argument("PNG path")


async def run(call: Call, arguments: Arguments) -> Result:
    if not arguments.image and not arguments.percept:
        raise BadArgument('"image" and "percept" cannot both be false')
    bot, distance = call.bot, arguments.distance
    if arguments.image:
        await ready_eyes(call.session)
        if arguments.entities:
            await bot.eyes.fetch_skins(distance)
    result = _belongings(await inventory.run(call, inventory.Arguments()))

    # Nothing is awaited here, so the words and the picture are of one moment.
    status, survey = bot.status(), bot.survey
    near = survey.entities(distance) if arguments.entities else None
    observation = Observation(
        distance, survey.ray(None, distance), survey.surroundings(_NEARBY), near
    )
    height = arguments.height or round(arguments.width * 9 / 16)
    camera = bot.eyes.camera(arguments.width, height, arguments.fov, distance)
    scene = bot.eyes.scene(entities=arguments.entities)
    result |= {"capturedAt": time.time_ns() // 10**6, "image": None} | _state(status)

    if arguments.image:
        frame = await bot.eyes.render(scene, camera)
        percept = await off_loop(partial(percept_of, frame))
        observation = attrs.evolve(observation, frame=frame, percept=percept)
        png = await off_loop(partial(frame.png, crosshair=arguments.crosshair))
        path = await save_picture(call, png, arguments.out, "mc-observe")
        result["image"] = {"path": str(path), "width": camera.width, "height": camera.height}
        result["look"] = look_words(bot.eyes.style)
    result |= _sensed(observation)
    if arguments.percept:
        result["percept"] = three_parts(observation, MOST_ENTITIES)

    def looked() -> Result:
        call.session.part(ViewGate).looked()
        return {}

    call.on_delivery = looked
    return result | {"text": "\n".join(_lines(result, status, observation))}


def _belongings(owned: Result) -> Result:
    return {key: owned[key] for key in ("held", "equipment", "tools")} | {
        "durability": [tool for tool in owned["tools"] if tool["warn"]],
        "inventory": owned["items"],
    }


def _state(status: Status) -> Result:
    return {
        "position": exact(status.position),
        "facing": _FACINGS[round(status.yaw / 45) % 8],
        "yawDeg": round((180 - status.yaw) % 360),
        "pitchDeg": round(-status.pitch),
        "dimension": status.dimension,
        "timeOfDay": status.time_of_day,
        "health": round(status.health, 1),
        "food": status.food,
        "air": views.air_points(status),
        "submerged": status.submerged,
        "gamemode": status.game_mode,
    }


def _sensed(observation: Observation) -> Result:
    ray, near = observation.ray, observation.entities or ()
    return {
        "crosshair": _ray_view(ray),
        "crosshairEntity": ray.name if ray.ending is Ending.ENTITY else None,
        "surroundings": _around_view(observation.around),
        "entities": [_entity_view(each, observation) for each in near[:MOST_ENTITIES]],
        "entitiesTotal": len(near),
    }


def _ray_view(ray: Ray) -> Result:
    face = ray.face.name.lower() if ray.face is not None else None
    where = {"name": ray.name, "at": ray.cell and str(ray.cell), "face": face}
    return {"hit": ray.ending, "distance": round(ray.distance, 2)} | (where if ray.cell else {})


def _around_view(around: Surroundings) -> Result:
    return {
        "biome": around.biome,
        "floor": around.floor,
        "roof": around.roof and around.roof.name,
        "hazards": list(map(spot_view, around.hazards)),
    }


def _entity_view(sighting: Sighting, observation: Observation) -> Result:
    details = {
        "health": sighting.health and round(sighting.health, 1),
        "item": views.stack_label(sighting.stack),
        "pixel": observation.pixel_of(sighting),
    }
    return spot_view(sighting.spot) | {key: value for key, value in details.items() if value}


def _lines(result: Result, status: Status, observation: Observation) -> list[str]:
    around, pitch = observation.around, result["pitchDeg"]
    tilt = f", {abs(pitch)} degrees {'up' if pitch > 0 else 'down'}" if pitch else ""
    water = f", under water with air {result['air']}/20" if status.submerged else ""
    hour = time_word(around.time_of_day)
    lines = [
        f"At {status.position.cell} in {word(around.biome or status.dimension)}, facing "
        f"{result['facing']}{tilt}; {hour}, {status.weather}; "
        f"health {result['health']:g}, food {status.food}{water}; "
        f"holding {views.stack_words(result['held'])}{aside(status.held)}"
    ]
    if "percept" in result:
        parts = result["percept"].items()
        lines += [f"{part.title()}: {'; '.join(items)}" for part, items in parts if items]
    else:
        near = ", ".join(map(entity_words, (observation.entities or ())[:3]))
        lines += [f"Crosshair: {ray_words(observation.ray)}", f"Nearest: {near}" if near else ""]
        lines += [disagreement(observation) or ""]
    saved = f"Look: {result['look']}\nSaved {result['image']['path']}" if result["image"] else ""
    return list(filter(None, [*lines, saved]))


def reads(arguments: Arguments) -> Reading:
    picture = "width height fov crosshair out" if arguments.image else ""
    return Reading('"image" false', f"image percept distance entities {picture}")


TOOL = Tool(
    "mc_observe",
    "A first-person picture, described in words.",
    Arguments,
    run,
    reads=reads,
    read_only=True,
    sets=("pictures",),
    step_names={"observe": {}},
    reference="""
        The picture is attached, and saved as `image.path`. `height` defaults to 9/16 of `width`,
        and `fov` is vertical. `percept` has three lists: `seen` in the picture, `detected` by exact
        queries, and `uncertain`, which names any disagreement between the two: `crosshair`, the
        exact ray, wins. `entities` are the nearest 16, with the `pixel` at which each shows.
        `yawDeg` is 0 to the north and grows westwards; `pitchDeg` grows upwards. `durability` lists
        the tools that are nearly worn out. `look` is `built-in`, or the resource packs used.
        The first call on a machine may fail with `compiling`. See [seeing.md](../guides/seeing.md).
    """,
)
