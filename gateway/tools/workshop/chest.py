from collections import Counter
from collections.abc import Mapping

import attrs

from actors import BodyError, Reason
from actors.jobs import Repeat
from actors.workshop import Contents, Site, Stowing
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import BadArgument, Reading, argument, missing, naming
from gateway.common.quoting import quoted
from gateway.tools.shared.items import FARTHEST, aside, described, listed, marks_of, site_of
from gateway.tools.shared.places import Located


@attrs.frozen(kw_only=True)
class Arguments(Located):
    action: str = argument(default="list", choices=["list", "put", "take"])
    name: str | None = argument(also=("item",))
    count: int | None = argument("Default: all of it", within=(1, 54 * 64))
    items: Mapping[str, int] | None = argument('{"logs":8,"coal":2}')
    all: bool = argument(default=False)
    keep: str | None = argument("put: ids to keep, with commas")
    radius: int = argument(default=8, clamp=(1, FARTHEST))
    place_chest: bool = argument(default=True)
    box: bool | None = argument("Use a carried shulker box")
    dry_run: bool = argument(default=False)

    @property
    def boxes(self) -> bool | None:
        """Told to place nothing, we place no box either."""
        return False if self.box is None and not self.place_chest else self.box

    @property
    def chosen(self) -> str | Mapping[str, int] | None:
        return self.items or self.name

    @property
    def kept(self) -> list[str]:
        parts = (self.keep or "").replace("，", ",").split(",")
        return [part for part in parts if part.strip()]


async def run(call: Call, arguments: Arguments) -> Result:
    workshop, action = call.bot.workshop, arguments.action
    site = site_of(arguments, arguments.radius, place=arguments.place_chest and action == "put")
    await as_step(call, arguments)
    if arguments.name and arguments.all:
        call.notes.append('"name" was given, so "all" means all of that item')
    if arguments.dry_run:
        return await _planned(call, arguments, site)
    if action == "list":
        contents = await workshop.look_inside(site, progress=call.progress)
        return {"text": _holding(contents), **_keys(contents), **CONFIRMED}
    return await _move(call, arguments, site)


async def _move(call: Call, arguments: Arguments, site: Site) -> Result:
    workshop, work = call.bot.workshop, Stowing()
    name, count, putting = arguments.chosen, arguments.count, arguments.action == "put"

    def so_far() -> Result:
        lines = [f"{'Stored' if putting else 'Took'} {listed(work.moved)}"]
        if work.no_room:
            lines.append(f"The {'container' if putting else 'inventory'} has no room for the rest")
        left: Result = {"remaining": count - work.moved.total()} if count else {}
        if arguments.items and (short := workshop.short_of(arguments.items, work.moved)):
            lines[0] += f", but not {listed(short)}"
            left = {"remaining": sum(short.values()), "short": short}
        lines += map(_holding, work.seen)
        last = _keys(work.seen[-1]) if work.seen else {}
        return {
            "text": "\n".join(lines),
            "moved": work.moved,
            **last,
            **(left if any(left.values()) else {}),
        }

    call.so_far = so_far
    call.to_continue = lambda: "see mc_inventory, then repeat the call for what remains"
    box, deadline = arguments.boxes, call.budget.deadline
    if putting:
        await workshop.put(
            name,
            count,
            keep=arguments.kept,
            site=site,
            report=work,
            progress=call.progress,
            box=box,
            deadline=deadline,
        )
    else:
        await workshop.take(
            name, count, site=site, report=work, progress=call.progress, box=box, deadline=deadline
        )
    if call.in_plan and work.no_room:  # Later steps count on all of it having moved.
        why = "; ".join(so_far()["text"].splitlines()[:2])
        raise BodyError(why, reason=Reason.FULL, hint="make room")
    return so_far() | CONFIRMED


def _keys(contents: Contents) -> Result:
    return ({} if contents.carried else {"at": contents.at._asdict()}) | {
        "contents": contents.totals
    }


