from collections import Counter
from functools import partial
from typing import Self

import attrs

from actors.body import Body
from actors.game import BlockPos
from actors.gate import whose_station
from actors.jobs.context import JobContext
from actors.jobs.kind import JobKind, Preview, check_range
from actors.jobs.kinds.visiting import allowed, nearby, remembered
from actors.jobs.scene import Scene
from actors.movement.hazards import SCAFFOLDS
from actors.runtime import BodyError, Reason
from actors.skills.items import windows
from actors.skills.travel.goto import come_in_sight_of
from actors.workshop import container, stations
from actors.world import World

_FARTHEST = 64
_BLOCKS_KEPT = 64
_KIT = ("torch", "arrow", "crafting_table", "totem_of_undying", "bucket", "_bed", "shulker_box")
_NO_MEAL = frozenset({"rotten_flesh", "spider_eye", "poisonous_potato", "pufferfish"})
_KINDS = ("chest", "barrel", "shulker_box")
_SHUNNED = ("ender_chest", "trapped_chest")


@attrs.frozen
class StoreJob(JobKind):
    unit = "items"
    means = ("radius",)

    item: str | None = None
    """Only this, and all of it."""
    radius: int = 16
    """For chests in shared areas."""

    def __str__(self) -> str:
        return f"store {self.item or 'what we can spare'}"

    async def prepare(self, scene: Scene) -> Self:
        check_range("radius", self.radius, _FARTHEST)
        return attrs.evolve(self, item=self.item and scene.world.game.items.named(self.item).name)

    async def preview(self, scene: Scene) -> Preview:
        spare, chests = self._spare(scene.world), await self._chests(scene)
        where = f"the chest at {chests[0]}" if chests else "a chest that we put down"
        homeless = spare and not chests and scene.world.slots.materials()["chest"] == 0
        steps = [f"put {count} {name} in {where}" for name, count in spare.items()]
        return Preview(steps, shortages=[(await self._lack(scene)).why] if homeless else [])

    async def run(self, shift: JobContext) -> str:
        if (putting := shift.memo.pop("putting", None)) and shift.follows_outage:
            gone = Counter(putting["had"]) - shift.world.slots.owned()
            _count(shift, putting["chest"], gone & Counter(putting["spare"]))
        await shift.act(partial(self._store, shift))
        chests = " and ".join(shift.memo.get("used", ()))
        return f"stored {shift.done} items at {chests}" if chests else "nothing is left to store"

    async def _store(self, shift: JobContext, body: Body) -> None:
        world, tried = body.world, list[BlockPos]()
        while spare := self._spare(world):
            shift.report("storing", shift.done, shift.done + spare.total())
            chest = next((c for c in await self._chests(shift.scene) if c not in tried), None)
            if chest is None and world.slots.materials()["chest"] == 0:
                raise _no_chest(tried=True) if tried else await self._lack(shift.scene)
            chest = chest or await stations.put_down(body, world.game.items.named("chest"))
            tried.append(chest)
            try:
                await come_in_sight_of(body, chest)
                tried += world.terrain.halves(chest)
                spare, had = self._spare(world), world.slots.owned()
                shift.memo["putting"] = {
                    "chest": str(chest),
                    "spare": dict(spare),
                    "had": dict(had),
                }
                moved = await container.put(body, chest, spare)
            except BodyError as error:
                if error.reason not in windows.UNUSABLE:
                    raise
                shift.result["skipped"] = error.why
            else:
                _count(shift, str(chest), Counter(moved.items))
            shift.memo.pop("putting", None)

    def _spare(self, world: World) -> Counter[str]:
        """All but tools, food, a little kit, and a stack to build with."""
        if self.item:
            return +Counter({self.item: world.slots.owned()[self.item]})
        spare = Counter[str]()
        for _, stack in world.slots.stacks():
            food = stack.item.nutrition and stack.name not in _NO_MEAL
            if not (
                food or stack.is_precious or stack.item.max_damage or stack.name.endswith(_KIT)
            ):
                spare[stack.name] += stack.count
        return spare - Counter({max(SCAFFOLDS, key=spare.__getitem__): _BLOCKS_KEPT})

    async def _chests(self, scene: Scene) -> list[BlockPos]:
        """Ours, then shared ones. We could take nothing back from a protected one."""
        world = scene.world
        chests = await remembered(scene, "chest", ours=True) + await self._near(scene)
        shared = (share.area.low for share in world.claims.shares if share.what.endswith(_KINDS))
        chests += allowed(scene, list(shared))
        usable = (c for c in dict.fromkeys(chests) if world.terrain.block(c).name not in _SHUNNED)
        return [c for c in usable if whose_station(world, c).is_free and not world.is_off_limits(c)]

    async def _near(self, scene: Scene) -> list[BlockPos]:
        kinds = [name for name in container.containers(scene.world) if name not in _SHUNNED]
        return await nearby(scene, kinds, self.radius)

    async def _lack(self, scene: Scene) -> BodyError:
        hint = "mc_goal obtain chest, and it will be put down; or mc_chest put with its x,y,z"
        theirs = stations.refusal(scene.world, await self._near(scene), hint)
        return theirs or _no_chest(tried=False)


def _count(shift: JobContext, chest: str, moved: Counter[str]) -> None:
    if moved:
        stored = Counter(shift.result.get("stored", {})) + moved
        shift.result["stored"] = dict(stored)
        shift.memo["used"] = sorted({*shift.memo.get("used", ()), chest})
        shift.report("storing", stored.total(), stored.total())


def _no_chest(*, tried: bool) -> BodyError:
    return BodyError(
        "every chest near is full or cannot be opened" if tried else "there is no chest near",
        reason=Reason.FULL if tried else Reason.NOT_FOUND,
        hint="get one with mc_goal obtain chest, and it will be put down",
    )


GOAL = StoreJob
