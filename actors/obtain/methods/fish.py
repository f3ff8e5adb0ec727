"""Fishing from the bank."""

from collections.abc import Iterator, Sequence

from actors.body.body import Body
from actors.game import SIDES, BlockPos, GameData
from actors.game.finds import finds_of
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import MOST_FAILURES
from actors.obtain.run import ObtainRun, add_to
from actors.obtain.shores import ShoreMethod
from actors.planning import Step, Tool, Way, marked
from actors.runtime import BodyError, Reason, off_loop, trying_target
from actors.skills.items import fishing
from actors.world import Terrain

_SECONDS_A_CATCH = 24.0
_OUT_FROM_THE_BANK = range(2, 7)
_THROWS_TRIED = 12


class Fish(ShoreMethod):
    name = "fish"

    def ways(self, game: GameData) -> Iterator[Way]:
        """For fish and treasure. Junk is quicker to come by in any other way."""
        finds = finds_of(game.version)
        rod = Tool("fishing_rod", frozenset(marked("fishing_rod", e) for e in game.enchantments))
        chances = dict(finds["gameplay/fishing"])
        # Only plain items are counted there. All treasures are equally likely.
        chances["enchanted_book"] = chances["name_tag"]
        for table in ("fish", "treasure"):
            for item, plain in finds[f"gameplay/fishing/{table}"].items():
                if plain or item == "enchanted_book":
                    yield Way(
                        self.name,
                        item,
                        _SECONDS_A_CATCH / chances[item],
                        tools=(rod,),
                        source="water",
                        habitat=habitats.POOLS["water"],
                        detail=table,
                        describe=_describe,
                    )

    def suits(self, terrain: Terrain, cell: BlockPos, step: Step) -> bool:
        if not super().suits(terrain, cell, step):
            return False
        out = (
            cell.offset(far * side.normal[0], 0, far * side.normal[2])
            for far in _OUT_FROM_THE_BANK
            for side in SIDES
        )
        if _is_treasure(step):
            return any(fishing.is_open_water(terrain, each) for each in out)
        return any(terrain.block(each).name == "water" for each in out)

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        world, step = body.world, steps[0]
        goal = world.slots.owned()[step.item] + step.count
        while world.slots.owned()[step.item] < goal and world.slots.totals()["fishing_rod"]:
            if (shore := await self.go_to_shore(body, run, step)) is None:
                return
            if error := await _fish_here(body, run, step, goal):
                add_to(run.state.shunned, shore)
                body.progress.notes.append(error.why)
                run.state.refused += 1
                if run.state.refused >= MOST_FAILURES:
                    run.state.refused = 0
                    raise error


async def _fish_here(body: Body, run: ObtainRun, step: Step, goal: int) -> BodyError | None:
    """Until we have enough, lose the rod or are moved. Returns why this is no place to fish."""
    world, eye, far_out = body.world, body.world.pose.eye, _is_treasure(step)
    terrain = world.terrain.frozen()
    throws = await off_loop(lambda: fishing.throws(terrain, eye, open_water=far_out))
    throws = [throw for throw in throws if not world.is_off_limits(throw.lands)]
    error = BodyError(
        f"no throw from {eye.cell} reaches the water", reason=Reason.NO_STANCE, hint="move"
    )
    for throw in throws[:: len(throws) // _THROWS_TRIED + 1]:
        while world.pose.eye.distance(eye) < 0.5:
            if world.slots.owned()[step.item] >= goal or not world.slots.totals()["fishing_rod"]:
                return None
            await make_room(body, run)
            with trying_target(Reason.NOT_ALLOWED, Reason.PROTECTED, Reason.UNCONFIRMED) as attempt:
                await fishing.fish_once(body, throw, open_water=far_out)
            if attempt.error and attempt.error.reason == Reason.UNCONFIRMED:
                return attempt.error
            if attempt.error:
                error = attempt.error
                break
            run.state.refused = 0
            run.tell(f", {max(goal - world.slots.owned()[step.item], 0)} to go")
        else:
            return None
    return error


def _is_treasure(step: Step) -> bool:
    return step.way.detail == "treasure"


def _describe(step: Step) -> str:
    catches = round(step.count * step.way.seconds / _SECONDS_A_CATCH)
    where = " in open water" if _is_treasure(step) else ""
    return f"fish{where} for {step.count} {step.item}, about {catches} catches (fishing_rod)"
