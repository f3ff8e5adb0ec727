"""Objectives and scores, and the sidebar that the game makes of them."""

import heapq

from actors.protocol import messages as m
from actors.world.part import WorldPart
from actors.world.roster import Roster

MOST_OBJECTIVES, MOST_SCORES = 256, 20_000
"""Later ones are ignored."""
SIDEBAR_LINES = 15
_SLOTS, _TAB_LIST, _SIDEBAR, _FIRST_COLOUR = range(19), 0, 1, 3


class Scoreboard(WorldPart):
    handles = (m.Objective, m.ShowObjective, m.Score)

    def __init__(self, own_name: str, roster: Roster) -> None:
        self._own_name, self._roster = own_name, roster
        self._objectives: dict[str, m.Objective] = {}
        self._scores: dict[str, dict[str, m.Score]] = {}
        self._shown: dict[int, str] = {}

    @property
    def sidebar(self) -> list[str]:
        """Its title and its lines, or nothing. Our team's colour may have one of its own."""
        team = self._roster.team_of(self._own_name)
        ours = None if team is None or team.colour is None else _FIRST_COLOUR + team.colour
        name = self._shown.get(ours or _SIDEBAR) or self._shown.get(_SIDEBAR)
        if name is None:
            return []
        shown = heapq.nsmallest(
            SIDEBAR_LINES,
            (score for score in self._scores[name].values() if not score.holder.startswith("#")),
            key=lambda score: (-(score.value or 0), score.holder.lower()),
        )
        texts = [self._roster.with_team(score.holder, score.label) for score in shown]
        numbers = list(map(self._number, shown))
        # Plugins order their lines by scores that count down. Those would read as part of the text.
        first = shown[0].value or 0 if shown else 0
        counts_down = numbers == [str(first - line) for line in range(len(shown))]
        if counts_down and any("§" in score.holder for score in shown):
            numbers = [""] * len(shown)
        lines = (f"{text} {number}".strip() for text, number in zip(texts, numbers, strict=True))
        return [self._objectives[name].title or "", *lines]

    def in_tab_list(self, player: str) -> str:
        """The score beside that name, if one is shown."""
        score = self._scores.get(self._shown.get(_TAB_LIST, ""), {}).get(player)
        return self._number(score) if score else ""

    def _number(self, score: m.Score) -> str:
        formats = score.number, self._objectives[score.objective].number
        return next((number for number in formats if number is not None), str(score.value))

    def apply(self, message: m.Message) -> None:
        match message:
            case m.Objective(title=None):
                self._objectives.pop(message.name, None)
                self._scores.pop(message.name, None)
                self._shown = {at: name for at, name in self._shown.items() if name != message.name}
            case m.Objective():
                has_room = message.is_new and len(self._objectives) < MOST_OBJECTIVES
                if has_room or message.name in self._objectives:
                    self._objectives[message.name] = message
                    self._scores.setdefault(message.name, {})
            case m.ShowObjective() if message.name in self._objectives and message.slot in _SLOTS:
                self._shown[message.slot] = message.name
            case m.ShowObjective():
                self._shown.pop(message.slot, None)
            case m.Score(value=None):
                for name in [message.objective] if message.objective else self._scores:
                    self._scores.get(name, {}).pop(message.holder, None)
            case m.Score() if (scores := self._scores.get(message.objective)) is not None:
                if message.holder in scores or sum(map(len, self._scores.values())) < MOST_SCORES:
                    scores[message.holder] = message
