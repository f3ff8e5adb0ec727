import math

import attrs

from actors.jobs import Repeat
from actors.workshop import FurnaceState, Smelting
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import BadArgument, Reading, argument, naming, needed
from gateway.common.quoting import word
from gateway.tools.shared.items import FARTHEST, described, listed, site_of
from gateway.tools.shared.places import Located

_MOST_WAYS = 30
_NAME_IS = "give an input or a product, or list to see what can be smelted"


@attrs.frozen(kw_only=True)
class Arguments(Located):
    name: str | None = argument("Input or product", also=("item",))
    count: int = argument(default=1, clamp=(1, 512))
    fuel: str | None = argument()
    radius: int = argument(default=6, clamp=(1, FARTHEST))
    place_furnace: bool = argument(default=True)
    take_only: bool = argument(default=False)
    max_wait_sec: float = argument(default=0, clamp=(0, 10))
    list_: bool = argument(default=False, key="list")
    dry_run: bool = argument(default=False)


async def run(call: Call, arguments: Arguments) -> Result:
    workshop, work = call.bot.workshop, Smelting()
    if arguments.list_:
        with naming("name"):
            return _list(call, arguments.name)
    name = needed("name", arguments.name, _NAME_IS)
    with naming("fuel"):
        workshop.meanings(arguments.fuel or "coal")
    count = 0 if arguments.take_only else arguments.count
    if arguments.take_only and arguments.count > 1:
        call.notes.append('"takeOnly" takes all that is ready, whatever the "count"')
    call.so_far = lambda: _report(work) if work.state else {}
    with naming("name"):
        await workshop.smelt(
            name,
            count,
            fuel=arguments.fuel,
            furnace=site_of(arguments, arguments.radius, place=arguments.place_furnace),
            wait=arguments.max_wait_sec,
            deadline=call.budget.deadline,
            dry_run=arguments.dry_run,
            report=work,
            progress=call.progress,
        )
    if arguments.dry_run:
        return _planned(work)
    return _report(work) | CONFIRMED | await _follow_up(call, work, count)


async def _follow_up(call: Call, work: Smelting, count: int) -> Result:
    """What is still cooking is fetched by a job."""
    remaining, state = count - work.got[work.result or ""], work.state
    if remaining <= 0 or state is None:
        return {}
    if work.fetching is None:
        lacking = "fuel" if state.input else work.ingredient
        return {"remaining": remaining, "hint": f"get more {lacking}, then repeat the call"}
    if call.in_plan:
        return {"remaining": remaining, "then": work.fetching}
    job = await call.bot.jobs.start(*work.fetching)
    hint = f"job {job.id} fetches it when it is ready, and wakes you; do other things meanwhile"
    if remaining > state.fuelled:
        hint += f"; then repeat the call with count {remaining - state.fuelled}"
    return {"remaining": remaining, "taskId": job.id, "status": job.status, "hint": hint}


def _keys(work: Smelting) -> Result:
    return {
        "input": work.ingredient,
        "output": work.result,
        "got": work.got[work.result or ""],
        "loaded": work.loaded,
        "fuel": work.fuel and work.fuel[0],
    }


def _fuel(work: Smelting) -> str:
    return f" with {work.fuel[1]} {work.fuel[0]}" if work.fuel else ""


def _report(work: Smelting) -> Result:
    lines = [f"Took {listed(work.got)}"] if work.got or not (work.loaded or work.fuel) else []
    if work.loaded or work.fuel:
        lines.append(f"Loaded {work.loaded} {work.ingredient}{_fuel(work)}")
    assert work.state is not None
    return {"text": "\n".join([*lines, _standing(work.state)]), **_keys(work)}


def _standing(state: FurnaceState) -> str:
    inside = ", ".join(described(s) for s in (state.input, state.fuel, state.output) if s)
    line = f"The furnace at {state.at} holds {inside or 'nothing'}"
    if state.fuelled:
        line += f"; {math.ceil(state.seconds_left)} s to go"
    if state.input and state.fuelled < state.input.count:
        line += f"; it has fuel for only {state.fuelled}"
    return line


def _planned(work: Smelting) -> Result:
    where = f"the furnace at {work.at}" if work.at else "a furnace that we place"
    lacking = "" if work.fuel or not work.loaded else "; we carry no fuel"
    text = f"Would smelt {work.loaded} {work.ingredient} into {work.result}{_fuel(work)} in {where}"
    return {"text": text + lacking, **_keys(work), "loaded": 0}


def _list(call: Call, name: str | None) -> Result:
    workshop = call.bot.workshop
    ways = workshop.smeltings(name)
    lines = [
        f"{way.ingredient} -> {way.result} ({', '.join(sorted(way.stations))})"
        for way in ways[:_MOST_WAYS]
    ] or ["No recipe for that" if name else "We carry nothing to smelt"]
    if ways[_MOST_WAYS:]:
        lines.append(f"and {len(ways) - _MOST_WAYS} more")
    return {"text": "\n".join([*lines, f"Fuel: {listed(workshop.fuels())}"]), "total": len(ways)}


def reads(arguments: Arguments) -> Reading:
    if arguments.list_:
        return Reading("list", "list name dryRun")
    keys = "name count x radius placeFurnace maxWaitSec dryRun"
    if arguments.take_only:
        return Reading("takeOnly", f"takeOnly {keys}")
    return Reading("smelting", f"{keys} fuel")


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    workshop = call.bot.workshop
    name = needed("name", arguments.name, _NAME_IS)
    with naming("fuel"):
        workshop.meanings(arguments.fuel or "coal")
    with naming("name"):
        products = {way.result for way in workshop.smeltings(name)}
    if not products:
        raise BadArgument(f"nothing is smelted from or into {word(name)}")
    return Repeat(None if arguments.take_only else arguments.count, products, gains=True)


TOOL = Tool(
    "mc_furnace",
    "Smelt or cook: takes what is ready, loads input and fuel.",
    Arguments,
    run,
    reads=reads,
    acts=True,
    gated=True,
    step_names={"smelt": {}, "smelting": {}},
    as_step=as_step,
    reference="""
        Returns `input`, `output`, how many it `got` and `loaded`, and the `fuel`. What the furnace
        already holds counts towards `count`, so repeating a call does not load twice. It uses the
        furnace, blast furnace or smoker at x,y,z or the nearest free one within `radius`, else
        places a carried one. Unless `fuel` says otherwise it burns coal, then charcoal, then wood.
        Only x,y,z lets it touch what somebody else has put in a furnace.
        It loads a stack at most. What is not ready within `maxWaitSec` is `remaining`, and a job
        (`taskId`) fetches it. `list` shows what we could smelt and burn.
        See [crafting](../guides/crafting.md).
    """,
)
