"""The picture of a dry run: a build that does not stand yet, on its site."""

from functools import partial

import attrs
import trio

from actors import BodyError
from actors.eyes import FINE, brightened, encode_png
from actors.jobs import Sketch
from actors.runtime import off_loop
from gateway.calls.tool import Call, Result
from gateway.pictures.eyes import ready_eyes
from gateway.pictures.save import save_picture

_QUALITY = attrs.evolve(FINE, samples=2, exposure=0.95)
_SPARE_SECONDS = 1.0


async def with_picture(call: Call, result: Result, sketch: Sketch) -> Result:
    """The words are worth having without it, so a failure is only noted."""
    why = "time ran short"
    with trio.move_on_at(call.budget.deadline - _SPARE_SECONDS):
        try:
            eyes = await ready_eyes(call.session)
            view = await eyes.view_of(sketch)
            frame = await eyes.render(view.scene, view.camera, _QUALITY)
            png = await off_loop(partial(encode_png, brightened(frame.rgb)))
            path = await save_picture(call, png, None, "mc-build")
        except BodyError as error:
            why = error.why
        else:
            words = "; ".join(filter(None, (view.label, view.change, f"saved {path}")))
            image = {"path": str(path), "width": view.camera.width, "height": view.camera.height}
            return result | {"text": f"{result['text']}\nPictured {words}", "image": image}
    call.notes.append(f"there is no picture: {why}")
    return result
