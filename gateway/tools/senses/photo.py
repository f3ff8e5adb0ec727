from functools import partial
from pathlib import Path

import attrs
import trio

from actors import BodyError, Vec3
from actors.eyes import (
    FARTHEST,
    LONGEST_SIDE,
    RADII,
    RADIUS,
    Frame,
    Framing,
    Scene,
    brightened,
    encode_png,
    frame_photo,
)
from actors.runtime import off_loop
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument
from gateway.pictures.eyes import ready_eyes
from gateway.pictures.frames import FrameSource, NoFrame
from gateway.pictures.links import Sharing
from gateway.pictures.photos import cleared, last_asker, send_link, verdict
from gateway.pictures.save import save_picture
from gateway.settings.config import reading_variables
from gateway.tools.shared.places import Located, exact

_FINE_SHARE = 0.65
"""Of the time that is left. One ray a pixel takes a quarter as long as four."""


@attrs.frozen(kw_only=True)
class Arguments(Located):
    who: str | None = argument()
    radius: int = argument(default=RADIUS, clamp=RADII)
    width: int = argument(default=1280, within=(32, LONGEST_SIDE))
    height: int | None = argument(within=(18, LONGEST_SIDE))
    out: str | None = argument("PNG path")


async def run(call: Call, arguments: Arguments) -> Result:
    bot, point = call.bot, arguments.point
    call.to_continue = lambda: "repeat the call with a smaller width"
    eyes = await ready_eyes(call.session)
    await eyes.fetch_skins(FARTHEST, ourselves=True)
    target = point and point.centred
    who = arguments.who or (None if target else bot.connection.name)
    scene = eyes.scene(ourselves=True)
    size = arguments.width, arguments.height or round(arguments.width * 9 / 16)
    subjects = eyes.subjects(scene, who, target)
    scene = cleared(scene, subjects)
    framing = await frame_photo(eyes.render, scene, subjects, arguments.radius, *size)
    if (lifted := framing.subjects.target) and lifted != target:
        call.notes.append(f"x,y,z is buried, so the photo shows {lifted.cell}, above it")

    camera = framing.best.camera
    if lifted and not who and (roof := _roof_over(call, lifted, camera.eye)) is not None:
        call.notes.append(f"x,y,z is under a roof; for the outside, give y {roof}")
    png, source = await _png(call, scene, framing)
    path = await save_picture(call, png, arguments.out, "mc-photo")
    result: Result = {
        "image": {"path": str(path), "width": camera.width, "height": camera.height},
        "source": source,
        "camera": exact(camera.eye),
        "spots": framing.spots,
        "merits": {name: round(merit, 2) for name, merit in framing.best.merits.items()},
        "text": f"{verdict(framing)}\nSaved {path}",
    }
    call.so_far = lambda: result
    call.to_continue = lambda: "the photo is saved; mc_events shows whether its link was sent"
    if call.session.part(Sharing).enabled:
        is_player = subjects.person and subjects.person.appearance.kind == "player"
        await _share(call, result, path, who if is_player else None)
    return result


def _roof_over(call: Call, target: Vec3, eye: Vec3) -> int | None:
    """The y of what covers the target, if the camera is under cover too."""
    over_target, over_eye = (call.bot.survey.block(point).ground for point in (target, eye))
    if over_target and over_eye and over_target.y > target.y and over_eye.y > eye.y:
        return over_target.y
    return None


async def _png(call: Call, scene: Scene, framing: Framing) -> tuple[bytes, str]:
    camera = framing.best.camera
    with reading_variables():
        source = FrameSource.from_environment(call.session.environment.variables)
    try:
        if source:
            supplied = await source.fetch(scene, camera, "photo", call.bot.connection.name)
            return await off_loop(partial(encode_png, supplied.rgb)), "external"
    except NoFrame as error:
        call.notes.append(f"{error.why}, so our own renderer took the photo")
    frame = await _rendered(call, scene, framing)
    return await off_loop(lambda: encode_png(brightened(frame.rgb))), "renderer"


async def _rendered(call: Call, scene: Scene, framing: Framing) -> Frame:
    """A slow machine gives a coarser picture rather than none."""
    camera, quality = framing.best.camera, framing.best.quality
    with trio.move_on_after(max(call.budget.deadline - trio.current_time(), 0) * _FINE_SHARE):
        return await call.bot.eyes.render(scene, camera, quality)
    call.notes.append("time ran short, so the photo is not anti-aliased; try a smaller width")
    return await call.bot.eyes.render(scene, camera, attrs.evolve(quality, samples=1))


async def _share(call: Call, result: Result, path: Path, subject: str | None) -> None:
    """The photo is taken, so a failure here is only noted."""
    bot = call.bot
    ours = subject is None or subject.strip().lower() == (bot.connection.name or "").lower()
    try:
        result["link"] = link = await call.session.part(Sharing).link(path)
        result["text"] += f"\nLink {link}"
        if to := last_asker(bot) if ours else subject:
            delivery = await send_link(call.session, to.strip(), link)
            result["sent"] = attrs.asdict(delivery)
            result["text"] += f" ({delivery})"
    except BodyError as error:
        call.notes.append(f"no link was sent: {error.why}")


TOOL = Tool(
    "mc_photo",
    "Photograph `who`, the thing at x,y,z, or both, from the best spot. Default: ourselves.",
    Arguments,
    run,
    sets=("pictures",),
    reference="""
        The bot does not move. The camera stands within `radius` of `who`, or else of x,y,z. The
        picture is attached, and saved as `image.path`; `height` defaults to 9/16 of `width`. `text`
        says why the spot won among `spots`, and what is amiss; `merits` are its scores from 0 to 1.
        With sharing on there is a `link`, which is `sent` to `who` if that is another player, and
        otherwise to whoever last spoke to us. `source` is `renderer` or `external`. It fails with
        `no-view`, `too-far` or `unloaded`. See [photos.md](../guides/photos.md).
    """,
)
