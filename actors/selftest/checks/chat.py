"""Only the server's copy of a line is written to the event log, so the log is its word."""

from actors.events import EventKind
from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene


async def public(scene: Scene) -> None:
    text, since = "mcbody selftest: héllo, 世界", scene.bot.events.last_seq
    said = await scene.bot.say(text)
    await _expect_echo(scene, text, since)
    scene.expect(said.confirmed, "the bot knew its own line")


async def long(scene: Scene) -> None:
    since = scene.bot.events.last_seq
    said = await scene.bot.say(" ".join(f"selftest-{number}" for number in range(25)))
    for piece in said.pieces:
        await _expect_echo(scene, piece, since)


async def whisper(scene: Scene) -> None:
    """Its text is signed, unlike the rest of a command."""
    text, since = "mcbody selftest, in private", scene.bot.events.last_seq

    def heard() -> bool:
        lines = scene.bot.events.recent([EventKind.CHAT], since)
        return any(text in line.text for line in lines)

    answer = await scene.console.ask(f"msg {scene.bot.status().name} {text}", heard)
    if answer.key.startswith("command.unknown.") or (
        answer.text and not answer.key and not heard()
    ):
        raise Unavailable(f"the server does not take /msg: {answer.text}")
    scene.expect(await scene.console.until(heard), "it passed on a whisper")


async def _expect_echo(scene: Scene, text: str, since: int) -> None:
    def heard() -> bool:
        return any(line.own and text in line.text for line in scene.bot.events.recent(since=since))

    scene.expect(await scene.console.until(heard), f"it passed on a line of {len(text)} characters")
