"""Who is on the server: the player list, the teams, and which entries are not people."""

from uuid import UUID

import attrs

from actors.protocol import messages as m
from actors.protocol.text import render_parsed
from actors.world.part import WorldPart

MOST_ENTRIES = 20_000
"""Of profiles, of teams and of their members. Later ones are ignored."""
_NPC_VERSION = 2
"""Citizens and its like give NPCs such UUIDs. Accounts have 4, and offline players 3."""


@attrs.define(eq=False)
class _Team:
    looks: m.Team
    members: set[str] = attrs.Factory(set)


class Roster(WorldPart):
    handles = (m.PlayerInfo, m.PlayersLeft, m.PlayerChat, m.Team, m.TabList)

    def __init__(self, own_uuid: UUID | None = None) -> None:
        self._own = own_uuid
        self.names: dict[UUID, str] = {}
        """Of every profile, NPCs' too."""
        self.online: dict[UUID, str] = {}
        """The people among them."""
        self.textures: dict[UUID, str] = {}
        """Their profiles' "textures" property, unchecked."""
        self.display_names: dict[UUID, str] = {}
        self.tab_list = m.TabList("", "")
        self._listed: dict[UUID | None, bool] = {}
        self._speakers: set[UUID] = set()
        self._teams: dict[str, _Team] = {}
        self._team_of: dict[str, _Team] = {}

    @property
    def listed(self) -> list[UUID]:
        """Those whom the tab list shows, by team and then by name."""

        def order(uuid: UUID) -> tuple[str, str]:
            team = self.team_of(self.names[uuid])
            return team.name if team else "", self.names[uuid].lower()

        return sorted(filter(self._listed.get, self.names), key=order)

    def team_of(self, member: str) -> m.Team | None:
        team = self._team_of.get(member)
        return team.looks if team else None

    def with_team(self, member: str, shown: str | None = None) -> str:
        """Its name, or `shown`, between its team's prefix and suffix."""
        team, name = self.team_of(member), render_parsed(member, {}) if shown is None else shown
        return f"{team.prefix}{name}{team.suffix}" if team else name

    def tab_name(self, uuid: UUID) -> str:
        return self.display_names.get(uuid) or self.with_team(self.names.get(uuid, ""))

    def apply(self, message: m.Message) -> None:
        match message:
            case m.PlayerInfo():
                for entry in message.entries:
                    self._enter(entry)
            case m.PlayersLeft():
                for uuid in message.uuids:
                    self._speakers.discard(uuid)
                    self._listed.pop(uuid, None)
                    for table in (self.names, self.online, self.textures, self.display_names):
                        table.pop(uuid, None)
            case m.PlayerChat(sender=UUID() as sender) if sender in self.names:
                self._speakers.add(sender)
                self._judge(sender)
            case m.Team():
                self._change_team(message)
            case m.TabList():
                self.tab_list = message

    def _enter(self, entry: m.PlayerEntry) -> None:
        uuid = entry.uuid
        if entry.name is not None and len(self.names) < MOST_ENTRIES:
            self.names[uuid] = entry.name
        if uuid not in self.names:
            return
        if entry.textures:
            self.textures[uuid] = entry.textures
        if entry.display_name is not None:
            self.display_names[uuid] = entry.display_name
        if entry.listed is not None:
            self._listed[uuid] = entry.listed
        for each in self.names if uuid == self._own and entry.listed is not None else (uuid,):
            self._judge(each)

    def _judge(self, uuid: UUID) -> None:
        """An entry is unlisted until the server says otherwise, unless it lists not even us.

        Some plugins unlist everybody, to lay the list out. Who chats is then a person.
        """
        listed = self._listed.get(uuid, not self._listed.get(self._own))
        if uuid == self._own or (
            uuid.version != _NPC_VERSION and (listed or uuid in self._speakers)
        ):
            self.online[uuid] = self.names[uuid]
        else:
            self.online.pop(uuid, None)

    def _change_team(self, change: m.Team) -> None:
        if change.mode is m.TeamMode.ADD and len(self._teams) < MOST_ENTRIES:
            self._teams.setdefault(change.name, _Team(change))
        if (team := self._teams.get(change.name)) is None:
            return
        if change.mode in (m.TeamMode.ADD, m.TeamMode.CHANGE):
            team.looks = attrs.evolve(change, members=())
        if change.mode is m.TeamMode.REMOVE:
            for member in self._teams.pop(change.name).members:
                del self._team_of[member]
        for member in change.members:
            if change.mode is m.TeamMode.LEAVE and member not in team.members:
                continue
            if before := self._team_of.pop(member, None):
                before.members.remove(member)
            if change.mode is not m.TeamMode.LEAVE and len(self._team_of) < MOST_ENTRIES:
                self._team_of[member] = team
                team.members.add(member)