def _holding(contents: Contents) -> str:
    stacks = [stack for stack in contents.slots if stack]
    marked = [s for s in stacks if s.damage or marks_of(s)]
    plain = Counter[str]()
    for stack in stacks:
        if stack not in marked:
            plain[stack.name] += stack.count
    parts = [*([listed(plain)] if plain else []), *map(described, marked)]
    used = f"{len(stacks)}/{len(contents.slots)} slots"
    which = (
        f"Our {contents.block}" if contents.carried else f"The {contents.block} at {contents.at}"
    )
    return f"{which} ({used}) holds {', '.join(parts) or 'nothing'}"


async def _planned(call: Call, arguments: Arguments, site: Site) -> Result:
    workshop, action = call.bot.workshop, arguments.action
    found = await workshop.containers(site, taking=action == "take")
    own = workshop.container_to_place(site)
    may_unpack = action != "list" and not site.at and arguments.boxes is not False
    box = may_unpack and workshop.box_to_use(
        arguments.chosen, arguments.kept, taking=action == "take"
    )
    if (found or own) and not arguments.box:
        where = f"the container at {found[0]}" if found else f"a {own} that we place"
    elif box:
        where = f"our {box.name}{aside(box)}"
    else:
        raise site.none_near("chest, barrel or shulker box that we may use")
    most = f"up to {arguments.count} of " if arguments.count else ""
    if action == "put":
        what = listed(workshop.storable(arguments.chosen, arguments.kept))
        return {"text": f"Would store {most}{what} in {where}"}
    if action == "take":
        name = arguments.name
        what = "/".join(workshop.stowed_as(name)[:4]) or quoted(name, 60) if name else "everything"
        what = listed(workshop.amounts(arguments.items)) if arguments.items else what
        return {"text": f"Would take {most}{what} from {where}"}
    return {"text": f"Would open {where}"}


def reads(arguments: Arguments) -> Reading:
    own = {"list": "", "take": "name count items all", "put": "name count items all keep"}[
        arguments.action
    ]
    own += " box" if own and not arguments.point else ""
    return Reading(arguments.action, f"action {own} x radius placeChest dryRun")


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    workshop, action = call.bot.workshop, arguments.action
    if action != "list" and not (arguments.chosen or arguments.all):
        raise missing("name", f'{action} needs an item, "items" or "all"')
    with naming("keep"):
        for name in arguments.kept:
            workshop.meanings(name)
    if arguments.items and action != "list":
        if arguments.name or arguments.count or arguments.all:
            raise BadArgument('"items" has the names and counts, so leave out name, count and all')
        with naming("items"):
            each = workshop.amounts(arguments.items)
        return Repeat(sum(each.values()), gains=action == "take", each=each)
    with naming("name"):
        items = workshop.stowed_as(arguments.name) if arguments.name else ()
    return Repeat(arguments.count, items, gains=action == "take")


TOOL = Tool(
    "mc_chest",
    "Use the nearest container, or the one at x,y,z.",
    Arguments,
    run,
    reads=reads,
    acts=True,
    gated=True,
    step_names={"chest": {}, "store": {"action": "put"}, "take": {"action": "take"}},
    as_step=as_step,
    reference="""
        Returns what was `moved`, and the container's position (`at`) and `contents` afterwards.
        Without x,y,z, `put` goes on to the next container when one is full, and `take` until it
        has found `count`; `put` places a carried chest if none is near. If neither will do, or
        with `box`, both use [carried shulker boxes](../guides/crafting.md#carried-shulker-boxes).
        `items` moves several items or groups, each up to its count; `short` is what did not move.
        `name` may be a group, a [kind](../guides/homestead.md#chests), several with commas,
        a stack's shown name or a potion's brew. `all` leaves worn armour on.
        Nothing is taken from a protected area. See [crafting](../guides/crafting.md).
    """,
)
