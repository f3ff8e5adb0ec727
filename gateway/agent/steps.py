"""The mc_goal calls that carry orders out, and the words for them."""

import math
from collections import Counter
from collections.abc import Sequence
from types import MappingProxyType

import attrs

from actors.game import BlockPos, GameData
from actors.game.groups import members, pieces
from gateway.agent.items import is_bulk, label, likeliest, usual_count
from gateway.agent.numbers import Amount
from gateway.agent.orders import FETCHING, Order, Spot, Verb
from gateway.agent.phrases import AND, Declined, Phrase, Words
from gateway.calls.tool import Result

_SLOTS = 36
_GOALS = MappingProxyType[Verb, Result](
    {
        Verb.FOLLOW: {"action": "follow"},
        Verb.COME: {"action": "follow", "mode": "once"},
        Verb.GUARD_ME: {"action": "guard"},
        Verb.GUARD: {"action": "guard"},
        Verb.STAY: {"action": "guard", "mode": "stay"},
        Verb.GO: {"action": "goto"},
        Verb.GO_HOME: {"action": "goto", "place": "home"},
        Verb.SLEEP: {"action": "sleep"},
        Verb.EXPLORE: {"action": "explore"},
        Verb.SHELTER: {"action": "shelter"},
        Verb.DIG_IN: {"action": "shelter", "mode": "quick"},
        Verb.PLANT: {"action": "farm"},
        Verb.HARVEST: {"action": "farm"},
        Verb.BREED: {"action": "breed"},
        Verb.TUNNEL: {"action": "tunnel"},
        Verb.FLATTEN: {"action": "flatten"},
        Verb.LIGHT: {"action": "light"},
        Verb.SORT: {"action": "sort"},
        Verb.STORE: {"action": "store"},
        Verb.PICKUP: {"action": "pickup"},
    }
)
"""Each also has the `Phrase` of its name."""
_TO_THE_SPEAKER = (Verb.FOLLOW, Verb.COME, Verb.GUARD_ME)
_USUALLY_HERE = (Verb.FLATTEN, Verb.LIGHT, Verb.PICKUP, Verb.GUARD)
_SITED = (*_USUALLY_HERE, Verb.SHELTER, Verb.PLANT, Verb.BREED)


@attrs.define
class Steps:
    """Turns one message's orders into goals, minding what the earlier ones will have changed."""

    _game: GameData
    _speaker: str
    _here: BlockPos | None
    """Where the speaker stands, if in sight."""
    _carried: Counter[str]
    _worn: Counter[str]
    _near: Sequence[str]
    """Blocks, the commonest first."""
    _gone_to: Result = attrs.field(factory=dict, init=False)
    goals: list[Result] = attrs.field(factory=list, init=False)
    words: list[Words] = attrs.field(factory=list, init=False)
    """One for each order."""

    def add(self, order: Order) -> None:
        """Raises `Declined`."""
        if order.verb in FETCHING:
            self._fetch(order)
            return
        goal, site = dict(_GOALS[order.verb]), self._site(order)
        item = order.goods[0].item if order.goods else None
        given = {"who": order.who, "count": order.count, "direction": order.direction}
        given |= {"mode": order.mode, "item": item}
        goal |= site | {key: value for key, value in given.items() if value}
        if order.verb in _TO_THE_SPEAKER:
            self._spot()
            goal["who"], self._gone_to = self._speaker, {}
        elif goal["action"] == "goto":
            self._gone_to = site or {"place": "home"}
        point = " ".join(f"{site[axis]:.10g}" for axis in "xyz" if axis in site)
        self.goals.append(goal)
        name = label(item or order.who or "")
        self.words.append(Phrase[order.verb.name].words(point=point, item=name))

    def _site(self, order: Order) -> Result:
        if isinstance(point := order.where, tuple):
            return dict(zip("xyz" if len(point) == 3 else "xz", point, strict=True))
        if order.where is Spot.HOME:
            return {"place": "home"}
        if order.where is None and order.verb in _SITED and self._gone_to:
            return self._gone_to
        return self._spot()._asdict() if order.where or order.verb in _USUALLY_HERE else {}

    def _spot(self) -> BlockPos:
        if self._here is None:
            raise Declined(Phrase.OUT_OF_SIGHT)
        return self._here

    def _fetch(self, order: Order) -> None:
        at_hand = [*self._carried, *self._near] if order.deliver else [*self._near, *self._carried]
        wanted = Counter[str]()
        for each in order.goods:
            name = each.item if each.all_carried else likeliest(self._game, each.item, at_hand)
            wanted[name] += self._count(attrs.evolve(each, item=name), order)
        if order.deliver:
            self._spot()
            if len(wanted) > 1:  # Or it would come back with each by itself.
                self.goals.append({"action": "obtain", "items": dict(wanted)})
            for name, count in wanted.items():
                goal = {"action": "deliver", "item": name, "count": count, "who": self._speaker}
                self.goals.append(goal)
                self._carried -= {name: count}
        else:
            totals = {name: self._held(name) + count for name, count in wanted.items()}
            self.goals.append({"action": "obtain", "items": totals})
            for name, count in wanted.items():
                kinds = pieces(self._game, name) or [name]
                self._carried.update({members(self._game, each)[0]: count for each in kinds})
        phrase = Phrase.DELIVER if order.deliver else Phrase[order.verb.name]
        listed = [counted(self._game, name, count) for name, count in wanted.items()]
        self.words.append(phrase.words(items=AND.joining(listed)))

    def _held(self, name: str, *, worn: bool = True) -> int:
        """Of a set, how many are whole."""
        have, game = self._carried + self._worn if worn else self._carried, self._game
        kinds = pieces(game, name) or [name]
        return min(sum(have[item] for item in members(game, kind)) for kind in kinds)

    def _count(self, wanted: Amount, order: Order) -> int:
        game, name = self._game, wanted.item
        stack = game.items.named(members(game, name)[0]).stack_size
        held = self._held(name, worn=False)
        if wanted.all_carried and not order.deliver:
            raise Declined(Phrase.HOW_MANY, item=label(name))
        if wanted.all_carried:
            if not (count := held or self._held(name)):
                raise Declined(Phrase.HAVE_NONE, item=label(name))
        elif wanted.count is not None:
            count = math.ceil(wanted.count * (stack if wanted.in_stacks else 1))
        else:
            count = usual_count(game, wanted, made=order.verb is Verb.MAKE)
            if order.deliver and order.verb is Verb.COLLECT and held and not is_bulk(game, name):
                count = min(count, held)  # Two loaves now are better than four after a hunt.
        most = _SLOTS * stack - (0 if order.deliver else held)
        if not 1 <= count <= most:
            raise Declined(Phrase.BAD_COUNT, most=most)
        return count


def counted(game: GameData, name: str, count: int) -> Words:
    phrase = Phrase.SETS if pieces(game, name) else Phrase.COUNTED
    return phrase.words(count=count, item=label(name))
