"""Reading the orders in a chat line. Only a whole message counts."""

import re

import attrs

from actors.runtime.text import shortened
from gateway.agent import sayings
from gateway.agent.numbers import amount, number
from gateway.agent.orders import AT_ONCE, ENDLESS, FETCHING, QUERIES, Order, Spot, Verb
from gateway.agent.phrases import Declined, Phrase
from gateway.agent.sentences import Clause, clauses

LONGEST_QUOTE = 40


def parse(words: str, own_name: str) -> list[Order]:
    """What a line asks for, in order, with items as they were said. Raises `Declined`."""
    said = clauses(words, own_name)
    remarks = [match for clause in said if (match := sayings.REMARK.fullmatch(clause.text))]
    said = [clause for clause in said if not sayings.REMARK.fullmatch(clause.text)]
    if not said and any(remark["hungry"] for remark in remarks):
        said = [Clause("bring me food")]
    if len(said) > 1 and said[0].text in ("wait", "等等", "等"):
        said = said[1:]
    orders: list[Order] = []
    for before, clause in zip([None, *said], said, strict=False):
        part = shortened(clause.text, LONGEST_QUOTE)
        found = _orders_in(clause.text)
        if clause.is_question and not (found and found[0].verb in {*QUERIES, Verb.STOP}):
            raise Declined(Phrase.QUESTION)
        if not found and sayings.NEGATION.match(clause.text):
            raise Declined(Phrase.NEGATED)
        if not found and not _carry_on(orders, clause.text):
            one_word = len(said) == 1 and re.fullmatch("[a-z]+|..?", clause.text)
            phrase = Phrase.NOT_UNDERSTOOD if one_word else Phrase.PART_NOT_UNDERSTOOD
            raise Declined(phrase, part=part)
        is_sited = found and any(found[0].verb is verb for verb, _ in sayings.AT_A_PLACE)
        if is_sited and not orders and re.search(sayings.THERE, clause.text):
            raise Declined(Phrase.PART_NOT_UNDERSTOOD, part=part)  # We cannot see them point.
        for order in found:
            last = orders[-1] if orders else None
            if order == last and order.verb not in FETCHING:
                continue
            if last and last.verb in ENDLESS and order.verb in (Verb.GUARD, Verb.GUARD_ME):
                orders.pop()  # A guard also follows, or stays.
            elif last and last.verb in ENDLESS and before:
                raise Declined(Phrase.NEVER_ENDS, part=shortened(before.text, LONGEST_QUOTE))
            elif last and last.verb not in AT_ONCE and order.verb in AT_ONCE:
                raise Declined(Phrase.NOT_A_STEP, part=part)
            orders.append(order)
    if not orders:
        raise Declined(Phrase.NOT_UNDERSTOOD)
    return orders


def _carry_on(orders: list[Order], text: str) -> bool:
    """Take `text` as more of an earlier order: "give it to me", or the next item of a list."""
    fetches = [n for n, order in enumerate(orders) if order.verb in FETCHING]
    if fetches and sayings.HAND_OVER.fullmatch(text):
        orders[fetches[-1]] = attrs.evolve(orders[fetches[-1]], deliver=True)
    elif orders and (last := orders[-1]).verb in FETCHING:
        orders[-1] = _with_goods(last, text)
    else:
        return False
    return True


def _with_goods(order: Order, text: str) -> Order:
    goods, for_me = sayings.FOR_ME.subn("", re.sub("^yourself | for yourself$", "", text))
    deliver = order.deliver or bool(for_me)
    return attrs.evolve(order, goods=(*order.goods, amount(goods)), deliver=deliver)


def _orders_in(text: str) -> list[Order]:
    if sayings.HAND_OVER.fullmatch(text):
        return []
    if order := _order(text) or _order(re.sub("^(?:go |去|出去)", "", text)):
        return [order]
    if both := sayings.ARRIVAL.fullmatch(text):  # "回家睡觉" has no word between its two orders.
        first, second = _order(both[1].removesuffix(" to ").strip()), _order(both[2])
        return [first, second] if first and second else []
    return []


def _order(text: str) -> Order | None:
    if sayings.UNFOLLOW.fullmatch(text):
        return Order(Verb.STOP, mode="follow")
    if point := sayings.GO.fullmatch(text):
        return Order(Verb.GO, where=_point(point))
    rest, where = _without_place(text)
    for table, said, place in ((sayings.PLAIN, text, None), (sayings.AT_A_PLACE, rest, where)):
        for verb, pattern in table:
            if match := re.fullmatch(pattern, said):
                return _read(verb, match, place)
    for verb, pattern in sayings.FETCHES:
        start = re.match(f"(?P<for_me>给我)?(?:给?自己)?(?:{pattern})", text)
        if start and (goods := text[start.end() :]):
            deliver = bool(start["for_me"] or start.groupdict().get("me"))
            return _with_goods(Order(verb, deliver=deliver), goods)
    return None


def _without_place(text: str) -> tuple[str, Spot | tuple[float, ...] | None]:
    if point := re.search(f" at {sayings.POINT}$|^在{sayings.POINT}", text):
        return text[: point.start()] + text[point.end() :], _point(point)
    for spot, pattern in sayings.PLACES:
        rest, found = re.subn(pattern, "", text, count=1)
        if found:
            return rest, spot
    return text, None


def _point(match: re.Match[str]) -> tuple[float, ...]:
    return tuple(float(each) for each in match.groups() if each)


def _read(verb: Verb, match: re.Match[str], where: Spot | tuple[float, ...] | None) -> Order | None:
    """From the named groups of its pattern. A name may end in a digit, to occur twice."""
    said = {name.rstrip("2"): text for name, text in match.groupdict().items() if text}
    count = number(said["count"]) if "count" in said else None
    if "count" in said and not count:
        return None
    item = said.get("item", "wheat" if verb is Verb.PLANT else None)
    goods = (amount(item),) if item else ()
    if verb is Verb.PLANT and any(each.count is not None for each in goods):
        return None  # A field is sown whole.
    return Order(
        verb,
        goods=goods,
        where=Spot.HOME if "home" in said else Spot.HERE if "here" in said else where,
        who=sayings.ANIMALS.get(said.get("who", "")),
        count=count,
        direction=sayings.DIRECTIONS.get(said.get("way", ""), said.get("way")),
        mode=next((mode for mode in ("staircase", "mine") if mode in said), None),
    )
