"""Waiting by hens for their eggs. Each lays one every five to ten minutes."""

from collections.abc import Iterator, Sequence

import trio

from actors.body.body import Body
from actors.game import GameData
from actors.obtain import habitats
from actors.obtain.free_slots import make_room
from actors.obtain.method import MobMethod
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.runtime import BodyError, Reason, trying_target
from actors.skills.items.pickup import drops_near, pick_up
from actors.skills.travel import goto
from actors.world import Entity

_SECONDS, _LONGEST_WAIT, _LOOK_EVERY = 120.0, 660.0, 2.0
_FETCHED_FROM, _STAYS_WITHIN = 64.0, 16.0


class Eggs(MobMethod):
    name = "collect"

    def ways(self, game: GameData) -> Iterator[Way]:
        yield Way(
            self.name, "egg", _SECONDS, source="chicken", habitat=habitats.of_mobs(game)["chicken"]
        )

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        if hen := next(self.targets(body.world, run, steps[0]), None):
            await self.take_from(body, run, steps[0], hen)

    async def take_from(self, body: Body, run: ObtainRun, step: Step, mob: Entity) -> None:
        """Stay near it until any hen in sight has laid, or it is gone."""
        world, tried = body.world, set[int]()
        had, due = world.slots.totals()[step.item], trio.current_time()
        due += world.pace.scaled(_LONGEST_WAIT)
        while world.slots.totals()[step.item] <= had and world.entities.get(mob.id) is mob:
            if trio.current_time() > due:
                raise BodyError(
                    f"the hens here have laid no {step.item} in {_LONGEST_WAIT / 60:.0f} minutes",
                    reason=Reason.NOT_FOUND,
                    hint="those of warm and cold lands lay brown and blue eggs; try elsewhere",
                )
            for drop in drops_near(world, world.pose.position, _FETCHED_FROM):
                if drop.stack and drop.stack.name == step.item and drop.id not in tried:
                    tried.add(drop.id)
                    await make_room(body, run)
                    with trying_target(Reason.PROTECTED) as fetched:
                        await pick_up(body, drop)
                    if not fetched.error:
                        return
            await goto.keep_up(body, mob, _STAYS_WITHIN)
            await trio.sleep(_LOOK_EVERY)
