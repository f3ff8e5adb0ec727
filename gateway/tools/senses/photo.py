from collections.abc import Sequence
from functools import partial
from pathlib import Path

import attrs
import numpy as np
import trio
from numpy.typing import NDArray

from actors import BodyError, Vec3
from actors.eyes import (
    FARTHEST,
    LONGEST_SIDE,
    RADII,
    RADIUS,
    VIEW_SIDES,
    Camera,
    Frame,
    Quality,
    Scene,
    Subjects,
    View,
    Viewing,
    brightened,
    encode_png,
    frame_photo,
    sheet_of,
)
from actors.runtime import off_loop
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, argument
from gateway.common.quoting import quoted
from gateway.pictures.eyes import ready_eyes
from gateway.pictures.frames import FrameSource, NoFrame
from gateway.pictures.links import Sharing
from gateway.pictures.photos import account, cleared, last_asker, send_link, verdict
from gateway.pictures.save import save_picture
from gateway.settings.config import reading_variables
from gateway.tools.shared.places import Located, coordinates_in, exact

_FINE_SHARE = 0.65
"""Of the time that is left. One ray a pixel takes a quarter as long as four."""


@attrs.frozen(kw_only=True)
class Arguments(Located):
    who: str | None = argument()
    radius: int = argument(default=RADIUS, clamp=RADII)
    width: int = argument(default=1280, within=(32, LONGEST_SIDE))
    height: int | None = argument(within=(18, LONGEST_SIDE))
    camera: str | None = argument("x,y,z")
    side: str | None = argument(choices=VIEW_SIDES)
    sheet: bool = argument("Four views", False)
    cutaway: bool = argument(default=False)
    layer: int | None = argument("cutaway: top y", within=(-4096, 4096))
    out: str | None = argument("PNG path")

    def viewing(self) -> Viewing:
        eye = None
        if self.camera:
            x, y, z = coordinates_in(self.camera) or (0, None, 0)
            if y is None:
                raise BadArgument(f'"camera" must be "x,y,z", not {quoted(self.camera, 40)}')
            eye = Vec3(x, y, z).centred
        return Viewing(
            width=self.width,
            height=self.height or round(self.width * 9 / 16),
            radius=None if self.radius == RADIUS else self.radius,
            eye=eye,
            side=self.side,
            sheet=self.sheet,
            cutaway=self.cutaway or self.layer is not None,
            layer=self.layer,
        )


async def run(call: Call, arguments: Arguments) -> Result:
    bot, point, viewing = call.bot, arguments.point, arguments.viewing()
    call.to_continue = lambda: "repeat the call with a smaller width"
    eyes = await ready_eyes(call.session)
    await eyes.fetch_skins(FARTHEST, ourselves=True)
    target = point and point.centred
    who = arguments.who or (None if target else bot.connection.name)
    scene = eyes.scene(ourselves=True)
    subjects = eyes.subjects(scene, who, target)
    scene = cleared(scene, subjects)
    if views := await eyes.views(scene, subjects, viewing):
        png, camera, result = await _of_views(call, views)
    else:
        png, camera, result = await _from_best_spot(call, scene, subjects, viewing)
    path = await save_picture(call, png, arguments.out, "mc-photo")
    width, height = (side * (1 + viewing.sheet) for side in (camera.width, camera.height))
    image = {"path": str(path), "width": width, "height": height}
    result = {"image": image, "camera": exact(camera.eye)} | result
    result["text"] += f"\nSaved {path}"
    call.so_far = lambda: result
    call.to_continue = lambda: "the photo is saved; mc_events shows whether its link was sent"
    if call.session.part(Sharing).enabled:
        is_player = subjects.person and subjects.person.appearance.kind == "player"
        await _share(call, result, path, who if is_player else None)
    return result


async def _from_best_spot(
    call: Call, scene: Scene, subjects: Subjects, viewing: Viewing
) -> tuple[bytes, Camera, Result]:
    radius = viewing.radius or RADIUS
    framing = await frame_photo(call.bot.eyes.render, scene, subjects, radius, *viewing.size)
    if (lifted := framing.subjects.target) and lifted != subjects.target:
        call.notes.append(f"x,y,z is buried, so the photo shows {lifted.cell}, above it")
    camera = framing.best.camera
    if (
        lifted
        and not subjects.person
        and (roof := _roof_over(call, lifted, camera.eye)) is not None
    ):
        call.notes.append(f"x,y,z is under a roof; for the outside, give y {roof}")
    png, source = await _supplied(call, scene, camera), "external"
    if png is None:
        [rgb] = await _rendered(call, [(scene, camera)], framing.best.quality)
        png, source = await off_loop(partial(encode_png, rgb)), "renderer"
    merits = {name: round(merit, 2) for name, merit in framing.best.merits.items()}
    keys = {"source": source, "spots": framing.spots, "merits": merits, "text": verdict(framing)}
    return png, camera, keys


async def _of_views(call: Call, views: Sequence[View]) -> tuple[bytes, Camera, Result]:
    first = views[0]
    is_real = len(views) == 1 and first.change is None
    png, source = await _supplied(call, first.scene, first.camera) if is_real else None, "external"
    if png is None:
        shots = [(view.scene, view.camera) for view in views]
        pictures = await _rendered(call, shots, await first.quality(call.bot.eyes.render))
        png = await off_loop(
            lambda: encode_png(sheet_of(pictures, views) if views[1:] else pictures[0])
        )
        source = "renderer"
    merits = {"target": round(first.shown, 2)}
    keys = {"source": source, "spots": first.spots, "merits": merits, "text": account(views)}
    return png, first.camera, keys


def _roof_over(call: Call, target: Vec3, eye: Vec3) -> int | None:
    """The y of what covers the target, if the camera is under cover too."""
    over_target, over_eye = (call.bot.survey.block(point).ground for point in (target, eye))
    if over_target and over_eye and over_target.y > target.y and over_eye.y > eye.y:
        return over_target.y
    return None


async def _supplied(call: Call, scene: Scene, camera: Camera) -> bytes | None:
    """By the user's frame source, if there is one and it answers."""
    with reading_variables():
        source = FrameSource.from_environment(call.session.environment.variables)
    try:
        if source:
            supplied = await source.fetch(scene, camera, "photo", call.bot.connection.name)
            return await off_loop(partial(encode_png, supplied.rgb))
    except NoFrame as error:
        call.notes.append(f"{error.why}, so our own renderer took the photo")
    return None


async def _rendered(
    call: Call, shots: Sequence[tuple[Scene, Camera]], quality: Quality
) -> list[NDArray[np.uint8]]:
    """A slow machine gives a coarser picture rather than none."""
    render, frames = call.bot.eyes.render, list[Frame]()
    with trio.move_on_after(max(call.budget.deadline - trio.current_time(), 0) * _FINE_SHARE):
        for shot in shots:
            frames.append(await render(*shot, quality))
    for shot in shots[len(frames) :]:
        call.notes.append("time ran short, so the photo is not anti-aliased; try a smaller width")
        frames.append(await render(*shot, attrs.evolve(quality, samples=1)))
    return await off_loop(lambda: [brightened(frame.rgb) for frame in frames])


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
        A building is shown whole, with its front and one side. `camera` or `side` chooses the
        angle, `sheet` gives four, and `cutaway` takes off all that is above `layer`.
        With sharing on there is a `link`, which is `sent` to `who` if that is another player, and
        otherwise to whoever last spoke to us. `source` is `renderer` or `external`. It fails with
        `no-view`, `too-far` or `unloaded`. See [photos.md](../guides/photos.md).
    """,
)
