"""Hearing by itself, fed components as a server would write them."""

import json
from uuid import UUID

import attrs

from actors.connection import ConnectionSettings
from actors.connection.chat.hearing import Hearing
from actors.connection.chat.owner import OwnerCheck
from actors.connection.context import Context
from actors.events import EventLog
from actors.game import game_data
from actors.protocol import messages as m
from actors.protocol.adapters.chat import read_system_chat
from actors.protocol.adapters.context import Context as Packets

NAMES = ("Bot", "Steve", "Alex", "Eve", ".Rock", "Admin")
UUIDS = {name: UUID(int=number) for number, name in enumerate(NAMES, 1)}


def system(component):
    fields = {"content": json.dumps(component), "isActionBar": False}
    return read_system_chat.convert(fields, Packets(game_data("1.20.1")))


def clicked(text, name):
    return {"text": text, "clickEvent": {"action": "suggest_command", "value": f"/msg {name} "}}


def hovered(text, account):
    entity = {"type": "minecraft:player", "id": str(UUIDS[account]), "name": text}
    return {"text": text, "hoverEvent": {"action": "show_entity", "contents": entity}}


class Ears:
    """Alex is the owner."""

    def __init__(self, names=NAMES, tab=None, patterns=()):
        self.events, self.form = EventLog(), None
        self.events.owner = "alex"
        self.check = OwnerCheck(self.events)
        self.check.form = lambda: self.form
        self.check.on_paired = lambda form: setattr(self, "form", form)
        shown = {UUIDS[name]: text for name, text in (tab or {}).items()}
        settings = attrs.evolve(ConnectionSettings(), chat_patterns=patterns)
        context = Context(
            self.events,
            None,
            settings,
            None,
            None,
            None,
            self.check,
            lambda uuid: shown.get(uuid, ""),
        )
        self.hearing = Hearing(context, "Bot", UUIDS["Bot"])
        self.hearing.note_players(m.PlayerInfo(tuple(m.PlayerEntry(UUIDS[n], n) for n in names)))

    def hear(self, line):
        if isinstance(line, m.PlayerChat):
            return self.hearing.hear_player(line)
        return self.hearing.hear_system(system(line))

    def code(self):
        return self.check.codes.issue(whispered=True)
