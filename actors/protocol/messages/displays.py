"""What a server puts on the screen and on signs, and what we write. Text arrives rendered."""

import enum
from uuid import UUID

import attrs

from actors.game import BlockPos
from actors.protocol.messages.base import Message

BLANK_SIDE = ("", "", "", "")


@attrs.frozen
class Title(Message):
    text: str
    subtitle: bool = False
    """It shows only under a title."""


@attrs.frozen
class TitleTimes(Message):
    """In ticks."""

    fade_in: int
    stay: int
    fade_out: int


@attrs.frozen
class ClearTitles(Message):
    reset_times: bool = False


@attrs.frozen
class BossBar(Message):
    """A title and a progress add the bar, one of them changes it, and neither removes it."""

    id: UUID
    title: str | None = None
    progress: float | None = None


@attrs.frozen
class TabList(Message):
    header: str
    footer: str


@attrs.frozen
class Objective(Message):
    name: str
    title: str | None
    """None removes it."""
    number: str | None = None
    """What is shown in place of each score, from 1.20.3."""
    is_new: bool = True


@attrs.frozen
class ShowObjective(Message):
    slot: int
    """0 is the tab list, 1 the sidebar, and from 3 the sidebars of each team colour."""
    name: str


@attrs.frozen
class Score(Message):
    holder: str
    """Not rendered: plugins tell a sidebar's lines apart by formatting codes."""
    objective: str
    """Empty when every score of the holder is removed."""
    value: int | None
    """None removes it."""
    label: str | None = None
    number: str | None = None
    """These are shown in place of the holder and the value, from 1.20.3."""


class TeamMode(enum.IntEnum):
    ADD = 0
    REMOVE = 1
    CHANGE = 2
    JOIN = 3
    LEAVE = 4


@attrs.frozen
class Team(Message):
    """Only `ADD` and `CHANGE` say how it looks."""

    name: str
    mode: TeamMode = TeamMode.ADD
    prefix: str = ""
    suffix: str = ""
    members: tuple[str, ...] = ()
    """Players' names, entities' UUIDs and other holders of scores."""
    names_shown: bool = True
    colour: int | None = None


@attrs.frozen
class SignText(Message):
    """A side has four lines, or none if it could not be read."""

    position: BlockPos
    front: tuple[str, ...] = BLANK_SIDE
    back: tuple[str, ...] = BLANK_SIDE
    waxed: bool = False


@attrs.frozen
class OpenSignEditor(Message):
    position: BlockPos
    front: bool = True


@attrs.frozen
class OpenBook(Message):
    off_hand: bool = False


@attrs.frozen
class UpdateSign(Message):
    """It also closes the editor."""

    position: BlockPos
    front: bool
    lines: tuple[str, ...]


@attrs.frozen
class EditBook(Message):
    slot: int
    """Of the hotbar, from 0; 40 is the off hand."""
    pages: tuple[str, ...]
    title: str | None = None
    """With one, the book is signed."""
