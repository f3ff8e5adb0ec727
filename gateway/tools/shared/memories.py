"""Places, chat and scenes, as the model is shown them."""

import time
from collections.abc import Collection, Mapping
from typing import Any

from actors import BodyError, Bot, Event, EventKind, Reason, UnknownName
from actors.recall import Place, PlaceKind, Scene, Share, kind_named
from gateway.calls.tool import Result
from gateway.common.quoting import quoted, word
from gateway.tools.shared import views
from gateway.tools.shared.menus import links_view

_MOST_ITEMS, _MOST_CONTAINERS = 12, 20


async def places(bot: Bot, query: str | None, limit: int) -> Result:
    """`query` is a kind of place, a block, or an item seen inside. Ores need asking for."""
    recall, found, total = bot.recall, list[Place](), 0
    meanings: list[dict[str, Any]] = [{"kind": query}]
    if not query:
        meanings = [{"kind": kind} for kind in PlaceKind if kind is not PlaceKind.ORE]
    elif not kind_named(query):
        meanings = [{"block": query}, {"block": f"deepslate_{query}"}, {"holding": query}]
    unknown = []
    for meaning in meanings:
        try:
            found += await recall.places(**meaning, limit=limit)
            total += await recall.count(**meaning)
        except UnknownName as error:
            unknown.append(error)
    if len(unknown) == len(meanings):
        raise BodyError(
            f'"query" is no kind of place, and: {unknown[-1]}',
            reason=Reason.UNKNOWN_NAME,
            hint='"spot" lists the named places; mc_inventory with "item" finds an item',
        )
    here = bot.status().position
    found = sorted(found, key=lambda place: place.position.centre.distance(here))[:limit]
    lines = [_place_line(place, place.position.centre.distance(here)) for place in found]
    heading = (
        f"{len(found)} of {total} places, nearest first" if found else "No such place is known"
    )
    if not query and (ores := await recall.count(PlaceKind.ORE)):
        heading += f'; query "ore" shows {ores} more'
    result = {"places": list(map(_row, found)), "total": total}
    if shares := [] if query else _nearest_shares(bot):
        result["shared"] = list(map(share_row, shares[:limit]))
        lines.append(f'{len(shares)} shared with us; "share" with ok false ends one:')
        lines += [f"{word(each.what)} from {each.area}" for each in shares[:limit]]
    return views.withholding(bot, {"text": "\n".join([heading, *lines])} | result)


async def whereabouts(bot: Bot, item: str) -> Result:
    found, here = await bot.recall.find(item), bot.status().position
    lines = [f"{found.total} in all, counting containers as we last saw them"]
    lines.append(f"Carried: {_listed(found.carried)}")
    lines += [f"In carried boxes and bundles: {_listed(found.packed)}"] if found.packed else []
    rows = []
    for place in found.places[:_MOST_CONTAINERS]:
        age = max(round(time.time() - place.seen_at / 1000), 0)
        rows.append(_row(place) | {"secondsAgo": age})
        whose = "Our" if place.ours else "The shared" if place.shared else "Somebody's"
        is_part = place.stored and not (place.ours or place.shared)
        lines.append(
            f"{whose} {word(place.block or place.kind)} at {place.position}, "
            f"{place.position.centre.distance(here):.0f} away, seen {_ago(age)}: "
            + _listed(place.contents or {})
            + (f" (ours of that: {_listed(place.stored)})" if is_part else "")
        )
    if more := len(found.places) - len(rows):
        lines.append(f"And in {more} containers farther off")
    elif not rows:
        lines.append("No container that we have opened in this dimension held any")
    result = {"text": "\n".join(lines), "total": found.total, "carried": found.carried}
    return result | ({"packed": found.packed} if found.packed else {}) | {"containers": rows}


def _ago(seconds: int) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit} ago"
    return f"{seconds} s ago"


def share_row(share: Share) -> Result:
    return {"what": share.what, "from": share.area.low._asdict(), "to": share.area.high._asdict()}


def _nearest_shares(bot: Bot) -> list[Share]:
    here = bot.status().position
    return sorted(bot.recall.shares, key=lambda s: s.area.nearest(here.cell).centre.distance(here))


async def history(
    bot: Bot, kinds: Collection[EventKind], query: str | None, who: str | None, limit: int
) -> Result:
    kept = await bot.recall.history(query, who=who, kinds=kinds, limit=limit)
    heading = f"The last {len(kept.events)} of {kept.total}" if kept.events else "None is kept"
    lines = [f"{_date(event.at)} {event_line(event)}" for event in kept.events]
    rows = list(map(event_row, kept.events))
    return {"text": "\n".join([heading, *lines]), "events": rows, "total": kept.total}


def event_line(event: Event) -> str:
    """The marks come before the speaker's words, which therefore cannot imitate them."""
    distance = event.scene and event.scene.distance
    marks = {
        "owner": event.owner,
        "to us": event.addressed,
        f"{distance or 0:.0f} blocks away": distance is not None and not event.own,
    }
    shown = ", ".join(mark for mark, holds in marks.items() if holds)
    return (f"[{shown}] " if shown else "") + views.event_line(event)


def event_row(event: Event) -> Result:
    row: Result = {"at": event.at, "kind": event.kind, "text": event.text}
    if event.who:
        row["who"] = event.who
    if links := [link for link in event.clickable if link.runs]:
        row["clickable"] = links_view(links)
    if event.kind is EventKind.CHAT:
        row |= {
            "channel": event.channel,
            "owner": event.owner,
            "addressed": event.addressed,
            "own": event.own,
            "scene": event.scene and _scene(event.scene),
        }
    if event.claimed_channel:
        row["claimedChannel"] = event.claimed_channel
    return row


def _scene(scene: Scene) -> Result:
    return {
        "position": scene.position._asdict(),
        "dimension": scene.dimension,
        "time": scene.time_of_day,
        "doing": scene.doing,
        "distance": scene.distance,
    }


def _row(place: Place) -> Result:
    row = {"kind": place.kind, **place.position._asdict(), "seenAt": place.seen_at}
    optional = {"block": place.block, "name": place.name, "contents": place.contents}
    marks = {"ours": place.ours, "shared": place.shared, "stored": place.stored}
    row |= {key: value for key, value in optional.items() if value is not None}
    return row | {key: value for key, value in marks.items() if value}


def _place_line(place: Place, distance: float) -> str:
    what = quoted(place.name) if place.name else place.block or place.kind
    whose = "our " if place.ours else "shared " * place.shared
    line = f"{whose}{what} at {place.position}, {distance:.0f} away"
    if place.contents is None:
        return line + (f", {_date(place.seen_at)}" if place.kind == "death" else "")
    line += f"; on {_date(place.seen_at)} it held {_listed(place.contents)}"
    if place.ours or place.shared:
        return line
    if place.stored:
        line += f"; ours of that: {_listed(place.stored)}"
    return line + '; once taken for ours: if the user agrees, "share" it' * place.doubted


def _listed(counts: Mapping[str, int]) -> str:
    most = sorted(counts.items(), key=lambda item: -item[1])
    items = [f"{word(name)}x{count}" for name, count in most[:_MOST_ITEMS]]
    more = f" and {len(most) - _MOST_ITEMS} more kinds" if len(most) > _MOST_ITEMS else ""
    return (", ".join(items) or "nothing") + more


def _date(at: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at / 1000))
