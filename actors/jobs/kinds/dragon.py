"""From whatever we have to the dragon's death and home again, a stage at a time."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import NoReturn, Self

import attrs
import trio

from actors import obtain
from actors.auto import habits
from actors.auto.settings import Reflexes
from actors.body import Body
from actors.events import quoted
from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import JobKind, Preview
from actors.jobs.kinds import dragon_kit as kit
from actors.jobs.kinds import dragon_supplies as supplies
from actors.jobs.kinds.explore import ExploreJob
from actors.jobs.kinds.goto import GotoJob
from actors.jobs.kinds.materials import gather, gathering_first
from actors.jobs.kinds.obtain import ObtainJob
from actors.jobs.record import Outline
from actors.jobs.retry import RETRY_SECONDS
from actors.obtain import free_slots, recover
from actors.runtime import BodyError, Catching, Reason, Recovery, trying_target
from actors.skills.dragon.fight import Score, fighting_the_dragon
from actors.skills.travel import dimensions, island
from actors.skills.travel.end_portals import eyes_wanted
from actors.world import World
from actors.world.leash import Leashed
from actors.world.portals import END, NETHER, OVERWORLD

STAGES: Mapping[str, str] = MappingProxyType(
    {
        "equipment": "obtain the equipment",
        "rods": "go to the Nether and obtain blaze rods",
        "pearls": "obtain ender pearls",
        "eyes": "craft eyes of ender",
        "supplies": "obtain food, a bed, a boat, and arrows or blocks",
        "stronghold": "find a stronghold",
        "portal": "find its portal, fill it and go through",
        "crystals": "break the ten crystals",
        "fight": "kill the dragon",
        "home": "leave by the exit portal and go home",
    }
)
_KITS, _IN_THE_NETHER = ("equipment", "supplies"), {"rods": "blaze_rod", "pearls": "ender_pearl"}
_GATHERED = ("equipment", *_IN_THE_NETHER, "eyes")
_LATE = ("supplies", "stronghold", "portal")
_IN_THE_END = ("crystals", "fight", "home")
_WAY, _ROOM, _TOP_UP, _NIGHT = "way", "room", "top up", "night"
_SETBACKS = (
    *(Reason.NO_ITEM, Reason.NO_TOOL, Reason.NO_FUEL, Reason.NOT_FOUND, Reason.FULL),
    Reason.INCOMPLETE,
    *(each for each in Reason if each.recovery is Recovery.OTHER_TARGET),
    *(each for each in Reason if each.recovery is Recovery.RETRY and each != Reason.DIED),
)
_MOST_SETBACKS, _FOR_GOLD = 6, 240.0
_APPETITE = Reflexes(auto_eat_at=17)


@attrs.define
class State:
    passed: list[str] = attrs.Factory(list)
    """The stages since our last death."""
    stocked: list[str] = attrs.Factory(list)
    """What this stage has had in full."""
    brought: list[str] | None = None
    """What we carried at the start, and so never throw away."""
    setbacks: dict[str, int] = attrs.Factory(dict)
    seconds: dict[str, float] = attrs.Factory(dict)
    deaths: int = 0
    origin: BlockPos | None = None
    score: Score = attrs.Factory(Score)
    won: bool = False
    last_death: int | None = None
    recovery: obtain.ObtainState | None = None
    errands: supplies.Supplies = attrs.Factory(supplies.Supplies)


Job = JobContext[State]


@attrs.frozen
class DragonJob(JobKind[State]):
    name = "dragon"
    state_type = State
    unit = "stages"
    crosses = True

    mode: str = "home"
    """The last stage."""

    def __str__(self) -> str:
        return "beat the dragon" if self.mode == "home" else f"dragon, as far as {self.mode}"

    @property
    def _stages(self) -> list[str]:
        return list(STAGES)[: list(STAGES).index(self.mode) + 1]

    def outline(self) -> Outline:
        return Outline("kill", "ender_dragon", len(self._stages), self.unit)

    async def prepare(self, view: JobView) -> Self:
        if self.mode not in STAGES:
            why = f'"mode" is the last stage: {", ".join(STAGES)}; not {quoted(self.mode, 40)}'
            raise BodyError(why, reason=Reason.BAD_ARGUMENT)
        dimensions.check_joined(view.world, END)
        return self

    async def preview(self, view: JobView) -> Preview:
        world, steps, wanted = view.world, [], Counter[str]()
        await dimensions.look(world)
        for stage in self._stages:
            if not _is_needless(world, stage):
                lacking = obtain.lacking(world, needs := _needs(world, stage, []))
                listed = ", ".join(f"{count} {name}" for name, count in lacking.items())
                steps.append(f"{stage}: {STAGES[stage]}" + (f" ({listed})" if listed else ""))
                wanted |= Counter(needs if stage != "eyes" else {})
        whole = await gathering_first(view, wanted, Preview([]))
        notes = ["we have seen the End's exit open, so the dragon may be dead already"]
        return attrs.evolve(whole, steps=steps, notes=notes * island.is_known_open(world))

    async def run(self, job: Job) -> str:
        state, world, stages = job.state, job.world, self._stages
        if state.last_death is None and world.dimension == OVERWORLD:
            state.origin = world.pose.position.cell
        if state.brought is None:
            state.brought = sorted(world.slots.all_carried())
        await _recover(job)
        await dimensions.look(world)
        is_abroad = world.dimension == NETHER and "equipment" in state.passed
        if is_abroad and not _is_needless(world, "equipment"):
            _start_over(job)
        for number, stage in enumerate(stages):
            if stage in state.passed or (state.won and stage != "home"):
                continue
            job.report(stage, number, len(stages))
            is_begun = {f"stage {stage}", f"stage {stage} gold"} & job.record.meta.children.keys()
            if is_begun or not _is_needless(job.world, stage):
                with Catching(*_SETBACKS) as played:
                    await _timed(job, stage, partial(self._play, job, stage))
                if played.error:
                    await _set_back(job, stage, played.error)
            state.passed.append(stage)
            state.stocked.clear()
            job.forget(_WAY)
        job.report("done", len(stages), len(stages))
        return self._summary(job)

    async def _play(self, job: Job, stage: str) -> None:
        key, children = f"stage {stage}", job.record.meta.children
        await _look_after_things(job, stage)
        if key not in children:
            if stage == "rods":
                await _cross(job, stage, NETHER)  # The pearls can then be had on the same trip.
                await _look_after_things(job, stage)
                if job.state.recovery:
                    await job.rest(0.0, "our things lie here")
            elif stage in (*_KITS, "stronghold"):
                await _cross(job, stage, OVERWORLD)
            if stage == "equipment" and (f"{key} wood" in children or kit.is_exposed(job.world)):
                await _sit_out_the_night(job)
                await _go_the_rounds(job, key)
        by_day = partial(supplies.by_day, job, job.state.errands)
        if stage in _GATHERED:
            if needs := _needs(job.world, stage, job.state.stocked):
                await job.child(key, ObtainJob(items=needs), stage)
        elif stage == "supplies":
            clear_out = partial(_clear_out, job, stage)
            await by_day(partial(supplies.stock_up, job, job.state.errands, clear_out))
        elif stage == "stronghold":
            await by_day(partial(job.child, key, ExploreJob(find="stronghold"), stage))
        elif stage == "home":
            await by_day(partial(_go_home, job, key))
        else:
            if job.world.dimension == OVERWORLD and _WAY not in children:
                if not job.world.portals.between(OVERWORLD, END):
                    await job.child(_ROOM, ExploreJob(find="portal_room"), stage)
                await gather(job, supplies.for_the_end(job.world))
            await by_day(partial(_cross, job, stage, END))
            if stage != "portal":
                await job.act(partial(self._fight, job, stage))
        job.forget(key)

    async def _fight(self, job: Job, stage: str, body: Body) -> None:
        score = job.state.score

        def gauge() -> None:
            job.result["crystals_left"] = 10 - len(score.cleared)
            bars = [f"{bar.progress:.0%}" for bar in body.world.screen.boss_bars.values()]
            left = f"{job.result['crystals_left']} left" if stage == "crystals" else bars[:1]
            job.report(f"{stage}: {''.join(left)}".rstrip(": "), job.done, job.total)

        with job.measuring(gauge):
            async with fighting_the_dragon(body, score, partial(_chore, job, body)) as fight:
                if stage == "fight":
                    await fight.kill()
                    job.state.won = True
                    return
                if self.mode != stage and island.exit_cells(body.world):
                    return  # There is no dragon for them to heal.
                # With no means and no way back, the sword may still do it.
                with Catching(*[Reason.NO_ITEM] * (self.mode != stage)) as tried:
                    await fight.break_crystals()
                if tried.error:
                    body.progress.notes.append(tried.error.why)

    def _summary(self, job: Job) -> str:
        state, world = job.state, job.world
        where = f"we are at {world.pose.position.cell} in {world.dimension}"
        if self.mode == "crystals":
            return f"no pillar has a crystal; {where}"
        if not state.won:
            return f"done as far as {self.mode}; {where}"
        deed = "we killed the dragon" if state.score.hits else "the dragon was dead already"
        minutes = sum(state.seconds.values()) / 60
        return f"{deed}, in {minutes:.0f} minutes with {state.deaths} deaths; {where}"


async def _timed(job: Job, stage: str, play: Callable[[], Awaitable[object]]) -> None:
    seconds, began = job.state.seconds, trio.current_time()
    try:
        await play()
    finally:
        seconds[stage] = seconds.get(stage, 0.0) + trio.current_time() - began
        job.result["stage_seconds"] = {name: round(spent) for name, spent in seconds.items()}


async def _recover(job: Job) -> None:
    """After a death, fetch what can be fetched, and then judge every stage afresh."""
    state, (_, died_at) = job.state, await job.recall.last_death() or ("", 0)
    if state.last_death is not None and state.last_death < died_at:
        state.deaths, state.errands = state.deaths + 1, supplies.Supplies()
        _start_over(job)
        state.recovery = state.recovery or recover.state_before(job.recall, state.last_death)
    state.last_death, job.result["deaths"] = died_at, state.deaths
    if not state.recovery:
        return
    run = obtain.ObtainRun(job.recall, state.recovery, lambda *_: None)
    await recover.note_death(job.world, run)
    journey = run.here(job.world).journey
    if journey.bound_for or journey.grave_in in (None, job.world.dimension):
        job.report("fetching our things", job.done, job.total)
        with trying_target(Reason.NOT_FOUND, Reason.UNOBTAINABLE):
            await _timed(job, "recovery", partial(job.act, partial(_fetch_things, run)))
        state.recovery = None


async def _fetch_things(run: obtain.ObtainRun, body: Body) -> None:
    """From wherever we then are, the stages go on."""
    if run.journey.bound_for:
        await dimensions.enter(body, run.journey.bound_for)
        run.journey.bound_for = None
    await recover.fetch_dropped(body, run.here(body.world))


def _start_over(job: Job) -> None:
    """Every stage is then judged again."""
    for progress in (job.state.passed, job.state.stocked, job.record.meta.children):
        progress.clear()


async def _set_back(job: Job, stage: str, error: BodyError) -> NoReturn:
    """Nobody may be there to ask again. Every other try sets out afresh from where we are."""
    count = job.state.setbacks[stage] = (job.state.setbacks.get(stage, 0) + 1) % _MOST_SETBACKS
    if not count or isinstance(error, Leashed) or job.world.dimension == END:
        raise error
    if count % 2 == 0 and stage not in ("stronghold", "portal"):  # Each throw may cost an eye.
        _start_over(job)
    job.record.note(f"Failed: {error.why}")
    await job.rest(RETRY_SECONDS, error.why)


async def _go_the_rounds(job: Job, key: str) -> None:
    """Each is judged when its turn comes."""
    for name in kit.rounds(job.world):
        await job.child(f"{key} {name}", ObtainJob(items=kit.rounds(job.world)[name]), "equipment")
        _needs(job.world, "equipment", job.state.stocked)
    # Its depth is on the way down to the lava, so a short look costs little.
    spent, began = job.state.errands.spent, trio.current_time()
    if (left := _FOR_GOLD - spent.get("gold", 0.0)) > 0 and (
        gold := kit.gold_to_look_for(job.world)
    ):
        try:
            with trio.move_on_after(left), trying_target(Reason.NOT_FOUND):
                await job.child(f"{key} gold", ObtainJob(items=gold), "equipment")
        finally:
            spent["gold"] = _FOR_GOLD - left + trio.current_time() - began


async def _sit_out_the_night(job: Job) -> None:
    """Or one death at dusk leads to the next, since wood and food are out in the open."""
    if _NIGHT in job.record.meta.children or kit.is_helpless(job.world):
        with trying_target(Reason.NOT_FOUND, Reason.NO_ITEM, Reason.NOT_NIGHT, Reason.NOT_ALLOWED):
            await job.child(_NIGHT, job.kind("shelter", {"mode": "quick"}), "equipment")
        job.forget(_NIGHT)


async def _look_after_things(job: Job, stage: str) -> None:
    """Each meal or fight ends a turn, so this comes round often."""
    world = job.world
    if world.dimension == END or stage == "home":
        return
    await _clear_out(job, stage)
    if world.dimension == NETHER and (needs := kit.for_nether_routes(world)):
        with trying_target(Reason.UNOBTAINABLE, Reason.NOT_FOUND):
            await job.child(_TOP_UP, ObtainJob(items=needs, stays=True), stage)
        job.forget(_TOP_UP)


async def _clear_out(job: Job, stage: str) -> None:
    world, brought = job.world, job.state.brought or ()
    if stage in _LATE:
        junk = supplies.junk(world, brought, has_cooked="food" in job.state.errands.done)
    else:
        junk = kit.junk(world, brought, ("gravel",) * (stage == "equipment"))
    if junk:
        await job.act(partial(_throw_away, junk))


async def _throw_away(junk: Mapping[str, int], body: Body) -> None:
    for name, count in junk.items():
        await free_slots.throw_away(body, name, count)


def _is_needless(world: World, stage: str) -> bool:
    """By what we carry and know."""
    if world.dimension == END:
        return stage not in _IN_THE_END
    if stage in ("rods", "pearls", "eyes", "stronghold") and world.portals.between(OVERWORLD, END):
        return True
    if stage == "equipment" and world.dimension == NETHER:
        return not obtain.lacking(world, kit.TO_STAY_IN_THE_NETHER)
    if stage == "equipment":
        if not (obtain.lacking(world, {"chestplate": 1}) or kit.makings(world)):
            return True  # The supplies see to the rest.
        things = kit.kit_for(world)
        return not obtain.lacking(world, kit.to_get(things, things))
    return stage in _GATHERED and not obtain.lacking(world, _needs(world, stage, []))


def _needs(world: World, stage: str, stocked: list[str]) -> dict[str, int]:
    """It brings `stocked` up to date."""
    if stage == "supplies":
        return {n: c for each in supplies.errands(world).values() for n, c in each.needs.items()}
    if stage == "equipment":
        things = kit.kit_for(world)
        lacking = obtain.lacking(world, kit.to_get(things, ()))
        stocked += [name for name in things if name not in (*lacking, *stocked)]
        return kit.to_get(things, stocked)
    if stage == "eyes":
        return {"ender_eye": wanted} if (wanted := eyes_wanted(world)) else {}
    return {n: count for n, count in kit.makings(world).items() if n == _IN_THE_NETHER.get(stage)}


async def _chore(job: Job, body: Body) -> bool:
    """One meal or piece of armour."""
    world, settings = body.world, job.reflexes()
    food = habits.meal(world, _APPETITE) if settings.auto_eat else None
    chosen = body.inventory.dressed_on_request
    piece = habits.better_armour(world, chosen) if settings.wear_armor else None
    if not (piece or food):
        return False
    body.motor.release(body.lease)
    with trying_target(Reason.FULL, Reason.UNCONFIRMED):
        if piece:
            await habits.wear(body, piece)
        elif food:
            await habits.eat(body, food)
    await body.motor.tick()
    return True


async def _cross(job: Job, stage: str, dimension: str) -> None:
    """One that was cut off may have to step out of the portal."""
    if job.world.dimension != dimension or _WAY in job.record.meta.children:
        await job.child(_WAY, GotoJob(dimension=dimension), stage)
    job.forget(_WAY)


async def _go_home(job: Job, key: str) -> None:
    """Or to where the job began, if there is none."""
    if job.world.dimension == END:  # A job that began here may know no way back in.
        await job.act(partial(dimensions.enter, dimension=OVERWORLD), may_change_dimension=True)
    await _cross(job, "home", OVERWORLD)
    if cell := await job.recall.home() or job.state.origin:
        await job.child(key, GotoJob(point=(cell.x, cell.y, cell.z)), "home")
