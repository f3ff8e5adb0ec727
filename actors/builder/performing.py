"""The click of an act, once we are in place for it."""

from contextlib import nullcontext

from actors.body.body import Body
from actors.builder.acts import Act, Verb
from actors.builder.fittings import TOOLS
from actors.builder.frames import frame_at
from actors.game import Item
from actors.hands.wielding import nearest_point
from actors.runtime import ANSWER_SECONDS, BodyError, Catching, Reason, Unconfirmed
from actors.skills.items import buckets, use, writing
from actors.skills.items.creative import supplied
from actors.world.sight import Hit


async def perform(body: Body, act: Act, hit: Hit, *, as_ground: bool) -> None:
    """Any act but a dig. Raises `BodyError` unless the server shows that it worked."""
    body = body.naming(act.cell).on_foot()
    item = None if act.item is None else await _item(body, act.item)
    with body.motor.sneaking(body.lease) if act.sneaks else nullcontext():
        match act.verb:
            case Verb.PLACE | Verb.PLUG if item:
                await body.place(act.cell, item, hit, scaffold=as_ground or act.verb is Verb.PLUG)
            case Verb.POUR if item:
                await buckets.use_on(body, act.cell, item)
            case Verb.WRITE if act.wanted:
                await writing.write_sign(body, act.cell, writing.sign_lines(act.wanted.text), None)
            case Verb.HANG | Verb.FRAME:
                await use.take_in_hand(body, item)
                await _frame(body, act, hit)
            case _:
                if item:
                    await use.take_in_hand(body, item)
                await body.use(act.cell, hit)
    if act.sneaks:
        await body.motor.tick()


async def _item(body: Body, name: str) -> Item:
    """Of a kind of tool, the cheapest that is sound."""
    world = body.world
    if name in TOOLS:
        stacks = [s for _, s in world.slots.stacks() if f"_{s.name}".endswith(f"_{name}")]
        if sound := [s for s in stacks if not (s.is_precious and s.is_about_to_break)]:
            return min(sound, key=lambda s: (s.is_precious, s.traits.max_damage)).item
    return await supplied(body, name if name in world.game.items else f"wooden_{name}")


async def _frame(body: Body, act: Act, hit: Hit) -> None:
    assert act.wanted and act.wanted.frame
    world, wanted = body.world, act.wanted.frame
    if (frame := frame_at(world, act.cell, wanted)) is None:
        with Catching(Reason.UNCONFIRMED):  # In creative, only the frame shows it.
            await body.naming(hit.position).use(hit.position, hit)
        if not await world.until(lambda: frame_at(world, act.cell, wanted), ANSWER_SECONDS):
            raise Unconfirmed(f"the server showed no {wanted.item} where we hung it")
        return
    await body.look_at(nearest_point(world, frame))
    if not await body.hands.wielder.touch(frame, body.lease, body.naming(frame).intent):
        raise BodyError("the frame is out of reach", reason=Reason.OUT_OF_REACH)
    if not await world.until(lambda: frame.stack, ANSWER_SECONDS):
        raise Unconfirmed(f"the server showed no {wanted.holds} in the frame")
