"""Carrying out the built-in orders."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath

import attrs

from actors import BodyError, Bot, Reason
from actors.game import BlockPos, GameData
from gateway.agent.chat import Asker, CallTool, ChatSender
from gateway.agent.items import forms, label
from gateway.agent.jobs import JobWatch
from gateway.agent.orders import AT_ONCE, ENDLESS, FETCHING, Order, Verb
from gateway.agent.phrases import CHINESE_DIMENSIONS, COMMA, THEN, Declined, Phrase, Words
from gateway.agent.steps import Steps
from gateway.calls.tool import Result

_MOST_KINDS, _MOST_CHESTS = 14, 3
"""In one answer."""


@attrs.frozen
class BuiltInOrders:
    _bot: Bot
    _call: CallTool
    _sender: ChatSender
    _jobs: JobWatch

    async def obey(self, asker: Asker, orders: Sequence[Order]) -> None:
        """Those that are jobs come last, and become one."""
        try:
            for order in orders:
                if order.verb in AT_ONCE:
                    self._sender.say(asker, asker.reading(await self._answer(asker, order)))
            if jobs := [order for order in orders if order.verb not in AT_ONCE]:
                await self._start(asker, jobs)
        except Declined as declined:
            self._sender.say(asker, asker.reading(declined.words))
        except BodyError as error:
            why = asker.cause({"why": error.why, "reason": error.reason})
            self._sender.tell(asker, Phrase.REFUSED, why=why)

    async def _answer(self, asker: Asker, order: Order) -> Words:
        match order.verb:
            case Verb.STATUS:
                return await self._status(asker)
            case Verb.INVENTORY:
                return self._inventory()
            case Verb.WHERE:
                return await self._where(order.goods[0].item)
            case Verb.STOP:
                return await self._stop(asker, only_following=bool(order.mode))
            case Verb.SET_HOME:
                if (here := self._place_of(asker)) is None:
                    raise Declined(Phrase.OUT_OF_SIGHT)
                mark = {"action": "mark", "name": "home", **here._asdict()}
                marked = await self._ask(asker, "mc_kit_memory", mark)
                return Phrase.HOME_SET.words(**marked["position"])
            case Verb.PHOTO:
                photo = await self._ask(asker, "mc_photo", {"who": asker.name})
                # The folders would give away the user's name to everyone on the server.
                return Phrase.PHOTO.words(where=PurePath(photo["image"]["path"]).name)
            case _:
                return Phrase.HELP.words()

    async def _status(self, asker: Asker) -> Words:
        state = await self._ask(asker, "mc_status", {})
        if not state["online"]:
            raise _offline()
        doing, dimension = Phrase.IDLE.words(), state["dimension"]
        if job := state["job"]:
            phrase = Phrase.WORKING if job["progress"]["total"] else Phrase.BUSY
            doing = phrase.words(goal=self._jobs.goal_of(job), **job["progress"])
        vitals = {"health": state["health"], "food": state["food"], **state["position"]}
        world = Words(dimension, CHINESE_DIMENSIONS.get(dimension, dimension))
        return Phrase.STATUS.words(job=doing, dimension=world, **vitals)

    def _inventory(self) -> Words:
        carried, worn = self._belongings()
        answer = [Phrase.CARRYING.words(items=_listed(carried))] if carried else []
        if worn:
            answer.append(Phrase.WEARING.words(items=COMMA.joining(list(map(label, worn)))))
        return Words("", "").joining(answer) if answer else Phrase.EMPTY_HANDED.words()

    async def _where(self, name: str) -> Words:
        items, chests = forms(self._game, name), {}
        for item in items:
            for place in await self._bot.recall.places(holding=item):
                chests[place.position] = {
                    x: n for x, n in (place.contents or {}).items() if x in items
                }
        carried, worn = self._belongings()
        on_us = {item: count for item, count in (carried + worn).items() if item in items}
        found = [Phrase.ON_ME.words(items=_listed(on_us))] if on_us else []
        for cell in sorted(chests, key=lambda cell: -sum(chests[cell].values()))[:_MOST_CHESTS]:
            found.append(Phrase.IN_CHEST.words(items=_listed(chests[cell]), **cell._asdict()))
        if len(chests) > _MOST_CHESTS:
            found.append(Phrase.MORE_CHESTS.words(count=len(chests) - _MOST_CHESTS))
        return Words(" ", "").joining(found) if found else Phrase.NOWHERE.words(item=label(name))

    async def _stop(self, asker: Asker, *, only_following: bool) -> Words:
        if only_following and not self._bot.reflexes.follow:
            goals = [job["goal"] for job in await self._jobs.under_way()]
            if goals and not {f"follow {asker.name}", f"guard {asker.name}"} & {*goals}:
                return Phrase.NOT_FOLLOWING.words()
        await self._ask(asker, "mc_goal", {"action": "stop"})
        return Phrase.STOPPED.words()

    async def _start(self, asker: Asker, orders: Sequence[Order]) -> None:
        """It replaces the jobs under way, unless it cannot start."""
        steps = await self._steps(asker, orders)
        goal, words = steps.goals[0], THEN.joining(steps.words)
        if len(steps.goals) > 1:
            plan = [{"op": "mc_goal", "args": each} for each in steps.goals]
            goal = {"action": "plan", "steps": plan}
        earlier = {job["taskId"]: self._jobs.goal_of(job) for job in await self._jobs.under_way()}
        job = (await self._call("mc_goal", goal | {"waitSec": 0})).fields
        if "taskId" not in job:
            raise Declined(Phrase.BLOCKED, goal=words, why=asker.cause(job))
        answer = asker.wording(Phrase.STARTED, goal=words)
        earlier.pop(job["taskId"], None)
        for task_id, old in earlier.items():
            cancel = {"action": "cancel", "taskId": task_id, "text": "a new order came"}
            if not (await self._call("mc_task", cancel)).is_error:
                answer += asker.wording(Phrase.DROPPED, goal=old)
        self._sender.say(asker, answer)
        if len(orders) > 1 and orders[-1].verb in ENDLESS:
            self._jobs.watch(job["taskId"], asker, THEN.joining(steps.words[:-1]), steps.words[-1])
        else:
            self._jobs.watch(job["taskId"], asker, words)

    async def _steps(self, asker: Asker, orders: Sequence[Order]) -> Steps:
        near, fetches = [], [order for order in orders if order.verb in FETCHING]
        names = [each.item for order in fetches for each in order.goods]
        if any(name not in self._game.items for name in names):
            scan = await self._call("mc_scan", {"radius": 32, "height": 12})
            near = [row["name"] for row in scan.fields.get("counts", ())]
        steps = Steps(self._game, asker.name, self._place_of(asker), *self._belongings(), near)
        for order in orders:
            steps.add(order)
        return steps

    @property
    def _game(self) -> GameData:
        if (game := self._bot.game) is None:
            raise _offline()
        return game

    def _belongings(self) -> tuple[Counter[str], Counter[str]]:
        """What we carry, and the armour that we wear."""
        owned = self._bot.belongings()
        worn = (x for part, x in owned.equipment.items() if x and "hand" not in part.value)
        return Counter(owned.totals), Counter(stack.name for stack in worn)

    def _place_of(self, asker: Asker) -> BlockPos | None:
        """The ground under them, if they are in sight."""
        for each in self._bot.neighbours(0):
            if each.name.lower() == asker.name.lower():
                return self._bot.ground_at(each.position).cell
        return None

    async def _ask(self, asker: Asker, tool: str, arguments: Result) -> Result:
        result = (await self._call(tool, arguments)).fields
        if "why" in result:
            raise Declined(Phrase.REFUSED, why=asker.cause(result))
        return result


def _offline() -> BodyError:
    return BodyError("we are not in the game", reason=Reason.OFFLINE)


def _listed(counts: Mapping[str, int]) -> Words:
    most = Counter(counts).most_common(_MOST_KINDS)
    words = [Phrase.COUNTED.words(count=count, item=label(name)) for name, count in most]
    if more := len(counts) - len(most):
        words.append(Phrase.MORE_KINDS.words(count=more))
    return COMMA.joining(words)
