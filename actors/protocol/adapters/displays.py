"""Titles, boss bars, the tab list, scores and teams."""

from typing import Any

from actors.protocol import messages as m
from actors.protocol.adapters.base import SERVER, Packets, plain, reads, writes
from actors.protocol.adapters.context import Context
from actors.protocol.codec.scalars import Fields, finite
from actors.protocol.releases import V1_20_3, V1_21_5, V1_21_6

LONGEST_SHOWN = 2048
"""A longer text is cut, and a longer name of a team, an objective or a holder is refused."""
MOST_MEMBERS = 16384  # as Minestom has it
_ADD_BAR, _REMOVE_BAR, _BAR_PROGRESS, _BAR_TITLE = range(4)
_ADD, _REMOVE, _CHANGE = range(3)
_BLANK, _STYLED, _FIXED = range(3)
_NAMES_HIDDEN = ("never", "hideForOtherTeams", 1, 2)
_COLOURS, _NO_COLOUR = range(16), 21

PLAIN = (
    plain(
        SERVER, m.TitleTimes, "set_title_time", fade_in="fadeIn", stay="stay", fade_out="fadeOut"
    ),
    plain(SERVER, m.ClearTitles, "clear_titles", reset_times="reset"),
    plain(SERVER, m.ShowObjective, "scoreboard_display_objective", slot="position", name="name"),
)


def shown(field: Any, context: Context) -> str | None:
    return None if field is None else context.text_of(field)[:LONGEST_SHOWN]


def _component(text: str | None, context: Context) -> Any:
    return None if text is None else context.component(text)


def _name(name: str) -> str:
    if len(name) > LONGEST_SHOWN:
        raise ValueError(f"a name is longer than {LONGEST_SHOWN} characters")
    return name


@reads(SERVER, "set_title_text")
def read_title(fields: Fields, context: Context) -> m.Title:
    return m.Title(shown(fields["text"], context) or "")


@reads(SERVER, "set_title_subtitle")
def read_subtitle(fields: Fields, context: Context) -> m.Title:
    return m.Title(shown(fields["text"], context) or "", subtitle=True)


@writes(SERVER, m.Title)
def write_title(message: m.Title, context: Context) -> Packets:
    name = "set_title_subtitle" if message.subtitle else "set_title_text"
    yield name, {"text": context.component(message.text)}


@reads(SERVER, "boss_bar")
def read_boss_bar(fields: Fields, context: Context) -> m.BossBar | None:
    if fields["action"] not in (_ADD_BAR, _REMOVE_BAR, _BAR_PROGRESS, _BAR_TITLE):
        return None
    progress = fields["health"] and min(max(finite(fields["health"]), 0.0), 1.0)
    return m.BossBar(fields["entityUUID"], shown(fields["title"], context), progress)


@writes(SERVER, m.BossBar)
def write_boss_bar(message: m.BossBar, context: Context) -> Packets:
    if message.title is None:
        action = _REMOVE_BAR if message.progress is None else _BAR_PROGRESS
    else:
        action = _BAR_TITLE if message.progress is None else _ADD_BAR
    fields = {"entityUUID": message.id, "action": action, "health": message.progress}
    style = dict.fromkeys(("color", "dividers", "flags"), 0)
    yield "boss_bar", fields | style | {"title": _component(message.title, context)}


@reads(SERVER, "playerlist_header")
def read_tab_list(fields: Fields, context: Context) -> m.TabList:
    return m.TabList(*(shown(fields[end], context) or "" for end in ("header", "footer")))


@writes(SERVER, m.TabList)
def write_tab_list(message: m.TabList, context: Context) -> Packets:
    header, footer = context.component(message.header), context.component(message.footer)
    yield "playerlist_header", {"header": header, "footer": footer}


def _read_number(fields: Fields, context: Context) -> str | None:
    kind = fields.get("number_format")
    return shown(fields["styling"], context) if kind == _FIXED else "" if kind == _BLANK else None


def _number(number: str | None, context: Context) -> Fields:
    kind = None if number is None else _FIXED if number else _BLANK
    return {"number_format": kind, "styling": _component(number, context)}


@reads(SERVER, "scoreboard_objective")
def read_objective(fields: Fields, context: Context) -> m.Objective:
    title, number = shown(fields["displayText"], context), _read_number(fields, context)
    return m.Objective(_name(fields["name"]), title, number, fields["action"] != _CHANGE)


@writes(SERVER, m.Objective)
def write_objective(message: m.Objective, context: Context) -> Packets:
    action = _REMOVE if message.title is None else _ADD if message.is_new else _CHANGE
    fields = {"name": message.name, "action": action, "type": 0} | _number(message.number, context)
    yield "scoreboard_objective", fields | {"displayText": _component(message.title, context)}


@reads(SERVER, "scoreboard_score")
def read_score(fields: Fields, context: Context) -> m.Score:
    styled = fields.get("number_format") == _STYLED  # which overrides the objective's format
    number = str(fields["value"]) if styled else _read_number(fields, context)
    label = shown(fields.get("display_name"), context)
    return m.Score(_name(fields["itemName"]), fields["scoreName"], fields["value"], label, number)


@reads(SERVER, "reset_score")
def read_reset_score(fields: Fields, context: Context) -> m.Score:
    return m.Score(fields["entity_name"], fields["objective_name"] or "", None)


@writes(SERVER, m.Score)
def write_score(message: m.Score, context: Context) -> Packets:
    holder, objective, removes = message.holder, message.objective, message.value is None
    if removes and context.protocol >= V1_20_3:
        yield "reset_score", {"entity_name": holder, "objective_name": objective or None}
        return
    fields = {"itemName": holder, "scoreName": objective, "action": int(removes)}
    fields |= {"value": message.value, "display_name": _component(message.label, context)}
    yield "scoreboard_score", fields | _number(message.number, context)


@reads(SERVER, "teams")
def read_team(fields: Fields, context: Context) -> m.Team:
    looks, members = fields.get("looks") or fields, fields["players"] or ()
    if len(members) > MOST_MEMBERS:
        raise ValueError(f"a team has more than {MOST_MEMBERS} members")
    colour = looks.get("formatting", looks.get("color"))
    return m.Team(
        _name(fields["team"]),
        m.TeamMode(fields["mode"]),
        shown(looks.get("prefix"), context) or "",
        shown(looks.get("suffix"), context) or "",
        tuple(map(_name, members)),
        looks.get("nameTagVisibility") not in _NAMES_HIDDEN,
        colour if colour in _COLOURS else None,
    )


@writes(SERVER, m.Team)
def write_team(message: m.Team, context: Context) -> Packets:
    always, never = (0, 1) if context.protocol >= V1_21_5 else ("always", "never")
    looks = {
        "name": context.component(message.name),
        "prefix": context.component(message.prefix),
        "suffix": context.component(message.suffix),
        "nameTagVisibility": always if message.names_shown else never,
        "collisionRule": always,
        "formatting": _NO_COLOUR if message.colour is None else message.colour,
        "color": message.colour,
        "friendlyFire": 0,
        "flags": {},
    }
    mode = message.mode.name.lower() if context.protocol >= V1_21_6 else message.mode
    fields = {"team": message.name, "mode": mode, "players": message.members}
    yield "teams", fields | looks | {"looks": looks | {"flags": 0}}
