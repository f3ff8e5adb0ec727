"""Around a photograph: clearing its scene, putting it into words and sending its link."""

import time
from collections.abc import Sequence

import attrs

from actors import BodyError, Bot, EventKind, Reason
from actors.eyes import Framing, Scene, Subjects, View
from gateway.common.quoting import word
from gateway.session.session import Session
from gateway.session.whispering import check_may_whisper
from gateway.settings.whitelist import PLAYER_NAME

_ASKED_WITHIN_MS = 300_000
_LONGEST_LINE = 256
_SAME_SPOT = 0.4


@attrs.frozen
class Delivery:
    to: str
    channel: str
    confirmed: bool
    """The server showed it back to us."""

    def __str__(self) -> str:
        verb = "whispered" if self.channel == "whisper" else "said in public chat"
        return f"{verb} to {word(self.to)}" + ("" if self.confirmed else ", unconfirmed")


def cleared(scene: Scene, subjects: Subjects) -> Scene:
    """Without whoever stands in the subject's very spot, as players do at a spawn."""
    if (person := subjects.person) is None:
        return scene
    figures = [
        figure
        for figure in scene.figures
        if figure is person or figure.position.distance(person.position) > _SAME_SPOT
    ]
    return attrs.evolve(scene, figures=figures)


def verdict(framing: Framing) -> str:
    """Why the winner won."""
    flaws = f"; but {' and '.join(framing.flaws)}" if framing.flaws else ""
    return (
        f"From {framing.best.camera.eye.cell}, the best of {framing.spots} spots: "
        f"{', '.join(framing.reasons)}{flaws}"
    )


def account(views: Sequence[View]) -> str:
    """What they show, and what was changed for them."""
    area, eye = views[0].subject.area, views[0].camera.eye.cell
    labels = "; ".join(view.label for view in views)
    seen = f"in four views, row by row: {labels}" if views[1:] else f"{labels}, camera at {eye}"
    changes = dict.fromkeys(view.change for view in views if view.change)
    subject = " to ".join(map(str, dict.fromkeys((area.low, area.high))))
    return "; ".join([f"{subject} {seen}", *changes])


def last_asker(bot: Bot) -> str | None:
    """Who lately spoke to us. A line that only claims its speaker does not count."""
    since = time.time() * 1000 - _ASKED_WITHIN_MS
    for event in reversed(bot.events.recent([EventKind.CHAT])):
        if event.addressed and event.channel != "unverified" and event.at >= since:
            return event.who
    return None


async def send_link(session: Session, to: str, link: str) -> Delivery:
    """As one line: a whisper if the server lists a command for it. Raises `BodyError`."""
    if not PLAYER_NAME.fullmatch(to):
        raise BodyError(f"{word(to)} is not a player's name", reason=Reason.BAD_ARGUMENT)
    bot = session.bot
    private = bot.connection.whisper_command is not None
    line = f"Your photo: {link}" if private else f"Photo for {to}: {link}"
    if len(f"/tell {to} " * private + line) > _LONGEST_LINE:
        raise BodyError("the link is too long for one line of chat", reason="too-long")
    if not private:
        return Delivery(to, "public", (await bot.say(line)).confirmed)
    await check_may_whisper(session)
    return Delivery(to, "whisper", (await bot.say(line, to=to)).confirmed)
