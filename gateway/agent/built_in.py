"""Carrying out the built-in orders."""

from collections.abc import Sequence
from pathlib import PurePath

import attrs

from actors.game.items import Items
from gateway.agent.chat import Asker, CallTool, ChatSender
from gateway.agent.items import likeliest
from gateway.agent.jobs import JobWatch
from gateway.agent.orders import Order, Verb
from gateway.agent.phrases import Phrase
from gateway.calls.tool import Result

_SLOTS = 36


@attrs.frozen
class BuiltInOrders:
    _call: CallTool
    _sender: ChatSender
    _jobs: JobWatch

    async def status(self, asker: Asker) -> None:
        state = await self._ask(asker, "mc_status", {})
        if state is None or not state["online"]:
            return
        doing = asker.wording(Phrase.IDLE)
        if job := state["job"]:
            doing = asker.wording(Phrase.WORKING, goal=self._jobs.goal_of(job), **job["progress"])
        vitals = {key: state[key] for key in ("dimension", "health", "food")}
        self._sender.tell(asker, Phrase.STATUS, job=doing, **state["position"], **vitals)

    async def stop(self, asker: Asker) -> None:
        if await self._ask(asker, "mc_goal", {"action": "stop"}) is not None:
            self._sender.tell(asker, Phrase.STOPPED)

    async def photo(self, asker: Asker) -> None:
        photo = (await self._call("mc_photo", {"who": asker.name})).fields
        if "image" not in photo:
            self._sender.tell(asker, Phrase.REFUSED, why=asker.cause(photo))
        else:
            # The folders would give away the user's name to everyone on the server.
            self._sender.tell(asker, Phrase.PHOTO, where=PurePath(photo["image"]["path"]).name)

    async def travel(self, asker: Asker, order: Order) -> None:
        if order.verb is Verb.FOLLOW:
            goal = {"action": "follow", "who": asker.name}
            await self._start(asker, goal, asker.wording(Phrase.FOLLOW))
        elif order.verb is Verb.EXPLORE:
            await self._start(asker, {"action": "explore"}, asker.wording(Phrase.EXPLORE))
        else:
            point = dict(zip("xyz", order.point, strict=True))
            await self._start(asker, {"action": "goto", **point}, asker.wording(Phrase.GO, **point))

    async def fetch(self, asker: Asker, order: Order, items: Items, names: Sequence[str]) -> None:
        """`names` are the items that the order may mean."""
        if (inventory := await self._ask(asker, "mc_inventory", {})) is None:
            return
        carried = {row["name"]: row["count"] for row in inventory["items"]}
        item = names[0]
        if len(names) > 1:
            scan = await self._call("mc_scan", {"radius": 32, "height": 12})
            near = [row["name"] for row in scan.fields.get("counts", ())]
            item = likeliest(names, [*carried, *near] if order.deliver else [*near, *carried])
        held = 0 if order.deliver else carried.get(item, 0)
        most = _SLOTS * items.named(item).stack_size - held
        if not 1 <= order.count <= most:
            self._sender.tell(asker, Phrase.BAD_COUNT, most=most)
            return
        goal = {"action": "obtain", "item": item, "count": held + order.count}
        phrase = Phrase.MAKE if order.verb is Verb.MAKE else Phrase.COLLECT
        if order.deliver:
            goal, phrase = goal | {"action": "deliver", "who": asker.name}, Phrase.DELIVER
        label = order.item if asker.chinese else item.replace("_", " ")
        await self._start(asker, goal, asker.wording(phrase, count=order.count, item=label))

    async def _start(self, asker: Asker, goal: Result, words: str) -> None:
        """It replaces the jobs under way, unless it cannot start."""
        earlier = {job["taskId"]: self._jobs.goal_of(job) for job in await self._jobs.under_way()}
        job = (await self._call("mc_goal", goal | {"waitSec": 0})).fields
        if "taskId" not in job:
            self._sender.tell(asker, Phrase.BLOCKED, goal=words, why=asker.cause(job))
            return
        answer = asker.wording(Phrase.STARTED, goal=words)
        earlier.pop(job["taskId"], None)
        for task_id, old in earlier.items():
            cancel = {"action": "cancel", "taskId": task_id, "text": "a new order came"}
            if not (await self._call("mc_task", cancel)).is_error:
                answer += asker.wording(Phrase.DROPPED, goal=old)
        self._sender.say(asker, answer)
        self._jobs.watch(job["taskId"], asker, words)

    async def _ask(self, asker: Asker, tool: str, arguments: Result) -> Result | None:
        """None once the owner has been told why it did not work."""
        result = (await self._call(tool, arguments)).fields
        if "why" in result:
            self._sender.tell(asker, Phrase.REFUSED, why=asker.cause(result))
            return None
        return result
